"""X25519 and EdDSA on keys in XOR shares: what they give, and that no cycle follows the key."""

from itertools import chain
from random import Random

import pytest
from hardening.subjects import RESULT_WINDOW, build_of
from operations.toy_edwards import TOY_EDWARDS, TOY_GOLDILOCKS, WIDE_EDWARDS

from coxrower import generate
from coxrower.custom import compile_formula
from coxrower.measure.experiments import of_operation
from coxrower.measure.leakage import THRESHOLD, leakage_test
from coxrower_basegen.machine.registers import OutcomeBit
from coxrower_basegen.operations.edwards.masked_point import joined
from coxrower_basegen.operations.edwards.masks import another_mask, plus_mask, wide_mask
from coxrower_basegen.operations.parts.comb_tables import plan_edwards_comb
from coxrower_basegen.operations.parts.shares import Shares

SECRETS = "k", "key", "nonce_low", "nonce_high"
JOBS = [
    ("wide-xdh", "xdh", "k"),
    *(
        ("wide-eddsa", routine, "key")
        for routine in ("eddsa_keygen", "eddsa_sign", "eddsa_respond")
    ),
]
ELSEWHERE = [
    ("toy-xdh", "xdh", "k"),
    ("wide-eddsa-ladder", "eddsa_sign", "key"),
    ("wide-eddsa-turbo", "eddsa_sign", "key"),
    ("wide-eddsa-turbo", "eddsa_respond", "key"),
]


def all_ones(build):
    return (1 << 32 * build.operand_words) - 1


def report_of(build, routine, traces, given):
    op = build.entries[routine].op
    return leakage_test(of_operation(build, op, True, given, 1, routine=routine), traces, 1)


@pytest.mark.parametrize(("name", "routine", "key"), JOBS)
def test_a_job_leaks_only_without_its_second_share(name, routine, key):
    build = build_of(name)
    assert report_of(build, routine, 12, {key: 0}).leaking == []
    assert report_of(build, routine, 6, {key: 0, f"{key}_1": 0}).leaking


@pytest.mark.full
@pytest.mark.parametrize("is_zero", [True, False], ids=["zeros", "ones"])
@pytest.mark.parametrize(("name", "routine", "key"), JOBS + ELSEWHERE)
def test_extreme_keys(name, routine, key, is_zero):
    build = build_of(name)
    assert report_of(build, routine, 200, {key: 0 if is_zero else all_ones(build)}).leaking == []


@pytest.mark.full
@pytest.mark.parametrize("design", ["fast", "turbo"])
@pytest.mark.parametrize("routine", ["eddsa_sign", "eddsa_respond"])
def test_ed25519(routine, design):
    assert report_of(generate("ed25519", design=design), routine, 50, {}).leaking == []


@pytest.mark.parametrize("traces", [12, pytest.param(200, marks=pytest.mark.full)])
@pytest.mark.parametrize(
    ("routine", "last_part"), [("eddsa_sign", "masked_and_encoded"), ("eddsa_respond", "unmasked")]
)
def test_a_fixed_nonce_shows_only_in_the_result(routine, last_part, traces):
    """A message that is signed again has the same nonce."""
    given = {"key": 0, "nonce_low": 1, "nonce_high": 0}
    report = report_of(build_of("wide-eddsa"), routine, traces, given)
    *_, converting = (span for label, span in report.spans if label.name == last_part)
    before, within = report.confirmed[: converting.start], report.confirmed[converting]
    assert before.max() < THRESHOLD < within.max()


def run(core, entry, inputs):
    core.start(entry, [inputs[name] for name in core.build.entries[entry].inputs])
    reply = core.finish(entry)
    assert reply.outcome == 0
    return reply.outputs


def operands(build, routine, rng):
    """For all three entries, with the second shares and the random operand still to come."""
    return {name: rng.randint(0, all_ones(build)) for name in build.entries[routine].inputs}


def in_shares(inputs, seconds):
    pairs = zip((name for name in inputs if name in SECRETS), seconds, strict=False)
    shares = {name: (inputs[name] ^ second, second) for name, second in pairs}
    return inputs | {f"{name}_{i}": pair[i] for name, pair in shares.items() for i in (0, 1)}


def assert_twins_agree(core, routine):
    build, curve, rng = core.build, core.curve, Random(routine)
    ones = all_ones(build)
    extremes = [0, ones, curve.p, getattr(curve, "order", 1)]
    for _ in range(12):
        inputs = operands(build, routine, rng)
        inputs |= {name: rng.choice([inputs[name], 0, ones]) for name in inputs if name in SECRETS}
        right = run(core, routine, inputs)
        random, *seconds = (rng.choice([*extremes, rng.randint(0, ones)]) for _ in range(4))
        inputs = in_shares(inputs, seconds) | {"random": random}
        assert run(core, f"{routine}_blinded", inputs) == right
        outputs = run(core, f"{routine}_masked", inputs)
        if routine == "eddsa_sign":
            r, *coordinates, prime = outputs
            assert max(coordinates) < prime == curve.p
            outputs = joined(curve, *coordinates), r
        assert outputs == right


@pytest.mark.parametrize("routine", ["eddsa_keygen", "eddsa_sign", "eddsa_respond"])
@pytest.mark.parametrize(
    ("curve", "design", "rowers", "width"),
    [(TOY_EDWARDS, "fast", 8, 33), (TOY_GOLDILOCKS, "paper", 2, 16)],
    ids=["comb", "ladder"],
)
def test_no_share_or_random_operand_changes_eddsa(core_for, curve, design, rowers, width, routine):
    assert_twins_agree(core_for(curve, design, rowers=rowers, width=width), routine)


def test_no_share_or_random_operand_changes_xdh(probed):
    assert_twins_agree(probed("wide-xdh"), "xdh")


def test_a_mask_is_longer_than_its_secret_and_each_secret_has_its_own():
    """Neither shows in a short t-test: one carry is too faint, and two secrets meet only if the
    schedule has them meet."""

    def formula(f, curve):
        secret = Shares(f.number("first", 64), f.number("second", 64))
        wide = wide_mask(curve, secret, f.number("random", 64))
        for index, mask in enumerate([wide, another_mask(wide, secret)]):
            f.output(f"total{index}", plus_mask(secret, mask))
            f.output(f"mask{index}", mask)

    inputs = {"first": 0x0123456789ABCDEF, "second": 2**64 - 3, "random": 0xF00D}
    _, outputs = compile_formula(formula, WIDE_EDWARDS).expected(inputs)
    total, mask, other_total, other_mask = outputs.values()
    assert total - mask == other_total - other_mask == inputs["first"] ^ inputs["second"]
    assert mask.bit_length() == 64 + WIDE_EDWARDS.order.bit_length() - 1
    assert mask ^ other_mask == inputs["second"]


@pytest.mark.parametrize("name", ["wide-eddsa", "wide-eddsa-turbo"])
def test_only_the_rows_of_a_round_are_the_same_under_another_factor(inside, name):
    """Random operands that differ by the order give the same digits."""
    entry = inside("eddsa_keygen_blinded", name)
    curve, machine = entry.curve, entry.shape.machine
    jobs = ({"key": 5, "random": 3**38 + each} for each in (0, curve.order))
    these, those = (entry.elements(job, entry.in_round(0), curve.p) for job in jobs)
    same = {this for this, that in zip(these, those, strict=True) if this == that}
    rows = chain(*plan_edwards_comb(curve, machine, machine.table_words).tables)
    words = {word for x, y, dt in rows for word in (x, y, dt, x * y)}
    assert same and same <= {sign * word % curve.p for word in words for sign in (1, -1)}


@pytest.fixture
def signing(inside):
    entry, rng = inside("eddsa_sign_masked", "wide-eddsa"), Random(1)
    return entry, operands(entry.core.build, entry.entry, rng)


def test_the_public_key_has_fresh_masks_that_are_no_share(signing):
    entry, inputs = signing
    _, y, y_mask, x, x_mask, _ = entry.run(inputs).outputs
    refreshed = inputs | {name: inputs[name] ^ 0x55 for name in ("key_0", "key_1")}
    _, *others, _ = entry.run(refreshed).outputs
    assert joined(entry.curve, *others) == joined(entry.curve, y, y_mask, x, x_mask)
    low_words = [each % 2**32 for each in (y, y_mask, x, x_mask, *others, *inputs.values())]
    assert len(set(low_words)) == len(low_words)


@pytest.mark.parametrize("is_unreduced", [False, True], ids=["next", "unreduced"])
@pytest.mark.parametrize("output", [1, 3], ids=["y", "x"])
def test_a_masked_coordinate_that_is_spoilt_in_binary_is_withheld(signing, output, is_unreduced):
    entry, inputs = signing
    right = entry.run(inputs).outputs[output]
    [places] = entry.conversions_to(inputs, right)
    spoiling = entry.setting_number(places, right + (entry.curve.p if is_unreduced else 1))
    assert entry.run(inputs, spoiling).outcome == 1 << OutcomeBit.FAULT
    assert not any(entry.core.driver.bus.read_many(RESULT_WINDOW))
