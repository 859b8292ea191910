"""The order that a block's tasks must keep."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Task


@dataclass(frozen=True)
class Dependencies:
    """By task index."""

    after: list[set[int]]  # every earlier task that must issue first
    producers: list[dict[Cell, int]]  # the last writer in the block of each cell that it reads
    first_swaps: list[set[int]]  # if it is the second of two swaps, the tasks of the first


def _first_swaps(task: Task, earlier: Sequence[Task], producers: dict[Cell, int]) -> set[int]:
    operands = (each for term in task.terms for each in (term.a, term.b) if each and each.swapped)
    writers = (earlier[producers[each.place]] for each in operands if each.place in producers)
    flags = {term.flag for writer in writers for term in writer.terms} - {TRUE}
    if not flags:
        return set()
    return {i for i, other in enumerate(earlier) if any(t.flag in flags for t in other.terms)}


def dependencies(tasks: Sequence[Task]) -> Dependencies:
    writer: dict[Cell, int] = {}
    readers: dict[Cell, list[int]] = defaultdict(list)
    after, producers, first_swaps = [], [], []
    for index, task in enumerate(tasks):
        producers.append({cell: writer[cell] for cell in task.reads if cell in writer})
        first_swaps.append(_first_swaps(task, tasks[:index], producers[-1]))
        earlier = set(producers[-1].values()) | first_swaps[-1]
        for cell in task.writes:
            # A loop's next round reads an array after all its writes, not only after the first.
            read_by = readers[cell] if cell.is_array else readers.pop(cell, ())
            earlier.update(read_by, [writer[cell]] if cell in writer else ())
        after.append(earlier)
        for cell in task.reads:
            readers[cell].append(index)
        writer.update(dict.fromkeys(task.writes, index))
    return Dependencies(after, producers, first_swaps)
