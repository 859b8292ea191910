"""The signed comb on an Edwards curve. docs/arithmetic.md has the method."""

from collections.abc import Iterable
from typing import NamedTuple

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import (
    Counter,
    Element,
    Field,
    Flag,
    Number,
    Table,
    repeat,
    select,
    subroutine,
)
from coxrower_basegen.operations.edwards.points import (
    Addend,
    Point,
    Projective,
    add,
    double,
)
from coxrower_basegen.operations.parts.comb import COMB_LOOP
from coxrower_basegen.operations.parts.comb_tables import Comb
from coxrower_basegen.operations.parts.setting import Setting

_Signed = tuple[Projective, Flag]  # a point, and whether it stands for its negative


class _Row(NamedTuple):
    x: Element
    y: Element
    t: Element  # d*x*y, or x*y in the first of two rows that are summed aside
    negated: Flag

    def addend(self, negated: Flag | None = None) -> Addend:
        x, t = self.x, self.t
        if negated is not None:
            x, t = select(negated, (-x, -t), (x, t))
        return Addend(x, self.y, x.field.one, t)


def _with_rows(curve: EdwardsCurve, total: Point, negated: Flag, rows: Iterable[_Row]) -> _Signed:
    """It negates the sum and not the row, as that takes one coordinate in place of two."""
    for row in rows:
        total, negated = add(curve, total.negated(negated ^ row.negated), row.addend()), row.negated
    return total.projective, negated


def _sum_of(curve: EdwardsCurve, first: _Row, second: _Row, z: Element) -> Addend:
    """The addition law for two rows, with z as a factor of the sum."""
    x1, y1, t1 = first.x * z, first.y * z, first.t * z
    x2, y2, _, dt2 = second.addend(first.negated ^ second.negated)
    twist = t1 * dt2
    total = Point(x1 * y2 + y1 * x2, z + twist, y1 * y2 - curve.a * x1 * x2, z - twist)
    total = total.negated(first.negated)
    return Addend(*total.projective, (z.field(curve.d) * total.x_over) * total.y_over)


def comb_multiple(
    setting: Setting[EdwardsCurve], comb: Comb, k: Number, z: Element | None = None
) -> Projective:
    """k times the generator, with z as a factor of every sum. A chain of additions takes z only
    once, so there a factor of 1 shares its code."""
    curve, sums_aside = setting.curve, setting.machine.pipelines > 1 and len(comb.tables) > 1
    factor = Field(curve.p).one if z is None and not sums_aside else z
    return _comb_multiple(curve, comb, sums_aside, k.resized(curve.bits), factor)


@subroutine
def _comb_multiple(
    curve: EdwardsCurve, comb: Comb, sums_aside: bool, k: Number, factor: Element | None
) -> Projective:
    field, count, top = Field(curve.p), len(comb.tables), comb.rounds - 1
    z = field.one if factor is None else factor
    bits = -(-comb.bits(count) // 32) * 32
    signs = k.plus(Number.constant(comb.bias(count, curve.order), bits), bits)
    tables = list(comb.tables)
    if sums_aside:
        tables[0] = tuple((x, y, x * y % curve.p) for x, y, _ in tables[0])

    def row(table: int, counter: Counter, above: int = 0) -> _Row:
        *lower, highest = (above + offset for offset in comb.offsets(table))
        negated = counter.digit_of(signs, [highest]).bit(0)
        digit = counter.digit_of(signs, lower).toggled((1 << len(lower)) - 1, when=negated)
        x, y, t = Table(field, tables[table])[digit]
        return _Row(x, y, t, negated)

    def first_round(counter: Counter, _: _Signed) -> _Signed:
        """It has nothing to double, and starts from a row."""
        first, *others = (row(i, counter, top) for i in range(count) if comb.spacings[i] > top)
        return _with_rows(curve, Point(first.x * z, z, first.y, field.one), first.negated, others)

    def in_a_chain(counter: Counter, state: _Signed) -> _Signed:
        rows = (row(table, counter) for table in range(count))
        return _with_rows(curve, double(curve, state[0]), state[1], rows)

    def with_a_sum_aside(counter: Counter, total: Point) -> Point:
        """Two pipelines would wait for one chain, so they add two rows beside the doubling."""
        first, second, *others = (row(table, counter) for table in range(count))
        total = double(curve, total.projective)
        for addend in _sum_of(curve, first, second, z), *(r.addend(r.negated) for r in others):
            total = add(curve, total, addend)
        return total

    state = repeat(1, (Projective(z, z, z), Flag.constant(False)), first_round, COMB_LOOP)
    total, negated = state if sums_aside else repeat(top, state, in_a_chain, COMB_LOOP)
    total = total._replace(x=select(negated, -total.x, total.x))
    if sums_aside:
        return repeat(top, Point.of(*total), with_a_sum_aside, COMB_LOOP).projective
    return total
