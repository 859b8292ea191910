"""The driver against the software on every curve that both have, and on Wycheproof's inputs."""

import hashlib
import json

import pytest
from driver.psa.api import (
    CURVES,
    DETERMINISTIC_ECDSA,
    MONTGOMERY,
    SHA_512,
    TO_AGREE,
    TO_SIGN,
    Usage,
    outcome,
)
from driver.psa.test_like_software import DETERMINISTIC, DIGEST

from coxrower import generate

pytestmark = pytest.mark.full

unhex = bytes.fromhex


@pytest.mark.parametrize(
    "names",
    [
        pytest.param("P-192 P-224 secp192k1 secp256k1 brainpool256", marks=pytest.mark.extended),
        "P-521 P-384 brainpool384 brainpool512 X448",
    ],
)
def test_the_other_curves(new_device, software, names):
    ops = "keygen check_key ecdh ecdsa_sign ecdsa_verify" + " xdh" * ("X448" in names)
    device = new_device(generate(names.split(), design="fast", key_slots=4, ops=ops))
    device.secure()
    device.attach()
    ordinary = device.transparent
    for curve in names.split():
        secret = ordinary.export(ordinary.generate(curve, usage=Usage.EXPORT))
        assert software.export(software.load(secret, curve, usage=Usage.EXPORT)) == secret
        peer = software.public(software.generate(curve))

        def agreed(psa, curve=curve, secret=secret, peer=peer):
            key = psa.load(secret, curve, bits=0, **TO_AGREE)
            return psa.describe(key).bits, psa.public(key), psa.agree(key, peer)

        def signed(psa, curve=curve, secret=secret):
            key = psa.load(secret, curve, **DETERMINISTIC)
            return psa.sign(key, DIGEST * 2, DETERMINISTIC_ECDSA | SHA_512)

        assert agreed(software) == agreed(ordinary) == agreed(device.opaque)
        if CURVES[curve].family != MONTGOMERY:
            assert signed(software) == signed(ordinary)
            key = device.opaque.generate(curve, **TO_SIGN)
            public, signature = device.opaque.public(key), device.opaque.sign(key, DIGEST)
            for psa in software, ordinary:
                assert psa.verify(psa.load_public(public, curve), DIGEST, signature)
        assert not device.used_software
        software.restart()
        ordinary.restart()


def verify(psa, group, case):
    key = psa.load_public(unhex(group["publicKey"]["uncompressed"]))
    return psa.verify(key, hashlib.sha256(unhex(case["msg"])).digest(), unhex(case["sig"]))


def ecdh(psa, group, case):
    key = psa.load(int(case["private"], 16).to_bytes(32), **TO_AGREE)
    return psa.agree(key, unhex(case["public"]))


def x25519(psa, group, case):
    return psa.agree(psa.load(unhex(case["private"]), "X25519", **TO_AGREE), unhex(case["public"]))


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("ecdsa_secp256r1_sha256_p1363_test.json", verify),
        ("ecdh_secp256r1_ecpoint_test.json", ecdh),
        ("x25519_test.json", x25519),
    ],
)
def test_wycheproof(device, software, test_data, name, action):
    groups = json.loads((test_data / "vectors/wycheproof" / name).read_text())["testGroups"]
    cases = [(group, case) for group in groups for case in group["tests"]]
    assert cases
    for group, case in cases:
        expected = outcome(action, software, group, case)
        assert case["result"] != "valid" or expected in ("valid", unhex(case.get("shared", "")))
        assert outcome(action, device.transparent, group, case) == expected, case["tcId"]
        assert not device.used_software
        software.restart()
        device.transparent.restart()
        device.forget()
