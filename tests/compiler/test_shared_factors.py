"""Reductions save their products with a constant where they share factors."""

import pytest

from coxrower.custom import compile_formula
from coxrower.formula import Field, repeat
from coxrower_basegen.compiler import passes
from coxrower_basegen.compiler.listing import loops
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.validate.model import check_run

FAST = {"rowers": 3, "width": 20}
# Each with the instructions that it saves in a base.
STEPS = {
    "one factor": (lambda a, b, c: (a * b, a * c, a * a), 2),
    "doubled": (lambda a, b, c: (a * b, 2 * (a * c), -(a * a)), 2),
    "two factors": (lambda a, b, c: (a * b + c * c, b * c - a * c, a * b - b * c), 1),
    "a larger factor": (lambda a, b, c: (a * b, a * c, 5 * (a * a)), 1),
    "nothing in common": (lambda a, b, c: (a * a, b * b, c * c), 0),
}


def compiled(step, power=2):
    def formula(f, _):
        start = [f.element(name, Field(1009)) for name in "abc"]
        ends = repeat(3, start, lambda _, state: [each**power for each in step(*state)])
        for name, value in zip("xyz", ends, strict=True):
            f.output(name, value)

    return compile_formula(formula, **FAST)


def terms(custom):
    [loop] = loops(custom.build.compiled, "formula")
    return [term.opcode for task in loop.body.tasks for term in task.terms]


@pytest.mark.parametrize(("step", "saved"), STEPS.values(), ids=STEPS)
def test_fewer_instructions_give_the_same_values(step, saved, monkeypatch):
    custom, inputs = compiled(step), {"a": 5, "b": 1008, "c": 77}
    results = check_run(custom.build, "formula", list(inputs.values())).results
    assert [results[i] for i in range(3)] == list(custom.expected(inputs)[1].values())
    assert Opcode.PICK not in terms(custom), "the state is still computed in place"
    monkeypatch.setattr(passes, "share_factors", lambda program, _: program)
    assert len(terms(compiled(step))) - len(terms(custom)) == 2 * saved


def test_reductions_that_overwrite_the_state_keep_their_products_apart():
    assert Opcode.PICK not in terms(compiled(STEPS["one factor"][0], power=1))


def test_a_reduction_takes_no_more_terms_than_the_accumulator_has_room_for():
    def step(a, b, c):
        sums = [b + n * c for n in range(3, 19)]

        def long(offset):
            return sum(a * sums[i] for i in range(offset, 16))

        def short(offset):
            return sum(a * (each + offset) for each in sums)

        return long(0) + 3 * short(1) + 5 * short(2), long(1) + 3 * short(3), a * c + 5 * short(4)

    [loop] = loops(compiled(step).build.compiled, "formula")
    assert 16 <= max(task.cycles for task in loop.body.tasks) <= loop.machine.most_terms
