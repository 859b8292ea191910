"""A mistake in a user's file gives one line that points at it."""

import re

import pytest

from coxrower import InputError, generate
from coxrower.custom import compile_formula
from coxrower_basegen.build.user_files import load_function

PRELUDE = """\
from coxrower.formula import *
def formula(f, curve):
    field = Field(curve.p)
    x, k = f.element("x", field), f.number("k", 256)
"""

MISTAKES = {
    "overflows the bases.*--rowers 9": ["y = (9999 * x) * (9999 * x)  #", "f.output('y', y)"],
    r"out of registers: 1\d\d words are needed at the peak, in formula,.*--memory registers=256": [
        "ys = [x]",
        "for _ in range(80): ys.append(ys[-1] * ys[-1] + 1)  #",
        "for y in reversed(ys): x = x * y + y",
        "f.output('y', x)",
    ],
    "out of binary memory: 3.. words.*--memory work=512": [
        "ns = [k]",
        "for i in range(40): ns.append(ns[-1] ^ 1)  #",
        "for n in reversed(ns): k = k & n",
        "f.output('k', k)",
    ],
    r"out of code memory: \d+ words.*--memory code=8192": [
        "for _ in range(600): x = repeat(2, x, lambda _, y: y * y)  #",
        "f.output('x', x)",
    ],
    "out of memory for constants: 4.. words.*--memory constants=512": [
        "for i in range(200): x = x * field(3 + i) + 1  #",
        "f.output('x', x)",
    ],
    "out of memory for constants: 1... words.*pass some as inputs": [
        "for i in range(70): k = k ^ pow(3, 400 + i, 2**512)  #",
        "f.output('k', k)",
    ],
    "select.. in place of `if`": ["if x.is_zero(): pass  #"],
    r"cross with field\(x.to_number": ["y = x + Field(7)(k)  #"],
    "do not work on values": ["y = x if x == 0 else x + 1  #"],
    "`!=` do not work": ["y = k if k != 0 else k + 1  #"],
    "outer loop's counter": [
        "repeat(2, k, lambda i, m: repeat(2, m, lambda j, n: n.toggled(k, i.bit_of(n))))  #"
    ],
    "out of memory for inputs.*--memory work=512": [
        "for i in range(31): f.number(str(i), 1)  #",
        "f.output('x', x)",
    ],
    "out of memory for outputs.*--memory results=512": [
        "for i in range(4): f.output(str(i), k)",
        "f.number('long', 2100)  #",
    ],
    "nest more than 6 deep, 7 in formula > loop > loop.*--memory stack=12": [
        "def nest(n): return lambda _, y: repeat(2, y, nest(n - 1)) if n else y * y  #",
        "f.output('y', nest(7)(None, x))",
    ],
    "must be a prime": ["Field(15)  #"],
    "returns a flag in place of an element": ["for_bits(k, x, lambda bit, y: bit)  #"],
    "takes 2 values but returns 1": ["for_bits(k, (x, x), lambda bit, y: y[0])  #"],
    "holds a Python int": ["for_bits(k, 1, lambda bit, y: y)  #"],
    "not among its arguments": ["subroutine(lambda y: y * x)(x)  #"],
    "inside a loop": ["for_bits(k, x, lambda bit, y: f.output('y', y))  #"],
    "already an input named 'k'": ["f.number('k', 3)  #"],
    "NameError: name 'z'": ["y = x * z  #"],
    "more than 100,000 values": ["for _ in range(10**9): x = x * x  #"],
    "out of code memory.*far more": ["for _ in range(20_000): x = x * x  #", "f.output('x', x)"],
    "out of code memory: at least": ["for _ in range(1000): x = x * x  #", "f.output('x', x)"],
    "from 0 to 65,536 bits": ["k.resized(10**12)  #"],
    "at most 1,438 bits": ["Field(2**1438 + 1)  #"],
    "can pass the end of a table of 4 rows": ["Table(field, [[1]] * 4)[k.resized(3)]  #"],
    "2, 4, 8 and so on": ["Table(field, [[1]] * 3)  #"],
    "the same length": ["Table(field, [[1], [1, 2]])  #"],
    "from 1 to 8 bits": ["k.digit(range(10**12))  #"],
    "out of memory for tables: 1024 words.*--table-words 1024": [
        "row = Table(field, [[i, -i] for i in range(256)])[k.resized(8)]  #",
        "f.output('y', row[0] * row[1])",
    ],
    "never closed": ["y = (x  #"],
}


@pytest.mark.parametrize("message", MISTAKES)
def test_the_error_points_to_the_line(tmp_path, message):
    lines, path = MISTAKES[message], tmp_path / "mine.py"
    path.write_text(PRELUDE + "".join(f"    {line}\n" for line in lines))
    culprit = next(number for number, line in enumerate(lines, 5) if line.endswith("#"))
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}:{culprit}: .*{message}.*$"):
        compile_formula(load_function(path, "formula", "f, curve"), rowers=8, width=33)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"must define step\(a, b, x, p, q\)"),
        ("def step(p, q): pass", r"must define step\(a, b, x, p, q\)"),
        ("def step(a, b, x, p, q): return p", "must return two pairs"),
    ],
)
def test_a_ladder_file_of_the_wrong_form(tmp_path, text, message):
    (tmp_path / "step.py").write_text(text)
    with pytest.raises(InputError, match=message):
        generate("P-192", ops="mul", ladder=tmp_path / "step.py")
