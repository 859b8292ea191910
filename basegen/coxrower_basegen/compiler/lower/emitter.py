"""Where lowering puts its tasks."""

from collections.abc import Iterator
from contextlib import contextmanager

from coxrower_basegen.compiler.ir.program import Block, Call, Item, Nest
from coxrower_basegen.compiler.ir.tasks import Cell, Task
from coxrower_basegen.compiler.shortage import out_of_code
from coxrower_basegen.language.blame import Source
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.timing import Storage

# Pruning and coalescing drop at most about two of every three instructions that lowering makes.
_EXCESS = 4


def _hand_on_share(task: Task) -> None:
    places = (each.place for term in task.terms for each in (term.a, term.b) if each)
    shares = {place.share for place in places if isinstance(place, Cell)} - {0}
    if len(shares) == 1:
        for cell in task.writes:
            [cell.share] = shares


class Emitter:
    """Emits into whichever body is being lowered, on behalf of the current source line."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.source = Source("", 0)
        self._items: list[Item] = []
        self._open: list[Task] = []
        self._room = _EXCESS * machine.pipelines * machine.memories.code

    def cell(self, storage: Storage, size: int = 1, base: int = 0) -> Cell:
        return Cell(storage, self.source, size, pipeline=self.machine.pipeline_of(base))

    def emit(self, task: Task) -> None:
        _hand_on_share(task)
        self._open.append(task)
        self._room -= len(task.terms)
        if self._room < 0:
            least = _EXCESS * self.machine.memories.code
            raise out_of_code("far more words are needed", least, self.machine, task.source)

    def close_block(self) -> None:
        self._items.append(Block(tuple(self._open)))
        self._open = []

    def append(self, item: Nest | Call) -> None:
        self.close_block()
        self._items.append(item)

    @contextmanager
    def body(self) -> Iterator[list[Item]]:
        """Emits into a new body for a while. Its items are complete afterwards."""
        outer, self._items, self._open = (self._items, self._open), [], []
        yield self._items
        self.close_block()
        self._items, self._open = outer

    @contextmanager
    def on_behalf_of(self, source: Source) -> Iterator[None]:
        outer, self.source = self.source, source
        yield
        self.source = outer
