"""Reductions save their products with a constant where they share factors."""

import pytest

from coxrower.custom import compile_formula
from coxrower.formula import Field, repeat
from coxrower_basegen.compiler import passes
from coxrower_basegen.compiler.ir.program import all_tasks
from coxrower_basegen.compiler.listing import loops
from coxrower_basegen.language.field import rescaled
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


def test_no_slot_is_taken_for_a_state_that_later_reductions_must_still_read():
    """Four quick results would take all the slots, and wait for a slow one that needs a slot."""

    def formula(f, _):
        def step(_, state):
            *quick, slow = state
            late = slow**8
            return [*(each**4 for each in quick), sum((late * each) ** 2 for each in quick)]

        start = [f.element(name, Field(1009)) for name in "abcde"]
        f.output("y", sum(repeat(3, start, step)))

    assert Opcode.PICK not in terms(compile_formula(formula, **FAST))


def test_a_reduction_takes_no_more_terms_than_the_accumulator_has_room_for():
    def formula(f, _):
        x, y = f.element("x", Field(1009)), f.element("y", Field(1009))
        values = [y + offset for offset in range(1, 21)]
        f.output("z", sum(rescaled(sum(x * each for each in values[i:])) for i in range(3)))

    compiled = compile_formula(formula, design="turbo", rowers=2, width=16).build.compiled
    longest = max(task.cycles for task in all_tasks(compiled.program))
    assert longest <= compiled.image.shape.machine.most_terms
