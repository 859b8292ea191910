"""The builds that the tests of the small design share."""

from functools import cache
from math import gcd, prod

import pytest
from hardening.subjects import SMALL_CURVE, WIDE_CURVE

from coxrower import generate

EXTENDED = pytest.mark.extended
# Each further count of Rowers is another simulator to build.
ROWERS = [1, *(pytest.param(count, marks=EXTENDED) for count in (2, 4))]


@cache
def toy_build(rowers=1, **options):
    return generate(SMALL_CURVE, design="small", rowers=rowers, **options)


@cache
def two_curves(rowers=1, **options):
    """With one or two Rowers, the second has more moduli than the first."""
    curves = [SMALL_CURVE, WIDE_CURVE if rowers == 1 else "secp160r1"]
    return generate(curves, design="small", rowers=rowers, ops="keygen", **options)


def farthest_moduli(count):
    """Their offsets are the largest that a Rower takes."""
    moduli = [1 << 33]
    for modulus in range((1 << 33) - 4095, 1 << 33, 2):
        if len(moduli) < 2 * count and gcd(modulus, prod(moduli)) == 1:
            moduli.append(modulus)
    return tuple(moduli[0::2]), tuple(moduli[1::2])
