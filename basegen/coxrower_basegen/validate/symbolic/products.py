"""The digits that the Rowers make from other digits alone, where no prime has a part."""

from collections.abc import Sequence

from coxrower_basegen.validate.algebra.bits import Bits
from coxrower_basegen.validate.algebra.integers import summed
from coxrower_basegen.validate.algebra.naturals import Natural, Naturals
from coxrower_basegen.validate.algebra.terms import Operator, Term, operands_of
from coxrower_basegen.validate.refusal import RefusalError, require
from coxrower_basegen.validate.symbolic.reductions import Reductions
from coxrower_basegen.validate.symbolic.residues import Residues, Scalar, Sum, Summand


class Products:
    def __init__(self, bits: Bits, reductions: Reductions) -> None:
        self._naturals, self._reductions = Naturals(bits), reductions
        self._odd = reductions.bases[1]
        self._carries: dict[Residues, Term] = {}

    def low_digit(
        self, summands: Sequence[Summand], extension: tuple[Residues, int] | None
    ) -> Term:
        """Of a sum in the first base, whose first modulus is a power of two."""
        parts = [(1, self._total(summands))]
        if extension:
            slot, factor = extension
            parts.append((factor, {(self._carry(slot),): 1}))
        return self._naturals.remainder(summed(parts))

    def _carry(self, slot: Residues) -> Term:
        """The slot must hold some T less its low digit, over the radix, which is an integer."""
        naturals, odd = self._naturals, self._odd
        held = self._total([(odd.weight * naturals.radix, (slot,))])
        terms = summed([(1, held)], odd.product).items()
        whole = {monomial: by for monomial, by in terms if by != odd.product - 1}
        taken_off = [monomial for monomial, by in terms if by == odd.product - 1]
        require(
            taken_off == [(naturals.remainder(whole),)], "it extends something that is no carry"
        )
        carry = self._carries[slot] = naturals.quotient(whole)
        is_exact = carry.limit < self._reductions.exact_below[1]
        require(is_exact, "a carry may be too large for its extension to be exact")
        return carry

    def _total(self, summands: Sequence[Summand]) -> Natural:
        """Congruent to the sum, modulo its base's product."""
        return summed((by, self._natural(values)) for by, values in summands)

    def _natural(self, factors: Sequence[Residues]) -> Natural:
        match factors:
            case [value] if value in self._carries:
                return {(self._carries[value],): self._odd.inverse_weight}
            case [Sum() as value]:
                return self._total(value.summands)
            case [Scalar(word=digit), *others] if not operands_of(digit, Operator.ENTRY):
                return self._naturals.times(self._natural(others) if others else {(): 1}, digit)
        raise RefusalError("the digit is that of no product of numbers")
