"""Formulas that a pass once compiled wrongly, or not at all. Each runs on the hardware."""

import pytest
from binary.toys import POLYNOMIAL

from coxrower import Core
from coxrower.custom import compile_formula
from coxrower.formula import Field, follow, repeat, select, swap
from coxrower_basegen.validate.model import check_run

TOY, TURBO = {"design": "paper", "rowers": 2, "width": 16}, {"design": "turbo"}
SMALL, GF16 = Field(1009), Field(POLYNOMIAL)


def outputs(formula, options, *jobs):
    """The model checks each read's timing on the way."""
    custom = compile_formula(formula, "P-192", **options)
    with Core(custom.build) as core:
        replies = [custom.run(core, inputs).outputs for inputs in jobs]
    for inputs in jobs:
        check_run(custom.build, "formula", custom.own.operands(inputs))
    return replies


def test_a_small_factor_beside_a_constant():
    def formula(f, _):
        x, y = f.element("x", SMALL), f.element("y", SMALL)
        f.output("z", (3 * x + 5) * y)

    assert outputs(formula, TOY, {"x": 2, "y": 7}) == [(77,)]


@pytest.mark.parametrize(("field", "options"), [(SMALL, TOY), (SMALL, TURBO), (GF16, {})])
def test_a_second_swap_reads_the_loops_flag_before_it_changes(field, options):
    def formula(f, _):
        x, y, k = f.element("x", field), f.element("y", field), f.number("k", 2)

        def step(_, state):
            flag, *pair = state
            return ~flag, *swap(flag, *swap(k.bit(0), *pair))

        f.output("x", repeat(1, (k.bit(1), x, y), step)[1])

    jobs = ({"x": 2, "y": 3, "k": k} for k in range(4))
    assert outputs(formula, options, *jobs) == [(2,), (3,), (3,), (2,)]


def test_the_next_rounds_digits_wait_until_this_rounds_are_read():
    p = 2**127 - 1

    def formula(f, _):
        x, n = f.element("x", Field(p)), f.number("n", 127)

        def step(_, state):
            x, n = state
            return x * x, n ^ x.to_number()

        f.output("n", repeat(3, (x, n), step)[1])

    x = 3**80
    assert outputs(formula, TURBO, {"x": x, "n": 0}) == [(x ^ x**2 % p ^ x**4 % p,)]


@pytest.mark.parametrize("walks", [False, True])
def test_one_register_of_a_second_swap_is_also_the_new_state(walks):
    def formula(f, _):
        x, y, k = f.element("x", GF16), f.element("y", GF16), f.number("k", 2)

        def step(state):
            first = swap(k.bit(0), *state)
            left, right = swap(k.bit(1), *first)
            return first[0].reduced(), left * right

        ends = (
            follow("s", (x, y), {"s": step}) if walks else repeat(1, (x, y), lambda _, s: step(s))
        )
        f.output("x", ends[0])
        f.output("y", ends[1])

    jobs = ({"x": 2, "y": 3, "k": k} for k in range(4))
    assert outputs(formula, {}, *jobs) == [(2, 6), (3, 6), (2, 6), (3, 6)]


def test_a_bit_is_not_fetched_before_its_number_is_computed():
    def formula(f, _):
        n, k = f.number("n", 32), f.number("k", 32)

        def step(counter, state):
            flag, n = state
            n = (n ^ k).plus(k, 32, when=flag)
            return counter.bit_of(n), n

        f.output("n", GF16(repeat(2, (n.bit(0), n), step)[1]))

    assert outputs(formula, {}, {"n": 0, "k": 2}, {"n": 2, "k": 2}) == [(2,), (2,)]


@pytest.mark.parametrize(("field", "options"), [(SMALL, TOY), (SMALL, TURBO), (GF16, {})])
def test_a_walk_whose_result_is_never_used(field, options):
    def formula(f, _):
        x = f.element("x", field)
        unused = follow("ss", x, {"s": lambda s: s * s})
        f.output("x", repeat(2, (x, unused), lambda _, s: (s[0] * s[0], s[1] * s[0]))[0])

    assert outputs(formula, options, {"x": 2}) == [(3 if field.binary else 16,)]


def test_an_early_round_makes_only_one_register_of_a_swap():
    def formula(f, _):
        x, y, k = f.element("x", SMALL), f.element("y", SMALL), f.number("k", 2)

        def step(_, state):
            _, x, y, z, flag = state
            a, b = swap(k.bit(0), y, x)
            return z, select(flag, a, a), z, swap(k.bit(1), b, a)[1].reduced(), flag

        f.output("z", repeat(5, (x, x, y, y, k.bit(0)), step)[3])

    def in_python(k, x=2, y=3, z=3):
        for _ in range(5):
            a, b = (x, y) if k & 1 else (y, x)
            x, y, z = a, z, b if k & 2 else a
        return (z,)

    jobs = ({"x": 2, "y": 3, "k": k} for k in range(4))
    assert outputs(formula, TURBO, *jobs) == list(map(in_python, range(4)))


def test_logic_on_negated_flags():
    def formula(f, _):
        k = f.number("k", 2)
        a, b = k.bit(0), k.bit(1)
        for name, flag in zip("wxyz", (a ^ ~b, ~a ^ ~b, a & ~a, ~a | a), strict=True):
            f.output(name, flag)

    wanted = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 1, 0, 1), (1, 0, 0, 1)]
    assert outputs(formula, TOY, *({"k": k} for k in range(4))) == wanted
