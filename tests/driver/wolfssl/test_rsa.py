"""RSA: the back end against wolfSSL's software, case by case."""

from collections import Counter
from dataclasses import replace

import pytest
from driver.binding import shortest
from driver.rsa.samples import DIGEST, KEY, SIGNATURE, pkcs1_der, signed
from driver.tls_server import needs_openssl
from driver.wolfssl.installations import RNG_FAILURE_E, WC_HW_E, Program, output
from driver.wolfssl.test_tls import fetch

from coxrower_reference import rsa_padding
from coxrower_reference.rsa_keys import sample_key

PUBLIC_ENCRYPT, PUBLIC_DECRYPT, PRIVATE_ENCRYPT, PRIVATE_DECRYPT = range(4)
INFO = rsa_padding.pkcs1(KEY.n, "sha256", DIGEST)[-51:]
PRIVATE = {"key": pkcs1_der(KEY)}
PUBLIC = {"n": shortest(KEY.n), "e": shortest(KEY.e)}
SIGN = PRIVATE | {"op": "sign", "in": INFO}
VERIFY = PUBLIC | {"op": "verify", "in": SIGNATURE}
PSS = PUBLIC | {"op": "pss_verify", "digest": DIGEST}
SALTED = signed(rsa_padding.pss(KEY.n, "sha256", DIGEST, bytes(32)))
POWER = PUBLIC | {"op": "power", "type": PUBLIC_DECRYPT, "in": SIGNATURE}
DECRYPT = PRIVATE | {"op": "decrypt"}
full = pytest.mark.full


@pytest.fixture
def on_rsa(executable, with_rsa):
    return Program(executable, with_rsa)


def whole(number):
    return number.to_bytes(128)


CASES = {
    "signing": ("core", SIGN),
    "a valid signature": ("core", VERIFY),
    "a wrong signature": ("core", VERIFY | {"in": SALTED}),
    "PSS": ("core", PSS | {"in": SALTED}),
    "PSS of another digest": ("core", PSS | {"in": SALTED, "digest": DIGEST[::-1]}),
    "the longest e": ("core", POWER | {"e": b"\xff" * 4}),
    "just enough room": ("core", POWER | {"room": 128}),
    "too little room": ("software", POWER | {"room": 127}),
    "a short input": ("software", POWER | {"in": SIGNATURE[1:]}),
    "a long input": ("software", POWER | {"in": b"\0" + SIGNATURE}),
    "an input of n": ("software", POWER | {"in": whole(KEY.n)}),
    "an unknown type": ("software", POWER | {"type": 4}),
    "too long an e": ("software", POWER | {"e": b"\1\0\1\0\1"}),
    "an even e": ("software", POWER | {"e": b"\4"}),
    "an even n": ("software", POWER | {"n": whole(KEY.n + 1)}),
    "too short an n": ("software", POWER | {"n": b"\x7f" * 128, "in": b"\1" * 128}),
    "too long an n": ("software", POWER | {"n": b"\x7f" * 256, "in": b"\1" * 256}),
    "an n beyond every image": ("software", POWER | {"n": b"\x7f" * 513, "in": b"\1" * 513}),
    "no generator": ("software", SIGN | {"rng": 0}),
    "a key without dp, dq and qinv": ("software", SIGN | {"without_crt": 1}),
    "a ciphertext of 0": ("software", DECRYPT | {"in": whole(0)}),
    "a ciphertext of 1": ("software", DECRYPT | {"in": whole(1)}),
    "a ciphertext of n - 1": ("software", DECRYPT | {"in": whole(KEY.n - 1)}),
}


@pytest.mark.parametrize("case", CASES)
def test_like_the_software(on_rsa, case):
    by, arguments = CASES[case]
    on_rsa.alike("rsa", by, random=["out"] * ("without_crt" in arguments), **arguments)


@pytest.mark.extended
def test_the_results_are_right(on_rsa):
    assert output(on_rsa.device("rsa", **VERIFY)) == INFO
    report = on_rsa.alike("rsa", "core", ["out"], **PUBLIC, op="encrypt", **{"in": b"secret"})
    assert output(on_rsa.alike("rsa", "core", **DECRYPT | {"in": output(report)})) == b"secret"


def test_the_software_serves_an_image_without_rsa_and_a_core_in_use(program, on_rsa):
    assert output(program.alike("rsa", "software", **SIGN)) == SIGNATURE
    assert output(on_rsa.alike("rsa", "software", **VERIFY, during_a_job=1)) == INFO


@pytest.mark.extended
def test_no_software_makes_up_for_a_fault_or_for_blinding(on_rsa):
    assert on_rsa.device("rsa", **SIGN, randomness=0)["error"] == RNG_FAILURE_E
    report = on_rsa.device("rsa", **SIGN | {"key": pkcs1_der(replace(KEY, dp=KEY.dp ^ 2))})
    assert (report["error"], report["left"]) == (WC_HW_E, 0)


@full
@pytest.mark.parametrize(("bits", "p_bits"), [(1024, 700), (2041, 0), (4096, 0)])
def test_other_keys(executable, with_all_rsa, bits, p_bits):
    program, key = (
        Program(executable, with_all_rsa),
        {"key": pkcs1_der(sample_key(bits, p_bits=p_bits))},
    )
    signature = output(
        program.alike("rsa", "core", ["out"], **key, op="pss_sign", **{"in": DIGEST})
    )
    verification = key | {"op": "pss_verify", "digest": DIGEST, "in": signature}
    assert program.alike("rsa", "core", **verification)["error"] == 0


@full
@needs_openssl
def test_a_handshake_with_certificates_of_rsa(executable, with_all_rsa, tmp_path):
    """wolfSSL also verifies its own signature."""
    report = fetch(Program(executable, with_all_rsa), tmp_path, "P-256", "RSA-2048", listed=1)
    assert b"200 ok" in report["page"] and b"CN=client" in report["page"]
    jobs = Counter(with_all_rsa.jobs)
    assert (jobs["rsa_public_65537"], jobs["rsa_private_65537"]) == (3, 1)
