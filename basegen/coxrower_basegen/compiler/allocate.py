"""Gives cells and constants their addresses.

Subroutines have static frames: a caller keeps what lives across a call out of the callee's.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from coxrower_basegen.compiler.tasks import (
    TRUE,
    Block,
    Call,
    Cell,
    Constant,
    Item,
    Loop,
    Program,
    Signature,
    Task,
    all_tasks,
)
from coxrower_basegen.language.blame import FormulaError, Source
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.timing import Storage


class Bank(NamedTuple):
    """One memory: each pipeline has its own of some kinds."""

    storage: Storage
    pipeline: int = 0


Frame = dict[Bank, int]  # the addresses in use, as bit masks
Words = tuple[tuple[int, ...], ...]


class OutOfStorageError(FormulaError):
    """Too many values are live at once."""


@dataclass(frozen=True)
class Layout:
    addresses: dict[Cell, int]
    constants: dict[tuple[Constant, Bank], int]
    pools: dict[Bank, Words]

    def address(self, place: Cell | Constant, pipeline: int) -> int:
        if isinstance(place, Cell):
            return self.addresses[place]
        return self.constants[place, _bank_of(place, pipeline)]


def _bank_of(constant: Constant, pipeline: int) -> Bank:
    return Bank(constant.storage, 0 if constant.storage is Storage.NUMBER else pipeline)


def _cell_addresses(machine: Machine) -> dict[Storage, range]:
    sizes = machine.memories
    return {
        Storage.REGISTER: range(sizes.registers),
        Storage.SLOT: range(sizes.slots),
        Storage.MATRIX: range(1),
        Storage.FLAG: range(isa.ALWAYS + 1, machine.outcome_base),
        Storage.NUMBER: range(sizes.work),
    }


def _constant_addresses(machine: Machine, table_words: int) -> dict[Storage, range]:
    sizes, base = machine.memories, machine.constant_base
    return {
        Storage.REGISTER: range(base, base + sizes.constants),
        Storage.NUMBER: range(machine.number_base, sizes.numbers),
        Storage.TABLE: range(sizes.constants, sizes.constants + table_words),
    }


class _Lifetimes:
    """Times are doubled, so that a task can write the register that it has just read."""

    def __init__(self, signature: Signature, items: tuple[Item, ...]) -> None:
        self.now = 0
        self.spans: dict[Cell, list[int]] = {cell: [0, 0] for cell in signature.parameters}
        self.calls: list[tuple[int, int, Signature]] = []
        self._walk(items)
        for cell in signature.results:
            self._touch(cell, self.now + 2)
        self.spans.pop(TRUE, None)

    def _touch(self, cell: Cell, time: int) -> None:
        self.spans.setdefault(cell, [time, time])[1] = time

    def _walk(self, items: tuple[Item, ...]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, Block):
                for task in item.tasks:
                    self.now += 2
                    for cell in task.reads:
                        self._touch(cell, self.now)
                    for cell in task.writes:
                        self._touch(cell, self.now + (cell.storage is not Storage.NUMBER))
            elif isinstance(item, Loop):
                start = self.now + 2
                self._walk(item.items)
                for span in self.spans.values():
                    if span[0] < start <= span[1]:
                        span[1] = self.now + 1
            else:
                self._note_call(item, items[index - 1], items[index + 1])

    def _note_call(self, call: Call, passing: Item, taking: Item) -> None:
        assert isinstance(passing, Block) and isinstance(taking, Block)
        self.now += 2
        span = self.now - 2 * len(passing.tasks), self.now + 2 * len(taking.tasks)
        self.calls.append((*span, call.routine))


def _out_of(cell: Cell, allowed: range) -> OutOfStorageError:
    return OutOfStorageError(
        f"out of {cell.storage.value}: too many values are live here "
        f"(the core has room for {len(allowed)} words)",
        cell.source,
    )


def _first_fit(cell: Cell, allowed: range, busy: int) -> int:
    """Binary memory fills from the top, away from the inputs. Partners differ in the low bit."""
    size = 2 if cell.partner else cell.size
    starts = range(allowed.start, allowed.stop - size + 1, 2 if cell.partner else 1)
    for address in reversed(starts) if cell.storage is Storage.NUMBER else starts:
        if not busy >> address & (1 << size) - 1:
            return address
    raise _out_of(cell, allowed)


def _allocate_routine(
    lifetimes: _Lifetimes,
    frames: dict[Signature, Frame],
    addresses: dict[Cell, int],
    allowed: dict[Storage, range],
) -> Frame:
    frame: Frame = defaultdict(int)
    taken: dict[Bank, list[tuple[int, int, int]]] = defaultdict(list)

    def take(bank: Bank, start: int, end: int, mask: int) -> None:
        taken[bank].append((start, end, mask))
        frame[bank] |= mask

    def priority(cell: Cell) -> tuple[bool, bool, int]:
        return cell.address is None, cell.partner is None, lifetimes.spans[cell][0]

    for start, end, callee in lifetimes.calls:
        for bank, mask in frames[callee].items():
            take(bank, start, end, mask)

    for cell in sorted(lifetimes.spans, key=priority):
        if cell in addresses:
            continue  # a callee's, or the partner of an earlier one
        bank, room = Bank(cell.storage, cell.pipeline), allowed[cell.storage]
        group = [cell, cell.partner] if cell.partner else [cell]
        times = [time for member in group for time in lifetimes.spans.get(member, ())]
        start, end = min(times), max(times)
        if cell.address is None and not cell.partner:  # all that follow start later still
            taken[bank] = [span for span in taken[bank] if span[1] >= start]
        busy = reduce(or_, (m for low, high, m in taken[bank] if low <= end and start <= high), 0)
        address = _first_fit(cell, room, busy) if cell.address is None else cell.address
        mask = (1 << cell.size * len(group)) - 1 << address
        if mask & busy:
            raise _out_of(cell, room)
        addresses.update({member: address + offset for offset, member in enumerate(group)})
        take(bank, start, end, mask)
    return frame


def _constants_of(task: Task) -> list[Constant]:
    places = (operand.place for term in task.terms for operand in (term.a, term.b) if operand)
    return [place for place in places if isinstance(place, Constant)]


def pool_constants(program: Program, machine: Machine, table_words: int) -> Layout:
    """A constant that is part of a longer one shares its words.

    The longest come first, so each column of a table starts at a multiple of its length.
    """
    users: dict[tuple[Constant, Bank], Source] = {}
    for task in all_tasks(program):
        for constant in _constants_of(task):
            bank = _bank_of(constant, machine.pipeline_of(task.base))
            users.setdefault((constant, bank), task.source)

    layout = Layout({TRUE: isa.ALWAYS}, {}, defaultdict(tuple))
    addresses = _constant_addresses(machine, table_words)
    for constant, bank in sorted(users, key=lambda user: -user[0].size):
        pool, allowed, size = layout.pools[bank], addresses[bank.storage], constant.size
        is_table = bank.storage is Storage.TABLE
        starts = range(0, len(pool), size if is_table else 1)
        position = next((i for i in starts if pool[i : i + size] == constant.words), len(pool))
        if position == len(pool):
            layout.pools[bank] += constant.words
        if position + size > len(allowed):
            what, advice = ("tables", "; see --table-words") if is_table else ("constants", "")
            cause = f"out of memory for {what} (the core has {len(allowed)} words{advice})"
            raise FormulaError(cause, users[constant, bank])
        layout.constants[constant, bank] = allowed[position]
    return layout


def allocate(program: Program, machine: Machine, pooled: Layout) -> Layout:
    addresses, allowed = dict(pooled.addresses), _cell_addresses(machine)
    frames: dict[Signature, Frame] = {}
    for signature, items in program.items():
        lifetimes = _Lifetimes(signature, items)
        frames[signature] = _allocate_routine(lifetimes, frames, addresses, allowed)
    return Layout(addresses, pooled.constants, pooled.pools)
