"""ECDSA signing. The host hashes, and keeps the digest's leftmost bits; all arithmetic is here."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

from coxrower_basegen.curves import Curve
from coxrower_basegen.curves.hashes import FIXED_HASHES, hash_name
from coxrower_basegen.language import Element, Field, Flag, Formula, Number, invert, subroutine
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.nonces import derived_nonces, random_nonces
from coxrower_basegen.operations.parts.blinding import random_unit
from coxrower_basegen.operations.parts.keys import (
    comb_of,
    is_private_key,
    multiply_by_key,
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

_MOST_NONCES = 64


@subroutine
def _signature(
    order: int, d: Number, k: Number, digest: Number, x: Number, masks: list[Element]
) -> tuple[Number, Number, Flag]:
    """r and s from the abscissa of the nonce's point, and whether they pass their check."""
    scalars, (mask, check_mask) = Field(order), masks

    def masked_sum(mask: Element, r: Element) -> Element:
        return mask * scalars(digest) + r * (mask * scalars(d))

    abscissa = scalars(x)
    numerator = masked_sum(mask, abscissa)
    r, s = abscissa.to_number(), (invert(mask * scalars(k)) * numerator).to_number()

    # A wrong signature can give the key away. Every operand is read afresh from binary.
    sound = (r < order) & (s < order) & scalars(r).equals(scalars(x))
    product = scalars(s) * (check_mask * scalars(k))
    return r, s, sound & product.equals(masked_sum(check_mask, scalars(r)))


@subroutine
def _mask(order: int, random: Number) -> Element:
    return random_unit(Field(order), random)


def ecdsa_sign(
    f: Formula,
    setting: Setting[Curve],
    d: Number,
    k: Number,
    digest: Number,
    random: Number | None = None,
) -> None:
    curve = setting.curve
    assert curve.order
    f.report("invalid_input", ~is_private_key(curve, d))
    point = multiply_by_key(f, setting, k, None, random)
    # Made twice: one spoilt mask would mislead the signature and its check alike.
    one = Field(curve.order)(1)
    masks = [one if random is None else _mask(curve.order, random) for _ in range(2)]
    r, s, sound = _signature(curve.order, d, k, digest, point.x, masks)
    f.report("fault", ~sound)
    # A fault can give r = 0 too, and must not pass for an unlucky nonce.
    f.report("invalid_input", sound & ~point.faulty & (r.is_zero() | s.is_zero()))
    f.output("r", r)
    f.output("s", s)


def _nonces(fields: Fields, d: int, digest: int) -> Iterator[int]:
    order = fields.weierstrass.order or 0
    if "hash" not in fields.job:
        return random_nonces(order)
    name = hash_name(fields.raw("hash"), "hash", FIXED_HASHES)
    fields.sized_data("digest", hashlib.new(name).digest_size)
    return derived_nonces(order, d, digest, name)


def _with_own_nonce(fields: Fields) -> Request:
    """It goes on to the next nonce after r = 0 or s = 0, which only a toy curve meets."""
    d, digest = fields.number("d"), fields.digest()
    candidates = islice(_nonces(fields, d, digest), _MOST_NONCES)
    if complaint := fields.key_complaint("d"):
        return Request("ecdsa_sign", [d, 1, digest], [complaint])

    def attempt(status: str, _: Sequence[int]) -> Request | None:
        k = next(candidates, None) if status == "invalid_input" else None
        complaints = [f"{_MOST_NONCES} nonces in a row give r = 0 or s = 0"]
        return Request("ecdsa_sign", [d, k, digest], complaints, following=attempt) if k else None

    first = attempt("invalid_input", ())
    assert first
    return first


def _read(fields: Fields) -> Request:
    if "k" not in fields.job:
        return _with_own_nonce(fields)
    if "hash" in fields.job:
        raise InputError("give k, or hash for a nonce by RFC 6979, but not both")
    complaint = fields.key_complaint("d", "k") or "k gives r = 0 or s = 0: take another"
    inputs = [fields.number("d"), fields.number("k"), fields.digest()]
    return Request("ecdsa_sign", inputs, [complaint])


OPERATION = Operation(
    "ecdsa_sign",
    routines=(Routine(ecdsa_sign, 12, inputs="d k digest", outputs="r s", blinded_number=13),),
    fields="d k hash digest",
    secrets="d k",
    nonces="k",
    read=_read,
    curves=WEIERSTRASS,
    needs=(a_prime_field, an_order, a_generator, a_prime_order),
    comb=comb_of,
    group="ecdsa",
)
