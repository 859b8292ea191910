"""Products of numbers, by long multiplication: sums of products of digits, and their carries."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

from coxrower_basegen.machine.tiles import Tile, Tiling
from coxrower_basegen.validate.algebra.bits import Bits, Word, Words
from coxrower_basegen.validate.algebra.integers import summed
from coxrower_basegen.validate.algebra.terms import Operator, Term
from coxrower_basegen.validate.refusal import require

Natural = Mapping[tuple[Term, ...], int]  # a polynomial in digits and carries. None is negative


class Naturals:
    def __init__(self, bits: Bits) -> None:
        self._bits, self._make, self.radix = bits, bits.terms.make, 1 << bits.digit_bits

    def of_digit(self, digit: Word) -> Natural:
        """A known digit is a term too, so that no coefficient outgrows a base."""
        term = self._make(Operator.KNOWN, digit, limit=digit) if isinstance(digit, int) else digit
        return {(term,): 1}

    def times(self, natural: Natural, digit: Word) -> Natural:
        [factor] = self.of_digit(digit)
        return {
            tuple(sorted(monomial + factor, key=lambda term: term.serial)): coefficient
            for monomial, coefficient in natural.items()
        }

    def remainder(self, natural: Natural) -> Term:
        """Its lowest digit."""
        reduced = frozenset(summed([(1, natural)], self.radix).items())
        return self._make(Operator.REMAINDER, reduced, limit=self.radix - 1)

    def quotient(self, natural: Natural) -> Term:
        """All that is above that digit."""
        most = sum(by * prod(term.limit for term in monomial) for monomial, by in natural.items())
        return self._make(Operator.QUOTIENT, frozenset(natural.items()), limit=most // self.radix)

    def _tile(self, held: Sequence[Word], scanned: Sequence[Word], tile: Tile) -> Iterable[Term]:
        whole = summed((self.radix**i, self.of_digit(held[at])) for i, at in enumerate(tile.held))
        rows = [self.times(whole, scanned[at]) for at in tile.scanned]
        carry: Natural = {}
        for row in (*rows, *[{}] * len(tile.held)):
            total = summed([(1, carry), (1, row)])
            yield self.remainder(total)
            carry = {(self.quotient(total),): 1}

    def product(self, left: Sequence[Word], right: Sequence[Word], end: int, plan: Tiling) -> Words:
        """From the factors' digits, if the product has no more than `end`."""
        bits, lanes = self._bits, self._bits.lanes
        held, scanned = (right, left) if plan.holds_right else (left, right)
        pairs = Counter(pair for row in plan.rows for tile in row for pair in product(*tile))
        wanted = Counter(product(range(len(held)), range(len(scanned))))
        require(pairs == wanted, "the tiles do not cover the product")
        total: Words = ()
        for row in plan.rows:
            placed = [
                pair
                for tile in row
                for pair in zip(tile.places, self._tile(held, scanned, tile), strict=True)
            ]
            require(len(digits := dict(placed)) == len(placed), "the tiles of a row overlap")
            line = [digits.get(at, 0) if at < end else 0 for at in range(end + -end % lanes)]
            words = [bits.joined(line[at : at + lanes]) for at in range(0, end, lanes)]
            total, _ = bits.rippled(bits.added, total, words)
        return total
