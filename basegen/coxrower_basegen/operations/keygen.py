"""The public key of a private one."""

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.keys import Key, comb_of, key_multiple, result_of
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Sharing
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Routine,
    a_generator,
    an_order,
)


def keygen(
    f: Formula, setting: Setting[WeierstrassCurve], d: Key, random: Number | None = None
) -> None:
    product, is_key = key_multiple(setting, d, None, random)
    result_of(f, setting.curve, product, is_key, random is not None).output_coordinates(f)


def _read(fields: Fields) -> Request:
    return Request("keygen", [fields.number("d")], [fields.key_complaint("d")])


OPERATION = Operation(
    "keygen",
    routines=(Routine(keygen, 6, inputs="d", outputs="x y", blinded_number=7),),
    fields="d",
    secrets="d",
    sharing=Sharing.SUM,
    read=_read,
    curves=WEIERSTRASS,
    needs=(an_order, a_generator),
    comb=comb_of,
    is_multiplication=True,
)
