"""Tables of constant elements, from which a secret number picks a row in constant time."""

from collections.abc import Iterable
from itertools import islice

from coxrower_basegen.language.arguments import as_integer, expect
from coxrower_basegen.language.blame import FormulaError
from coxrower_basegen.language.field import Element, Field
from coxrower_basegen.language.graph import Op
from coxrower_basegen.language.indices import MAX_ROWS, Index, as_index
from coxrower_basegen.support.sage_values import is_sage


class Table:
    """Rows of integers, as elements of a field. `table[index]` is one row, as a tuple."""

    def __init__(self, field: Field, rows: Iterable[Iterable[int]]) -> None:
        expect(field, Field, "a table's field", "a Field")
        expect(rows, Iterable, "a table's rows", "a list")
        self.field = field
        self._rows = [self._row(row) for row in islice(rows, MAX_ROWS + 1)]
        count = len(self._rows)
        if not 2 <= count <= MAX_ROWS or count & count - 1:
            raise FormulaError(f"a table has 2, 4, 8 and so on up to {MAX_ROWS} rows")
        if len(set(map(len, self._rows))) != 1:
            raise FormulaError("a table's rows must all have the same length")
        self._columns = list(zip(*self._rows, strict=True))

    def _row(self, row: Iterable[int]) -> list[int]:
        expect(row, Iterable, "a table's row", "a list of integers")
        numbers = (self.field(entry).value if is_sage(entry) else entry for entry in row)
        return [as_integer(entry, "a table's entry") % self.field.size for entry in numbers]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, row: Index) -> tuple[Element, ...]:
        number = as_index(row, len(self), "a table")
        if number.is_constant:
            return tuple(map(self.field, self._rows[number.value]))
        return tuple(
            Element(self.field, Op.LOOK_UP, [number], column=column) for column in self._columns
        )
