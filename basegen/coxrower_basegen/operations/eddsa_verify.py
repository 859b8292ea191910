"""EdDSA verification, by the equation without the cofactor: R is the encoding of s*B - k*A."""

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations.edwards.encoding import decode, encode
from coxrower_basegen.operations.edwards.generator import comb_of, generator_multiple
from coxrower_basegen.operations.edwards.points import Point, has_small_order, total_of
from coxrower_basegen.operations.edwards.scalars import hashed, is_residue, whole
from coxrower_basegen.operations.edwards.windows import public_multiple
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
    key = decode(curve, public)
    challenge = whole(curve, challenge_low, challenge_high).to_number()
    signed = generator_multiple(setting, s)
    challenged = public_multiple(curve, challenge, key.point)
    opposite = challenged._replace(x_over=-challenged.x_over)
    commitment, off_curve = encode(curve, total_of(curve, Point.of(*signed), opposite).projective)
    f.report("fault", key.faulty | key.valid & off_curve)
    f.report("fault", ~is_residue(curve, challenge, challenge_low, challenge_high))
    # Under a key of small order, one signature would hold for many messages.
    is_key = key.valid & ~has_small_order(curve, key.point.x_over, key.point.y_over)
    f.output("valid", is_key & (s < curve.order) & commitment.equals(r))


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
