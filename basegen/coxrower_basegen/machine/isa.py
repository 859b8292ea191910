"""The instruction set: what each opcode runs on and reads, and the fields of a code word."""

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from typing import Any, Self

ALWAYS = 0  # the flag that is always true
OUTCOME_BITS = 8  # HALT copies this many flags, the top ones, into the status register
ENTRIES = 32  # operation n starts at code address ENTRY_WORDS * n; the last entry serves the rest
ENTRY_WORDS = 2
OPERATION_BITS = 8  # of its number
INDEX_BITS = 8  # of a table's row, an array's index, and a gathered digit


class Described(IntEnum):
    """An enumeration whose members carry their line of the manual."""

    meaning: str

    def __new__(cls, value: int, meaning: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_ = value
        member.meaning = meaning
        return member


class Unit(Enum):
    """The block that carries an instruction out."""

    SEQUENCER = auto()
    ROWERS = auto()  # or a binary field's datapath, which stands in their place
    ALU = auto()
    FLAGS = auto()
    DIVIDER = auto()


class Kind(Enum):
    """What an operand's field names."""

    UNUSED = auto()
    CODE = auto()  # an address to go to
    COUNT = auto()
    TURN = auto()  # the first of a beat, from which the turns count down
    REGISTER = auto()  # as `b`, a constant too
    CHOICE = auto()  # a register or constant that takes the place of `b` when the flag is set
    SLOT = auto()
    DIGIT = auto()
    ENTRY = auto()  # of the division steps' matrix
    COLUMN = auto()  # of a table
    ARRAY = auto()  # of registers
    NUMBER = auto()
    COUNTED = auto()  # a number, in which the loop counter finds a bit
    OFFSET = auto()  # to the loop counter
    PLACE = auto()  # of a word in an element
    FLAG = auto()


# These keep their address while an instruction lasts. All others advance with each cycle.
STEADY_KINDS = frozenset({Kind.SLOT, Kind.COUNTED})
BROADCAST_KINDS = frozenset({Kind.SLOT, Kind.DIGIT, Kind.ENTRY})
_BINARY_KINDS = frozenset({Kind.DIGIT, Kind.ENTRY, Kind.NUMBER, Kind.COUNTED, Kind.FLAG})

_STEERS = Unit.SEQUENCER, Kind.UNUSED, Kind.UNUSED
_GOES = Unit.SEQUENCER, Kind.CODE, Kind.UNUSED
_ON_REGISTERS = Unit.ROWERS, Kind.REGISTER, Kind.REGISTER
_CONTINUES = Unit.ROWERS, Kind.UNUSED, Kind.UNUSED
_ON_NUMBERS = Unit.ALU, Kind.NUMBER, Kind.NUMBER
_DIVIDES = Unit.DIVIDER, Kind.NUMBER, Kind.NUMBER


class Opcode(IntEnum):
    """The BSV's decoders, the compiler, the model and the listing all read this table."""

    unit: Unit
    a: Kind
    b: Kind
    meaning: str

    def __new__(cls, value: int, *row: Any) -> Self:
        member = int.__new__(cls, value)
        member._value_ = value
        (member.unit, member.a, member.b), member.meaning = row
        return member

    TRAP = 0, _STEERS, "End the job as unsupported"
    IDLE = 1, _STEERS, "Nothing"
    HALT = 2, _STEERS, "End the job; the top eight flags are its outcome"
    JUMP = 3, _GOES, "Go to `a` after the next word"
    CALL = 4, _GOES, "As `JUMP`, and push the return address"
    RETURN = 5, _STEERS, "Pop an address, and go there after the next word"
    LOOP = (
        6,
        (Unit.SEQUENCER, Kind.COUNT, Kind.UNUSED),
        "Push a loop that starts at the next word; its counter runs from `a` down to 0",
    )
    MULTIPLY = 7, _ON_REGISTERS, "Accumulate `a * b`"
    ADD = 8, _ON_REGISTERS, "Accumulate `a + b`"
    SUBTRACT = 9, _ON_REGISTERS, "Accumulate `a - b`"
    PICK = (
        10,
        (Unit.ROWERS, Kind.CHOICE, Kind.REGISTER),
        "Accumulate `a` if the flag is set, else `b`; either may be a constant",
    )
    EXTEND = (
        11,
        (Unit.ROWERS, Kind.SLOT, Kind.REGISTER),
        "Accumulate the other base's words in slot `a`, times the constants from `b`",
    )
    DIGITS = (
        12,
        (Unit.ROWERS, Kind.DIGIT, Kind.REGISTER),
        "Accumulate the binary digits from `a`, times the constants from `b`",
    )
    MATRIX = (
        13,
        (Unit.ROWERS, Kind.ENTRY, Kind.REGISTER),
        "Accumulate entry `a` of the division steps' matrix, times `b`",
    )
    SUM = 14, _ON_NUMBERS, "Binary `a + b`; its truth is the carry"
    DIFFERENCE = 15, _ON_NUMBERS, "Binary `a - b`; its truth is the borrow"
    AND = 16, _ON_NUMBERS, "Binary `a & b`; true unless zero"
    XOR = 17, _ON_NUMBERS, "Binary `a ^ b`; true unless zero"
    BIT = (
        18,
        (Unit.ALU, Kind.COUNTED, Kind.UNUSED),
        "The bit of the number at `a` that the loop counter names; `b` must be 0",
    )
    LOGIC = (
        19,
        (Unit.FLAGS, Kind.FLAG, Kind.FLAG),
        "Bit `2 * flag[a] + flag[b]` of the truth table, which is in `d` above the flag's number",
    )
    DIVSTEPS = 20, _DIVIDES, "Start a batch of division steps on the digits at `a` and `b`"
    DIVSTART = 21, _DIVIDES, "The same, with delta reset to 1/2"
    GATHER = (
        22,
        (Unit.ALU, Kind.COUNTED, Kind.OFFSET),
        "As `BIT`, but `b` places higher; shifts the bit into a digit, which is its result",
    )
    LOOKUP = (
        23,
        (Unit.ROWERS, Kind.COLUMN, Kind.NUMBER),
        "Accumulate the word of table memory at `a` XOR the low byte of the number at `b`",
    )
    SQUARE = 24, _CONTINUES, "Binary field: accumulate nothing, so that the sum is only squared"
    RESUME = 25, _CONTINUES, "Normal basis: accumulate the next bits of the product under way"
    SLICE = (
        26,
        (Unit.ROWERS, Kind.REGISTER, Kind.PLACE),
        "Binary field: accumulate word `b` of register `a`",
    )
    LOAD = (
        27,
        (Unit.ROWERS, Kind.ARRAY, Kind.NUMBER),
        "Accumulate register `a` XOR the low byte of the number at `b`",
    )
    STORE = (
        28,
        (Unit.ROWERS, Kind.REGISTER, Kind.NUMBER),
        "Accumulate `a`, for register `d` XOR the low byte of the number at `b`",
    )
    DISPATCH = (
        29,
        (Unit.SEQUENCER, Kind.COUNT, Kind.UNUSED),
        "In entry 31: `JUMP` to the operation's own entry if it is from 32 to `a` - 1, or `TRAP`",
    )
    ENTER = (
        30,
        (Unit.SEQUENCER, Kind.CODE, Kind.TURN),
        "An entry's `JUMP` in `small`: sets beats of `b` + 1 turns, and the moduli of constant 0",
    )

    @property
    def needs_binary_unit(self) -> bool:
        return self.a in _BINARY_KINDS or self.b in _BINARY_KINDS


RNS_OPCODES = frozenset({Opcode.SUBTRACT, Opcode.EXTEND})
INDEXING_OPCODES = frozenset({Opcode.GATHER, Opcode.LOOKUP, Opcode.LOAD, Opcode.STORE})
BINARY_FIELD_OPCODES = frozenset({Opcode.SQUARE, Opcode.RESUME, Opcode.SLICE})
MOST_SQUARINGS = 2  # in one cycle


class Target(Described):
    NOWHERE = 0, "Keep accumulating, or only publish"
    REGISTER = 1, "Register `d` of every Rower"
    FLAG = 2, "Flag `d`: all Rowers hold zero, or the binary or logic operation is true"
    DIGIT = 3, "Digit `d` of binary memory: the low bits of Rower 0"
    NUMBER = 4, "Binary memory from word `d`"
    RESULT = 5, "The result window from word `d`"
    SWAPPED = 6, "As `REGISTER`, but the flag flips the low bit of `d`"

    @property
    def streams(self) -> bool:
        """It takes a word in every cycle. The others take only the last cycle's result."""
        return self in (Target.NUMBER, Target.RESULT)

    @property
    def needs_binary_unit(self) -> bool:
        return self not in (Target.NOWHERE, Target.REGISTER, Target.SWAPPED)


def _field(meaning: str, default: int = 0) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Instruction:
    """One code word, lowest field first. A machine gives the fields their widths."""

    opcode: Opcode = _field("What to do", Opcode.IDLE)  # noqa: RUF009
    extra: int = _field("Cycles after the first; each advances the addresses, except a slot's")
    pause: int = _field("Idle cycles that follow")
    again: bool = _field("The next word is the last of a loop's body")
    a: int = _field("First operand")
    b: int = _field("Second operand")
    d: int = _field("Destination")
    target: Target = _field("What `d` names", Target.NOWHERE)  # noqa: RUF009
    flag: int = _field("Steers `PICK` and the swaps; when clear, a binary `b` reads as 0")
    base: int = _field("The base whose moduli the Rowers use")
    first: bool = _field("Clear the accumulator, the carry or the gathered digit")
    negate: bool = _field("Accumulate with a minus sign")
    twice: bool = _field("Accumulate with a factor of 2")
    swap_a: bool = _field("The flag flips the low bit of `a`")
    swap_b: bool = _field("The flag flips the low bit of `b`")
    publish: bool = _field("Also hold the result for broadcast")
    slot: int = _field(
        "Where to hold it. In a binary field: how often to square the sum, up to twice"
    )

    @property
    def cycles(self) -> int:
        return 1 + self.extra + self.pause

    def step(self, tick: int) -> "Instruction":
        """Its share of one cycle, as the sequencer issues it."""
        if not self.extra:
            return self
        closes = tick == self.extra
        return replace(
            self,
            a=self.a + tick * (self.opcode.a not in STEADY_KINDS),
            b=self.b + tick,
            d=self.d + tick * self.target.streams,
            target=self.target if closes or self.target.streams else Target.NOWHERE,
            first=self.first and tick == 0,
            publish=self.publish and closes,
        )
