"""The binary fields' side of the boundary. Nothing here has a range to prove."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from coxrower_basegen.compiler.ir.tasks import Cell, Operand, Role, Task, Term
from coxrower_basegen.compiler.lower.alu import Words, binary_constant
from coxrower_basegen.compiler.lower.arithmetic import Arithmetic, Squaring
from coxrower_basegen.compiler.lower.binary_field.chains import (
    Chain,
    Register,
    have_one_flag,
    plain,
    squared,
    summed,
)
from coxrower_basegen.compiler.lower.emitter import Emitter
from coxrower_basegen.language.binary import words_for
from coxrower_basegen.language.blame import Source
from coxrower_basegen.language.field import Field
from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.timing import Storage

_LONGEST_CHAIN = 32  # monomials or nestings, which keeps the compiler's time linear


def _depth(chain: Chain) -> int:
    return len(chain.monomials) + (1 + _depth(chain.inner) if chain.inner else 0)


class FieldArithmetic(Arithmetic[Chain, Register], Squaring[Chain]):
    def __init__(self, shape: FieldShape, out: Emitter) -> None:
        self._shape, self._field, self._out = shape, shape.field, out
        self._words = words_for(shape.width)
        self._known: ChainMap[int | Register, Register] = ChainMap()  # constants, and copies

    def _digits(self, number: Words) -> Term:
        return Term(Opcode.DIGITS, Operand(number), cycles=min(number.size, self._words))

    def _terms(self, chain: Chain) -> list[Term]:
        terms, monomials = [], chain.monomials
        if chain.inner:
            terms = squared(self._terms(chain.inner), chain.squarings, self._shape)
        if chain.constant and chain.constant in self._known:
            monomials += ((self._known[chain.constant],),)
        elif chain.constant or chain.is_constant:
            size = words_for(chain.constant.bit_length())
            terms.append(self._digits(binary_constant(chain.constant, size)))
        return terms + summed(monomials, self._shape)

    def _emit(self, terms: Sequence[Term], source: Source, target: Target, result: Cell) -> Cell:
        multiplies = any(term.opcode is Opcode.MULTIPLY for term in terms)
        role = Role.PRODUCT if multiplies else Role.LINEAR
        self._out.emit(Task(tuple(terms), role, source, target, result, ordered=True))
        return result

    def _computed(self, terms: Sequence[Term], source: Source) -> Register:
        return Register(
            self._emit(terms, source, Target.REGISTER, self._out.cell(Storage.REGISTER))
        )

    def _short(self, chain: Chain) -> Chain:
        return chain if _depth(chain) < _LONGEST_CHAIN else self.share(chain)

    def constant(self, field: Field, value: int, source: Source) -> Chain:
        return Chain(source, constant=value)

    def add(self, left: Chain, right: Chain) -> Chain:
        left, right = self._short(left), self._short(right)
        if left.inner and right.inner:
            right = self.share(right)
        both = left.monomials + right.monomials
        return replace(
            left if left.inner else right,
            source=self._out.source,
            monomials=tuple(dict.fromkeys(each for each in both if both.count(each) % 2)),
            constant=left.constant ^ right.constant,
        )

    def scale(self, element: Chain, factor: int) -> Chain:
        return element if factor % 2 else Chain(self._out.source)

    def multiply(self, left: Chain, right: Chain) -> Chain:
        for constant, other in (left, right), (right, left):
            if constant.is_constant and constant.constant in (0, self._field.one):
                return self.scale(other, bool(constant.constant))
        this, that = self.store(left), self.store(right)
        if not have_one_flag(this, that):
            this = self.detach(this)
        return Chain(self._out.source, ((this, that),))

    def square(self, element: Chain, times: int) -> Chain:
        if element.is_constant:
            return replace(element, constant=self._field.square(element.constant, times))
        if element.inner and not element.monomials and not element.constant:
            element, times = element.inner, element.squarings + times
        times %= self._field.degree
        return Chain(self._out.source, inner=self._short(element), squarings=times)

    def reduce(self, element: Chain) -> Register:
        return self.detach(self.store(element))

    def invert(self, element: Chain) -> Register:
        """Itoh and Tsujii's chain. `power` is the element to the 2^ones - 1, and the bits of m - 1
        say how `ones` gets there."""
        base = power = self.share(element)
        ones = 1
        for bit in f"{self._field.degree - 1:b}"[1:]:
            power = self.share(power)
            power, ones = self.multiply(self.square(power, ones), power), 2 * ones
            if bit == "1":
                power, ones = self.multiply(self.square(power, 1), base), ones + 1
        return self.store(self.square(power, 1))

    def select(self, flag: Cell, if_true: Chain, if_false: Chain, are_state: bool) -> Register:
        this, that = self.store(if_true), self.store(if_false)
        is_swap = are_state or (this.swap and that.swap)
        a, b = self.detach(this).cell, self.detach(that).cell
        if is_swap and a is not b and a.partner in (None, b) and b.partner in (None, a):
            a.partner, b.partner = b, a
            return Register(b, flag)
        return self._computed([Term(Opcode.PICK, Operand(a), Operand(b), flag)], self._out.source)

    def from_number(self, field: Field, number: Words, bits: int) -> Register:
        return self._computed([self._digits(number)], self._out.source)

    def to_number(self, element: Chain) -> Cell:
        register, source = self.detach(self.store(element)), self._out.source
        number = self._out.cell(Storage.NUMBER, self._words)
        for word in range(self._words):
            term = Term(Opcode.SLICE, register.operand, immediate=word)
            self._out.emit(Task((term,), Role.LINEAR, source, Target.DIGIT, number, word))
        return number

    def is_zero(self, element: Chain) -> Cell:
        flag = self._out.cell(Storage.FLAG)
        return self._emit(self._terms(element), self._out.source, Target.FLAG, flag)

    def share(self, element: Chain, only_summed: bool = False) -> Chain:
        return element if element.is_constant else self.use(self.store(element), element.source)

    def expect_products(self, element: Chain) -> None:
        """Whatever a loop takes from outside is in a register already."""

    def expect_constant(self, element: Chain) -> None:
        self.store(element)

    def store(self, element: Chain) -> Register:
        if not element.is_constant:
            return element.register or self._computed(self._terms(element), element.source)
        if element.constant not in self._known:
            self._known[element.constant] = self._computed(self._terms(element), self._out.source)
        return self._known[element.constant]

    def use(self, element: Register, source: Source) -> Chain:
        return Chain(source, ((element,),))

    def variable(self, field: Field) -> Register:
        return Register(self._out.cell(Storage.REGISTER))

    def assign(self, variable: Register, element: Register) -> None:
        moves, source = None if element.swap else element.cell, self._out.source
        self._out.emit(
            Task(
                (plain(element),), Role.LINEAR, source, Target.REGISTER, variable.cell, moves=moves
            )
        )

    def assign_unless(self, flag: Cell, variable: Register, element: Register) -> None:
        term = Term(Opcode.PICK, variable.operand, element.operand, flag)
        self._emit([term], self._out.source, Target.REGISTER, variable.cell)

    def copy(self, element: Register) -> Register:
        variable = Register(self._out.cell(Storage.REGISTER))
        self.assign(variable, element)
        return variable

    def detach(self, element: Register) -> Register:
        """Both halves of a second swap share the copy."""
        if element.swap and element not in self._known:
            self._known[element] = self.copy(element)
        return self._known[element] if element.swap else element

    @contextmanager
    def scope(self, *, sees_outer: bool) -> Iterator[None]:
        outer, self._known = self._known, self._known.new_child() if sees_outer else ChainMap()
        yield
        self._known = outer

    def prove(self) -> None:
        pass
