"""The public key of a private one."""

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.keys import comb_of, multiply_by_key
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Routine,
    a_generator,
    an_order,
)


def keygen(
    f: Formula, setting: Setting[WeierstrassCurve], d: Number, random: Number | None = None
) -> None:
    multiply_by_key(f, setting, d, None, random).output_coordinates(f)


def _read(fields: Fields) -> Request:
    return Request("keygen", [fields.number("d")], [fields.key_complaint("d")])


OPERATION = Operation(
    "keygen",
    routines=(Routine(keygen, 6, inputs="d", outputs="x y", blinded_number=7),),
    fields="d",
    secrets="d",
    read=_read,
    curves=WEIERSTRASS,
    needs=(an_order, a_generator),
    comb=comb_of,
    is_multiplication=True,
)
