"""Reading and writing a row of an array, as choices. The index must be below the rows' count."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from coxrower_basegen.validate.algebra.bits import Bits, Truth, Word, largest
from coxrower_basegen.validate.refusal import require

Row = TypeVar("Row")
Choose = Callable[[Truth, Row, Row], Row]  # the first row if the flag is set


def _require_within(rows: Sequence[Row], index: Word) -> None:
    require(largest(index) < len(rows), "the index may leave its array")


def row_at(bits: Bits, rows: Sequence[Row], index: Word, choose: Choose[Row]) -> Row:
    """The highest bit of the index chooses between two halves, of which the upper may be short."""

    def among(start: int, place: int) -> Row:
        if place < 0:
            return rows[start]
        lower, middle = among(start, place - 1), start + (1 << place)
        if middle >= len(rows):
            return lower
        return choose(bits.overlap([index], [1 << place]), among(middle, place - 1), lower)

    _require_within(rows, index)
    return among(0, (len(rows) - 1).bit_length() - 1)


def with_row(
    bits: Bits, rows: Sequence[Row], index: Word, new: Row, choose: Choose[Row]
) -> list[Row]:
    _require_within(rows, index)
    return [choose(bits.nonzero(bits.toggled(index, i)), old, new) for i, old in enumerate(rows)]
