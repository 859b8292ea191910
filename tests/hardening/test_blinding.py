"""What the random operand does to the scalar, to the coordinates and to a signature's terms."""

from collections import Counter
from itertools import chain, permutations, product
from random import Random

import pytest
from hardening.subjects import KEY_OPS, WIDE_CURVE, build_of, good_inputs, in_full_on, on

from coxrower import load_curve
from coxrower.formula import Field
from coxrower.host.jobs import read_job
from coxrower_basegen.operations.parts.blinding import blinding_bits, random_multiple
from coxrower_basegen.operations.parts.comb_tables import plan_comb

BLINDING = 1 << 64
WITH_AN_ORDER = (
    *on(None, "mul", "ecdh"),
    *in_full_on("wide-pair", "mul2"),
    *on("wide-ladder", *KEY_OPS),
    *on("wide-turbo", "mul"),
    *in_full_on(None, "ecdh_compressed"),
    *in_full_on("wide-turbo", "ecdh"),
)
LADDERS = (*WITH_AN_ORDER, *on(None, "xdh", "kummer_mul"))
COMBS = (*on("wide", *KEY_OPS), *on("wide-turbo", *KEY_OPS))
IN_SHARES = (*KEY_OPS, "ecdh", "ecdh_compressed")
SIGNERS = ("wide", "wide-ladder", "wide-turbo")


def blinded(inside, op, name=None):
    """Keys and nonces go in shares."""
    entry = inside(f"{op}_{'masked' if op in IN_SHARES else 'blinded'}", name)
    return entry, good_inputs(entry.curve, entry.entry)


def randoms(inputs):
    """By lane."""
    return {name: value for name, value in inputs.items() if name.startswith("random")}


def whole(inputs):
    """With each secret as the sum of its shares, which may pass the order."""
    sums = Counter()
    for name, value in inputs.items():
        sums[name.removesuffix("_0").removesuffix("_1")] += value
    return dict(sums)


def scalars(inputs):
    """By lane. A signature multiplies by the nonce."""
    inputs = whole(inputs)
    return [inputs[name] for name in ("k", "k1", "k2") if name in inputs] or [inputs["d"]]


def with_every_bit_set_once(inputs):
    return inputs, inputs | {name: value ^ BLINDING - 1 for name, value in randoms(inputs).items()}


def assert_ladders_run_on_multiples(entry, inputs, order):
    assert not entry.has_comb
    spelt = [entry.swapped_scalar(inputs, lane) for lane in entry.lanes]
    top = 1 << len(entry.lanes[0].rounds) - 1
    offset = order and -(-top // order) * order  # the least multiple that sets the top bit
    pairs = list(zip(scalars(inputs), randoms(inputs).values(), strict=True))[-len(spelt) :]
    assert sorted(spelt) == sorted(k + random % BLINDING * order + offset for k, random in pairs)


def assert_the_comb_runs_on_a_multiple(entry, inputs, order):
    """The constant is half of all ones, as the comb reads each bit b as b - 1/2."""
    spelt, bits = entry.gathered_number(inputs)
    [k], constant = scalars(inputs), ((1 << bits) - 1) * pow(2, -1, order) % order
    assert spelt == k + inputs["random"] % BLINDING * order + constant


@pytest.mark.parametrize(("op", "name"), WITH_AN_ORDER)
def test_the_swaps_spell_the_scalar_plus_a_64_bit_multiple_of_the_order(inside, op, name):
    entry, inputs = blinded(inside, op, name)
    for each in with_every_bit_set_once(inputs):
        assert_ladders_run_on_multiples(entry, each, WIDE_CURVE.order)


@pytest.mark.parametrize(("op", "name"), COMBS)
def test_the_digits_spell_the_scalar_plus_a_64_bit_multiple_of_the_order(inside, op, name):
    entry, inputs = blinded(inside, op, name)
    for each in with_every_bit_set_once(inputs):
        assert_the_comb_runs_on_a_multiple(entry, each, WIDE_CURVE.order)


@pytest.mark.parametrize("op", ["keygen", "ecdh", "ecdsa_sign"])
def test_a_whole_key_is_blinded_as_its_shares_are(inside, op):
    entry = inside(f"{op}_blinded")
    check = assert_the_comb_runs_on_a_multiple if op in KEY_OPS else assert_ladders_run_on_multiples
    check(entry, good_inputs(entry.curve, entry.entry), WIDE_CURVE.order)


def test_blinded_lanes_that_take_turns_have_a_random_operand_each(inside):
    assert_ladders_run_on_multiples(*blinded(inside, "mul2"), WIDE_CURVE.order)


@pytest.mark.parametrize(
    ("name", "bits"),
    {"brainpool256": 64, "P-256": 128, "secp256k1": 135, "P-384": 202, "P-521": 270}.items(),
)
def test_an_order_near_a_power_of_two_gets_a_longer_multiple(name, bits):
    order = load_curve(name).order
    assert blinding_bits(order) == bits
    assert "0" * bits not in f"{order:b}" and "1" * bits not in f"{order:b}"


def test_the_core_uses_every_bit_of_a_longer_multiple(inside):
    entry, inputs = blinded(inside, "mul", "special")
    order, [lane] = entry.curve.order, entry.lanes
    spelt = [entry.swapped_scalar(inputs | {"random": 1 << bit}, lane) for bit in (0, 79, 86, 87)]
    assert [(each - spelt[-1]) / order for each in spelt] == [1, 1 << 79, 1 << 86, 0]


def test_a_long_multiple_is_made_in_a_loop_and_checked_in_parts(core_for):
    order = load_curve("P-384").order

    def formula(f, curve):
        multiple, factor = random_multiple(Field(curve.p), order, f.number("random", 224))
        f.output("multiple", multiple)
        f.output("factor", factor)

    core = core_for(WIDE_CURVE, formula=formula, rowers=8, width=33)
    assert "blinding" in {phase.name for phase in core.build.compiled.phases("formula")}
    for random in (1 << 224) - 1, Random(1).getrandbits(224):
        outputs = core.run({"op": "formula", "inputs": {"random": random}})["outputs"]
        right = random % (1 << blinding_bits(order)) * order, random % WIDE_CURVE.p
        assert tuple(outputs.values()) == tuple(map(hex, right))


@pytest.mark.parametrize(("op", "name"), LADDERS)
def test_a_fresh_bit_masks_each_swap(inside, op, name):
    """On one scalar, with one multiple of the order, each of the two flags takes either value."""
    entry, inputs = blinded(inside, op, name)
    seen, rng = [], Random(1)
    for _ in range(8):
        high = {
            name: low % BLINDING + (rng.getrandbits(32) << 64)
            for name, low in randoms(inputs).items()
        }
        seen.append(entry.swap_bits(inputs | high, entry.lanes[0]))
    for swap in range(2):
        rounds = list(zip(*(bits[swap] for bits in seen), strict=True))
        assert sum(len(set(flags)) == 2 for flags in rounds) > 0.9 * len(rounds)


def test_the_comb_adds_a_multiple_of_the_generator_s_own_order(inside):
    entry, inputs = blinded(inside, "keygen", "cofactor")
    assert_the_comb_runs_on_a_multiple(entry, inputs, entry.curve.order)


def test_a_generator_of_even_order_is_blinded_on_the_ladder(inside):
    assert_ladders_run_on_multiples(*blinded(inside, "keygen", "even"), order=6)


def test_mul_adds_a_multiple_of_the_whole_group_s_order(inside):
    """Its point may lie outside the subgroup."""
    entry, inputs = blinded(inside, "mul", "cofactor")
    assert_ladders_run_on_multiples(entry, inputs, entry.curve.order * entry.curve.cofactor)


def test_a_key_s_low_bits_are_blinded_although_the_group_s_order_is_even(inside):
    entry, inputs = blinded(inside, "ecdh", "cofactor")
    randoms = (inputs | {"random": word << 32} for word in range(4))
    spelt = [entry.swapped_scalar(each, *entry.lanes) for each in randoms]
    assert {(each - scalars(inputs)[0]) % entry.curve.order for each in spelt} == {0}
    assert {each % 4 for each in spelt} == {0, 1, 2, 3}


def test_without_a_cofactor_only_keys_are_blinded(inside):
    assert_ladders_run_on_multiples(*blinded(inside, "keygen", "subgroup"), order=3)
    assert_ladders_run_on_multiples(*blinded(inside, "mul", "subgroup"), order=0)


def states(entry, inputs, when):
    """Each lane's coordinates, in the order of their registers."""
    return [entry.elements(inputs, getattr(lane, when), entry.curve.p) for lane in entry.lanes]


@pytest.mark.parametrize(("op", "name"), [*LADDERS, ("keygen", "even")])
def test_both_starting_points_are_scaled_by_the_whole_random_operand(inside, op, name):
    entry, inputs = blinded(inside, op, name)
    ones = inputs | dict.fromkeys(randoms(inputs), 1)
    unscaled = states(entry, ones, "start")
    scaled_lanes = []
    for operand, random in randoms(inputs).items():
        pairs = enumerate(
            zip(unscaled, states(entry, ones | {operand: random}, "start"), strict=True)
        )
        [(lane, before, after)] = [(lane, old, new) for lane, (old, new) in pairs if old != new]
        assert sorted(after) == sorted(random * each % entry.curve.p for each in before)
        scaled_lanes.append(lane)
    assert sorted(scaled_lanes) == list(range(len(entry.lanes)))


def planned_comb(entry):
    machine = entry.shape.machine
    return plan_comb(entry.curve, machine, machine.table_words)


def signed_rows(entry):
    rows = chain(*planned_comb(entry).tables)
    return {(x, sign * y % entry.curve.p) for x, y in rows for sign in (1, -1)}


@pytest.mark.parametrize(("op", "name"), [*COMBS, ("keygen", "cofactor")])
def test_the_comb_s_start_is_scaled_by_the_whole_random_operand(inside, op, name):
    """The registers are told apart by the point that they hold in the end."""
    entry, inputs = blinded(inside, op, name)
    [lane], [k], p = entry.lanes, scalars(inputs), entry.curve.p
    [start], [end] = states(entry, inputs, "start"), states(entry, inputs, "end")
    affine = entry.core.mul(k % entry.curve.order).point
    for base in range(2):
        registers = [index for index, place in enumerate(lane.end) if place.base == base]
        [order] = [
            (x, y, z)
            for x, y, z in permutations(registers)
            if (end[x], end[y]) == tuple(each * end[z] % p for each in affine)
        ]
        (x, y, z), factor = (start[index] for index in order), inputs["random"] % p
        if planned_comb(entry).starts_from_row:
            assert z == factor
            assert (x * pow(z, -1, p) % p, y * pow(z, -1, p) % p) in signed_rows(entry)
        else:
            assert (x, y, z) == (0, factor, 0)


@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_only_the_rows_of_a_round_are_the_same_under_another_factor(inside, name):
    """On turbo that includes the rows that are added up on the side. A row may also be scaled for
    a reduction, so whatever stays the same must not follow the running sum."""
    entry, inputs = blinded(inside, "keygen", name)

    def values(**changes):
        return entry.elements(inputs | changes, entry.in_round(1), entry.curve.p)

    def same_as(those):
        return {this for this, that in zip(these, those, strict=True) if this == that}

    these, comb = values(), planned_comb(entry)
    same = same_as(values(random=inputs["random"] ^ BLINDING))
    # One of these two keys changes a digit of the round before, and no other.
    bit = 1 << comb.rounds - comb.starts_from_row - 1
    after_other_sums = [same_as(values(d_0=inputs["d_0"] + step)) for step in (bit, -bit)]
    assert same & set(chain(*signed_rows(entry)))
    assert any(same == others for others in after_other_sums)


@pytest.mark.parametrize("name", ["wide", "wide-turbo"])
def test_leading_zeros_keep_neither_comb_nor_ladder_at_infinity(inside, name):
    """The control: without an order, the ladder still has a zero in its late rounds."""

    def has_a_zero_after(entry, rounds):
        [lane], inputs = entry.lanes, good_inputs(entry.curve, entry.entry)
        inputs[next(iter(inputs))] = 5
        earlier = [cycle - lane.rounds[-1] for cycle in lane.rounds[rounds]]
        places = [at._replace(cycle=at.cycle + shift) for shift in earlier for at in lane.end]
        held, size = entry.elements(inputs, places, entry.curve.p), len(lane.end)
        return {0 in held[index : index + size] for index in range(0, len(held), size)}

    assert has_a_zero_after(inside("keygen", name), slice(None)) == {False}
    for op in ("mul", "ecdh"):
        assert has_a_zero_after(inside(op, name), slice(-6, -4)) == {False}
        assert has_a_zero_after(inside(op, name), slice(1, 3)) == {False}
    assert has_a_zero_after(inside("mul", "no-order"), slice(-6, -4)) == {True}


@pytest.mark.parametrize(("op", "name"), [*LADDERS, *COMBS])
def test_randoms_that_blind_the_scalar_alike_still_give_other_coordinates(inside, op, name):
    entry, inputs = blinded(inside, op, name)
    other = inputs | {name: value ^ BLINDING for name, value in randoms(inputs).items()}
    for these, those in zip(states(entry, inputs, "end"), states(entry, other, "end"), strict=True):
        assert set(these).isdisjoint(those)


@pytest.mark.parametrize(
    ("op", "name"), [*product(["ecdsa_sign"], SIGNERS), *on(None, "xdh", "kummer_mul")]
)
def test_no_random_operand_changes_the_result(inside, op, name):
    """Not even one that is zero in a field, and so can be neither factor nor mask."""
    entry, inputs = blinded(inside, op, name)
    plain = {key: value for key, value in whole(inputs).items() if key not in randoms(inputs)}
    if op in IN_SHARES:
        plain = {key: value % WIDE_CURVE.order for key, value in plain.items()}
    plain = inside(op, name).run(plain)
    assert plain.outcome == 0
    for random in (0, entry.curve.p, WIDE_CURVE.order, (1 << 96) - 1):
        reply = entry.run(inputs | dict.fromkeys(randoms(inputs), random))
        assert (reply.outcome, reply.outputs) == (0, plain.outputs), random


@pytest.mark.parametrize("name", SIGNERS)
def test_signing_holds_its_secret_terms_only_times_the_mask(inside, name):
    entry, inputs = blinded(inside, "ecdsa_sign", name)
    order, (d, k, digest, mask) = WIDE_CURVE.order, whole(inputs).values()
    r, _ = entry.run(inputs).outputs
    terms = {d % order, k % order, pow(k, -1, order), (digest + r * d) % order}

    def held(random):
        return set(entry.elements(inputs | {"random": random}, entry.outside_the_loop, order))

    assert terms <= held(1), "the control: a mask of 1 hides nothing"
    masked = held(mask)
    assert masked.isdisjoint({*terms, r * d % order})
    assert {pow(mask * k, -1, order), mask * (digest + r * d) % order} <= masked


def random_operands(**fields):
    """Of a mul2 job. `first` and `second` are the random bytes of its lanes."""
    lanes = [{"k": 1, "random": fields.pop(name, None)} for name in ("first", "second")]
    request = read_job(build_of("wide"), {"op": "mul2", "jobs": lanes} | fields)
    assert request.entry == "mul2_blinded"
    return request.inputs[-2:]


def test_one_random_byte_is_stretched_over_every_bit_of_both_lanes():
    pairs = [random_operands(random=f"{byte:02x}") for byte in range(32)]
    for lane, bit in product(range(2), range(96)):
        assert {pair[lane] >> bit & 1 for pair in pairs} == {0, 1}
    assert len({operand % BLINDING for pair in pairs for operand in pair}) == 2 * len(pairs)


@pytest.mark.parametrize("field", ["random", "first", "second"])
def test_every_random_byte_of_a_job_and_of_its_lanes_counts(field):
    size, operands = 40, set()
    fields = dict.fromkeys(("random", "first", "second"), "00" * size)
    for byte in range(size):
        operands.update(random_operands(**fields | {field: (1 << 8 * byte).to_bytes(size).hex()}))
    assert len(operands) == 2 * size


def test_empty_randomness_is_refused_and_not_taken_for_none(inside):
    result = inside("keygen").core.run({"op": "keygen", "d": 1, "random": ""})
    assert result["status"] == "invalid_input"
    assert "random is empty" in result["message"]
