"""Formulas that are told apart by their results, and by their counts of inputs and outputs."""

from functools import cache

from coxrower import generate
from coxrower.formula import Number

PAPER = {"design": "paper", "rowers": 2, "width": 16}
CROWD = 62  # so that identify's list reaches the second window


def marked(mark):
    """Its outputs are `mark` and each of its inputs, of which it has `mark % 3`."""

    def formula(f, _):
        f.output("mark", Number.constant(mark, 16))
        for index in range(mark % 3):
            f.output(f"y{index}", f.number(f"x{index}", 16))

    return formula


def marked_formulas(count):
    return {f"mark{mark}": marked(mark) for mark in range(1, count + 1)}


@cache
def crowded(curve):
    """Built-in operations, `formula`, and more formulas than the hardware has entries."""
    formulas = marked_formulas(CROWD) | {"formula": marked(500)}
    return generate(curve, ops="keygen", formula=formulas, **PAPER)
