"""Arithmetic on a key that is the sum of two shares, which are never added as they are."""

from itertools import count

from coxrower_basegen.curves import BinaryCurve, WeierstrassCurve
from coxrower_basegen.curves.number_theory import is_prime
from coxrower_basegen.language import Element, Field, Flag, Number, subroutine
from coxrower_basegen.operations.parts.blinding import random_unit
from coxrower_basegen.operations.parts.shares import Shares, in_shares


@subroutine
def times_masks(number: Number, masks: list[Element]) -> list[Element]:
    """Each product reads the number afresh, so that one can check another."""
    return [mask * mask.field(number) for mask in masks]


def _masked_sums(key: Shares, masks: list[Element]) -> list[Element]:
    """A call for each share keeps the two apart in the datapath."""
    firsts, seconds = (times_masks(share, masks) for share in key)
    return [first + second for first, second in zip(firsts, seconds, strict=True)]


def _are_in_range(key: Shares, order: int) -> Flag:
    first, second = in_shares(key)
    return (first < order) & (second < order)


@subroutine
def masked_key(key: Shares, masks: list[Element]) -> tuple[list[Element], Flag]:
    """The key times each of these units modulo a prime order, and whether it is a key."""
    products = _masked_sums(key, masks)
    return products, _are_in_range(key, masks[0].field.modulus) & ~products[0].is_zero()


@subroutine
def random_masks(order: int, random: Number) -> list[Element]:
    """One for a result and one for its check. One spoilt mask would mislead both alike."""
    return [random_unit(Field(order), random) for _ in range(2)]


def _add_up_to(curve: WeierstrassCurve, total: int, key: Shares, random: Number) -> Flag:
    """Where there is no field modulo the order, another one tells whether a masked gap is zero."""
    if not isinstance(curve, BinaryCurve):
        mask = random_unit(Field(next(filter(is_prime, count(total)))), random)
        return _masked_sums(key, [mask])[0].equals(mask * mask.field(total))
    field, pair = Field(curve.field), (key.first, total - key.second)
    low = Shares(*(each.resized(field.bits) for each in pair))
    equal = _masked_sums(low, [random_unit(field, random)])[0].is_zero()
    if total.bit_length() > field.bits:  # by one bit, which counts only if the others agree
        one, other = (equal & each.bit(field.bits) for each in pair)
        return equal & ~(one ^ other)
    return equal


@subroutine
def is_key(curve: WeierstrassCurve, key: Shares, random: Number) -> Flag:
    """Whether both shares are below the order, and their sum is no multiple of it."""
    order = curve.order
    assert order
    if curve.has_prime_order and not isinstance(curve, BinaryCurve):
        return masked_key(in_shares(key), random_masks(order, random))[1]
    key = in_shares(key)
    is_zero = key.first.is_zero() & key.second.is_zero() | _add_up_to(curve, order, key, random)
    return _are_in_range(key, order) & ~is_zero
