"""The defences, on the datapath of a binary field."""

from fnmatch import fnmatchcase

import pytest
from hardening.inside import main_loop
from hardening.subjects import abort, answer, await_wipe, build_of, good_jobs, reset, start
from hardening.test_alarms import STACK_TOP_BITS, assert_ends_as_a_fault, is_alarmed
from hardening.test_constant_time import assert_one_trace_per_entry

from coxrower.measure import probe
from coxrower.measure.experiments import of_operation
from coxrower.measure.fault_report import Verdict
from coxrower.measure.fault_sites import conversion_cycles
from coxrower.measure.fault_trials import judge
from coxrower.measure.faults import fault_campaign
from coxrower.measure.leakage import leakage_test
from coxrower.measure.sound_jobs import sound_jobs
from coxrower_basegen.machine.isa import Target, Unit
from coxrower_reference.expected import expected
from coxrower_reference.weierstrass import compression_bit

STAGES = "operand? parity? digit linear combined multiplier_* accumulator written finished"
ELEMENTS = [f"field.{name}" for name in STAGES.split()]


@pytest.fixture(params=["B-163", pytest.param("c2onb191v4", marks=pytest.mark.full)])
def core(request, probed):
    return probed(request.param)


@pytest.mark.parametrize("op", ["mul", "ecdh"])
def test_traces_do_not_depend_on_the_inputs(core, op):
    assert_one_trace_per_entry(core, op, edges=8)


@pytest.mark.parametrize("ending", [None, abort, reset], ids=["done", "abort", "reset"])
def test_nothing_of_a_job_remains(core, ending):
    states = core.state(probe.FIELD, probe.NUMBERS, probe.FLAGS)
    reset(core)
    await_wipe(core)
    blank = core.peek(states)
    _, cycles = start(core, *good_jobs(core, "ecdh", 1, blinded=True))
    core.driver.bus.idle(cycles * 3 // 4)
    during = core.peek(states)
    assert all(during[path] != blank[path] for path in probe.FIELD_RAMS.values())
    if ending:
        ending(core)
        await_wipe(core)
    else:
        assert core.driver.bus.await_interrupt(cycles)
    assert core.peek(states) == blank


def test_every_register_but_the_elements_raises_the_alarm(core):
    _, cycles = start(core, *good_jobs(core, "keygen", 1))
    core.driver.bus.idle(cycles // 3)
    core.save()
    for state in core.state("*", without=(*ELEMENTS, "*.words", "*.read_data", "*.registerValue")):
        bits = STACK_TOP_BITS if fnmatchcase(state.path, probe.CALL_STACK) else state.bits
        for bit in {0, bits - 1}:
            core.flip(state, bit)
            assert is_alarmed(core), (state.path, bit)
            assert_ends_as_a_fault(core)
            core.restore()


@pytest.mark.parametrize("pattern", probe.FIELD_RAMS.values())
def test_a_damaged_register_raises_the_alarm(core, pattern):
    [ram], (_, cycles) = core.state(pattern), start(core, *good_jobs(core, "keygen", 1))
    core.driver.bus.idle(cycles // 3)
    for word in range(ram.words):
        core.flip(ram, ram.bits - 1, word)  # the parity alone, which no formula can notice
    assert core.driver.bus.await_interrupt(cycles)
    assert is_alarmed(core)


@pytest.mark.parametrize(
    ("op", "blinded"), [("mul", False), ("keygen", True), ("add", False), ("check_key", False)]
)
def test_no_spoilt_value_gets_out(core, op, blinded):
    """The lowest bit is spoilt in each value outside the ladder, also in that of compression."""
    [(request, right)] = sound_jobs(core.build, op, 1, blinded, 1)
    entry, timing, [result] = request.entry, core.build.shape.timing, core.state(probe.FIELD_RESULT)
    bit = compression_bit(core.curve, int(right["x"], 16), int(right["y"], 16))
    core.start(entry, request.inputs)
    issues = core.watch_issues(core.build.compiled.scheduled_cycles(entry))
    core.finish(entry)
    short, now, verdicts = set(conversion_cycles(core.build, entry)), 0, []
    core.start(entry, request.inputs)
    for cycle, _, step in issues:
        is_value = step.opcode.unit is Unit.ROWERS and step.target is not Target.NOWHERE
        if is_value and cycle + timing.select in short:
            core.driver.bus.idle(cycle + timing.stored - 1 - now)
            now = cycle + timing.stored - 1
            core.save()
            core.flip(result, 0)
            reply = core.finish(entry, outputs=3)
            assert reply.status() != "ok" or reply.outputs[2] == bit, cycle
            pair = type(reply)(reply.outcome, reply.outputs[:2], reply.cycles)
            verdicts.append((judge(core.build, request, right, pair), cycle))
            core.restore()
    assert [cycle for verdict, cycle in verdicts if verdict is Verdict.WRONG] == []
    assert sum(verdict is Verdict.DETECTED for verdict, _ in verdicts) > len(verdicts) / 3


def test_a_ladder_that_collapses_is_no_infinity(core):
    [job] = good_jobs(core, "mul", 1)
    entry, _ = start(core, job)
    loop = main_loop(core.build, entry)
    core.driver.bus.idle(loop[len(loop) // 2])
    elements = core.state("field.accumulator")
    for _ in range(3 * len(loop) // core.curve.bits):
        for state, value in zip(elements, core.peek(elements).values(), strict=True):
            for bit in (bit for bit in range(state.bits) if value >> bit & 1):
                core.flip(state, bit)
        core.driver.bus.idle(1)
    assert core.finish(entry).status() == "fault"
    assert answer(core, job) == expected(core.curve, job)


def test_a_campaign_finds_no_wrong_result():
    report = fault_campaign(build_of("B-163"), "ecdh", 200, 1, blinded=True)
    assert report.escapes == []
    assert report.by_block["binary field's datapath"].detected > 20


@pytest.mark.parametrize(("blinded", "traces"), [(False, 30), (True, 100)])
def test_only_an_unblinded_ladder_leaks(blinded, traces):
    experiment = of_operation(build_of("B-163"), "keygen", blinded, {}, 1, False)
    assert bool(leakage_test(experiment, traces, 1).leaking) != blinded
