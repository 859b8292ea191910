"""Images with arrays are proved, and each way to get one wrong is refused."""

from dataclasses import replace
from functools import cache

import pytest
from validate.test_checker import FAST, PAPER, TURBO, claiming, first_word, subject_of

from coxrower.formula import Array, repeat
from coxrower_basegen.machine.entries import FORMULA
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.validate.model import Model, ModelError


def written(x, y, k):
    return Array([x, y, x * y, y * y]).replaced(k.resized(2), x * x)[k.digit([3, 4])]


def counted(x, y, k, offset=0):
    def step(counter, state):
        array, z = state
        return array.replaced(counter + offset, z), array[counter] * z

    return repeat(3, (Array([x, y, x, y]), y), step)[1]


@cache
def usual(compute=written, design="fast"):
    subject = subject_of(compute, {"fast": FAST, "turbo": TURBO}[design])
    assert not subject.refusal()
    return subject


def word_with(opcode, subject):
    return first_word(subject, lambda word: word.opcode is opcode)


def with_reaches(subject, change):
    hints = {
        address: each._replace(reaches=tuple(change(each.reaches)))
        for address, each in subject.hints.items()
    }
    return replace(subject, hints=hints)


@pytest.mark.parametrize("options", [PAPER, FAST], ids=["selects", "indexed"])
@pytest.mark.parametrize(
    ("compiled", "claimed"),
    [
        (lambda x, y, k: Array([x, y])[k % 2], lambda x, y, k: Array([y, x])[k % 2]),
        (
            lambda x, y, k: Array([x, x]).replaced(k % 2, y)[0],
            lambda x, y, k: Array([x, x]).replaced(k % 2, y)[1],
        ),
        (counted, lambda x, y, k: counted(x, y, k, offset=1)),
    ],
)
def test_an_image_is_not_that_of_another_formula(compiled, claimed, options):
    subject = subject_of(compiled, options)
    assert not subject.refusal()
    assert claiming(subject, subject_of(claimed, options)).refusal()


@pytest.mark.parametrize("opcode", [Opcode.LOAD, Opcode.STORE])
def test_an_index_cannot_leave_its_array(opcode):
    """Word 0 is the input x, which has ten bits."""
    assert "may leave its array" in usual().with_fields(word_with(opcode, usual()), b=0).refusal()


def test_a_counter_cannot_leave_its_array():
    """It runs from 2 to 0. Its low bits are 0b010, and with 0b110 it would start at 3."""
    subject = usual(counted)
    wrong = subject.with_word("numbers", 0, subject.image.numbers.index(0b010), 0b110)
    assert "may leave its array" in wrong.refusal()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda reaches: (), "no hint says how far"),
        (lambda reaches: (each._replace(registers=3) for each in reaches), "may leave its array"),
        (lambda reaches: (each._replace(registers=257) for each in reaches), "no hint says"),
    ],
)
def test_no_reach_is_trusted(change, cause):
    assert cause in with_reaches(usual(), change).refusal()


@pytest.mark.parametrize(
    ("opcode", "change", "cause"),
    [
        (Opcode.LOAD, lambda word: {"a": word.a ^ 1}, "validation"),
        (Opcode.STORE, lambda word: {"d": word.d ^ 2}, "validation"),
        (Opcode.STORE, lambda word: {"opcode": Opcode.LOAD}, "validation"),
        (Opcode.LOAD, lambda word: {"extra": 1}, "only one cycle"),
        (Opcode.STORE, lambda word: {"publish": True}, "only a register"),
    ],
)
def test_a_changed_word(opcode, change, cause):
    address = word_with(opcode, usual())
    fields = change(usual().instructions()[address])
    assert cause in usual().with_fields(address, **fields).refusal()


def sooner(subject, is_reader):
    """The first such word comes a cycle early, in time for a forwarded register."""
    words, reader = subject.instructions(), first_word(subject, is_reader)
    before = max(address for address in range(reader) if words[address].pause)
    hasty = subject.with_fields(before, pause=words[before].pause - 1)
    return hasty.with_fields(reader, pause=words[reader].pause + 1)


def filled_late(x, y, k):
    return Array([x, (x * y) * y])[k % 2]


def stored_late(x, y, k):
    return Array([x, x]).replaced(k % 2, (x * y) * y)[1]


@pytest.mark.parametrize("design", ["fast", "turbo"])
@pytest.mark.parametrize("compute", [filled_late, stored_late])
def test_nothing_is_forwarded_to_an_index_or_from_one(compute, design):
    subject = usual(compute, design)
    words = subject.instructions()
    if compute is filled_late:
        hasty = sooner(subject, lambda word: word.opcode is Opcode.LOAD)
    else:
        row = words[word_with(Opcode.STORE, subject)].d ^ 1
        hasty = sooner(subject, lambda word: word.opcode is Opcode.PICK and word.a == row)
    assert "registers is read while it is still in the pipeline" in hasty.refusal()
    Model(subject.image).run(FORMULA.number, [2, 3, 1], subject.operand_words)
    with pytest.raises(ModelError, match="registers is still in the pipeline"):
        Model(hasty.image).run(FORMULA.number, [2, 3, 1], subject.operand_words)


def test_a_round_waits_until_the_row_of_the_round_before_is_in_the_ram():
    def compute(x, y, k):
        return repeat(3, Array([x, y]), lambda _, rows: rows.replaced(0, rows[k % 2] * y))[0]

    subject = usual(compute)
    last, words = first_word(subject, lambda word: word.again) + 1, subject.instructions()
    hasty = subject.with_fields(last, pause=words[last].pause - 1)
    assert f"word {word_with(Opcode.LOAD, subject)}: word" in hasty.refusal()
