"""Time, instructions and the bus say nothing about a secret, and blinding changes the data."""

import json

import pytest
from hardening.inside import main_loop
from hardening.subjects import (
    KEY_OPS,
    SECRET_OPS,
    TURBO_OPS,
    answer,
    good_jobs,
    on_each_design,
    start,
)

from coxrower import InputError
from coxrower.host.jobs import read_job
from coxrower.measure import probe
from coxrower_basegen.machine.isa import ENTRY_WORDS
from coxrower_basegen.machine.registers import OUTCOME_SHIFT, Register
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_reference.cases import edge_jobs
from coxrower_reference.expected import OPS_WITH_BLINDING, expected

SEQUENCE = (
    probe.INSTRUCTION,
    probe.INSTRUCTION_ADDRESS,
    probe.INSTRUCTION_TICK,
    probe.INSTRUCTION_WORKING,
)
SECRET_ADDRESSES = (probe.ISSUED_STEP, probe.ROWER_CONTROL)  # with the swaps and the table rows
POLLS = 200


def observe(core, job):
    """The hash of every cycle up to the interrupt, and what a polling host sees."""
    bus = core.driver.bus
    entry, cycles = start(core, job)
    core.trace_hash()
    gap = cycles // POLLS - 2
    polls = bus.ask([f"r {Register.STATUS:x}", f"r {Register.CYCLES:x}\ni {gap:x}"] * (POLLS - 1))
    assert bus.await_interrupt(cycles)
    trace = core.trace_hash()
    assert not any(status >> OUTCOME_SHIFT for status in polls[::2])
    return trace, tuple(polls), core.finish(entry).cycles


def reaches_the_core(core, job):
    try:
        return read_job(core.build, job).entry
    except InputError:
        return None


def assert_one_trace_per_entry(core, op, edges):
    """Edge cases too: scalars of 0 and all ones, infinity, and inputs that are refused."""
    core.trace(*SEQUENCE, *probe.BUS_OUTPUTS)
    jobs = good_jobs(core, op, 2) + (edge_jobs(core.curve, op)[:edges] if edges != 0 else [])
    if op in OPS_WITH_BLINDING:
        blinded = [job | {"random": f"{index:02x}"} for index, job in enumerate(jobs)]
        jobs = [job | {"random": False} for job in jobs] + blinded
    seen = {}
    for job in jobs:
        if entry := reaches_the_core(core, job):
            seen.setdefault(entry, {})[json.dumps(job)] = observe(core, job)
    assert len(seen[op]) > 1
    for entry, observations in seen.items():
        assert len(set(observations.values())) == 1, entry
    traces = {trace for observations in seen.values() for trace, *_ in observations.values()}
    assert len(traces) == len(seen), "the hash cannot tell one entry from another"


@pytest.mark.parametrize(("op", "name"), on_each_design(*SECRET_OPS, "add", "ecdsa_verify"))
def test_traces_do_not_depend_on_the_inputs(probed, op, name):
    assert_one_trace_per_entry(probed(name), op, edges=8)


@pytest.mark.parametrize(
    ("name", "op"),
    [
        *(("curve25519", "xdh"), ("kummer127", "kummer_mul")),
        *(("wide-eddsa", op) for op in ("eddsa_keygen", "eddsa_sign", "eddsa_verify")),
    ],
)
def test_traces_of_the_other_ladders(probed, name, op):
    assert_one_trace_per_entry(probed(name), op, edges=0)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "op"),
    [
        *(("brainpool256", op) for op in (*SECRET_OPS, "add", "ecdsa_verify")),
        *(("wide-turbo", op) for op in TURBO_OPS),
        *(("wide-ladder", op) for op in KEY_OPS),
        *(("cofactor", "ecdh"), ("curve25519", "xdh"), ("kummer127", "kummer_mul")),
    ],
)
def test_traces_of_every_edge_case(probed, name, op):
    assert_one_trace_per_entry(probed(name), op, edges=None)


@pytest.mark.parametrize(("op", "scalar"), [("mul", "k"), ("keygen", "d")])
def test_the_trace_shows_what_does_depend_on_the_scalar(core, op, scalar):
    """The control. The Rowers' addresses follow a ladder's swaps and a comb's digits."""
    core.trace(probe.ROWER_CONTROL)
    first, second = ({"op": op, scalar: value, "random": False} for value in (0x12344, 0x12345))
    assert observe(core, first) == observe(core, first) != observe(core, second)


def test_the_trace_shows_each_pipeline_s_instructions(core):
    """The control. The changed bit is in the idle word after the entry's jump, and does nothing."""
    core.trace(*SEQUENCE)
    job, machine = {"op": "keygen", "d": 5, "random": False}, core.build.shape.machine
    seen = {observe(core, job)}
    for code in core.state(probe.CODE):
        for bit in machine.layout["negate"][0], code.bits - 1:  # and the parity
            core.flip(code, bit, ENTRY["keygen"].number * ENTRY_WORDS + 1)
        seen.add(observe(core, job))
    assert len(seen) == 1 + machine.pipelines


def loop_samples(core, job):
    """The addresses' hash and the register RAMs, from the middle of the ladder or comb."""
    entry, _ = start(core, job)
    loop = main_loop(core.build, entry)
    core.driver.bus.idle(loop.start + len(loop) // 4)
    core.trace_hash()
    core.driver.bus.idle(len(loop) // 2)
    swaps, rams = core.trace_hash(), core.peek(core.state(probe.ROWER_RAMS["a"]))
    core.finish(entry)
    return swaps, rams


def blinded_twice(core, op):
    core.trace(*SECRET_ADDRESSES)
    [job] = good_jobs(core, op, 1)
    one, other = (job | {"random": random} for random in ("01", "02"))
    assert answer(core, one) == answer(core, other) == expected(core.curve, job)
    sample = loop_samples(core, one)
    assert sample == loop_samples(core, one)
    return sample, loop_samples(core, other)


@pytest.mark.parametrize(
    ("op", "name"),
    [
        *on_each_design(*SECRET_OPS),
        ("eddsa_sign", "wide-eddsa"),
        ("eddsa_sign", "wide-eddsa-ladder"),
    ],
)
def test_blinding_changes_the_scalar_and_the_data(probed, op, name):
    (swaps, rams), (other_swaps, other_rams) = blinded_twice(probed(name), op)
    assert swaps != other_swaps
    assert all(rams[path] != other_rams[path] for path in rams)


@pytest.mark.parametrize(("name", "op"), [("wide-xdh", "xdh"), ("wide-kummer", "kummer_mul")])
def test_without_an_order_the_swaps_and_the_coordinates_are_blinded(probed, name, op):
    core = probed(name)
    (swaps, rams), (other_swaps, other_rams) = blinded_twice(core, op)
    assert swaps != other_swaps
    assert all(rams[path] != other_rams[path] for path in rams)
