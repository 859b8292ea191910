"""Schedules the loops of two pipelines so that their rounds overlap.

A round starts and ends with little to do, as its first reductions have not reached the second
pipeline, and its last have left the first. So some tasks run a round early. They also run once
before the loop, and after the last round their results go unused.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from coxrower_basegen.compiler.ir.program import Block, Item, Loop, Nest, Program, all_tasks
from coxrower_basegen.compiler.ir.tasks import Cell, Task
from coxrower_basegen.compiler.schedule.blocks import arranged, as_a_ring, problem_of
from coxrower_basegen.machine.isa import Kind
from coxrower_basegen.machine.timing import Timing


def _may_run_early(task: Task, kept: Collection[Cell]) -> bool:
    counts = any(term.opcode.a is Kind.COUNTED for term in task.terms)
    return not counts and not any(cell in kept for cell in task.writes)


def _first_time(early: Sequence[Task], late: Sequence[Task]) -> list[Task]:
    """With cells of its own for all that it does not hand on, so that none is held for the loop."""
    handed_on = {cell for task in late for cell in task.reads + task.writes}
    private = {cell for task in early for cell in task.writes} - handed_on
    # The two registers of a swap are replaced together, or not at all.
    own = {cell: replace(cell) for cell in private if (cell.partner or cell) in private}
    for cell in own.values():
        cell.partner = cell.partner and own[cell.partner]
    return [task.renamed(own) for task in early]


def overlap(program: Program, timing: Timing) -> Program:
    writes = Counter(cell for task in all_tasks(program) for cell in task.writes)

    def overlapped(before: Block, loop: Loop, body: Sequence[Task]) -> tuple[Block, Loop]:
        own = Counter(cell for task in body for cell in task.writes)
        # Early pieces of a number would overwrite the last round's while that is still read.
        in_pieces = {cell for cell, count in own.items() if count > 1}
        kept = (writes - own).keys() | in_pieces
        movable = tuple(_may_run_early(task, kept) for task in body)
        plan = as_a_ring(problem_of(body, timing, looping=True), movable, loop.count)
        early = [task for index, task in enumerate(body) if index in plan.early]
        late = [task for index, task in enumerate(body) if index not in plan.early]
        before = Block((*before.tasks, *_first_time(early, late)))
        return before, replace(loop, items=(arranged(body, plan),))

    def visit(items: tuple[Item, ...]) -> tuple[Item, ...]:
        done: list[Item] = []
        for item in items:
            match item, done[-1:]:
                case Loop(items=(Block(tasks=body),)) as loop, [Block() as before] if body:
                    done[-1:] = overlapped(before, loop, body)
                case Nest() as nest, _:
                    done.append(replace(nest, items=visit(nest.items)))
                case _:
                    done.append(item)
        return tuple(done)

    return {signature: visit(items) for signature, items in program.items()}
