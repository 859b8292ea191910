"""What is true of a program after lowering, and must still be true after every later pass.

Each function states one invariant, and says whether a program keeps it. The tests ask them after
each pass. The distance from a write to a read is no part of the IR: the model checks that on the
image. Cells are variables, not SSA values: a loop's state and a subroutine's parameters are written
many times.
"""

from collections.abc import Iterator
from itertools import pairwise

from coxrower_basegen.compiler.ir.program import (
    Block,
    Call,
    Item,
    Nest,
    Program,
    Step,
    Walk,
    all_blocks,
    all_items,
    all_tasks,
)
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Operand, Task, Term
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.isa import Kind, Opcode, Target, Unit
from coxrower_basegen.machine.timing import Storage

_READ_FROM = {
    Kind.REGISTER: Storage.REGISTER,
    Kind.CHOICE: Storage.REGISTER,
    Kind.ARRAY: Storage.REGISTER,
    Kind.SLOT: Storage.SLOT,
    Kind.DIGIT: Storage.NUMBER,
    Kind.NUMBER: Storage.NUMBER,
    Kind.COUNTED: Storage.NUMBER,
    Kind.ENTRY: Storage.MATRIX,
    Kind.COLUMN: Storage.TABLE,
    Kind.FLAG: Storage.FLAG,
}
_WRITTEN_TO = {
    Target.NOWHERE: (None, Storage.MATRIX),
    Target.REGISTER: (Storage.REGISTER,),
    Target.SWAPPED: (Storage.REGISTER,),
    Target.FLAG: (Storage.FLAG,),
    Target.DIGIT: (Storage.NUMBER,),
    Target.NUMBER: (Storage.NUMBER,),
    Target.RESULT: (None,),
}


def _terms(program: Program) -> Iterator[Term]:
    return (term for task in all_tasks(program) for term in task.terms)


def _storage(operand: Operand | None) -> Storage | None:
    return operand.place.storage if operand else None


def operands_suit_their_opcode(program: Program, machine: Machine) -> bool:
    """Each is in the memory that the opcode reads. Where `a` names a register, it cannot be a
    constant. A binary field's DIGITS has no `b`, as it needs no factors."""

    def suit(term: Term) -> bool:
        opcode = term.opcode
        b = None if machine.binary_field and opcode is Opcode.DIGITS else _READ_FROM.get(opcode.b)
        is_constant = term.a and not isinstance(term.a.place, Cell)
        in_place = _storage(term.a) is _READ_FROM.get(opcode.a) and _storage(term.b) is b
        return in_place and not (is_constant and opcode.a is Kind.REGISTER)

    return all(map(suit, _terms(program)))


def unused_fields_keep_their_defaults(program: Program, machine: Machine) -> bool:
    """Only the Rowers have a factor, only LOGIC a truth table, and only a binary field squarings.
    An immediate stands where, and only where, the opcode takes one."""
    return all(
        term.factor in ((1, -1, 2, -2) if term.opcode.unit is Unit.ROWERS else (1,))
        and (term.opcode is Opcode.LOGIC or not term.truth_table)
        and (machine.binary_field or not term.squarings)
        and (term.opcode.b in (Kind.OFFSET, Kind.PLACE)) == (term.immediate is not None)
        for term in _terms(program)
    )


def a_task_runs_on_one_unit(program: Program, _: Machine) -> bool:
    """Its terms share that unit's accumulator or carry. Only the Rowers' may change places."""

    def on_one(task: Task) -> bool:
        units = {term.opcode.unit for term in task.terms}
        return len(units) == 1 and (task.ordered or units == {Unit.ROWERS})

    return all(map(on_one, all_tasks(program)))


def results_suit_their_target(program: Program, _: Machine) -> bool:
    """The result is in the memory that the target names. The matrix needs no target, and the
    result window is no cell."""
    return all(
        (task.result and task.result.storage) in _WRITTEN_TO[task.target]
        and (task.target is Target.RESULT) == (task.window_address is not None)
        for task in all_tasks(program)
    )


def registers_stay_in_their_pipeline(program: Program, machine: Machine) -> bool:
    """A word reaches another pipeline only through a broadcast slot."""
    return all(
        cell.pipeline == machine.pipeline_of(task.base)
        for task in all_tasks(program)
        for cell in task.reads + task.writes
        if cell.storage is Storage.REGISTER or cell is task.publish
    )


def swapped_operands_have_partners(program: Program, _: Machine) -> bool:
    """The two name each other, and will get addresses that differ in the lowest bit."""
    operands = (each for term in _terms(program) for each in (term.a, term.b) if each)
    return all(
        isinstance(cell, Cell) and cell.partner and cell.partner.partner is cell
        for cell in (operand.place for operand in operands if operand.swapped)
    )


def swapped_results_come_in_pairs(program: Program, _: Machine) -> bool:
    """A block that swaps a result into one register of a pair does so into the other too, by the
    same flag. That flag is in every term, as any may come last, and steers nothing else there."""

    def is_paired(block: Block) -> bool:
        tasks = [task for task in block.tasks if task.target is Target.SWAPPED]
        flags = {task.result: {term.flag for term in task.terms} for task in tasks}
        return all(term.ignores_flag for task in tasks for term in task.terms) and all(
            cell and len(own) == 1 and flags.get(cell.partner) == own for cell, own in flags.items()
        )

    return all(map(is_paired, all_blocks(program)))


def a_pair_with_swapped_results_is_read_whole(program: Program, _: Machine) -> bool:
    """So each reader waits for both writes, and each write for all readers of the old values."""
    cells = {task.result for task in all_tasks(program) if task.target is Target.SWAPPED}
    return all(
        cell.partner in term.reads
        for term in _terms(program)
        for cell in term.reads
        if cell in cells
    )


def indices_stay_in_their_arrays(program: Program, _: Machine) -> bool:
    """LOAD and STORE count from an array's start, and say how far. No other term has a reach."""

    def stays(term: Term, task: Task) -> bool:
        if term.opcode not in (Opcode.LOAD, Opcode.STORE):
            return not term.reach
        array = term.a if term.opcode is Opcode.LOAD else Operand(task.result or TRUE, task.offset)
        return bool(array and not array.offset and 1 < term.reach <= array.place.size)

    return all(stays(term, task) for task in all_tasks(program) for term in task.terms)


def a_move_only_copies(program: Program, _: Machine) -> bool:
    """It reads nothing else but the flag of a swapped result, and its result is as long, so that
    one cell can stand for both."""

    def only_copies(task: Task) -> bool:
        flags = [term.flag for term in task.terms if task.target is Target.SWAPPED]
        is_as_long = task.result and task.moves and task.result.size == task.moves.size
        return bool(is_as_long) and {task.moves, *flags} >= set(task.reads)

    return all(only_copies(task) for task in all_tasks(program) if task.moves)


def blocks_surround_loops_and_calls(program: Program, _: Machine) -> bool:
    """Each loop, walk or call has a block on either side, which may be empty. A walk holds only
    steps, and nothing else holds one."""

    def is_body(items: tuple[Item, ...]) -> bool:
        pairs = pairwise((None, *items, None))
        surrounded = all(isinstance(a, Block) or isinstance(b, Block) for a, b in pairs)
        return surrounded and not any(isinstance(item, Step) for item in items)

    nests = (item for items in program.values() for item in all_items(items))
    return all(map(is_body, program.values())) and all(
        all(isinstance(step, Step) for step in nest.items)
        if isinstance(nest, Walk)
        else is_body(nest.items)
        for nest in nests
        if isinstance(nest, Nest)
    )


def subroutines_precede_their_callers(program: Program, _: Machine) -> bool:
    """So there is no recursion, and a pass that goes in order has seen every callee."""
    places = {routine: index for index, routine in enumerate(program)}
    return all(
        item.routine in places and places[item.routine] < places[routine]
        for routine, items in program.items()
        for item in all_items(items)
        if isinstance(item, Call)
    )


def cells_are_written_before_they_are_read(program: Program, _: Machine) -> bool:
    """In the written order, and so in a loop's first round too. A routine starts with its
    parameters, and a call gives it the callee's results."""
    for routine, items in program.items():
        written = {TRUE, *routine.parameters}
        for item in all_items(items):
            if isinstance(item, Call):
                written.update(item.routine.results)
            for task in item.tasks if isinstance(item, Block) else ():
                if not written.issuperset(task.reads):
                    return False
                written.update(task.writes)
    return True


def scheduled_tasks_take_turns(program: Program, machine: Machine) -> bool:
    """Each pipeline issues one task at a time, and so does the binary unit, which they share. The
    tasks stand in the order in which they end, and all have issued when their block ends."""

    def take_turns(block: Block) -> bool:
        free: dict[int | None, int] = {}  # by pipeline; None is the binary unit
        for task, start in zip(block.tasks, block.starts, strict=True):
            users = [machine.pipeline_of(task.base), *[None] * task.needs_binary_unit]
            end = start + task.cycles
            is_early = any(start < free.get(user, 0) for user in users)
            if is_early or not max(free.values(), default=0) <= end <= block.length:
                return False
            free |= dict.fromkeys(users, end)
        return True

    return all(take_turns(block) for block in all_blocks(program) if block.starts)


INVARIANTS = (
    operands_suit_their_opcode,
    unused_fields_keep_their_defaults,
    a_task_runs_on_one_unit,
    results_suit_their_target,
    registers_stay_in_their_pipeline,
    swapped_operands_have_partners,
    swapped_results_come_in_pairs,
    a_pair_with_swapped_results_is_read_whole,
    indices_stay_in_their_arrays,
    a_move_only_copies,
    blocks_surround_loops_and_calls,
    subroutines_precede_their_callers,
    cells_are_written_before_they_are_read,
    scheduled_tasks_take_turns,
)


def broken_invariants(program: Program, machine: Machine) -> list[str]:
    return [holds.__name__ for holds in INVARIANTS if not holds(program, machine)]
