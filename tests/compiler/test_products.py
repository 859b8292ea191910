"""Products of numbers are exact on every core, and the Rowers make them where there are any."""

import pytest
from compiler.random_formulas import MACHINES

from coxrower import Core, InputError
from coxrower.custom import compile_formula
from coxrower.formula import Field, Number, repeat, subroutine
from coxrower_basegen.language import products
from coxrower_basegen.machine.designs import TOY_SHAPE

ORDER = 0xFFFFFFFF_00000000_FFFFFFFF_FFFFFFFF_BCE6FAAD_A7179E84_F3B9CAC2_FC632551  # of P-256


def compiled(machine, compute, lengths, **more):
    options, fields = MACHINES[machine]

    def formula(f, _):
        numbers = [f.number(name, bits) for name, bits in lengths.items()]
        for index, value in enumerate(compute(*numbers)):
            f.output(f"out{index}", value)
        f.report("fault", Field(fields[0])(numbers[0].resized(1) | 1).is_zero())  # picks the core

    return compile_formula(formula, **options | more)


def assert_computes(custom, wanted):
    with Core(custom.build) as core:
        replies = []
        for inputs in custom.trial_inputs(2, seed=1):
            replies.append(reply := custom.run(core, inputs))
            assert list(reply.outputs) == wanted(*inputs.values())
            assert list(custom.expected(inputs)[1].values()) == wanted(*inputs.values())
    assert len({reply.cycles for reply in replies}) == 1


@pytest.mark.parametrize("machine", MACHINES)
def test_products_are_pythons(machine):
    def compute(a, b, c):
        return [a * b, a * a, (a & 1) * c, c * ORDER, 1001 * b, (c << 32) * (a | 1 << 70)]

    assert_computes(compiled(machine, compute, {"a": 33, "b": 80, "c": 16}), compute)


@pytest.mark.parametrize("machine", ["turbo", "toy", "polynomial"])
def test_in_loops_and_subroutines(machine):
    def compute(a, b):
        times = subroutine(lambda x, y: x * y)

        def step(_, state):
            return (~(state * b) >> 32).resized(40)

        return [repeat(3, Number.constant(5, 40), step), times(times(a, b.resized(64)), a)]

    def wanted(a, b):
        state = 5
        for _ in range(3):
            state = (2**60 - 1 - state * b) >> 32
        return [state, a * b * a]

    assert_computes(compiled(machine, compute, {"a": 9, "b": 20}), wanted)


def test_factors_longer_than_the_bases_need_no_larger_core():
    def compute(a, b):
        return [a * b]

    custom = compiled("toy", compute, {"a": 100, "b": 200})
    assert custom.build.compiled.image.shape == TOY_SHAPE
    assert_computes(custom, compute)
    custom = compiled("fast", compute, {"a": 700, "b": 521}, rowers=None, width=None)
    assert custom.build.compiled.image.shape.rowers == 6
    assert_computes(custom, compute)


def test_a_factor_with_more_bits_than_a_loop_has_rounds(monkeypatch):
    def compute(a, b):
        return [a * b]

    monkeypatch.setattr(products, "MAX_LOOP_COUNT", 32)
    assert_computes(compiled("polynomial", compute, {"a": 70, "b": 75}), compute)


def test_a_product_has_the_bits_that_it_can_need():
    a, five = Number.constant(1, 10), Number.constant(5, 8)
    assert [(a * by).bits for by in (five, 5, a & 1, 1, 0)] == [18, 13, 10, 10, 1]
    with pytest.raises(InputError, match="from 0 to 65,536 bits, not 80,000"):
        Number.constant(1, 40_000) * Number.constant(1, 40_000)


@pytest.mark.parametrize(("machine", "most"), [("fast", 260), ("turbo", 260)])
def test_a_blinding_multiple_takes_a_few_hundred_cycles(machine, most):
    def cycles(compute):
        return compiled(machine, compute, {"r": 128}).build.compiled.scheduled_cycles("formula")

    assert cycles(lambda r: [r * ORDER]) - cycles(lambda r: [r.resized(384)]) < most
