"""An array as the graph has it: one element from each of its rows."""

from collections.abc import Iterable, Sequence
from typing import Any

from coxrower_basegen.language.binary import Number
from coxrower_basegen.language.field import Element, Field
from coxrower_basegen.language.graph import Node, Op, Value


class Column(Value):
    instead = "it is a part of an Array"

    def __init__(
        self, field: Field, length: int, op: Op, args: Iterable[Node] = (), **attributes: Any
    ) -> None:
        self.field, self.length = field, length
        super().__init__(op, args, **attributes)

    @classmethod
    def of(cls, field: Field, entries: Sequence[Any]) -> "Column":
        return cls(field, len(entries), Op.COLUMN, [field.operand(each) for each in entries])

    @property
    def kind(self) -> str:
        return f"an array of {self.length} rows with {self.field.element_kind}"

    def another(self, op: Op, args: Iterable[Node] = (), **attributes: Any) -> "Column":
        return Column(self.field, self.length, op, args, **attributes)

    def entries(self) -> list[Element]:
        return [self.entry(Number.constant(row)) for row in range(self.length)]

    def entry(self, index: Number) -> Element:
        return Element(self.field, Op.ENTRY, (self, index))

    def replaced(self, index: Number, entry: Any) -> "Column":
        return self.another(Op.REPLACED, (self, index, self.field.operand(entry)))
