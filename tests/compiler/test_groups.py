"""`Group`: each route of a multiplication, on curves that are small enough to try it all."""

from itertools import product

import pytest

from coxrower import Core, Curve, InputError, load_curve, to_sage
from coxrower.custom import compile_formula
from coxrower.formula import Extension, Field, Group, Table, square_root
from coxrower_basegen.support import sagemath

ODD = Curve(23, 1, 4, "odd", 0, 2, 29, 1)
EVEN = Curve(11, 3, 4, "cofactor-2", 4, 6, 7, 2)


def results(formula, curve, cases, **options):
    """Each from the core, and checked against the formula's run in Sage."""
    custom = compile_formula(formula, curve, **options)
    with Core(custom.build) as core:
        replies = [custom.run(core, case) for case in cases]
    assert (replies[-1].outcome, custom.outputs(replies[-1])) == custom.expected(cases[-1])
    return custom, [reply.outputs for reply in replies]


def loops_of(custom):
    return {phase.name for phase in custom.build.compiled.phases("formula")}


def pair(point):
    return tuple(map(int, point.xy())) if point else (0, 0)


def output(f, point, name=""):
    for axis, value in zip("xy", point.xy(), strict=True):
        f.output(axis + name, value)


def base_of(curve):
    return to_sage(curve)(curve.generator)


@pytest.mark.parametrize(("words", "route"), [(None, "comb"), (0, "ladder")])
def test_the_generator_takes_the_comb_where_there_are_tables(words, route):
    def formula(f, curve):
        group, k = Group(f, curve), f.number("k", 5)
        output(f, k * group.generator)
        shares = k, f.number("more", 5)
        output(f, group.generator.times(shares, f.number("random", 32)), "2")

    cases = [{"k": k, "more": 31 - k % 3, "random": k * 0x1357_9BD} for k in range(32)]
    custom, found = results(formula, ODD, cases, table_words=words)
    base = base_of(ODD)
    assert found == [pair(c["k"] * base) + pair((c["k"] + c["more"]) * base) for c in cases]
    assert loops_of(custom) & {"comb", "ladder"} == {route}


def test_a_formula_that_fills_the_tables_itself_keeps_the_ladder():
    def formula(f, curve):
        group, k = Group(f, curve), f.number("k", 5)
        output(f, k * group.generator)
        f.output("row", Table(group.field, [[row] for row in range(32)])[k][0])

    custom, found = results(formula, ODD, [{"k": 7}], table_words=64)
    assert (found, "comb" in loops_of(custom)) == ([(*pair(7 * base_of(ODD)), 7)], False)


@pytest.mark.parametrize(
    ("curve", "design"),
    [(ODD, "fast"), pytest.param(ODD, "paper", marks=pytest.mark.extended), (EVEN, "fast")],
)
def test_blinding_a_joint_multiplication_and_a_fixed_scalar(curve, design):
    def formula(f, _):
        group, (a, b) = Group(f, curve), (f.number(name, 3) for name in "ab")
        p, is_point = group.point(*(f.element(name, group.field) for name in "xy"))
        joint = group.joint((a, p), (b, -p - p), (a, group.generator))
        found = group.xy(joint, p.times(a, f.number("random", 32)), 11 * p)
        for index, value in enumerate(each for point in found for each in point):
            f.output(f"o{index}", value)
        f.output("is_point", is_point)

    base = base_of(curve)
    points = [each for each in base.curve() if each][::4]
    trials = list(product(points, (0, 2, 7), (0, 1)))
    cases = [{"x": p[0], "y": p[1], "a": a, "b": b, "random": a * 77777} for p, a, b in trials]
    custom, found = results(formula, curve, [cases[0] | {"x": 1, "y": 1}, *cases], design=design)
    wanted = [(a * p - 2 * b * p + a * base, a * p, 11 * p) for p, a, b in trials]
    assert found[1:] == [(*sum(map(pair, three), ()), 1) for three in wanted]
    assert found[0][-1] == 0
    assert ("joint multiplication" in loops_of(custom)) == (curve is ODD)


def test_constant_scalars_share_one_ladder():
    def code_words(*scalars):
        def formula(f, curve):
            p, _ = Group(f, curve).point(f.number("x", 5), f.number("y", 5))
            output(f, sum(k * p for k in scalars))

        return compile_formula(formula, ODD).build.image.code_words

    assert code_words(11, 13, 19, 27) - code_words(11, 13) < code_words(11) // 2


def test_only_the_last_step_inverts():
    def formula(f, curve):
        group, k = Group(f, curve), f.number("k", 5)
        p, _ = group.point(f.number("x", 5), f.number("y", 5))
        output(f, k * p - k * group.generator)

    stretches = compile_formula(formula, ODD).build.compiled.stretches("formula")
    names = [each.label.name for each in stretches]
    assert names.index("invert") > max(i for i, n in enumerate(names) if n in ("ladder", "comb"))


@pytest.mark.parametrize(("p", "c"), [(7, -1), (11, 2), (13, 2)])
def test_every_square_of_a_quadratic_extension_has_its_root(p, c):
    def formula(f, _):
        root = square_root(f.element("x", Extension(Field(p), 2, c)))
        f.output("square", root * root)

    squares = sorted({((a * a + c * b * b) % p, 2 * a * b % p) for a in range(p) for b in range(p)})
    assert results(formula, ODD, [{"x": list(each)} for each in squares])[1] == squares


@pytest.mark.parametrize(
    ("a", "b"),
    [(0, (1, 2)), pytest.param((2, 1), 3, marks=pytest.mark.extended)],
    ids=["odd", "even"],
)
def test_a_curve_over_a_quadratic_extension(a, b):
    field = sagemath.GF((7, 2), "i", modulus=[1, 0, 1])
    theirs = sagemath.EllipticCurve(
        field, [field(list(c) if c not in (0, 3) else c) for c in (a, b)]
    )
    order = int(theirs.order())
    assert order % 2 == (a == 0)

    def formula(f, _):
        group = Group.over(f, Extension(Field(7), 2, -1), a, b, order)
        k, random = f.number("k", 4), f.number("random", 32)
        p, is_point = group.lift_x(f.element("x", group.field), f.number("odd", 1).bit(0))
        output(f, p, "0")
        output(f, k * p + 5 * p - p.times(k, random) + k * (p + p), "1")
        f.output("is_point", is_point)

    def numbers(point):
        parts = point.xy() if point else (field(0),) * 2
        return tuple(int(c) for each in parts for c in each.polynomial().padded_list(2))

    def is_odd(point):
        return next((each for each in numbers(point)[2:] if each), 0) % 2

    trials = list(product([each for each in theirs if each][::3], (0, 1, 14)))
    cases = [{"x": p[0], "odd": is_odd(p), "k": k, "random": k * 991} for p, k in trials]
    outside = next(x for x in field if not theirs.is_x_coord(x))
    _, (off, *found) = results(formula, ODD, [cases[0] | {"x": outside}, *cases])
    assert found == [(*numbers(p), *numbers((5 + 2 * k) * p), 1) for p, k in trials]
    assert off[-1] == 0


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda f, g, k: g.generator.times(k, f.number("r", 4)), "an input of 5 bits or more"),
        (lambda f, g, k: g.generator.times((k, k)), "takes random="),
        (lambda f, g, k: g.joint(), "one or more pairs"),
        (lambda f, g, k: g.joint((k, Group(f, load_curve("P-256")).generator)), "different curves"),
        (lambda f, g, k: Group.over(f, Extension(g.field, 2, -1), 0, 0), "singular"),
        (lambda f, g, k: Group.over(f, Extension(g.field, 2, -1), 0, 1, 29), "Hasse"),
        (lambda f, g, k: Group.over(f, Extension(g.field, 2, -1), k, 1), "a must be a constant"),
        (lambda f, g, k: square_root(Extension(Field(7), 3, 2).one), "of degree 2"),
    ],
)
def test_a_misuse_is_named(use, cause):
    with pytest.raises(InputError, match=cause):
        compile_formula(lambda f, curve: use(f, Group(f, curve), f.number("k", 5)), ODD)
