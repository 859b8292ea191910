"""Scalars that fill their bytes, on curves whose length is no whole number of bytes."""

import pytest
from operations.checks import assert_like_sage

from coxrower import Curve, generate
from coxrower_basegen.operations.job_fields import Request
from coxrower_reference.job_fields import make_job, make_mul2
from coxrower_reference.operations.mul import mul_job
from coxrower_reference.sample_points import coordinates
from coxrower_reference.weierstrass import sage_curve

TOY = {"design": "paper", "rowers": 2, "width": 16, "ops": ["mul", "mul2"]}


@pytest.mark.parametrize(
    "curve",
    [
        Curve(23, 11, 5, "order-below-32", 2, 9, 17, 1),
        Curve(13, 1, 1, "group-beyond-16", 4, 2, 9, 2),
        Curve(23, 1, 1, "order-unknown", 3, 10),
    ],
    ids=lambda curve: curve.name,
)
def test_every_byte_is_a_scalar(core_for, curve):
    point = coordinates(max(sage_curve(curve).points(), key=lambda point: point.order()))
    plain = [mul_job(k, point) for k in range(257)]
    jobs = plain + [make_mul2(*pair) for pair in zip(plain[::15], plain[::-15], strict=True)]
    core = core_for(curve, **TOY)
    assert_like_sage(core, jobs + [job | {"random": "5a"} for job in jobs[::5]])
    assert core.run(plain[255])["status"] != "invalid_input"
    assert core.run(plain[256])["message"] == "k is longer than 8 bits"


@pytest.mark.parametrize(("name", "bits"), [("bn254", 256), ("P-521", 528), ("B-163", 168)])
def test_the_longest_scalar_of_a_standard_curve(core_for, name, bits):
    core, k = core_for(name, ops=["mul"]), 2**bits - 1
    jobs = [make_job("mul", k=k), make_job("mul", k=k, random=b"\1")]
    assert [core.run(job)["status"] for job in jobs] == ["ok", "ok"]
    assert_like_sage(core, jobs[:1])
    assert core.run(jobs[1])["x"] == hex(core.mul(k % core.curve.order).point[0])


def test_a_quotient_that_the_top_words_miss(core_for):
    """P-521's order is so near 2^521 that no spare bit would hold a remainder beyond it."""
    core, k = core_for("P-521", ops=["mul"]), (127 << 521) - 1
    assert core.mul(k) == core.mul(k % core.curve.order)


def test_the_largest_binary_curve_still_fits_its_memories():
    assert "ecdh" in generate("B-571").ops


def test_the_core_itself_refuses_a_byte_more(core_for):
    core = core_for("B-163", ops=["mul"])
    [(_, reply)] = core.converse(Request("mul", [2**168, *core.curve.generator]))
    assert reply.status() == "invalid_input"
