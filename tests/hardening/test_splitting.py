"""Blinding by a product: a ladder on k/r, and then a short one on r."""

from random import Random

import pytest
from hardening.inside import Inside
from hardening.subjects import WIDE_CURVE, WIDE_P, good_inputs, in_full_on, on
from hardening.test_result_checks import assert_withheld, good_job
from operations.checks import assert_like_sage

from coxrower import generate, load_curve
from coxrower_basegen.machine.designs import FAST, PAPER
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.splitting import is_split
from coxrower_reference.cases import edge_jobs

ORDER, DIVISOR = WIDE_CURVE.order, 1 << 64
ENTRIES = [
    *on("wide-split", "ecdh_masked"),
    *in_full_on("wide-split", "ecdh_compressed_masked", "keygen_masked", "mul_blinded"),
    *on("wide-split-turbo", "ecdh_masked"),
]


def in_full(*values):
    return [pytest.param(value, marks=pytest.mark.full) for value in values]


@pytest.fixture
def ladders(inside):
    def of(entry="ecdh_masked", name="wide-split"):
        second = inside(entry, name)
        return Inside(second.core, entry, ladder=0), second

    return of


def divisor_of(inputs):
    return DIVISOR + inputs["random"] % DIVISOR


def quotient_of(inputs):
    k = inputs["k"] if "k" in inputs else inputs["d_0"] + inputs["d_1"]
    return k * pow(divisor_of(inputs), -1, ORDER) % ORDER


def test_it_is_for_prime_orders_with_a_long_run_and_for_quick_inversions():
    names = "P-256", "secp256k1", "P-384", "brainpool256", "secp160k1", "secp128r2", "K-233"
    assert [name for name in names if is_split(Setting(load_curve(name), FAST))] == [*names[:3]]
    assert not is_split(Setting(load_curve("P-256"), PAPER))


@pytest.mark.parametrize("op", ["ecdh", *in_full("mul", "mul2", "keygen", "ecdsa_sign")])
def test_every_edge_case(inside, op):
    core = inside("mul_blinded", "wide-split").core
    jobs = (job for job in edge_jobs(core.curve, op) if "random" not in job)
    assert_like_sage(core, [job | {"random": f"{index:02x}"} for index, job in enumerate(jobs)])


@pytest.mark.parametrize(("entry", "name"), ENTRIES)
def test_the_swaps_spell_the_quotient_and_the_divisor_at_a_fixed_length(ladders, entry, name):
    """Each random bit of the divisor is set in one job and clear in the other."""
    pair, inputs = ladders(entry, name), good_inputs(WIDE_CURVE, entry)
    for each in inputs, inputs | {"random": inputs["random"] ^ DIVISOR - 1}:
        long, short = (ladder.swapped_scalar(each, *ladder.lanes) for ladder in pair)
        assert (long % ORDER, long.bit_length()) == (quotient_of(each), ORDER.bit_length() + 1)
        assert short == divisor_of(each)


@pytest.mark.parametrize("index", [1, *in_full(0)])
def test_the_bits_above_the_divisor_mask_each_swap_and_scale_the_points(ladders, index):
    entry, rng = ladders()[index], Random(1)
    [lane], inputs = entry.lanes, good_inputs(WIDE_CURVE, entry.entry)
    randoms = [inputs["random"] % DIVISOR + rng.getrandbits(32) * DIVISOR for _ in range(8)]
    seen = [entry.swap_bits(inputs | {"random": random}, lane) for random in randoms]
    for swap in range(2):
        rounds = list(zip(*(bits[swap] for bits in seen), strict=True))
        assert sum(len(set(flags)) == 2 for flags in rounds) > 0.9 * len(rounds)

    def unscaled(random):
        held = entry.elements(inputs | {"random": random}, lane.start, WIDE_P)
        return sorted(each * pow(random, -1, WIDE_P) % WIDE_P for each in held)

    assert unscaled(randoms[0]) == unscaled(randoms[1])
    assert 1 in unscaled(randoms[0])


def test_a_multiple_of_the_order_gives_infinity(inside):
    entry = inside("mul_blinded", "wide-split")
    inputs = good_inputs(WIDE_CURVE, entry.entry)
    assert {entry.run(inputs | {"k": k}).status() for k in (0, ORDER)} == {"infinity"}


def test_no_random_operand_changes_the_result(ladders):
    _, entry = ladders()
    inputs, right = good_job(entry)
    for random in (0, WIDE_P, ORDER, DIVISOR, (1 << 96) - 1):
        assert entry.run(inputs | {"random": random}).outputs == right


def test_another_divisor_or_share_or_quotient_is_withheld(ladders):
    """Each would give a point of the curve."""
    entry, _ = ladders()
    inputs, _ = good_job(entry)
    first_places = entry.first_places(inputs, ORDER)
    for value in divisor_of(inputs), inputs["d_0"], inputs["d_1"], quotient_of(inputs):
        places = first_places[value]
        assert entry.run(inputs, entry.setting_element(places, value, ORDER)).outcome == 0
        assert_withheld(entry, inputs, entry.setting_element(places, value + 1, ORDER))


@pytest.mark.parametrize("value", [0, 5], ids=["collapsed", "off the curve"])
@pytest.mark.parametrize("name", ["ecdh_masked", *in_full("ecdh_compressed_masked", "mul_blinded")])
def test_a_spoilt_point_between_the_ladders_is_withheld(ladders, name, value):
    entry, _ = ladders(name)
    inputs, _ = good_job(entry)
    assert_withheld(entry, inputs, entry.setting_element(entry.lanes[0].end, value, WIDE_P))


@pytest.mark.full
@pytest.mark.parametrize(("curve", "is_root_beside"), [("P-384", True), ("P-521", False)])
def test_the_further_ladders_give_way_before_the_comb_does(curve, is_root_beside):
    compiled = generate(curve).compiled
    signing, agreeing = (
        {phase.name for phase in compiled.phases(f"{op}_masked")}
        for op in ("ecdsa_sign", "ecdh_compressed")
    )
    assert "comb" in signing and "quotient" in agreeing
    assert ("square_root" not in agreeing) == is_root_beside
