"""Any point times any scalar."""

from coxrower_basegen.curves import Curve, WeierstrassCurve
from coxrower_basegen.language import Counter, Formula, Number, repeat, select, subroutine
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts import splitting
from coxrower_basegen.operations.parts.forms import form_of, normalise_result
from coxrower_basegen.operations.parts.ladder import Lane
from coxrower_basegen.operations.parts.points import Projective
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import in_shares
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Routine,
)
from coxrower_basegen.support.errors import InputError

_TELLING_BITS = 16  # of the order, for a quotient of at most 9 bits


@subroutine
def _remainder(k: Number, bits: int, order: int) -> Number:
    """k modulo the order, for a k of at most so many bits. A long division of the top words gives
    the quotient, or one less, and builds that multiple of the order as it goes."""
    dropped = max(0, order.bit_length() - _TELLING_BITS) // 32 * 32
    rounds = ((1 << bits) // order).bit_length()
    divisor = -(-order >> dropped) << rounds - 1
    width = 32 * (divisor.bit_length() // 32 + 1)

    def step(_: Counter, state: tuple[Number, Number]) -> tuple[Number, Number]:
        top, multiple = state
        fits = top >= divisor
        top = top.plus((1 << width) - divisor, width, when=fits)
        return top.plus(top, width), multiple.plus(multiple, k.bits).plus(order, k.bits, fits)

    start = (k >> dropped).resized(width), Number.constant(0, k.bits)
    rest = k - repeat(rounds, start, step, "division")[1]
    return select(rest < order, rest, rest - order) if dropped else rest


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
    bits, order = 8 * curve.scalar_bytes, curve.group_order
    f.report("invalid_input", k >= 1 << bits, lane)
    f.report("invalid_point", ~valid, lane)
    if random is not None:  # as a key's two shares, whose code then serves here too
        return Lane(in_shares(k) if order else k, point, random, order)
    if bits == curve.scalar_bits:
        return Lane(k, point, None, order)
    # On the Rowers, a reduction takes less time and less code than a second, longer ladder.
    if isinstance(curve, Curve) and order:
        return Lane(_remainder(k, bits, order), point, None, order)
    return Lane(k, point, None, order, fills_bytes=True)


def product_of(setting: Setting[WeierstrassCurve], lane: Lane) -> Projective:
    if lane.random is not None and splitting.is_split(setting):
        return splitting.multiply(setting, in_shares(lane.scalar), lane.point, lane.random)[0]
    return form_of(setting.curve).multiply(setting, lane)[0]


def mul(
    f: Formula,
    setting: Setting[WeierstrassCurve],
    k: Number,
    x: Number,
    y: Number,
    random: Number | None = None,
) -> None:
    curve = setting.curve
    product = product_of(setting, checked_lane(f, curve, 0, k, x, y, random))
    normalise = form_of(curve).normalise if random is None else normalise_result
    normalise(curve, product).output(f)


def _read(fields: Fields) -> Request:
    k, generator = fields.scalar(), fields.weierstrass.generator
    if "x" in fields.job or "y" in fields.job:
        if point := fields.point("x", "y"):
            return Request("mul", [k, *point])
        return Request("mul", [0, 0, 0], settled=[{"status": "infinity"}])
    if generator is None:
        raise InputError("x and y are missing, and the curve has no generator")
    return Request("mul", [k, *generator])


OPERATION = Operation(
    "mul",
    routines=(Routine(mul, 1, inputs="k x y", outputs="x y", blinded_number=2),),
    fields="k x y",
    secrets="k",
    read=_read,
    curves=WEIERSTRASS,
    is_multiplication=True,
)
