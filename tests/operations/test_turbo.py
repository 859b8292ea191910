"""Every operation on two pipelines. The other files of this folder try turbo on more curves."""

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, some_jobs
from reference.special_curves import SPECIAL_CURVES

from coxrower.curves import Curve
from coxrower_basegen.machine.designs import TURBO
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.support import sagemath
from coxrower_reference.cases import edge_jobs
from coxrower_reference.expected import operations_of

SHAPE = Shape(TURBO, 8, 33)
COFACTOR_12 = next(curve for curve in SPECIAL_CURVES if curve.name == "cofactor-12")


@pytest.mark.parametrize("op", operations_of(COFACTOR_12))
def test_edge_cases(core_for, op):
    assert_edges_like_sage(core_for(COFACTOR_12, "turbo"), [op], count=2)


@pytest.mark.parametrize(
    ("name", "op", "stride"),
    [
        ("curve25519", "xdh", 4),
        pytest.param("curve25519", "xdh", 1, marks=pytest.mark.full),
        pytest.param("kummer127", "kummer_mul", 1, marks=pytest.mark.full),
    ],
)
def test_edge_cases_of_the_other_ladders(core_for, name, op, stride):
    core = core_for(name, "turbo")
    assert_like_sage(core, edge_jobs(core.curve, op)[::stride] + some_jobs(core.curve, op, 1))


def largest_factor(modulus):
    return int(sagemath.ZZ(modulus).prime_factors()[-1])


def dividing_cases():
    """The largest prime in each modulus. The short suite tries the largest of each base."""
    for base, moduli in enumerate(SHAPE.moduli):
        primes = sorted(p for p in map(largest_factor, moduli) if p > 3)
        for p in primes:
            marks = () if p == primes[-1] else pytest.mark.full
            yield pytest.param(p, base, id=f"{p}-in-base-{base}", marks=marks)


@pytest.mark.parametrize(("p", "base"), list(dividing_cases()))
def test_a_prime_that_divides_a_modulus(core_for, p, base):
    core = core_for(Curve(p, 1, 1, gx=0, gy=1), "turbo", ops=["mul"])
    assert core.build.shape.products[base] % p == 0
    assert_edges_like_sage(core, ["mul"], count=2)
