"""The size and the contents of the generator's tables. docs/arithmetic.md has the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from coxrower_basegen.curves import Curve, EdwardsCurve
from coxrower_basegen.curves.equation import EdwardsEquation, Equation, Law, Point
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.isa import INDEX_BITS
from coxrower_basegen.operations.parts.blinding import blinding_bits

Rows = tuple[tuple[int, ...], ...]

_CODE_WORDS_PER_ADDITION = 800  # of the whole code memory: each table unrolls one, of about 100


@dataclass(frozen=True)
class Comb:
    """In each round a table takes `teeth` bits, which lie as far apart as it has rounds."""

    teeth: int
    spacings: tuple[int, ...]  # by table
    tables: tuple[Rows, ...]
    starts_from_row: bool = False  # of the first table, which alone has the first round
    sums_aside: bool = False  # two pipelines would wait for one chain of additions, so they run two

    @property
    def rounds(self) -> int:
        return self.spacings[0]

    def bits(self, tables: int) -> int:
        return self.teeth * sum(self.spacings[:tables])

    def tables_for(self, bits: int) -> int:
        return next(count for count in range(1, len(self.tables) + 1) if self.bits(count) >= bits)

    def offsets(self, table: int) -> list[int]:
        return [self.bits(table) + tooth * self.spacings[table] for tooth in range(self.teeth)]

    def bias(self, tables: int, order: int) -> int:
        """With each bit b read as b - 1/2, a number stands for itself less half of all ones."""
        return ((1 << self.bits(tables)) - 1) * pow(2, -1, order) % order


def scalar_bits(order: int, is_blinded: bool) -> int:
    """One more than the scalar's own, for the constant that turns its bits into signs."""
    return order.bit_length() + blinding_bits(order) * is_blinded + 1


def _tables(
    group: Law, generator: Point, order: int, teeth: int, spacings: Sequence[int]
) -> tuple[Rows, ...] | None:
    """Row i is the sum of the teeth's points, with the signs that the bits of i give, and the
    top one negative. None if a row is infinity, which an addition cannot take."""
    point = group.multiple((order + 1) // 2, generator)
    tables = []
    for spacing in spacings:
        rows: list[Point | None] = [None]
        for tooth in range(teeth):
            lower = [group.add(row, group.negated(point)) for row in rows]
            upper = [group.add(row, point) for row in rows if tooth < teeth - 1]
            rows, point = lower + upper, group.multiple(1 << spacing, point)
        if None in rows:
            return None
        tables.append(tuple(filter(None, rows)))
    return tuple(tables)


def _sizes(
    lengths: Sequence[int], columns: int, machine: Machine, table_words: int, spare_digits: int = 0
) -> Iterator[tuple[int, int, int, int]]:
    """The teeth, rounds, tables and digits outside those rounds of the combs that fit, the quickest
    first. Each length of scalar has a loop of its own; the first is the usual one, and the last the
    longest."""
    additions = machine.memories.code // _CODE_WORDS_PER_ADDITION
    words_per_row = 2 * columns // machine.pipelines  # in each base that a Rower serves
    plans = []
    choices = range(2, INDEX_BITS + 1), range(1, lengths[0] + 1), range(spare_digits + 1)
    for teeth, rounds, outside in product(*choices):
        counts = [max(1, -((teeth * outside - bits) // (teeth * rounds))) for bits in lengths]
        words = counts[-1] * words_per_row << teeth - 1
        if words <= table_words and sum(counts) <= additions:
            steps = [rounds * (1 + count) + outside for count in counts]
            plans.append((steps[0] + sum(steps), words, teeth, rounds, counts[-1], outside))
    return (plan[2:] for plan in sorted(plans))


@lru_cache(maxsize=16)
def plan_comb(curve: Curve, machine: Machine, table_words: int) -> Comb | None:
    """Its rows are x and y. None where the ladder must serve: the addition law is complete only
    among points of odd order."""
    if not curve.order or curve.order % 2 == 0 or not curve.generator:
        return None
    group = Equation(curve.p, curve.a, curve.b)
    lengths = [scalar_bits(curve.order, is_blinded) for is_blinded in (False, True)]
    for teeth, rounds, count, outside in _sizes(lengths, 2, machine, table_words, spare_digits=1):
        spacings = (rounds + outside,) + (rounds,) * (count - 1)
        if tables := _tables(group, curve.generator, curve.order, teeth, spacings):
            return Comb(teeth, spacings, tables, bool(outside), sums_aside=machine.pipelines > 1)
    return None


@lru_cache(maxsize=16)
def plan_edwards_comb(curve: EdwardsCurve, machine: Machine, table_words: int) -> Comb | None:
    """Its rows are x, y and d*x*y. Blinding does not lengthen the scalar here."""
    group, bits = EdwardsEquation(curve.p, curve.a, curve.d), curve.bits + 1
    for teeth, rounds, count, _ in _sizes([bits], 3, machine, table_words):
        spare = min(count - 1, rounds * count - -(-bits // teeth))  # tables that skip a round
        spacings = (rounds,) * (count - spare) + (rounds - 1,) * spare
        if tables := _tables(group, (curve.gx, curve.gy), curve.order, teeth, spacings):
            rows = (tuple((x, y, curve.d * x * y % curve.p) for x, y in each) for each in tables)
            return Comb(teeth, spacings, tuple(rows))
    return None
