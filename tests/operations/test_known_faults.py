"""Faults known from other ECC implementations, each by name, on P-256, in two designs."""

import pytest
from operations.checks import assert_like_sage, outputs

from coxrower.curves import load_curve
from coxrower_reference.job_fields import make_job, make_mul2
from coxrower_reference.operations.mul import mul_job
from coxrower_reference.sample_points import coordinates, sec1, twist_abscissas
from coxrower_reference.weierstrass import point_with_x

CURVE = load_curve("P-256")
P, Q = CURVE.p, CURVE.order
ON_THE_AXIS = point_with_x(CURVE, 0)
SMALL_X = point_with_x(CURVE, 5)
K = 0xC0FFEE << 200 | 0xBEEF


def twist_point():
    (x,) = twist_abscissas(CURVE)
    return x, pow(-(x**3 + CURVE.a * x + CURVE.b), (P + 1) // 4, P)


BAD_POINTS = {
    "x equal to p": (P, int(ON_THE_AXIS[1])),
    "y equal to p": (CURVE.gx, P),
    "x plus p": (5 + P, int(SMALL_X[1])),
    "y plus p": (CURVE.gx, CURVE.gy + P),
    "on the twist": twist_point(),
    "the origin": (0, 0),
}


@pytest.fixture(scope="module", params=["fast", "turbo"])
def design(request):
    return request.param


@pytest.fixture
def core(core_for, design):
    return core_for("P-256", design)


def test_scalars_at_the_ends_of_the_group(core):
    assert outputs(core, "mul", k=1) == {"x": hex(CURVE.gx), "y": hex(CURVE.gy)}
    assert outputs(core, "mul", k=Q - 1) == {"x": hex(CURVE.gx), "y": hex(P - CURVE.gy)}
    assert_like_sage(core, [make_job("mul", k=k) for k in (0, 2, Q - 2, Q, Q + 1)])


def test_keys_and_nonces_at_the_ends_or_with_regular_bits(core):
    ones = 2**256 - 1
    scalars = 1, 2, Q - 1, Q - 2, Q // 2, Q // 2 + 1, ones - Q, ones // 2, ones // 3, 2**255
    jobs = [make_job("keygen", d=d) | {"random": how} for d in scalars for how in (False, True)]
    jobs += [make_job("ecdsa_sign", d=K, k=k, digest=bytes(32), random=b"\1") for k in scalars[:4]]
    assert_like_sage(core, jobs)


def test_x_of_zero_in_the_input(core):
    assert_like_sage(core, [mul_job(K, coordinates(ON_THE_AXIS))])


@pytest.mark.parametrize("target", [ON_THE_AXIS, SMALL_X], ids=["zero", "leading zero bytes"])
def test_a_small_result_is_neither_plus_p_nor_shortened(core, target):
    x, y = source = coordinates(pow(K, -1, Q) * target)
    small_x, its_y = coordinates(target)
    assert outputs(core, "mul", k=K, x=x, y=y) == {"x": hex(small_x), "y": hex(its_y)}
    assert outputs(core, "ecdh", d=K, public=sec1(CURVE, source)) == {"shared": f"{small_x:064x}"}


@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_bad_point_is_refused_and_the_next_job_is_right(core, name):
    refusal = core.run(mul_job(K, BAD_POINTS[name]))
    assert refusal["status"] == "invalid_point"
    assert not {"x", "y"} & set(refusal)
    assert_like_sage(core, [make_job("mul", k=K)])


def test_a_failed_lane_leaves_the_other_right(core):
    good, invalid, infinite = make_job("mul", k=K), mul_job(K, (0, 0)), make_job("mul", k=Q)
    assert_like_sage(core, [make_mul2(invalid, good), make_mul2(good, infinite)])
