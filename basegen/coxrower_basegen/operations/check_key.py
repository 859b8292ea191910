"""The validation of a public key, which also decompresses it."""

from coxrower_basegen.curves import BinaryCurve, WeierstrassCurve
from coxrower_basegen.language import Flag, Formula, Number
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.forms import form_of
from coxrower_basegen.operations.parts.keys import read_public_key
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import WEIERSTRASS, Operation, Routine, an_order


def check_key(f: Formula, setting: Setting[WeierstrassCurve], x: Number, y: Number) -> None:
    curve, (point, valid) = setting.curve, read_public_key(setting, x, y)
    f.report("invalid_point", ~valid)
    if isinstance(curve, BinaryCurve):  # the bit that compresses it takes an inversion
        form = form_of(curve)
        form.normalise(curve, form.projective(point, Flag.constant(False))).output(f)
    else:
        f.output("x", x)
        f.output("y", y)


def check_key_compressed(
    f: Formula, setting: Setting[WeierstrassCurve], x: Number, odd: Number
) -> None:
    check_key(f, setting, x, form_of(setting.curve).ordinate(setting.curve, x, odd.bit(0)))


def _read(fields: Fields) -> Request:
    x, y, is_compressed = fields.public_key()
    return Request("check_key_compressed" if is_compressed else "check_key", [x, y])


OPERATION = Operation(
    "check_key",
    routines=(
        Routine(check_key, 20, inputs="x y", outputs="x y"),
        Routine(check_key_compressed, 21, inputs="x odd", outputs="x y"),
    ),
    fields="public",
    read=_read,
    curves=WEIERSTRASS,
    needs=(an_order,),
)
