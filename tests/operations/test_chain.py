"""A power at one product a round."""

from itertools import product

from coxrower import Curve, generate
from coxrower.formula import Field, repeat
from coxrower_basegen.operations.parts.chain import PowerChain

CURVE, P = Curve(11, 3, 4, "cofactor-2", 4, 6, 7, 2), 1000003
RUN_OF_ONES = 2**23 - 3
# With rounds to spare, with just enough for some, and with too few.
CASES = list(product((1, 2, 0b1101, RUN_OF_ONES), (1, 5, 30)))


def powers(f, _):
    x = f.element("x", Field(P))
    for exponent, rounds in CASES:
        chain = PowerChain(x, exponent, rounds)
        f.output(f"y_{exponent}_{rounds}", chain.result(repeat(rounds, chain.start, chain.step)))


def test_any_exponent_in_any_number_of_rounds(core_for):
    core = core_for(CURVE, design="paper", rowers=2, width=16, formula=powers)
    found = core.run({"op": "formula", "inputs": {"x": 12345}})["outputs"]
    assert found == {f"y_{e}_{rounds}": hex(pow(12345, e, P)) for e, rounds in CASES}


def test_a_run_of_ones_takes_few_more_rounds_than_bits():
    def formula(f, _):
        chain = PowerChain(f.element("x", Field(P)), RUN_OF_ONES, 30)
        f.output("y", chain.result(repeat(30, chain.start, chain.step)))

    build = generate(CURVE, design="paper", rowers=2, width=16, formula=formula)
    assert "power" not in {phase.name for phase in build.compiled.phases("formula")}
