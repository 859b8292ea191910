"""The ladder on a genus-2 Kummer surface, in squared coordinates."""

from collections.abc import Sequence
from math import lcm

from coxrower_basegen.curves import KummerSurface
from coxrower_basegen.language import (
    Element,
    Field,
    Flag,
    Formula,
    Number,
    invert,
    ladder,
    select,
    subroutine,
)
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.blinding import random_unit, swap_mask
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Routine
from coxrower_basegen.support.errors import InputError

Point = Sequence[Element]


def hadamard(point: Point) -> Point:
    x, y, z, t = point
    return x + y + z + t, x + y - z - t, x - y + z - t, x - y - z + t


def _leading(point: Point) -> Element:
    """The first coordinate that is not zero."""
    leading = point[-1]
    for coordinate in reversed(point[:-1]):
        leading = select(coordinate.is_zero(), leading, coordinate)
    return leading


@subroutine
def _read(surface: KummerSurface, numbers: Sequence[Number]) -> tuple[Point, Flag]:
    """The point, and whether it is on the surface with every coordinate below p."""
    field = Field(surface.p)
    x, y, z, t = map(field, numbers)
    quadric = (
        (x * x + y * y + z * z + t * t)
        - field(surface.F) * (x * t + y * z)
        - field(surface.G) * (x * z + y * t)
        - field(surface.K) * (x * y + z * t)
    )
    valid = (field(surface.E) * (x * y) * (z * t)).equals(quadric * quadric)
    for number in numbers:
        valid &= number < surface.p
    return (x, y, z, t), valid


def kummer_mul(f: Formula, setting: Setting[KummerSurface], k: Number, *inputs: Number) -> None:
    surface, field = setting.curve, Field(setting.curve.p)
    (x, y, z, t), valid = _read(surface, inputs[:4])
    # A common factor is free, and the one that makes a coordinate 1 saves a product in each step.
    zt = z * t
    x_over_yzt = x * invert(y * zt)
    x_over_zt = x_over_yzt * y
    over_point: list[Element | int] = [1, x_over_yzt * zt, x_over_zt * t, x_over_zt * z]
    over_identity = [lcm(*surface.identity) // coordinate for coordinate in surface.identity]
    f.report("invalid_input", k >= 1 << 8 * surface.scalar_bytes)
    f.report("invalid_point", ~valid | x_over_yzt.is_zero())

    def add(p: Point, q: Point, over_difference: Sequence[Element | int]) -> Point:
        mixed = hadamard([dual * u * v for dual, u, v in zip(surface.dual, p, q, strict=True)])
        return [w * w * factor for w, factor in zip(mixed, over_difference, strict=True)]

    def step(p: Point, q: Point) -> tuple[Point, Point]:
        p, q = hadamard(p), hadamard(q)
        return add(p, p, over_identity), add(p, q, over_point)

    scalar, random = k.resized(8 * surface.scalar_bytes), inputs[4] if inputs[4:] else None
    scale = random_unit(field, random)
    identity: Point = [scale * field(coordinate) for coordinate in surface.identity]
    start: Point = [each if random is None else scale * each for each in (x, y, z, t)]
    product, _ = ladder(scalar, identity, start, step, mask=swap_mask(scale, random, scalar))

    inverse = invert(_leading(product))
    numbers = [(coordinate * inverse).to_number().resized(k.bits) for coordinate in product]
    # The surface's equation is homogeneous, so the scale needs a check of its own.
    written, on_surface = _read(surface, numbers)
    f.report("fault", ~(on_surface & _leading(written).equals(1)))
    for name, number in zip("xyzt", numbers, strict=True):
        f.output(name, number)


def _read_job(fields: Fields) -> Request:
    k, point = fields.scalar(), fields.raw("point")
    if not isinstance(point, list | tuple) or len(point) != 4:
        raise InputError("point must be a list of four numbers")
    return Request("kummer_mul", [k, *(fields.operand("point", value) for value in point)])


OPERATION = Operation(
    "kummer_mul",
    routines=(Routine(kummer_mul, 17, inputs="k x y z t", outputs="x y z t", blinded_number=18),),
    fields="k point",
    secrets="k",
    read=_read_job,
    write=lambda _, outputs: {"point": [hex(value) for value in outputs]},
    curves=(KummerSurface,),
    is_multiplication=True,
)
