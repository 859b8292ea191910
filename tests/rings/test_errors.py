"""What a ring refuses while it is compiled."""

import pytest

from coxrower import InputError
from coxrower.custom import compile_formula
from coxrower.formula import Field, FormulaError, invert, repeat, select
from coxrower_basegen.machine.designs import TURBO
from coxrower_basegen.machine.growth import grown, growth_for
from coxrower_basegen.machine.shape import Shape


def doubled(x, times):
    for _ in range(times):
        x = 16 * x
    return x


@pytest.mark.parametrize(
    ("compute", "cause"),
    [
        (lambda f, x: f.ring(10), "must be odd and at least 3, and 0xa is not"),
        (lambda f, x: f.ring(1), "must be odd and at least 3"),
        (lambda f, x: f.ring(-3), "cannot be negative"),
        (lambda f, x: f.ring(x), "a number is needed here, not an element of a ring"),
        (lambda f, x: f.ring(f.number("m", 4097)), "at most 4,096 bits, not 4,097"),
        (lambda f, x: Field(15), r"must be a prime, and 15 is not: use f.ring\(\)"),
        (lambda f, x: x + f.ring(15)(1), r"cross with ring\(x.to_number\(\)\)"),
        (lambda f, x: Field(7)(3) * x, r"cross with ring\(x.to_number\(\)\)"),
        (lambda f, x: select(x.is_zero(), x, Field(7)(3)), "of this ring is needed"),
        (lambda f, x: invert(x), "what is inverted"),
        (lambda f, x: x**-1, r"use power\(\)"),
        (lambda f, x: x < 3, r"take .to_number\(\)"),
        (lambda f, x: repeat(9, x, lambda _, y: y + y), r"overflows the bases: call .reduced\(\)"),
        (lambda f, x: 2 * doubled(x, 9), r"overflows the bases: call .reduced\(\)"),
    ],
)
def test_the_error_names_the_cause_and_the_users_line(compute, cause):
    def formula(f, _):
        f.output("y", compute(f, f.element("x", f.ring(f.number("n", 190)))))

    with pytest.raises(FormulaError, match=f"test_errors.py:[0-9]+: .*{cause}"):
        compile_formula(formula, rowers=7, width=33)


def test_an_element_that_one_product_cannot_bring_below_the_modulus():
    def formula(f, _):
        x = select(f.number("k", 1).bit(0), f.ring(2**180 + 1).one, 2)
        f.output("y", doubled(x, 13))

    with pytest.raises(FormulaError, match=r"overflows the bases.* a ring's limbs of 226 bits"):
        compile_formula(formula, rowers=7, width=33)


def test_bases_that_are_too_small_for_a_limb():
    with pytest.raises(FormulaError, match="too small for a ring: give more --rowers"):
        compile_formula(lambda f, _: f.output("y", f.ring(15)(1)), rowers=2, width=16)


def test_the_longest_addresses_leave_no_room_to_count_the_longest_extension():
    machine = grown(TURBO, growth_for(TURBO, {"work": 1024}))
    assert len(Shape(machine, 32, 33).groups) == machine.largest("extra") + 1
    with pytest.raises(InputError, match="too many Rowers for all those memories"):
        Shape(machine, 33, 33)
