"""The x-only ladder on y^2 = x^3 + A*x^2 + x and on its twist: the step, and its check."""

from coxrower_basegen.language import Element, Flag
from coxrower_basegen.operations.parts.ladder_step import XZ


def step(a: int, u: Element, p: XZ, q: XZ) -> tuple[XZ, XZ]:
    """(2P, P + Q), where u is the abscissa of Q - P, and `a` is the curve's A.

    It has more products than RFC 7748's step and fewer additions, as they cost the same. Its
    middle level multiplies only by what the loop never changes, and so starts early.
    """
    (xp, zp), (xq, zq), field = p, q, u.field
    a24 = field(a + 2) * field(pow(4, -1, field.modulus))
    plus2, minus2 = (xp + zp) ** 2, (xp - zp) ** 2
    x_double = plus2 * minus2
    z_double = (plus2 - minus2) * (a24 * plus2 - (a24 - 1) * minus2)

    cross = xq * zp - zq * xp
    x_sum = (xq * xp - zq * zp) ** 2
    z_sum = (u * cross) * cross
    return (x_double, z_double), (x_sum, z_sum)


def differ_by(a: int, u: Element, p: XZ, q: XZ) -> Flag:
    """Whether these are two points, of the curve or of its twist, whose difference has the
    abscissa u. The ladder keeps that true, and a fault does not."""
    (x1, z1), (x2, z2) = p, q
    xx, zz, xz, zx = x1 * x2, z1 * z2, x1 * z2, z1 * x2
    middle = (xx + zz) * (xz + zx) + u.field(2 * a) * xx * zz
    collapsed = x1.is_zero() & z1.is_zero() | x2.is_zero() & z2.is_zero()
    return (((xz - zx) * u) ** 2 + (xx - zz) ** 2).equals(2 * u * middle) & ~collapsed
