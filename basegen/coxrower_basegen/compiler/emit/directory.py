"""The first code words, which lead from each operation's number to its routine."""

from collections.abc import Iterable, Mapping

from coxrower_basegen.machine import isa
from coxrower_basegen.machine.isa import Instruction, Opcode


def directory_words(numbers: Iterable[int]) -> int:
    return max(isa.ENTRIES, max(numbers) + 1) * isa.ENTRY_WORDS


def dispatch_cycles(number: int) -> int:
    """An operation beyond the hardware's entries passes through the last of those."""
    return isa.ENTRY_WORDS if number >= isa.ENTRIES else 0


def directory(starts: Mapping[int, int]) -> list[Instruction]:
    """Of one pipeline, from its routines' addresses by number. Every other number traps."""
    count = directory_words(starts) // isa.ENTRY_WORDS
    entries = {number: Instruction(Opcode.JUMP, a=start) for number, start in starts.items()}
    if count > isa.ENTRIES:
        entries[isa.ENTRIES - 1] = Instruction(Opcode.DISPATCH, a=count)
    trap, delay_slot = Instruction(Opcode.TRAP), Instruction()
    pairs = ((entries[n], delay_slot) if n in entries else (trap, trap) for n in range(count))
    return [word for pair in pairs for word in pair]
