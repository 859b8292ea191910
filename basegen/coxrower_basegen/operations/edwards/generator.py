"""Secret multiples of an Edwards curve's generator. docs/arithmetic.md has the methods."""

from collections.abc import Sequence
from functools import partial

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Element, Field, Number, ladder, subroutine
from coxrower_basegen.operations.edwards import y_ladder
from coxrower_basegen.operations.edwards.comb import comb_multiple
from coxrower_basegen.operations.edwards.points import Point, Projective
from coxrower_basegen.operations.edwards.y_ladder import Fraction
from coxrower_basegen.operations.parts.blinding import with_top_bit
from coxrower_basegen.operations.parts.comb_tables import Comb, plan_edwards_comb
from coxrower_basegen.operations.parts.ladder import Climb, blinded_climb
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares


def comb_of(setting: Setting[EdwardsCurve]) -> Comb | None:
    return plan_edwards_comb(setting.curve, setting.machine, setting.table_words)


def _climbed(setting: Setting[EdwardsCurve], climb: Climb) -> Projective:
    curve, (scalar, z, mask) = setting.curve, climb
    x, y = Fraction(z.field(curve.gx), z.field.one), z.field(curve.gy)
    start, step = (Fraction(z, z), Fraction(y * z, z)), partial(y_ladder.step, setting, y)
    ends = ladder(scalar, *start, step, projective=True, mask=mask)
    return y_ladder.recovered(curve, x, y, ends).projective


@subroutine
def _ladder_multiple(setting: Setting[EdwardsCurve], k: Number) -> Projective:
    scalar = with_top_bit(k, setting.curve.order, (1 << k.bits) - 1)
    return _climbed(setting, Climb(scalar, Field(setting.curve.p).one))


@subroutine
def _blinded_ladder_multiple(
    setting: Setting[EdwardsCurve], k: Shares, random: Number
) -> Projective:
    return _climbed(setting, blinded_climb(setting.curve, k, random, setting.curve.order))


def generator_multiple(setting: Setting[EdwardsCurve], k: Number) -> Projective:
    """For a scalar no longer than p. It takes constant time, but does not hide k."""
    curve, comb = setting.curve, comb_of(setting)
    if comb:
        return comb_multiple(setting, comb, k)
    return _ladder_multiple(setting, k.resized(curve.bits))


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
    for the comb's coordinates.

    The tables have no room for a longer scalar, so the comb runs on the totals and on the mask.
    """
    curve, comb = setting.curve, comb_of(setting)
    rest = curve.order - mask
    if not comb:
        return [_blinded_ladder_multiple(setting, Shares(total, rest), random) for total in totals]
    shared, *own = (comb_multiple(setting, comb, k, z) for k in (rest, *totals))
    return [_sum(curve, shared, each) for each in own]
