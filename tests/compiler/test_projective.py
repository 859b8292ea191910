"""A projective ladder may scale its points, and so keeps both pipelines busy."""

import pytest

from coxrower.custom import compile_formula
from coxrower.formula import Field, Table, invert, ladder, ladders_beside, subroutine
from coxrower_basegen.compiler.listing import ladder_of
from coxrower_basegen.language.blame import ArgumentError
from coxrower_basegen.language.field import rescaled
from coxrower_basegen.language.powers import Squarings
from coxrower_basegen.validate.model import check_run

SMALL_TURBO = {"design": "turbo", "rowers": 2, "width": 16}  # only in the model, so without bsc
P = 2**20 - 3
IN_THE_BASES = 257


def cube(x):
    return x * x * x


CUBE = subroutine(cube)

# Each is homogeneous in both points. `c` is an element that the loop never changes.
STEPS = {
    "products": lambda c, r, s: ((r[0] * r[0], r[1] * r[1]), (r[0] * s[0], r[1] * s[1])),
    "fixed factors": lambda c, r, s: (
        (c * r[0] - 2 * c * r[1], 3 * c * r[0] + 12345 * r[1]),
        (c * (r[0] * s[1]) + r[1] * s[0], r[1] * s[1]),
    ),
    "sums": lambda c, r, s: ((r[0] + r[1], r[0] - 2 * r[1]), (s[1] + s[0], s[0])),
    "exchanges": lambda c, r, s: (s, r[::-1]),
    "a fixed point": lambda c, r, s: ((c, c.field(7)), (r[0] * s[0], r[1] * s[1] + r[0] * s[1])),
    "a call": lambda c, r, s: ((CUBE(r[0]), CUBE(r[1]) * CUBE(c)), s),
}


def compiled(step, p=P, projective=True, **shape):
    def formula(f, _):
        x, y, c = (f.element(name, Field(p)) for name in "xyc")
        ends = ladder(
            f.number("k", 5), (x, y), (y, c), lambda r, s: step(c, r, s), projective=projective
        )
        for name, (top, bottom) in zip("rs", ends, strict=True):
            f.output(name, top * invert(bottom))

    return compile_formula(formula, **shape)


def assert_like_sage(custom):
    for inputs in custom.trial_inputs(8, seed=1):
        run = check_run(custom.build, "formula", list(inputs.values()))
        assert [run.results[0], run.results[1]] == list(custom.expected(inputs)[1].values())


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_the_ratios_stay(step):
    assert_like_sage(compiled(step, **SMALL_TURBO))


def test_a_prime_that_divides_a_base_has_no_mirror_image():
    custom = compiled(STEPS["fixed factors"], IN_THE_BASES, **SMALL_TURBO)
    assert any(product % IN_THE_BASES == 0 for product in custom.build.shape.products)
    assert_like_sage(custom)


def test_the_promise_saves_cycles_on_two_pipelines_and_changes_nothing_on_one():
    def cycles(design, projective):
        custom = compiled(STEPS["products"], 2**255 - 19, projective, design=design)
        return ladder_of(custom.build.compiled, "formula").cycles

    assert cycles("turbo", True) < cycles("turbo", False)
    assert cycles("fast", True) == cycles("fast", False)


@pytest.mark.parametrize("exponent", [0b101, 0b10110, 0b1011_01001])
def test_work_beside_a_masked_ladder_keeps_its_value_and_the_mirror_image(exponent):
    def formula(f, _):
        x, y, k = f.element("x", Field(P)), f.element("y", Field(P)), f.number("k", 5)
        chain, table = Squarings(x, exponent, k.bits), Table(Field(P), [[2], [3]])

        def work(counter, state):
            [factor] = table[counter.digit_of(k, [0])]
            return chain.step(counter, state[0]), state[1] * factor

        lane = k, (x, y), (y, x), lambda r, s: STEPS["products"](None, r, s)
        (squarings, product), [((top, bottom), _)] = ladders_beside(
            (chain.start, y), work, lane, projective=True, masks=[f.number("mask", 6)]
        )
        f.output("ratio", top * invert(bottom))
        f.output("power", chain.result(squarings))
        f.output("product", product)
        f.output("top", top)

    build, (x, y, k) = compile_formula(formula, **SMALL_TURBO).build, (5, 7, 0b10011)
    results = check_run(build, "formula", [x, y, k, 0b110101]).results
    ratio = pow(x * pow(y, -1, P), 32 - 2 * k, P)
    assert [results[i] for i in range(3)] == [ratio, pow(x, exponent, P), y * 2**2 * 3**3]
    assert results[3] != pow(x, 32 - k, P) * pow(y, k, P) % P, "the mirror image leaves a factor"


def test_the_promise_is_true_or_false():
    with pytest.raises(ArgumentError, match="projective"):
        compiled(STEPS["products"], projective="yes")


@pytest.mark.parametrize("design", ["turbo", "fast"])
def test_rescaled_values_have_one_factor_however_they_are_made(design):
    def formula(f, _):
        x, y = f.element("x", Field(P)), f.element("y", Field(P))
        f.output("factor", rescaled(Field(P)(1)))
        f.output("products", rescaled(x * y - 3 * (x * x)))
        f.output("mixed", rescaled(x * y + x + 2) + y * y)

    build = compile_formula(formula, **SMALL_TURBO | {"design": design}).build
    results = check_run(build, "formula", [5, 7]).results
    factor = results[0]
    assert [results[1], results[2]] == [-40 * factor % P, (42 * factor + 49) % P]
    assert (factor == 1) == (design == "fast")
