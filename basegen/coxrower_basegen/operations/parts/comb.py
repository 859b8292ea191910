"""Multiples of the generator, by a signed comb and Renes, Costello and Batina's complete law."""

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
from coxrower_basegen.operations.parts.comb_tables import Comb, scalar_bits, tables_for
from coxrower_basegen.operations.parts.points import Affine, Projective

COMB_LOOP = Label("comb", is_long=True, scans_secret=True)


def _finish(
    curve: Curve,
    yy: Element,
    zz: Element,
    xy: Element,
    xz: Element,
    yz: Element,
    slope: Element,
    rest: Element,
) -> Projective:
    """The second half of the law, from the products of two points' coordinates."""
    field = yy.field
    shift = field(curve.a) * xz + field(3 * curve.b) * zz
    minus, plus = yy - shift, yy + shift
    x = xy * minus - yz * rest
    y = plus * minus + slope * rest
    z = yz * plus + xy * slope
    return Projective(x, y, z)


def _double(curve: Curve, point: Projective) -> Projective:
    (x, y, z), field = point, point.x.field
    a = field(curve.a)
    xx = x * x
    zz = z * z
    xz = 2 * x * z
    slope = 3 * xx + a * zz
    rest = a * xx + field(3 * curve.b) * xz - a * a * zz
    return _finish(curve, y * y, zz, 2 * x * y, xz, 2 * y * z, slope, rest)


def _add(curve: Curve, point: Projective, other: Affine) -> Projective:
    """`rest` is found from `slope`, which saves reducing the product of the abscissas."""
    (x, y, z), field = point, point.x.field
    a, third = field(curve.a), field(pow(3, -1, curve.p))
    xy = x * other.y + y * other.x
    xz = x + other.x * z
    yz = y + other.y * z
    slope = 3 * x * other.x + a * z
    rest = a * third * slope + field(3 * curve.b) * xz - 4 * a * a * third * z
    return _finish(curve, y * other.y, z, xy, xz, yz, slope, rest)


def signed_row(table: Table, digit: Number) -> tuple[tuple[Element, ...], Flag]:
    """A row, and whether to negate its point. Complementing a digit negates the point, so a table
    holds only half of them."""
    top = digit.bits - 1
    negated = digit.bit(top)
    return table[digit.toggled((1 << digit.bits) - 1, when=negated).resized(top)], negated


def _sweep(curve: Curve, comb: Comb, count: int, signs: Number, z: Element) -> Projective:
    field = z.field
    tables = [Table(field, rows) for rows in comb.tables[:count]]

    def step(counter: Counter, total: Projective) -> Projective:
        total = _double(curve, total)
        for index, table in enumerate(tables):
            (x, y), negated = signed_row(table, counter.digit_of(signs, comb.offsets(index)))
            total = _add(curve, total, Affine(x, select(negated, -y, y)))
        return total

    return repeat(comb.rounds, Projective(field(0), z, field(0)), step, COMB_LOOP)


@subroutine
def comb_multiple(curve: Curve, comb: Comb, k: Number, z: Element | None) -> Projective:
    """k times the generator. Without a random factor z for the coordinates, k is below the order.
    With one, k is blinded: at most 2^blinding_bits times the order."""
    order = curve.order
    assert order
    count = tables_for(scalar_bits(order, z is not None), comb.teeth, comb.rounds)
    signs = k.plus(comb.bias(count, order), comb.bits(count))
    return _sweep(curve, comb, count, signs, Field(curve.p).one if z is None else z)
