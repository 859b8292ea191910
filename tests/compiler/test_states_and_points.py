"""Dataclasses, walks, shifts, secret exponents and points, against Python's and Sage's own."""

from dataclasses import dataclass, replace

import pytest

from coxrower import Core, Curve, InputError, load_curve, to_sage
from coxrower.custom import compile_formula
from coxrower.formula import Field, Group, follow, power, repeat, select, subroutine
from coxrower_reference.binary_fields import to_number

P = 1_000_003
SHAPE = {"rowers": 8, "width": 33}


def outputs(formula, all_inputs, curve="brainpool256", **options):
    custom = compile_formula(formula, curve, **options)
    with Core(custom.build) as core:
        got = [custom.run(core, inputs).outputs for inputs in all_inputs]
    assert got == [tuple(custom.expected(inputs)[1].values()) for inputs in all_inputs]
    return got


@dataclass(frozen=True)
class Pair:
    low: object
    high: object
    label: str = "Fibonacci"


def test_a_dataclass_is_a_state():
    def formula(f, _):
        x = f.element("x", Field(P))
        end = repeat(10, Pair(x, x), lambda _, pair: Pair(pair.high, pair.low + pair.high))
        f.output("y", select(x.equals(2), Pair(x, x), end).high)

    assert outputs(formula, [{"x": 1}, {"x": 2}], **SHAPE) == [(144,), (2,)]


def test_a_setting_cannot_change_in_a_loop():
    def formula(f, _):
        x = f.element("x", Field(P))
        repeat(2, Pair(x, x), lambda _, pair: replace(pair, label="other"))

    with pytest.raises(InputError, match="the attribute label differs"):
        compile_formula(formula)


@pytest.mark.parametrize("design", ["fast", "turbo"])
def test_a_walk_follows_its_pattern(design):
    def formula(f, _):
        x = f.element("x", Field(P))
        steps = {"0": lambda y: y * y, "1": lambda y: y * y * x}
        f.output("y", follow(f"{54321:b}"[1:], x, steps))

    assert outputs(formula, [{"x": 7}], design=design, **SHAPE) == [(pow(7, 54321, P),)]


def test_shifts_and_or():
    places = 0, 1, 31, 32, 33, 69, 70, 200

    def formula(f, _):
        a, b = f.number("a", 70), f.number("b", 40)
        for index, value in enumerate([a | b, 5 | b, b << 37, *(a >> n for n in places)]):
            f.output(f"y{index}", value)

    cases = [(2**70 - 1, 0), (0x2A_DEAD_BEEF_0BAD_F00D, 0xF0_1234_5678)]
    wanted = [(a | b, 5 | b, b << 37, *(a >> n for n in places)) for a, b in cases]
    assert outputs(formula, [{"a": a, "b": b} for a, b in cases], **SHAPE) == wanted


def test_a_secret_exponent():
    def formula(f, _):
        x, k, mask = f.element("x", Field(P)), f.number("k", 40), f.number("mask", 41)
        f.output("plain", power(x, k))
        f.output("masked", power(x, k, mask=mask))

    cases = [(0, 0), (0, 5), (3, 0), (3, 2**40 - 1), (P - 1, 12345)]
    inputs = [{"x": x, "k": k, "mask": 0x15A_5A5A_C3C3} for x, k in cases]
    assert outputs(formula, inputs, **SHAPE) == [(pow(x, k, P),) * 2 for x, k in cases]


@pytest.mark.parametrize(
    ("curve", "shape"),
    [(Curve(11, 3, 4, "cofactor-2", 4, 6, 7, 2), SHAPE), (load_curve("B-163"), {})],
    ids=["prime", "binary"],
)
def test_points(curve, shape):
    def formula(f, _):
        group = Group(f, curve)
        (p, valid), k = (
            group.point(f.number("x", curve.bits), f.number("y", curve.bits)),
            f.number("k", 3),
        )
        total = k * p - group.generator + group.infinity
        for name, value in zip("xy", total.xy(), strict=True):
            f.output(name, value)
        f.output("zero", total.is_zero())
        f.output("valid", valid & p.equals(p + p - p) & ~p.equals(p + group.generator))

    theirs = to_sage(curve)
    base = to_sage({"x": curve.gx, "y": curve.gy}, theirs)
    [two_torsion] = theirs(0).division_points(2)[1:]
    cases = [(p, k) for p in (base, -base, 3 * base, two_torsion) for k in (0, 1, 2, 7)]
    inputs = [{"x": to_number(p[0]), "y": to_number(p[1]), "k": k} for p, k in cases]
    totals = [k * p - base for p, k in cases]
    wanted = [(*map(to_number, t.xy()), 0, 1) if t else (0, 0, 1, 1) for t in totals]
    *got, off_the_curve = outputs(formula, [*inputs, {"x": 1, "y": 1, "k": 1}], curve, **shape)
    assert (got, off_the_curve[-1]) == (wanted, 0)


def test_two_dataclasses_are_not_matched_by_position():
    @dataclass
    class Reversed:
        high: object
        low: object

    def formula(f, _):
        x = f.element("x", Field(P))
        select(x.is_zero(), Pair(x, x + 1), Reversed(x, x + 1))

    with pytest.raises(InputError, match="a Pair where the other has a Reversed"):
        compile_formula(formula)


def test_a_list_stays_a_list():
    def step(_, state):
        state[0] = state[0] * state[1]
        return state

    def formula(f, _):
        x = f.element("x", Field(P))
        f.output("y", repeat(3, [x, x + 1], step)[0])

    assert outputs(formula, [{"x": 2}], **SHAPE) == [(54,)]


def test_the_tag_follows_the_formula():
    def tag(exponent):
        raised = subroutine(lambda x: x**exponent)
        return compile_formula(
            lambda f, _: f.output("y", raised(f.element("x", Field(P))))
        ).build.tag

    assert tag(2) == tag(2) != tag(3)
