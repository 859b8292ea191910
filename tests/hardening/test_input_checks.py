"""Each part of each input's check, in the core itself: the host's own checks are passed by."""

from functools import cache
from random import Random

import pytest
from hardening.subjects import RESULT_WINDOW, WIDE_CURVE, WIDE_P, good_inputs, in_full_on, on

from coxrower_basegen.machine.registers import OUTCOME_LANE_BITS, OutcomeBit
from coxrower_reference.sample_points import coordinates, random_kummer_point
from coxrower_reference.weierstrass import sage_curve

INPUT, POINT = 1 << OutcomeBit.INVALID_INPUT, 1 << OutcomeBit.INVALID_POINT
ORDER, (GX, GY) = WIDE_CURVE.order, WIDE_CURVE.generator
BAD_POINTS = [(GX + WIDE_P, GY), (GX, GY + WIDE_P), (WIDE_P, 16), (GX, GY + 1)]
HALF = pow(2, -1, ORDER)  # takes the generator to (0, 16)


def run(entry, **changes):
    return entry.run(good_inputs(entry.curve, entry.entry) | changes)


@cache
def control(entry):
    return run(entry)


def assert_refused(entry, outcome, **changes):
    assert control(entry).outcome == 0
    assert run(entry, **changes).outcome == outcome, changes
    assert not any(entry.core.driver.bus.read_many(RESULT_WINDOW))


@pytest.mark.parametrize(
    ("op", "name", "lane"),
    [
        *((op, "wide", "") for op in ("mul", "ecdh", "ecdsa_verify")),
        *(("add", "wide", "1"), ("add", "wide", "2")),
        *(("mul", "wide-turbo", ""), ("ecdh", "wide-turbo", "")),
    ],
)
def test_a_point_is_on_the_curve_and_reduced(inside, op, name, lane):
    for x, y in BAD_POINTS:
        assert_refused(inside(op, name), POINT, **{f"x{lane}": x, f"y{lane}": y})


@pytest.mark.parametrize("name", ["wide", "wide-split"])
def test_a_compressed_key_is_off_the_twist_and_reduced(inside, name):
    """Here the root runs beside the ladder."""
    entry, curve = inside("ecdh_compressed_masked", name), sage_curve(WIDE_CURVE)
    on_the_twist = next(x for x in range(99) if not curve.is_x_coord(x))
    for x in on_the_twist, GX + WIDE_P:
        assert_refused(entry, POINT, x=x)
    assert_refused(entry, INPUT, x=on_the_twist, d_0=0, d_1=0)


@pytest.mark.parametrize(
    ("op", "key"), [("keygen", "d"), ("ecdh", "d"), ("ecdsa_sign", "d"), ("ecdsa_sign", "k")]
)
@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_a_key_is_from_1_to_the_order_less_one(inside, op, key, name):
    entry = inside(op, name)
    for value in (0, ORDER, ORDER + 1):
        assert_refused(entry, INPUT, **{key: value})
    assert {run(entry, **{key: value}).outcome for value in (1, ORDER - 1)} == {0}


@pytest.mark.parametrize(
    ("op", "name"),
    [*on("small", "mul"), *on(None, "kummer_mul"), *in_full_on("small-turbo", "mul")],
)
def test_a_scalar_has_no_bit_that_the_ladder_would_drop(inside, op, name):
    """On curves whose scalars leave a byte of their words free."""
    entry = inside(op, name)
    limit = 1 << 8 * entry.curve.scalar_bytes
    assert_refused(entry, INPUT, k=limit)
    assert run(entry, k=limit - 1).outcome == 0


@pytest.mark.parametrize("lane", [0, 1])
def test_a_refused_lane_is_withheld_alone(inside, lane):
    entry = inside("mul2", "small")
    outputs = list(control(entry).outputs)
    outputs[2 * lane : 2 * lane + 2] = 0, 0
    for name, value, outcome in (
        ("k", 1 << 24 | 5, INPUT),
        ("x", entry.curve.gx + entry.curve.p, POINT),
    ):
        reply = run(entry, **{f"{name}{lane + 1}": value})
        assert (reply.outcome, list(reply.outputs)) == (
            outcome << lane * OUTCOME_LANE_BITS,
            outputs,
        )


@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_only_the_first_status_shows(inside, name):
    """A point off the curve fails the result's check as well."""
    assert_refused(inside("ecdh", name), INPUT, d=ORDER + 1, y=GY + 1)
    assert_refused(inside("ecdh", name), POINT, y=GY + 1)


def test_a_public_key_is_in_the_subgroup_and_reduced(inside):
    entry = inside("ecdh", "cofactor")
    curve = sage_curve(entry.curve)
    of_order_2 = next(point for point in curve(0).division_points(2) if not point.is_zero())
    x, y = coordinates(curve(entry.curve.generator) + of_order_2)
    assert_refused(entry, POINT, x=x, y=y)
    assert_refused(entry, POINT, x=entry.curve.gx + entry.curve.p)


@pytest.mark.parametrize("name", ["wide", "wide-ladder", "wide-turbo"])
def test_no_signature_has_a_zero(inside, name):
    entry = inside("ecdsa_sign", name)
    assert_refused(entry, INPUT, k=HALF)
    assert_refused(entry, INPUT, d=1, k=1, digest=-GX % ORDER)


def test_verification_takes_no_number_for_another(inside):
    """The key is the generator, so d = 1. Each refused signature is right modulo p or the order."""

    def is_valid(k, r, to_r=0, to_s=0):
        digest = (k * 7 - r) % ORDER  # so that s = 7
        reply = run(inside("ecdsa_verify"), digest=digest, r=r + to_r, s=7 + to_s)
        assert reply.outcome == 0
        return reply.outputs == (1,)

    assert is_valid(1, GX)
    assert not is_valid(1, GX + 1)
    assert not is_valid(1, GX, to_s=ORDER)
    assert not is_valid(1, GX, to_r=ORDER)
    assert not is_valid(HALF, 0)
    assert not is_valid(HALF, WIDE_P - ORDER), "r plus the order is p, and x is 0"
    assert not is_valid(0, GX), "the sum is infinity"


@pytest.mark.parametrize("index", range(4))
def test_a_kummer_point_is_on_the_surface_reduced_and_without_a_zero(inside, index):
    entry, name = inside("kummer_mul"), "xyzt"[index]
    value = good_inputs(entry.curve, entry.entry)[name]
    assert_refused(entry, POINT, **{name: value + 1})
    assert_refused(entry, POINT, **{name: value + WIDE_P})
    # The surface is symmetric under these permutations.
    with_zero = random_kummer_point(entry.curve, Random(1), x=0)
    assert_refused(entry, POINT, **{each: with_zero[i ^ index] for i, each in enumerate("xyzt")})
