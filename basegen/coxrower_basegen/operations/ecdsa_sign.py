"""ECDSA signing. The host hashes, and keeps the digest's leftmost bits; all arithmetic is here."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from coxrower_basegen.curves import Curve
from coxrower_basegen.curves.hashes import FIXED_HASHES, hash_name
from coxrower_basegen.language import Element, Field, Flag, Formula, Number, invert, subroutine
from coxrower_basegen.operations.job_fields import Fields, Request
from coxrower_basegen.operations.nonces import derived_nonces, random_nonces
from coxrower_basegen.operations.parts.keys import Key, comb_of, is_private_key, key_multiple
from coxrower_basegen.operations.parts.masking import masked_key, random_masks, times_masks
from coxrower_basegen.operations.parts.points import normalise
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.parts.shares import Shares, Sharing, in_shares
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


class _Terms(NamedTuple):
    """Modulo the order, each times one mask. The mask itself stays behind: beside a product, it
    would show a key near 0 or the order."""

    digest: Element
    d: Element
    k: Element


@subroutine
def _signature(x: Number, terms: _Terms, again: _Terms) -> tuple[Number, Number, Flag]:
    """r and s from the abscissa of the nonce's point, and whether they pass their check."""
    scalars = terms.k.field
    inverse, abscissa = invert(terms.k), scalars(x)
    r, s = abscissa.to_number(), (inverse * (terms.digest + abscissa * terms.d)).to_number()

    # A wrong signature can give the key away. Every operand is read afresh from binary.
    r_read = scalars(r)
    sound = (r < scalars.modulus) & (s < scalars.modulus) & r_read.equals(scalars(x))
    return r, s, sound & (scalars(s) * again.k).equals(again.digest + r_read * again.d)


def _plain_terms(curve: Curve, digest: Number, d: Number, k: Number) -> tuple[list[_Terms], Flag]:
    """For the signature and for its check; and whether d and k are in range."""
    assert curve.order
    terms = [_Terms(*map(Field(curve.order), (digest, d, k))) for _ in range(2)]
    return terms, is_private_key(curve, d) & is_private_key(curve, k)


@subroutine
def _masked_terms(
    curve: Curve, digest: Number, d: Shares, k: Shares, random: Number
) -> tuple[list[_Terms], Flag]:
    assert curve.order
    masks = random_masks(curve.order, random)
    digests = times_masks(digest, masks)
    (keys, is_key), (nonces, is_nonce) = (masked_key(in_shares(each), masks) for each in (d, k))
    return list(map(_Terms, digests, keys, nonces)), is_key & is_nonce


def ecdsa_sign(
    f: Formula,
    setting: Setting[Curve],
    d: Key,
    k: Key,
    digest: Number,
    random: Number | None = None,
) -> None:
    curve = setting.curve
    point = normalise(curve, key_multiple(setting, k, None, random)[0])
    if random is None:
        assert isinstance(d, Number) and isinstance(k, Number)
        terms, in_range = _plain_terms(curve, digest, d, k)
    else:
        terms, in_range = _masked_terms(curve, digest, in_shares(d), in_shares(k), random)
    f.report("invalid_input", ~in_range)
    point.report(f)
    r, s, sound = _signature(point.x, *terms)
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
    sharing=Sharing.SUM,
    read=_read,
    curves=WEIERSTRASS,
    needs=(a_prime_field, an_order, a_generator, a_prime_order),
    comb=comb_of,
    group="ecdsa",
)
