"""The language's meaning on the simulated core, against plain Python integers."""

import random
from itertools import product
from math import prod

import pytest

from coxrower import Core
from coxrower.custom import compile_formula
from coxrower.formula import (
    Field,
    Number,
    for_bits,
    invert,
    ladder,
    power,
    repeat,
    select,
    square_root,
)

TOY = {"design": "paper", "rowers": 2, "width": 16}


def run_all(formula, cases, **shape):
    custom = compile_formula(formula, **shape)
    with Core(custom.build) as core:
        return [
            custom.run(core, dict(zip(custom.traced.inputs, case, strict=True))).outputs
            for case in cases
        ]


def test_numbers():
    def formula(f, _):
        a, b = f.number("a", 64), f.number("b", 33)
        results = a + b, a - b, b - a, a & b, a ^ b, a.resized(7), a.plus(b, 40, when=a.bit(63))
        tests = a < b, a <= b, a > b, a >= b, b.is_zero(), b < 1 << 40, select(a.bit(0), a, b)
        for index, value in enumerate(results + tests):
            f.output(str(index), value)

    cases = list(product([0, 1, 2**32, 2**33 - 1, 2**64 - 1], [0, 1, 2**32, 2**33 - 1]))
    assert run_all(formula, cases, **TOY) == [
        (
            *(
                a + b,
                (a - b) % 2**64,
                (b - a) % 2**64,
                a & b,
                a ^ b,
                a % 128,
                (a + b * (a >> 63)) % 2**40,
            ),
            *(a < b, a <= b, a > b, a >= b, b == 0, True, a if a % 2 else b),
        )
        for a, b in cases
    ]


def test_shifts():
    places = 0, 1, 32, 67

    def formula(f, _):
        a = f.number("a", 40)
        for each in places:
            f.output(str(each), a << each)

    cases = [(0,), (1,), (0xA5_8000_0001,), (2**40 - 1,)]
    assert run_all(formula, cases, **TOY) == [tuple(a << n for n in places) for (a,) in cases]


def test_a_mask_does_not_change_a_ladder_s_ends():
    p = 65521

    def formula(f, _):
        field, k, mask = Field(p), f.number("k", 3), f.number("mask", 4)
        low, high = ladder(k, field(1), field(3), lambda r, s: (r * r, r * s), mask=mask)
        f.output("low", low)
        f.output("high", high)

    cases = list(product(range(8), range(16)))
    assert run_all(formula, cases, **TOY) == [(3**k, 3 ** (k + 1)) for k, _ in cases]


@pytest.mark.parametrize("is_masked", [False, True])
def test_a_ladder_s_scalar_may_come_in_two_shares(is_masked):
    def formula(f, _):
        field, shares = Field(65521), (f.number("k0", 3), f.number("k1", 2))
        mask = f.number("mask", 4) if is_masked else None
        low, high = ladder(shares, field(1), field(3), lambda r, s: (r * r, r * s), mask=mask)
        f.output("low", low)
        f.output("high", high)

    cases = list(product(range(8), range(4), *[(0, 6, 9)] * is_masked))
    wanted = [(3 ** (k0 ^ k1), 3 ** ((k0 ^ k1) + 1)) for k0, k1, *_ in cases]
    assert run_all(formula, cases, **TOY) == wanted


def test_loops_over_bits():
    p = 65521

    def formula(f, _):
        field, k = Field(p), f.number("k", 33)
        x, one = f.element("x", field), field(1)
        f.output("plain", for_bits(k, one, lambda bit, y: y * y * select(bit, x, one)))
        low, high = ladder(k, one, x, lambda r, s: (r * r, r * s))
        f.output("low", low)
        f.output("high", high)
        f.output("fixed", power(x, 1000003))

    cases = list(product([0, 1, 2, 2**32, 0x1_5555_AAAA, 2**33 - 1], [0, 3, p - 1]))
    assert run_all(formula, cases, **TOY) == [
        (pow(x, k, p), pow(x, k, p), pow(x, k + 1, p), pow(x, 1000003, p)) for k, x in cases
    ]


@pytest.mark.parametrize("shape", [TOY, {}], ids=["Fermat", "division steps"])
@pytest.mark.parametrize("p", [2, 3, 5, 7, 17, 97, 257])
def test_every_inverse_and_root(shape, p):
    def formula(f, _):
        x = f.element("x", Field(p))
        f.output("inverse", invert(x))
        f.output("root", square_root(x * x))

    for x, (inverse, root) in enumerate(run_all(formula, product(range(p)), **shape)):
        assert inverse == (x and pow(x, -1, p))
        assert root in (x, p - x)


@pytest.mark.parametrize("p", [2**33 - 9, 599479, 2**127 - 1, 2**255 - 19, 2**521 - 1])
def test_division_steps_on_long_and_sparse_numbers(p):
    def formula(f, _):
        f.output("inverse", invert(f.element("x", Field(p))))

    chance, shifts = random.Random(1), range(0, p.bit_length(), 13)
    values = [0, p // 2, p // 3, *(1 << i for i in shifts), *(p - (1 << i) for i in shifts)]
    values += [chance.randrange(p) for _ in range(40)]
    assert run_all(formula, product(values)) == [(x and pow(x, -1, p),) for x in values]


def test_a_reported_status_withholds_its_own_lane():
    def formula(f, _):
        x = f.number("x", 8)
        f.report("infinity", x < 10)
        f.report("invalid_input", x < 5)
        f.output("guarded", x)
        f.output("free", x, lane=1)

    custom = compile_formula(formula, **TOY)
    with Core(custom.build) as core:
        replies = [custom.run(core, {"x": x}) for x in (3, 7, 12)]
    assert [(reply.status(), *reply.outputs) for reply in replies] == [
        ("invalid_input", 0, 3),
        ("infinity", 0, 7),
        ("ok", 12, 12),
    ]


@pytest.mark.parametrize("shape", [TOY, {}], ids=["toy", "fast"])
def test_a_chain_through_state_that_is_updated_beside_it(shape):
    """Each update is ready early but must wait for the chain, without starving it of slots."""
    p = 251

    def step(_, state):
        total, powers = state
        for each in powers:
            total = total * each
        return total, [each * each for each in powers]

    def formula(f, _):
        x = f.element("x", Field(p))
        f.output("total", repeat(3, (x, [x + i for i in range(8)]), step)[0])

    assert run_all(formula, [(5,)], **shape) == [(5 * prod(range(5, 13)) ** 7 % p,)]


def test_numbers_longer_than_one_instruction():
    def formula(f, _):
        n = f.number("n", 1300)
        f.output("tests", select(n.bit(1299) & ~Number.constant(2**2100 - 1).is_zero(), n, 1))
        f.output("equal", n.equals(2**1299 + 5))

    assert run_all(formula, [(2**1299 + 5,), (2**1298,)], **TOY) == [(2**1299 + 5, 1), (1, 0)]


def test_long_sums():
    p = 2**127 - 1

    def formula(f, _):
        x, y = (f.element(name, Field(p)) for name in "xy")
        terms = [x + i for i in range(1, 31)]
        f.output("products", sum(term * y for term in terms))
        f.output("factors", sum((2 * i + 1) * term * term for i, term in enumerate(terms[:12])))

    x, y = p - 50, p // 3
    assert run_all(formula, [(x, y)]) == [
        (
            sum((x + i) * y for i in range(1, 31)) % p,
            sum((2 * i + 1) * (x + i + 1) ** 2 for i in range(12)) % p,
        )
    ]


@pytest.mark.parametrize("design", ["paper", "turbo"])
@pytest.mark.parametrize("constant", [0, 5])
def test_sums_with_small_factors(design, constant):
    """Each mix of instructions that such a sum can take, on plain and on swapped operands."""
    p, factors = 1_000_003, [(a, b) for a in (-3, 1, 2, 7) for b in (0, -1, 2, 6)]

    def forms(x, y):
        return sum((a * x + b * y + constant) * y * (i + 1) for i, (a, b) in enumerate(factors))

    def formula(f, _):
        x, y = f.element("x", Field(p)), f.element("y", Field(p))
        f.output("plain", forms(x, y))
        f.output("swapped", ladder(f.number("k", 1), x, y, lambda r, s: (forms(r, s), s))[1])

    custom = compile_formula(formula, design=design, rowers=8, width=33)
    with Core(custom.build) as core:
        outputs = custom.run(core, {"x": 123_456, "y": 654_321, "k": 1}).outputs
    assert outputs == (forms(123_456, 654_321) % p, forms(654_321, 123_456) % p)
