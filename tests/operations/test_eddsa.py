"""Ed25519 and Ed448 against Sage, RFC 8032 and OpenSSL."""

import io
import json
import re
import shutil
from random import Random

import cryptography_vectors
import pytest
from asn1crypto import keys
from operations.checks import assert_edges_like_sage, outputs
from operations.openssl_peer import openssl
from operations.toy_edwards import TOY_EDWARDS, TOY_GOLDILOCKS

from coxrower import generate
from coxrower.host.job_files import answer_lines
from coxrower_basegen.operations.catalogue import ops_of
from coxrower_reference.edwards import scheme_of
from coxrower_reference.operations.eddsa_verify import forgery

OPS = ops_of(TOY_EDWARDS)
CURVES = ["ed25519", pytest.param("ed448", marks=pytest.mark.full)]


@pytest.mark.parametrize(
    ("curve", "design", "options"),
    [
        (TOY_EDWARDS, "fast", {"rowers": 8, "width": 33}),
        (TOY_GOLDILOCKS, "paper", {"rowers": 2, "width": 16}),
        pytest.param(TOY_GOLDILOCKS, "turbo", {}, marks=pytest.mark.full),
        pytest.param("ed25519", "fast", {"table_words": 0}, marks=pytest.mark.full),
        *(
            pytest.param(name, design, {}, marks=pytest.mark.full)
            for name in ("ed25519", "ed448")
            for design in ("paper", "fast", "turbo")
        ),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_edge_cases(core_for, curve, design, options):
    count = 2 if isinstance(curve, str) else 40
    assert_edges_like_sage(core_for(curve, design, **options), OPS, count)


def published(name):
    """Secret, public key, message, signature and context. RFC 8032's first open sign.input."""
    if name == "ed25519":
        with cryptography_vectors.open_vector_file("asymmetric/Ed25519/sign.input", "r") as file:
            rows = [line.split(":")[:4] for line in file]
        return [(key[:64], public, text, signed[:128], "") for key, public, text, signed in rows]
    with cryptography_vectors.open_vector_file("asymmetric/Ed448/rfc8032.txt", "r") as file:
        cases = [
            dict(re.findall(r"(\w+) = ?(\w*)", case)) for case in file.read().split("COUNT")[1:]
        ]
    names = "SECRET", "PUBLIC", "MESSAGE", "SIGNATURE"
    cases.sort(key=lambda case: "CONTEXT" not in case)
    return [(*(case[name] for name in names), case.get("CONTEXT", "")) for case in cases]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ed25519", 3),
        ("ed448", 1),
        pytest.param("ed25519", 1024, marks=pytest.mark.full),
        pytest.param("ed448", 9, marks=pytest.mark.full),
    ],
)
def test_rfc_8032(core_for, name, count):
    core, cases = core_for(name), published(name)[:count]
    assert len(cases) == count
    for secret, public, message, signature, context in cases:
        text = {"message": message, "context": context}
        assert outputs(core, "eddsa_keygen", secret=secret) == {"public": public}
        assert outputs(core, "eddsa_sign", secret=secret, **text)["signature"] == signature
        verdict = outputs(core, "eddsa_verify", public=public, signature=signature, **text)
        assert verdict == {"valid": True}


@pytest.mark.skipif(not shutil.which("openssl"), reason="the openssl command is not installed")
@pytest.mark.parametrize("name", CURVES)
def test_both_ways_with_openssl(core_for, name, tmp_path):
    core, rng = core_for(name), Random(name)
    key, text, signed = (tmp_path / part for part in ("key", "message", "signature"))
    openssl("genpkey", "-algorithm", name, "-outform", "DER", "-out", key)
    secret = keys.PrivateKeyInfo.load(key.read_bytes())["private_key"].native
    theirs = openssl("pkey", "-inform", "DER", "-in", key, "-pubout", "-outform", "DER").stdout
    public = outputs(core, "eddsa_keygen", secret=secret, random=rng.randbytes(32))["public"]
    assert theirs.hex().endswith(public)

    def pkeyutl(*arguments):
        common = "-rawin", "-in", text, "-keyform", "DER", "-inkey", key
        return openssl("pkeyutl", *common, *arguments, check=False)

    message = rng.randbytes(100)
    ours = outputs(core, "eddsa_sign", secret=secret, message=message, random=rng.randbytes(32))
    signed.write_bytes(bytes.fromhex(ours["signature"]))
    for other, valid in (message, True), (message + b"!", False):
        text.write_bytes(other)
        assert (pkeyutl("-verify", "-sigfile", signed).returncode == 0) == valid
        job = {"public": public, "message": message, "signature": pkeyutl("-sign").stdout}
        assert outputs(core, "eddsa_verify", **job) == {"valid": valid}


@pytest.mark.parametrize("name", CURVES)
def test_no_signature_is_valid_under_a_key_of_small_order(core_for, name):
    core = core_for(name)
    scheme, rng = scheme_of(core.curve), Random(name)
    assert len(set(scheme.small_order_points)) == core.curve.cofactor
    for point in scheme.small_order_points:
        assert core.run(forgery(scheme, rng, scheme.encode(point)))["valid"] is False
    # The neutral point, also with the sign of x set, and with y beyond p.
    for y in (1, 1 | 1 << core.curve.scalar_bits - 1, 1 + core.curve.p):
        job = {"public": scheme.string(y), "signature": scheme.string(1) + scheme.string(0)}
        assert outputs(core, "eddsa_verify", message=b"any", **job) == {"valid": False}


@pytest.mark.parametrize(
    ("name", "variant", "start_of_s"),
    [
        ("ed25519", {"context": "636f78"}, "24cb14eefaf4016b6282ce93"),
        ("ed25519", {"prehash": True}, "2a752abaafa6d52c32d2c689"),
        ("ed25519", {"context": "636f78", "prehash": True}, "80078fae0187f4c36c53397b"),
        ("ed448", {"context": "636f78", "prehash": True}, "1f7fcd39768628eec5fc71ac"),
    ],
)
def test_contexts_and_prehash(core_for, name, variant, start_of_s):
    """The expected values were computed with PyCryptodome."""
    core = core_for(name)
    secret, text = bytes(range(1, 1 + core.curve.point_bytes)), {"message": b"rower"}
    signed = outputs(core, "eddsa_sign", secret=secret, **text, **variant)
    assert signed["signature"][2 * len(secret) :].startswith(start_of_s)
    signed |= outputs(core, "eddsa_keygen", secret=secret) | text
    assert outputs(core, "eddsa_verify", **signed, **variant) == {"valid": True}
    assert outputs(core, "eddsa_verify", **signed) == {"valid": False}


def test_an_empty_context_is_plain_ed25519_and_a_long_one_is_refused(core_for):
    core, job = core_for("ed25519"), {"op": "eddsa_sign", "secret": "00" * 32, "message": ""}
    assert core.run(job | {"context": "", "prehash": False}) == core.run(job)
    assert "the limit is 255" in core.run(job | {"context": "00" * 256})["message"]
    assert "true or false" in core.run(job | {"prehash": "false"})["message"]


def test_a_job_file_holds_a_message_of_8_mib(core_for):
    core, message = core_for("ed25519"), "a5" * (8 << 20)
    job = outputs(core, "eddsa_sign", secret=bytes(32), message=message)
    job |= outputs(core, "eddsa_keygen", secret=bytes(32))
    line = json.dumps(job | {"op": "eddsa_verify", "message": message})
    [result] = answer_lines(io.BytesIO(line.encode()), core.run)
    assert result["valid"] is True


def test_the_cycles_of_ed25519(core_for):
    """A signature's are those of both its jobs, and so include deriving the public key."""
    core = core_for("ed25519")
    counts = core.measure_cycles()
    signed = core.run({"op": "eddsa_sign", "secret": "00" * 32, "message": "", "random": False})
    assert signed["cycles"] == counts["eddsa_sign"] + counts["eddsa_respond"] <= 16_000


def test_both_jobs_of_a_signature_are_masked(core_for):
    core = core_for("ed25519")
    counts = core.measure_cycles(["eddsa_sign_masked", "eddsa_respond_masked"])
    job = {"op": "eddsa_sign", "secret": "00" * 32, "message": ""}
    assert core.run(job)["cycles"] == sum(counts.values())


@pytest.mark.extended
def test_masked_signing_on_ed448_fits_binary_memory_without_tables():
    """It is the tightest of all."""
    assert "eddsa_respond_masked" in generate("ed448", design="paper", ops=["eddsa_sign"]).entries
