"""Arrays that are filled at run time. Reading and writing take the same time for every index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, cast

from coxrower_basegen.language.arguments import describe, expect, is_integer
from coxrower_basegen.language.binary import Flag, Number, as_number
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.columns import Column
from coxrower_basegen.language.control import select
from coxrower_basegen.language.field import Element
from coxrower_basegen.language.graph import Value
from coxrower_basegen.language.indices import MAX_ROWS, Index, as_index, reach
from coxrower_basegen.language.opaque import Opaque
from coxrower_basegen.language.states import State, leaves, rebuilt, require_same_settings


@dataclass(frozen=True, eq=False)
class _Choices:
    """A column of numbers or of flags. The core has no index for those, so selects stand in."""

    entries: tuple[Value, ...]

    @classmethod
    def of(cls, entries: Sequence[Any]) -> "_Choices":
        if isinstance(entries[0], Flag):
            for entry in entries:
                expect(entry, Flag, "what stands in an array of flags", "a flag")
            return cls(tuple(entries))
        numbers = list(map(as_number, entries))
        bits = max(number.bits for number in numbers)
        return cls(tuple(number.resized(bits) for number in numbers))

    @property
    def length(self) -> int:
        return len(self.entries)

    def entry(self, index: Number) -> Value:
        if index.is_constant:
            return self.entries[index.value]
        left = list(self.entries[: reach(index)])
        for bit in map(index.bit, range(index.bits)):
            pairs = (left[i : i + 2] for i in range(0, len(left), 2))
            left = [select(bit, pair[1], pair[0]) if pair[1:] else pair[0] for pair in pairs]
        return left[0]

    def replaced(self, index: Number, entry: Any) -> "_Choices":
        *entries, new = _Choices.of([*self.entries, entry]).entries
        for row in [index.value] if index.is_constant else range(reach(index)):
            entries[row] = (
                new if index.is_constant else select(index.equals(row), new, entries[row])
            )
        return _Choices(tuple(entries))


def _column(entries: Sequence[Any]) -> Column | _Choices:
    element = next((each for each in entries if isinstance(each, Element)), None)
    return _Choices.of(entries) if element is None else Column.of(element.field, entries)


def _entries(row: object, like: object) -> list[Any]:
    if any(isinstance(leaf, Array) for leaf in leaves(row, whole=Array)):
        raise FormulaError("an array's row cannot hold an array: make that a tuple")
    entries, usual = list(leaves(row)), len(list(leaves(like)))
    for entry in entries:
        if not (isinstance(entry, Value) or is_integer(entry)):
            raise ArgumentError(
                f"an array's row holds {describe(entry)}: it must be a value, "
                "or tuples, lists and dataclasses of values"
            )
    if not entries:
        raise FormulaError("an array's row needs at least one value")
    if len(entries) != usual:
        raise FormulaError(f"a row of {len(entries)} values cannot stand among rows of {usual}")
    require_same_settings(like, row)
    return entries


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Array(Opaque, Generic[State]):
    """Rows that are all alike: each is a value, or a state such as a point. It never changes.

    `array[index]` is one row, and `array.replaced(index, row)` is the array with another there.
    """

    _columns: Any  # nested like a row, with a column in the place of each value

    instead = "it has array[index], len() and .replaced(index, row), which returns a new array"
    to_compare = "compare its rows"

    def __init__(self, rows: Iterable[State]) -> None:
        is_listed = isinstance(rows, Iterable) and not isinstance(rows, str)
        if not is_listed:
            raise ArgumentError(f"an array's rows must be a list, not {describe(rows)}")
        taken = list(islice(rows, MAX_ROWS + 1))
        if not 1 <= len(taken) <= MAX_ROWS:
            raise FormulaError(f"an array has from 1 to {MAX_ROWS} rows")
        columns = zip(*(_entries(row, taken[0]) for row in taken), strict=True)
        object.__setattr__(self, "_columns", rebuilt(taken[0], map(_column, columns)))

    def _each_column(self) -> Iterator[Column | _Choices]:
        return leaves(self._columns, whole=_Choices)

    def _nested(self, parts: Iterable[object]) -> Any:
        return rebuilt(self._columns, parts, whole=_Choices)

    @property
    def kind(self) -> str:
        return f"an array of {len(self)} rows"

    def __len__(self) -> int:
        return next(self._each_column()).length

    def __iter__(self) -> Iterator[State]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, index: Index) -> State:
        row = as_index(index, len(self), "an array")
        return cast(State, self._nested(column.entry(row) for column in self._each_column()))

    def replaced(self, index: Index, row: State | int) -> "Array[State]":
        place = as_index(index, len(self), "an array")
        like = self._nested(next(leaves(column)) for column in self._each_column())
        pairs = zip(self._each_column(), _entries(row, like), strict=True)
        following: Array[State] = object.__new__(Array)
        columns = self._nested(column.replaced(place, entry) for column, entry in pairs)
        object.__setattr__(following, "_columns", columns)
        return following
