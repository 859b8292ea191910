"""The generator's seed, the ports, and the vault's alarm."""

from itertools import count
from random import Random

import pytest
from driver.binding import sized
from driver.slots.slot_host import DIGEST, EMPTY, SEED, SIGN, ecdsa_verifies, public_key
from vault.keyed import FIRST_SLOT, KEY, toy_build

from coxrower.measure.probe import VAULT_MEMORY
from coxrower.simulation.executables import Probe
from coxrower.simulation.hardware import Hardware
from coxrower_basegen.machine.registers import ControlBit, Register, StatusBit
from coxrower_basegen.machine.vault import (
    ENTROPY_SAMPLES,
    INPUT_WORDS,
    SIDELOAD_WORD_BITS,
    KeyRegister,
    Tag,
)

UNSEEDED = {"seeded": 0, "has_entropy": 0, "entropy_failed": 0}


@pytest.fixture
def image():
    return toy_build().image.to_bytes()


@pytest.fixture
def blank(started):
    """The vault's own toy core, which has a probe."""
    return started(toy_build(), Probe.WRITING)


@pytest.fixture
def born_locked(started):
    return started(toy_build(locked=True), Probe.WRITING)


def sent(host):
    return b"".join(word.to_bytes(4, "little") for word in host.written(KeyRegister.KEY_INPUT))


def is_locked(host):
    return bool(host.bus.read(Register.STATUS) >> StatusBit.LOCKED & 1)


def give_entropy(host):
    host.bus.give_entropy(Random(1).choices((0, 1), k=ENTROPY_SAMPLES))


def test_secure_draws_a_seed_once(blank, image):
    blank.draw = lambda size: SEED[:size]
    assert blank.generator() == UNSEEDED
    assert blank.secure(image) == "ok" and sent(blank) == SEED
    assert blank.generator() == UNSEEDED | {"seeded": 1}
    error, public = blank.generate(0, SIGN)

    blank.draw = lambda _: None
    assert error == blank.init() == blank.secure(image) == "ok" and not sent(blank)
    assert blank.public_key(0) == ("ok", public), "a later program finds the key"


def test_the_whole_seed_decides_the_keys(born_locked):
    def key_after(seed):
        born_locked.bus.reset()
        assert born_locked.init() == born_locked.secure_seeded(None, seed) == "ok"
        assert sent(born_locked) == seed + bytes(-len(seed) % 4)
        return born_locked.generate(0, SIGN)[1]

    seeds = SEED, SEED + b"\1", bytes(256), bytes(255) + b"\1"
    keys = [key_after(seed) for seed in (*seeds, SEED)]
    assert len(set(keys)) == len(seeds) and keys[0] == keys[-1]


def test_a_seed_of_a_wrong_size(blank, image):
    for seed in b"", bytes(31), bytes(257):
        assert (blank.seed(seed), blank.accesses) == ("bad_argument", [])
        assert (blank.secure_seeded(image, seed), blank.accesses) == ("bad_argument", [])
    assert blank.secure_seeded(image, None) == "bad_argument"
    assert blank.call("coxrower_seed", None, sized(SEED)[1]) == "bad_argument"


def test_the_parts_of_secure(blank, image):
    assert blank.load(image) == blank.seed(None) == "ok" and len(sent(blank)) == 32
    assert blank.seed(SEED) == "ok" and sent(blank) == SEED
    assert blank.call("coxrower_lock") == blank.generate(0, SIGN)[0] == "ok"
    assert blank.seed(SEED) == blank.secure_seeded(image, SEED) == "seed_too_late"
    assert not blank.state.secured


def test_a_core_whose_seed_cannot_be_drawn_stays_unlocked(blank, image):
    blank.draw = lambda _: None
    assert blank.secure(image) == blank.seed(None) == "no_randomness"
    assert not is_locked(blank) and blank.generator() == UNSEEDED


def test_without_a_callback_the_slots_wait_for_the_entropy_port(started, image):
    host = started(toy_build(), Probe.WRITING, randomness=False)
    assert (host.secure(image), host.generate(0, SIGN)[0]) == ("ok", "unseeded")
    give_entropy(host)
    assert host.generator() == UNSEEDED | {"seeded": 1, "has_entropy": 1}
    assert host.generate(0, SIGN)[0] == "ok"
    assert host.import_key(1, SIGN, b"\7")[0] == "no_randomness"


def test_a_seed_that_another_has_erased_before_the_lock_is_noticed(blank, image):
    """The word that it writes is the image's own, so the comparison finds nothing."""
    first = toy_build().image.segments[1]

    def rewrite_a_word(address, value):
        if (address, value) == (Register.CONTROL, 1 << ControlBit.LOCK):
            blank.bus.write(Register.IMAGE_ADDRESS, first.address)
            blank.bus.write(Register.IMAGE_LOW, first.words[0])
            blank.bus.write(Register.IMAGE_HIGH, 0)

    blank.on_write = rewrite_a_word
    assert (blank.secure(image), blank.state.secured) == ("interrupted", 0)


def test_a_vault_that_is_erasing_itself_hides_no_refusal_of_the_image(blank, image):
    words, written = sum(len(segment.words) for segment in toy_build().image.segments), count(1)

    def lock_before_the_last_word(address, _):
        if address == Register.IMAGE_HIGH and next(written) == words:
            blank.bus.write(Register.CONTROL, 1 << ControlBit.LOCK)

    blank.on_write = lock_before_the_last_word
    assert blank.load(image) == "refused"


def test_a_sideloaded_key_signs(born_locked):
    host, curve, tag = born_locked, toy_build().curve, Tag(full=1, sealed=1)
    host.bus.offer_sideload(1 << SIDELOAD_WORD_BITS, [KEY, *[0] * (INPUT_WORDS - 1), tag.word])
    assert (host.secure(None), host.sideload(1)) == ("ok", "unsafe_sideload")
    give_entropy(host)
    assert (host.sideload(0), host.sideload(1)) == ("no_sideload", "ok")
    assert host.query(1) == EMPTY | {"full": 1, "sealed": 1}
    assert ecdsa_verifies(curve, public_key(curve, KEY), DIGEST, host.slot_sign(1, DIGEST)[1])


def test_a_flipped_bit_of_a_key_costs_the_slots_and_nothing_else(born_locked):
    host = born_locked
    assert host.secure(None) == host.generate(0, SIGN)[0] == "ok"
    [memory] = (each for each in Hardware.of(toy_build()).state if each.path == VAULT_MEMORY)
    host.bus.send(f"f {memory.path} {FIRST_SLOT * INPUT_WORDS * memory.stride:x}")
    assert host.slot_sign(0, DIGEST)[0] == host.generate(1, SIGN)[0] == "vault_alarm"
    assert host.generator() == host.query(0) == "vault_alarm"
    assert host.init() == host.secure(None) == host.keygen(b"\7")[0] == "ok"
    host.bus.reset()
    assert host.init() == host.secure(None) == host.generate(0, SIGN)[0] == "ok"
