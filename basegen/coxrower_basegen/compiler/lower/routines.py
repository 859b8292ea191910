"""Walks the formulas' graphs, and lowers each node, loop and call to tasks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle
from typing import Any, cast

from coxrower_basegen.compiler.ir.program import Call, Loop, Program, Signature, Step, Values, Walk
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell
from coxrower_basegen.compiler.lower.alu import Alu, Words, binary_constant
from coxrower_basegen.compiler.lower.arithmetic import (
    Arithmetic,
    Factor,
    Held,
    Kept,
    Products,
    ProjectiveRound,
    Squaring,
    Tables,
)
from coxrower_basegen.compiler.lower.edge import CheckedEdge, Edge
from coxrower_basegen.compiler.lower.emitter import Emitter
from coxrower_basegen.compiler.lower.sharing import left_unreduced
from coxrower_basegen.language.binary import Flag, Number, words_for
from coxrower_basegen.language.blame import FormulaError, Source
from coxrower_basegen.language.field import Element
from coxrower_basegen.language.formula import Traced
from coxrower_basegen.language.graph import Body, Node, Op, reachable
from coxrower_basegen.language.powers import power
from coxrower_basegen.language.products import by_shifts
from coxrower_basegen.machine.entries import Entry
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.timing import Storage

_BINARY_OPCODES = {
    Op.SUM: Opcode.SUM,
    Op.DIFFERENCE: Opcode.DIFFERENCE,
    Op.AND: Opcode.AND,
    Op.XOR: Opcode.XOR,
}
_POLYNOMIAL_OPS = {
    Op.PARAMETER,
    Op.ADD,
    Op.SCALE,
    Op.MULTIPLY,
    Op.REDUCE,
    Op.SELECT,
    Op.COUNTER_BIT,
}


@dataclass(frozen=True)
class _Subroutine:
    signature: Signature
    parameters: list[Kept]
    results: list[Kept]


def _values(values: Sequence[Kept]) -> Values:
    places = (value.cells if isinstance(value, Held) else [value] for value in values)
    return tuple(tuple(place for place in group if isinstance(place, Cell)) for group in places)


def _cells(values: Sequence[Kept]) -> tuple[Cell, ...]:
    return tuple(chain(*_values(values)))


class _Linkage:
    """What the routines of one image share."""

    def __init__(self, out: Emitter, arithmetic: Arithmetic[Any, Any], operand_words: int) -> None:
        self.out, self.arithmetic, self.operand_words = out, arithmetic, operand_words
        self.program: Program = {}
        self.subroutines: dict[Body, _Subroutine] = {}


class _Routine:
    """The lowering of one entry or subroutine."""

    def __init__(self, linkage: _Linkage, roots: Sequence[Node]) -> None:
        self.linkage, self.out, self.arithmetic = linkage, linkage.out, linkage.arithmetic
        self.alu = Alu(self.out)
        self.elements: dict[Node, Any] = {}  # as the arithmetic has them
        self.words: dict[Node, Words] = {}
        self.outcomes: dict[Node, list[Kept]] = {}  # of loops and calls
        self.regions: dict[Body | None, list[Node]] = defaultdict(list)

        # An element is shared if it has several uses, or one inside a deeper loop.
        self.uses = Counter(roots)
        for node in (nodes := reachable(roots)):
            self.regions[node.home].append(node)
            for used in node.args:
                self.uses[used] += 1 if used.home is node.home else 2
            if node.op is Op.LOOP and node.body:
                for used in node.body.results:
                    self.uses[used] += 1 if used.home is node.body else 2
        self.unreduced = left_unreduced(nodes, roots, self.uses)

    def region(self, home: Body | None, results: Sequence[Node] | None = None) -> None:
        """All of a body's nodes, or those that some of its results need."""
        needed = None if results is None else set(reachable(results))
        for node in self.regions[home]:
            if needed is not None and node not in needed:
                continue
            if node.op not in (Op.CONSTANT, Op.INPUT, Op.PARAMETER):
                self.out.source = node.source
                self._lower(node)

    def _lower(self, node: Node) -> None:
        if node.op is Op.LOOP:
            self.outcomes[node] = self._loop(node)
        elif node.op is Op.CALL:
            self.outcomes[node] = self._call(node)
        elif node.op is Op.RESULT:
            self.bind(node, self.outcomes[node.args[0]][node.position])
        elif isinstance(node, Element):
            lazy = self._element(node)
            if self.uses[node] > 1:
                lazy = self.arithmetic.share(lazy, only_summed=node in self.unreduced)
            self.elements[node] = lazy
        elif isinstance(node, Number):
            self.words[node] = self._number(node)
        else:
            self.words[node] = self._flag(node)

    def bind(self, node: Node, value: Kept) -> None:
        if isinstance(value, Held):
            self.elements[node] = self.arithmetic.use(value, node.source)
        else:
            self.words[node] = value

    def element(self, node: Node) -> Any:
        if isinstance(node, Element) and node.is_constant and node not in self.elements:
            return self.arithmetic.constant(node.field, node.value, node.source)
        return self.elements[node]

    def number(self, node: Node) -> Words:
        if isinstance(node, Number) and node.is_constant:
            return binary_constant(node.value, words_for(node.bits))
        return self.words[node]

    def flag(self, node: Node) -> Cell:
        if node.is_constant:
            return TRUE if node.value else self.alu.false()
        return cast(Cell, self.words[node])

    def _element(self, node: Element) -> Any:
        arithmetic = self.arithmetic
        match node.op, node.args:
            case Op.ADD, (left, right):
                return arithmetic.add(self.element(left), self.element(right))
            case Op.SCALE, (element,):
                return arithmetic.scale(self.element(element), node.factor)
            case Op.MULTIPLY, (left, right):
                return arithmetic.multiply(self.element(left), self.element(right))
            case Op.SQUARE, (element,):
                assert isinstance(arithmetic, Squaring)  # only a binary field's graph has these
                return arithmetic.square(self.element(element), node.squarings)
            case Op.REDUCE, (element,):
                held = arithmetic.reduce(self.element(element))
            case Op.INVERT, (element,):
                held = arithmetic.invert(self.element(element)) or self._by_fermat(node)
            case Op.FROM_NUMBER, (Number() as number,):
                held = arithmetic.from_number(node.field, self.number(number), number.bits)
            case Op.LOOK_UP, (row,):
                if not (isinstance(arithmetic, Tables) and self.out.machine.has(Opcode.LOOKUP)):
                    raise self._no_tables()
                held = arithmetic.look_up(node.field, node.column, self.number(row))
            case _, (condition, *choices):
                are_state = all(c.op is Op.PARAMETER and c.home is node.home for c in choices)
                flag, (this, that) = self.flag(condition), map(self.element, choices)
                held = arithmetic.select(flag, this, that, are_state)
        return arithmetic.use(held, node.source)

    def _no_tables(self) -> FormulaError:
        cause = f"the {self.out.machine.name} design has no tables or digits: take another"
        return FormulaError(cause, self.out.source)

    def _by_fermat(self, node: Element) -> Kept:
        base = node.another(Op.PARAMETER)
        inverse = power(base, max(node.field.modulus - 2, 1), "inversion")
        return self._expansion([(base, node.args[0])], inverse)

    def _expansion(self, parameters: Sequence[tuple[Node, Node]], result: Node) -> Kept:
        """Lowers a graph that stands for one node. Each parameter comes with its argument."""
        inner = _Routine(self.linkage, [result])
        for parameter, argument in parameters:
            inner.bind(parameter, self.stored(argument))
        inner.region(None)
        return inner.stored(result)

    def _number(self, node: Number) -> Words:
        size = words_for(node.bits)
        match node.op, node.args:
            case Op.WIDEN, (number,):
                return self.number(number)
            case Op.SHIFT, (number,):
                return self.alu.shift(self.number(number), node.word_shift)
            case Op.DROP, (number,):
                return self.alu.drop(self.number(number), node.word_shift)
            case Op.TO_NUMBER, (element,):
                return self.arithmetic.to_number(self.element(element))
            case Op.PRODUCT, (Number() as left, Number() as right):
                if not isinstance(self.arithmetic, Products):
                    return cast(Words, self._expansion(*by_shifts(node)))
                this, that = (Factor(self._in_full(each), each.bits) for each in (left, right))
                return self.arithmetic.multiply_numbers(this, that, node.bits)
            case Op.COUNTER_DIGIT, (Number() as number,):
                if not self.out.machine.has(Opcode.GATHER):
                    raise self._no_tables()
                return self.alu.gather(self._in_full(number), node.offsets)
        a, b, gate = node.args
        opcode = _BINARY_OPCODES[node.op]
        return self.alu.compute(opcode, self.number(a), self.number(b), self.flag(gate), size)

    def _in_full(self, number: Number) -> Words:
        """With its leading zeros in memory, where the counter or the Rowers may look."""
        words, size = self.number(number), words_for(number.bits)
        return words if words.size == size else self.alu.copy(words, size)

    def _flag(self, node: Node) -> Cell:
        match node.op, node.args:
            case Op.IS_ZERO, (element,):
                return self.arithmetic.is_zero(self.element(element))
            case Op.LESS, (a, b):
                return self.alu.less(self.number(a), self.number(b))
            case Op.TEST, (a, b):
                return self.alu.overlap(self.number(a), self.number(b))
            case Op.COUNTER_BIT, (Number() as number,):
                return self.alu.counter_bit(self._in_full(number))
        return self.alu.logic(node.truth_table, *map(self.flag, node.args))

    def variable(self, node: Node) -> Kept:
        if isinstance(node, Element):
            return cast(Held, self.arithmetic.variable(node.field))
        if isinstance(node, Number):
            return self.out.cell(Storage.NUMBER, words_for(node.bits))
        return self.out.cell(Storage.FLAG)

    def stored(self, node: Node) -> Kept:
        """The node's value, fit to be fed back."""
        if isinstance(node, Element):
            return cast(Held, self.arithmetic.store(self.element(node)))
        return self.flag(node) if isinstance(node, Flag) else self.number(node)

    def assign(self, variables: Sequence[Kept], values: Sequence[Kept]) -> None:
        for variable, value in zip(variables, values, strict=True):
            if isinstance(variable, Held):
                self.arithmetic.assign(variable, value)
            else:
                self.alu.assign(cast(Cell, variable), cast(Words, value))

    def copy(self, value: Kept) -> Kept:
        if isinstance(value, Held):
            return cast(Held, self.arithmetic.copy(value))
        return self.alu.copy(value, value.size)

    def _loop(self, node: Node) -> list[Kept]:
        assert node.body
        body = node.body
        products = (inner for inner in self.regions[body] if inner.op is Op.MULTIPLY)
        for factor in (used for product in products for used in product.args):
            if factor in self.elements:
                self.arithmetic.expect_products(self.elements[factor])

        for used in (used for inner in self.regions[body] for used in inner.args):
            if isinstance(used, Element) and used.is_constant:
                self.arithmetic.expect_constant(self.element(used))
        state = [self.variable(each) for each in body.parameters[: len(node.args)]]
        self.assign(state, [self.stored(initial) for initial in node.args])
        self.out.append(self._walk(node, state) if node.pattern else self._rounds(node, state))
        return state

    def _update(self, state: Sequence[Kept], results: Sequence[Kept]) -> None:
        """All of the state changes at once, so a result that reads old state is set aside first."""
        old = set(_cells(state))

        def reads_old(new: Kept) -> bool:
            return (isinstance(new, Held) and new.swap in old) or not old.isdisjoint(_cells([new]))

        self.assign(state, [self.copy(new) if reads_old(new) else new for new in results])

    def _walk(self, node: Node, state: Sequence[Kept]) -> Walk:
        assert node.body
        body, steps = node.body, []
        for index in range(max(node.pattern) + 1):
            results = body.results[index * len(state) :][: len(state)]
            with self.out.body() as items, self.arithmetic.scope(sees_outer=True):
                self._update(state, self._round(body, state, node.source, results))
            steps.append(Step(body.label, tuple(items), node.source, node.pattern.count(index)))
        return Walk(body.label, tuple(steps), node.source, node.pattern, _values(state))

    def _rounds(self, node: Node, state: Sequence[Kept]) -> Loop:
        assert node.body
        body = node.body
        lower_round: Callable[[], list[Kept]] = partial(self._round, body, state, node.source)
        if body.projective and all(each.op in _POLYNOMIAL_OPS for each in self.regions[body]):
            lower_round = self.arithmetic.plan_round(self._projective(body, state, node.source))
        with self.out.body() as items, self.arithmetic.scope(sees_outer=True):
            self._update(state, lower_round())
        return Loop(body.label, tuple(items), node.source, node.rounds, _values(state))

    def _round(
        self,
        body: Body,
        state: Sequence[Kept],
        source: Source,
        results: Sequence[Node] | None = None,
    ) -> list[Kept]:
        for parameter, variable in zip(body.parameters, cycle(state)):
            self.bind(parameter, variable)
        self.region(body, results)
        self.out.source = source
        return [self.stored(result) for result in (body.results if results is None else results)]

    def _projective(
        self, body: Body, state: Sequence[Kept], source: Source
    ) -> ProjectiveRound[Any]:
        nodes = self.regions[body]
        used = [*(arg for node in nodes for arg in node.args), *body.results]
        outer = dict.fromkeys(n for n in used if isinstance(n, Element) and n.home is not body)

        def lower_round(inputs: Sequence[Any], variables: Sequence[Kept]) -> list[Kept]:
            outside = self.elements
            self.elements = outside | dict(zip(outer, inputs, strict=True))
            results = self._round(body, variables, source)
            self.elements = outside
            return results

        fields = frozenset(node.field for node in nodes if isinstance(node, Element))
        inputs = list(map(self.element, outer))
        return ProjectiveRound(fields, inputs, state, body.projective, lower_round)

    def _call(self, node: Node) -> list[Kept]:
        assert node.body
        arguments = [self.stored(argument) for argument in node.args]
        subroutine = self.linkage.subroutines.get(node.body) or _subroutine(self.linkage, node.body)
        self.out.source = node.source
        self.out.close_block()
        self.assign(subroutine.parameters, arguments)
        self.out.append(Call(subroutine.signature, node.source))
        results = [
            self.copy(result) if _cells([result]) and result is not TRUE else result
            for result in subroutine.results
        ]
        self.out.close_block()
        return results


def _subroutine(linkage: _Linkage, body: Body) -> _Subroutine:
    routine, arithmetic = _Routine(linkage, body.results), linkage.arithmetic
    parameters = [routine.variable(parameter) for parameter in body.parameters]
    for parameter, variable in zip(body.parameters, parameters, strict=True):
        routine.bind(parameter, variable)
    with linkage.out.body() as items, arithmetic.scope(sees_outer=False):
        routine.region(None)
        routine.region(body)
        values = (routine.stored(result) for result in body.results)
        results = [arithmetic.detach(v) if isinstance(v, Held) else v for v in values]

    signature = Signature(body.label.name, None, _values(parameters), _values(results))
    linkage.program[signature] = tuple(items)
    linkage.subroutines[body] = _Subroutine(signature, parameters, results)
    return linkage.subroutines[body]


def _output_sizes(formula: Traced, operand_words: int) -> list[int]:
    return [max(operand_words, words_for(out.number.bits)) for out in formula.outputs.values()]


def _entry(linkage: _Linkage, entry: Entry, formula: Traced, result_words: int) -> None:
    routine, out, words = _Routine(linkage, formula.roots), linkage.out, linkage.operand_words
    is_checked = formula.checks_inputs and formula.inputs
    edge = (CheckedEdge if is_checked else Edge)(out, formula, words)
    address, sizes = 0, _output_sizes(formula, words)
    with out.body() as items, linkage.arithmetic.scope(sees_outer=False):
        routine.words |= edge.inputs
        read = edge.begin(used=routine.uses)
        routine.region(None)
        for output, size in zip(formula.outputs.values(), sizes, strict=True):
            out.source = output.number.source
            gate = edge.gate(output.released, routine.flag)
            routine.alu.release(routine.number(output.number), gate, address, size)
            address += size
        if address < result_words:  # an earlier job's results must not show beyond this one's
            routine.alu.release(binary_constant(0, 1), TRUE, address, result_words - address)
        outcome = edge.end(routine.flag)
    signature = Signature(entry.name, entry.number, _values(read), _values(outcome))
    linkage.program[signature] = tuple(items)


def lower(
    formulas: Mapping[Entry, Traced],
    out: Emitter,
    arithmetic: Arithmetic[Any, Any],
    operand_words: int,
) -> Program:
    linkage = _Linkage(out, arithmetic, operand_words)
    result_words = max(sum(_output_sizes(each, operand_words)) for each in formulas.values())
    for entry, formula in formulas.items():
        _entry(linkage, entry, formula, result_words)
    return linkage.program
