"""Sage's values go in, and results come back as Sage's."""

import re
from pathlib import Path

import pytest
from sage_session import run_in_sage

from coxrower import Core, Curve, InputError, from_sage, generate, load_curve, to_sage
from coxrower.custom import compile_formula
from coxrower.formula import Field, Table, power, repeat
from coxrower_basegen.support.sagemath import GF, ZZ, EllipticCurve, Zmod

E = EllipticCurve(GF(23), [1, 4])
G = E(0, 2)
TOY = {"design": "paper", "rowers": ZZ(2), "width": ZZ(16)}


@pytest.fixture(scope="module")
def core():
    with Core(generate(G, **TOY)) as running:
        yield running


def test_a_curve_comes_back_over_sages_own_field():
    assert to_sage(Curve(23, 1, 4)) == E
    assert to_sage({"x": 0, "y": 2}, to_sage(Curve(23, 1, 4))) == G


def test_the_manuals_session(capsys):
    page = (Path(__file__).parents[1] / "docs/sage.md").read_text()
    session, printed = re.findall("```(?:sage|text)\n(.*?)```", page, re.S)
    run_in_sage(session)
    assert capsys.readouterr().out == printed


def test_curves_go_both_ways():
    assert from_sage(G) == Curve(ZZ(23), E.a4(), E.a6(), "curve", G[0], G[1], G.order())
    assert Curve(23, ZZ(1) / 2, 4).a == 12
    assert load_curve(E) == Curve(23, 1, 4, "curve")
    assert to_sage(from_sage(E)).a_invariants() == E.a_invariants()


@pytest.mark.parametrize("name", ["B-163", pytest.param("c2onb191v4", marks=pytest.mark.extended)])
def test_binary_curves_go_both_ways(core_for, name):
    curve = load_curve(name)
    base = to_sage({"x": curve.gx, "y": curve.gy}, to_sage(curve))
    again = from_sage(base, order=curve.order)
    assert (again.field, again.a, again.b, again.generator) == (
        curve.field,
        curve.a,
        curve.b,
        curve.generator,
    )
    product = core_for(name, ops=["mul"]).mul(ZZ(77), 2 * base)
    assert to_sage(product, base.curve()) == 154 * base


def test_points_and_scalars(core):
    for k, point in (ZZ(5), G), (GF(29)(7), 3 * G), (ZZ(29), G), (ZZ(2), E(0)):
        assert to_sage(core.mul(k, point), E) == ZZ(k) * point
    assert to_sage(core.mul(2, G.xy()), E) == 2 * G


def test_jobs(core):
    assert to_sage(core.run({"op": "keygen", "d": GF(29)(3), "curve": E}), E) == 3 * G
    assert to_sage(core.run({"op": "check_key", "public": 4 * G}), E) == 4 * G
    assert core.run({"op": "check_key", "public": E(0)})["status"] == "invalid_point"
    assert to_sage(core.run({"op": "mul", "k": ZZ(0), "x": G[0], "y": G[1]}), E) == E(0)


def test_formulas():
    field = GF(1009)

    def formula(f, _):
        x, k = f.element("x", field), f.number("k", ZZ(1))
        [entry] = Table(Field(field), [[field(4)], [ZZ(5)]])[k]
        y = ZZ(2) * x * field(3) + x ** ZZ(2) - x.field(ZZ(1) / 3) + power(x, ZZ(65537)) + entry
        f.output("y", repeat(ZZ(2), y, lambda _, z: z * z))

    custom, x = compile_formula(formula, E, rowers=8, width=33), field(77)
    with Core(custom.build) as running:
        [y] = custom.run(running, {"x": x, "k": ZZ(1)}).outputs
        assert custom.own.numbers({"x": ZZ(-3) / 2}) == {"x": 503}
        with pytest.raises(InputError, match=r"an element of GF\(1009\) is needed"):
            custom.run(running, {"x": GF(23)(1), "k": 1})
    assert to_sage(y, field) == (6 * x + x**2 - 1 / field(3) + x**65537 + 5) ** 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda core: core.mul(1, EllipticCurve(GF(23), [2, 4])(0, 2)), "on another curve"),
        (lambda core: to_sage(core.mul(2), EllipticCurve(GF(23), [2, 4])), "no point of"),
        (lambda core: to_sage(core.mul(1)), "give its EllipticCurve"),
        (lambda _: generate(EllipticCurve([1, 4])), "over a finite field"),
        (lambda _: generate(EllipticCurve(GF(23), [1, 0, 0, 1, 4])), "short_weierstrass_model"),
        (lambda _: generate(EllipticCurve(GF(25, "z"), [1, 4])), "neither prime nor binary"),
        (lambda _: to_sage(28, GF(23)), "stands for no element"),
        (lambda _: generate([E, EllipticCurve(GF(23), [2, 4])]), "from_sage takes a name"),
        (lambda _: Field(23)(Zmod(10)(3)), r"test_sage.py:\d+: an element of GF\(23\)"),
        (lambda _: Curve(23, GF(29)(1), 4), r"an element of GF\(23\) is needed"),
    ],
)
def test_a_value_from_elsewhere_is_refused(core, call, message):
    with pytest.raises(InputError, match=message):
        call(core)


def test_a_coordinate_of_another_field_is_refused(core):
    result = core.run({"op": "mul", "k": 1, "x": GF(31)(0), "y": GF(31)(2)})
    assert "an element of GF(23) is needed" in result["message"]
