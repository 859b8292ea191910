"""The x-only ladder step on y^2 = x^3 + a*x + b. It has no exceptional case."""

from collections.abc import Callable

from coxrower_basegen.language import Element
from coxrower_basegen.language.field import rescaled

XZ = tuple[Element, Element]
Step = Callable[[Element, Element, Element, XZ, XZ], tuple[XZ, XZ]]


def _squares(a: Element, b: Element, p: XZ) -> tuple[Element, ...]:
    xp, zp = p
    xz = 2 * zp * xp
    x2 = xp * xp
    z2 = zp * zp
    az2 = a * z2
    bz2 = 2 * b * z2
    return xz, x2, z2, az2, bz2


def _products(p: XZ, q: XZ) -> tuple[Element, Element, Element]:
    (xp, zp), (xq, zq) = p, q
    cross = zp * xq + xp * zq
    xx = 2 * xp * xq
    zz = 2 * zp * zq
    return cross, xx, zz


def step(a: Element, b: Element, x: Element, p: XZ, q: XZ) -> tuple[XZ, XZ]:
    """(2P, P + Q), where x is the abscissa of Q - P.

    Each product or sum of products is one reduction: 13, or 12 when a = 2b makes two of them equal.
    """
    cross, xx, zz = _products(p, q)
    mixed = a * cross + b * zz
    z_sum = cross * cross - xx * zz
    x_sum = xx * cross + zz * mixed - x * z_sum

    xz, x2, z2, az2, bz2 = _squares(a, b, p)
    x_double = (x2 - az2) ** 2 - 2 * xz * bz2
    z_double = 2 * (xz * (x2 + az2) + bz2 * z2)
    return (x_double, z_double), (x_sum, z_sum)


def shallow_step(a: Element, b: Element, x: Element, p: XZ, q: XZ) -> tuple[XZ, XZ]:
    """The same for two pipelines, where waiting costs more than work.

    Its first level is reduced forwards and all the rest backwards, so that each level starts in the
    base that the one before reaches first. No addition stands between one product and the next.
    """
    cross, xx, zz = _products(p, q)
    half_azz = a * a.field(pow(2, -1, a.field.modulus)) * zz
    bzz = b * zz
    z_sum = rescaled(cross * cross - xx * zz)
    x_sum = rescaled(xx * cross + 2 * (half_azz * cross) + bzz * zz) - x * z_sum

    xz, x2, z2, az2, bz2 = _squares(a, b, p)
    x_double = rescaled(x2 * x2 - 2 * x2 * az2 + az2 * az2 - 2 * xz * bz2)
    z_double = rescaled(2 * (xz * x2 + xz * az2 + bz2 * z2))
    return (x_double, z_double), (x_sum, z_sum)
