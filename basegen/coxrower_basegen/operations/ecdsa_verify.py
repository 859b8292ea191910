"""ECDSA verification. The host hashes, and keeps the digest's leftmost bits."""

from collections.abc import Sequence

from coxrower_basegen.curves import Curve
from coxrower_basegen.language import Field, Flag, Formula, Number, invert, subroutine
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts import complete_law
from coxrower_basegen.operations.parts.comb import comb_multiple
from coxrower_basegen.operations.parts.keys import (
    comb_of,
    generator,
    is_private_key,
    key_lane,
    read_public_key,
)
from coxrower_basegen.operations.parts.ladder import Climb, multiples, multiply
from coxrower_basegen.operations.parts.points import (
    Affine,
    Projective,
    add_points,
    normalise,
    operand_bits,
)
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import (
    WEIERSTRASS,
    Operation,
    Routine,
    a_generator,
    a_prime_field,
    a_prime_order,
    an_order,
)
from coxrower_basegen.support.errors import InputError

_MOST_CANDIDATES = 4  # for the abscissa; with more, an inversion is the shorter code


def _abscissa_is(curve: Curve, point: Projective, r: Number) -> Flag:
    """Whether x = r modulo the order. Trying each x that could be saves the inversion."""
    p, order = curve.p, curve.order
    assert order
    if p > _MOST_CANDIDATES * order:
        return Field(order)(normalise(curve, point).x).equals(Field(order)(r))
    found, lowest = Flag.constant(False), Field(p)(r)
    for offset in range(0, p, order):
        below_p = r < p - offset if offset + order > p else Flag.constant(True)
        found |= below_p & point.x.equals((lowest + offset) * point.z)
    return found


def _is_sound(curve: Curve, point: Projective) -> Flag:
    """Whether it is on the curve, as infinity is, and has not collapsed to zeros."""
    (x, y, z), field = point, point.x.field
    right = x * x * x + (field(curve.a) * x + field(curve.b) * z) * (z * z)
    return (y * y * z).equals(right) & ~(y.is_zero() & z.is_zero())


def _matches(curve: Curve, total: Projective, r: Number) -> Flag:
    return ~total.z.is_zero() & _abscissa_is(curve, total, r)


def _shuns_calls(setting: Setting[Curve]) -> bool:
    """Calls keep the code short, but run one after the other, which leaves two pipelines idle."""
    return setting.machine.pipelines > 1


def _terms(setting: Setting[Curve], u1: Number, u2: Number, key: Affine) -> list[Projective]:
    """u1 times the generator, and u2 times the key."""
    curve = setting.curve
    if comb := comb_of(setting):
        first = comb_multiple(curve, comb, u1.resized(operand_bits(curve)), None)
        if _shuns_calls(setting):  # a ladder of its own need not hide the scalar's length
            return [first, *multiples(setting, [Climb(u2, key.x.field.one)], [key])]
        return [first, *multiply(setting, key_lane(curve, u2, key))]
    return multiply(setting, key_lane(curve, u1, generator(curve)), key_lane(curve, u2, key))


def ecdsa_verify(
    f: Formula, setting: Setting[Curve], x: Number, y: Number, digest: Number, r: Number, s: Number
) -> None:
    curve = setting.curve
    assert curve.order
    scalars = Field(curve.order)
    key, valid = read_public_key(setting, x, y)
    f.report("invalid_point", ~valid)
    in_range = is_private_key(curve, r) & is_private_key(curve, s)

    dividends = scalars(digest), scalars(r)
    s_inverse = invert(scalars(s))
    u1, u2 = ((each * s_inverse).to_number() for each in dividends)
    terms = _terms(setting, u1, u2, key)

    if _shuns_calls(setting) and curve.order % 2:
        total, matches, is_sound = complete_law.add(curve, *terms), _matches, _is_sound
    else:
        total = add_points(curve, *terms)
        matches, is_sound = subroutine(_matches), subroutine(_is_sound)

    # A fault must not pass for either verdict, so each stage is checked, and the last runs twice.
    verdict = matches(curve, total, r)
    faulty = verdict ^ matches(curve, total, r)
    for point in (*terms, total):
        faulty |= ~is_sound(curve, point)
    divisor = scalars(s)  # read afresh, like the rest
    first, second = ((scalars(u) * divisor).equals(scalars(v)) for u, v in ((u1, digest), (u2, r)))
    f.report("fault", faulty | in_range & ~(first & second))
    f.output("valid", in_range & verdict)


def _key(fields: Fields) -> tuple[int, int, bool]:
    if "public" not in fields.job:
        return *(fields.point("x", "y") or fields.no_key), False
    if "x" in fields.job or "y" in fields.job:
        raise InputError("give the key as public, or as x and y, but not both")
    return fields.public_key()


def _read(fields: Fields) -> Request:
    x, y, is_compressed = _key(fields)
    # A negative r or s is one more bad signature.
    r, s = (fields.operand(name, max(0, fields.integer(name, fields.raw(name)))) for name in "rs")
    signed = [fields.digest(), r, s]

    def verification(status: str, key: Sequence[int]) -> Request | None:
        return Request("ecdsa_verify", [*key, *signed]) if status == "ok" else None

    if is_compressed:
        return Request("check_key_compressed", [x, y], following=verification)
    return Request("ecdsa_verify", [x, y, *signed])


OPERATION = Operation(
    "ecdsa_verify",
    routines=(Routine(ecdsa_verify, 14, inputs="x y digest r s", outputs="valid"),),
    fields="x y public digest r s",
    read=_read,
    write=lambda _, outputs: {"valid": bool(outputs[0])},
    curves=WEIERSTRASS,
    needs=(a_prime_field, an_order, a_generator, a_prime_order),
    comb=comb_of,
    group="ecdsa",
)
