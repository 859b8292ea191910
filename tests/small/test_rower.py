"""Microcode that takes a multiplexed Rower to the limits of its widths, and its guards."""

from dataclasses import replace

import pytest
from hardening.subjects import good_jobs, start
from small.subjects import ROWERS, farthest_moduli, toy_build

from coxrower.host.driver import Driver
from coxrower.measure import probe
from coxrower.measure.probe import ProbedCore
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.image import Image
from coxrower_basegen.image.own_moduli import shape_with
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.designs import SMALL
from coxrower_basegen.machine.isa import Instruction, Opcode, Target
from coxrower_basegen.machine.moduli import centred
from coxrower_basegen.machine.registers import StatusBit

START = isa.ENTRIES * isa.ENTRY_WORDS
FACTOR, RIGHT = SMALL.constant_base + 1, SMALL.constant_base + 2
SETTLED = {"first": True, "pause": 15, "base": 1}


def is_zero_after(shape, terms, factors, right):
    """Whether the core finds that the terms add up to `right`, modulo each of the second base."""
    machine = shape.machine
    code = [
        Instruction(Opcode.ENTER, extra=1, a=START, b=shape.timing.turns - 1),
        *[Instruction()] * (START - 1),
        Instruction(Opcode.PICK, a=FACTOR, b=FACTOR, target=Target.REGISTER, **SETTLED),
        replace(terms[0], first=True),
        *terms[1:-1],
        replace(terms[-1], d=1, target=Target.REGISTER, pause=15),
        Instruction(
            Opcode.SUBTRACT, a=1, b=RIGHT, d=machine.outcome_base, target=Target.FLAG, **SETTLED
        ),
        Instruction(Opcode.HALT),
    ]
    rows = shape.offsets_constant, factors, list(map(centred, right, shape.moduli[1]))
    constants = tuple(tuple(word % (1 << 34) for word in own) for own in zip(*rows, strict=True))
    image = Image(shape, (tuple(map(machine.encode, code)),), (), constants, ((),) * len(constants))
    bus = Simulator.start(shape)
    driver = Driver(bus)
    driver.load(image)
    driver.start(0, [], 1)
    outcome = driver.finish(0, 1, 10_000).outcome
    bus.close()
    return outcome == 1


@pytest.mark.parametrize("rowers", ROWERS)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_longest_sum_of_the_largest_words_under_the_largest_offsets(rowers, sign):
    shape = shape_with(replace(SMALL, multiplexed_rowers=rowers), farthest_moduli(8))
    word, count = shape.word_bound, SMALL.most_terms
    terms = [Instruction(Opcode.MULTIPLY, b=FACTOR, base=1, negate=sign < 0, twice=True)] * count
    assert is_zero_after(shape, terms, [word, -word] * 4, [2 * sign * count * word**2] * 8)


@pytest.mark.parametrize("rowers", ROWERS)
def test_the_zero_test_sees_every_modulus(rowers):
    shape = shape_with(replace(SMALL, multiplexed_rowers=rowers), farthest_moduli(8))
    terms = [Instruction(Opcode.ADD, b=FACTOR, base=1)] * 2
    for wrong in range(8):
        assert not is_zero_after(shape, terms, [5] * 8, [20 + (i == wrong) for i in range(8)])
    assert is_zero_after(shape, terms, [5] * 8, [20] * 8)


@pytest.mark.parametrize("limit", [16, 32])
def test_the_widths_hold_what_the_bounds_allow(limit):
    """Each fold's high part must fit its multipliers."""
    shape = shape_with(replace(SMALL, most_moduli=limit), farthest_moduli(limit))
    assert 2 * shape.word_bound < 1 << 34
    assert shape.accumulator_bound >> shape.width < 1 << 17
    assert shape.folded_bound(shape.accumulator_bound) - (1 << 32) <= shape.word_bound


@pytest.fixture
def running():
    with ProbedCore(toy_build(2, table_words=768)) as core:
        entry, cycles = start(core, good_jobs(core, "mul", 1)[0])
        core.driver.bus.idle(cycles // 2)
        yield core, entry


@pytest.mark.extended
def test_no_flip_changes_a_modulus_unnoticed(running):
    core, _ = running
    core.save()
    for state in core.state("rowers_0.takesOffsets_*"):
        core.flip(state, 0)
        core.driver.bus.idle(20)
        assert StatusBit.ALARM in core.driver.status(), state.path
        core.restore()


@pytest.mark.extended
def test_a_sum_that_is_spoilt_in_its_ram_fails_the_check_of_the_result(running):
    core, entry = running
    for _ in range(50):
        core.flip(core.bank(probe.ROWER_SUMS, 0)[0], 3, word=1)
        core.driver.bus.idle(1)
    assert StatusBit.ALARM not in core.driver.status()
    reply = core.finish(entry)
    assert (reply.status(), any(reply.outputs)) == ("fault", False)
