"""Random formulas, compiled and run on the simulated hardware, equal their direct evaluation."""

import pytest
from compiler.random_formulas import MACHINES, random_formula
from validate.subjects import campaign_size

from coxrower import Core
from coxrower_basegen.validate.model import check_run


def check(machine, seeds):
    with Core(random_formula(machine, 0, statements=1).build) as core:
        unfit = 0
        for seed in seeds:
            if custom := random_formula(machine, seed):
                assert_agrees(core, custom, seed)
            unfit += not custom
    print(machine, len(seeds) - unfit, "agree")
    assert unfit < 0.2 * len(seeds)


def assert_agrees(core, custom, seed):
    core.load(custom.build)
    for inputs in custom.trial_inputs(2, seed):
        reply = custom.run(core, inputs)
        outcome, outputs = custom.expected(inputs)
        assert (reply.outcome, reply.outputs) == (outcome, tuple(outputs.values())), seed
    assert check_run(custom.build, "formula", list(inputs.values())).cycles == reply.cycles, seed


@pytest.mark.parametrize("machine", MACHINES)
def test_random_formulas(machine):
    check(machine, range(10))


@pytest.mark.full
@pytest.mark.parametrize("machine", MACHINES)
def test_many_random_formulas(machine):
    check(machine, range(10, 10 + campaign_size(600)))
