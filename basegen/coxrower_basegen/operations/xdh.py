"""X25519 and X448. Points on the twist are allowed, so no one order can blind the scalar."""

from collections.abc import Sequence
from functools import partial

from coxrower_basegen.curves import AnyCurve, MontgomeryCurve
from coxrower_basegen.language import Field, Formula, Number, invert, ladder, select
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts import montgomery_curve
from coxrower_basegen.operations.parts.blinding import random_unit, swap_mask
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Outputs, Routine


def xdh(
    f: Formula,
    setting: Setting[MontgomeryCurve],
    k: Number,
    u: Number,
    random: Number | None = None,
) -> None:
    curve, field = setting.curve, Field(setting.curve.p)
    top_bit = 1 << curve.bits - 1
    clamped = (k & top_bit - curve.cofactor) ^ top_bit
    x = field(u.resized(curve.bits))
    step = partial(montgomery_curve.step, curve.A, x)

    z = random_unit(field, random)
    mask = swap_mask(z, random, clamped)
    ends = ladder(clamped, (z, field(0)), (x * z, z), step, projective=True, mask=mask)
    x_end, z_end = ends[0]
    shared = (x_end * invert(z_end)).to_number()

    # The input is read afresh. For u = 0 the ladder does collapse, and the answer is known.
    given = field(u.resized(curve.bits))
    apart = montgomery_curve.differ_by(curve.A, given, *ends)
    climbed = select(given.is_zero(), shared.is_zero(), apart)
    divided = (shared < curve.p) & (field(shared) * z_end).equals(x_end)
    f.report("fault", ~(climbed & (divided | z_end.is_zero() & shared.is_zero())))
    f.report("infinity", shared.is_zero())
    f.output("shared", shared)


def _read(fields: Fields) -> Request:
    strings = (fields.sized_data(name, fields.curve.field_bytes) for name in "ku")
    return Request("xdh", [int.from_bytes(string, "little") for string in strings])


def _write(curve: AnyCurve, outputs: Sequence[int]) -> Outputs:
    return {"shared": outputs[0].to_bytes(curve.field_bytes, "little").hex()}


OPERATION = Operation(
    "xdh",
    routines=(Routine(xdh, 15, inputs="k u", outputs="shared", blinded_number=16),),
    fields="k u",
    secrets="k",
    read=_read,
    write=_write,
    curves=(MontgomeryCurve,),
    is_multiplication=True,
)
