"""Inputs and results that are longer than the bus shows at once, through Python and through C."""

import ctypes
from random import Random

import pytest
from driver.binding import Host, Output, sized
from driver.builds import TOY
from operations.many_formulas import PAPER, marked

from coxrower import Core, generate
from coxrower.custom import compile_formula
from coxrower.formula import Extension, Field
from coxrower_basegen.machine.registers import Register

ENLARGED = PAPER | {"memories": {"code": 8192, "work": 512, "results": 512}}
BLS12_381 = int(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624"
    "1eabfffeb153ffffb9feffffffffaaab",
    16,
)


@pytest.fixture
def enlarged_host_for(needs_bsc, compile_c, bus_for):
    """The driver checks an image against the sizes in its own header."""

    def connect(build):
        host = Host(ctypes.CDLL(compile_c(build, "-shared", "-fPIC", "coxrower.c")), bus_for(build))
        assert host.init() == host.load(build.image.to_bytes()) == "ok"
        return host

    return connect


def in_python_and_in_c(host_for, custom, inputs):
    with Core(custom.build) as core:
        reply = custom.run(core, inputs)
        assert custom.run(core, inputs) == reply
    size, host = 4 * custom.build.operand_words, host_for(custom.build)
    string, wanted = (
        b"".join(each.to_bytes(size) for each in side)
        for side in (custom.own.operands(inputs), reply.outputs)
    )
    for host.blocks in True, False:
        assert host.compute("formula", [string], len(wanted)) == ("ok", wanted)
    return list(reply.outputs)


@pytest.mark.extended
def test_an_element_of_fp12_of_bls12_381_goes_in_and_out_of_a_usual_core(host_for):
    def formula(f, _):
        fp2 = Extension(Field(BLS12_381), 2, -1)
        f.output("y", -f.element("x", Extension(fp2, 6, fp2([1, 1]))))

    custom = compile_formula(formula, TOY)
    assert (custom.build.operand_words, custom.build.shape.machine.growth) == (12, 0)
    inputs = {name: Random(name).randrange(BLS12_381) for name in custom.traced.inputs}
    assert in_python_and_in_c(host_for, custom, inputs) == [BLS12_381 - x for x in inputs.values()]


@pytest.mark.full
def test_enlarged_memories_take_more_than_256_words_each_way(enlarged_host_for):
    """An operand has 13 words, so some lie across the edge of a window."""

    def formula(f, _):
        numbers = [f.number(f"x{index}", 32 * 13) for index in range(30)]
        for index, number in enumerate(reversed(numbers)):
            f.output(f"y{index}", number)

    custom = compile_formula(formula, TOY, **ENLARGED)
    inputs = {name: Random(name).getrandbits(32 * 13) for name in custom.traced.inputs}
    assert in_python_and_in_c(enlarged_host_for, custom, inputs) == [*inputs.values()][::-1]


@pytest.mark.full
def test_enlarged_memories_list_operations_up_to_number_254(enlarged_host_for):
    formulas = {f"f{index}": marked(3 + 3 * (index == 222)) for index in range(223)}
    host = enlarged_host_for(generate(TOY, formula=formulas, **ENLARGED))
    for name, number, mark in (b"f221", 253, 3), (b"f222", 254, 6):
        assert host.call("coxrower_run", name, *sized(b"", output := Output(4))) == "ok"
        assert (host.written(Register.COMMAND), bytes(output)) == ([0, number], mark.to_bytes(4))
