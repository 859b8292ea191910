"""Each number leads to its own operation, and every other number traps."""

from dataclasses import replace
from functools import cache

import pytest
from driver.builds import TOY
from operations.many_formulas import marked, marked_formulas
from validate.subjects import Subject

from coxrower import generate
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.validate.model import Model

DISPATCH, FIRST, LAST = 62, 64, 68  # code words
PLAIN = "the last entry must trap or dispatch, and do nothing else"


@cache
def subject(dispatches=True):
    formulas = marked_formulas(3) if dispatches else marked(1)
    return Subject.of(generate, TOY, design="turbo", rowers=2, width=16, formula=formulas)[0]


def everywhere(image, address, **fields):
    return image.with_fields(address, 0, **fields).with_fields(address, 1, **fields)


def copied(image, source, goal):
    for pipeline in 0, 1:
        for word in 0, 1:
            copy = image.image.codes[pipeline][source + word]
            image = image.with_word("codes", pipeline, goal + word, copy)
    return image


def test_the_compilers_directory_is_accepted():
    assert subject().instructions()[DISPATCH].a == 35
    assert subject().refusal() is subject(False).refusal() is None


@pytest.mark.parametrize(
    ("address", "fields", "cause"),
    [
        (DISPATCH, {"a": 34}, "mark3: only one of the image and the build has it"),
        (DISPATCH, {"a": 36}, "operation 35: "),
        (DISPATCH, {"a": 256 + 35}, PLAIN),
        (DISPATCH, {"again": True}, PLAIN),
        (DISPATCH, {"opcode": Opcode.JUMP, "a": FIRST}, PLAIN),
        (DISPATCH, {"opcode": Opcode.TRAP}, "mark1: only one of the image and the build has it"),
        (DISPATCH + 1, {"opcode": Opcode.HALT}, "the delay slot must be one idle cycle"),
        (DISPATCH + 1, {"pause": 1}, "the delay slot must be one idle cycle"),
        (LAST, {"opcode": Opcode.TRAP}, "mark3: only one of the image and the build has it"),
        (FIRST, {"opcode": Opcode.DISPATCH}, "only the last entry can dispatch"),
        (2 * 30, {"opcode": Opcode.DISPATCH}, "only the last entry can dispatch"),
    ],
)
def test_a_wrong_word_is_refused(address, fields, cause):
    assert cause in everywhere(subject(), address, **fields).refusal()


def test_a_number_cannot_lead_to_another_operation():
    assert "operation mark3: " in copied(subject(), FIRST, LAST).refusal()
    assert "operation 30: only one of" in copied(subject(), FIRST, 2 * 30).refusal()


def test_an_operation_that_the_build_lacks_is_found_among_the_assigned_numbers():
    formulas = {entry: each for entry, each in subject().formulas.items() if entry.number != 34}
    assert "operation 34: only one of" in replace(subject(), formulas=formulas).refusal()


def test_an_image_without_a_dispatch_serves_no_number_from_31():
    assert PLAIN in copied(subject(False), 2 * 19, DISPATCH).refusal()


@pytest.mark.parametrize("pipeline", [0, 1])
def test_the_pipelines_trap_together(pipeline):
    assert "only one of the pipelines" in subject().with_fields(DISPATCH, pipeline, a=34).refusal()
    running = subject().with_fields(2 * 30, pipeline, opcode=Opcode.IDLE)
    assert "only one of the pipelines" in running.refusal()


def test_the_model_dispatches_only_the_assigned_numbers():
    results = {n: Model(subject().image).run(n, [0, 0], 1).results for n in (31, 32, 34, 35, 255)}
    assert [words.get(0) for words in results.values()] == [None, 1, 3, None, None]
