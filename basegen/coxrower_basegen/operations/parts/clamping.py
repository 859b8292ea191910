"""The clamping of RFC 7748's and RFC 8032's keys: a multiple of the cofactor, of a fixed length."""

from coxrower_basegen.curves import EdwardsCurve, MontgomeryCurve
from coxrower_basegen.language import Number
from coxrower_basegen.language.binary import apart
from coxrower_basegen.operations.parts.shares import Shares


def _free_bits(curve: EdwardsCurve | MontgomeryCurve, key: Number) -> Number:
    return key & (1 << curve.bits - 1) - curve.cofactor


def clamped(curve: EdwardsCurve | MontgomeryCurve, key: Number) -> Number:
    return _free_bits(curve, key) ^ 1 << curve.bits - 1


def clamped_shares(curve: EdwardsCurve | MontgomeryCurve, key: Shares) -> Shares:
    """Their XOR is the clamped key."""
    first, second = apart(*key)
    return Shares(clamped(curve, first), _free_bits(curve, second).resized(curve.bits))
