"""Jobs on a slot's key, against Sage."""

from dataclasses import replace
from itertools import islice

import pytest
from hardening.subjects import COFACTOR_CURVE, SMALL_CURVE
from vault.keyed import SEED, TOY, TOY_MONTGOMERY, device_build, key_in, toy_build

from coxrower import Core, InputError, generate
from coxrower.host.board_image import wrong_words
from coxrower.host.key_jobs import kind_of
from coxrower.measure.slot_jobs import in_slot
from coxrower_reference.cases import edge_jobs, random_jobs
from coxrower_reference.expected import expected
from coxrower_reference.slots import is_right_from_slot

USES = {"ecdsa_sign": "sign", "eddsa_sign": "sign", "ecdh": "agree", "xdh": "agree"}
DIGEST = "0102"


def public_key(curve, op, key):
    if op == "xdh":
        u = curve.u.to_bytes(curve.field_bytes, "little").hex()
        return expected(curve, {"op": "xdh", "k": key, "u": u}).get("shared")
    if op == "eddsa_sign":
        return expected(curve, {"op": "eddsa_keygen", "secret": key}).get("public")
    if (point := expected(curve, {"op": "keygen", "d": key}))["status"] != "ok":
        return None
    return "04" + "".join(f"{int(point[name], 16):0{2 * curve.field_bytes}x}" for name in "xy")


def assert_right_from_a_slot(core, count, edges=True):
    for member in core.build.members:
        curve, place = member.curve, {"curve": member.curve.name, "slot": 1}
        for op in USES.keys() & member.ops:
            field, right = kind_of(member).field, 0
            for job in [*edge_jobs(curve, op) * edges, *islice(random_jobs(curve, op, 1), count)]:
                job = {name: job[name] for name in job.keys() - {"random", "hash"}}
                if op == "ecdsa_sign":
                    job.pop("k", None)
                core.run({"op": "key_erase", "slot": 1})
                key = {field: job[field]} if field in job else {}
                filled = core.run({"op": "key_import", "use": USES[op]} | key | place)
                assert filled.get("public") == public_key(curve, op, job.get(field)), job
                if filled["status"] == "ok":
                    result = core.run(in_slot(member, job) | place)
                    del result["cycles"]
                    assert is_right_from_slot(curve, job, result), (job, result)
                    right += result["status"] == "ok"
            assert right


def test_on_toy_curves(core):
    assert_right_from_a_slot(core, 5)


def test_on_a_devices_curves():
    with Core(device_build()) as core:
        assert_right_from_a_slot(core, 2, edges=False)


@pytest.mark.full
@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
@pytest.mark.parametrize("curve", ["P-256", "secp256k1", "P-384", "X25519", "Ed25519"])
def test_on_each_design(curve, design):
    with Core(generate(curve, design=design, key_slots=4)) as core:
        assert_right_from_a_slot(core, 3)


@pytest.mark.full
@pytest.mark.parametrize("curve", ["P-521", "X448", "Ed448"])
def test_on_the_longest_keys(curve):
    with Core(generate(curve, key_slots=4)) as core:
        assert_right_from_a_slot(core, 3, edges=False)


@pytest.mark.extended
def test_bluesim_gives_the_same_keys_signatures_and_cycles(needs_bsc):
    def results(sim):
        with Core(toy_build(locked=True), sim, seed=SEED) as core:
            key = core.run({"op": "key_generate", "slot": 0, "use": "sign"})
            return key, core.run({"op": "ecdsa_sign", "slot": 0, "digest": DIGEST})

    assert results("bluesim") == results("verilator")


@pytest.mark.parametrize("sim", ["verilator", pytest.param("bluesim", marks=pytest.mark.extended)])
def test_a_simulator_that_is_born_locked_starts_with_every_word_of_its_image(request, sim):
    if sim == "bluesim":
        request.getfixturevalue("needs_bsc")
    build = toy_build(locked=True)
    long = replace(build, others=(*build.others, *build.members))  # Bluesim's stray write is far up
    with Core(long, sim) as core:
        assert wrong_words(core.driver, core.build.image) == 0


def test_a_generated_key_is_the_one_behind_its_public_half(core):
    made = core.run({"op": "key_generate", "slot": 0, "use": "sign", "id": "device"})
    d = key_in(core) % 2 ** (32 * (core.build.operand_words + 2)) % SMALL_CURVE.order
    assert (made["id"], made["public"]) == ("device", public_key(SMALL_CURVE, "keygen", hex(d)))
    assert core.run({"op": "key_public", "slot": 0})["public"] == made["public"]
    job = {"op": "ecdsa_sign", "digest": DIGEST}
    signatures = [core.run(job | {"slot": 0}) for _ in range(5)]
    assert all(is_right_from_slot(SMALL_CURVE, job | {"d": hex(d)}, each) for each in signatures)
    assert len({each["r"] for each in signatures}) == 5


def test_a_wrong_signature_is_not_right_from_a_slot(core):
    job = {"op": "ecdsa_sign", "digest": DIGEST}
    signed = core.run(job | {"d": 5})
    assert is_right_from_slot(SMALL_CURVE, job | {"d": 5}, signed)
    assert not is_right_from_slot(SMALL_CURVE, job | {"d": 6}, signed)


SIGN = {"op": "ecdsa_sign", "slot": 0, "digest": DIGEST}
MAKE = {"op": "key_generate", "slot": 1, "use": "sign"}


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (SIGN | {"k": 5}, "k chooses the nonce"),
        (SIGN | {"hash": "sha256"}, "hash chooses the nonce"),
        (SIGN | {"d": 5}, "give d or slot, but not both"),
        (SIGN | {"random": "00" * 32}, "the core draws its own"),
        (SIGN | {"random": False}, "the core draws its own"),
        (SIGN | {"slot": 1}, "slot 1: the slot is empty"),
        (SIGN | {"slot": 2}, "slot must be from 0 to 1, not 2"),
        (SIGN | {"slot": "first"}, "slot"),
        ({"op": "ecdh", "slot": 0, "public": "02000002"}, "for another use"),
        ({"op": "xdh", "curve": "toy-xdh", "slot": 0, "u": "090000"}, "for another curve"),
        (MAKE | {"slot": 0}, "erase it first"),
        (MAKE | {"use": "encrypt"}, "use must be sign or agree"),
        (MAKE | {"curve": TOY_MONTGOMERY.name}, "use must be agree on the curve 'toy-xdh'"),
        (MAKE | {"d": 5}, "'d'"),
        ({"op": "key_generate", "use": "sign"}, "slot is missing"),
        ({"op": "key_generate", "slot": 1}, "use is missing"),
        (MAKE | {"op": "key_import"}, "d is missing"),
        (MAKE | {"op": "key_import", "d": 0}, "d must be"),
        (MAKE | {"op": "key_import", "d": SMALL_CURVE.order}, "d must be"),
        ({"op": "key_public", "slot": 1}, "the slot is empty"),
    ],
)
def test_a_refusal_names_its_cause_and_costs_no_key(core, job, cause):
    made = core.run(MAKE | {"slot": 0})
    result = core.run(job)
    assert result["status"] == "invalid_input"
    assert cause in result["message"]
    assert core.run({"op": "key_public", "slot": 0}) == made
    assert core.run(MAKE)["status"] == "ok"


def test_a_core_without_slots_says_so(core_for):
    plain = core_for(SMALL_CURVE, "paper", rowers=2, width=16)
    assert all("give --key-slots N" in plain.run(job)["message"] for job in (SIGN, MAKE))
    with pytest.raises(InputError, match="the build has 2 key slots; the core has 0"):
        plain.load(toy_build())


def test_counting_cycles_leaves_the_slots_as_they_were(core):
    made = core.run(MAKE | {"slot": 0})
    assert core.measure_cycles(["ecdsa_sign_slot"]) == {"ecdsa_sign_slot": core.run(SIGN)["cycles"]}
    assert core.run({"op": "key_public", "slot": 0}) == made
    assert core.run(MAKE)["status"] == "ok"
    with pytest.raises(InputError, match="timed in an empty one, and there is none"):
        core.measure_cycles(["ecdsa_sign_slot"])


@pytest.mark.parametrize(
    ("curve", "options", "cause"),
    [
        (SMALL_CURVE, TOY | {"key_slots": 17}, "from 0 to 16, not 17"),
        (SMALL_CURVE, TOY | {"key_slots": -1}, "from 0 to 16"),
        (SMALL_CURVE, TOY | {"ops": "mul"}, "needs an operation on a private key"),
        (COFACTOR_CURVE, {"ops": "add", "key_slots": 1}, "needs an operation on a private key"),
        ("B-163", {"key_slots": 1}, "--key-slots"),
    ],
)
def test_slots_that_could_not_serve_are_refused(curve, options, cause):
    with pytest.raises(InputError, match=cause):
        generate(curve, **options)
