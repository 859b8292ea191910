"""X25519 and X448. Points on the twist are allowed, so no one order can blind the scalar."""

from collections.abc import Sequence

from coxrower_basegen.curves import AnyCurve, MontgomeryCurve
from coxrower_basegen.language import Element, Field, Flag, Formula, Number, invert, ladder, select
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.blinding import random_unit, swap_mask
from coxrower_basegen.operations.parts.ladder_step import XZ
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Outputs, Routine


def _differ_by(curve: MontgomeryCurve, u: Element, p: XZ, q: XZ) -> Flag:
    """Whether these are two points, of the curve or of its twist, whose difference has the
    abscissa u. The ladder keeps that true, and a fault does not."""
    (x1, z1), (x2, z2) = p, q
    xx, zz, xz, zx = x1 * x2, z1 * z2, x1 * z2, z1 * x2
    middle = (xx + zz) * (xz + zx) + u.field(2 * curve.A) * xx * zz
    collapsed = x1.is_zero() & z1.is_zero() | x2.is_zero() & z2.is_zero()
    return (((xz - zx) * u) ** 2 + (xx - zz) ** 2).equals(2 * u * middle) & ~collapsed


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
    a24 = field((curve.A - 2) // 4)

    def step(p: XZ, q: XZ) -> tuple[XZ, XZ]:
        p_plus, p_minus = p[0] + p[1], p[0] - p[1]
        plus2 = p_plus * p_plus
        minus2 = p_minus * p_minus
        gap = plus2 - minus2
        x_double = plus2 * minus2
        z_double = gap * (plus2 + a24 * gap)
        left = (q[0] - q[1]) * p_plus
        right = (q[0] + q[1]) * p_minus
        x_sum = (left + right) ** 2
        z_sum = x * (left - right) ** 2
        return (x_double, z_double), (x_sum, z_sum)

    z = random_unit(field, random)
    mask = swap_mask(z, random, clamped)
    ends = ladder(clamped, (z, field(0)), (x * z, z), step, projective=True, mask=mask)
    x_end, z_end = ends[0]
    shared = (x_end * invert(z_end)).to_number()

    # The input is read afresh. For u = 0 the ladder does collapse, and the answer is known.
    given = field(u.resized(curve.bits))
    climbed = select(given.is_zero(), shared.is_zero(), _differ_by(curve, given, *ends))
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
