"""The IR's straight-line part: machine operations on cells that have no address yet."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from coxrower_basegen.language.blame import Source
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.isa import Kind, Opcode, Target
from coxrower_basegen.machine.timing import Storage


@dataclass(eq=False)
class Cell:
    """A register or an array of them, a broadcast slot, a flag, or a run of binary words."""

    storage: Storage
    source: Source
    size: int = 1  # in words
    fixed_address: int | None = None  # where the hardware or the host expects it
    partner: "Cell | None" = None  # the register that a swap reads instead; set while lowering
    pipeline: int = 0  # whose Rowers hold a register or a slot
    share: int = 0  # 1 or 2, if it is made of only that share of a secret; set while lowering

    @property
    def is_array(self) -> bool:
        """It is written a register at a time, and its address has no bit of an index set."""
        return self.storage is Storage.REGISTER and self.size > 1


@dataclass(frozen=True)
class Constant:
    """A run of binary words; or of constants or table words, with a residue for each Rower."""

    storage: Storage  # the operands that reach it: the Rowers' constants are read as registers
    words: tuple[tuple[int, ...], ...]

    @property
    def size(self) -> int:
        return len(self.words)


class Claim(ABC):
    """What the compiler has proved of a value that some instructions read."""

    @abstractmethod
    def breach(self, words: Mapping[int, Sequence[int]]) -> str | None:
        """How the words that were read so far, by base, contradict it."""


class Operand(NamedTuple):
    place: Cell | Constant
    offset: int = 0  # from the place's start, in what the opcode reads: words, digits or entries
    swapped: bool = False  # the place's partner is read instead when the term's flag is set
    claim: Claim | None = None


TRUE = Cell(Storage.FLAG, Source("", 0), fixed_address=isa.ALWAYS)


@dataclass(frozen=True)
class Term:
    """One instruction of a task. docs/instruction-set.md says what each opcode does."""

    opcode: Opcode
    a: Operand | None = None
    b: Operand | None = None
    flag: Cell = TRUE  # steers its choice, its swaps, a binary `b`, or its task's swapped result
    cycles: int = 1  # it runs that many times, on the following words
    factor: int = 1  # 1, -1, 2 or -2: the accumulator gains the term times this
    squarings: int = 0  # of a binary field's sum, after each cycle
    truth_table: int = 0  # of LOGIC: bit `2 * a + b` is the result
    immediate: int | None = None  # the number in `b`, where the opcode takes one and no address
    reach: int = 0  # of LOAD and STORE: the index in `b` is below this

    @cached_property
    def reads(self) -> tuple[Cell, ...]:
        cells = [self.flag]
        for place, _, swapped, _ in filter(None, (self.a, self.b)):
            if isinstance(place, Cell):
                cells += [place, place.partner] if swapped and place.partner else [place]
        return tuple(cell for cell in cells if cell is not TRUE)

    @property
    def ignores_flag(self) -> bool:
        """Whether it computes the same under any flag."""
        operands = [each for each in (self.a, self.b) if each]
        chooses = self.opcode is Opcode.PICK and operands[0][:2] != operands[1][:2]
        return not (chooses or self.opcode.b is Kind.NUMBER or any(o.swapped for o in operands))


class Role(Enum):
    """What a task is for, as profiles and pictures show it. No pass depends on it."""

    PRODUCT = "product"
    QUOTIENT = "quotient"
    EXTENSION = "extension"
    LINEAR = "addition or move"
    BINARY = "binary"


@dataclass(frozen=True, eq=False)
class Task:
    """Terms that issue back to back, as they share the accumulator or the carry."""

    terms: tuple[Term, ...]
    role: Role
    source: Source
    target: Target = Target.NOWHERE  # the kind of result that the hardware writes
    result: Cell | None = None
    offset: int = 0  # from the result's start, in what the target takes: registers, words or digits
    window_address: int | None = None  # the first word that it writes of the result window
    publish: Cell | None = None  # the slot that also holds the result, for a base extension
    base: int = 0  # whose moduli it uses, which decides its pipeline
    moves: Cell | None = None  # set if it only copies this cell
    awaits: tuple[Cell, ...] = ()  # it starts after their readers, as if it overwrote them
    follows: tuple[Cell, ...] = ()  # it starts after their writers, as if it read them
    ordered: bool = False  # the scheduler must keep its terms in their order

    @cached_property
    def cycles(self) -> int:
        return sum(term.cycles for term in self.terms)

    @cached_property
    def reads(self) -> tuple[Cell, ...]:
        return tuple(cell for term in self.terms for cell in term.reads)

    @cached_property
    def needs_binary_unit(self) -> bool:
        return self.target.needs_binary_unit or any(t.opcode.needs_binary_unit for t in self.terms)

    @cached_property
    def writes(self) -> tuple[Cell, ...]:
        return tuple(filter(None, (self.result, self.publish)))

    @property
    def share(self) -> int:
        """The one that its operands or its result are made of, if any."""
        flags = {term.flag for term in self.terms}
        cells = (*self.writes, *(cell for cell in self.reads if cell not in flags))
        return next((cell.share for cell in cells if cell.share), 0)

    def renamed(self, cells: Mapping[Cell, Cell]) -> "Task":
        def new(cell: Cell | None) -> Cell | None:
            return cell and cells.get(cell, cell)

        def operand(old: Operand | None) -> Operand | None:
            return (
                old._replace(place=cells.get(old.place, old.place))
                if old and isinstance(old.place, Cell)
                else old
            )

        if cells.keys().isdisjoint(self.reads + self.writes + self.follows):
            return self
        terms = tuple(
            replace(
                term, a=operand(term.a), b=operand(term.b), flag=cells.get(term.flag, term.flag)
            )
            for term in self.terms
        )
        moves = None if self.moves in cells else self.moves
        return replace(
            self,
            terms=terms,
            result=new(self.result),
            publish=new(self.publish),
            moves=moves,
            follows=tuple(cells.get(cell, cell) for cell in self.follows),
        )
