"""Blinding by a product: k*P = r * ((k/r) * P), for a short random r.

An order with a long run of equal bits needs a long multiple to hide a scalar. The quotient k/r
hides every bit with a short r, whatever the order's form.
"""

from typing import TypeGuard

from coxrower_basegen.curves import Curve, WeierstrassCurve
from coxrower_basegen.language import Element, Field, Flag, Number, invert, select, subroutine
from coxrower_basegen.operations.parts.blinding import (
    blinding_bits,
    random_unit,
    repeated,
    unless_faulty,
)
from coxrower_basegen.operations.parts.ladder import Climb, multiple_of_compressed, multiples
from coxrower_basegen.operations.parts.masking import masked_key
from coxrower_basegen.operations.parts.points import Affine, Projective
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares, in_shares

_DIVISOR_BITS = 64  # that are random; a top bit is set above them
_LEAST_MULTIPLE_BITS = 100  # the steps that a shorter multiple adds cost less than two inversions


def is_split(setting: Setting[WeierstrassCurve]) -> TypeGuard[Setting[Curve]]:
    """It takes a group of prime order, quick inversions, and room for a second ladder."""
    curve = setting.curve
    order = curve.prime_order if isinstance(curve, Curve) and curve.cofactor == 1 else None
    is_quicker = order and blinding_bits(order) >= _LEAST_MULTIPLE_BITS
    return bool(is_quicker) and setting.machine.division_steps and setting.spare_ladders > 0


def _divisor(random: Number) -> Number:
    return random.resized(_DIVISOR_BITS) ^ 1 << _DIVISOR_BITS


def _climb(scalar: Number, z: Element, random: Number) -> Climb:
    """Neither scalar depends on the bits above the divisor's, so those mask the swaps."""
    return Climb(scalar, z, repeated(random >> _DIVISOR_BITS, scalar))


@subroutine
def _quotient(curve: Curve, key: Shares, random: Number) -> tuple[Climb, Element, Flag]:
    """The ladder for k/r, k/r once more for its check, and whether k is a key. 1/r is the mask
    under which the shares meet."""
    order = curve.order
    assert order
    scalars, divisor, bits = Field(order), _divisor(random), order.bit_length()
    inverse = invert(scalars(divisor))
    (quotient, again), is_key = masked_key(in_shares(key), [inverse, inverse])
    z = unless_faulty(random_unit(Field(curve.p), random), (scalars(divisor) * inverse).equals(1))
    longer = quotient.to_number().plus(order, bits + 1)
    of_fixed_length = longer.plus(order, bits + 1, when=~longer.bit(bits))
    return _climb(of_fixed_length, z, random), again, is_key


@subroutine
def _times_divisor(
    setting: Setting[Curve],
    point: Projective,
    z: Element,
    random: Number,
    quotients: tuple[Number, Element],
) -> Projective:
    """A point that a fault has taken off the curve gives a multiple off the curve. Infinity and a
    collapsed point pass through. But a wrong quotient gives a point of the curve, so that is
    checked here, where the ladder's start leaves time."""
    (climbed, again), inverse = quotients, invert(point.z)
    is_infinite, is_sound = inverse.is_zero(), again.field(climbed).equals(again)
    affine = Affine(point.x * inverse, point.y * inverse)
    [product] = multiples(setting, [_climb(_divisor(random), z, random)], [affine])
    product = select(is_infinite, point, product)
    return product._replace(y=select(is_sound, product.y, 0))  # no point of odd order has y = 0


@subroutine
def multiply(
    setting: Setting[Curve], key: Shares, point: Affine, random: Number
) -> tuple[Projective, Flag]:
    """For any scalar. The flag says whether it is a key."""
    climb, again, is_key = _quotient(setting.curve, in_shares(key), random)
    [partial] = multiples(setting, [climb], [point])
    return _times_divisor(setting, partial, climb.z, random, (climb.scalar, again)), is_key


@subroutine
def multiply_compressed(
    setting: Setting[Curve], key: Shares, x: Number, random: Number
) -> tuple[Projective, Flag, Flag]:
    """The last flag says whether x is a point's."""
    climb, again, is_key = _quotient(setting.curve, in_shares(key), random)
    partial, valid = multiple_of_compressed(setting, climb, x)
    return _times_divisor(setting, partial, climb.z, random, (climb.scalar, again)), is_key, valid
