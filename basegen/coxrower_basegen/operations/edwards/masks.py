"""From a secret's XOR shares to the secret plus a mask, as integers.

The documented blinded entries take a secret whole, which is the case of a second share of zero.
"""

from typing import NamedTuple

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Number
from coxrower_basegen.language.binary import apart
from coxrower_basegen.operations.parts.clamping import clamped, clamped_shares
from coxrower_basegen.operations.parts.shares import Shares

Secret = Number | Shares

_MARGIN_BITS = 63  # by which a mask is longer than a secret; with a carry, they fill two words


class Masked(NamedTuple):
    """Two numbers of one length, whose difference is the secret."""

    total: Number
    mask: Number


def wide_mask(curve: EdwardsCurve, key: Secret, random: Number) -> Number:
    """It is longer than an operand, or else the carry out of a sum would follow the secret."""
    margin = min(_MARGIN_BITS, curve.order.bit_length() - 1)
    if isinstance(key, Number):
        return random.resized(random.bits + margin)
    return random ^ key.second.resized(margin) << random.bits


def another_mask(mask: Number, secret: Secret) -> Number:
    """Two secrets under one mask would show their difference to a register that holds them in
    turn. A second share makes a mask that is independent of this one."""
    return mask if isinstance(secret, Number) else mask ^ secret.second


def masked(secret: Secret, mask: Number) -> Masked:
    """Goubin's conversion. For any x, (x ^ r) + r is affine in the bits of r. So its value at the
    mask follows from those at 0, at the second share, and at the XOR of that share and the mask,
    of which none depends on the secret."""
    if isinstance(secret, Number):
        total = secret + mask
    else:
        first, second = apart(*secret)
        hidden = first ^ mask
        total = (hidden ^ second) ^ (hidden + second) ^ (first + (second ^ mask))
    return Masked(total, mask.resized(total.bits))


def masked_key(curve: EdwardsCurve, key: Secret, mask: Number) -> Masked:
    if isinstance(key, Number):
        return masked(clamped(curve, key), mask)
    return masked(clamped_shares(curve, key), mask)
