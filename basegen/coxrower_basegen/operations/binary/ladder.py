"""Any point's multiples on a binary curve: López and Dahab's ladder, and y recovery."""

from functools import partial

from coxrower_basegen.curves import BinaryCurve
from coxrower_basegen.language import Element, Field, ladder, select, subroutine
from coxrower_basegen.operations.parts.ladder import Lane
from coxrower_basegen.operations.parts.ladder_step import XZ
from coxrower_basegen.operations.parts.points import Affine, Projective
from coxrower_basegen.operations.parts.setting import Setting


def step(c: Element, x: Element, p: XZ, q: XZ) -> tuple[XZ, XZ]:
    """(2P, P + Q), where x is the abscissa of Q - P, and c^4 is b. It has no exceptional case."""
    (xp, zp), (xq, zq) = p, q
    left = xp * zq
    right = xq * zp
    x_double = (xp + c * zp) ** 4
    z_double = (xp * zp) ** 2
    z_sum = (left + right) ** 2
    x_sum = left * right + x * z_sum
    return (x_double, z_double), (x_sum, z_sum)


def shallow_step(c: Element, x: Element, p: XZ, q: XZ) -> tuple[XZ, XZ]:
    """The same for one more product, where waiting costs more than work. No addition stands
    between one product and the next."""
    (xp, zp), (xq, zq) = p, q
    cz = (c * zp).reduced()
    xz_p = xp * zp
    xz_q = xq * zq
    z_sum = (xp * zq + xq * zp) ** 2
    x_double = (xp + cz) ** 4
    z_double = xz_p**2
    x_sum = xz_p * xz_q + x * z_sum
    return (x_double, z_double), (x_sum, z_sum)


def _recover_y(point: Affine, multiple: XZ, following: XZ) -> Projective:
    """kP from P, and from the abscissas of kP and (k+1)P. For x = 0, one of those is infinity."""
    (x, y), (x1, z1), (x2, z2), field = point, multiple, following, point.x.field
    zz, gap = z1 * z2, x1 + x * z1
    slope = gap * (x2 + x * z2) + (x**2 + y) * zz
    denominator = x * zz
    z = z1 * denominator
    usual = Projective(x1 * denominator, gap * slope + y * z, z)

    # Both keep a factor from the ladder, so a state that has collapsed to (0 : 0) still shows.
    infinity = Projective(field(0), x1, field(0))
    opposite = Projective(x * x2, (x + y) * x2, x2)
    return select(z1.is_zero(), infinity, select(z2.is_zero(), opposite, usual))


def _multiply(setting: Setting[BinaryCurve], lane: Lane) -> list[Projective]:
    curve, field = setting.curve, Field(setting.curve.field)
    (scalar, z, mask), point = lane.climb_on(curve), lane.point
    c = field(curve.b) ** (field.size // 4)
    chosen = partial(step if setting.machine.slow_products else shallow_step, c, point.x)
    return [_recover_y(point, *ladder(scalar, (z, field(0)), (point.x * z, z), chosen, mask=mask))]


_shared_multiply = subroutine(_multiply)


def multiply(setting: Setting[BinaryCurve], lane: Lane) -> list[Projective]:
    """Every ladder takes whole bytes, as B-571 has no room for the constants of two lengths. A
    lane that asks for them wins the time back: with no call, its start overlaps other work."""
    chosen = _multiply if lane.fills_bytes else _shared_multiply
    return chosen(setting, lane._replace(fills_bytes=True))
