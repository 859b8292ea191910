"""The pairing on the simulated core, against py_ecc and Sage."""

import sys
from importlib import import_module
from math import gcd

import pytest
from operations.checks import assert_like_sage, some_jobs

from coxrower import Core, InputError, generate, load_curve, to_sage
from coxrower_basegen.operations.bn254.miller import _digits
from coxrower_basegen.operations.bn254.tower import P, U
from coxrower_reference.cases import edge_jobs
from coxrower_reference.operations.pairing import twist

# Importing it raises Python's limit on recursion, for every other test too.
_RECURSION_LIMIT = sys.getrecursionlimit()
py_ecc = import_module("py_ecc.optimized_bn128")
sys.setrecursionlimit(_RECURSION_LIMIT)

CURVE = load_curve("bn254")
R = CURVE.order


@pytest.fixture(scope="module")
def core(core_for):
    return core_for("bn254", "turbo", ops=["pairing"])


def job(a, b, **more):
    p, q = (py_ecc.normalize(py_ecc.multiply(*each)) for each in ((py_ecc.G1, a), (py_ecc.G2, b)))
    return {"op": "pairing", "p": [int(c) for c in p], "q": [list(c.coeffs) for c in q], **more}


def test_the_curve_is_py_eccs():
    theirs = py_ecc.field_modulus, py_ecc.b, py_ecc.G1[:2], py_ecc.curve_order
    assert theirs == (CURVE.p, CURVE.b, CURVE.generator, R)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (R - 2, 0xDEAD_BEEF << 200)])
def test_it_equals_py_eccs(core, a, b):
    wanted = py_ecc.pairing(py_ecc.multiply(py_ecc.G2, b), py_ecc.multiply(py_ecc.G1, a))
    assert core.run(job(a, b))["value"] == list(map(hex, wanted.coeffs))


def test_it_is_bilinear(core):
    base, both = (to_sage(core.run(job(a, b))) for a, b in ((1, 1), (1234567, R - 89)))
    assert (base != 1, base**R, both) == (True, 1, base ** (-1234567 * 89))


def test_edge_cases_agree_with_sage(core):
    assert_like_sage(core, edge_jobs(CURVE, "pairing") + some_jobs(CURVE, "pairing", 1))


def test_the_check_of_the_subgroup_is_a_choice(core):
    outside = edge_jobs(CURVE, "pairing")[4]
    statuses = [core.run(outside | {"check_subgroup": c})["status"] for c in (True, False)]
    assert statuses == ["invalid_point", "ok"]


TRACE = 6 * U * U + 1  # Frobenius's map F has F^2 = TRACE * F - P


def orders_killed_by(a, b):
    """A point of the twist that a + b*F takes to infinity has an order that divides this."""
    return gcd(a * a + a * b * TRACE + b * b * P, R * (2 * P - R))


def test_only_the_subgroup_passes_that_check():
    assert orders_killed_by(6 * U + 2 + P - TRACE * P, 1 - TRACE + TRACE**2 - P) == R


def test_no_sum_in_millers_loop_is_exceptional():
    k, sums = 1, []
    for digit in _digits(6 * U + 2):
        sums += [(2 * k + 1, 0), (2 * k - 1, 0)] * abs(digit)
        k = 2 * k + digit
    sums += [(k, 1), (k, -1), (k + P, 1 - TRACE), (k - P, 1 + TRACE)]
    assert (k, {orders_killed_by(*each) for each in sums}) == (6 * U + 2, {1})


def test_its_cycles(core):
    assert str(core.build.shape) == "turbo-8x33"
    assert core.run(job(2, 3, check_subgroup=False))["cycles"] <= 75_000


def test_it_takes_sages_points(core):
    plain, field = job(5, 7), twist().base_field()
    p, q = to_sage(CURVE)(plain["p"]), twist()(*map(field, plain["q"]))
    assert core.run({"op": "pairing", "p": p, "q": q}) == core.run(plain)
    assert to_sage(core.run({"op": "pairing", "p": 0 * p, "q": q})) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"p": [1]}, "p must be [x, y]"),
        ({"q": [1, 2]}, "q must be [[x0, x1], [y0, y1]]"),
        ({"p": [-1, 2]}, "p is negative"),
        ({"check_subgroup": "no"}, "true or false"),
    ],
)
def test_a_malformed_job(core, change, message):
    assert message in core.run(job(1, 1) | change)["message"]


def test_other_cores_and_curves_say_why_not():
    with pytest.raises(InputError, match="needs the memories of --design turbo"):
        generate("bn254", ops="pairing")
    with pytest.raises(InputError, match="only bn254 has a pairing"):
        generate("P-256", design="turbo", ops="pairing")


@pytest.mark.full
def test_the_default_image_has_it_beside_the_others():
    with Core(generate("bn254", design="turbo")) as whole:
        assert {"mul", "ecdsa_verify", "pairing"} <= set(whole.ops)
        result = whole.run(job(1, 1))
    assert result["value"] == list(map(hex, py_ecc.pairing(py_ecc.G2, py_ecc.G1).coeffs))
    assert result["cycles"] <= 75_000
