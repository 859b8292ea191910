"""What names a row of an array or a table: an integer, a number, or a loop's counter."""

from dataclasses import dataclass

from coxrower_basegen.language.arguments import as_integer, describe, is_integer
from coxrower_basegen.language.binary import Number
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.graph import Body, Op
from coxrower_basegen.language.opaque import Opaque
from coxrower_basegen.machine.isa import INDEX_BITS

MAX_ROWS = 1 << INDEX_BITS


@dataclass(frozen=True, eq=False, repr=False)
class Counted(Opaque):
    """A loop's counter, times an integer, plus another."""

    _round: Body | int  # the loop that is being traced, or the count that an interpreter is at
    _count: int
    _factor: int = 1
    _offset: int = 0

    instead = "it names a row of an array or a table, and has `+`, `-` and `*` with an integer"

    @property
    def kind(self) -> str:
        return "an index made of a loop's counter"

    def _integer(self, other: int, what: str) -> int:
        if not is_integer(other):
            self.refuse(f"{what} with {describe(other)}")
        return as_integer(other, "an index")

    def __add__(self, other: int) -> "Counted":
        offset = self._offset + self._integer(other, "`+`")
        return Counted(self._round, self._count, self._factor, offset)

    def __mul__(self, other: int) -> "Counted":
        by = self._integer(other, "`*`")
        return Counted(self._round, self._count, self._factor * by, self._offset * by)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: int) -> "Counted":
        return self + -self._integer(other, "`-`")

    def __rsub__(self, other: int) -> "Counted":
        return self * -1 + self._integer(other, "`-`")

    def within(self, rows: int, what: str) -> Number:
        ends = self._offset, self._offset + self._factor * (self._count - 1)
        if min(ends) < 0 or max(ends) >= rows:
            raise FormulaError(
                f"this index runs from {ends[1]} to {ends[0]}, which leaves {what} of {rows} rows"
            )
        if isinstance(self._round, int):
            return Number.constant(self._offset + self._factor * self._round)
        if min(ends) == max(ends):
            return Number.constant(self._offset)
        column = tuple(range(ends[0], ends[1] + self._factor, self._factor))
        return Number(max(ends).bit_length(), Op.COUNTER_ENTRY, body=self._round, column=column)


Index = int | Number | Counted


def reach(index: Number) -> int:
    """One more than its largest value."""
    if index.op is Op.COUNTER_ENTRY:
        return max(index.column) + 1
    return index.value + 1 if index.is_constant else 1 << index.bits


def as_index(index: Index, rows: int, what: str) -> Number:
    """It names one of the rows, whatever the inputs are."""
    if isinstance(index, Counted):
        return index.within(rows, what)
    if isinstance(index, Number) and not index.is_constant:
        if reach(index) > rows:
            raise FormulaError(
                f"{index.kind} can pass the end of {what} of {rows} rows: "
                "add rows, or shorten it with .resized() or .digit()"
            )
        return index
    if not (isinstance(index, Number) or is_integer(index)):
        raise ArgumentError(
            f"an index must be an integer, a number or a loop's counter, not {describe(index)}"
        )
    row = index.value if isinstance(index, Number) else as_integer(index, "an index")
    if not -rows <= row < rows:
        raise FormulaError(f"{what} of {rows} rows has no row {row}")
    return Number.constant(row % rows)
