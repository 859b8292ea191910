"""When each cell of a scheduled routine is in use."""

from collections import defaultdict
from itertools import chain

from coxrower_basegen.compiler.ir.program import Block, Call, Item, Loop, Nest, Signature, Walk
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell
from coxrower_basegen.machine.timing import Storage


class Lifetimes:
    """Times are doubled, so that a task can write the register that it has just read."""

    def __init__(self, signature: Signature, items: tuple[Item, ...]) -> None:
        self.now = 0
        self.spans: dict[Cell, list[int]] = {cell: [0, 0] for cell in signature.parameters}
        self.calls: list[tuple[int, Signature]] = []
        # A callee's parameters and results are in use only around each call.
        self.passed: list[tuple[int, int, Cell]] = []
        self.copies: dict[Cell, list[Cell]] = defaultdict(list)  # those it is moved from or to
        self._walk(items)
        for cell in signature.results:
            self._touch(cell, self.now + 2)
        self.spans.pop(TRUE, None)

    def _touch(self, cell: Cell, time: int) -> None:
        self.spans.setdefault(cell, [time, time])[1] = time

    @staticmethod
    def _written(cell: Cell, time: int) -> int:
        return time + (cell.storage is not Storage.NUMBER)

    def _walk(self, items: tuple[Item, ...]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, Block):
                for task in item.tasks:
                    self.now += 2
                    for cell in task.reads:
                        self._touch(cell, self.now)
                    for cell in task.writes:
                        self._touch(cell, self._written(cell, self.now))
                    if task.result and task.moves and task.moves is not TRUE:
                        self.copies[task.result].append(task.moves)
                        self.copies[task.moves].append(task.result)
            elif isinstance(item, Nest):
                start = self.now + 2
                self._walk(item.items)
                for span in self.spans.values():
                    if span[0] < start <= span[1]:
                        span[1] = self.now + 1
                # The checker follows all of the state, even a value that nothing reads again.
                for cell in chain(*item.state) if isinstance(item, Loop | Walk) else ():
                    if cell in self.spans:
                        self.spans[cell][1] = self.now + 1
            else:
                self._note_call(item, items[index - 1], items[index + 1])

    def _note_call(self, call: Call, passing: Item, taking: Item) -> None:
        assert isinstance(passing, Block) and isinstance(taking, Block)
        self.now += 2
        self.calls.append((self.now, call.routine))
        for distance, task in enumerate(reversed(passing.tasks), 1):
            time = self.now - 2 * distance
            self.passed += ((self._written(cell, time), self.now, cell) for cell in task.writes)
        for distance, task in enumerate(taking.tasks, 1):
            self.passed += ((self.now, self.now + 2 * distance, cell) for cell in task.reads)
