"""Secret multiples of an Edwards curve's generator. docs/arithmetic.md has the methods."""

from collections.abc import Sequence

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import (
    Element,
    Field,
    Number,
    ladder,
    subroutine,
)
from coxrower_basegen.operations.edwards.comb import comb_multiple
from coxrower_basegen.operations.edwards.points import (
    Point,
    Projective,
    add,
    as_addend,
    double,
)
from coxrower_basegen.operations.parts.blinding import of_fixed_length, random_unit, swap_mask
from coxrower_basegen.operations.parts.comb_tables import Comb, plan_edwards_comb
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares


def comb_of(setting: Setting[EdwardsCurve]) -> Comb | None:
    return plan_edwards_comb(setting.curve, setting.machine, setting.table_words)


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
        return comb_multiple(setting, comb, k, Field(curve.p).one)
    return _ladder_multiple(curve, k, None)


@subroutine
def _sum(curve: EdwardsCurve, p: Projective, q: Projective) -> Projective:
    """The addition law once more, for points that come without x*y/z."""
    xx, yy, zz = p.x * q.x, p.y * q.y, p.z * q.z
    square, twist = zz * zz, (xx.field(curve.d) * xx) * yy
    x_over, y_over = zz * (p.x * q.y + p.y * q.x), zz * (yy - curve.a * xx)
    return Point(x_over, square + twist, y_over, square - twist).projective


def blinded_multiples(
    setting: Setting[EdwardsCurve],
    totals: Sequence[Number],
    mask: Number,
    random: Number,
    z: Element,
) -> list[Projective]:
    """The multiple by each total less the mask, all of which are below the order. z is a factor
    for the coordinates.

    The tables have no room for a longer scalar, so the comb runs on the totals and on the mask.
    """
    curve, comb = setting.curve, comb_of(setting)
    rest = curve.order - mask
    if not comb:
        return [_ladder_multiple(curve, Shares(total, rest), random) for total in totals]
    shared, *own = (comb_multiple(setting, comb, k.resized(curve.bits), z) for k in (rest, *totals))
    return [_sum(curve, shared, each) for each in own]
