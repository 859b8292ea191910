"""The public key of an EdDSA secret. The host hashes the secret, and the core clamps it."""

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.edwards.encoding import encode
from coxrower_basegen.operations.edwards.generator import comb_of, generator_multiples
from coxrower_basegen.operations.edwards.scalars import as_bytes, clamped, expanded_secret
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Routine


def eddsa_keygen(
    f: Formula, setting: Setting[EdwardsCurve], key: Number, random: Number | None = None
) -> None:
    [point], split_wrongly = generator_multiples(setting, [clamped(setting.curve, key)], random)
    public, off_curve = encode(setting.curve, point)
    f.report("fault", split_wrongly | off_curve)
    f.output("public", public)


def _read(fields: Fields) -> Request:
    key, _ = expanded_secret(fields)
    return Request("eddsa_keygen", [key])


OPERATION = Operation(
    "eddsa_keygen",
    routines=(Routine(eddsa_keygen, 22, inputs="key", outputs="public", blinded_number=23),),
    fields="secret",
    secrets="key",
    read=_read,
    write=lambda curve, outputs: {"public": as_bytes(curve, *outputs).hex()},
    curves=(EdwardsCurve,),
    comb=comb_of,
    group="eddsa",
    is_multiplication=True,
)
