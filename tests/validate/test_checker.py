"""Each of the checker's conditions, broken on its own; and what checking costs."""

from dataclasses import replace
from functools import cache, partial
from unittest.mock import patch

import pytest
from binary.toys import NORMAL
from validate.subjects import Subject

from coxrower.custom import compile_formula
from coxrower.formula import Field, Table, follow, invert, ladder, repeat, select, subroutine
from coxrower_basegen.compiler.lower.rns import divsteps, ranges
from coxrower_basegen.machine.entries import FORMULA
from coxrower_basegen.machine.isa import ENTRY_WORDS, Instruction, Opcode, Target
from coxrower_basegen.validate import checker, verdicts
from coxrower_basegen.validate.algebra.elements import PrimeElements
from coxrower_basegen.validate.microcode.structure import Program
from coxrower_basegen.validate.symbolic.core import SymbolicCore

SMALL = Field(1009)
PAPER, FAST, TURBO = ({"design": d, "rowers": 2, "width": 16} for d in ("paper", "fast", "turbo"))


def subject_of(compute, options=PAPER, field=SMALL):
    def formula(f, _):
        f.output("z", compute(f.element("x", field), f.element("y", field), f.number("k", 5)))

    return Subject.of(compile_formula, formula, **options)[0]


def claiming(subject, other):
    """It keeps its own `identify`, whose tag would give any other formula away."""
    jobs = {entry: formula for entry, formula in other.formulas.items() if entry.is_job}
    return replace(subject, formulas=subject.formulas | jobs)


def squares(x, y, k, rounds=9):
    return repeat(rounds, x, lambda counter, s: select(counter.bit_of(k), s * s, y))


def parity(first):
    return lambda x, y, k: repeat(3, k.bit(first), lambda counter, odd: odd ^ counter.bit_of(k))


def walk(pattern):
    return lambda x, y, _: follow(pattern, x, {"s": lambda s: s * s, "m": lambda s: s * y})


def table(last):
    return lambda x, _, k: x * Table(SMALL, [[3], [5], [7], [last]])[k % 4][0]


@cache
def usual():
    return subject_of(squares)


def first_word(subject, is_wanted, pipeline=0):
    return next(i for i, word in enumerate(subject.instructions(pipeline)) if is_wanted(word))


@pytest.mark.parametrize(
    ("compiled", "claimed", "options"),
    [
        (lambda x, y, k: x * y, lambda x, y, k: x * y + 1, PAPER),
        # These differ for one input in a million, which no trial would find.
        (lambda x, y, k: x, lambda x, y, k: select(x.equals(77) & y.equals(5), y, x), PAPER),
        (lambda x, y, k: k + 1, lambda x, y, k: k + 2, PAPER),
        (lambda x, y, k: k < 7, lambda x, y, k: k <= 7, PAPER),
        (squares, lambda x, y, k: squares(x, y, k, rounds=8), PAPER),
        (squares, lambda x, y, k: squares(y, y, k), TURBO),
        (squares, lambda x, y, k: x, PAPER),
        (parity(0), parity(1), PAPER),
        (walk("smsm"), walk("smms"), PAPER),
        (table(11), table(12), FAST),
        (lambda x, y, k: invert(x), lambda x, y, k: invert(y), FAST),
    ],
)
def test_an_image_is_not_that_of_another_formula(compiled, claimed, options):
    subject = subject_of(compiled, options)
    assert not subject.refusal()
    assert "operation formula" in claiming(subject, subject_of(claimed, options)).refusal()


def test_the_report_names_the_operation_the_line_and_the_word():
    address = first_word(usual(), lambda word: word.opcode is Opcode.BIT)
    report = usual().with_fields(address, a=usual().instructions()[address].a ^ 1).refusal()
    assert "operation formula: value 1 of the state of loop (" in report
    assert f"{__file__}:" in report and "code word" in report and "\n" not in report


@pytest.mark.parametrize(
    ("is_wanted", "fields", "cause"),
    [
        (lambda w: w.publish and w.pause, {"pause": 0}, "still in the pipeline"),
        (lambda w: w.first and w.opcode is Opcode.MULTIPLY, {"first": False}, "continues a sum"),
        (lambda w: w.opcode is Opcode.MULTIPLY, {"a": 128}, "no word 128"),
        (lambda w: w.opcode is Opcode.MULTIPLY, {"opcode": Opcode.MATRIX}, "not in this core"),
        (lambda w: w.opcode is Opcode.EXTEND, {"twice": True}, "cannot double"),
        (lambda w: w.opcode is Opcode.IDLE, {"target": Target.REGISTER}, "cannot have the target"),
        (lambda w: w.opcode is Opcode.IDLE, {"opcode": Opcode.LOOP}, "delay slot"),
        (lambda w: w.opcode is Opcode.JUMP, {"a": 0}, "must go forward"),
        (lambda w: w.opcode is Opcode.TRAP, {"opcode": Opcode.HALT}, "only one of"),
        (lambda w: w.opcode is Opcode.HALT, {"opcode": Opcode.RETURN}, "code word"),
    ],
)
def test_the_machines_rules(is_wanted, fields, cause):
    assert cause in usual().with_fields(first_word(usual(), is_wanted), **fields).refusal()


def test_a_round_waits_for_the_round_before():
    subject = subject_of(lambda x, y, k: repeat(9, x, lambda _, s: s * s))
    last = first_word(subject, lambda word: word.again) + 1
    after = subject.instructions()[last + 1]
    hasty = subject.with_fields(last, pause=0).with_fields(last + 1, pause=after.pause)
    assert (
        f"code word {first_word(subject, lambda w: w.opcode is Opcode.LOOP) + 1}:"
        in hasty.refusal()
    )


def test_the_pipelines_stay_in_step():
    subject = subject_of(squares, TURBO)
    address = first_word(subject, lambda word: word.opcode is Opcode.LOOP, pipeline=1)
    assert "out of step" in subject.with_fields(address, 1, pause=1).refusal()


def test_the_pipelines_take_turns_at_the_binary_unit():
    subject = subject_of(squares, TURBO)
    start = subject.instructions()[FORMULA.number * ENTRY_WORDS].a
    other = subject.instructions(1)[FORMULA.number * ENTRY_WORDS].a
    cycles = subject.instructions(1)[other].cycles
    assert subject.instructions()[start].opcode.needs_binary_unit
    clash = subject.with_fields(other, 1, opcode=Opcode.LOGIC, extra=0, pause=cycles - 1)
    assert "both pipelines" in clash.refusal()


def test_the_stack_is_deep_enough():
    subject = subject_of(lambda x, y, k: repeat(2, x, lambda _, s: squares(s, y, k)))
    machine = subject.image.shape.machine
    shallow = replace(machine, memories=replace(machine.memories, stack=1))
    image = replace(subject.image, shape=replace(subject.image.shape, machine=shallow))
    assert "overflow the stack" in replace(subject, image=image).refusal()


def test_a_constant_of_the_right_residue_may_still_be_too_large():
    words = usual().image.constants[0]  # base 0's first modulus is 2^16, and words have 17 bits
    reports = (
        usual().with_word("constants", 0, i, w ^ 1 << 16).refusal() for i, w in enumerate(words)
    )
    assert any("larger than" in report for report in reports)


def test_a_formula_must_check_its_inputs():
    def formula(f, _):
        f.output("k", f.number("k", 32) ^ f.element("x", Field(2**32 - 5)).to_number())

    subject, _ = Subject.of(compile_formula, formula)
    address = first_word(subject, lambda word: word.opcode is Opcode.DIFFERENCE)
    place = subject.instructions()[address].b - subject.image.shape.machine.number_base
    assert subject.image.numbers[place] == 2**32 - 5
    assert subject.with_fields(address, opcode=Opcode.SUM).refusal()


def test_no_earlier_result_shows_beyond_the_outputs():
    words = usual().instructions()
    zeros = max(i for i, word in enumerate(words) if word.target is Target.RESULT and word.d)
    assert "result window" in usual().with_fields(zeros, target=Target.NOWHERE).refusal()


def test_the_outcome_arrives_before_the_end():
    end, flag = len(usual().instructions()) - 2, usual().image.shape.machine.outcome_base + 7
    late = Instruction(Opcode.LOGIC, d=flag, target=Target.FLAG)  # it writes the 0 that is there
    code = usual().image.codes[0]
    code = (*code[: end + 1], usual().image.shape.machine.encode(late), code[-1])
    hasty = replace(usual(), image=replace(usual().image, codes=(code,)))
    assert "before its outcome" in hasty.refusal()


def overlapping(x):
    """On two pipelines, each round starts the work of the next."""
    return repeat(9, (x, x + 1), lambda _, s: (s[0] * s[1], s[1] * s[1]))[0]


def test_the_first_of_overlapping_rounds_is_proved_on_its_own():
    subject = subject_of(lambda x, y, k: overlapping(x) * y, TURBO)
    [state] = (hints.loops[0] for hints in subject.hints.values() if hints.loops)
    code = Program(subject.image, subject.hints).entry(FORMULA.number)
    body = code.nested[0].code.footprint
    early, *_ = (body.needs.keys() & body.leaves.keys()).difference(*state)
    *_, word = (step.word for step in code.blocks[0] if early in step.writes)
    assert "state of loop" in subject.with_fields(*word, negate=True).refusal()


def test_a_product_in_a_normal_basis_takes_all_its_cycles():
    subject = subject_of(lambda x, y, k: x * y, {"radix": 2}, Field(NORMAL))
    address = first_word(subject, lambda word: word.opcode is Opcode.RESUME)
    assert (
        "all its cycles"
        in subject.with_fields(address, extra=0)
        .with_fields(address, opcode=Opcode.SQUARE)
        .refusal()
    )


@pytest.mark.parametrize(
    "compute",
    [
        lambda x, y, k: 60_000 * x * y * x * y,
        lambda x, y, k: repeat(50, x, lambda _, s: 40 * s * s),  # its first round is in range
        lambda x, y, k: (step := subroutine(lambda s: 40 * s * s))(step(x)),
    ],
)
def test_ranges_are_proved_anew(monkeypatch, compute):
    monkeypatch.setattr(ranges, "prove", lambda _: None)
    assert "too large" in subject_of(compute, field=Field(2**27 - 39)).refusal()


def test_an_inversion_runs_long_enough(monkeypatch):
    monkeypatch.setattr(divsteps, "steps_needed", lambda bits: 15)  # the theorem needs 27
    assert "too few division steps" in subject_of(lambda x, y, k: invert(x), FAST).refusal()


def test_only_a_projective_ladder_may_use_the_mirror_image():
    def ladder_of(projective):
        def step(r, s):
            return (r[0] * r[0], r[1] * r[1]), (r[0] * s[0], r[1] * s[1])

        def compute(x, y, k):
            return ladder(k, (x, y), (y, x), step, projective=projective)[0][0]

        return subject_of(compute, TURBO)

    mirrored = ladder_of(projective=True)
    assert not mirrored.refusal()
    assert "state of ladder" in claiming(mirrored, ladder_of(projective=False)).refusal()


def test_no_hint_is_trusted():
    subject = subject_of(lambda x, y, k: repeat(4, (x, y), lambda _, s: (s[0] * s[1], s[0]))[0])
    address, hints = next(each for each in subject.hints.items() if each[1].loops)
    [(first, second)] = hints.loops
    for state in (second, first), (first, first), (first, ()), (first[::-1], second), ():
        assert replace(subject, hints={address: hints._replace(loops=(state,))}).refusal()


def test_a_verdict_is_remembered_only_for_the_same_image_and_formula(tmp_path, monkeypatch):
    monkeypatch.setenv("COXROWER_CACHE", str(tmp_path))
    wrong = usual().with_fields(first_word(usual(), lambda w: w.opcode is Opcode.LOOP), a=3)
    other = claiming(usual(), subject_of(lambda x, y, k: squares(y, x, k)))
    with patch.object(verdicts, "validate", wraps=verdicts.validate) as proof:
        assert not usual().refusal(verdicts.require_valid)
        assert not subject_of(squares).refusal(verdicts.require_valid)
        assert proof.call_count == 1
        assert all(each.refusal(verdicts.require_valid) for each in (wrong, wrong, other))
        monkeypatch.setattr(verdicts, "_own_source", lambda: "a later checker")
        assert not usual().refusal(verdicts.require_valid)
        assert proof.call_count == 5


def steps_run(subject):
    real = SymbolicCore.run
    with patch.object(SymbolicCore, "run", autospec=True, side_effect=real) as run:
        assert not subject.refusal()
    return sum(len(call.args[1]) for call in run.call_args_list)


def test_the_work_follows_the_code_and_not_the_cycles():
    def nested(rounds):
        square = subroutine(lambda s: s * s)
        twice = subroutine(lambda s: square(square(s)))

        def inner(_, s):
            return repeat(rounds, s, lambda _, t: twice(twice(t)))

        return subject_of(lambda x, y, k: repeat(rounds, x, inner))

    small, large = nested(2), nested(12)
    working = [w.extra + 1 for w in large.instructions() if w.opcode > Opcode.LOOP]
    assert steps_run(small) == steps_run(large) == sum(working)


def test_a_chain_of_sums_takes_linear_work():
    def terms_added(length):
        def chain(x, y, k):
            for _ in range(length):
                x, y = x * y + x, x
            return x

        subject, real = subject_of(chain), PrimeElements.combined
        sizes = []

        def counted(self, parts):
            sizes.append(len(total := real(self, parts)))
            return total

        with patch.object(PrimeElements, "combined", counted):
            assert not subject.refusal()
        return sum(sizes)

    assert terms_added(96) < 2.2 * terms_added(48)


def test_a_long_sum_that_only_the_formula_can_name():
    def compute(x, y, k):
        products = [x * (y + i) for i in range(20)]
        return sum(products) * SMALL(1) + y  # the compiler drops the factor, and holds no such sum

    subject = subject_of(compute)
    assert subject.refusal(partial(checker._prove, names_long_sums=True))
    assert not subject.refusal()
