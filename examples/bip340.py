"""BIP-340: the verification of a Schnorr signature (r, s) under the x-only key px.

    coxrower formula examples/bip340.py --curve secp256k1

The host hashes: e is the tagged hash "BIP0340/challenge" of r, px and the message.
"""

from coxrower.curves import Curve
from coxrower.formula import Formula, Group


def formula(f: Formula, curve: Curve) -> None:
    px, r, s, e = (f.number(name, 256) for name in ("px", "r", "s", "e"))
    group = Group(f, curve)
    key, is_key = group.lift_x(px)  # the point with an even y
    commitment = group.generator * s - key * e
    x, y = (coordinate.to_number() for coordinate in commitment.xy())
    in_range = (r < curve.p) & (s < (curve.order or 0))
    f.output("valid", is_key & in_range & ~commitment.is_zero() & ~y.bit(0) & x.equals(r))
