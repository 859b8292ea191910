"""EdDSA signing, in two jobs. Between them the host hashes what the first gave.

The public key is derived every time. Signing one message under two public keys, of which a caller
could give any, would give the secret away.
"""

from collections.abc import Sequence

from coxrower_basegen.curves import EdwardsCurve
from coxrower_basegen.language import Element, Field, Formula, Number
from coxrower_basegen.operations.edwards.encoding import encode_two
from coxrower_basegen.operations.edwards.generator import comb_of, generator_multiples
from coxrower_basegen.operations.edwards.scalars import (
    as_bytes,
    clamped,
    expanded_secret,
    hashed,
    is_residue,
    whole,
)
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation, Routine


def eddsa_sign(
    f: Formula,
    setting: Setting[EdwardsCurve],
    key: Number,
    nonce_low: Number,
    nonce_high: Number,
    random: Number | None = None,
) -> None:
    curve = setting.curve
    nonce = whole(curve, nonce_low, nonce_high).to_number()
    points, split_wrongly = generator_multiples(setting, [clamped(curve, key), nonce], random)
    for name, (encoded, off_curve) in zip(("public", "r"), encode_two(curve, *points), strict=True):
        f.report("fault", off_curve)
        f.output(name, encoded)
    f.report("fault", split_wrongly | ~is_residue(curve, nonce, nonce_low, nonce_high))


def eddsa_respond(
    f: Formula,
    setting: Setting[EdwardsCurve],
    key: Number,
    nonce_low: Number,
    nonce_high: Number,
    challenge_low: Number,
    challenge_high: Number,
    random: Number | None = None,
) -> None:
    curve, scalars = setting.curve, Field(setting.curve.order)
    secret = clamped(curve, key)

    def response() -> Element:
        """With a mask, the known challenge never multiplies the secret itself."""
        nonce = whole(curve, nonce_low, nonce_high)
        challenge = whole(curve, challenge_low, challenge_high)
        if random is None:
            return nonce + challenge * scalars(secret)
        mask = scalars(random)
        return nonce + challenge * (scalars(secret) - mask).reduced() + challenge * mask

    # A wrong signature can give the key away, so every operand is read a second time.
    s = response().to_number()
    f.report("fault", ~((s < curve.order) & scalars(s).equals(response())))
    f.output("s", s)


def _read(fields: Fields) -> Request:
    key, prefix = expanded_secret(fields)
    nonce = hashed(fields, prefix)

    def respond(status: str, outputs: Sequence[int]) -> Request | None:
        if status != "ok":
            return None
        public, r = outputs
        challenge = hashed(fields, as_bytes(fields.edwards, r, public))
        return Request("eddsa_respond", [key, *nonce, *challenge], kept=(r,))

    return Request("eddsa_sign", [key, *nonce], following=respond)


_SECRETS = "key nonce_low nonce_high"

OPERATION = Operation(
    "eddsa_sign",
    routines=(
        Routine(eddsa_sign, 24, inputs=_SECRETS, outputs="public r", blinded_number=25),
        Routine(eddsa_respond, 26, f"{_SECRETS} challenge_low challenge_high", "s", 27),
    ),
    fields="secret message context prehash",
    secrets=_SECRETS,
    nonces="nonce_low nonce_high",
    read=_read,
    write=lambda curve, outputs: {"signature": as_bytes(curve, *outputs).hex()},
    curves=(EdwardsCurve,),
    comb=comb_of,
    group="eddsa",
)
