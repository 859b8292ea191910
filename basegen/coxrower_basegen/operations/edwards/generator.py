"""Secret multiples of an Edwards curve's generator. docs/arithmetic.md has the methods."""

from collections.abc import Iterable, Sequence

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import (
    Counter,
    Element,
    Field,
    Flag,
    Number,
    Table,
    ladder,
    repeat,
    select,
    subroutine,
)
from coxrower_basegen.operations.edwards.points import (
    Addend,
    Point,
    Projective,
    add,
    as_addend,
    double,
    total_of,
)
from coxrower_basegen.operations.parts.blinding import of_fixed_length, random_unit, swap_mask
from coxrower_basegen.operations.parts.comb import COMB_LOOP, signed_row
from coxrower_basegen.operations.parts.comb_tables import Comb, plan_edwards_comb
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares

_Row = tuple[Sequence[Element], Flag]
_Signed = tuple[Projective, Flag]  # a point, and whether it stands for its negative


def comb_of(setting: Setting[EdwardsCurve]) -> Comb | None:
    return plan_edwards_comb(setting.curve, setting.machine, setting.table_words)


@subroutine
def _comb_multiple(curve: EdwardsCurve, comb: Comb, k: Number, z: Element) -> Projective:
    """It negates the sum and not the row, as that takes one coordinate in place of two."""
    field, count, top = z.field, len(comb.tables), comb.rounds - 1
    bits = -(-comb.bits(count) // 32) * 32
    signs = k.plus(Number.constant(comb.bias(count, curve.order), bits), bits)

    def row(table: int, counter: Counter, above: int = 0) -> _Row:
        digit = counter.digit_of(signs, [above + offset for offset in comb.offsets(table)])
        return signed_row(Table(field, comb.tables[table]), digit)

    def with_rows(total: Point, negated: Flag, rows: Iterable[_Row]) -> _Signed:
        for (x, y, dt), sign in rows:
            total = add(curve, total.negated(negated ^ sign), Addend(x, y, field(1), dt))
            negated = sign
        return total.projective, negated

    def first_round(counter: Counter, _: _Signed) -> _Signed:
        """It has nothing to double, and starts from a row."""
        rows = (row(table, counter, top) for table in range(count) if comb.spacings[table] > top)
        (x, y, _dt), sign = next(rows)
        return with_rows(Point(x * z, z, y, field(1)), sign, rows)

    def step(counter: Counter, state: _Signed) -> _Signed:
        rows = (row(table, counter) for table in range(count))
        return with_rows(double(curve, state[0]), state[1], rows)

    start = repeat(1, (Projective(z, z, z), Flag.constant(False)), first_round, COMB_LOOP)
    total, negated = repeat(top, start, step, COMB_LOOP)
    return total._replace(x=select(negated, -total.x, total.x))


@subroutine
def _ladder_multiple(curve: EdwardsCurve, k: Number | Shares, random: Number | None) -> Projective:
    z = random_unit(Field(curve.p), random)
    if isinstance(k, Number):
        scalar = of_fixed_length(k, random, curve.order, 1 << k.bits)
    else:
        scalar = of_fixed_length(k.first, random, curve.order, 2 * curve.order)
        scalar = scalar.plus(k.second, scalar.bits)
    neutral, generator = (
        Point.of(z.field(x) * z, z.field(y) * z, z) for x, y in ((0, 1), (curve.gx, curve.gy))
    )

    def step(p: Point, q: Point) -> tuple[Point, Point]:
        return double(curve, p.projective), add(curve, q, as_addend(curve, p))

    return ladder(scalar, neutral, generator, step, mask=swap_mask(z, random, scalar))[0].projective


def generator_multiple(setting: Setting[EdwardsCurve], k: Number) -> Projective:
    """For a scalar no longer than p. It takes constant time, but does not hide k."""
    curve, comb = setting.curve, comb_of(setting)
    k = k.resized(curve.bits)
    if comb:
        return _comb_multiple(curve, comb, k, Field(curve.p).one)
    return _ladder_multiple(curve, k, None)


def blinded_multiples(
    setting: Setting[EdwardsCurve], totals: Sequence[Number], mask: Number, random: Number
) -> list[Projective]:
    """The multiple by each total less the mask, all of which are below the order.

    The tables have no room for a longer scalar, so the comb runs on the totals and on the mask.
    """
    curve, comb = setting.curve, comb_of(setting)
    rest = curve.order - mask
    if not comb:
        return [_ladder_multiple(curve, Shares(total, rest), random) for total in totals]
    z = random_unit(Field(curve.p), random)

    def multiple(k: Number) -> Point:
        return Point.of(*_comb_multiple(curve, comb, k.resized(curve.bits), z))

    shared = multiple(rest)
    return [total_of(curve, shared, multiple(total)).projective for total in totals]
