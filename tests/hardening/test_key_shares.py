"""Keys and nonces on a Weierstrass curve, in two shares whose sum modulo the order they are."""

from itertools import product

import pytest
from binary import toys
from hardening.subjects import WIDE_CURVE, build_of, good_jobs
from reference.special_curves import TOY_CURVES

from coxrower.measure.experiments import of_operation
from coxrower.measure.leakage import THRESHOLD, leakage_test
from coxrower_basegen.machine.registers import INPUT_WINDOW, Register
from coxrower_reference.expected import expected

TOYS = {curve.name: curve for curve in TOY_CURVES}
TOY_CORE = {"design": "paper", "rowers": 2, "width": 16}
ORDER = WIDE_CURVE.order


def reply_of(core, entry, *inputs):
    core.start(entry, inputs)
    reply = core.finish(entry)
    return reply.status(), reply.outputs


def assert_every_pair_of_shares(core):
    order = core.curve.order
    plain = [reply_of(core, "keygen", d) for d in range(order)]
    assert [status for status, _ in plain] == ["invalid_input", *["ok"] * (order - 1)]
    for random, pair in enumerate(product(range(order + 2), repeat=2)):
        d = sum(pair) % order if max(pair) < order else 0
        assert reply_of(core, "keygen_masked", *pair, random) == plain[d], pair


@pytest.mark.parametrize("name", ["p7-order-longer", "p17-even-order", "p5-two-points"])
def test_every_pair_of_shares(core_for, name):
    assert_every_pair_of_shares(core_for(TOYS[name], ops=["keygen"], **TOY_CORE))


def test_every_pair_of_shares_on_a_binary_curve(core_for):
    """Its order is longer than an element, so two shares may differ in their top bits alone."""
    curves = (toys.toy(toys.POLYNOMIAL, 8, b) for b in range(1, 16))
    curve = next(each for each in curves if each.order > each.field_size + 1)
    assert_every_pair_of_shares(core_for(curve, ops=["keygen"]))


@pytest.mark.parametrize("name", ["wide", "wide-split"])
@pytest.mark.parametrize(
    ("op", "key"),
    [*product(("keygen", "ecdh", "ecdh_compressed", "ecdsa_sign"), "d"), ("ecdsa_sign", "k")],
)
def test_each_share_is_below_the_order_and_their_sum_is_not_zero(inside, op, key, name):
    entry = inside(f"{op}_masked", name)
    names = entry.core.build.entries[entry.entry].inputs
    good = dict.fromkeys(names, 12345) | dict(zip("xy", WIDE_CURVE.generator, strict=True))

    def status(first, second):
        inputs = good | {f"{key}_0": first, f"{key}_1": second}
        return entry.run({name: inputs[name] for name in names}).status()

    refused = (0, 0), (1, ORDER - 1), (ORDER, 1), (1, ORDER)
    assert {status(*pair) for pair in refused} == {"invalid_input"}
    assert {status(*pair) for pair in ((0, 1), (2, ORDER - 1), (ORDER - 1, 0))} == {"ok"}


def input_words(core, job, monkeypatch):
    """That cross the bus, and the entry's cycles, after a right result."""
    bus, words = core.driver.bus, set()

    def write(address, word, write=bus.write):
        if 0 <= address - Register.INPUTS < INPUT_WINDOW:
            words.add(word)
        write(address, word)

    with monkeypatch.context() as patch:
        patch.setattr(bus, "write", write)
        result = core.run(job)
    cycles = result.pop("cycles")
    assert result == expected(core.curve, job)
    return words, cycles


@pytest.mark.parametrize("op", ["keygen", "ecdh", "ecdsa_sign"])
def test_the_host_sends_fresh_shares_unless_it_is_told_not_to(inside, op, monkeypatch):
    core, secrets = inside(op).core, {"d": ORDER // 3, "k": ORDER // 7}
    job = next(job for job in good_jobs(core, op, 5) if job.get("public", "04")[:2] == "04")
    job = {name: secrets.get(name, value) for name, value in job.items() if name != "random"}
    own = {
        secrets[name] >> shift & 0xFFFF_FFFF
        for name in secrets & job.keys()
        for shift in (0, 32, 64)
    }

    plain, cycles = input_words(core, job | {"random": False}, monkeypatch)
    assert own <= plain
    assert cycles == core.build.compiled.scheduled_cycles(op)
    sent = []
    for each in (job, job, job | {"random": True}):
        words, cycles = input_words(core, each, monkeypatch)
        assert words.isdisjoint(own)
        assert cycles == core.build.compiled.scheduled_cycles(f"{op}_masked")
        sent.append(words - plain)
    assert len(set.union(*sent)) == sum(map(len, sent))


def report_of(name, routine, traces, **given):
    op = routine.removesuffix("_compressed")
    return leakage_test(of_operation(build_of(name), op, True, given, 1, True, routine), traces, 1)


def in_full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.mark.parametrize(
    ("name", "routine", "given", "traces"),
    [
        ("toy", "ecdsa_sign", {"d": 1}, 40),
        ("toy", "ecdh_compressed", {}, 40),
        in_full("wide", "ecdsa_sign", {"d": 1}, 300),
        in_full("wide", "keygen", {"d": ORDER - 1}, 300),
        in_full("wide", "ecdh", {}, 300),
        in_full("wide-split", "ecdh", {"d": 1}, 300),
        in_full("wide-split", "ecdh_compressed", {"d": ORDER - 1}, 300),
        in_full("wide-turbo", "ecdsa_sign", {"d": ORDER - 1}, 300),
        in_full("wide-split-turbo", "ecdh", {"d": 1}, 300),
        in_full("B-163", "ecdh", {}, 300),
    ],
)
def test_a_job_leaks_only_without_its_second_share(name, routine, given, traces):
    assert report_of(name, routine, traces, **given).leaking == []
    assert report_of(name, routine, 15, d=1, d_1=0).leaking


@pytest.mark.parametrize(("name", "traces"), [("toy", 30), in_full("wide", 300)])
def test_a_fixed_nonce_shows_only_once_its_point_is_converted(name, traces):
    def peaks(report):
        start = next(span.start for label, span in report.spans if label.name == "write_point")
        return report.confirmed[:start].max(), report.confirmed[start:].max()

    before, after = peaks(report_of(name, "ecdsa_sign", traces, k=0x12345))
    assert before < THRESHOLD < after
    assert peaks(report_of(name, "ecdsa_sign", 15, k=1, k_1=0))[0] > THRESHOLD
