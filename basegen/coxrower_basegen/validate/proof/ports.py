"""The values that cross the edge of a loop or a subroutine, and where the core keeps them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from coxrower_basegen.language.binary import Number
from coxrower_basegen.language.columns import Column
from coxrower_basegen.language.field import Element
from coxrower_basegen.language.graph import Node
from coxrower_basegen.machine.hints import Places
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.algebra.bits import Word
from coxrower_basegen.validate.microcode.steps import digits_at
from coxrower_basegen.validate.proof.meaning import Value, limits
from coxrower_basegen.validate.refusal import RefusalError, checking, require
from coxrower_basegen.validate.symbolic.core import SymbolicCore
from coxrower_basegen.validate.symbolic.datapath import Variable
from coxrower_basegen.validate.symbolic.memory import Contents


@dataclass(frozen=True)
class _Port:
    node: Node  # gives its type
    places: Places
    symbol: Value
    variable: Variable | None = None


def _by_row(nodes: Iterable[Node]) -> list[Node]:
    """Each row of an array has a port of its own."""
    return [node for node in nodes for _ in range(node.length if isinstance(node, Column) else 1)]


def require_equal(core: SymbolicCore, places: Places, held: object, meant: object) -> None:
    if held != meant:
        writers = filter(None, map(core.memory.writers.get, places))
        raise RefusalError("the core computes another value", next(writers, None))


class Ports:
    """A new symbol for each value, and the `contents` of a memory that holds those symbols.

    A value without places gets a symbol that the core does not have. If the core needs that value
    after all, what it computes from it cannot agree with the formula.
    """

    def __init__(
        self,
        core: SymbolicCore,
        name: str,
        nodes: Sequence[Node],
        places: Sequence[Places],
        like: "Ports | None" = None,
    ) -> None:
        rows = _by_row(nodes)
        require(len(rows) == len(places), f"the {name} is not that of the formula")
        self._core, self._name, self._nodes, self._places = core, name, nodes, places
        self.contents: Contents = {}
        self._ports: list[_Port] = []
        shared: dict[Places, _Port] = {}  # a subroutine may return one value twice
        for index, (node, own) in enumerate(zip(rows, places, strict=True)):
            model = like._ports[index].variable if like else None
            self._ports.append(port := self._port(node, own, shared.get(own), model))
            if own:
                shared[own] = port

    def _port(self, node: Node, places: Places, twin: _Port | None, like: Variable | None) -> _Port:
        core = self._core
        storage = Storage.REGISTER if isinstance(node, Element | Column) else Storage.FLAG
        storage = Storage.NUMBER if isinstance(node, Number) else storage
        require(all(place.storage is storage for place in places), "a hint names another memory")
        if isinstance(node, Number):
            words: list[Word] = [core.terms.symbol(limit) for limit in limits(node)]
            for index, place in enumerate(places[: len(words)]):
                words[index] = twin.symbol[index] if twin and twin.symbol[index:] else words[index]
                self.contents |= core.memory.holding(place.address, words[index])
            return _Port(node, places, tuple(words))
        if not isinstance(node, Element | Column):
            flag = twin.symbol if twin else core.terms.symbol()
            self.contents |= dict.fromkeys(places, flag)
            return _Port(node, places, flag)
        variable = (twin and twin.variable) or core.datapath.variable(node.field, like)
        require(len(places) in (0, len(variable.registers)), "a hint names too few registers")
        self.contents |= zip(places, variable.registers, strict=False)
        return _Port(node, places, variable.form, variable)

    def _split(self, values: Iterable[Value]) -> Iterator[Value]:
        for node, value in zip(self._nodes, values, strict=True):
            yield from value if isinstance(node, Column) else [value]

    def _joined(self, by_port: Iterator[Value]) -> list[Value]:
        return [
            list(islice(by_port, node.length)) if isinstance(node, Column) else next(by_port)
            for node in self._nodes
        ]

    @property
    def symbols(self) -> list[Value]:
        return self._joined(port.symbol for port in self._ports)

    def renewed(self) -> "Ports":
        """With other symbols of the same ranges."""
        return Ports(self._core, self._name, self._nodes, self._places, self)

    def with_constants(self, known: Sequence[Value]) -> list[Value]:
        """The symbols, but for those `known` to be constants that the core keeps nowhere."""

        def one(port: _Port, value: Value) -> Value:
            if isinstance(port.node, Number):
                kept = len(port.places)
                pairs = zip(value[kept:], port.symbol[kept:], strict=True)
                return *port.symbol[:kept], *(v if isinstance(v, int) else s for v, s in pairs)
            is_constant = isinstance(value, int)
            if isinstance(port.node, Element):
                elements = self._core.datapath.elements(port.node.field)
                is_constant = elements.value_of(value) is not None
            return value if is_constant and not port.places else port.symbol

        return self._joined(map(one, self._ports, self._split(known)))

    def require(self, values: Sequence[Value], nodes: Sequence[Node]) -> None:
        """That the core now holds these values, which are those of the nodes."""
        ported = zip(self._ports, self._split(values), _by_row(nodes), strict=True)
        for number, (port, value, node) in enumerate(ported):
            if port.places:
                with checking(f"value {number + 1} of the {self._name}", node.source):
                    self._require(port, value)

    def _require(self, port: _Port, value: Value) -> None:
        core, memory = self._core, self._core.memory
        if isinstance(port.node, Number):
            for place, word in zip(port.places, value, strict=False):
                digits = digits_at(place.address, core.bits.lanes)
                require_equal(core, digits, memory.words(digits), (word,))
        elif isinstance(port.node, Element | Column) and port.variable:
            registers = list(map(memory.read, port.places))
            held = core.datapath.assign(port.node.field, port.variable, registers)
            require_equal(core, port.places, held, value)
        else:
            for place in port.places:
                require_equal(core, (place,), memory.read(place), value)
