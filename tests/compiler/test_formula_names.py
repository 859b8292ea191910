"""Which formulas a file, a list or a dictionary gives, and under which names."""

import sys
import zlib
from pathlib import Path

import pytest
from driver.builds import TOY
from operations.many_formulas import PAPER, marked

from coxrower import Curve, InputError, generate
from coxrower.custom import compile_formula
from coxrower.export.c_driver import curve_header
from coxrower_basegen.build import named_formulas as naming
from coxrower_basegen.build.named_formulas import named_formulas

FILES = {
    "one.py": "def formula(f, c): return 1\ndef helper(f, curve): return 2",
    "my-other.py": "def formula(f, curve): return 3",
    "several.py": """
from neighbour import imported
def first(f, curve): return 4
def Second(f, _, scale=1): return 5
def _private(f, curve): pass
def double(point, curve): pass
def read(f, name): pass
def more(f, curve, k): pass
""",
    "neighbour.py": "def imported(f, curve): return 6",
    "none.py": "def double(point, curve): pass",
    "a:b": "def formula(f, curve): return 7",
}


def seventh(f, curve):
    return 8


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def found(given):
    return {name: function(None, None) for name, function in named_formulas(given).items()}


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (seventh, {"formula": 8}),
        ([seventh], {"seventh": 8}),
        ("one.py", {"formula": 1}),
        ([Path("one.py")], {"formula": 1}),
        ("one.py:helper", {"helper": 2}),
        ("a:b", {"formula": 7}),
        ("several.py", {"first": 4, "Second": 5}),
        ("several.py:imported", {"imported": 6}),
        (("several.py", "one.py", seventh), {"first": 4, "Second": 5, "formula": 1, "seventh": 8}),
        (["one.py", "my-other.py"], {"one": 1, "my_other": 3}),
        ({"b": seventh, "a": "one.py", "c": "several.py:first"}, {"b": 8, "a": 1, "c": 4}),
    ],
)
def test_the_names_and_their_order(given, wanted):
    assert list(found(given).items()) == list(wanted.items())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "from 1 to 223 formulas, not 0"),
        (224 * ["absent.py"], "from 1 to 223 formulas, not 224"),
        (112 * ["several.py"], "from 1 to 223 formulas, not 224"),
        ([lambda f, curve: None], "not '<lambda>': rename it, or name it in a dictionary"),
        *(({name: seventh}, "is a letter and") for name in ("", "2x", "a b", "é", "a\n", 65 * "a")),
        *(({name: seventh}, "a built-in") for name in ("mul", "Xdh_Blinded", "ecdsa", "identify")),
        ({"Formula": seventh}, "spell it formula"),
        ({3: seventh}, "a formula's name must be text"),
        ([seventh, seventh], "two formulas are called seventh"),
        (["one.py", "one.py"], "two formulas are called one"),
        ({"cube": seventh, "CUBE": seventh}, "two formulas are called cube"),
        ({"plumless": seventh, "buckeroo": seventh}, "plumless and buckeroo have the same CRC-32"),
        ({"a": "several.py"}, "defines first, Second: pick 'a' with FILE:NAME"),
        ([[seventh]], r"must be a function of \(f, curve\), not a Python list"),
        ("none.py", r"none.py must define formula\(f, curve\)"),
        ("several.py:more", r"several.py must define more\(f, curve\)"),
        ("absent.py:first", "absent.py: no such file"),
        (5000 * "x", "no such file"),
    ],
)
def test_a_refusal_names_its_cause(given, message):
    with pytest.raises(InputError, match=message):
        named_formulas(given)


def test_a_name_cannot_have_the_checksum_of_a_built_in_one(monkeypatch):
    assert zlib.crc32(b"plumless") == zlib.crc32(b"buckeroo")
    monkeypatch.setattr(naming, "RESERVED_NAMES", {"plumless"})
    with pytest.raises(InputError, match="same CRC-32: change buckeroo"):
        named_formulas({"buckeroo": seventh})


@pytest.mark.parametrize("module", ["settings", "package.settings"])
def test_each_file_imports_its_own_neighbours(module):
    for folder, value in ("left", 1), ("right", 2):
        (neighbour := Path(folder, *module.split(".")).with_suffix(".py")).parent.mkdir(
            parents=True
        )
        neighbour.write_text(f"VALUE = {value}")
        Path(folder, "own.py").write_text(
            f"import {module} as early\n"
            f"def {folder}(f, curve):\n"
            f"    import {module} as late\n"
            "    return early.VALUE, late is early\n"
        )
    path = list(sys.path)
    assert found(["left/own.py", "right/own.py"]) == {"left": (1, True), "right": (2, True)}
    assert sys.path == path and module not in sys.modules


def named_input(name):
    return lambda f, _: f.output("y", f.number(name, 4))


@pytest.mark.parametrize(
    ("curves", "formulas", "macro"),
    [
        (["c"], {"a": named_input("b_in_c"), "a_in_b": named_input("c")}, "C_A_IN_B_IN_C"),
        (["c"], {"generator": marked(1)}, "C_HAS_GENERATOR"),
        (["c", "c_a"], {"a_b": marked(1), "b": marked(2)}, "C_A_B_OPERAND_SIZE"),
    ],
)
def test_names_cannot_give_one_c_macro_two_meanings(curves, formulas, macro):
    build = generate([Curve(23, 1, 4, name) for name in curves], formula=formulas, **PAPER)
    with pytest.raises(InputError, match=f"COXROWER_CURVE_{macro} would have two meanings"):
        curve_header(build)


def test_the_tag_follows_each_formulas_name_place_and_function():
    one, two = marked(1), marked(2)
    choices = [
        {"a": one, "b": two},
        {"b": two, "a": one},
        {"a": one, "c": two},
        {"a": one, "b": one},
    ]
    assert len({generate(TOY, formula=each, **PAPER).tag for each in choices}) == len(choices)


def test_all_operands_are_as_long_as_the_longest_of_any_formula():
    def long(f, _):
        f.output("y", f.number("x", 32 * 100))

    assert generate(TOY, formula={"long": long, "a": marked(3)}, **PAPER).operand_words == 100
    with pytest.raises(InputError, match="out of memory for outputs: each takes the 100 words"):
        generate(TOY, formula={"long": long, "a": marked(2)}, **PAPER)


def test_one_of_several_compiled_formulas_must_be_picked():
    compiled = compile_formula({"a": marked(3), "b": marked(6)}, TOY, **PAPER)
    assert compiled["b"].expected({}) == (0, {"mark": 6})
    with pytest.raises(InputError, match=r"pick one of the formulas a, b, as in \['a'\]"):
        compiled.expected({})
    with pytest.raises(InputError, match="the formulas are a, b, not 'c'"):
        compiled["c"]
