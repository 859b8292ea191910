"""Any point times any scalar."""

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_basegen.errors import InputError
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.forms import form_of
from coxrower_basegen.operations.parts.ladder import Lane
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Routine,
)


def checked_lane(
    f: Formula,
    curve: WeierstrassCurve,
    lane: int,
    k: Number,
    x: Number,
    y: Number,
    random: Number | None,
) -> Lane:
    point, valid = form_of(curve).read_point(curve, x, y)
    f.report("invalid_input", k >= 1 << curve.scalar_bits, lane)
    f.report("invalid_point", ~valid, lane)
    return Lane(k, point, random, curve.group_order)


def mul(
    f: Formula,
    setting: Setting[WeierstrassCurve],
    k: Number,
    x: Number,
    y: Number,
    random: Number | None = None,
) -> None:
    curve, form = setting.curve, form_of(setting.curve)
    [product] = form.multiply(setting, checked_lane(f, curve, 0, k, x, y, random))
    form.normalise(curve, product).output(f)


def _read(fields: Fields) -> Request:
    k, generator = fields.scalar(), fields.weierstrass.generator
    if "x" in fields.job or "y" in fields.job:
        return Request("mul", [k, fields.number("x"), fields.number("y")])
    if generator is None:
        raise InputError("x and y are missing, and the curve has no generator")
    return Request("mul", [k, *generator])


OPERATION = Operation(
    "mul",
    routines=(Routine(mul, 1, inputs="k x y", outputs="x y", blinded_number=2),),
    fields="k x y",
    read=_read,
    curves=WEIERSTRASS,
    is_multiplication=True,
)
