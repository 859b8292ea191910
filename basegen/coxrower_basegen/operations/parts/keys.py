"""Private and public keys on a Weierstrass curve, over either kind of field."""

from coxrower_basegen.curves import Curve, WeierstrassCurve
from coxrower_basegen.language import Field, Flag, Formula, Number, subroutine
from coxrower_basegen.operations.parts.blinding import blinded, random_unit
from coxrower_basegen.operations.parts.comb import comb_multiple
from coxrower_basegen.operations.parts.comb_tables import Comb, plan_comb
from coxrower_basegen.operations.parts.forms import form_of
from coxrower_basegen.operations.parts.ladder import Lane
from coxrower_basegen.operations.parts.points import (
    Affine,
    Projective,
    Written,
    operand_bits,
)
from coxrower_basegen.operations.parts.setting import Setting


def generator(curve: WeierstrassCurve) -> Affine:
    assert curve.generator
    return Affine(*map(Field(curve.field), curve.generator))


def is_private_key(curve: WeierstrassCurve, key: Number) -> Flag:
    assert curve.order
    return (key > 0) & (key < curve.order)


def read_public_key(
    setting: Setting[WeierstrassCurve], x: Number, y: Number
) -> tuple[Affine, Flag]:
    """The point, and whether it is on the curve and the order takes it to infinity."""
    curve = setting.curve
    assert curve.order
    point, valid = form_of(curve).read_point(curve, x, y)
    if curve.cofactor != 1:
        order = Number.constant(curve.order, operand_bits(curve))
        [multiple] = form_of(curve).multiply(setting, Lane(order, point, None, curve.group_order))
        valid &= multiple.z.is_zero()
    return point, valid


def comb_of(setting: Setting[WeierstrassCurve]) -> Comb | None:
    """A step of the user's own is meant to be run, so it keeps the ladder."""
    if setting.step or not isinstance(setting.curve, Curve):
        return None
    return plan_comb(setting.curve, setting.machine, setting.table_words)


def key_lane(
    curve: WeierstrassCurve, key: Number, point: Affine, random: Number | None = None
) -> Lane:
    """For a point of the generator's subgroup. Public scalars take it too, to share its code."""
    return Lane(key.resized(operand_bits(curve)), point, random, curve.group_order or curve.order)


def _by_comb(curve: Curve, comb: Comb, key: Number, random: Number | None) -> Projective:
    if random is None:
        return comb_multiple(curve, comb, key, None)
    return _by_blinded_comb(curve, comb, key, random)


@subroutine
def _by_blinded_comb(curve: Curve, comb: Comb, key: Number, random: Number) -> Projective:
    assert curve.order
    z = random_unit(Field(curve.p), random)
    scalar = blinded(key.resized(curve.scalar_bits), random, curve.order)
    return comb_multiple(curve, comb, scalar, z)


def multiply_by_key(
    f: Formula,
    setting: Setting[WeierstrassCurve],
    key: Number,
    point: Affine | None,
    random: Number | None,
) -> Written:
    """Without a point, the generator."""
    curve = setting.curve
    f.report("invalid_input", ~is_private_key(curve, key))
    product: Projective
    if point is None and isinstance(curve, Curve) and (comb := comb_of(setting)):
        product = _by_comb(curve, comb, key, random)
    else:
        lane = key_lane(curve, key, point or generator(curve), random)
        [product] = form_of(curve).multiply(setting, lane)
    written = form_of(curve).normalise(curve, product)
    written.report(f)
    return written
