"""Each value that the Rowers compute outside the long loops is spoilt in turn.

Random flips may miss the one value that an operation and its check share, which misleads both.
"""

from itertools import count, product
from random import Random

import pytest
from hardening.subjects import in_full_on, on

from coxrower.host.jobs import read_job
from coxrower.measure import probe
from coxrower.measure.fault_report import Verdict
from coxrower.measure.fault_sites import conversion_cycles
from coxrower.measure.fault_trials import judge
from coxrower.measure.faults import stages_of
from coxrower.measure.sound_jobs import sound_jobs
from coxrower_basegen.machine.isa import Target, Unit
from coxrower_reference.cases import edge_jobs
from coxrower_reference.edwards import scheme_of
from coxrower_reference.expected import expected
from coxrower_reference.operations.eddsa_verify import forgery

OTHERS = ("mul", "keygen", "ecdh")
ZERO_TEST = ("is_key", "random_masks", "masked_key", "times_masks")


def arrivals(core, request):
    """The cycles in which those values are in the result registers, and in which pipeline's."""
    build, timing = core.build, core.build.shape.timing
    core.start(request.entry, request.inputs)
    issues = core.watch_issues(build.compiled.scheduled_cycles(request.entry))
    core.finish(request.entry)
    short = set(conversion_cycles(build, request.entry))
    return [
        (cycle + timing.stored - 1, pipeline)
        for cycle, pipeline, step in issues
        if step.opcode.unit is Unit.ROWERS and cycle + timing.select in short
        if step.publish or step.target is not Target.NOWHERE
    ]


def verdicts(core, op, blinded):
    [case] = sound_jobs(core.build, op, 1, blinded, 1)
    stages = stages_of(core, *case)
    return {place: verdict for each in stages for place, verdict in of_job(core, *each).items()}


def of_job(core, request, right):
    plan, now, found = arrivals(core, request), 0, {}
    core.start(request.entry, request.inputs)
    for cycle, pipeline in plan:
        core.driver.bus.idle(cycle - now)
        now = cycle
        core.save()
        core.flip(core.bank(probe.ROWER_RESULTS, pipeline)[0], 5)
        reply = core.finish(request.entry)
        found[request.entry, cycle, pipeline] = judge(core.build, request, right, reply)
        core.restore()
    return found


def assert_none_escapes(found, harmless=()):
    assert [place for place, verdict in found.items() if verdict is Verdict.WRONG] == []
    telling = [verdict for place, verdict in found.items() if place not in harmless]
    assert telling.count(Verdict.DETECTED) > len(telling) / 2, "the flips have missed"


def in_zero_test(core, found):
    """The values that only tell whether a masked key is zero. Spoilt, a unit is still a unit."""
    lag, cycles = core.build.shape.timing.stored - 1, set()
    for entry in {entry for entry, _, _ in found}:
        spans = probe.phase_spans(core.build, entry)
        if any(label.name == "is_key" for label, _ in spans):
            tested = (span for label, span in spans if label.name in ZERO_TEST)
            cycles |= {(entry, cycle + lag) for span in tested for cycle in span}
    return {place for place in found if place[:2] in cycles}


@pytest.mark.parametrize("blinded", [False, True], ids=["plain", "blinded"])
@pytest.mark.parametrize(
    ("op", "name"),
    [
        *on("wide", "ecdsa_sign"),
        pytest.param("eddsa_sign", "wide-eddsa", marks=pytest.mark.extended),
        *in_full_on("wide-eddsa", "eddsa_keygen"),
        *in_full_on("wide-eddsa-ladder", "eddsa_sign"),
        *in_full_on("wide-eddsa-turbo", "eddsa_sign"),
        *in_full_on("wide", *OTHERS),
        *in_full_on("wide-split", *OTHERS, "ecdsa_sign"),
        *in_full_on("wide-turbo", *OTHERS, "ecdsa_sign"),
        *in_full_on("wide-xdh", "xdh"),
        *in_full_on("wide-kummer", "kummer_mul"),
    ],
)
def test_an_operation_on_a_secret(probed, op, name, blinded):
    core = probed(name)
    found = verdicts(core, op, blinded)
    assert_none_escapes(found, harmless=in_zero_test(core, found))


def of_blinded(core, job):
    job = job | {"random": "ab" * 32}
    return of_job(core, read_job(core.build, job), expected(core.curve, job))


@pytest.mark.full
def test_a_key_of_zero_gets_past_its_check_only_by_a_flip_in_it(probed):
    core = probed("wide")
    found = of_blinded(core, {"op": "keygen", "d": "0x0"})
    passed = {place for place, verdict in found.items() if verdict is not Verdict.DETECTED}
    assert passed and passed <= in_zero_test(core, found)


@pytest.mark.full
def test_a_nonce_of_zero_never_signs(probed):
    core = probed("wide")
    found = of_blinded(core, {"op": "ecdsa_sign", "d": "0x1234", "k": "0x0", "digest": "a5" * 32})
    assert set(found.values()) == {Verdict.DETECTED}


@pytest.mark.full
@pytest.mark.parametrize("name", ["wide", "wide-split"])
def test_a_compressed_key_whose_root_runs_beside_the_ladder(probed, name):
    core = probed(name)
    [case] = sound_jobs(core.build, "ecdh", 1, True, 1, "ecdh_compressed")
    assert_none_escapes(of_job(core, *case))


@pytest.mark.full
@pytest.mark.parametrize(("op", "name"), on("wide", "add", "check_key"))
def test_a_public_operation(probed, op, name):
    assert_none_escapes(verdicts(probed(name), op, False))


def of_verification(core, job, is_valid):
    right = expected(core.curve, job)
    assert right == {"status": "ok", "valid": is_valid}
    return of_job(core, read_job(core.build, job), right)


@pytest.mark.full
@pytest.mark.parametrize("is_valid", [True, False], ids=["good", "bad"])
@pytest.mark.parametrize(
    ("op", "name"),
    [
        *product(["ecdsa_verify"], ["wide", "small-turbo"]),
        *product(["eddsa_verify"], ["wide-eddsa", "wide-eddsa-turbo"]),
    ],
)
def test_either_verdict_on_a_signature(probed, op, name, is_valid):
    core = probed(name)
    good, *_ = edge_jobs(core.curve, op)
    signed = "digest" if "digest" in good else "message"
    job = good if is_valid else good | {signed: "a5" + good[signed]}
    assert_none_escapes(of_verification(core, job, is_valid))


@pytest.mark.full
@pytest.mark.parametrize("flaw", ["of small order", "off the curve"])
def test_a_forgery_under_a_bad_key(probed, flaw):
    """The multiples do not matter under such a key, so fewer flips show."""
    core = probed("wide-eddsa")
    scheme = scheme_of(core.curve)
    keys = {
        "of small order": scheme.encode(scheme.small_order_points[1]),
        "off the curve": next(y for y in map(scheme.string, count()) if scheme.decode(y) is None),
    }
    found = of_verification(core, forgery(scheme, Random(1), keys[flaw]), False)
    assert set(found.values()) == {Verdict.DETECTED, Verdict.NO_EFFECT}
