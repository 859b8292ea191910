"""Rings on the simulated core, against Python's integers."""

from functools import cache
from math import gcd

import pytest
from hardening.subjects import SMALL_CURVE
from operations.checks import assert_like_sage, some_jobs
from rings.moduli import served

from coxrower import Core
from coxrower.custom import compile_formula
from coxrower.formula import Array, Field, follow, power, repeat, select, subroutine, swap
from coxrower_basegen.validate.model import check_run

FULL = pytest.mark.full
EXTENDED = pytest.mark.extended


def outputs_of(core, custom, **inputs):
    reply = custom.run(core, inputs)
    assert custom.expected(inputs) == (reply.outcome, custom.outputs(reply))
    assert reply.status() == "ok"
    return reply.outputs


@cache
def polynomial(bits, **options):
    def formula(f, _):
        x = f.element("x", f.ring(f.number("n", bits)))
        f.output("y", x * x - 3 * x + 100)
        f.output("is_last", x.equals(-1))

    return compile_formula(formula, **options)


# 254, 512 and 1,030 bits are the most that one, two and four limbs hold.
@pytest.mark.parametrize(
    ("bits", "options"),
    [
        *((bits, {}) for bits in (254, 255, 512, 1030)),
        *((513, {"design": design}) for design in ("paper", "turbo", "small")),
        (400, {"rowers": 6}),
        (40, {"design": "small"}),
        pytest.param(2048, {}, marks=EXTENDED),
    ],
    ids=str,
)
def test_every_modulus_takes_the_same_time_to_the_right_result(request, bits, options):
    if bits == 2048:
        request.getfixturevalue("needs_bsc")
        custom = polynomial.__wrapped__(bits, memories={"work": 512, "registers": 256})
    else:
        custom = polynomial(bits, **options)
    starts = (1 << bits) - 1, (1 << bits - 1) - 1, 3 ** (bits // 4) + 1000
    moduli = [served(custom, 3, 1), served(custom, 1 << bits - 1, 1)]
    moduli += (served(custom, start) for start in starts)
    with Core(custom.build) as core:
        for n in moduli:
            for x in 0, 1, n - 1, 7**1000 % n:
                assert outputs_of(core, custom, n=n, x=x) == ((x * x - 3 * x + 100) % n, x == n - 1)
        assert len({custom.run(core, {"n": n, "x": 2}).cycles for n in (*moduli, 4)}) == 1
    check_run(custom.build, "formula", [moduli[2], moduli[2] - 1])


def test_what_the_core_cannot_serve_is_refused():
    custom = polynomial(512)
    n, shared = served(custom, 1 << 500), custom.build.shape.moduli[0][-1]
    with Core(custom.build) as core:
        for modulus, x in (0, 0), (1, 0), (2 * n, 1), (shared, 1), (n, n), (n, (1 << 512) - 1):
            reply = custom.run(core, inputs := {"n": modulus, "x": x})
            assert (reply.status(), reply.outputs) == ("invalid_input", (0, 0))
            assert custom.expected(inputs) == (reply.outcome, custom.outputs(reply))


def test_a_refusal_withholds_the_second_lane_too():
    def formula(f, _):
        f.output("y", f.element("x", f.ring(f.number("n", 64))) + 1, lane=1)

    custom = compile_formula(formula)
    n = served(custom, 1 << 60)
    with Core(custom.build) as core:
        assert outputs_of(core, custom, n=n, x=5) == (6,)
        for inputs in {"n": n + 1, "x": 5}, {"n": n, "x": n + 1}:
            reply = custom.run(core, inputs)
            assert (reply.status(1), reply.outputs) == ("invalid_input", (0,))


@pytest.mark.parametrize("n", [3, 15015**30, 2**33 - 1, 3**600], ids=int.bit_length)
def test_a_constant_modulus_may_be_composite(n):
    def formula(f, _):
        ring = f.ring(n)
        x = f.element("x", ring)
        f.output("y", 1 - x**5 * ring(-(7**500)))

    custom = compile_formula(formula)
    with Core(custom.build) as core:
        for x in 0, n - 1, 7**400 % n:
            assert outputs_of(core, custom, x=x) == ((1 + x**5 * 7**500) % n,)


def test_a_constant_modulus_may_share_a_modulus_of_the_core():
    n = polynomial(512).build.shape.moduli[0][1] * (2**521 - 1)
    custom = compile_formula(lambda f, _: f.output("y", f.element("x", f.ring(n)) ** 3))
    assert gcd(n, custom.own.radix) > 1
    with Core(custom.build) as core:
        assert outputs_of(core, custom, x=n - 2) == (n - 8,)


def test_a_number_of_any_length_converts():
    def formula(f, _):
        f.output("rest", f.ring(f.number("n", 300))(f.number("k", 1300)))

    custom = compile_formula(formula)
    n = served(custom, 3**180 + 1000)
    with Core(custom.build) as core:
        for k in (1 << 1300) - 1, n**4, 1 << 480:
            assert outputs_of(core, custom, n=n, k=k) == (k % n,)


@pytest.mark.parametrize("design", ["fast", "turbo"])
def test_loops_choices_and_subroutines(design):
    @subroutine
    def affine(x, slope):
        return x * slope + x.ring.one

    def formula(f, _):
        ring, k, mask = f.ring(f.number("n", 300)), f.number("k", 40), f.number("mask", 41)
        x = f.element("x", ring)
        first, second = swap(k.bit(0), x, ring(2))
        f.output("chosen", first - 2 * second + select(k.bit(1), 5, x))
        f.output("iterated", repeat(3, x, lambda _, y: affine(y, x)))
        f.output("secret", power(x, k, mask=mask))
        f.output("public", power(x, 1000003))

    custom = compile_formula(formula, design=design)
    n = served(custom, 3**188 + 1000)
    x = 7**100
    with Core(custom.build) as core:
        for k, chosen in (0xFE_DCBA_9871, 2 - x), (2, x + 1):
            wanted = chosen, x**4 + x**2 + x + 1, pow(x, k, n), pow(x, 1000003, n)
            found = outputs_of(core, custom, n=n, k=k, mask=0x1A5_5A33_CC0F, x=x)
            assert found == tuple(value % n for value in wanted)


@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
def test_arrays_walks_and_a_long_constant(design):
    def formula(f, _):
        ring = f.ring(f.number("n", 300))
        x, k = f.element("x", ring), f.number("k", 2)
        rows = Array([x, x * x, ring(5**400), -x]).replaced(k ^ 1, ring.one)
        f.output("y", follow("smms", rows[k], {"s": lambda y: y * y, "m": lambda y: y.times(x)}))

    custom = compile_formula(formula, design=design)
    n, x = served(custom, 1 << 300), 7**100
    with Core(custom.build) as core:
        for k, row in enumerate([x, x * x, 5**400, -x]):
            assert outputs_of(core, custom, n=n, x=x, k=k) == ((row * x) ** 4 % n,)


def test_a_subroutine_may_reach_for_a_constant_ring():
    def formula(f, _):
        ring = f.ring(2**300 + 1)
        f.output("y", subroutine(lambda x: x * ring(2**299))(f.element("x", ring)))

    custom = compile_formula(formula)
    with Core(custom.build) as core:
        assert outputs_of(core, custom, x=2) == (2**300,)


def test_an_integer_in_a_choice_is_an_element_even_of_one_limb():
    def formula(f, _):
        x, k = f.element("x", f.ring(1001)), f.number("k", 1)
        [chosen] = select(k.bit(0), [x], [7])
        f.output("y", chosen)

    custom = compile_formula(formula)
    with Core(custom.build) as core:
        assert [outputs_of(core, custom, x=9, k=k) for k in (0, 1)] == [(7,), (9,)]


def test_two_rings_beside_a_field_and_a_built_in_operation():
    def formula(f, curve):
        first, second = (f.ring(f.number(name, 24)) for name in "pq")
        crossed = second((f.element("x", first) ** 2).to_number()) ** 2
        f.output("y", Field(curve.p)(crossed.to_number()) ** 2)

    custom = compile_formula(formula, SMALL_CURVE, ops="mul")
    p, q, x = served(custom, 1 << 23), served(custom, 1 << 20), 1234567
    with Core(custom.build) as core:
        wanted = ((x * x % p) ** 2 % q) ** 2 % SMALL_CURVE.p
        assert outputs_of(core, custom, p=p, q=q, x=x) == (wanted,)
        assert_like_sage(core, some_jobs(SMALL_CURVE, "mul", 2))


@FULL
@pytest.mark.parametrize(
    ("design", "memories"),
    [
        ("fast", {"work": 1024, "registers": 256, "code": 16384}),
        ("turbo", {"work": 1024}),
        ("small", {"work": 1024, "registers": 256, "code": 8192}),
    ],
    ids=["fast", "turbo", "small"],
)
def test_a_power_modulo_4096_bits(needs_bsc, design, memories):
    def formula(f, _):
        f.output("y", power(f.element("x", f.ring(f.number("n", 4096))), f.number("e", 17)))

    custom = compile_formula(formula, design=design, memories=memories)
    with Core(custom.build) as core:
        for n in served(custom, 1 << 4096), served(custom, 3**2001 + 1000):
            for x in n - 1, 7**1000:
                assert outputs_of(core, custom, n=n, x=x, e=65537) == (pow(x, 65537, n),)
