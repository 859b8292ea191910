"""RFC 8032's encoding of a point: y, and above it the parity of x."""

from functools import partial

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Element, Flag, Label, Number, invert, subroutine
from coxrower_basegen.operations.edwards.points import Projective


def x_squared(curve: EdwardsCurve, y: Element) -> tuple[Element, Element]:
    """As a fraction, whose denominator is never 0."""
    yy = y * y
    return yy - 1, y.field(curve.d) * yy - curve.a


def encoding_of(curve: EdwardsCurve, x: Number, y: Number) -> Number:
    return y.toggled(1 << curve.scalar_bits - 1, when=x.bit(0))


def encode_affine(curve: EdwardsCurve, x: Element, y: Element) -> tuple[Number, Flag]:
    """The encoding, and whether it has failed its check. The check reads the binary coordinates
    back in, so it covers the conversion too."""
    field, (x_bits, y_bits) = x.field, (x.to_number(), y.to_number())
    over, under = x_squared(curve, field(y_bits))
    sound = (x_bits < curve.p) & (y_bits < curve.p) & (field(x_bits) ** 2 * under).equals(over)
    return encoding_of(curve, x_bits, y_bits), ~sound


@partial(subroutine, label=Label("encode", converts_result=True))
def _divided(curve: EdwardsCurve, x: Element, y: Element, inverse: Element) -> tuple[Number, Flag]:
    return encode_affine(curve, x * inverse, y * inverse)


def encode(curve: EdwardsCurve, point: Projective) -> tuple[Number, Flag]:
    """As `encode_affine`, for a point that is the job's result."""
    result: tuple[Number, Flag] = _divided(curve, point.x, point.y, invert(point.z))
    return result


def encode_two(curve: EdwardsCurve, p: Projective, q: Projective) -> list[tuple[Number, Flag]]:
    """With one inversion. No z is 0 on this curve."""
    shared = invert(p.z * q.z)
    inverses = (p, shared * q.z), (q, shared * p.z)
    return [
        encode_affine(curve, point.x * inverse, point.y * inverse) for point, inverse in inverses
    ]
