"""Each part of each result's check, against a fault that only this part can see."""

from functools import cache

import pytest
from hardening.subjects import (
    KEY_OPS,
    RESULT_WINDOW,
    WIDE_CURVE,
    WIDE_P,
    good_inputs,
    in_full_on,
    on,
)

from coxrower.measure import probe
from coxrower_basegen.machine.registers import OUTCOME_LANE_BITS, OutcomeBit

FAULT = 1 << OutcomeBit.FAULT
ORDER = WIDE_CURVE.order
WITH_TABLES = ("wide", "wide-turbo")


def with_twins(*ops):
    return [f"{op}{suffix}" for op in ops for suffix in ("", "_blinded")]


@cache
def good_job(entry):
    inputs = good_inputs(entry.curve, entry.entry)
    reply = entry.run(inputs)
    assert reply.outcome == 0
    return inputs, reply.outputs


def assert_withheld(entry, inputs, actions):
    assert entry.run(inputs, actions).outcome == FAULT
    assert not any(entry.core.driver.bus.read_many(RESULT_WINDOW))


def assert_one_lane_withheld(reply, right):
    """Returns that lane."""
    by_outcome = {FAULT: (0, 0, *right[2:]), FAULT << OUTCOME_LANE_BITS: (*right[:2], 0, 0)}
    assert (reply.outcome, reply.outputs) in by_outcome.items()
    return list(by_outcome).index(reply.outcome)


@pytest.mark.parametrize(
    ("op", "name"),
    [
        *on(None, *with_twins("mul", "ecdh", "kummer_mul", *KEY_OPS)),
        *on(None, "ecdh_masked", "ecdh_compressed_masked", "keygen_masked", "ecdsa_sign_masked"),
        *on("wide-split", "ecdh_masked"),
        *in_full_on(None, *with_twins("ecdh_compressed")),
        *on("wide-ladder", *with_twins(*KEY_OPS)),
        *on("even", *with_twins("keygen")),
        *on("wide-turbo", "mul", *with_twins(*KEY_OPS)),
        *in_full_on("wide-turbo", "mul_blinded", *with_twins("ecdh")),
    ],
)
def test_a_ladder_or_comb_that_collapsed_to_zeros_is_a_fault_and_not_infinity(inside, op, name):
    entry = inside(op, name)
    inputs, _ = good_job(entry)
    [lane] = entry.lanes
    assert entry.has_comb == (op.startswith(KEY_OPS) and name not in ("wide-ladder", "even"))
    for places in (lane.start, lane.end):
        assert_withheld(entry, inputs, entry.setting_element(places, 0, entry.curve.p))


@pytest.mark.parametrize("name", with_twins("xdh"))
def test_a_collapsed_ladder_gives_no_shared_secret(inside, name):
    entry = inside(name)
    inputs, _ = good_job(entry)
    assert_withheld(entry, inputs, entry.setting_element(entry.lanes[0].start, 0, WIDE_P))


def points_of(entry, inputs):
    """Where a ladder ends with its first point, and with its second. It starts on (1 : 0) and
    (x : 1), and each coordinate is next to its partner."""
    [lane] = entry.lanes
    held = dict(zip(lane.start, entry.elements(inputs, lane.start, WIDE_P), strict=True))
    first = {(place.base, place.address) for place, value in held.items() if value == 0}
    first |= {(place.base, place.address ^ 1) for place, value in held.items() if value > 1}
    return [
        [at for at in lane.end if ((at.base, at.address) in first) is it] for it in (True, False)
    ]


@pytest.mark.parametrize("value", [0, 5], ids=["collapsed", "another point"])
@pytest.mark.parametrize("point", [0, 1])
def test_xdh_checks_that_its_points_still_differ_by_the_input(inside, point, value):
    entry = inside("xdh")
    inputs, _ = good_job(entry)
    places = points_of(entry, inputs)[point]
    assert_withheld(entry, inputs, entry.setting_element(places, value, WIDE_P))


def test_xdh_s_check_reads_the_input_afresh(inside):
    """The ladder is then sound for the wrong input, which for 0 cannot be checked at all."""
    entry = inside("xdh")
    inputs, _ = good_job(entry)
    places = entry.first_places(inputs, WIDE_P)[inputs["u"]]
    assert_withheld(entry, inputs, entry.setting_element(places, inputs["u"] + 1, WIDE_P))
    assert entry.run(inputs | {"u": 0}).outcome == 1 << OutcomeBit.INFINITY
    assert_withheld(entry, inputs | {"u": 0}, entry.setting_element(places, 9, WIDE_P))


@pytest.fixture(scope="module")
def signed(inside):
    """The verifier, and the operands of a good signature."""
    signer = inside("ecdsa_sign")
    inputs, (r, s) = good_job(signer)
    x, y = signer.core.mul(inputs["d"]).point
    operands = {"x": x, "y": y, "digest": inputs["digest"], "r": r, "s": s}
    assert inside("ecdsa_verify").run(operands).outputs == (1,)
    return inside("ecdsa_verify"), operands


@pytest.mark.parametrize("name", ["digest", "r", "s"])
def test_verification_checks_its_scalars(signed, name):
    """Else a fault could mend a forged signature, or spoil a good one."""
    entry, good = signed
    for given, used in (good[name], good[name] + 1), (good[name] + 1, good[name]):
        inputs = good | {name: given}
        places = entry.first_places(inputs, ORDER)[given]
        assert_withheld(entry, inputs, entry.setting_element(places, used, ORDER))


@pytest.mark.parametrize("value", [0, 5], ids=["collapsed", "off the curve"])
def test_verification_checks_its_points(signed, value):
    entry, inputs = signed
    assert_withheld(entry, inputs, entry.setting_element(entry.lanes[0].end, value, WIDE_P))


def test_no_flip_in_the_last_comparison_changes_the_verdict(signed):
    entry, inputs = signed
    spans = probe.phase_spans(entry.core.build, entry.entry)
    [accumulator, *_] = entry.core.bank(probe.ROWER_ACCUMULATORS, 0)

    def flip():
        entry.core.flip(accumulator, 3)

    for span in (span for label, span in spans if label.name in ("add_points", "matches")):
        replies = {entry.run(inputs, [(cycle, flip)]) for cycle in span[:: len(span) // 6]}
        seen = {(reply.outcome, reply.outputs) for reply in replies}
        assert (FAULT, (0,)) in seen <= {(0, (1,)), (FAULT, (0,))}


@pytest.mark.parametrize("name", WITH_TABLES)
@pytest.mark.parametrize("op", ["keygen", "ecdsa_sign_blinded"])
def test_a_flipped_table_word_is_a_fault(inside, op, name):
    """In the first look-up and in the last four, with its parity, which so hides the flip."""
    entry = inside(op, name)
    inputs, right = good_job(entry)
    words = entry.table_words(inputs)
    for index, (pipeline, address) in enumerate([words[0], *words[-4:]]):
        ram = entry.core.bank(probe.ROWER_CONSTANT_WORDS, pipeline)[index]
        flips = [(ram, bit, address) for bit in (index, ram.bits - 1)]
        for flip in flips:
            entry.core.flip(*flip)
        try:
            assert_withheld(entry, inputs, ())
        finally:
            for flip in flips:
                entry.core.flip(*flip)
    assert entry.run(inputs).outputs == right


@pytest.mark.parametrize("name", WITH_TABLES)
@pytest.mark.parametrize("op", KEY_OPS)
def test_a_flipped_digit_is_a_fault(inside, op, name):
    """It would give another multiple of the generator, so only its parity can show it."""
    entry = inside(op, name)
    inputs, _ = good_job(entry)
    place, _ = entry.digits[-1]

    def flip():
        for memory in entry.core.state(probe.NUMBERS):
            entry.core.flip(memory, 0, place.address)

    reply = entry.run(inputs, [(place.cycle, flip)])
    assert (reply.status(), reply.outputs) == ("fault", (0, 0))


def test_a_blinded_lane_that_takes_its_turn_is_withheld_alone(inside):
    entry = inside("mul2_blinded")
    inputs, right = good_job(entry)
    reply = entry.run(inputs, entry.setting_element(entry.lanes[0].end, 0, WIDE_P))
    assert assert_one_lane_withheld(reply, right) == 1


@pytest.mark.parametrize(("op", "name"), [("mul2", None), *in_full_on("wide-pair", "mul2_blinded")])
def test_a_collapsed_lane_is_withheld_alone(inside, op, name):
    entry = inside(op, name)
    inputs, right = good_job(entry)
    replies = [
        entry.run(inputs, entry.setting_element(lane.end, 0, WIDE_P)) for lane in entry.lanes
    ]
    assert sorted(assert_one_lane_withheld(reply, right) for reply in replies) == [0, 1]


@pytest.mark.parametrize("point", [0, 1])
@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_one_collapsed_point_is_enough(inside, name, point):
    """If (k+1)P passed for infinity, the result would be -P, which is on the curve."""
    entry = inside("mul", name)
    inputs, _ = good_job(entry)
    places = points_of(entry, inputs)[point]
    assert_withheld(entry, inputs, entry.setting_element(places, 0, WIDE_P))


SPOILERS = {"next": lambda value, _: value + 1, "unreduced": lambda value, modulus: value + modulus}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
@pytest.mark.parametrize(
    ("op", "output", "name"),
    [
        *(("mul", 0, None), ("mul", 1, None), ("add", 0, None), ("keygen", 1, None)),
        *((op, 0, None) for op in ("ecdh", "xdh", "ecdsa_sign")),
        *(("kummer_mul", output, None) for output in (1, 2, 3)),
        *(("mul", 0, "wide-turbo"), ("keygen", 1, "wide-turbo"), ("ecdsa_sign", 0, "wide-turbo")),
    ],
)
def test_a_coordinate_that_is_spoilt_in_binary_is_withheld(inside, op, output, name, spoil):
    entry = inside(op, name)
    inputs, right = good_job(entry)
    places, wrong = entry.conversions_to(inputs, right[output])[0], spoil(right[output], WIDE_P)
    assert wrong.bit_length() <= WIDE_P.bit_length()
    assert_withheld(entry, inputs, entry.setting_number(places, wrong))


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
@pytest.mark.parametrize("output", range(4))
def test_a_spoilt_coordinate_withholds_only_its_lane(inside, output, spoil):
    entry = inside("mul2")
    inputs, right = good_job(entry)
    [places] = entry.conversions_to(inputs, right[output])
    reply = entry.run(inputs, entry.setting_number(places, spoil(right[output], WIDE_P)))
    assert assert_one_lane_withheld(reply, right) == output // 2


@pytest.mark.parametrize("output", [0, 1], ids=["r", "s"])
@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_a_signature_that_is_spoilt_in_binary_is_withheld(inside, name, output):
    """A zero is a fault too, and no reason to draw another nonce."""
    entry = inside("ecdsa_sign", name)
    inputs, right = good_job(entry)
    places = entry.conversions_to(inputs, right[output])[-1]
    for wrong in (right[output] + 1, right[output] + ORDER, 0):
        assert_withheld(entry, inputs, entry.setting_number(places, wrong))


@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
@pytest.mark.parametrize("twin", ["", "_masked"])
def test_a_signature_s_check_reads_each_operand_afresh(inside, twin, name):
    """The signature is then sound for the wrong operand."""
    entry = inside(f"ecdsa_sign{twin}", name)
    inputs, (r, _) = good_job(entry)
    first_places = entry.first_places(inputs, ORDER)
    for value in (*(inputs[each] for each in inputs if each != "random"), r):
        places = first_places[value]
        assert entry.run(inputs, entry.setting_element(places, value, ORDER)).outcome == 0
        assert_withheld(entry, inputs, entry.setting_element(places, value + 1, ORDER))


@pytest.mark.parametrize("name", with_twins("xdh"))
def test_xdh_tells_a_fault_from_infinity(inside, name):
    entry = inside(name)
    inputs, (shared,) = good_job(entry)
    [places] = entry.conversions_to(inputs, shared)
    assert_withheld(entry, inputs, entry.setting_number(places, 0))

    of_small_order = inputs | {"u": 1}
    assert entry.run(of_small_order).outcome == 1 << OutcomeBit.INFINITY
    assert_withheld(entry, of_small_order, entry.setting_number(places, shared))
