"""RSA's signatures, against Mbed TLS as it is released."""

import hashlib
from dataclasses import replace

import pytest
from driver.builds import rsa_build
from driver.psa.api import SHA_256, SHA_512, Usage, outcome
from driver.psa.device import Device
from driver.rsa.samples import DIGEST, KEY, SIGNATURE, pkcs1_der, signed
from driver.second_caller import own_copy

from coxrower_reference import rsa_padding
from coxrower_reference.rsa_keys import key_of, sample_key

PKCS1, PSS, PSS_ANY_SALT = 0x0600_0200, 0x0600_0300, 0x0600_1300
RSA_PAIR, RSA_PUBLIC, RIPEMD160 = 0x7001, 0x4001, 0x04
HASHES = {"sha1": 0x05, "sha224": 0x08, "sha256": SHA_256, "sha384": 0x0A, "sha512": SHA_512}
HASHES |= {f"sha3_{bits}": 0x10 + i for i, bits in enumerate((224, 256, 384, 512))}
full = pytest.mark.full


@pytest.fixture(scope="module")
def mixed(load, with_rsa):
    device = Device(load("driver"), own_copy(with_rsa), rsa_build("P-256"))
    device.attach()
    return device


@pytest.fixture
def on_rsa(mixed):
    mixed.transparent.rig_generator(0, 0)
    mixed.transparent.restart()
    return mixed


def imported(psa, alg, key=KEY, is_private=True):
    usage = Usage.VERIFY | Usage.VERIFY_MESSAGE | (Usage.SIGN if is_private else 0)
    kind = RSA_PAIR if is_private else RSA_PUBLIC
    return psa.load(pkcs1_der(key, is_private), type=kind, bits=0, usage=usage, alg=alg)


def alike(device, software, by, verb, alg, *strings, key=KEY, is_private=True, **options):
    """The outcome, which must be the software's, and come from the one that `by` names."""
    outcomes = []
    for psa in software, device.transparent:
        handle = imported(psa, alg, key, is_private)
        device.forget()
        outcomes.append(outcome(getattr(psa, verb), handle, *strings, alg, **options))
        psa.destroy(handle)
    assert outcomes[0] == outcomes[1]
    assert by == ("software" if device.used_software else "core" if device.jobs else "driver")
    return outcomes[1]


def salted(salt, name="sha256", digest=DIGEST):
    return signed(rsa_padding.pss(KEY.n, name, digest, salt))


@pytest.mark.parametrize(
    "name",
    [n if n == "sha512" else pytest.param(n, marks=pytest.mark.extended) for n in HASHES],
)
def test_the_softwares_signatures_verify(on_rsa, software, name):
    """With SHA-512, this modulus has room for a salt of only 62 bytes."""
    digest = hashlib.new(name, b"message").digest()
    for alg in (padding | HASHES[name] for padding in (PKCS1, PSS, PSS_ANY_SALT)):
        signature = software.sign(imported(software, alg), digest, alg)
        verdict = alike(
            on_rsa, software, "core", "verify", alg, digest, signature, is_private=False
        )
        assert verdict == "valid"


LONG = bytes(97)
VERIFICATIONS = {
    "by a key pair": ("core", PKCS1 | SHA_256, DIGEST, SIGNATURE, "valid"),
    "another digest": ("core", PKCS1 | SHA_256, DIGEST[::-1], SIGNATURE, "invalid_signature"),
    "another padding": ("core", PSS | SHA_256, DIGEST, SIGNATURE, "invalid_signature"),
    "another salt": ("core", PSS | SHA_256, DIGEST, salted(b"salt"), "invalid_signature"),
    "any salt": ("core", PSS_ANY_SALT | SHA_256, DIGEST, salted(b"salt"), "valid"),
    "no salt": ("core", PSS_ANY_SALT | SHA_256, DIGEST, salted(b""), "valid"),
    "raw": ("core", PKCS1, rsa_padding.pkcs1(KEY.n, "sha256", DIGEST)[-51:], SIGNATURE, "valid"),
    "raw and long": ("software", PKCS1, LONG, signed(b"\1" + b"\xff" * 28 + b"\0" + LONG), "valid"),
    "a short signature": ("driver", PKCS1 | SHA_256, DIGEST, SIGNATURE[1:], "invalid_signature"),
    "a short digest": ("software", PSS | SHA_256, DIGEST[1:], SIGNATURE, "invalid_argument"),
    "another hash": ("software", PKCS1 | RIPEMD160, DIGEST[:20], SIGNATURE, "invalid_signature"),
}


@pytest.mark.parametrize("case", VERIFICATIONS)
def test_verification(on_rsa, software, case):
    by, *arguments, verdict = VERIFICATIONS[case]
    assert alike(on_rsa, software, by, "verify", *arguments) == verdict


def test_a_message(on_rsa, software):
    arguments = "verify", PKCS1 | SHA_256, b"message", SIGNATURE
    assert alike(on_rsa, software, "core", *arguments, what="message") == "valid"


def test_signing(on_rsa, software):
    arguments = "sign", PKCS1 | SHA_256, DIGEST
    assert alike(on_rsa, software, "core", *arguments, room=128) == SIGNATURE
    assert alike(on_rsa, software, "software", *arguments, room=127) == "buffer_too_small"


@pytest.mark.parametrize(
    "alg", [PSS | SHA_512, pytest.param(PSS_ANY_SALT | SHA_256, marks=full)], ids=hex
)
def test_the_software_verifies_pss(on_rsa, software, alg):
    psa, strict = on_rsa.transparent, PSS | alg & 0xFF
    key, digest = imported(psa, alg), DIGEST * (2 if alg & 0xFF == SHA_512 else 1)
    on_rsa.forget()
    signature = psa.sign(key, digest, alg)
    assert on_rsa.jobs == ["rsa_private_65537"] and not on_rsa.used_software
    assert software.verify(imported(software, strict), digest, signature, strict) == "valid"


@pytest.mark.extended
def test_keys_that_the_core_lacks_or_refuses(on_rsa, software):
    longer, with_long_e = sample_key(1088), key_of(KEY.p, KEY.q, 65537**3)
    for key in longer, with_long_e:
        signature = alike(on_rsa, software, "software", "sign", PKCS1 | SHA_256, DIGEST, key=key)
        assert signature == signed(rsa_padding.pkcs1(key.n, "sha256", DIGEST), key)


def test_the_software_serves_an_image_without_rsa_and_a_core_in_use(device, on_rsa, software):
    arguments = "software", "verify", PKCS1 | SHA_256, DIGEST, SIGNATURE
    assert alike(device, software, *arguments) == "valid"
    with on_rsa.busy():
        assert alike(on_rsa, software, *arguments) == "valid"


def test_no_software_makes_up_for_a_fault_or_for_blinding(on_rsa):
    psa, alg = on_rsa.transparent, PKCS1 | SHA_256
    good, bad = (imported(psa, alg, key) for key in (KEY, replace(KEY, dq=KEY.dq ^ 2)))
    on_rsa.forget()
    assert outcome(psa.sign, bad, DIGEST, alg) == "corruption_detected"
    psa.rig_generator(1, -1)
    assert outcome(psa.sign, good, DIGEST, alg) == "insufficient_entropy"
    assert not on_rsa.used_software


def test_a_signature_that_is_not_below_n(on_rsa, software):
    verdicts = [
        outcome(psa.verify, imported(psa, PKCS1 | SHA_256), DIGEST, b"\xff" * 128, PKCS1 | SHA_256)
        for psa in (on_rsa.transparent, software)
    ]
    assert verdicts == ["invalid_signature", "invalid_argument"]


def test_a_core_that_is_no_longer_secured(on_rsa):
    psa, alg = on_rsa.transparent, PKCS1 | SHA_256
    on_rsa.host.state.secured = 0
    verdict = outcome(psa.verify, imported(psa, alg), DIGEST, SIGNATURE, alg)
    on_rsa.host.state.secured = 1
    assert verdict == "bad_state"
