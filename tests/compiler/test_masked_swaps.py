"""A masked swap stores by one flag and reads by another, and nothing brings the two together."""

from itertools import pairwise

import pytest
from validate.test_checker import subject_of

from coxrower.custom import compile_formula
from coxrower.formula import Field, ladder, select, subroutine
from coxrower_basegen.compiler.listing import ladder_of, listing
from coxrower_basegen.compiler.schedule import blocks
from coxrower_basegen.language import montgomery_ladder
from coxrower_basegen.language.binary import apart
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.validate.model import check_run

P = 1009
DESIGNS = {
    "fast": {"rowers": 3, "width": 20},
    "turbo": {"design": "turbo", "rowers": 2, "width": 16},
}


def powers(r, s):
    return r * r, r * s


def turned(r, s):
    """Its work is little but the two halves of the swap, so they compete for every cycle."""
    return s[::-1], r[1:] + r[:1]


def flags_by_cycle(build, pipeline):
    """The flag that each cycle of two rounds is steered by or fetches, or else 0."""
    words = [line.instruction for line in build.compiled.assembly.streams[pipeline]]
    start = 1 + next(i for i, word in enumerate(words) if word.opcode is Opcode.LOOP)
    stop = 2 + next(i for i, word in enumerate(words) if word.again)
    return [
        flag
        for word in words[start:stop] * 2
        for flag in [word.d if word.opcode is Opcode.BIT else word.flag] * (1 + word.extra)
        + [0] * word.pause
    ]


def meetings(build):
    pipelines = range(build.shape.machine.pipelines)
    cycles = [flags_by_cycle(build, pipeline) for pipeline in pipelines]
    assert all(len(set(flags) - {0}) == 2 for flags in cycles)
    return sum(0 != this != that != 0 for flags in cycles for this, that in pairwise(flags))


def wide(**options):
    def formula(f, _):
        x, k, mask = f.element("x", Field(P)), f.number("k", 4), f.number("mask", 5)
        start = ([sign * x + i for i in range(9)] for sign in (1, -1))
        f.output("y", sum(ladder(k, *start, turned, mask=mask)[0]))

    return compile_formula(formula, **options).build


@pytest.mark.parametrize("design", DESIGNS)
def test_the_two_halves_never_issue_back_to_back(design, monkeypatch):
    assert not meetings(wide(**DESIGNS[design]))
    monkeypatch.setattr(montgomery_ladder, "apart", lambda *shares: shares)
    assert meetings(wide(**DESIGNS[design]))


def test_work_on_one_share_never_follows_work_on_the_other():
    def pause_between_the_tests(marked):
        def formula(f, _):
            for index, share in enumerate(marked(f.number("a", 32), f.number("b", 32))):
                f.output(f"y{index}", select((share ^ 5).bit(1), 3, 4))

        [lines] = compile_formula(formula, **DESIGNS["fast"]).build.compiled.assembly.streams
        words = (line.instruction for line in lines)
        return next(w.pause for w in words if (w.opcode, w.target) == (Opcode.AND, Target.FLAG))

    assert pause_between_the_tests(lambda *shares: shares) == 0
    assert pause_between_the_tests(apart) == 1


def test_two_shares_stay_apart_as_they_are_passed_to_a_subroutine():
    def formula(f, _):
        shares = apart(f.number("a", 32), f.number("b", 32))
        f.output("y", subroutine(lambda a, b: a & b)(*shares))

    compiled = compile_formula(formula, **DESIGNS["fast"]).build.compiled
    [lines] = compiled.assembly.routines[compiled.entries["formula"]].streams
    words = [line.instruction for line in lines]
    call = next(index for index, word in enumerate(words) if word.opcode is Opcode.CALL)
    first, second = words[call - 2 : call]
    assert ({first.a, second.a}, first.pause) == ({0, 1}, 1)


def test_no_parity_bit_and_no_flag_takes_both_shares():
    """Each parity bit covers every eighth flag."""

    def formula(f, _):
        first, second = apart(f.number("a", 8), f.number("b", 8))
        bits = [share.bit(place) for share in (first, second) for place in range(5)]
        total = f.number("total", 10)
        for place, bit in enumerate(bits):
            total = total.toggled(1 << place, when=bit)
        f.output("y", total)

    compiled = compile_formula(formula, **DESIGNS["fast"]).build.compiled
    words = (line.instruction for line in compiled.assembly.streams[0])
    groups = {}
    for word in words:
        if word.opcode is Opcode.AND and word.target is Target.FLAG and word.d < 24:
            groups.setdefault(word.a, set()).add(word.d % 8)
    first, second = groups.values()
    assert len(first) > 1 and first.isdisjoint(second)


def with_powers(**options):
    def formula(f, _):
        x, k, mask = f.element("x", Field(P)), f.number("k", 4), f.number("mask", 5)
        f.output("y", ladder(k, x.field(1), x, powers, mask=mask)[0])

    return compile_formula(formula, **options).build


@pytest.mark.parametrize("design", DESIGNS)
def test_the_reductions_store_their_own_results_swapped(design):
    build = with_powers(**DESIGNS[design])
    tasks = ladder_of(build.compiled, "formula").body.tasks
    assert sum(task.target is Target.SWAPPED for task in tasks) == 4
    assert not any(term.opcode is Opcode.PICK for task in tasks for term in task.terms)
    assert sum(line.split(" pause")[0].endswith("~") for line in listing(build.compiled)) >= 3
    for mask in 0, 0b10110, 0b01001:
        assert check_run(build, "formula", [3, 0b1011, mask]).results[0] == pow(3, 0b1011, P)


def on_shares(x, y, k):
    return ladder((k, k + 1), x, y, powers)[0]


@pytest.mark.parametrize("fields", [{"target": Target.REGISTER}, {"flag": 0}])
def test_the_checker_refuses_a_result_that_is_not_swapped_by_its_flag(fields):
    made = subject_of(on_shares, DESIGNS["fast"])
    stores = [i for i, word in enumerate(made.instructions()) if word.target is Target.SWAPPED]
    assert len(stores) == 4 and not made.refusal()
    assert all(made.with_fields(address, **fields).refusal() for address in stores)


def test_the_checker_knows_that_a_swapped_result_is_not_forwarded(monkeypatch):
    def forwarded(_, cell, reader, timing):
        return timing.latency(cell.storage, reader)

    monkeypatch.setattr(blocks, "_latency", forwarded)
    assert "still in the pipeline" in subject_of(on_shares, DESIGNS["fast"]).refusal()
