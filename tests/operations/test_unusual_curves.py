"""Curves that users bring: odd sizes, and parameters that the standards avoid."""

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, some_jobs
from reference.special_curves import SPECIAL_CURVES, TOY_CURVES, name_of

from coxrower_reference.cases import random_curve
from coxrower_reference.expected import operations_of
from coxrower_reference.job_fields import make_job

ODD_SIZES = [61, 129, 255, 257, 383]
# These stand for the other special curves in the short suite.
DELEGATES = ("p5", "a-zero", "cofactor-12", "p-divides-2^33-1", "no-order", "no-generator")


@pytest.mark.parametrize(
    "bits", [*ODD_SIZES[:-1], pytest.param(ODD_SIZES[-1], marks=pytest.mark.extended)]
)
def test_random_curve(core_for, bits):
    curve = random_curve(bits, seed=1)
    ends = [make_job("mul", k=k) for k in (0, 2**bits - 1)]
    assert_like_sage(core_for(curve, ops=["mul"]), ends + some_jobs(curve, "mul", 3))


@pytest.mark.full
@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("bits", ODD_SIZES)
def test_random_curve_on_every_edge_case(core_for, bits, seed, design):
    curve = random_curve(bits, seed)
    assert_edges_like_sage(core_for(curve, design=design), operations_of(curve), count=5)


@pytest.mark.parametrize(
    "curve", [c for c in TOY_CURVES + SPECIAL_CURVES if name_of(c) in DELEGATES], ids=name_of
)
def test_special_curve(core_for, curve):
    assert_edges_like_sage(core_for(curve), operations_of(curve), count=3)


@pytest.mark.full
@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
@pytest.mark.parametrize("curve", TOY_CURVES + SPECIAL_CURVES, ids=name_of)
def test_special_curve_on_many_jobs(core_for, curve, design):
    assert_edges_like_sage(core_for(curve, design=design), operations_of(curve), count=100)
