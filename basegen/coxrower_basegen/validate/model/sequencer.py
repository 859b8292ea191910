"""One pipeline's instructions, as a step for each working cycle."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coxrower_basegen.machine import isa
from coxrower_basegen.machine.isa import Instruction, Kind, Opcode, Unit


class Issued(NamedTuple):
    cycle: int
    pipeline: int
    address: int
    step: Instruction
    tick: int
    counter: int


def issued_steps(code: Sequence[Instruction], entry: int, pipeline: int) -> Iterator[Issued]:
    """The last is the one that halts or traps."""
    stack: list[list[int]] = []  # of [address, counter]
    start = min(entry, isa.ENTRIES - 1) * isa.ENTRY_WORDS
    now, address, fetched = 0, start, start + 1
    while (word := code[address]).opcode not in (Opcode.HALT, Opcode.TRAP):
        counter = stack[-1][1] if stack else 0
        if word.opcode.unit is not Unit.SEQUENCER:
            for tick in range(word.extra + 1):
                yield Issued(now + tick, pipeline, address, word.step(tick), tick, counter)
        following = fetched + 1
        if word.opcode.a is Kind.CODE:
            stack += [[following, 0]] * (word.opcode is Opcode.CALL)
            following = word.a
        elif word.opcode is Opcode.DISPATCH:
            if not isa.ENTRIES <= entry < word.a:
                break
            following = entry * isa.ENTRY_WORDS
        elif word.opcode is Opcode.LOOP:
            stack.append([fetched, word.a])
        elif word.opcode is Opcode.RETURN:
            following = stack.pop()[0]
        elif word.again and counter:
            following, stack[-1][1] = stack[-1][0], counter - 1
        elif word.again:
            stack.pop()
        now, address, fetched = now + word.cycles, fetched, following
    yield Issued(now, pipeline, address, word, 0, 0)
