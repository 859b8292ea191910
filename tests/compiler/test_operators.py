"""Python's operators and built-in functions work on a value, or are refused with a cause."""

import copy
import math

import numpy
import pytest

from coxrower import Core, Curve, InputError, formula
from coxrower.custom import compile_formula
from coxrower_basegen.language.formula import trace

TOY = {"design": "paper", "rowers": 2, "width": 16}
CURVE = Curve(p=23, a=1, b=4, gx=0, gy=2, order=29)
VALUES = "k", "flag", "x", "z", "point"
SIGNS = "+ - * / // % ** @ << >> & | ^ < <= > >= == !="
FUNCTIONS = """abs bool int float complex hex bin chr bytes range len round sum sorted all hash repr
copy.deepcopy math.floor math.ceil math.trunc math.sqrt math.isqrt"""
BINARY = [
    *(f"a {sign} b" for sign in SIGNS.split()),
    *("divmod(a, b)", "pow(a, b, 5)", "min(a, b)", "sum([a, b])", "math.prod([a, b])", "a[b]"),
]
UNARY = [
    *("-a", "+a", "~a", "not a", "a and a", "[1, 2][a]", "[1, 2][:a]", "[1] * a", "a[0]", "a[:1]"),
    *("1 in a", "a in [1]", "a in {1, 2}", "{0: 1}[a]", "{0: 1}.get(a)"),
    *("f'{a}'", "f'{a:x}'", "[*a]", "round(a, 1)"),
    *(f"{name}(a)" for name in FUNCTIONS.split()),
]


def names_in(f):
    field = formula.Field(23)
    x, k = f.element("x", field), f.number("k", 4)
    names = {"f": f, "field": field, "x": x, "k": k, "flag": k.bit(0), "n": f.number("n", 40)}
    names |= {
        "z": formula.Extension(field, 2, -1)(x, 1),
        "point": formula.Group(f, CURVE).generator,
    }
    return vars(formula) | names | {"math": math, "copy": copy, "numpy": numpy, "__package__": None}


def evaluated(code, names):
    return eval(compile(code, "mine.py", "eval"), names)


def stray_errors(cases):
    strays = []

    def user(f):
        names = names_in(f)
        for code, a, b in cases:
            try:
                evaluated(code, names | {"a": evaluated(a, names), "b": evaluated(b, names)})
            except Exception as error:
                if not isinstance(error, InputError) or not str(error).startswith("mine.py:1: "):
                    strays.append((code, a, b, repr(error)))

    trace(user)
    return strays


@pytest.mark.parametrize("value", VALUES)
def test_no_error_is_pythons_own(value):
    cases = [(code, value, "0") for code in UNARY]
    cases += [(code, value, other) for code in BINARY for other in (*VALUES, "3", "2.5", "None")]
    cases += [(code, "3", value) for code in BINARY if code not in ("pow(a, b, 5)", "a[b]")]
    assert stray_errors(cases) == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("k % 7", "`%` by anything but a power of two does not work on a number of 4 bits"),
        ("k // n", "`//` by anything but a power of two"),
        ("k * -3", "cannot be negative"),
        ("1 << k", "`<<` does not work on a number .* shifts by an integer"),
        ("2**k", r"power\(x, k\)"),
        ("k[0]", r"indexing .* \.bit\(i\)"),
        ("[x, x][k]", r"only known on the core.* select\(\) or a Table"),
        ("z[k]", r"select\(\) or a Table"),
        ("range(k)", r"for_bits\(\)"),
        ("k in {1, 2}", r"cannot be looked up in a set .* \.equals\(\)"),
        ("max(k, n)", r"select\(\) in place of `if`, min\(\) and max\(\)"),
        ("sum([flag, flag])", r"`\+` does not work on a flag.* select\(flag, 1, 0\)"),
        ("x < x", r"`<` does not work on an element.* \.to_number\(\)"),
        ("pow(x, 2, 23)", "takes no modulus"),
        ("repeat(2, x, lambda counter, v: v + (counter == 0))", r"bit_of\(1 << n\)"),
        ("repeat(2, x, lambda counter, v: v + counter % 2)", "does not work on a loop's counter"),
        ("flag == flag", r"a \^ b"),
        ("1 + point", "must be a point, not a Python int"),
        ("point / 2", r"`/` does not work on a point: it has `\+`"),
    ],
)
def test_the_error_names_the_cause(code, cause):
    with pytest.raises(InputError, match=rf"^mine\.py:1: .*{cause}"):
        trace(lambda f: evaluated(code, names_in(f)))


def test_what_works_gives_pythons_answer():
    same = [
        *("k * 3", "3 * k", "k * 0", "k * 1", "n * 1000", "n * (2**33 + 1)", "numpy.int8(5) * k"),
        *("n // 8", "n % 8", "k % 1", "k % 64", "divmod(n, 2**35)[0]", "+k", "sum([k, n, k])"),
        *("copy.copy(k)", "copy.deepcopy([k])[0]"),
    ]
    other = {
        "~k": "15 - k",
        "k * Number.constant(6)": "6 * k",
        "Number.constant(6) * k": "6 * k",
        "k + x": "(k + x) % 23",
        "k - x": "(k - x) % 23",
        "k * x": "k * x % 23",
        "(k * z)[1] + len(z)": "k + 2",
        "sum([point, point]).xy()[0]": "13",
    }
    meanings = dict(zip(same, same, strict=True)) | other

    def user(f, _):
        names = names_in(f)
        for code in meanings:
            f.output(code, evaluated(code, names))

    custom = compile_formula(user, CURVE, **TOY)
    with Core(custom.build) as core:
        for inputs in {"x": 22, "k": 15, "n": 2**40 - 1}, {"x": 9, "k": 6, "n": 0xAB_1234_5675}:
            names = inputs | {"numpy": numpy, "copy": copy}
            wanted = {code: evaluated(meaning, names) for code, meaning in meanings.items()}
            assert custom.outputs(custom.run(core, inputs)) == wanted
