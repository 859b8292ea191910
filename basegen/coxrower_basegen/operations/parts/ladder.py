"""Any point's multiples on a short Weierstrass curve: the ladder, and y recovery."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from coxrower_basegen.curves import Curve, EdwardsCurve, WeierstrassCurve
from coxrower_basegen.language import (
    Element,
    Field,
    Flag,
    Number,
    ladders,
    ladders_beside,
    select,
    subroutine,
)
from coxrower_basegen.language.binary import words_for
from coxrower_basegen.language.montgomery_ladder import LadderStep
from coxrower_basegen.operations.parts import ladder_step
from coxrower_basegen.operations.parts.blinding import (
    largest_multiple,
    random_multiple,
    random_unit,
    swap_mask,
    with_top_bit,
)
from coxrower_basegen.operations.parts.chain import PowerChain
from coxrower_basegen.operations.parts.ladder_step import XZ
from coxrower_basegen.operations.parts.points import Affine, Projective, cubic
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares, in_shares


class Climb(NamedTuple):
    """What a ladder runs on: a scalar, a factor for its coordinates, and a mask for its swaps."""

    scalar: Number
    z: Element
    mask: Number | None = None


def blinded_climb(
    curve: WeierstrassCurve | EdwardsCurve, key: Shares, random: Number, order: int
) -> Climb:
    """The multiple of the order covers the first share before the second is added. A blinded scalar
    is longer anyway, so each share may fill its bytes, and all operations have the same code."""
    scalar, z = random_multiple(Field(curve.field), order, random)
    largest = largest_multiple(random, order) + (1 << 8 * curve.scalar_bytes) + order
    for share in in_shares(key):
        scalar = scalar.plus(share, 32 * words_for(largest.bit_length()))
    scalar = with_top_bit(scalar, order, largest)
    return Climb(scalar, z, swap_mask(z, random, scalar))


class Lane(NamedTuple):
    """One multiplication. `random` hides the coordinates and the swaps. An `order` that kills the
    point hides the scalar's length, and the two together hide the scalar or its shares."""

    scalar: Number | Shares
    point: Affine
    random: Number | None = None
    order: int | None = None
    fills_bytes: bool = False  # or else the scalar is below the order, or within `scalar_bits`

    def climb_on(self, curve: WeierstrassCurve) -> Climb:
        if self.random is not None and self.order:
            return blinded_climb(curve, in_shares(self.scalar), self.random, self.order)
        assert isinstance(self.scalar, Number)
        limit = 1 << 8 * curve.scalar_bytes
        if not self.fills_bytes and self.random is None:
            limit = min(limit, max(1 << curve.scalar_bits, self.order or 0))
        scalar = self.scalar.resized((limit - 1).bit_length())
        scalar = with_top_bit(scalar, self.order, limit - 1) if self.order else scalar
        z = random_unit(Field(curve.field), self.random)
        return Climb(scalar, z, swap_mask(z, self.random, scalar))


def _scale(setting: Setting[Curve]) -> int:
    """The ladder is homogeneous under (x, a, b) -> (t*x, t^2*a, t^3*b), and never sees y.

    t = a / 2b makes a = 2b, which saves a reduction. With a = 0 or b = 0 one is saved anyway.
    """
    p, a, b = setting.curve.p, setting.curve.a, setting.curve.b
    return a * pow(2 * b, -1, p) % p if setting.machine.rescales_ladder and a and b else 1


@subroutine
def recover_y(setting: Setting[Curve], point: Affine, multiple: XZ, following: XZ) -> Projective:
    """kP from P, and from the abscissas of kP and (k+1)P as the ladder leaves them."""
    (x, y), field = point, point.x.field
    a, b, scale = field(setting.curve.a), field(setting.curve.b), field(_scale(setting))
    x1, z1, x2, z2 = multiple[0], scale * multiple[1], following[0], scale * following[1]

    xz = x * z1
    chord = 2 * b * (z1 * z1) + (a * z1 + x * x1) * (xz + x1)
    denominator = 2 * y * z1 * z2
    usual = Projective(x1 * denominator, z2 * chord - x2 * (xz - x1) ** 2, z1 * denominator)

    # Both keep a factor from the ladder, so a state that has collapsed to (0 : 0) still shows.
    infinity = Projective(field(0), x1, field(0))
    opposite = Projective(x * x2, -y * x2, x2)
    return select(z1.is_zero(), infinity, select(z2.is_zero(), opposite, usual))


def ladder_run(
    setting: Setting[Curve], climb: Climb, abscissa: Element, lanes: int = 1
) -> tuple[Number, XZ, XZ, LadderStep[XZ]]:
    """One of the ladders of a loop that has so many. Its ends suit `recover_y`."""
    curve, field, scale = setting.curve, abscissa.field, _scale(setting)
    a, b = field(curve.a * scale**2), field(curve.b * scale**3)
    # One ladder leaves two pipelines waiting.
    waits = setting.machine.pipelines > lanes
    step = setting.step or (ladder_step.shallow_step if waits else ladder_step.step)
    x, z = field(scale) * abscissa, climb.z
    return climb.scalar, (z, field(0)), (x * z, z), partial(step, a, b, x)


def multiples(
    setting: Setting[Curve], climbs: Sequence[Climb], points: Sequence[Affine]
) -> list[Projective]:
    pairs = zip(climbs, points, strict=True)
    runs = [ladder_run(setting, climb, point.x, len(points)) for climb, point in pairs]
    ends = ladders(*runs, projective=not setting.step, masks=[climb.mask for climb in climbs])
    return [recover_y(setting, point, *end) for point, end in zip(points, ends, strict=True)]


def multiple_of_compressed(
    setting: Setting[Curve], climb: Climb, x: Number
) -> tuple[Projective, Flag]:
    """A multiple of either point with this abscissa, and whether there is one. The ladder needs y
    only at its end, so the root runs beside it. That takes a prime that is 3 modulo 4."""
    curve, field = setting.curve, Field(setting.curve.p)
    # x is read twice. If one copy is spoilt, the result is not on the curve.
    abscissa, square = field(x), cubic(curve, field(x))
    root = PowerChain(square, (curve.p + 1) // 4, climb.scalar.bits)
    run = ladder_run(setting, climb, abscissa)
    links, [ends] = ladders_beside(
        root.start, root.step, run, projective=not setting.step, masks=[climb.mask]
    )
    y = root.result(links)
    valid = (x < curve.p) & (y * y).equals(square)
    return recover_y(setting, Affine(abscissa, y), *ends), valid


@subroutine
def multiply(setting: Setting[Curve], *lanes: Lane) -> list[Projective]:
    """One multiplication, or several interleaved."""
    climbs = [lane.climb_on(setting.curve) for lane in lanes]
    return multiples(setting, climbs, [lane.point for lane in lanes])


@subroutine
def multiply_compressed(
    setting: Setting[Curve], key: Shares, x: Number, random: Number
) -> tuple[Projective, Flag]:
    curve = setting.curve
    assert curve.group_order
    return multiple_of_compressed(setting, blinded_climb(curve, key, random, curve.group_order), x)
