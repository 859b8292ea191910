"""Binary curves small enough to try whole, on the two shipped toy cores."""

from dataclasses import replace
from functools import cache

from coxrower import generate
from coxrower.curves import BinaryCurve, NormalBasis, PolynomialBasis
from coxrower_reference.sample_points import coordinates
from coxrower_reference.weierstrass import sage_curve

POLYNOMIAL, NORMAL = PolynomialBasis([4, 1, 0]), NormalBasis(5)


@cache
def toy(field, a, b, cofactor=1):
    """Its generator is this multiple of a point of the largest order."""
    curve = BinaryCurve(field, a, b, f"toy-{field.degree}-{a}-{b}")
    point = cofactor * max(sage_curve(curve).points(), key=lambda point: point.order())
    gx, gy = coordinates(point)
    return replace(curve, gx=gx, gy=gy, order=int(point.order()))


def build_of(curve, **options):
    return generate(curve, radix=2 if curve.field == NORMAL else None, **options)
