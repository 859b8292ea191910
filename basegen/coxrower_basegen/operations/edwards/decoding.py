"""Decodes a point in stages, so that the squarings of its square root can run beside a ladder, and
its division can share another's inversion."""

from functools import reduce
from operator import mul
from typing import NamedTuple

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Counter, Element, Field, Flag, Number, power, select
from coxrower_basegen.operations.edwards.encoding import x_squared
from coxrower_basegen.operations.edwards.points import has_small_order
from coxrower_basegen.operations.edwards.y_ladder import Fraction


def ordinate(curve: EdwardsCurve, encoded: Number) -> Element:
    return Field(curve.p)(encoded.resized(curve.scalar_bits - 1))


class Root:
    """x or -x from y, for a p that is 3 modulo 4 or 5 modulo 8, with one squaring in each round of
    another's loop.

    The root of over/under is over * base^e. As a fraction, base^e is base^(2^n) / base^(2^n - e),
    and for a p near a power of two that excess has few bits. Its top one is kept from the loop.
    """

    def __init__(self, curve: EdwardsCurve, y: Element, rounds: int) -> None:
        self._over, under = x_squared(curve, y)
        self._base, exponent = self._over * under, curve.p // (4 if curve.p % 4 == 3 else 8)
        self._missing = max(0, (exponent - 1).bit_length() - rounds)
        excess = (1 << rounds + self._missing) - exponent
        top = excess.bit_length() - 1
        keeps = 2 <= top < rounds
        self._when = 1 << rounds - 1 - top if keeps else 0  # the counter runs down
        self._rest = power(self._base, excess - (1 << top) if keeps else excess)
        self.start = [self._base] * (1 + keeps)

    def step(self, counter: Counter, state: list[Element]) -> list[Element]:
        square, *kept = state
        return [square * square, *(select(counter.bit_of(self._when), square, it) for it in kept)]

    def result(self, state: list[Element]) -> Fraction:
        square, *kept = state
        raised, divisor = power(square, 1 << self._missing), reduce(mul, kept, self._rest)
        root, p = self._over * raised, square.field.modulus
        if p % 4 == 1:
            is_right = (raised * raised * self._base).equals(divisor * divisor)
            root = select(is_right, root, root * root.field(pow(2, p // 4, p)))
        return Fraction(root, divisor)


class Key(NamedTuple):
    is_opposite: Flag  # the encoding names the negative of the root
    valid: Flag
    faulty: Flag


def checked_key(curve: EdwardsCurve, encoded: Number, root: Element, given_y: Element) -> Key:
    """A fault must not pass for a bad key. Where there is no root, the square of this one is off by
    a known non-square, -1 or its root, which proves it. All is read afresh."""
    top, x_bits = curve.scalar_bits - 1, root.to_number()
    x, y = root.field(x_bits), ordinate(curve, encoded)
    over, under = x_squared(curve, y)
    found, degree = x * x * under, 1 if curve.p % 4 == 3 else 2
    on_curve, rootless = found.equals(over), (found**degree).equals(-(over**degree))
    is_canonical = (encoded.resized(top) < curve.p) & (encoded < 2 << top)
    # Under a key of small order, one signature would hold for many messages. A fault would hide
    # that from one test, so there are two.
    is_small = has_small_order(curve, root, given_y) | has_small_order(curve, x, y)
    valid = on_curve & is_canonical & ~is_small
    sound = (on_curve | rootless) & (x_bits < curve.p)
    return Key(x_bits.bit(0) ^ encoded.bit(top), valid, ~sound)
