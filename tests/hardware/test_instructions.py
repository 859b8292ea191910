"""The model and the hardware agree on hand-assembled instructions."""

from dataclasses import replace

import pytest

from coxrower.host.driver import Driver
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.image import Image
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.designs import FAST, TOY_SHAPE, TURBO
from coxrower_basegen.machine.isa import Instruction, Opcode, Target
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.model import Model

SHAPES = TOY_SHAPE, Shape(FAST, 6, 33), Shape(TURBO, 8, 33)
VALUES = 2, 3, 5, 7, 11, 13  # in the constants from 0, and in the registers from 0
INPUTS = 0xFFFF_FFFF, 0x0000_0005, 0x0006_0004, 0x0000_0001, 0xFFFF_FFFA, 0x0000_0003
SCRATCH = 16  # a word of binary memory
CLEAR = 1  # a flag


def word(opcode, **fields):
    """With a pause that outlasts every latency."""
    return Instruction(opcode, **{"first": True, "pause": 15, **fields})


def program(machine, words):
    constants, start = machine.constant_base, isa.ENTRIES * isa.ENTRY_WORDS
    return [
        Instruction(Opcode.JUMP, a=start),
        *[Instruction()] * (start - 1),
        word(Opcode.LOGIC, d=CLEAR, target=Target.FLAG),
        word(Opcode.XOR, d=SCRATCH, target=Target.NUMBER),
        *(
            word(Opcode.PICK, a=constants + i, d=i, target=Target.REGISTER)
            for i in range(len(VALUES))
        ),
        *words,
        Instruction(Opcode.HALT),
        Instruction(),
    ]


@pytest.fixture(scope="module", params=SHAPES, ids=str)
def shape(request):
    return request.param


@pytest.fixture(scope="module")
def results_of(shape):
    """The first words of the result window, on which the model and the hardware must agree."""
    machine, driver = shape.machine, Driver(Simulator.start(shape))

    def run(words, count):
        code = program(machine, words)
        waiting = [
            each if each.opcode.unit is isa.Unit.SEQUENCER else idle_like(each) for each in code
        ]
        streams = (code, waiting)[: machine.pipelines]
        codes = tuple(tuple(map(machine.encode, stream)) for stream in streams)
        image = Image(shape, codes, (), (VALUES,) * shape.all_rowers, ((),) * shape.all_rowers)
        driver.load(image)
        driver.start(0, INPUTS, 1)
        reply, modelled = driver.finish(count, 1, 2000), Model(image).run(0, INPUTS, 1)
        assert modelled.results == dict(enumerate(reply.outputs))
        assert modelled.cycles == reply.cycles
        return list(reply.outputs)

    yield run
    driver.bus.close()


def idle_like(instruction):
    return Instruction(extra=instruction.extra, pause=instruction.pause)


def through_a_digit(shape, instruction):
    return [
        replace(instruction, target=Target.DIGIT, d=SCRATCH * 32 // shape.digit_bits),
        word(Opcode.XOR, a=SCRATCH, b=SCRATCH, flag=CLEAR, target=Target.RESULT),
    ]


@pytest.mark.parametrize(
    ("opcode", "fields", "total"),
    [
        (Opcode.MULTIPLY, {"a": 0, "b": 3}, 2 * 7 + 3 * 11 + 5 * 13),
        (Opcode.MULTIPLY, {"a": 0, "b": 3, "swap_a": True}, 3 * 7 + 2 * 11 + 7 * 13),
        (Opcode.ADD, {"a": 0, "b": 3, "twice": True}, 2 * sum(VALUES)),
        (Opcode.SUBTRACT, {"a": 0, "b": 3, "negate": True}, 7 + 11 + 13 - 2 - 3 - 5),
        (Opcode.PICK, {"a": 0, "b": 3}, 2 + 3 + 5),
        (Opcode.PICK, {"a": 0, "b": 3, "flag": CLEAR}, 7 + 11 + 13),
    ],
)
def test_both_operands_of_the_rowers_advance(shape, results_of, opcode, fields, total):
    assert results_of(through_a_digit(shape, word(opcode, extra=2, **fields)), 1) == [total]


@pytest.mark.parametrize("later", range(4))
@pytest.mark.parametrize(
    ("fields", "product"),
    [
        ({"a": 0, "b": 3}, 13 * 7),
        ({"a": 3, "b": 0}, 7 * 13),
        ({"a": 1, "b": 1, "swap_a": True}, 13 * 3),
        ({"a": 0, "b": 0, "swap_b": True}, 13 * 3),
    ],
)
def test_a_register_is_read_on_its_way_into_the_ram(shape, results_of, fields, product, later):
    pause = shape.timing.latency(Storage.REGISTER, Opcode.MULTIPLY) - 1 + later
    write = word(Opcode.PICK, a=5, d=0, target=Target.REGISTER, pause=pause)
    read = through_a_digit(shape, word(Opcode.MULTIPLY, **fields))
    assert results_of([write, *read], 1) == [product]


@pytest.mark.parametrize(("flag", "product"), [(isa.ALWAYS, 2 * 13), (CLEAR, 13 * 3)])
def test_the_flag_swaps_a_destination(shape, results_of, flag, product):
    pause = shape.timing.unforwarded_latency - 1
    write = word(Opcode.PICK, a=5, b=5, d=0, flag=flag, target=Target.SWAPPED, pause=pause)
    read = through_a_digit(shape, word(Opcode.MULTIPLY, a=0, b=1))
    assert results_of([write, *read], 1) == [product]


def test_a_constant_is_not_taken_for_the_register_just_written(shape, results_of):
    pause = shape.timing.latency(Storage.REGISTER, Opcode.PICK) - 1
    write = word(Opcode.PICK, a=5, d=0, target=Target.REGISTER, pause=pause)
    read = through_a_digit(shape, word(Opcode.PICK, a=shape.machine.constant_base))
    assert results_of([write, *read], 1) == [2]


def test_digits_advance_with_their_constants(shape, results_of):
    digits = (5, 0) if shape.digit_bits == 16 else (5, 0x0006_0004)
    first, constants = 32 // shape.digit_bits, shape.machine.constant_base
    digits += (4,) if shape.digit_bits == 16 else (1,)
    instruction = word(Opcode.DIGITS, extra=2, a=first, b=constants)
    total = sum(digit * value for digit, value in zip(digits, VALUES, strict=False))
    assert results_of(through_a_digit(shape, instruction), 1) == [total]


def joined(words):
    return sum(each << 32 * i for i, each in enumerate(words))


@pytest.mark.parametrize(
    ("opcode", "function"),
    [
        (Opcode.SUM, int.__add__),
        (Opcode.DIFFERENCE, int.__sub__),
        (Opcode.AND, int.__and__),
        (Opcode.XOR, int.__xor__),
    ],
)
def test_binary_words_stream(results_of, opcode, function):
    words = results_of([word(opcode, extra=2, a=0, b=3, target=Target.RESULT)], 3)
    assert joined(words) == function(joined(INPUTS[:3]), joined(INPUTS[3:])) % 2**96
