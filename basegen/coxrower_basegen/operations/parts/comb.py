"""Multiples of the generator, by a signed comb."""

from collections.abc import Iterable
from functools import partial, reduce

from coxrower_basegen.curves import Curve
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
from coxrower_basegen.language.labels import Label
from coxrower_basegen.operations.parts.comb_tables import Comb, scalar_bits
from coxrower_basegen.operations.parts.complete_law import add, add_affine, double
from coxrower_basegen.operations.parts.points import Affine, Projective

COMB_LOOP = Label("comb", is_long=True, scans_secret=True)
_FIRST_DIGIT = Label("first digit", scans_secret=True)


def signed_row(table: Table, digit: Number) -> tuple[tuple[Element, ...], Flag]:
    """A row, and whether to negate its point. Complementing a digit negates the point, so a table
    holds only half of them."""
    top = digit.bits - 1
    negated = digit.bit(top)
    return table[digit.toggled((1 << digit.bits) - 1, when=negated).resized(top)], negated


def _point(table: Table, digit: Number) -> Affine:
    (x, y), negated = signed_row(table, digit)
    return Affine(x, select(negated, -y, y))


def _scaled(point: Affine, z: Element) -> Projective:
    return Projective(point.x * z, point.y * z, z)


@subroutine
def comb_multiple(curve: Curve, comb: Comb, k: Number, z: Element | None) -> Projective:
    """k times the generator. Without a random factor z for the coordinates, k is below the order.
    With one, k is blinded, and fits `scalar_bits` even with the order added."""
    field, order, rounds = Field(curve.p), curve.order, comb.rounds - comb.starts_from_row
    assert order
    count = comb.tables_for(scalar_bits(order, z is not None))
    signs = k.plus(comb.bias(count, order), comb.bits(count))
    tables = [Table(field, rows) for rows in comb.tables[:count]]
    direct = (count - 1) // 2 if comb.sums_aside and count > 1 else count

    def first_digit(counter: Counter, _: Number) -> Number:
        return counter.digit_of(signs, [rounds + offset for offset in comb.offsets(0)])

    def with_rows(total: Projective, rows: Iterable[Affine]) -> Projective:
        return reduce(partial(add_affine, curve), rows, total)

    def step(counter: Counter, total: Projective) -> Projective:
        digits = (counter.digit_of(signs, comb.offsets(index)) for index in range(count))
        rows = list(map(_point, tables, digits))
        following = with_rows(double(curve, total), rows[:direct])
        if aside := rows[direct:]:
            # A blinded sum's y is as random as z, and no point of odd order has y = 0.
            first = _scaled(aside[0], field.one if z is None else total.y)
            following = add(curve, following, with_rows(first, aside[1:]))
        return following

    factor = field.one if z is None else z
    start = Projective(field(0), factor, field(0))
    if comb.starts_from_row:
        # Only a loop's counter gathers a digit at one bit a cycle.
        digit = repeat(1, Number.constant(0, comb.teeth), first_digit, _FIRST_DIGIT)
        start = _scaled(_point(tables[0], digit), factor)
    return repeat(rounds, start, step, COMB_LOOP)
