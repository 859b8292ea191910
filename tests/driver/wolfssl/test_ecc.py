"""ECDSA, ECDH and their keys: the back end against wolfSSL's software, case by case."""

from functools import partial

import pytest
from asn1crypto.algos import DSASignature
from driver.builds import build_for
from driver.wolfssl.installations import (
    BAD_LENGTH_E,
    BUFFER_E,
    RNG_FAILURE_E,
    WC_HW_E,
    Program,
    output,
)

from coxrower import load_curve
from coxrower_basegen.machine import registers
from coxrower_basegen.machine.entries import IDENTIFY_WORDS
from coxrower_basegen.machine.registers import OutcomeBit, Register
from coxrower_basegen.operations.catalogue import ENTRY

COFACTOR_FLAG, OWN_ID = 1, "1000"
CURVE = load_curve("P-256")
Q, G = CURVE.order, CURVE.encoded_generator
GX = int.from_bytes(G[1:33])
OFF_CURVE = G[:-1] + bytes([G[-1] ^ 1])
D, DIGEST = b"\x11" * 32, b"\x42" * 32


def der(r, s):
    return DSASignature({"r": r, "s": s}).dump()


def custom(name):
    curve = load_curve(name)
    numbers = {part: getattr(curve, part) % curve.p for part in ("a", "b", "gx", "gy")}
    numbers |= {"p": curve.p, "order": curve.order}
    digits = 2 * curve.field_bytes
    return {k: f"{v:0{digits}X}" for k, v in numbers.items()} | {"cofactor": curve.cofactor}


def signed(digest):
    """Under the key 1, whose point is the generator, and with the nonce 1."""
    return der(GX, (int.from_bytes(digest[:32]) + GX) % Q)


GOOD = signed(DIGEST)
S = (int.from_bytes(DIGEST) + GX) % Q

VERIFICATIONS = {
    "valid": ("core", {}),
    "a negated s": ("core", {"signature": der(GX, Q - S)}),
    "another digest": ("core", {"digest": b"\x43" * 32}),
    "a short digest": ("core", {"digest": DIGEST[:20], "signature": signed(DIGEST[:20])}),
    "a long digest": ("core", {"digest": DIGEST * 2}),
    "a digest of one byte": ("either", {"digest": b"\1", "signature": signed(b"\1")}),
    "too long a digest": ("either", {"digest": DIGEST * 3}),
    "a digest of zeros": ("software", {"digest": bytes(32), "signature": der(GX, GX)}),
    "a digest that is the order": ("core", {"digest": Q.to_bytes(32), "signature": der(GX, GX)}),
    "a sum at infinity": ("core", {"digest": (Q - GX).to_bytes(32)}),
    "r = 0": ("software", {"signature": der(0, S)}),
    "s = 0": ("software", {"signature": der(GX, 0)}),
    "r = q": ("software", {"signature": der(Q, S)}),
    "s = q": ("software", {"signature": der(GX, Q)}),
    "s + q": ("software", {"signature": der(GX, S + Q)}),
    "a negative s": ("software", {"signature": der(GX, S - 2**256)}),
    "no signature": ("software", {"signature": b""}),
    "a cut signature": ("software", {"signature": GOOD[:-1]}),
    "a byte after it": ("software", {"signature": GOOD + b"\0"}),
    "another tag": ("software", {"signature": b"\x31" + GOOD[1:]}),
    "a long form of length": ("software", {"signature": b"\x30\x81" + GOOD[1:]}),
    "a padded r": ("software", {"signature": bytes([0x30, GOOD[1] + 1, 2, 33, 0]) + GOOD[4:]}),
    "an unset key": ("software", {"public": None}),
    "a private key alone": ("software", {"public": None, "d": b"\1"}),
    "a key off the curve": ("software", {"public": OFF_CURVE}),
    "a key of zeros": ("software", {"public": b"\4" + bytes(64)}),
    "a curve that is not listed": ("software", {"listed": 0}),
}


@pytest.mark.parametrize("case", VERIFICATIONS)
def test_verification(program, case):
    by, changes = VERIFICATIONS[case]
    usual = {"public": G, "digest": DIGEST, "signature": GOOD}
    report = program.alike("ecc", by, op="verify", **usual | changes)
    assert changes or (report["error"], report["valid"]) == (0, 1)


SIGNINGS = {
    "ordinary": ("core", {}),
    "a key of one byte": ("core", {"d": b"\1", "public": G}),
    "a long digest": ("core", {"digest": DIGEST * 2}),
    "a digest of one byte": ("either", {"digest": b"\1"}),
    "too long a digest": ("either", {"digest": DIGEST * 3}),
    "a digest of zeros": ("software", {"digest": bytes(32)}),
    "a short buffer": ("core", {"room": 40}),
    "a job that was started": ("software", {"during_a_job": 1}),
    "no generator": ("software", {"rng": 0}),
    "a freed generator": ("software", {"freed_rng": 1}),
    "an unset key": ("software", {"d": None}),
    "a public key alone": ("software", {"d": None, "public": G}),
    "the key 0": ("software", {"d": bytes(32)}),
    "the key q": ("software", {"d": Q.to_bytes(32)}),
    "a key of 33 bytes": ("software", {"d": b"\1" + D}),
    "a key of 66 bytes": ("software", {"d": b"\xff" * 66}),
    "another curve under the same id": ("software", custom("brainpoolP256r1")),
}


@pytest.mark.parametrize("case", SIGNINGS)
def test_signing(program, case):
    by, changes = SIGNINGS[case]
    arguments = {"d": D, "digest": DIGEST} | changes
    report = program.alike("ecc", by, ("out", "size"), op="sign", **arguments)
    assert (report["error"] == BUFFER_E) == ("room" in changes)
    if by == "core" and not report["error"]:
        assert program.software("ecc", op="verify", signature=output(report), **arguments)["valid"]


def test_no_nonce_repeats(program):
    signatures = (output(program.device("ecc", op="sign", d=D, digest=DIGEST)) for _ in range(2))
    assert len({DSASignature.load(each).native["r"] for each in signatures}) == 2


@pytest.mark.parametrize("digest", [DIGEST, b"\xff" * 32, DIGEST[:20], DIGEST * 2], ids=len)
def test_deterministic_signing(program, digest):
    report = program.alike("ecc", "software", op="sign", d=D, digest=digest, deterministic=1)
    if digest == DIGEST:
        assert f"{DSASignature.load(output(report)).native['r']:x}".startswith("c663ef481ce071b3")


def test_a_nonce_that_was_set_is_used_once(program):
    report = program.alike("ecc", "software", op="sign", d=b"\1", k=b"\1", digest=DIGEST)
    assert (output(report), report["has_nonce"]) == (GOOD, 0)


@pytest.mark.parametrize(
    "arguments",
    [
        {"op": "verify", "public": G, "signature": der(GX, GX)},
        {"op": "sign", "d": D},
        {"op": "ask", "public": G, "signature": der(GX, GX)},
        {"op": "ask", "public": G, "signature": der(GX, GX) + b"\0"},
        {"op": "ask", "public": G, "signature": der(GX, GX), "listed": 0},
        {"op": "ask", "d": b"\1", "signature": der(GX, GX)},
        {"op": "ask", "d": D},
        {"op": "ask", "d": D, "k": b"\1"},
        {"op": "ask", "d": D, "listed": 0},
    ],
    ids=" ".join,
)
def test_an_empty_digest_is_refused_whoever_would_compute(program, arguments):
    report = program.device("ecc", digest=b"", **arguments)
    assert report["error"] == BAD_LENGTH_E and report["valid"] != 1 and not any(report["out"])


AGREEMENTS = {
    "ordinary": ("core", {}),
    "the key q - 1": ("core", {"d": (Q - 1).to_bytes(32)}),
    "a cofactor of 1": ("core", {"flags": COFACTOR_FLAG}),
    "a buffer that just fits": ("core", {"room": 32}),
    "a short buffer": ("software", {"room": 31}),
    "a job that was started": ("software", {"during_a_job": 1}),
    "no generator": ("software", {"rng": 0}),
    "an unset key": ("software", {"d": None}),
    "a public key alone": ("software", {"d": None, "public": G}),
    "the key 0": ("software", {"d": bytes(32)}),
    "the key q": ("software", {"d": Q.to_bytes(32)}),
    "the key q + 1": ("software", {"d": (Q + 1).to_bytes(32)}),
    "a key of 33 bytes": ("software", {"d": b"\1" + D}),
    "an unset peer": ("software", {"peer": None}),
    "a bad peer on a curve that is not listed": ("software", {"peer": OFF_CURVE, "listed": 0}),
    "a peer of another curve": ("software", {"peer_curve": "BRAINPOOLP256R1"}),
    "another curve under the same id": ("software", custom("brainpoolP256r1")),
}


@pytest.mark.parametrize("case", AGREEMENTS)
def test_key_agreement(program, case):
    by, changes = AGREEMENTS[case]
    report = program.alike("ecc", by, op="agree", **{"d": D, "peer": G} | changes)
    assert by != "core" or len(output(report)) == 32


def assert_peer_refused(program, **arguments):
    error = program.software("ecc", op="check_peer", **arguments)["error"]
    report = program.device("ecc", op="agree", **arguments)
    assert report["error"] == error != 0 and not any(report["out"])


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"peer": b"\4" + bytes(64)},
        {"peer": b"\4" + CURVE.p.to_bytes(32) + G[33:]},
        {"d": (Q + 1).to_bytes(32)},
        {"during_a_job": 1},
    ],
    ids=["off the curve", "zeros", "x = p", "a key for the software", "a busy core"],
)
def test_an_invalid_peer_is_refused_whoever_would_compute(program, changes):
    assert_peer_refused(program, **{"d": D, "peer": OFF_CURVE} | changes)


NEW_KEYS = {
    "by its curve": ("core", {}),
    "by its size": ("core", {"key_size": 31}),
    "with settings": ("core", {"flags": COFACTOR_FLAG, "deterministic": 1, "k": b"\1"}),
    "over another key": ("core", {"d": D, "public": G}),
    "another size": ("software", {"key_size": 48}),
    "too large a size": ("software", {"key_size": 67}),
    "a freed generator": ("software", {"freed_rng": 1}),
    "another curve under the same id": ("software", custom("brainpoolP256r1")),
}


@pytest.mark.parametrize("case", NEW_KEYS)
def test_key_generation(program, case):
    by, changes = NEW_KEYS[case]
    report = program.alike("ecc", by, ("public",), op="keygen", **changes)
    assert by != "core" or report["error"] == report["check"] == 0


def outside_the_subgroup(curve):
    """The generator of secp112r2 plus its point of order 2."""
    p, half = curve.p, 0xB1FD8DE127D4656B573EB513984D
    assert (half**3 + curve.a * half + curve.b) % p == 0
    slope = curve.gy * pow(curve.gx - half, -1, p)
    x = (slope**2 - curve.gx - half) % p
    return b"\4" + b"".join(
        each.to_bytes(curve.field_bytes) for each in (x, slope * (half - x) % p)
    )


def test_the_cofactor_flag(executable, host_for):
    program = Program(executable, host_for(build_for("secp112r2")), OWN_ID)
    keys = custom("secp112r2") | {"d": D[:13], "peer": load_curve("secp112r2").encoded_generator}
    plain = program.alike("ecc", "core", op="agree", **keys)
    multiplied = program.alike("ecc", "software", op="agree", flags=COFACTOR_FLAG, **keys)
    assert output(plain) != output(multiplied)

    keys["peer"] = outside_the_subgroup(load_curve("secp112r2"))
    assert_peer_refused(program, **keys)
    assert output(program.alike("ecc", "software", op="agree", flags=COFACTOR_FLAG, **keys))
    keys["peer"] = keys["peer"][:-1] + bytes([keys["peer"][-1] ^ 1])
    assert_peer_refused(program, flags=COFACTOR_FLAG, **keys)


@pytest.mark.parametrize(
    "name",
    [
        "secp112r2",  # the order ends within a byte
        pytest.param("secp224k1", marks=pytest.mark.full),  # the order is longer than p
        pytest.param("secp521r1", marks=pytest.mark.full),  # DER's lengths take two bytes
    ],
)
def test_a_custom_curve_with_an_id_of_its_own(executable, host_for, name):
    program = Program(executable, host_for(build_for(name)), OWN_ID)
    alike = partial(program.alike, "ecc", "core", **custom(name))
    report = alike(("public",), op="keygen")
    assert report["error"] == report["check"] == 0
    assert output(alike(op="agree", d=D[:13], peer=report["public"]))
    arguments = {"d": b"\1", "public": load_curve(name).encoded_generator, "digest": DIGEST * 2}
    signature = output(alike(("out", "size"), op="sign", **arguments))
    assert alike(op="verify", signature=signature, **arguments)["valid"] == 1


def test_a_draw_that_is_out_of_range_is_dropped(program):
    """The core is made to tell an order of 2^255 and a little, which every second draw exceeds.
    The driver would refuse such a key, and the software would get the job."""
    top = Register.RESULTS + IDENTIFY_WORDS.index("order") + 7
    program.host.on_read = lambda at, value: 2**31 if at == top and not program.host.jobs else value
    for _ in range(8):
        report = program.device("ecc", op="keygen")
        assert (report["check"], report["left"]) == (0, 0)


def test_an_operation_that_the_image_lacks(program):
    entries = Register.RESULTS + IDENTIFY_WORDS.index("entries")
    lacking = 1 << ENTRY["ecdh_blinded"].number
    program.host.on_read = lambda at, value: value & ~lacking if at == entries else value
    assert output(program.alike("ecc", "software", op="agree", d=D, peer=G))


@pytest.mark.parametrize(
    "arguments",
    [
        {"op": "keygen"},
        {"op": "agree", "d": D, "peer": G},
        {"op": "sign", "d": D, "digest": DIGEST},
        {"op": "verify", "public": G, "digest": DIGEST, "signature": GOOD},
    ],
    ids=lambda arguments: arguments["op"],
)
def test_no_software_makes_up_for_a_fault(program, arguments):
    fault = 1 << OutcomeBit.FAULT << registers.OUTCOME_SHIFT
    program.host.on_read = lambda at, value: (
        value | fault if at == Register.STATUS and program.host.jobs else value
    )
    report = program.device("ecc", **arguments)
    assert report["error"] == WC_HW_E and report["valid"] != 1 and not any(report["out"])


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ({"randomness": 0}, RNG_FAILURE_E),
        ({"index": 5}, WC_HW_E),
        ({"served": "SECP384R1", "curve": "SECP384R1"}, WC_HW_E),
    ],
)
def test_a_device_that_is_set_up_wrongly_is_an_error(program, setting, error):
    assert program.device("ecc", op="keygen", **setting)["error"] == error
