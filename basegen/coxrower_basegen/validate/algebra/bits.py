"""Flags, and binary numbers as words of 32 bits."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat, zip_longest
from operator import mul, xor

from coxrower_basegen.machine.isa import INDEX_BITS
from coxrower_basegen.validate.algebra.terms import Operator, Term, Terms, operands_of

Truth = int | Term
Word = int | Term
Words = tuple[Word, ...]  # lowest first; beyond the last, a number goes on as zeros
Link = Callable[[Word, Word, Truth], tuple[Word, Truth]]  # one word of a sum or a difference

FULL_WORD = (1 << 32) - 1
_FULL_HALF = (1 << 16) - 1


def largest(word: Word) -> int:
    return word.limit if isinstance(word, Term) else word


def words_of(value: int, size: int) -> tuple[int, ...]:
    return tuple(value >> 32 * place & FULL_WORD for place in range(size))


def sized(words: Sequence[Word], size: int) -> Words:
    return (*words[:size], *[0] * (size - len(words)))


class Bits:
    def __init__(self, terms: Terms, digit_bits: int) -> None:
        self.terms, self._make = terms, terms.make
        self.digit_bits, self.lanes = digit_bits, 32 // digit_bits

    def negated(self, flag: Truth) -> Truth:
        if isinstance(flag, int):
            return 1 - flag
        return next(iter(operands_of(flag, Operator.NOT)), None) or self._make(Operator.NOT, flag)

    def any(self, flags: Iterable[Truth]) -> Truth:
        members: set[Truth] = set()
        for flag in flags:
            members |= next(iter(operands_of(flag, Operator.ANY)), {flag})
        members.discard(0)
        if 1 in members or len(members) < 2:
            return 1 if 1 in members else next(iter(members), 0)
        return self._make(Operator.ANY, frozenset(members))

    def unless(self, flag: Truth, other: Truth) -> Truth:
        return self.negated(self.any([self.negated(flag), other]))

    def logic(self, table: int, a: Truth, b: Truth) -> Truth:
        """Bit `2 * a + b` of the truth table. A negated operand goes into the table."""
        inner_a, inner_b = operands_of(a, Operator.NOT), operands_of(b, Operator.NOT)
        a, b = next(iter(inner_a), a), next(iter(inner_b), b)

        def row(x: int, y: int) -> int:
            return table >> 2 * (x ^ bool(inner_a)) + (y ^ bool(inner_b)) & 1

        def of_one(flag: Truth, if_false: int, if_true: int) -> Truth:
            return if_true if if_false == if_true else flag if if_true else self.negated(flag)

        if isinstance(a, int):
            return of_one(b, row(a, 0), row(a, 1))
        if isinstance(b, int):
            return of_one(a, row(0, b), row(1, b))
        if a is b:
            return of_one(a, row(0, 0), row(1, 1))
        rows = [row(x, y) for x in (0, 1) for y in (0, 1)]
        if sum(rows) % 2:  # one row differs from the other three
            usual = int(sum(rows) == 3)
            x, y = divmod(rows.index(1 - usual), 2)
            return of_one(self.any([of_one(a, x, 1 - x), of_one(b, y, 1 - y)]), 1 - usual, usual)
        if rows[1] != rows[0] != rows[2]:
            return of_one(self._make(Operator.DIFFER, frozenset((a, b))), *rows[:2])
        return of_one(a, rows[0], rows[2]) if rows[0] == rows[1] else of_one(b, *rows[:2])

    def nonzero(self, word: Word) -> Truth:
        return int(word != 0) if isinstance(word, int) else self._make(Operator.NONZERO, word)

    def gated(self, flag: Truth, word: Word) -> Word:
        if isinstance(flag, int) or word == 0:
            return word if flag else 0
        if known := self._in_each_round(mul, flag, word):
            return known
        return self._make(Operator.GATED, flag, word, limit=largest(word))

    def conjoined(self, a: Word, b: Word) -> Word:
        if isinstance(a, int) and isinstance(b, int):
            return a & b
        if 0 in (a, b) or a is b:
            return 0 if a is not b else a
        return self._make(Operator.AND, frozenset((a, b)), limit=min(largest(a), largest(b)))

    def toggled(self, a: Word, b: Word) -> Word:
        if isinstance(a, int) and isinstance(b, int):
            return a ^ b
        if 0 in (a, b) or a is b:
            return 0 if a is b else a or b
        if known := self._in_each_round(xor, a, b):
            return known
        limit = (1 << (largest(a) | largest(b)).bit_length()) - 1
        return self._make(Operator.XOR, frozenset((a, b)), limit=limit)

    def added(self, a: Word, b: Word, carry: Truth) -> tuple[Word, Truth]:
        carries, most = divmod(total := largest(a) + largest(b) + largest(carry), 1 << 32)
        if isinstance(a, int) and isinstance(b, int) and isinstance(carry, int):
            return most, carries
        if carry == 0 and 0 in (a, b):
            return a or b, 0
        word = self._make(Operator.SUM, a, b, carry, limit=min(total, FULL_WORD))
        return word, self._make(Operator.CARRY, a, b, carry, limit=carries)

    def subtracted(self, a: Word, b: Word, borrow: Truth) -> tuple[Word, Truth]:
        if isinstance(a, int) and isinstance(b, int) and isinstance(borrow, int):
            return a - b - borrow & FULL_WORD, int(a < b + borrow)
        word = self._make(Operator.DIFFERENCE, a, b, borrow, limit=FULL_WORD)
        return word, borrow if a == b else self._make(Operator.BORROW, a, b, borrow)

    @staticmethod
    def rippled(link: Link, a: Sequence[Word], b: Sequence[Word]) -> tuple[Words, Truth]:
        """A whole sum or difference, and its last carry or borrow."""
        words: list[Word] = []
        carry: Truth = 0
        for left, right in zip_longest(a, b, fillvalue=0):
            word, carry = link(left, right, carry)
            words.append(word)
        return tuple(words), carry

    def less(self, a: Sequence[Word], b: Sequence[Word]) -> Truth:
        return self.rippled(self.subtracted, a, b)[1]

    def overlap(self, a: Sequence[Word], b: Sequence[Word]) -> Truth:
        return self.any(map(self.nonzero, map(self.conjoined, a, b)))

    def by_round(self, values: Iterable[int], counter: Term) -> Term:
        """What follows from constants and a counter alone has its value listed for each round."""
        values = tuple(values)
        return self._make(Operator.BY_ROUND, values, counter, limit=max(values))

    def _in_each_round(self, function: Callable[[int, int], int], a: Word, b: Word) -> Term | None:
        """None unless both follow from constants and the same counter."""
        listed = [operands_of(each, Operator.BY_ROUND) for each in (a, b) if isinstance(each, Term)]
        if not listed or not all(listed) or listed[0][1] is not listed[-1][1]:
            return None
        columns = (repeat(each) if isinstance(each, int) else each.operands[0] for each in (a, b))
        return self.by_round(map(function, *columns), listed[0][1])

    def counted(self, words: Words, offset: int, counter: Term, rounds: int) -> Truth:
        """The words must be just those that the counter can reach."""
        if len(known := [word for word in words if isinstance(word, int)]) == len(words):
            places = range(offset, offset + rounds)
            return self.by_round((known[at // 32] >> at % 32 & 1 for at in places), counter)
        return self._make(Operator.COUNTED, words, offset, counter)

    def gathered(self, digit: Word, flag: Truth) -> Word:
        if known := self._in_each_round(lambda d, f: (2 * d + f) % (1 << INDEX_BITS), digit, flag):
            return known
        limit = min(2 * largest(digit) + 1, (1 << INDEX_BITS) - 1)
        return self._make(Operator.GATHERED, digit, flag, limit=limit)

    def digits(self, word: Word) -> Words:
        if self.lanes == 1:
            return (word,)
        if isinstance(word, int):
            return word & _FULL_HALF, word >> 16
        return operands_of(word, Operator.JOINED) or (
            self._make(Operator.HALF, word, 0, limit=min(word.limit, _FULL_HALF)),
            self._make(Operator.HALF, word, 1, limit=word.limit >> 16),
        )

    def joined(self, digits: Sequence[Word]) -> Word:
        if self.lanes == 1:
            return digits[0]
        low, high = digits
        limit = largest(low) + (largest(high) << 16)
        if isinstance(low, int) and isinstance(high, int):
            return limit
        for whole in operands_of(low, Operator.HALF)[:1]:
            if isinstance(whole, Term) and self.digits(whole) == (low, high):
                return whole
        return self._make(Operator.JOINED, low, high, limit=limit)
