"""The pairing on the simulated core, against py_ecc and Sage."""

import sys
from fnmatch import fnmatch
from importlib import import_module
from math import gcd
from random import Random

import pytest
from operations.checks import assert_like_sage, some_jobs

from coxrower import Core, InputError, generate, load_curve, to_sage
from coxrower.custom import compile_formula
from coxrower.formula import Pairing
from coxrower.measure.fault_aims import Aim
from coxrower.measure.faults import fault_campaign
from coxrower.measure.probe import ROWER_RESULTS, phase_spans
from coxrower.simulation.hardware import Hardware
from coxrower_basegen.operations.catalogue import OPERATIONS
from coxrower_basegen.operations.job_fields import Fields
from coxrower_basegen.operations.pairings.curves import BLS12_381, BN254
from coxrower_basegen.operations.pairings.miller import pattern
from coxrower_reference.cases import edge_jobs
from coxrower_reference.pairings import pairing_of

# Importing it raises Python's limit on recursion, for every other test too.
_RECURSION_LIMIT = sys.getrecursionlimit()
PY_ECC = {
    "bn254": import_module("py_ecc.optimized_bn128"),
    "bls12-381": import_module("py_ecc.optimized_bls12_381"),
}
sys.setrecursionlimit(_RECURSION_LIMIT)

CURVE = load_curve("bn254")
P, U, R = BN254.p, BN254.u, CURVE.order
EXTENDED = pytest.mark.extended
BOTH = "pairing,pairing_check"


@pytest.fixture(scope="module")
def core(core_for):
    return core_for("bn254", "turbo", ops=["pairing"])


@pytest.fixture(params=["bn254", pytest.param("bls12-381", marks=EXTENDED)])
def either(request, core_for):
    ops = ["pairing"] if request.param == "bn254" else BOTH
    return core_for(request.param, "turbo", ops=ops)


def job(a, b, name="bn254", **more):
    py_ecc = PY_ECC[name]
    p, q = (py_ecc.normalize(py_ecc.multiply(*each)) for each in ((py_ecc.G1, a), (py_ecc.G2, b)))
    return {"op": "pairing", "p": [int(c) for c in p], "q": [list(c.coeffs) for c in q], **more}


def py_eccs(a, b, name="bn254"):
    py_ecc = PY_ECC[name]
    value = py_ecc.pairing(py_ecc.multiply(py_ecc.G2, b), py_ecc.multiply(py_ecc.G1, a))
    return list(map(hex, value.coeffs))


@pytest.mark.parametrize("name", PY_ECC)
def test_the_curve_is_py_eccs(name):
    py_ecc, curve = PY_ECC[name], load_curve(name)
    theirs = py_ecc.field_modulus, py_ecc.b, py_ecc.G1[:2], py_ecc.curve_order
    assert theirs == (curve.p, curve.b, curve.generator, curve.order)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (R - 2, 0xDEAD_BEEF << 200)])
def test_it_equals_py_eccs(either, a, b):
    assert either.run(job(a, b, either.curve.name))["value"] == py_eccs(a, b, either.curve.name)


def test_it_is_bilinear(either):
    name, r = either.curve.name, either.curve.order
    base, both = (to_sage(either.run(job(a, b, name))) for a, b in ((1, 1), (1234567, r - 89)))
    assert (base != 1, base**r, both) == (True, 1, base ** (-1234567 * 89))


def test_edge_cases_agree_with_sage(either):
    curve = either.curve
    assert_like_sage(either, edge_jobs(curve, "pairing") + some_jobs(curve, "pairing", 1))


@pytest.mark.parametrize("name", [pytest.param(name, marks=EXTENDED) for name in PY_ECC])
def test_products_agree_with_sage(core_for, name):
    core = core_for(name, "turbo", ops=BOTH)
    assert_like_sage(core, edge_jobs(core.curve, "pairing_check"))


def test_the_check_of_the_subgroup_is_a_choice(either):
    outside = edge_jobs(either.curve, "pairing")[4]
    statuses = [either.run(outside | {"check_subgroup": c})["status"] for c in (True, False)]
    assert statuses == ["invalid_point", "ok"]


@pytest.mark.parametrize("name", [pytest.param("bls12-381", marks=EXTENDED)])
def test_the_points_of_order_3_are_outside_the_subgroup(core_for, name):
    """The endomorphism of Scott's test leaves them where they are."""
    for y in 2, BLS12_381.p - 2:
        result = core_for(name, "turbo", ops=BOTH).run(job(1, 1, name) | {"p": [0, y]})
        assert result["status"] == "invalid_point"


@pytest.mark.parametrize("name", [pytest.param("bls12-381", marks=EXTENDED)])
def test_a_point_that_collapses_millers_loop_is_outside_the_subgroup(core_for, name):
    """One of order 13 meets infinity at the loop's second addition."""
    pairing = pairing_of(load_curve(name))
    q = pairing.r * pairing.twist_cofactor // 13**2 * pairing.twist_point(Random(1))
    assert q and not 13 * q
    result = core_for(name, "turbo", ops=BOTH).run(job(1, 1, name) | {"q": q})
    assert result["status"] == "invalid_point"


TRACE = 6 * U * U + 1  # Frobenius's map F has F^2 = TRACE * F - P


def orders_killed_by(a, b):
    """A point of the twist that a + b*F takes to infinity has an order that divides this."""
    return gcd(a * a + a * b * TRACE + b * b * P, R * (2 * P - R))


def test_only_the_subgroup_passes_that_check():
    assert orders_killed_by(6 * U + 2 + P - TRACE * P, 1 - TRACE + TRACE**2 - P) == R


def test_no_sum_in_millers_loop_is_exceptional():
    k, sums = 1, []
    for step in pattern(BN254).partition("F")[0]:
        sums += [(k + 1, 0), (k - 1, 0)] * (step != "2")
        k = {"2": 2 * k, "+": k + 1, "-": k - 1}[step]
    sums += [(k, 1), (k, -1), (k + P, 1 - TRACE), (k - P, 1 + TRACE)]
    assert (k, {orders_killed_by(*each) for each in sums}) == (6 * U + 2, {1})


def test_its_cycles(either):
    """Those of bn254 are fewer than Yao and others published, for a pairing with no check."""
    shape, most = {"bn254": (8, 82_000), "bls12-381": (12, 105_000)}[either.curve.name]
    assert str(either.build.shape) == f"turbo-{shape}x33"
    assert either.run(job(2, 3, either.curve.name, check_subgroup=False))["cycles"] <= most


def unchecked_pairing(f, curve):
    pairing = Pairing(f, curve)
    p, is_point = pairing.g1.point(f.number("x", 256), f.number("y", 256))
    q, is_twisted = pairing.g2.point(f.element("qx", pairing.fp2), f.element("qy", pairing.fp2))
    value, are_members = pairing.miller_loop(p, q)
    f.report("invalid_point", ~(is_point & is_twisted & are_members))
    f.output("value", pairing.final_power(value))


@pytest.mark.extended
def test_the_cycles_without_the_check_against_faults():
    custom, given = compile_formula(unchecked_pairing, "bn254", design="turbo"), job(2, 3)
    with Core(custom.build) as core:
        reply = custom.run(
            core, dict(zip(("x", "y", "qx", "qy"), given["p"] + given["q"], strict=True))
        )
    real, imaginary = reply.outputs[::2], reply.outputs[1::2]
    lower = [(a - 9 * b) % P for a, b in zip(real, imaginary, strict=True)]
    assert list(map(hex, [*lower, *imaginary])) == py_eccs(2, 3)
    assert reply.cycles <= 75_000


@pytest.mark.full
@pytest.mark.parametrize("name", PY_ECC)
@pytest.mark.parametrize("op", BOTH.split(","))
def test_no_flip_releases_a_wrong_result(name, op):
    report = fault_campaign(generate(name, design="turbo", ops=BOTH), op, 200, seed=1)
    assert not report.escapes
    assert report.total.detected > 100


@pytest.mark.extended
@pytest.mark.parametrize("phase", ["Miller's loop", "written"])
def test_a_flip_in_a_rowers_result_is_caught(phase):
    """At the loop's end, a wrong value would still give one of norm 1."""
    build = generate("bn254", design="turbo", ops=BOTH)
    span = [span for label, span in phase_spans(build, "pairing") if label.name == phase][-1]
    results = [each for each in Hardware.of(build).state if fnmatch(each.path, ROWER_RESULTS)]
    aim = Aim(span[-400:], tuple(results))
    report = fault_campaign(build, "pairing", 20, seed=1, aims=[aim], job=0)
    assert not report.escapes
    assert report.total.detected


def test_it_takes_sages_points(core):
    plain, field = job(5, 7), pairing_of(CURVE).twist.base_field()
    p, q = to_sage(CURVE)(plain["p"]), pairing_of(CURVE).twist(*map(field, plain["q"]))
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
    with pytest.raises(InputError, match="only bn254 and bls12-381 have a pairing"):
        generate("P-256", design="turbo", ops="pairing")


@pytest.mark.parametrize("pairs", [[], [{"p": None, "q": None}] * 5, {"p": None, "q": None}])
def test_a_product_has_one_to_four_pairs(pairs):
    with pytest.raises(InputError, match="pairs must be a list of 1 to 4"):
        OPERATIONS["pairing_check"].read(Fields(CURVE, 8, {"pairs": pairs}))


@pytest.mark.full
@pytest.mark.parametrize("name", PY_ECC)
def test_the_default_image_has_them_beside_the_others(name):
    with Core(generate(name, design="turbo")) as whole:
        assert {"mul", "ecdsa_verify", "pairing", "pairing_check"} <= set(whole.ops)
        assert whole.run(job(1, 1, name))["value"] == py_eccs(1, 1, name)


@pytest.mark.full
def test_rsas_memories_give_fast_room_for_them():
    with Core(generate(["bn254", "RSA-1024"])) as core:
        assert core.run(job(1, 1, "bn254"))["value"] == py_eccs(1, 1, "bn254")
