"""Copies and negations that need no instruction."""

from collections import Counter

from coxrower import Curve, generate
from coxrower.formula import Field, subroutine

CURVE = Curve(11, 3, 4, "cofactor-2", 4, 6, 7, 2)
TOY = {"design": "paper", "rowers": 2, "width": 16}


def opcodes(formula):
    compiled = generate(CURVE, formula=formula, **TOY).compiled
    [lines] = compiled.assembly.routines[compiled.entries["formula"]].streams
    return Counter(line.instruction.opcode.name for line in lines)


def test_an_argument_is_computed_in_place_and_a_result_is_read_in_place():
    square = subroutine(lambda x: x * x)

    def formula(f, _):
        f.output("y", square(f.element("x", Field(1009))) * 300)

    found = opcodes(formula)
    assert (found["CALL"], found["PICK"]) == (1, 0)


def test_a_negation_merges_into_the_next_truth_table():
    def formula_with(negated):
        def formula(f, _):
            k = f.number("k", 2)
            f.output("y", negated(k.bit(0)) & negated(k.bit(1)))

        return formula

    assert opcodes(formula_with(lambda bit: ~bit)) == opcodes(formula_with(lambda bit: bit))
