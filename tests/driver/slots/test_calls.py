"""Each call on a slot, blocking and started, and each error that the vault gives it."""

import ctypes

import pytest
from driver.binding import Output, eddsa_hash, sized
from driver.builds import TINY, TOY, build_for
from driver.job_calls import generator
from driver.slots.slot_host import (
    AGREE,
    DIGEST,
    EDWARDS,
    EMPTY,
    KEYED,
    MESSAGE,
    SEED,
    SIGN,
    TOY_HASH,
    WEIERSTRASS,
    SlotHost,
    ecdsa_verifies,
    eddsa_verifies,
    public_key,
    toy_build,
)
from operations.toy_edwards import TOY_EDWARDS

from coxrower import generate
from coxrower_basegen.machine.entries import OUTPUTS_SHIFT
from coxrower_basegen.machine.registers import Register
from coxrower_basegen.machine.vault import SHARE_WORDS, KeyRegister, KeyStatus, Verdict
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job

G, D = generator(TOY), 0x5A5A5
KEY = D.to_bytes(3)
either_way = pytest.mark.parametrize("blocks", [True, False], ids=["blocking", "started"])

# Each with the curve that it is for.
USES = {
    "public_key": (WEIERSTRASS, lambda host, slot: host.public_key(slot)[0]),
    "ecdh": (WEIERSTRASS, lambda host, slot: host.slot_ecdh(slot, G)[0]),
    "ecdsa_sign": (WEIERSTRASS, lambda host, slot: host.slot_sign(slot, DIGEST)[0]),
    "run": (WEIERSTRASS, lambda host, slot: host.slot_run(slot, b"formula", 1)[0]),
    "eddsa_sign": (EDWARDS, lambda host, slot: host.slot_eddsa_sign(slot, TOY_HASH, MESSAGE)[0]),
}
FILLS = {
    "generate": (WEIERSTRASS, lambda host, slot: host.generate(slot, SIGN)[0]),
    "import": (WEIERSTRASS, lambda host, slot: host.import_key(slot, SIGN, KEY)[0]),
    "eddsa_import": (EDWARDS, lambda host, slot: host.import_secret(slot, TOY_HASH, b"key")[0]),
}
ORDERS = {
    name: (WEIERSTRASS, getattr(SlotHost, name)) for name in ("erase", "seal", "sideload", "query")
}


def errors(host, calls, slot):
    """Of all these calls, blocking and started. Each must give the core back."""
    found = set()
    for curve, call in calls.values():
        host.select(min(curve, host.state.curves - 1))
        for host.blocks in True, False:
            found.add(call(host, slot))
            assert host.bus.read(Register.OWNER) == 0
    host.select(WEIERSTRASS)
    return found


@either_way
def test_a_generated_key_signs_with_a_new_nonce_each_time(host, blocks):
    host.blocks = blocks
    error, public = host.generate(2, SIGN)
    assert error == "ok" and host.public_key(2) == ("ok", public)
    assert host.public_key(2, 4) == ("ok", bytes([2 + public[-1] % 2]) + public[1:4])
    signatures = {host.slot_sign(2, DIGEST)[1] for _ in range(3)}
    assert len(signatures) == 3
    assert all(ecdsa_verifies(TOY, public, DIGEST, each) for each in signatures)
    assert host.generate(1, SIGN)[1] not in (public, bytes(len(public)))


@either_way
def test_an_imported_key_agrees(host, blocks):
    host.blocks = blocks
    assert host.import_key(0, AGREE, bytes(40) + KEY) == ("ok", public_key(TOY, D))
    peer = public_key(TOY, 77)
    shared = "ok", bytes.fromhex(expected(TOY, make_job("ecdh", d=D, public=peer))["shared"])
    assert host.slot_ecdh(0, peer) == host.slot_ecdh(0, bytes([2 + peer[-1] % 2]) + peer[1:4])
    assert host.slot_ecdh(0, peer) == shared
    assert host.slot_ecdh(0, peer[:-1] + bytes([peer[-1] ^ 1]))[0] == "invalid_point"
    assert host.slot_ecdh(0, peer[1:])[0] == "invalid_input"


@either_way
def test_eddsa_and_its_variants(host, blocks):
    host.blocks = blocks
    host.select(EDWARDS)
    error, public = host.generate(0, SIGN, 3)
    assert error == "ok" and host.public_key(0, 3) == ("ok", public)
    for message, options in (
        (b"", {}),
        (bytes(300), {}),
        (MESSAGE, {"context": b"c", "prehash": True}),
    ):
        error, signature = host.slot_eddsa_sign(0, TOY_HASH, message, **options)
        assert error == "ok" and eddsa_verifies(TOY_EDWARDS, public, message, signature, **options)
    imported = expected(TOY_EDWARDS, make_job("eddsa_keygen", secret=b"key"))["public"]
    assert host.import_secret(1, TOY_HASH, b"key") == ("ok", bytes.fromhex(imported))


def test_the_cycles_are_those_of_all_commands(host):
    counts = []
    host.on_read = lambda at, value: (at == Register.CYCLES and counts.append(value)) or value
    host.select(EDWARDS)
    assert host.generate(0, SIGN, 3)[0] == "ok" and host.state.cycles == sum(counts) > counts[-1]
    counts.clear()
    assert host.slot_eddsa_sign(0, TOY_HASH, MESSAGE)[0] == "ok"
    assert host.state.cycles == sum(set(counts)) > counts[-1]
    assert host.erase(0) == "ok" and host.state.cycles == counts[-1] > 0
    assert host.sideload(0) != "ok" and host.state.cycles == counts[-1] != counts[-2]


def test_a_hash_that_fails_at_any_call(host):
    host.select(EDWARDS)
    assert host.import_secret(0, eddsa_hash(TOY_EDWARDS, 0), b"key")[0] == "hash_failed"
    assert host.import_secret(0, TOY_HASH, b"key")[0] == "ok"
    for calls, error in (0, "hash_failed"), (1, "hash_failed"), (2, "ok"):
        assert host.slot_eddsa_sign(0, eddsa_hash(TOY_EDWARDS, calls), MESSAGE)[0] == error


@either_way
def test_formulas(host, blocks):
    host.blocks = blocks
    assert host.import_key(0, AGREE, KEY)[0] == "ok"
    assert host.slot_run(0, b"formula", 1000) == ("ok", D % 2**16 + 1000)
    assert host.slot_run(0, b"formula", 1 << 16)[0] == "invalid_input"
    assert host.slot_run(0, b"spend")[0] == "no_nonce"
    assert host.slot_run(0, b"keep") == host.slot_run(0, b"spend") != host.slot_run(0, b"keep")
    assert host.slot_run(0, b"echo", 1)[0] == "not_permitted"
    assert host.slot_run(0, b"absent")[0] == "unsupported"
    assert host.slot_run(0, b"formula")[0] == host.slot_run(0, None)[0] == "bad_argument"


def test_an_image_that_lists_more_inputs_than_a_permit_can_name(host):
    """They would overrun the driver's buffer."""
    counts = 2 << OUTPUTS_SHIFT | 1
    host.on_read = lambda at, value: value + 999 * (at >= Register.RESULTS and value == counts)
    assert host.slot_run(0, b"ecdsa_sign_slot", *[1] * 1000)[0] == "bad_image"


def test_a_formula_on_a_slot_takes_no_key_from_the_host(host):
    operand = bytes(4 * host.image.operand_words)
    for name, error in (b"echo", "ok"), (b"formula", "needs_slot"), (b"keep", "needs_slot"):
        assert host.call("coxrower_run", name, *sized(operand, Output(len(operand)))) == error
        assert host.call("coxrower_find", name, found := (ctypes.c_uint32 * 4)()) == "ok"
        assert found[3] == toy_build().permits.get(name.decode(), 0)


def test_an_import_crosses_the_bus_in_fresh_shares(host):
    def shares():
        assert host.erase(0) == host.import_key(0, SIGN, KEY)[0] == "ok"
        sent = host.written(KeyRegister.KEY_INPUT)
        return sent[0], sent[SHARE_WORDS]

    first, second = shares(), shares()
    assert first[0] ^ first[1] == second[0] ^ second[1] == D and len({D, *first, *second}) == 5
    host.draw = lambda _: None
    assert host.import_key(1, SIGN, KEY)[0] == "no_randomness"
    assert not host.written(KeyRegister.KEY_INPUT)
    host.blind("blind_nothing")
    assert shares() == (D, 0)


def test_a_key_out_of_range_or_of_another_kind_never_reaches_the_vault(host):
    for d in 0, TOY.order, 1 << 64:
        assert (host.import_key(0, SIGN, d.to_bytes(9))[0], host.actions) == ("invalid_input", [])
    assert (host.import_secret(0, TOY_HASH, bytes(7))[0], host.actions) == ("unsupported", [])
    assert host.slot_xdh(0, bytes(3))[0] == "unsupported"
    assert host.slot_eddsa_sign(0, TOY_HASH, MESSAGE)[0] == "unsupported"
    host.select(EDWARDS)
    assert (host.import_key(0, SIGN, KEY, 3)[0], host.actions) == ("unsupported", [])
    assert host.slot_sign(0, DIGEST)[0] == host.slot_ecdh(0, G)[0] == "unsupported"


def test_bad_arguments(host):
    def refused(name, *arguments):
        error = host.call(f"coxrower_slot_{name}", 0, *arguments)
        return (error, host.actions) == ("bad_argument", [])

    point, three, six = (sized(Output(size)) for size in (7, 3, 6))
    assert refused("generate", 2, *point) and refused("import", 2, *sized(KEY), *point)
    assert refused("generate", SIGN, *six) and refused("generate", SIGN, None, point[1])
    assert refused("import", SIGN, None, three[1], *point) and refused("public_key", *six)
    assert refused("ecdh", None, point[1], *three) and refused("ecdh", *sized(G), *six)
    assert refused("ecdsa_sign", *sized(b""), *six) and refused("ecdsa_sign", *three, *point)
    assert refused("query", None)
    assert host.call("coxrower_generator_query", None) == "bad_argument"
    host.select(EDWARDS)
    assert refused("eddsa_import", None, b"key", *three)
    assert refused("eddsa_import", TOY_HASH, None, *three)
    assert refused("eddsa_sign", None, None, *three, *six)
    assert refused("eddsa_sign", TOY_HASH, None, None, three[1], *six)
    assert refused("eddsa_sign", TOY_HASH, None, *three, *point)
    assert host.slot_eddsa_sign(0, TOY_HASH, MESSAGE, context=bytes(256))[0] == "bad_argument"


@pytest.mark.parametrize("slot", [4, 256])
def test_a_slot_that_the_core_lacks(host, slot):
    assert host.state.slots == 4
    assert errors(host, USES | FILLS | ORDERS, slot) == {"no_slot"}


def test_a_core_without_slots(library, bus_for):
    host, image = SlotHost(library, bus_for(build_for(TOY))), build_for(TOY).image.to_bytes()
    assert host.init() == host.secure_seeded(image, SEED) == "ok"
    assert not host.written(KeyRegister.KEY_INPUT) and host.state.slots == 0
    assert errors(host, USES | FILLS | ORDERS, 0) == {"no_slot"}
    assert host.generator() == host.seed(SEED) == "no_slot"


def test_an_image_without_slots_on_a_core_with_them(blank):
    assert blank.generate(0, SIGN, 7)[0] == "no_image"
    build = generate(TOY, design="fast", rowers=8, width=33, ops=["keygen"])
    assert blank.secure(build.image.to_bytes()) == "ok"
    assert errors(blank, USES | FILLS, 0) == {"unsupported"}
    assert blank.keygen(b"\1") == ("ok", G)


def test_an_empty_slot_and_a_full_one(host):
    assert errors(host, USES, 1) == {"slot_empty"} and host.query(1) == EMPTY
    error, public = host.generate(1, AGREE)
    assert error == "ok" and host.query(1) == EMPTY | {"full": 1, "use": AGREE}
    assert errors(host, FILLS, 1) == {"slot_full"} and not host.written(KeyRegister.KEY_INPUT)
    assert host.public_key(1) == ("ok", public)
    assert host.erase(1) == host.erase(1) == "ok" and errors(host, USES, 1) == {"slot_empty"}


def test_a_key_keeps_its_curve_and_its_use(host):
    assert host.generate(0, SIGN)[0] == host.generate(1, AGREE)[0] == "ok"
    assert host.slot_ecdh(0, G)[0] == host.slot_sign(1, DIGEST)[0] == "other_use"
    host.select(EDWARDS)
    assert host.slot_eddsa_sign(0, TOY_HASH, MESSAGE)[0] == "other_curve"
    assert (host.generate(2, AGREE, 3)[0], host.query(2)) == ("other_use", EMPTY)
    assert host.generate(2, SIGN, 3)[0] == "ok" and host.query(2)["curve"] == EDWARDS
    host.select(WEIERSTRASS)
    assert host.slot_sign(2, DIGEST)[0] == host.public_key(2)[0] == "other_curve"


def test_a_sealed_slot_stays_as_it_is(own_host):
    host = own_host
    public = host.generate(0, SIGN)[1]
    for slot, full in (0, 1), (1, 0):
        assert host.seal(slot) == "ok"
        assert errors(host, FILLS, slot) == {"slot_sealed"} == {host.erase(slot)}
        assert host.query(slot) == EMPTY | {"full": full, "sealed": 1}
    assert ecdsa_verifies(TOY, public, DIGEST, host.slot_sign(0, DIGEST)[1])


def test_slots_need_the_lock_and_a_seed(blank):
    assert blank.load(toy_build().image.to_bytes()) == "ok"
    assert errors(blank, USES | FILLS | ORDERS, 0) == {"unlocked"}
    assert blank.call("coxrower_lock") == "ok"
    assert errors(blank, USES | FILLS | ORDERS, 0) == {"unseeded"}
    blank.bus.give_entropy([1] * 1024)
    assert errors(blank, USES | FILLS | ORDERS, 0) == {"entropy_failed"}
    assert blank.generator() == {"seeded": 0, "has_entropy": 0, "entropy_failed": 1}


def test_no_key_goes_to_a_core_that_a_reset_has_unlocked(own_host):
    own_host.bus.reset()
    assert errors(own_host, USES | ORDERS | FILLS, 0) == {"untrusted"}
    assert not own_host.written(KeyRegister.KEY_INPUT)


def test_a_sideload_needs_a_core_that_is_locked_from_the_start(host):
    assert host.sideload(0) == "unsafe_sideload"


def test_a_permit_that_the_image_does_not_give(host):
    assert host.generate(0, SIGN)[0] == "ok"
    forward = host.bus.write
    host.bus.write = lambda at, word: forward(at, word ^ (at == KeyRegister.KEY_PERMIT) << 20)
    try:
        assert host.slot_sign(0, DIGEST)[0] == "not_permitted"
    finally:
        del host.bus.write


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (KeyStatus(alarm=1), "vault_alarm"),
        (KeyStatus(verdict=Verdict.CORE_BUSY), "refused"),
        (KeyStatus(verdict=Verdict.BAD_LENGTH), "bad_argument"),
    ],
)
def test_what_the_vault_says_only_after_a_mishap(host, status, error):
    host.misreport(KeyRegister.KEY_STATUS, status.word)
    assert errors(host, USES | FILLS, 0) == {error} == {host.erase(0)}


@pytest.mark.extended
def test_a_key_or_a_nonce_that_the_core_turns_down_is_drawn_again(started):
    """With an order of 17, that is frequent. The seed makes each run the same."""
    build = generate([TINY, TOY], ops=["ecdsa_sign"], **KEYED)
    host = started(build)
    assert host.secure_seeded(build.image.to_bytes(), SEED) == "ok"
    for _ in range(100):
        assert host.erase(0) == "ok"
        error, public = host.generate(0, SIGN)
        assert error == "ok"
        if host.actions.count("GENERATE") > 1:
            break
    assert "ERASE" in host.actions
    for _ in range(100):
        error, signature = host.slot_sign(0, DIGEST)
        assert error == "ok" and ecdsa_verifies(TINY, public, DIGEST, signature)
        if len(host.actions) > 1:
            break
    assert len(host.actions) > 1
