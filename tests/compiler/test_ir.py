"""The IR: how it prints, and that every pass keeps its invariants."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from binary.toys import NORMAL, POLYNOMIAL, build_of, toy
from operations.toy_edwards import TOY_EDWARDS

from coxrower import Curve, generate
from coxrower.formula import Field, follow, ladder, repeat, subroutine
from coxrower_basegen.compiler import passes
from coxrower_basegen.compiler.ir.invariants import INVARIANTS, broken_invariants
from coxrower_basegen.compiler.ir.printer import program_text
from coxrower_basegen.compiler.ir.program import Block, Call, Loop, Signature, Step, Walk
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Constant, Operand, Role, Task, Term
from coxrower_basegen.language.blame import Source
from coxrower_basegen.language.labels import Label
from coxrower_basegen.machine.designs import TURBO
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.timing import Storage

CURVE = Curve(11, 3, 4, "cofactor-2", 4, 6, 7, 2)
TOY = {"design": "paper", "rowers": 2, "width": 16}
PASSES = "lower", "prune", "share_factors", "coalesce", "overlap", "prefetch", "schedule"


def walk_and_masked_ladder(f, curve):
    x, k = f.element("x", Field(curve.field)), f.number("k", 4)
    y = follow("sms", x, {"s": lambda v: v * v, "m": lambda v: v * x})
    f.output("z", ladder(k, x, y, lambda r, s: (r * r, r * s), mask=f.number("m", 5))[0])


BUILDS = {
    "paper": lambda: generate(CURVE, ops=["ecdsa_verify"], **TOY),
    "fast": lambda: generate(CURVE, ops=["keygen"]),
    "turbo": lambda: generate(CURVE, ops=["mul"], design="turbo"),
    "edwards": lambda: generate(TOY_EDWARDS, ops=["eddsa_verify"]),
    "polynomial": lambda: build_of(toy(POLYNOMIAL, 8, 9, 2), ops=["mul"]),
    "normal": lambda: build_of(toy(NORMAL, 0, 9), formula=walk_and_masked_ladder),
    "formula": lambda: generate(CURVE, design="turbo", formula=walk_and_masked_ladder),
}


@pytest.mark.parametrize("name", BUILDS)
def test_every_pass_keeps_the_invariants(name, monkeypatch):
    programs = []

    def recorded(run):
        def record(*arguments):
            programs.append((run.__name__, run(*arguments)))
            return programs[-1][1]

        return record

    for each in PASSES:
        monkeypatch.setattr(passes, each, recorded(getattr(passes, each)))
    machine = BUILDS[name]().shape.machine
    assert len(programs) >= 4
    for after, program in programs:
        assert (after, broken_invariants(program, machine)) == (after, [])
        assert "entry 0, identify" in program_text(program)


def test_the_hints_locate_live_values_and_no_others():
    @subroutine
    def powers(x, k, unused):
        return repeat(3, (x, k, unused), lambda _, s: (s[0] * s[0], s[1] ^ 1, s[2] * s[0]))[:2]

    def formula(f, _):
        x, k = f.element("x", Field(1009)), f.number("k", 40)
        y, n = powers(x, k, x + 1)
        f.output("y", y)
        f.output("n", n)

    compiled = generate(CURVE, design="turbo", formula=formula).compiled
    [routine] = (each for each in compiled.program if each.entry is None)
    hints = compiled.hints[compiled.assembly.addresses[routine][0]]
    [state] = hints.loops
    assert hints.results == state[:2]
    for element, number, unused in hints.parameters, state:
        assert [(each.storage, each.pipeline) for each in element] == [
            (Storage.REGISTER, pipeline) for pipeline in (0, 1)
        ]
        assert ([each.address - number[0].address for each in number], unused) == ([0, 1], ())


HERE = Source("/somewhere/mine.py", 7)
X, Y, LONE = (Cell(Storage.REGISTER, HERE) for _ in range(3))
X.partner, Y.partner = Y, X
FAR = Cell(Storage.REGISTER, HERE, pipeline=1)
FLAG, WORDS = Cell(Storage.FLAG, HERE), Cell(Storage.NUMBER, HERE, 2)
CONSTANT = Operand(Constant(Storage.REGISTER, ((1, 2),)))
SQUARE = Term(Opcode.MULTIPLY, Operand(X), Operand(X))
GATHER = Term(Opcode.GATHER, Operand(WORDS, 1), immediate=0)
LOGIC = Term(Opcode.LOGIC, Operand(FLAG), Operand(TRUE), truth_table=0b0011)
ARRAY = Cell(Storage.REGISTER, HERE, 4)
STORE = Term(Opcode.STORE, Operand(X), Operand(WORDS), reach=2)
EMPTY, CALLEE = Block(()), Signature(Label("callee"), takes=((X,),), gives=((Y,),))


def task(*terms, **fields):
    return replace(Task(terms or (SQUARE,), Role.PRODUCT, HERE, Target.REGISTER, Y), **fields)


def binary(term, target, result, **fields):
    return Task((term,), Role.BINARY, HERE, target, result, ordered=True, **fields)


def entry(*items):
    return {Signature(Label("main"), 3, ((X, Y), (LONE,), (FLAG,), (WORDS,))): items}


def alone(*terms, **fields):
    return entry(Block((task(*terms, **fields),)))


def swapping(result, **fields):
    term = replace(Term(Opcode.MULTIPLY, Operand(LONE), Operand(LONE), FLAG), **fields)
    return task(term, target=Target.SWAPPED, result=result)


NEGATION = binary(LOGIC, Target.FLAG, FLAG)
FAR_TASK = task(Term(Opcode.PICK, CONSTANT, CONSTANT), result=FAR, base=1)
FAR_TEST = replace(FAR_TASK, target=Target.FLAG, result=FLAG)
BREACHES = {
    "operands_suit_their_opcode": [
        alone(replace(SQUARE, a=CONSTANT)),
        alone(replace(SQUARE, a=Operand(WORDS))),
        alone(replace(SQUARE, b=None)),
    ],
    "unused_fields_keep_their_defaults": [
        *(alone(replace(SQUARE, **{each: 3})) for each in ("factor", "truth_table", "squarings")),
        alone(replace(SQUARE, immediate=0)),
        entry(Block((binary(replace(LOGIC, factor=2), Target.FLAG, FLAG),))),
    ],
    "a_task_runs_on_one_unit": [
        alone(SQUARE, LOGIC, ordered=True),
        entry(Block((replace(NEGATION, ordered=False),))),
    ],
    "results_suit_their_target": [alone(result=FLAG), alone(window_address=0)],
    "registers_stay_in_their_pipeline": [alone(result=FAR)],
    "swapped_operands_have_partners": [alone(replace(SQUARE, a=Operand(LONE, swapped=True)))],
    "swapped_results_come_in_pairs": [
        entry(Block((swapping(X),))),
        entry(Block((swapping(X), swapping(Y, flag=TRUE)))),
        entry(Block((swapping(X), swapping(Y, opcode=Opcode.PICK, b=CONSTANT)))),
    ],
    "a_pair_with_swapped_results_is_read_whole": [
        entry(Block((swapping(X), swapping(Y), task(result=LONE))))
    ],
    "indices_stay_in_their_arrays": [
        alone(replace(SQUARE, reach=2)),
        alone(Term(Opcode.LOAD, Operand(X), Operand(WORDS), reach=2)),
        alone(replace(STORE, reach=5), result=ARRAY),
        alone(STORE, result=ARRAY, offset=1),
    ],
    "a_move_only_copies": [alone(moves=LONE), alone(moves=X, target=Target.NUMBER, result=WORDS)],
    "blocks_surround_loops_and_calls": [
        entry(EMPTY, Loop(Label("last"), (EMPTY,), HERE, 2)),
        entry(EMPTY, Loop(Label("empty"), (), HERE, 2), EMPTY),
        entry(EMPTY, Step(Label("stray"), (EMPTY,), HERE, 1), EMPTY),
        entry(EMPTY, Walk(Label("stepless"), (EMPTY,), HERE, (0,)), EMPTY),
    ],
    "subroutines_precede_their_callers": [
        entry(EMPTY, Call(CALLEE, HERE), EMPTY) | {CALLEE: (EMPTY,)}
    ],
    "cells_are_written_before_they_are_read": [{Signature(Label("main"), 3): (Block((task(),)),)}],
    "scheduled_tasks_take_turns": [
        entry(Block((task(), task()), (0, 0), 9)),
        entry(Block((NEGATION, FAR_TEST), (0, 0), 9)),
        entry(Block((task(), FAR_TASK), (1, 0), 9)),
        entry(Block((task(),), (9,), 9)),
    ],
}


@pytest.mark.parametrize("name", [invariant.__name__ for invariant in INVARIANTS])
def test_a_breach_is_named(name):
    for program in BREACHES[name]:
        assert broken_invariants(program, TURBO) == [name]


def test_the_notation():
    swapped = Term(Opcode.MULTIPLY, Operand(X, swapped=True), CONSTANT, FLAG, factor=-2)
    number = Operand(Constant(Storage.NUMBER, ((5,), (1,))))
    release = Term(Opcode.XOR, number, Operand(WORDS), cycles=2)
    product = task(replace(SQUARE, squarings=2), swapped, publish=Cell(Storage.SLOT, HERE))
    steps = (
        Step(Label("chain"), (Block((NEGATION,)),), HERE, 2),
        Step(Label("chain"), (EMPTY,), HERE, 1),
    )
    program = {CALLEE: (Block((product,), (4,), 12),)} | entry(
        Block((binary(GATHER, Target.NUMBER, WORDS, offset=1),)),
        Loop(Label("rounds"), (EMPTY, Call(CALLEE, HERE), EMPTY), HERE, 5),
        Block((task(Term(Opcode.PICK, Operand(X), Operand(X)), moves=X),)),
        Walk(Label("chain"), steps, HERE, (0, 1, 0)),
        Block((binary(release, Target.RESULT, None, window_address=0),)),
    )
    assert program_text(program).splitlines() == [
        "subroutine callee(r0) -> (r1):",
        "  block of 12 cycles:",
        "       4  r1, slot0 = multiply(r0, r0) then ^4; -2 * multiply(r0~r1, c0) on f0"
        "  # product, base 0, mine.py:7",
        "entry 3, main(r0, r1, r2, f0, n0) -> ():",
        "  block:",
        "    n0[1] = gather(n0[1], #0)  # binary, mine.py:7",
        "  loop 'rounds', 5 times:",
        "    call callee(r0) -> (r1)",
        "  block:",
        "    r1 = pick(r0, r0)  # move, base 0, mine.py:7",
        "  walk 'chain', 0 1 0:",
        "    step 0:",
        "      block:",
        "        f0 = logic(f0, true) by 0011  # binary, mine.py:7",
        "    step 1:",
        "  block:",
        "    result[0] = xor(0x100000005, n0) x2  # binary, mine.py:7",
    ]


def test_the_manuals_example_is_todays(tmp_path):
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text()
    source, shown = re.search("```python\n(.*?)```.*?```\n(.*?)```", page, re.S).groups()
    (tmp_path / "squares.py").write_text(source)
    program = generate(CURVE, formula=tmp_path / "squares.py", **TOY).compiled.program
    assert shown in re.sub("(?m)^  ", "", program_text(program))
