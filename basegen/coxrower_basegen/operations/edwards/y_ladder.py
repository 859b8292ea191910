"""A multiple of a point of an Edwards curve, by a ladder that needs only the point's y."""

from functools import partial
from typing import NamedTuple

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Element, Number, select
from coxrower_basegen.language.montgomery_ladder import Lane
from coxrower_basegen.operations.edwards.points import Point
from coxrower_basegen.operations.parts.setting import Setting


class Fraction(NamedTuple):
    over: Element
    under: Element


Ends = tuple[Fraction, Fraction]  # the y of k*A, and of (k + 1)*A


def _double(curve: EdwardsCurve, point: Fraction) -> Fraction:
    y, z = point
    yy, zz = y * y, z * z
    dyy = y.field(curve.a * curve.d) * yy
    return Fraction(2 * yy * zz - dyy * yy - zz * zz, zz * zz - 2 * dyy * zz + dyy * yy)


def _sum(y: Element, p: Fraction, q: Fraction) -> Fraction:
    """P + Q, where Q - P has the ordinate y. It has no exception unless that is 1 or -1."""
    left, right = q.over * p.under, q.under * p.over
    squares, product = left * left + right * right, 2 * left * right
    return Fraction(product - y * squares, squares - y * product)


def _shallow_sum(y: Element, p: Fraction, q: Fraction) -> Fraction:
    """The same for one more product, where waiting costs more than work. Its middle level
    multiplies only by what the loop never changes, and so starts early."""
    left, right = q.over * p.under, q.under * p.over
    first, second = left - y * right, right - y * left
    return Fraction(left * second + right * first, left * first + right * second)


def step(setting: Setting[EdwardsCurve], y: Element, p: Fraction, q: Fraction) -> Ends:
    """(2P, P + Q), where Q - P has the ordinate y."""
    total = (_shallow_sum if setting.machine.pipelines > 1 else _sum)(y, p, q)
    return _double(setting.curve, p), total


def rounds_for(k: Number) -> int:
    """The top bit only picks the start."""
    return k.bits - 1


def lane_of(setting: Setting[EdwardsCurve], k: Number, y: Element) -> Lane[Fraction]:
    """It does not hide k."""
    curve, one, rounds = setting.curve, y.field.one, rounds_for(k)
    neutral, point = Fraction(one, one), Fraction(y, one)
    low, high = select(k.bit(rounds), (point, _double(curve, point)), (neutral, point))
    return k.resized(rounds), low, high, partial(step, setting, y)


def recovered(curve: EdwardsCurve, x: Fraction, y: Element, ends: Ends) -> Point:
    """k*A for A = (x, y), from the addition law for k*A + A. No denominator is 0 unless x is."""
    (y1, z1), (y2, z2) = ends
    x_over = x.under * (y * y1 * z2 - y2 * z1)
    x_under = x.over * (curve.a * z1 * z2 - y.field(curve.d) * y * (y1 * y2))
    return Point(x_over, x_under, y1, z1)
