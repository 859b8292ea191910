"""Shows that a loop is Bernstein and Yang's inversion, and runs long enough for their theorem.

Before each round the core holds f and g, the matrix of the batch of division steps that starts from
their low digits, and two elements u and v. The round applies the matrix to (f, g) and to (u, v).
"""

from collections.abc import Sequence
from typing import NamedTuple

from coxrower_basegen.language.field import Element
from coxrower_basegen.machine.hints import Places
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.algebra.elements import ZERO, Form
from coxrower_basegen.validate.algebra.integers import alone
from coxrower_basegen.validate.algebra.terms import Operator, Term
from coxrower_basegen.validate.microcode.steps import MATRIX, digits_at
from coxrower_basegen.validate.microcode.structure import Nested
from coxrower_basegen.validate.proof.induction import Cursor, every_round
from coxrower_basegen.validate.proof.ports import Ports, require_equal
from coxrower_basegen.validate.refusal import require
from coxrower_basegen.validate.symbolic.core import SymbolicCore
from coxrower_basegen.validate.symbolic.residues import Multiple
from coxrower_basegen.validate.symbolic.rowers import Rowers

_ODD_BASE = 1  # where f and g are held, over 2^steps


class _State(NamedTuple):
    batch: Term  # it names f and g
    multiples: Sequence[Form]  # u and v


def _is_enough(steps: int, p: int) -> bool:
    """By the theorem for a delta that starts at 1/2: n steps end any 0 <= g <= f <= 2^b, if
    9437 * b + 1 <= 4096 * n. A start with -p < g < 0 is the first step's result for (p - 2g, p)."""
    starts = (steps, p), (steps + 1, 3 * p)
    return all(9437 * f.bit_length() + 1 <= 4096 * count for count, f in starts)


class Inversion:
    def __init__(
        self, core: SymbolicCore, rowers: Rowers, node: Element, places: Sequence[Places]
    ) -> None:
        """The places are those of f, g, f's low digit, u and v."""
        storages = [[place.storage for place in each] for each in places[:3]]
        is_usual = storages == [[Storage.REGISTER], [Storage.REGISTER], [Storage.NUMBER]]
        require(is_usual, "the hints are not those of an inversion")
        (f,), (g,), (digit,), *multiples = places
        self._core, self._rowers, self._node = core, rowers, node
        self._divided, self._digits = (f, g), digits_at(digit.address, core.bits.lanes)
        self._multiples = Ports(core, "inversion's state", [node] * 2, multiples)
        self._lifting, self._base = rowers.lifting(node.field), rowers.reductions.bases[_ODD_BASE]
        self._integers, self._steps = self._lifting.integers, core.shape.timing.divsteps

    def prove(self, loop: Nested, element: Form) -> Form:
        """Returns the inverse, in terms of what the loop leaves."""
        core, integers, p = self._core, self._integers, self._integers.p
        rounds = loop.rounds or 0
        require(_is_enough(rounds * self._steps, p), "there are too few division steps", loop.word)
        start = self._start(loop, element, rounds)

        f, g = (integers.new(integers.elements.symbol(), {(): p}) for _ in "fg")
        digits = integers.low_digit(f), integers.low_digit(g)
        batch = core.terms.make(Operator.BATCH, core.terms.symbol(), *digits)
        unit = pow(self._base.weight << self._steps, -1, self._base.product)
        divided = (Multiple(_ODD_BASE, unit, each) for each in (f, g))
        contents = self._multiples.contents | dict(zip(self._divided, divided, strict=True))
        contents[MATRIX] = batch
        # A digit that is computed a round early is the next f's. Once g is 0, that is the same.
        is_early = self._digits[0] in loop.code.footprint.needs
        if not is_early:
            contents[self._digits[0]] = digits[0]

        def prove_round(state: _State) -> None:
            following = self._following(state)
            Cursor(core, loop.code).finish()
            self._require(following)
            if not is_early:
                held = core.memory.read(self._digits[0])
                require_equal(core, self._digits, held, following.batch.operands[1])

        symbols = _State(batch, self._multiples.symbols)
        every_round(core, loop.code, prove_round, start, symbols, contents)
        return self._inverse(self._following(symbols).batch if is_early else batch)

    def _start(self, loop: Nested, element: Form, rounds: int) -> _State:
        """f is p, and g is the element or M times it, between -p and p. u is 0. v makes up for
        that M, and for the factor 2^steps / M of each round."""
        integers, batch = self._integers, self._core.memory.read(MATRIX)
        elements, p, radix = integers.elements, integers.p, self._lifting.radix
        f, [(g,)] = integers.divided(batch)
        factors = [each for each in (1, radix) if g.form == elements.scale(element, each)]
        is_start = batch.operands[0] is None and f == {(): p} and bool(factors)
        require(is_start, "the division steps start from other numbers", loop.word)
        v = factors[0] * pow(radix * pow(2, -self._steps, p), rounds, p)
        self._rowers.reductions.bounds.keep_below(g, integers.p, loop.word)
        self._require(start := _State(batch, [ZERO, elements.constant(v)]))
        return start

    def _following(self, state: _State) -> _State:
        integers, elements = self._integers, self._integers.elements
        digits = (integers.low_digit(integers.stepped(state.batch, row)) for row in (0, 1))
        entries = (elements.of_term(integers.entry(state.batch, index)) for index in range(4))
        products = list(map(elements.multiply, entries, [*state.multiples] * 2))
        over_radix = pow(self._lifting.radix, -1, integers.p)
        return _State(
            self._core.terms.make(Operator.BATCH, state.batch, *digits),
            [elements.scale(elements.add(*products[i : i + 2]), over_radix) for i in (0, 2)],
        )

    def _require(self, state: _State) -> None:
        core = self._core
        require_equal(core, (MATRIX,), core.memory.read(MATRIX), state.batch)
        for place, meant in zip(self._divided, self._integers.divided(state.batch), strict=True):
            value, modulus = core.memory.read(place), self._base.product
            whole = [(self._base.weight << self._steps, (value,))]
            held = self._lifting.total(whole, value.base)
            if stepped := self._integers.as_stepped(held, modulus):
                held = alone(stepped)
            require_equal(core, (place,), (value.base, held), (_ODD_BASE, meant))
        self._multiples.require(state.multiples, [self._node] * 2)

    def _inverse(self, batch: Term) -> Form:
        """f is 1 or -1 now, and u is f over the element. For the element 0, u has stayed 0."""
        bits, elements, u = self._core.bits, self._integers.elements, self._multiples.symbols[0]
        is_negative = bits.overlap([bits.joined([batch.operands[1], 0][: bits.lanes])], [2])
        return elements.select(is_negative, elements.scale(u, -1), u)
