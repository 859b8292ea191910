"""Key agreement, with a public key that may be compressed."""

from collections.abc import Sequence

from coxrower_basegen.curves import AnyCurve, WeierstrassCurve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.forms import form_of
from coxrower_basegen.operations.parts.keys import multiply_by_key, read_public_key
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Outputs,
    Routine,
    an_order,
)
from coxrower_basegen.support.errors import InputError


def ecdh(
    f: Formula,
    setting: Setting[WeierstrassCurve],
    d: Number,
    x: Number,
    y: Number,
    random: Number | None = None,
) -> None:
    point, valid = read_public_key(setting, x, y)
    f.report("invalid_point", ~valid)
    f.output("shared", multiply_by_key(f, setting, d, point, random).x)


def ecdh_compressed(
    f: Formula,
    setting: Setting[WeierstrassCurve],
    d: Number,
    x: Number,
    odd: Number,
    random: Number | None = None,
) -> None:
    ecdh(f, setting, d, x, form_of(setting.curve).ordinate(setting.curve, x, odd.bit(0)), random)


def _times_cofactor(curve: WeierstrassCurve, d: int) -> int:
    """The core takes only a public key that the order kills, so h*d may be reduced."""
    if not curve.cofactor or not curve.order:
        raise InputError("cofactor is true, but the curve's cofactor is not given")
    return curve.cofactor * d % curve.order


def _read(fields: Fields) -> Request:
    d, (x, y, is_compressed) = fields.number("d"), fields.public_key()
    entry = "ecdh_compressed" if is_compressed else "ecdh"
    complaint = fields.key_complaint("d")
    if fields.switch("cofactor") and not complaint:
        d, complaint = (
            _times_cofactor(fields.weierstrass, d),
            "d times the cofactor is a multiple of the order",
        )
    return Request(entry, [d, x, y], [complaint])


def _write(curve: AnyCurve, outputs: Sequence[int]) -> Outputs:
    return {"shared": outputs[0].to_bytes(curve.field_bytes).hex()}


OPERATION = Operation(
    "ecdh",
    routines=(
        Routine(ecdh, 8, inputs="d x y", outputs="shared", blinded_number=9),
        Routine(ecdh_compressed, 10, inputs="d x odd", outputs="shared", blinded_number=11),
    ),
    fields="d public cofactor",
    secrets="d",
    read=_read,
    curves=WEIERSTRASS,
    write=_write,
    needs=(an_order,),
    is_multiplication=True,
)
