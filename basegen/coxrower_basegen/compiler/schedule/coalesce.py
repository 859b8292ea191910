"""Lets a loop's body compute its new state in place, without the moves at its end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from coxrower_basegen.compiler.ir.dependencies import dependencies
from coxrower_basegen.compiler.ir.program import Block, Nest, Program, all_tasks, map_blocks
from coxrower_basegen.compiler.ir.tasks import TRUE, Task
from coxrower_basegen.machine.isa import Target


def _ancestors(tasks: Sequence[Task]) -> list[int]:
    """For each task, a mask of itself and all that must issue before it."""
    closure: list[int] = []
    for index, earlier in enumerate(dependencies(tasks).after):
        closure.append(reduce(or_, (closure[i] for i in earlier), 1 << index))
    return closure


def _holders(tasks: Sequence[Task], ancestors: Sequence[int], waiting: int) -> int:
    """A mask of the tasks whose broadcast slots would stay taken while this one waits."""
    writers = {task.publish: index for index, task in enumerate(tasks) if task.publish}
    holders, before = 0, -1
    while holders != before:
        before, roots = holders, holders | 1 << waiting
        stuck = (task for task, own in zip(tasks, ancestors, strict=True) if own & roots)
        held = (writers[cell] for task in stuck for cell in task.reads if cell in writers)
        holders |= reduce(or_, (1 << i for i in held if not ancestors[i] & roots), 0)
    return holders


def _without_move(
    tasks: Sequence[Task], ancestors: Sequence[int], move: int, producer: int
) -> list[Task] | None:
    """The producer writes the variable itself, and so must wait for all who read its old value.

    It cannot if one of them needs its result. And if they need further broadcast slots, no slot may
    be taken for it until then, as the scheduler counts on every held slot being freed.
    """
    temporary, variable = tasks[move].moves, tasks[move].result
    assert temporary and variable
    readers = (i for i, task in enumerate(tasks) if variable in task.reads and i != producer)
    awaited = reduce(or_, (ancestors[reader] for reader in readers), 0)
    further = awaited & ~ancestors[producer]
    needs_slots = any(task.publish and further >> i & 1 for i, task in enumerate(tasks))
    holders = _holders(tasks, ancestors, producer) if needs_slots else 0
    if awaited & (waiting := holders | 1 << producer):
        return None
    kept = (index for index in range(len(tasks)) if index != move)
    order = sorted(kept, key=lambda index: bool(ancestors[index] & waiting))
    merged = {index: tasks[index].renamed({temporary: variable}) for index in order}
    for index in (index for index in order if holders >> index & 1):
        merged[index] = replace(merged[index], awaits=(*merged[index].awaits, variable))
    if tasks[move].target is Target.SWAPPED:
        terms = (replace(term, flag=tasks[move].terms[0].flag) for term in tasks[producer].terms)
        merged[producer] = replace(merged[producer], terms=tuple(terms), target=Target.SWAPPED)
    return list(merged.values())


def coalesce(program: Program) -> Program:
    writes = Counter(cell for task in all_tasks(program) for cell in task.writes)
    readers = Counter(cell for task in all_tasks(program) for cell in set(task.reads))

    def can_swap(producer: Task) -> bool:
        """An instruction has one flag, and after the swap nobody else would find the result."""
        is_alone = producer.result and readers[producer.result] == 1
        return bool(is_alone) and all(t.flag is TRUE and t.ignores_flag for t in producer.terms)

    def attempts(tasks: Sequence[Task]) -> Iterator[list[Task] | None]:
        producers = {task.result: index for index, task in enumerate(tasks)}
        ancestors, here = _ancestors(tasks), Counter(task.result for task in tasks)
        for index, task in enumerate(tasks):
            # A row of an array may be written several times a round, and those keep their order.
            carried = task.result and writes[task.result] > here[task.result] == 1
            # A swap finds a register by its partner's address, so one of a pair cannot move alone.
            is_free = task.moves and writes[task.moves] == 1 and not task.moves.partner
            if carried and is_free and task.moves in producers:
                producer = producers[task.moves]
                if task.target is not Target.SWAPPED or can_swap(tasks[producer]):
                    yield _without_move(tasks, ancestors, index, producer)

    def coalesce_block(block: Block, nest: Nest | None) -> Block:
        tasks = list(block.tasks)
        while nest and (shorter := next(filter(None, attempts(tasks)), None)):
            tasks = shorter
        return Block(tuple(tasks))

    return map_blocks(program, coalesce_block)
