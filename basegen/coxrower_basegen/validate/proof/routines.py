"""Proves a routine: its loops by induction, and each subroutine once for all its calls."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

from coxrower_basegen.language.binary import Number
from coxrower_basegen.language.field import Element
from coxrower_basegen.language.graph import Body, Node, Op, reachable
from coxrower_basegen.language.powers import power
from coxrower_basegen.language.products import by_shifts
from coxrower_basegen.machine.hints import Hints, Places, RoutineHints
from coxrower_basegen.validate.algebra.elements import BinaryElements
from coxrower_basegen.validate.microcode.structure import Code
from coxrower_basegen.validate.proof.induction import Cursor, every_round
from coxrower_basegen.validate.proof.inversion import Inversion
from coxrower_basegen.validate.proof.meaning import Meaning, Value, held_whole
from coxrower_basegen.validate.proof.ports import Ports
from coxrower_basegen.validate.refusal import RefusalError, checking, require
from coxrower_basegen.validate.symbolic.core import SymbolicCore
from coxrower_basegen.validate.symbolic.rowers import Rowers

_GIVEN = Op.INPUT, Op.PARAMETER
_NO_HINTS = RoutineHints((), (), ())


class _Subroutine(NamedTuple):
    parameters: Ports
    results: Ports
    values: list[Value]  # of the results, in terms of the parameters' symbols


@dataclass(frozen=True)
class Proof:
    """What the routines of one image share."""

    core: SymbolicCore
    hints: Hints
    names_long_sums: bool
    subroutines: dict[tuple[Body, Code], _Subroutine] = field(default_factory=dict)


class Routine:
    """The proof of one entry or subroutine."""

    def __init__(self, proof: Proof, code: Code, roots: Sequence[Node]) -> None:
        self._proof, self._core, self._code = proof, proof.core, code
        self._hints = proof.hints.get(code.start.address, _NO_HINTS)
        self._loop_states = iter(self._hints.loops)
        nodes = reachable(roots)
        self._meaning = Meaning(proof.core, set(held_whole(nodes if proof.names_long_sums else ())))
        self.values = self._meaning.values
        self._regions: dict[Body | None, list[Node]] = defaultdict(list)
        for node in nodes:
            self._regions[node.home].append(node)

    def run(self, *bodies: Body) -> None:
        """Afterwards the nodes have their `values`, and the core's memory has its own."""
        nodes = (node for home in (None, *bodies) for node in self._regions[home])
        self._run(nodes, Cursor(self._core, self._code))

    def _run(self, nodes: Iterable[Node], cursor: Cursor) -> None:
        self._follow(nodes, cursor)
        cursor.finish()

    def _follow(self, nodes: Iterable[Node], cursor: Cursor) -> None:
        for node in nodes:
            if node.op in (Op.LOOP, Op.CALL) and node.body:
                prove = (
                    self._call if node.op is Op.CALL else self._walk if node.pattern else self._loop
                )
                with checking(node.body.label.name, node.source):
                    self.values[node] = prove(node, node.body, cursor)
            elif node.op is Op.INVERT and isinstance(node, Element):
                self.values[node] = self._inverse(node, cursor)
            elif (
                node.op is Op.PRODUCT
                and isinstance(node, Number)
                and self._core.shape.machine.binary_field
            ):
                self.values[node] = self._expansion(*by_shifts(node), cursor)
            elif node.op not in _GIVEN:
                self._meaning.evaluate(node)

    def _expansion(
        self, parameters: Sequence[tuple[Node, Node]], result: Node, cursor: Cursor
    ) -> Value:
        """Follows a graph that stands for one node. Each parameter comes with its argument."""
        outside = list[Node]()
        for each in reachable([result]):
            (self._regions[each.home] if each.home else outside).append(each)
        self.values.update((parameter, self.values[given]) for parameter, given in parameters)
        self._follow(outside, cursor)
        return self.values[result]

    def _of(self, nodes: Iterable[Node]) -> list[Value]:
        return [self.values[node] for node in nodes]

    def _next_state(self) -> Sequence[Places]:
        return next(self._loop_states, ())

    def _entered(self, node: Node, body: Body) -> Ports:
        parameters = body.parameters[: len(node.args)]
        state = Ports(self._core, f"state of {body.label.name}", parameters, self._next_state())
        state.require(self._of(node.args), node.args)
        return state

    def _loop(self, node: Node, body: Body, cursor: Cursor) -> list[Value]:
        loop = cursor.next_loop()
        require(loop.rounds == node.rounds, "the loop has another count of rounds", loop.word)
        state = self._entered(node, body)

        def prove_round(values: list[Value]) -> None:
            inner = Cursor(self._core, loop.code)
            self._meaning.counters[body] = inner.counter, node.rounds
            self.values.update(zip(body.parameters, values, strict=True))
            self._run(self._regions[body], inner)
            results = self._of(body.results)
            if body.projective and not loop.code.nested:
                with suppress(RefusalError):
                    mirrored = self._mirrored(body, values, results)
                    return state.require(self._exchanged(node, mirrored), body.results)
            return state.require(self._exchanged(node, results), body.results)

        start = self._of(node.args)
        every_round(self._core, loop.code, prove_round, start, state.symbols, state.contents)
        return state.symbols

    def _exchanged(self, loop: Node, results: list[Value]) -> list[Value]:
        state = list(results)
        for flag, first, second in loop.exchanges:
            element = loop.args[first]
            assert isinstance(element, Element)
            select = self._core.datapath.elements(element.field).select
            for own, other in (first, second), (second, first):
                state[own] = select(results[flag], results[other], results[own])
        return state

    def _mirrored(self, body: Body, state: list[Value], results: list[Value]) -> list[Value]:
        """The results, if the projective ones come from a state that is scaled by a constant, and
        are scaled back. The formula has promised that such a factor means nothing."""
        datapath = self._core.datapath

        def scaled(node: Node, value: Value, exponent: int) -> Value:
            if not isinstance(node, Element):
                return value
            if (factor := datapath.mirror_factor(node.field)) is None:
                raise RefusalError("the core has no mirror image")
            factor = pow(factor, exponent, node.field.modulus)
            return datapath.elements(node.field).scale(value, factor)

        needed = set(reachable(body.results[place] for place in body.projective))
        for parameter, value in zip(body.parameters, state, strict=True):
            if parameter in needed:
                self.values[parameter] = scaled(parameter, value, 1)
        for node in self._regions[body]:
            if node in needed and node.op not in _GIVEN:
                self._meaning.evaluate(node)
        return [
            scaled(node, self.values[node], -1) if place in body.projective else results[place]
            for place, node in enumerate(body.results)
        ]

    def _walk(self, node: Node, body: Body, cursor: Cursor) -> list[Value]:
        """Each step is proved once, from any state, and knows nothing that any step changes."""
        calls = [cursor.next_call(), *(cursor.next_step() for _ in node.pattern[1:])]
        steps: dict[int, Code] = {}
        for index, call in zip(node.pattern, calls, strict=True):
            is_same = steps.setdefault(index, call.code) is call.code
            require(is_same, "the steps come in another order", call.word)
        state, memory, size = self._entered(node, body), self._core.memory, len(node.args)
        for code in steps.values():
            memory.forget(code.footprint.leaves)
        between_steps = memory.contents | state.contents
        self.values.update(zip(body.parameters, cycle(state.symbols)))
        for index, code in sorted(steps.items()):
            results = body.results[index * size : (index + 1) * size]
            needed, memory.contents = set(reachable(results)), dict(between_steps)
            nodes = (each for each in self._regions[body] if each in needed)
            self._run(nodes, Cursor(self._core, code))
            state.require(self._of(results), results)
        memory.contents = between_steps
        return state.symbols

    def _call(self, node: Node, body: Body, cursor: Cursor) -> list[Value]:
        code, memory, proved = cursor.next_call().code, self._core.memory, self._proof.subroutines
        if (body, code) not in proved:
            callers = memory.contents
            proved[body, code] = Routine(self._proof, code, body.results)._as_subroutine(body)
            memory.contents = callers
        subroutine = proved[body, code]
        subroutine.parameters.require(self._of(node.args), node.args)
        results = subroutine.results.renewed()
        memory.forget(code.footprint.leaves)
        memory.contents |= results.contents
        return results.with_constants(subroutine.values)

    def _as_subroutine(self, body: Body) -> _Subroutine:
        core, hints = self._core, self._hints
        parameters = Ports(
            core, f"arguments of {body.label.name}", body.parameters, hints.parameters
        )
        results = Ports(core, f"results of {body.label.name}", body.results, hints.results)
        core.memory.contents = dict(parameters.contents)
        self.values.update(zip(body.parameters, parameters.symbols, strict=True))
        self.run(body)
        results.require(values := self._of(body.results), body.results)
        return _Subroutine(parameters, results, values)

    def _inverse(self, node: Element, cursor: Cursor) -> Value:
        core, [element], p = self._core, self._of(node.args), node.field.modulus
        datapath, elements = core.datapath, core.datapath.elements(node.field)
        if isinstance(elements, BinaryElements):
            return elements.invert(element)
        if isinstance(datapath, Rowers) and core.shape.machine.division_steps and p > 2:
            loop, places = cursor.next_loop(), self._next_state()
            if any(places):
                return Inversion(core, datapath, node, places).prove(loop, element)
            core.memory.forget(loop.code.footprint.leaves)  # nothing needs this inverse
            return elements.symbol()

        base = node.another(Op.PARAMETER)
        inverse = power(base, max(p - 2, 1), "inversion")
        return self._expansion([(base, node.args[0])], inverse, cursor)
