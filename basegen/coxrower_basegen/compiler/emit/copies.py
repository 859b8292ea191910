"""Drops the copies whose two cells have been given one address."""

from dataclasses import replace

from coxrower_basegen.compiler.emit.allocate import Layout
from coxrower_basegen.compiler.ir.program import Block, Call, Item, Nest, Program
from coxrower_basegen.compiler.ir.tasks import Task
from coxrower_basegen.compiler.schedule.blocks import settling_time
from coxrower_basegen.machine.timing import Timing


def _closed_up(block: Block, timing: Timing) -> Block:
    """The tasks that pass arguments or take results wait for none of each other. They keep their
    order, as one may overwrite what an earlier one reads. Two shares keep their distance."""
    if len({task.share for task in block.tasks} - {0}) > 1:
        return block
    starts, now, length = list[int](), 0, 0
    for task in block.tasks:
        is_alongside = starts and block.starts[len(starts)] == block.starts[len(starts) - 1]
        starts.append(starts[-1] if is_alongside else now)
        now = starts[-1] + task.cycles
        length = max(length, now - 1 + settling_time(task, timing))
    return Block(block.tasks, tuple(starts), length) if length <= block.length else block


def without_idle_copies(program: Program, layout: Layout, timing: Timing) -> Program:
    def is_idle(task: Task) -> bool:
        address = layout.addresses.get
        return bool(task.moves and task.result and address(task.moves) == address(task.result))

    def thinned(block: Block, is_at_a_call: bool) -> Block:
        kept = [index for index, task in enumerate(block.tasks) if not is_idle(task)]
        tasks, starts = [block.tasks[i] for i in kept], [block.starts[i] for i in kept]
        block = Block(tuple(tasks), tuple(starts), block.length)
        return _closed_up(block, timing) if is_at_a_call else block

    def visit(items: tuple[Item, ...]) -> tuple[Item, ...]:
        def one(index: int, item: Item) -> Item:
            if isinstance(item, Block):
                around = items[max(0, index - 1) : index + 2]
                return thinned(item, any(isinstance(each, Call) for each in around))
            return replace(item, items=visit(item.items)) if isinstance(item, Nest) else item

        return tuple(one(*each) for each in enumerate(items))

    return {signature: visit(items) for signature, items in program.items()}
