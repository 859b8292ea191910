"""The checker proves a product of numbers, and refuses what only resembles one."""

from functools import cache

import pytest
from binary.toys import POLYNOMIAL
from validate.subjects import Subject
from validate.test_checker import FAST, PAPER, TURBO, claiming, first_word

from coxrower.custom import compile_formula
from coxrower.formula import Field
from coxrower_basegen.compiler.lower.rns import products
from coxrower_basegen.machine import tiles
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.tiles import Tile, Tiling
from coxrower_basegen.validate.proof import meaning


def subject_of(compute=lambda a, b: a * b, options=PAPER):
    def formula(f, _):
        f.output("z", compute(f.number("a", 32), f.number("b", 48)))
        if not options:
            f.output("x", f.element("x", Field(POLYNOMIAL)))

    return Subject.of(compile_formula, formula, **options)[0]


usual = cache(subject_of)


@pytest.mark.parametrize("options", [PAPER, TURBO, {}])
def test_it_is_no_other_product(options):
    subject = subject_of(lambda a, b: a * b + a * 100_003, options)
    assert not subject.refusal()
    for other in (lambda a, b: a * (b ^ 1) + a * 100_003), (lambda a, b: a * b + a * 100_005):
        assert claiming(subject, subject_of(other, options)).refusal()


@pytest.mark.parametrize(
    ("is_wanted", "fields", "cause"),
    [
        (lambda w: w.negate, {"negate": False}, "no carry"),
        (lambda w: w.opcode is Opcode.EXTEND, {"negate": True}, "another value"),
        (lambda w: w.target is Target.DIGIT, {"opcode": Opcode.PICK, "a": 256}, "no product"),
        (lambda w: w.target is Target.DIGIT, {"base": 1, "b": 256}, "shows no digit"),
    ],
)
def test_a_changed_word(is_wanted, fields, cause):
    assert cause in usual().with_fields(first_word(usual(), is_wanted), **fields).refusal()


def test_every_digit_and_sum_counts():
    words = usual().instructions()
    reading = [i for i, word in enumerate(words) if word.opcode in (Opcode.DIGITS, Opcode.SUM)]
    assert len(reading) > 20
    assert all(usual().with_fields(i, a=words[i].a ^ 1).refusal() for i in reading)


def with_tiles(monkeypatch, *rows):
    """The compiler and the checker both follow this plan."""
    rows = [[Tile(range(*held), range(*scanned)) for held, scanned in row] for row in rows]
    for module in products, meaning:
        monkeypatch.setattr(module, "tiling", lambda *_: Tiling(False, rows))
    return subject_of(options=FAST).refusal()


def test_the_plan_is_not_trusted(monkeypatch):
    low, high = ((0, 1), (0, 3)), ((1, 2), (0, 3))
    assert not with_tiles(monkeypatch, [low], [high])
    assert "do not cover" in with_tiles(monkeypatch, [low], [((1, 2), (1, 3))])
    assert "do not cover" in with_tiles(monkeypatch, [low], [high], [high])
    assert "overlap" in with_tiles(monkeypatch, [low], [((1, 2), (0, 1)), ((1, 2), (1, 3))])


def test_a_carry_must_fit_the_base(monkeypatch):
    assert tiles.tiling(usual().image.shape, 2, 3).rows[1:]
    assert "too large" in with_tiles(monkeypatch, [((0, 2), (0, 3))])
