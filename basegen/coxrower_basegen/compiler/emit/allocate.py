"""Gives cells and constants their addresses.

Subroutines have static frames: a caller keeps what lives across a call out of the callee's.
A cell takes the address of one that it is copied from or to, where it can, which saves the copy.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from coxrower_basegen.compiler.ir.lifetimes import Lifetimes
from coxrower_basegen.compiler.ir.program import Program, Signature, all_tasks, callers
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Constant, Task
from coxrower_basegen.compiler.shortage import Peak, out_of
from coxrower_basegen.language.blame import Source
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.description import Machine, address_bits
from coxrower_basegen.machine.growth import doubled, largest, remedy
from coxrower_basegen.machine.multiplexed import MultiplexedShape
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.machine.timing import Storage


class Bank(NamedTuple):
    """One memory: each pipeline has its own of some kinds."""

    storage: Storage
    pipeline: int = 0


Frame = dict[Bank, int]  # the addresses in use, as bit masks
Words = tuple[tuple[int, ...], ...]


class OutOfStorageError(Exception):
    """Too many values are live at once."""

    def __init__(self, cell: Cell, allowed: range) -> None:
        self.cell, self.room = cell, len(allowed)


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


def _alignment(cell: Cell) -> int:
    """A swap flips the low bit of an address, and an index flips several."""
    return 1 << address_bits(cell.size) if cell.is_array else 2 if cell.partner else 1


def _first_fit(cell: Cell, allowed: range, busy: int) -> int:
    """Binary memory fills from the top, away from the inputs."""
    size = 2 if cell.partner else cell.size
    starts = range(allowed.start, allowed.stop - size + 1, _alignment(cell))
    if cell.storage is Storage.FLAG and cell.share:
        # Neither share then overwrites the other, and no parity bit covers both.
        starts = starts[cell.share - 1 :: 2]
    for address in reversed(starts) if cell.storage is Storage.NUMBER else starts:
        if not busy >> address & (1 << size) - 1:
            return address
    raise OutOfStorageError(cell, allowed)


class _Use(NamedTuple):
    start: int
    end: int
    mask: int
    cell: Cell | None = None  # or else a callee's whole frame


def _mask(address: int, words: int) -> int:
    return (1 << words) - 1 << address


def _address_of_a_copy(
    cell: Cell, lifetimes: Lifetimes, addresses: dict[Cell, int], rivals: list[_Use]
) -> int | None:
    """The two may meet in the move between them, and nowhere else."""
    copies, (start, end) = lifetimes.copies[cell], lifetimes.spans[cell]

    def only_meets(use: _Use, mask: int) -> bool:
        return use.cell in copies and use.mask == mask and (use.end == start or use.start == end)

    for address in (addresses[other] for other in copies if other in addresses):
        mask = _mask(address, cell.size)
        if all(only_meets(use, mask) for use in rivals if use.mask & mask):
            return address
    return None


def _allocate_routine(
    lifetimes: Lifetimes,
    frames: dict[Signature, Frame],
    addresses: dict[Cell, int],
    allowed: dict[Storage, range],
) -> Frame:
    frame: Frame = defaultdict(int)
    taken: dict[Bank, list[_Use]] = defaultdict(list)

    def take(bank: Bank, use: _Use) -> None:
        taken[bank].append(use)
        frame[bank] |= use.mask

    def priority(cell: Cell) -> tuple[bool, int, int]:
        return cell.fixed_address is None, -_alignment(cell), lifetimes.spans[cell][0]

    for time, callee in lifetimes.calls:
        for bank, mask in frames[callee].items():
            take(bank, _Use(time, time, mask))
    for start, end, cell in lifetimes.passed:
        use = _Use(start, end, _mask(addresses[cell], cell.size), cell)
        take(Bank(cell.storage, cell.pipeline), use)

    for cell in sorted(lifetimes.spans, key=priority):
        if cell in addresses:
            continue  # a callee's, or the partner of an earlier one
        bank, room = Bank(cell.storage, cell.pipeline), allowed[cell.storage]
        group = [cell, cell.partner] if cell.partner else [cell]
        times = [time for member in group for time in lifetimes.spans.get(member, ())]
        start, end = min(times), max(times)
        address = cell.fixed_address
        is_ordinary = address is None and _alignment(cell) == 1
        if is_ordinary:  # all that follow start later still
            taken[bank] = [use for use in taken[bank] if use.end >= start]
        rivals = [use for use in taken[bank] if use.start <= end and start <= use.end]
        busy = reduce(or_, (use.mask for use in rivals), 0)
        if is_ordinary:
            address = _address_of_a_copy(cell, lifetimes, addresses, rivals)
        elif address is not None and _mask(address, cell.size) & busy:
            raise OutOfStorageError(cell, room)
        address = _first_fit(cell, room, busy) if address is None else address
        addresses.update({member: address + offset for offset, member in enumerate(group)})
        take(bank, _Use(start, end, _mask(address, cell.size * len(group)), cell))
    return frame


def _constants_of(task: Task) -> list[Constant]:
    places = (operand.place for term in task.terms for operand in (term.a, term.b) if operand)
    return [place for place in places if isinstance(place, Constant)]


def _room_for_constants(machine: Machine, storage: Storage, words: int) -> str:
    if storage is Storage.TABLE:
        fits = words <= machine.most_table_words
        return f"give --table-words {words}" if fits else "no --table-words is large enough"
    if words > largest(machine, "constants"):
        return "pass some as inputs, or look elements up in a Table"
    return remedy(machine, "constants", words)


def pool_constants(program: Program, shape: AnyShape, table_words: int) -> Layout:
    """A constant that is part of a longer one shares its words.

    The longest come first, so each column of a table starts at a multiple of its length.
    """
    machine = shape.machine
    users: dict[tuple[Constant, Bank], tuple[Signature, Source]] = {}
    for routine, items in program.items():
        for task in all_tasks({routine: items}):
            for constant in _constants_of(task):
                bank = _bank_of(constant, machine.pipeline_of(task.base))
                users.setdefault((constant, bank), (routine, task.source))

    layout = Layout({TRUE: isa.ALWAYS}, {}, defaultdict(tuple))
    if isinstance(shape, MultiplexedShape):
        layout.pools[Bank(Storage.REGISTER)] = (shape.offsets_constant,)
    addresses, overflows = _constant_addresses(machine, table_words), []
    for constant, bank in sorted(users, key=lambda user: -user[0].size):
        pool, allowed, size = layout.pools[bank], addresses[bank.storage], constant.size
        starts = range(0, len(pool), size if bank.storage is Storage.TABLE else 1)
        position = next((i for i in starts if pool[i : i + size] == constant.words), len(pool))
        if position == len(pool):
            layout.pools[bank] += constant.words
        if position + size > len(allowed):
            overflows.append((bank, *users[constant, bank]))
        layout.constants[constant, bank] = allowed.start + position

    if overflows:
        bank, routine, source = overflows[0]
        storage, peak = bank.storage, Peak(len(layout.pools[bank]), callers(program, routine))
        what = "memory for tables" if storage is Storage.TABLE else "memory for constants"
        advice = _room_for_constants(machine, storage, peak.words)
        larger = {} if storage is Storage.TABLE else doubled(machine, "constants")
        raise out_of(what, peak, len(addresses[storage]), advice, source, larger)
    return layout


def allocate(program: Program, machine: Machine, pooled: Layout) -> Layout:
    addresses, allowed = dict(pooled.addresses), _cell_addresses(machine)
    frames: dict[Signature, Frame] = {}
    for signature, items in program.items():
        lifetimes = Lifetimes(signature, items)
        frames[signature] = _allocate_routine(lifetimes, frames, addresses, allowed)
    return Layout(addresses, pooled.constants, pooled.pools)
