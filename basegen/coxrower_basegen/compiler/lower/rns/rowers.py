"""Lowers operations on RNS values to Rower tasks, and records how their ranges relate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Constant, Operand, Role, Task, Term
from coxrower_basegen.compiler.lower.alu import Words
from coxrower_basegen.compiler.lower.emitter import Emitter
from coxrower_basegen.compiler.lower.rns.montgomery import Montgomery, Residues, weighted
from coxrower_basegen.compiler.lower.rns.ranges import Range, fixed
from coxrower_basegen.compiler.lower.rns.values import BASES, Rns, constants
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.machine.timing import Storage

_ROOM_BITS = 4


class Summand(NamedTuple):
    """A small factor times a product of two values."""

    factor: int
    left: Rns | None  # without one, `right` is a constant of weight 2
    right: Rns


class Premultiplied(NamedTuple):
    """A value times a reduction's own factors, so that a product with it needs no accumulation."""

    words: tuple[Operand, ...]
    range: Range
    factor: int = 1  # 1 or 2 in magnitude


Part = tuple[int | Premultiplied, Rns]  # of a reduction: a multiplier, and a value


class Rowers:
    def __init__(self, shape: Shape, out: Emitter, optimistic: bool) -> None:
        self.shape, self.out = shape, out
        self._optimistic, self.has_presumed = optimistic, False
        self.ranges: list[Range] = []
        self.field = cache(lambda p: Montgomery(shape, p))
        self.constant = cache(self._constant)
        self._column = cache(self._lifted_column)

    def track(self, value: Range) -> Range:
        value.source = self.out.source
        self.ranges.append(value)
        return value

    def presumes_below_p(self, value: Rns) -> bool:
        """A reduction's result usually is, where the bases have room. The proof will tell."""
        presumes = self._optimistic and value.field.p << _ROOM_BITS < min(self.shape.products)
        if presumes:
            self.has_presumed = True
            self.track(Range([[(1, [value.range])]], limit=value.field.p))
        return presumes

    def _constant(self, field: Montgomery, element: int, weight: int = 1) -> Rns:
        lifted = field.lift(element, weight)
        words = tuple(constants(field.held(lifted, base, weight)) for base in BASES)
        return Rns(field, words, self.track(fixed(abs(lifted))), weight, element % field.p)

    def _lifted_column(
        self, field: Montgomery, column: tuple[int, ...]
    ) -> tuple[list[Constant], Range]:
        lifted = [field.lift(element) for element in column]
        runs = (tuple(field.held(value, base, 1) for value in lifted) for base in BASES)
        size = self.track(fixed(max(map(abs, lifted))))
        return [Constant(Storage.TABLE, run) for run in runs], size

    def look_up(self, field: Montgomery, column: tuple[int, ...], row: Words) -> Rns:
        runs, size = self._column(field, column)
        terms = [Term(Opcode.LOOKUP, Operand(run), Operand(row)) for run in runs]
        return Rns(field, self._sum([terms], Role.LINEAR), size)

    def variable(self, field: Montgomery) -> Rns:
        """Registers that `assign` fills, perhaps many times."""
        words = tuple(Operand(self.out.cell(Storage.REGISTER, base=base)) for base in BASES)
        return Rns(field, words, self.track(fixed(0)))

    def write(
        self, cell: Cell, term: Term, base: int, moves: Cell | None = None, offset: int = 0
    ) -> None:
        source, result = self.out.source, (Target.REGISTER, cell, offset)
        self.out.emit(Task((term,), Role.LINEAR, source, *result, base=base, moves=moves))

    def compute(
        self, terms: Iterable[Term], base: int, role: Role, publish: Cell | None = None
    ) -> Operand:
        result, source = self.out.cell(Storage.REGISTER, base=base), self.out.source
        self.out.emit(
            Task(tuple(terms), role, source, Target.REGISTER, result, publish=publish, base=base)
        )
        return Operand(result)

    def assign(self, variable: Rns, value: Rns) -> None:
        variable.range.include(value.range)
        for base, (cell, word) in enumerate(zip(variable.cells, value.read(), strict=True)):
            offset = variable.words[base].offset
            if value.swap:
                assert isinstance(word.place, Cell) and word.place.partner
                own = word._replace(swapped=False)
                partner = own._replace(place=word.place.partner)
                self.write(cell, Term(Opcode.PICK, partner, own, value.swap), base, offset=offset)
            else:
                is_whole = cell.size == word.place.size == 1
                moves = word.place if is_whole and isinstance(word.place, Cell) else None
                self.write(cell, Term(Opcode.PICK, word, word), base, moves, offset)

    def assign_swapped(self, flag: Cell, variable: Rns, partner: Rns, value: Rns) -> None:
        value, source = self.unswapped(value), self.out.source
        for either in variable, partner:
            either.range.include(value.range)
        for base, (cell, word) in enumerate(zip(variable.cells, value.read(), strict=True)):
            terms, result = (Term(Opcode.PICK, word, word, flag),), (Target.SWAPPED, cell)
            moves = word.place if isinstance(word.place, Cell) and word.place.size == 1 else None
            self.out.emit(Task(terms, Role.LINEAR, source, *result, base=base, moves=moves))

    def assign_unless(self, flag: Cell, variable: Rns, value: Rns) -> None:
        variable.range.include(value.range)
        for base, (old, new) in enumerate(zip(variable.read(), value.read(), strict=True)):
            self.write(variable.cells[base], Term(Opcode.PICK, old, new, flag), base)

    def copy(self, value: Rns) -> Rns:
        variable = self.variable(value.field)
        self.assign(variable, value)
        return replace(variable, growing=value.growing)

    def unswapped(self, value: Rns) -> Rns:
        return self.copy(value) if value.swap else value

    def _either(self, first: Rns, second: Rns) -> Range:
        return self.track(Range([[(1, [first.range])], [(1, [second.range])]]))

    def select(self, flag: Cell, if_true: Rns, if_false: Rns) -> Rns:
        this, that = self.unswapped(if_true), self.unswapped(if_false)
        pairs = zip(this.read(), that.read(), strict=True)
        words = self._sum([[Term(Opcode.PICK, a, b, flag) for a, b in pairs]], Role.LINEAR)
        growing = this.growing or that.growing
        return Rns(this.field, words, self._either(this, that), growing=growing)

    def select_by_address(self, flag: Cell, if_true: Rns, if_false: Rns) -> Rns | None:
        """For two variables, unless one already has another partner. It emits nothing."""
        pairs = list(zip(if_true.cells, if_false.cells, strict=True))
        if any(
            a is b or a.partner not in (None, b) or b.partner not in (None, a) for a, b in pairs
        ):
            return None
        for a, b in pairs:
            a.partner, b.partner = b, a
        words = tuple(Operand(cell, swapped=True) for cell in if_false.cells)
        return Rns(if_true.field, words, self._either(if_true, if_false), swap=flag)

    def _terms(self, opcode: Opcode, factor: int, left: Rns | None, right: Rns) -> list[Term]:
        """One for each base. An instruction has only one flag for its swaps."""
        if left is None:
            right = self.unswapped(right)
            return [Term(Opcode.PICK, word, word, factor=factor) for word in right.read()]
        if left.swap and right.swap and left.swap is not right.swap:
            left = self.copy(left)
        flag = left.swap or right.swap or TRUE
        words = zip(left.read(), right.read(), strict=True)
        return [Term(opcode, a, b, flag, factor=factor) for a, b in words]

    def _sum(self, terms: Sequence[list[Term]], role: Role) -> tuple[Operand, ...]:
        return tuple(self.compute((term[base] for term in terms), base, role) for base in BASES)

    def _scaled(self, factor: int, value: Rns) -> list[Term]:
        factors = (constants(weighted(self.shape, base, factor)) for base in BASES)
        pairs = zip(value.read(), factors, strict=True)
        return [Term(Opcode.MULTIPLY, word, by, value.swap or TRUE) for word, by in pairs]

    def combine(self, parts: Sequence[tuple[int, Rns]]) -> Rns:
        """A sum with small factors. A cycle takes two parts whose factors are both 1 or both 2 in
        magnitude, or one with any other."""
        terms = [self._scaled(factor, value) for factor, value in parts if abs(factor) > 2]
        is_scaled = bool(terms)
        for magnitude in (1, 2):
            group = [part for part in parts if abs(part[0]) == magnitude]
            group.sort(key=lambda part: part[1].constant is not None)  # only `b` reaches constants
            for (factor, left), (other, right) in zip(group[::2], group[1::2], strict=False):
                opcode = Opcode.ADD if factor == other else Opcode.SUBTRACT
                terms.append(self._terms(opcode, factor, left, right))
            # Unlike PICK, a product can read through a swap.
            if len(group) % 2 and is_scaled and group[-1][1].swap:
                terms.append(self._scaled(*group[-1]))
            elif len(group) % 2:
                terms.append(self._terms(Opcode.PICK, group[-1][0], None, group[-1][1]))
        bound = self.track(Range([[(factor, [value.range]) for factor, value in parts]]))
        return Rns(parts[0][1].field, self._sum(terms, Role.LINEAR), bound, growing=True)

    def accumulate(self, summands: Sequence[Summand]) -> Rns:
        terms = [self._terms(Opcode.MULTIPLY, *summand) for summand in summands]
        sizes = [(factor, [v.range for v in values if v]) for factor, *values in summands]
        field = summands[0].right.field
        return Rns(field, self._sum(terms, Role.PRODUCT), self.track(Range([sizes])), weight=2)

    def extend(self, slot: Cell, factors: Sequence[Residues]) -> Term:
        return Term(Opcode.EXTEND, Operand(slot), constants(*factors), cycles=len(factors))

    def premultiply(self, value: Rns, way: Montgomery) -> Premultiplied:
        factors = map(constants, way.factors(1, weight=2))
        pairs = zip(value.read(), factors, strict=True)
        terms = [Term(Opcode.MULTIPLY, word, by, value.swap or TRUE) for word, by in pairs]
        return Premultiplied(self._sum([terms], Role.PRODUCT), value.range)

    def reduce(
        self, parts: Sequence[Part], limit: int | None = None, backwards: bool = False
    ) -> Rns:
        """The sum of multiplier * value, over M; or `backwards`, over the other base's product.

        The multipliers merge into the constants.
        """
        field = parts[0][1].field
        way = field.mirror if backwards else field
        first, second = way.first, way.second
        terms: tuple[list[Term], ...] = [], []  # by base
        sizes = []
        for by, value in parts:
            if isinstance(by, Premultiplied):
                factors, small = by.words, by.factor
                sizes.append((small, [by.range, value.range]))
            else:
                factors, small = tuple(map(constants, way.factors(by, value.weight))), 1
                sizes.append((by, [value.range]))
            for own, word, factor in zip(terms, value.read(), factors, strict=True):
                own.append(Term(Opcode.MULTIPLY, word, factor, value.swap or TRUE, factor=small))

        quotient, result = (self.out.cell(Storage.SLOT, base=base) for base in (first, second))
        self.compute(terms[first], first, Role.QUOTIENT, quotient)
        terms[second].append(self.extend(quotient, way.first_extension))
        ends = {second: self.compute(terms[second], second, Role.EXTENSION, result)}
        back = self.extend(result, way.second_extension)
        ends[first] = self.compute([back], first, Role.EXTENSION)

        bound = Range([sizes], way, min(limit or way.limit, way.limit))
        return Rns(field, (ends[0], ends[1]), self.track(bound))
