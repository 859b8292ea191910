"""The checker's remaining rules, each with a toy image that breaks it."""

from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest
from binary.toys import NORMAL, POLYNOMIAL
from validate.test_checker import (
    FAST,
    PAPER,
    SMALL,
    TURBO,
    first_word,
    overlapping,
    squares,
    subject_of,
    table,
    walk,
)

from coxrower.formula import Field, follow, invert, ladder, repeat, select, subroutine
from coxrower_basegen.compiler.lower.rns import conversions, divsteps, ranges
from coxrower_basegen.compiler.lower.rns.lazy import LazyArithmetic
from coxrower_basegen.compiler.lower.rns.rowers import Rowers
from coxrower_basegen.language.formula import trace
from coxrower_basegen.language.graph import Op
from coxrower_basegen.machine.entries import FORMULA
from coxrower_basegen.machine.isa import ENTRY_WORDS, Instruction, Opcode, Target
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.symbolic.reductions import Reductions

OTHER = Field(1013)
NARROW = {"rowers": 2, "width": 16}
square = subroutine(lambda x: x * x)

SUBJECTS = {
    "loop": (squares, PAPER),
    "turbo": (squares, TURBO),
    "choice": (lambda x, y, k: select((x * y).is_zero(), x, y), PAPER),
    "fields": (
        lambda x, y, k: repeat(2, (x, OTHER(k)), both)[0] * SMALL(OTHER(k).to_number()),
        FAST,
    ),
    "digits": (lambda x, y, k: x.to_number() ^ OTHER(k).to_number(), FAST),
    "inverse": (lambda x, y, k: invert(x), FAST),
    "table": (table(11), FAST),
    "walk": (walk("smsm"), PAPER),
    "call": (lambda x, y, k: square(x), PAPER),
    "polynomial": (lambda x, y, k: x * y, {}, Field(POLYNOMIAL)),
    "normal": (lambda x, y, k: x * y, {"radix": 2}, Field(NORMAL)),
}


def both(_, state):
    x, other = state
    return x * SMALL(other.to_number()), other * other


@cache
def subject(name):
    made = subject_of(*SUBJECTS[name])
    assert not made.refusal()
    return made


def has(**fields):
    return lambda word: all(getattr(word, name) == value for name, value in fields.items())


def assert_cause(mutants, cause):
    """Which word must change for a cause depends on the schedule, so any may show it."""
    assert any(cause in (mutant.refusal() or "") for mutant in mutants)


def with_each(name, is_wanted, **fields):
    made = subject(name)
    addresses = (i for i, word in enumerate(made.instructions()) if is_wanted(word))
    return (made.with_fields(address, **fields) for address in addresses)


def with_code(made, address, *words, pipeline=0):
    """These words take the place of as many others."""
    for offset, word in enumerate(words):
        encoded = made.image.shape.machine.encode(word)
        made = made.with_word("codes", pipeline, address + offset, encoded)
    return made


BIT, DIGITS, EXTEND, MULTIPLY = (
    has(opcode=Opcode[n]) for n in ("BIT", "DIGITS", "EXTEND", "MULTIPLY")
)


@pytest.mark.parametrize(
    ("name", "is_wanted", "fields", "cause"),
    [
        ("loop", has(opcode=Opcode.HALT), {"opcode": Opcode.IDLE}, "runs past its end"),
        ("loop", has(opcode=Opcode.HALT), {"opcode": Opcode.TRAP}, "ends as unsupported"),
        ("loop", has(again=True), {"again": False}, "ends something other"),
        (
            "loop",
            has(again=True),
            {"opcode": Opcode.LOOP, "target": Target.NOWHERE, "publish": False},
            "no round ends so",
        ),
        ("loop", BIT, {"publish": True}, "nothing to publish"),
        ("loop", BIT, {"b": 1}, "must take one bit"),
        ("loop", BIT, {"extra": 1}, "must take one bit"),
        ("loop", BIT, {"target": Target.NUMBER}, "gives only a flag"),
        ("loop", BIT, {"d": 0}, "always true cannot be written"),
        ("loop", BIT, {"d": 32}, "no word 32 in the flags"),
        ("loop", BIT, {"a": 500}, "no word 500 in the binary memory"),
        (
            "loop",
            has(opcode=Opcode.AND, extra=0),
            {"opcode": Opcode.BIT, "b": 0},
            "there is no loop",
        ),
        ("loop", has(opcode=Opcode.LOGIC), {"a": 32}, "no word 32 in the flags"),
        ("loop", has(opcode=Opcode.LOGIC), {"b": 32}, "no word 32 in the flags"),
        ("loop", has(target=Target.NUMBER), {"d": 256}, "no word 256 in the binary memory"),
        ("loop", has(target=Target.RESULT), {"d": 500}, "no word 500 in the result window"),
        ("polynomial", has(target=Target.DIGIT), {"d": 128}, "no word 128 in the binary memory"),
        ("loop", EXTEND, {"a": 4}, "no word 4 in the broadcast slots"),
        ("loop", MULTIPLY, {"b": 500}, "no word 500 in the registers"),
        # The core would read the work area, and not the constant whose halves these are.
        ("loop", DIGITS, {"a": 512}, "longer than the core's"),
        ("turbo", MULTIPLY, {"base": 1}, "the other pipeline's base"),
        ("inverse", has(opcode=Opcode.MATRIX), {"a": 4}, "has four entries"),
        ("polynomial", MULTIPLY, {"slot": 3}, "squares too often"),
        ("polynomial", has(opcode=Opcode.SLICE), {"b": 1}, "no word in that place"),
        ("polynomial", has(opcode=Opcode.SLICE), {"opcode": Opcode.ADD}, "no word of an element"),
        ("normal", MULTIPLY, {"slot": 1}, "not whole"),
        ("loop", has(opcode=Opcode.MULTIPLY, base=0, publish=False), {"base": 1}, "the wrong base"),
        (
            "loop",
            has(opcode=Opcode.EXTEND, first=False),
            {"negate": True},
            "none of the formula's primes",
        ),
        (
            "loop",
            has(opcode=Opcode.EXTEND, first=True),
            {"extra": 0, "pause": 15},
            "no whole extension",
        ),
        ("loop", EXTEND, {"b": 0}, "no whole extension"),
        ("loop", has(opcode=Opcode.EXTEND, first=True), {"b": 257}, "not those of an extension"),
        (
            "loop",
            has(opcode=Opcode.EXTEND, first=True),
            {"negate": True},
            "two bases hold different",
        ),
        (
            "loop",
            has(opcode=Opcode.EXTEND, target=Target.DIGIT),
            {"negate": True},
            "digit is that of no known",
        ),
        (
            "loop",
            has(opcode=Opcode.MULTIPLY, publish=True),
            {"negate": True},
            "extends something that is no known",
        ),
        (
            "choice",
            has(target=Target.FLAG, opcode=Opcode.PICK),
            {"a": 256},
            "comes from no reduction",
        ),
        (
            "choice",
            has(target=Target.FLAG, opcode=Opcode.PICK),
            {"opcode": Opcode.MULTIPLY},
            "tests something",
        ),
        ("table", has(opcode=Opcode.LOOKUP), {"a": 1000}, "outside the tables"),
        ("table", has(opcode=Opcode.LOOKUP), {"a": 0}, "outside the tables"),
        ("table", has(opcode=Opcode.LOOKUP), {"b": 0}, "may not fit its byte"),
        ("inverse", has(opcode=Opcode.DIVSTART), {"a": 256}, "no f and g have these digits"),
        ("inverse", has(opcode=Opcode.DIVSTEPS), {"opcode": Opcode.DIVSTART}, "another value"),
    ],
)
def test_one_changed_word(name, is_wanted, fields, cause):
    assert_cause(with_each(name, is_wanted, **fields), cause)


def test_an_opcode_that_does_not_exist():
    made = subject("loop")
    assert "no instruction" in made.with_word("codes", 0, first_word(made, BIT), 31).refusal()


def test_the_last_word_of_a_round_cannot_count():
    made = subject("loop")
    last = first_word(made, has(again=True)) + 1
    assert (
        "no round ends so" in with_code(made, last, Instruction(Opcode.BIT, first=True)).refusal()
    )


def test_a_result_for_the_binary_unit_holds_it_from_the_first_cycle():
    """The core would drop the other pipeline's word, and with it the check of an input."""
    made = subject_of(lambda x, y, k: k, TURBO)
    starts = [made.instructions(i)[FORMULA.number * ENTRY_WORDS].a for i in (0, 1)]
    lone = next(i for i, w in enumerate(made.instructions()[starts[0] :]) if w.pause > 1)
    before = sum(word.cycles for word in made.instructions()[starts[0] :][: lone + 1])
    last_busy = before - made.instructions()[starts[0] + lone].pause - 1
    idle = made.instructions(1)[starts[1]]
    assert idle.opcode is Opcode.IDLE and last_busy + 2 < idle.cycles
    test = Instruction(Opcode.PICK, extra=last_busy + 1, pause=idle.pause - last_busy - 1, base=1)
    test = replace(test, first=True, target=Target.FLAG, d=20)
    assert "both pipelines" in with_code(made, starts[1], test, pipeline=1).refusal()


def with_ending(made, *words):
    """These run before the job ends. The last one's zero test goes into the outcome."""
    machine, (*words, last) = made.image.shape.machine, words
    last = replace(last, target=Target.FLAG, d=machine.outcome_base + 7, pause=15)
    *code, halt = made.image.codes[0]
    code += [*map(machine.encode, (Instruction(pause=15), *words, last)), halt]
    return replace(made, image=replace(made.image, codes=(tuple(code),))).refusal()


def last_word(made, is_wanted):
    return next(filter(is_wanted, reversed(made.instructions())))


def test_what_one_sum_may_hold():
    made, term = subject("loop"), Instruction(Opcode.PICK, a=256)
    terms = [replace(term, first=True), *[term] * made.image.shape.machine.most_terms]
    assert "overflow the accumulator" in with_ending(made, *terms)
    extension = replace(last_word(made, EXTEND), target=Target.NOWHERE, pause=0)
    assert "only one extension" in with_ending(made, extension, replace(extension, first=False))


def test_a_product_is_reduced_before_it_is_used():
    made = subject("loop")
    x = last_word(made, has(opcode=Opcode.EXTEND, target=Target.REGISTER, base=1)).d
    product = Instruction(Opcode.MULTIPLY, a=x, b=x, base=1, first=True)
    added = Instruction(Opcode.PICK, a=x, base=1, target=Target.REGISTER, d=100, pause=15)
    assert "multiplies a sum of products" in with_ending(
        made, product, added, replace(product, a=100, b=100)
    )
    choice = Instruction(Opcode.PICK, a=100, b=x, flag=24, base=1, first=True)
    assert "where an element must" in with_ending(made, product, added, choice)


def test_a_digit_stays_in_its_field():
    is_wanted = has(opcode=Opcode.DIGITS, negate=True)
    digits = {word.a for word in subject("digits").instructions() if is_wanted(word)}
    assert_cause((m for a in digits for m in with_each("digits", is_wanted, a=a)), "two fields")


@pytest.mark.parametrize(
    ("before", "options"),
    [
        (lambda x: repeat(3, x, lambda _, s: s * s), PAPER),
        (overlapping, TURBO),
        (lambda x: follow("ss", x, {"s": lambda s: s * s}), PAPER),
        (square, PAPER),
    ],
)
def test_what_a_loop_or_a_call_overwrites_is_lost(before, options):
    """A quotient needs no register, so it can go to one that holds y."""
    made = subject_of(lambda x, y, k: before(x) * y, options)
    words = made.instructions()
    end = first_word(made, lambda word: word.again or word.opcode is Opcode.RETURN)
    spare = max(i for i in range(end) if words[i].publish and words[i].target is Target.NOWHERE)
    mutants = (made.with_fields(spare, target=Target.REGISTER, d=d) for d in range(16))
    assert_cause(mutants, "has no known value")


def test_a_subroutine_that_calls_itself():
    made = subject("call")
    start = made.instructions()[first_word(made, has(opcode=Opcode.CALL))].a
    endless = with_code(made, start, Instruction(Opcode.CALL, a=start), Instruction())
    assert "overflow the stack" in endless.refusal()


def test_a_subroutine_needs_its_stack_at_every_call():
    twice = subroutine(lambda x: square(square(x)))
    made = subject_of(lambda x, y, k: repeat(2, twice(x), lambda _, s: twice(s)))
    shape = made.image.shape
    shallow = replace(shape.machine, memories=replace(shape.machine.memories, stack=2))
    image = replace(made.image, shape=replace(shape, machine=shallow))
    assert "overflow the stack" in replace(made, image=image).refusal()


def test_no_work_hides_between_the_steps_of_a_walk():
    made = subject("walk")
    second = first_word(made, has(opcode=Opcode.CALL)) + 2
    work = Instruction(Opcode.LOGIC, target=Target.FLAG, d=20)
    assert "work between two steps" in with_code(made, second, work, Instruction()).refusal()


def claiming_graph(made, compute, field=SMALL):
    """The compiler need not be able to make this one."""

    def formula(f):
        f.output("z", compute(f.element("x", field), f.element("y", field), f.number("k", 5)))

    [entry] = (entry for entry in made.formulas if entry.is_job)
    traced = replace(trace(formula), checks_inputs=True)
    return replace(made, formulas=made.formulas | {entry: traced}).refusal()


@pytest.mark.parametrize(
    ("name", "compute", "field", "cause"),
    [
        ("loop", lambda x, y, k: x, SMALL, "has no such loop"),
        ("loop", lambda x, y, k: square(x), SMALL, "lacks the formula's call"),
        ("choice", squares, SMALL, "lacks the formula's loop"),
        ("walk", walk("smms"), SMALL, "in another order"),
        ("inverse", lambda x, y, k: x.another(Op.SQUARE, [x]), SMALL, "no meaning for SQUARE"),
        ("inverse", lambda x, y, k: k.another(Op.ADD, [k, k, k]), SMALL, "no meaning for ADD"),
        ("inverse", lambda x, y, k: k.bit(0).another(Op.ADD, [k]), SMALL, "no meaning for ADD"),
        ("choice", lambda x, y, k: x * y, Field(POLYNOMIAL), "in another field"),
        ("polynomial", lambda x, y, k: x * y, Field(NORMAL), "in another field"),
    ],
)
def test_another_graph(name, compute, field, cause):
    assert cause in claiming_graph(subject(name), compute, field)


def with_state(name, change):
    made = subject(name)
    address, hints = next(each for each in made.hints.items() if each[1].loops)
    hints = hints._replace(loops=(change(*hints.loops[0]),))
    return replace(made, hints=made.hints | {address: hints}).refusal()


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("loop", lambda x: (), "not that of the formula"),
        ("loop", lambda x: (x[:1],), "too few registers"),
        ("loop", lambda x: (x[::-1],), "not held in both bases"),
        ("loop", lambda x: (tuple(p._replace(storage=Storage.FLAG) for p in x),), "another memory"),
        ("fields", lambda x, other: (other, x), "two fields"),
        (
            "inverse",
            lambda f, g, d, u, v: (f, g, (d[0]._replace(address=99),), u, v),
            "another value",
        ),
        ("inverse", lambda f, g, digit, u, v: (digit, g, f, u, v), "not those of an inversion"),
        ("inverse", lambda f, g, digit, u, v: (g, f, digit, u, v), "another value"),
    ],
)
def test_a_wrong_hint(name, change, cause):
    assert cause in with_state(name, change)


def test_an_inversion_starts_from_its_element(monkeypatch):
    real = divsteps.invert

    def of_the_double(rowers, alu, value):
        return real(rowers, alu, rowers.reduce([(2 * value.field.lift(1), value)]))

    monkeypatch.setattr(divsteps, "invert", of_the_double)
    assert "start from other numbers" in subject_of(*SUBJECTS["inverse"]).refusal()


def too_wide(rowers, value):
    """The right element, but no longer between -p and p."""
    return rowers.reduce([(1 + (value.field.p << 31), value)])


@pytest.mark.parametrize("compute", [lambda x, y, k: x, lambda x, y, k: x.is_zero()])
def test_a_conversion_or_a_zero_test_needs_a_value_below_p(monkeypatch, compute):
    monkeypatch.setattr(conversions, "_plain", too_wide)
    monkeypatch.setattr(Rowers, "presumes_below_p", lambda *_: False)
    assert "too large" in subject_of(compute).refusal()


def test_so_does_an_inversion(monkeypatch):
    def only_here(rowers, value):
        with patch.object(conversions, "_plain", too_wide):
            return conversions.plain_in_odd_base(rowers, value)

    monkeypatch.setattr(divsteps, "plain_in_odd_base", only_here)
    monkeypatch.setattr(Rowers, "presumes_below_p", lambda *_: False)
    monkeypatch.setattr(Reductions, "_note_conversion", lambda *_: None)  # it would ask the same
    assert "too large" in subject_of(lambda x, y, k: invert(x).is_zero(), FAST).refusal()


@pytest.mark.parametrize("use", [invert, lambda x: x.is_zero()])
def test_a_value_that_is_wrongly_presumed_below_p(monkeypatch, use):
    """The compiler then makes the reduction after all. If it did not, the checker would refuse."""

    def subject():
        return subject_of(lambda x, y, k: use(200 * x * y), NARROW, Field(2**26 - 5))

    assert not subject().refusal()
    monkeypatch.setattr(ranges, "prove", lambda _: None)
    assert "too large" in subject().refusal()


def test_a_sum_cannot_grow_for_ever(monkeypatch):
    monkeypatch.setattr(ranges, "prove", lambda _: None)
    monkeypatch.setattr(LazyArithmetic, "bounded", LazyArithmetic.value)
    made = subject_of(lambda x, y, k: repeat(3, x, lambda _, s: s + y))
    assert "keeps growing" in made.refusal()


def test_one_pipeline_has_no_mirror_image():
    def compute(x, y, k):
        return ladder(k, x, y, lambda r, s: (r * r, r * s), projective=True)[0]

    assert not subject_of(compute, FAST).refusal()
