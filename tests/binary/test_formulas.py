"""A user's formulas in a binary field."""

import pytest
from binary.toys import NORMAL, POLYNOMIAL
from hypothesis import given, settings
from hypothesis import strategies as st

from coxrower import Core, InputError, load_curve
from coxrower.custom import compile_formula
from coxrower.formula import Field, for_bits, invert, ladder, power, select, square_root, subroutine

FIELDS = [POLYNOMIAL, NORMAL, load_curve("B-163").field]
STEPS = {
    "add": lambda x, y: x + y,
    "subtract": lambda x, y: 1 - x - y,
    "multiply": lambda x, y: x * y,
    "square": lambda x, y: x * x,
    "powers": lambda x, y: x**8 + y**3 + (x * y) ** (1 << 200),
    "constant": lambda x, y: x.field(3) * x + x.field(5),
    "invert": lambda x, y: invert(x),
    "root": lambda x, y: square_root(x),
    "power": lambda x, y: power(x, 11),
    "select": lambda x, y: select(x.equals(y), 1, x),
    "convert": lambda x, y: x.field(x.to_number() + y.to_number()),
    "call": subroutine(lambda x, y: x * y + x),
    "bits": lambda x, y: for_bits(y.to_number(), x, lambda bit, s: select(bit, s * s, s + y)),
    "ladder": lambda x, y: ladder(x.to_number(), x, y, lambda p, q: (p * p + 1, p * q))[0],
}


def compiled(field, body):
    def formula(f, curve):
        own = Field(field)
        f.output("result", body(f.element("x", own), f.element("y", own)))

    return compile_formula(formula, radix=2 if field == NORMAL else None)


def assert_like_sage(custom):
    with Core(custom.build) as core:
        assert custom.compare(core, {}, 3, 1, lambda *_: None).mismatches == []


@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_each_step(field):
    assert_like_sage(compiled(field, lambda x, y: sum(step(x, y) for step in STEPS.values())))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(FIELDS[:2]),
    st.lists(st.tuples(st.sampled_from(list(STEPS)), *[st.integers(0, 3)] * 2), max_size=10),
)
def test_random_formulas(field, program):
    def body(*values):
        for name, *places in program:
            values = STEPS[name](*(values[place % len(values)] for place in places)), *values
        return values[0] + values[1]

    assert_like_sage(compiled(field, body))


def test_one_is_all_ones_in_a_normal_basis():
    custom = compiled(NORMAL, lambda x, y: x * 1 + 1 + y * y.field.one)
    with Core(custom.build) as core:
        assert custom.run(core, {"x": 0b00110, "y": 0b00011}).outputs == (0b11010,)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda x, y: 2 * x, "2 could be a sum of ones or a bit string"),
        (lambda x, y: x + x.field(16), "0x10 is not a string of 4 bits"),
        (lambda x, y: Field(7)(x.to_number()), "cannot share a core"),
        (lambda x, y: Field(NORMAL)(x.to_number()), "cannot share a core"),
    ],
)
def test_mistakes(body, cause):
    with pytest.raises(InputError, match=cause):
        compiled(POLYNOMIAL, body)
