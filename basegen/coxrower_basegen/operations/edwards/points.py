"""Points of an Edwards curve, and the addition law of Hisil, Wong, Carter and Dawson.

A coordinate that nothing reads is never computed, so each form costs only what is taken from it.
"""

from typing import NamedTuple

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Element, Flag, select


class Projective(NamedTuple):
    x: Element
    y: Element
    z: Element


class Addend(NamedTuple):
    """The second term of a sum: (x/z, y/z), with dt = d*x*y/z."""

    x: Element
    y: Element
    z: Element
    dt: Element


class Point(NamedTuple):
    """Each coordinate as a fraction, as sums and doublings leave it."""

    x_over: Element
    x_under: Element
    y_over: Element
    y_under: Element

    @classmethod
    def of(cls, x: Element, y: Element, z: Element) -> "Point":
        return cls(x, z, y, z)

    @property
    def projective(self) -> Projective:
        x_over, x_under, y_over, y_under = self
        return Projective(x_over * y_under, y_over * x_under, x_under * y_under)

    @property
    def t(self) -> Element:
        """x*y/z, for the projective x, y and z."""
        return self.x_over * self.y_over

    def negated(self, when: Flag) -> "Point":
        return self._replace(x_over=select(when, -self.x_over, self.x_over))


def add(curve: EdwardsCurve, p: Point, q: Addend) -> Point:
    x, y, z = p.projective
    zz, twist = z * q.z, p.t * q.dt
    return Point(x * q.y + y * q.x, zz + twist, y * q.y - curve.a * x * q.x, zz - twist)


def double(curve: EdwardsCurve, p: Projective) -> Point:
    axx, yy = curve.a * p.x * p.x, p.y * p.y
    x_under = axx + yy
    return Point(2 * p.x * p.y, x_under, yy - axx, 2 * p.z * p.z - x_under)


def has_small_order(curve: EdwardsCurve, x: Element, y: Element) -> Flag:
    """Whether the cofactor, a power of two, kills the point. The order of a point divides 4 just
    where x or y is 0."""
    point, projective = Point.of(x, y, x.field(1)), Projective(x, y, x.field(1))
    for _ in range(curve.cofactor.bit_length() - 3):
        point = double(curve, projective)
        projective = point.projective
    return point.t.is_zero()


def as_addend(curve: EdwardsCurve, p: Point) -> Addend:
    return Addend(*p.projective, p.x_over.field(curve.d) * p.t)
