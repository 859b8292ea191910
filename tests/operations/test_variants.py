"""Cofactor ECDH, ECDSA's three kinds of nonce, and its digests."""

import hashlib
from functools import partial

import pytest
from operations.checks import assert_like_sage, outputs

from coxrower import Curve
from coxrower_reference.cosim import compare_jobs, cosimulate
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job
from coxrower_reference.sample_keys import digest_of

TOY = {"design": "paper", "rowers": 2, "width": 16}
COFACTOR_4 = Curve(13, 1, 2, "order-3", 9, 5, 3, 4)
SMALL = Curve(1000003, 2, 40, "small", 2, 463086, 999023, 1)
DIGEST = bytes(range(32))


@pytest.fixture
def core(core_for):
    return core_for(SMALL, ops=["ecdsa"], **TOY)


def test_cofactor_ecdh_is_h_times_d_times_the_key(core_for):
    core = core_for("B-163")
    curve = core.curve
    job = make_job("ecdh", d=curve.order - 3, public=curve.encoded_generator)
    for cofactor, multiple in (False, 3), (True, 6):
        shared = core.run(job | {"cofactor": cofactor})["shared"]
        assert int(shared, 16) == core.mul(multiple).point[0]


def test_cofactor_ecdh_checks_what_plain_ecdh_does(core_for):
    core = core_for(COFACTOR_4, ops=["ecdh"], **TOY)
    job = make_job("ecdh", d=1, public=bytes([4, 9, 5]), cofactor=True)
    assert core.run(job)["status"] == "ok"
    assert "d must be from 1" in core.run(job | {"d": 4})["message"]  # 4 * 4 is 1 modulo 3
    assert core.run(job | {"public": "040c00"})["status"] == "invalid_point"  # of order 2
    assert "true or false" in core.run(job | {"cofactor": 4})["message"]


@pytest.mark.parametrize(
    ("curve", "cause"),
    [
        (Curve(1000003, 0, 1, "unknown", 0, 1, 3), "cofactor is not given"),
        (Curve(13, 1, 1, "shared-factor", 10, 6, 3, 6), "multiple of the order"),
    ],
)
def test_a_cofactor_that_cannot_serve(core_for, curve, cause):
    job = make_job("ecdh", d=1, public=curve.encoded_generator, cofactor=True)
    assert cause in core_for(curve, ops=["ecdh"], **TOY).run(job)["message"]


def test_without_k_and_hash_the_nonce_is_drawn(core):
    signatures = [outputs(core, "ecdsa_sign", d=1, digest=DIGEST, random="01") for _ in range(4)]
    assert len({signature["r"] for signature in signatures}) > 2
    for signature in signatures:
        key = {"x": SMALL.gx, "y": SMALL.gy}
        assert outputs(core, "ecdsa_verify", digest=DIGEST, **key, **signature)["valid"]


def test_a_drawn_nonce_spans_the_order_and_a_useless_one_is_replaced(core, monkeypatch):
    """The nonce 2 gives s = 0 for this digest. The next draw is the largest."""
    draws = iter([lambda _: 1, lambda limit: limit - 1])
    monkeypatch.setattr("secrets.randbelow", lambda limit: next(draws)(limit))
    r = int(outputs(core, "ecdsa_sign", d=1, k=2, digest=DIGEST)["r"], 16)
    job = {"d": 1, "digest": digest_of(SMALL.order - r, SMALL.order)}
    assert outputs(core, "ecdsa_sign", **job) == outputs(
        core, "ecdsa_sign", **job, k=SMALL.order - 1
    )


def test_cosim_judges_a_signature_whose_nonce_was_drawn():
    job = make_job("ecdsa_sign", d=5, digest=DIGEST)
    right = expected(SMALL, job | {"k": 7}) | {"cycles": 1}
    assert compare_jobs(SMALL, partial(map, lambda _: right), [job], 1, str).ok
    assert not compare_jobs(SMALL, partial(map, lambda _: right | {"r": "0x1"}), [job], 1, str).ok


@pytest.mark.parametrize("name", ["sha512_224", "sha512_256"])
def test_the_cut_forms_of_sha_512(core, name):
    job = make_job("ecdsa_sign", d=5, digest=hashlib.new(name).digest(), hash=name)
    assert_like_sage(core, [job])
    for spelling in ("SHA-512/", "SHA2-512/"):
        result = core.run(job | {"hash": spelling + name[-3:]})
        assert (result["status"], result) == ("ok", core.run(job))


def test_cosim_sends_no_compressed_key_to_an_image_without_check_key(core):
    assert cosimulate(SMALL, partial(map, core.run), ["ecdsa_verify"], 0, 1, str).ok


def test_an_empty_digest_is_refused(core):
    """With it, r = s = the key's x would be valid."""
    forged = make_job("ecdsa_verify", x=SMALL.gx, y=SMALL.gy, r=SMALL.gx, s=SMALL.gx, digest=b"")
    for job in forged, make_job("ecdsa_sign", d=1, k=2, digest=b""):
        assert core.run(job)["message"] == "digest is empty"


def test_a_null_key_is_infinity_and_so_no_key(core):
    job = make_job("ecdsa_verify", r=1, s=1, digest=DIGEST)
    for key in {"x": None, "y": None}, {"public": None}:
        assert core.run(job | key)["status"] == "invalid_point"
