"""EdDSA verification, by the equation without the cofactor: R is the encoding of s*B - k*A."""

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Formula, Number, invert, select
from coxrower_basegen.language.montgomery_ladder import ladders_beside
from coxrower_basegen.operations.edwards.decoding import Root, checked_key, ordinate
from coxrower_basegen.operations.edwards.encoding import encode_affine
from coxrower_basegen.operations.edwards.generator import comb_of, generator_multiple
from coxrower_basegen.operations.edwards.points import Point, add, as_addend
from coxrower_basegen.operations.edwards.scalars import hashed, is_residue, whole
from coxrower_basegen.operations.edwards.y_ladder import lane_of, recovered, rounds_for
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Routine


def eddsa_verify(
    f: Formula,
    setting: Setting[EdwardsCurve],
    public: Number,
    r: Number,
    s: Number,
    challenge_low: Number,
    challenge_high: Number,
) -> None:
    curve = setting.curve
    signed = generator_multiple(setting, s)
    challenge = whole(curve, challenge_low, challenge_high).to_number()
    y = ordinate(curve, public)
    root = Root(curve, y, rounds_for(challenge))
    lane = lane_of(setting, challenge, y)
    squared, [ends] = ladders_beside(root.start, root.step, lane, projective=True)
    x = root.result(squared)

    # The sign of x shows only after the inversion, but the sum and the difference have the same z.
    addend = as_addend(curve, recovered(curve, x, y, ends))
    opposite = addend._replace(x=-addend.x, dt=-addend.dt)
    total, difference = (add(curve, Point.of(*signed), it).projective for it in (addend, opposite))
    z = select(total.z.is_zero(), 1, total.z)  # a bad key's z must not spoil its root
    inverse = invert(z * x.under)
    key = checked_key(curve, public, x.over * z * inverse, y)
    point = select(key.is_opposite, total[:2], difference[:2])
    commitment, off_curve = encode_affine(curve, *(each * (x.under * inverse) for each in point))

    f.report("fault", key.faulty | key.valid & off_curve)
    f.report("fault", ~is_residue(curve, challenge, challenge_low, challenge_high))
    f.output("valid", key.valid & (s < curve.order) & commitment.equals(r))


def _read(fields: Fields) -> Request:
    """A string of a wrong length goes as all ones, which is neither a point nor a scalar."""
    public, signature = fields.data("public"), fields.data("signature")
    size = fields.curve.point_bytes
    strings = public, signature[:size], signature[size:]
    operands = [
        int.from_bytes(each, "little") if len(each) == size else fields.all_ones for each in strings
    ]
    challenge = hashed(fields, signature[:size] + public)
    return Request("eddsa_verify", [*operands, *challenge])


OPERATION = Operation(
    "eddsa_verify",
    routines=(Routine(eddsa_verify, 28, "public r s challenge_low challenge_high", "valid"),),
    fields="public message signature context prehash",
    read=_read,
    write=lambda _, outputs: {"valid": bool(outputs[0])},
    curves=(EdwardsCurve,),
    comb=comb_of,
    group="eddsa",
)
