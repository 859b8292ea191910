"""The life of a key in a slot."""

from ctypes import byref, c_size_t

import pytest
from driver.binding import Output, sized
from driver.builds import TLS_CURVES, build_for
from driver.psa.api import (
    ANY_HASH,
    DETERMINISTIC_ECDSA,
    ECDH,
    FIRST_BUILTIN,
    KEY_PAIR,
    MONTGOMERY,
    PUBLIC_KEY,
    SHA_256,
    TO_AGREE,
    TO_SIGN,
    Usage,
    outcome,
)
from driver.psa.test_like_software import BASE, DIGEST, KEY

COPYABLE = TO_SIGN | {"usage": TO_SIGN["usage"] | Usage.COPY}
LAST = 3  # the first slot that the driver takes


def signs_for(software, public, psa, key):
    return software.verify(software.load_public(public), DIGEST, psa.sign(key, DIGEST))


def assert_stale(psa, key):
    uses = (psa.sign, key, DIGEST), (psa.public, key), (psa.verify, key, DIGEST, KEY * 2)
    assert {outcome(*use) for use in uses} == {"invalid_handle"}
    assert outcome(psa.copy, key, **TO_SIGN) == "invalid_handle"


def test_slots_run_out_and_come_back(device):
    psa = device.opaque
    keys = [psa.generate(**TO_SIGN) for _ in range(4)]
    assert outcome(psa.generate) == outcome(psa.load, KEY) == "insufficient_storage"
    psa.destroy(keys[1])
    assert device.full_slots() == [0, 1, 3]
    psa.generate(**TO_SIGN)
    assert len(device.full_slots()) == 4
    psa.restart()
    assert device.full_slots() == []


def test_a_copy_shares_the_slot_until_the_last_is_destroyed(device, software):
    psa = device.opaque
    key = psa.generate(**COPYABLE)
    copy, public = psa.copy(key, **TO_SIGN), psa.public(key)
    assert outcome(psa.copy, key, lifetime=0, **TO_SIGN) == "not_supported"
    psa.destroy(key)
    assert device.full_slots() == [LAST] and signs_for(software, public, psa, copy)
    psa.destroy(copy)
    assert device.full_slots() == []


@pytest.mark.parametrize(
    "fields",
    [
        {"usage": Usage.EXPORT},
        {"usage": Usage.SIGN | Usage.DERIVE},
        {"usage": Usage.SIGN_MESSAGE | Usage.DERIVE},
        TO_SIGN | {"alg": DETERMINISTIC_ECDSA | SHA_256},
        TO_SIGN | {"alg2": DETERMINISTIC_ECDSA | ANY_HASH},
        TO_SIGN | {"curve": "X25519"},
        {"curve": "secp256k1"},
        {"type": 0x2400},  # AES
    ],
    ids=str,
)
def test_what_a_slot_cannot_do_is_refused_at_once(device, fields):
    psa = device.opaque
    assert outcome(psa.generate, **fields) == outcome(psa.load, KEY, **fields) == "not_supported"
    assert device.full_slots() == []


def test_a_slot_takes_no_public_key(device):
    assert outcome(device.opaque.load, BASE, kind=PUBLIC_KEY) == "not_supported"


def test_no_key_in_a_slot_is_persistent(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where Mbed TLS stores keys
    psa, persistent = device.opaque, {"lifetime": device.opaque.lifetime | 1, "id": 1}
    assert outcome(psa.generate, **persistent) == "not_supported"
    assert outcome(psa.copy, psa.generate(**COPYABLE), **persistent, **TO_SIGN) == "not_supported"
    assert not any(tmp_path.iterdir())
    assert psa.generate(lifetime=1, id=1) == 1 and any(tmp_path.iterdir())


def test_the_entry_point_never_passes_a_random_nonce_off_as_deterministic(device):
    psa, handle, length = device.opaque, Output(16), c_size_t()
    attributes = psa.attributes(**TO_SIGN)
    psa.call("coxrower_opaque_generate_key", attributes, *sized(handle), byref(length))
    given = *sized(handle), DETERMINISTIC_ECDSA | SHA_256, *sized(DIGEST, Output(64)), byref(length)
    assert outcome(psa.call, "coxrower_opaque_sign_hash", attributes, *given) == "not_supported"


@pytest.mark.parametrize("curve", [0, 1], ids=["the same curve", "another curve"])
def test_a_handle_does_not_reach_the_applications_new_key(device, curve):
    key = device.opaque.generate(**COPYABLE)
    device.refill(LAST, curve, use=curve)
    assert_stale(device.opaque, key)
    device.opaque.destroy(key)
    assert device.full_slots() == [LAST]


def test_nor_does_it_agree_by_that_key(device):
    key = device.opaque.generate(**TO_AGREE)
    device.refill(LAST, use=1)
    assert outcome(device.opaque.agree, key, BASE) == "invalid_handle"


@pytest.mark.extended
def test_handles_from_before_a_reset(new_device, software):
    device = new_device()
    device.secure()
    device.attach()
    psa = device.opaque
    old, second, third = psa.load(KEY, **COPYABLE), psa.generate(), psa.generate()
    device.host.bus.reset()
    assert outcome(psa.sign, old, DIGEST) == outcome(psa.generate) == "bad_state"
    psa.destroy(second)

    device.secure()
    assert_stale(psa, old)
    psa.destroy(third)
    new = psa.load(KEY, **TO_SIGN)  # even the same key, in the same slot, is another's
    assert_stale(psa, old)
    psa.destroy(old)
    assert device.full_slots() == [LAST] and signs_for(software, psa.public(new), psa, new)


@pytest.mark.extended
def test_sealed_slots_are_passed_over_and_not_erased(new_device):
    device = new_device()
    device.secure()
    device.attach()
    assert device.host.call("coxrower_slot_seal", LAST) == "ok"
    key = device.opaque.generate()
    assert device.host.call("coxrower_slot_seal", LAST - 1) == "ok"
    assert outcome(device.opaque.destroy, key) == "not_permitted"
    device.forget()
    device.opaque.generate()
    assert device.jobs == ["keygen_slot"] and device.full_slots() == [1, 2]


def test_a_key_that_could_not_be_erased_goes_at_the_next_call(device):
    psa = device.opaque
    key, kept = psa.generate(), psa.generate()
    with device.busy():
        assert outcome(psa.destroy, key) == "bad_state"
    assert device.full_slots() == [2, 3]
    psa.public(kept)
    assert device.full_slots() == [2]


def test_a_built_in_key_is_the_applications_slot(device, software):
    psa, public = device.opaque, device.refill(0)
    device.forget()
    assert signs_for(software, public, psa, FIRST_BUILTIN) and device.jobs == ["ecdsa_sign_slot"]
    assert psa.public(FIRST_BUILTIN) == public
    assert outcome(psa.destroy, FIRST_BUILTIN) == "not_permitted"
    psa.restart()
    assert device.full_slots() == [0]


def test_a_built_in_key_has_its_slots_curve_and_use(device, software):
    psa, public = device.opaque, device.refill(1, curve=1, use=1)
    found, peer = psa.describe(FIRST_BUILTIN + 1), software.generate("X25519", **TO_AGREE)
    assert (found.type, found.bits) == (KEY_PAIR | MONTGOMERY, 255)
    assert (found.usage, found.alg) == (Usage.DERIVE, ECDH)
    assert psa.agree(FIRST_BUILTIN + 1, software.public(peer)) == software.agree(peer, public)


def test_slots_that_are_no_built_in_key(device):
    psa = device.opaque
    device.refill(0, curve=2)
    assert outcome(psa.describe, FIRST_BUILTIN) == "not_supported"  # Ed25519
    assert {outcome(psa.describe, FIRST_BUILTIN + n) for n in (1, 4, 99)} == {"invalid_handle"}
    psa.generate(**TO_SIGN)
    assert outcome(psa.sign, FIRST_BUILTIN + LAST, DIGEST) == "invalid_handle"


@pytest.mark.extended
def test_a_core_without_slots(new_device):
    device = new_device(build_for(TLS_CURVES))
    device.secure()
    device.attach()
    assert outcome(device.opaque.generate) == "not_supported"
    assert device.transparent.public(device.transparent.load((1).to_bytes(32))) == BASE
    assert device.jobs == ["keygen_masked"]
