"""Gives each task its cycle, interleaving independent ones to keep the pipelines full."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from coxrower_basegen.compiler.ir.dependencies import dependencies
from coxrower_basegen.compiler.ir.program import Block, Loop, Nest, Program, map_blocks
from coxrower_basegen.compiler.ir.tasks import Cell, Task, Term
from coxrower_basegen.compiler.schedule.cyclic import best_ring
from coxrower_basegen.compiler.schedule.remembered import remembered
from coxrower_basegen.compiler.schedule.search import (
    Job,
    Piece,
    Plan,
    Problem,
    Wait,
    best_plan,
    written_order,
)
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.timing import Storage, Timing

_ATTEMPTS_PER_TASK = 40
_SEARCH_BUDGET = 250_000  # tasks placed for one loop, which keeps generation to seconds
_RING_ATTEMPTS_PER_TASK = 300
_RING_BUDGET = 800_000  # tasks timed in one run of that search, which takes a second
_LONG_LOOP = 64  # rounds
_RING_RUNS = 3
_FEW_IDLE = 2  # cycles of a round, which are not worth a second search


def _latency(writer: Task, cell: Cell, reader: Opcode, timing: Timing) -> int:
    if cell.is_array or (cell is writer.result and writer.target is Target.SWAPPED):
        return timing.unforwarded_latency
    return timing.latency(cell.storage, reader)


def settling_time(task: Task, timing: Timing) -> int:
    """From its last cycle until any instruction may use what it wrote."""
    return max((_latency(task, cell, Opcode.PICK, timing) for cell in task.writes), default=1)


def problem_of(tasks: Sequence[Task], timing: Timing, looping: bool) -> Problem:
    order, machine = dependencies(tasks), timing.machine
    last_writers = {cell: index for index, task in enumerate(tasks) for cell in task.writes}
    # The loop that follows broadcasts some words, which keep their slots until then.
    read = {cell for task in tasks for cell in task.reads if cell.storage is Storage.SLOT}
    kept = Counter(t.publish.pipeline for t in tasks if t.publish and t.publish not in read)

    def waits(term: Term, cells: list[Cell], writers: dict[Cell, int]) -> tuple[Wait, ...]:
        written = ((writers[cell], cell) for cell in cells if cell in writers)
        return tuple((i, _latency(tasks[i], cell, term.opcode, timing)) for i, cell in written)

    def job(task: Task, after: set[int], producers: dict[Cell, int]) -> Job:
        share, swaps = task.share, task.target is Target.SWAPPED
        pieces = tuple(
            Piece(
                term.cycles,
                waits(term, list(term.reads), producers),
                waits(term, [cell for cell in term.reads if cell not in producers], last_writers),
                share if swaps else term.flag.share or share,
            )
            for term in task.terms
        )
        return Job(
            pieces,
            cycles=task.cycles,
            any_order=not task.ordered,
            after=tuple(sorted(after)),
            latency=settling_time(task, timing),
            pipeline=machine.pipeline_of(task.base),
            shared=task.needs_binary_unit,
            takes=task.publish in read,
            frees=next((writer for cell, writer in producers.items() if cell in read), None),
            closing_share=task.terms[0].flag.share * swaps,
        )

    free = tuple(machine.memories.slots - kept[pipeline] for pipeline in range(machine.pipelines))
    return Problem(tuple(map(job, tasks, order.after, order.producers)), free, looping)


def interleaved(problem: Problem) -> Plan:
    """Only a loop is worth a search."""
    if not problem.looping:
        return best_plan(problem, attempts=1)
    count = len(problem.jobs)
    attempts = min(_ATTEMPTS_PER_TASK * count, _SEARCH_BUDGET // (count + 1))
    return remembered(best_plan, problem, attempts)


def as_a_ring(
    problem: Problem, movable: tuple[bool, ...], rounds: int, seed: Plan | None = None
) -> Plan:
    """A long loop gets several runs, or one to improve a seed. A short one gets a part of one."""
    count = len(problem.jobs)
    attempts = min(_RING_ATTEMPTS_PER_TASK * count, _RING_BUDGET // count)
    if rounds < _LONG_LOOP:
        attempts //= _RING_RUNS
    runs = 1 if seed or rounds < _LONG_LOOP else _RING_RUNS
    return remembered(best_ring, problem, movable, attempts, runs, seed)


def arranged(tasks: Sequence[Task], plan: Plan) -> Block:
    order = sorted(plan.order, key=lambda index: plan.starts[index] + tasks[index].cycles)
    arranged = (
        replace(tasks[i], terms=tuple(tasks[i].terms[piece] for piece in plan.piece_orders[i]))
        for i in order
    )
    return Block(tuple(arranged), tuple(plan.starts[i] for i in order), plan.length)


class Interleaving(Enum):
    """Elsewhere the tasks keep their written order, which needs the least storage."""

    EVERYWHERE = auto()
    IN_LOOPS = auto()
    NOWHERE = auto()


def schedule(program: Program, timing: Timing, where: Interleaving) -> Program:
    def schedule_block(block: Block, nest: Nest | None) -> Block:
        if block.starts:
            return block
        problem = problem_of(block.tasks, timing, looping=isinstance(nest, Loop))
        mixes = where is Interleaving.EVERYWHERE or (where is Interleaving.IN_LOOPS and nest)
        plan = interleaved(problem) if mixes else written_order(problem)
        rounds = nest.count if mixes and isinstance(nest, Loop) else 0
        if rounds >= _LONG_LOOP and plan.length > problem.heaviest_load + _FEW_IDLE:
            plan = as_a_ring(problem, (False,) * len(block.tasks), rounds, plan)
        return arranged(block.tasks, plan)

    return map_blocks(program, schedule_block)
