"""An ECDSA signature as in SEC 1, with a given nonce, that of RFC 6979, or any."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from coxrower_basegen.curves import Curve
from coxrower_basegen.curves.hashes import FIXED_HASHES
from coxrower_reference.job_fields import (
    Job,
    Refusal,
    Result,
    byte_length,
    byte_string,
    invalid_input,
    make_job,
    natural,
)
from coxrower_reference.record import Reference, has_signatures
from coxrower_reference.sample_keys import (
    digest_of,
    edge_digests,
    edge_secrets,
    random_digest,
    random_secret,
)
from coxrower_reference.weierstrass import generator, read_digest, read_secret, subgroup_order

# Up to this order, the nonces that give r = 0 can be found by trying all.
_SEARCHABLE_ORDER = 1000
_MOST_NONCES = 64
_LUCKY_ORDER = 1 << 32  # beyond it, the first nonce that is drawn will do, and so the cycles agree


def _derived_nonces(q: int, d: int, e: int, name: str) -> Iterator[int]:
    """RFC 6979, section 3.2."""
    size = byte_length(q.bit_length())
    v = b"\1" * hashlib.new(name).digest_size
    k = b"\0" * len(v)
    for separator in b"\0", b"\1":
        k = hmac.digest(k, v + separator + d.to_bytes(size) + (e % q).to_bytes(size), name)
        v = hmac.digest(k, v, name)
    while True:
        t = b""
        while 8 * len(t) < q.bit_length():
            v = hmac.digest(k, v, name)
            t += v
        if 1 <= (nonce := int.from_bytes(t) >> 8 * len(t) - q.bit_length()) < q:
            yield nonce
        k = hmac.digest(k, v + b"\0", name)
        v = hmac.digest(k, v, name)


def _nonces(curve: Curve, job: Job, d: int, e: int) -> Iterable[int]:
    if "hash" not in job and "k" not in job:
        return (random_secret(curve, Random()) for _ in range(_MOST_NONCES))
    if "hash" not in job:
        return [read_secret(curve, job, "k")]
    if "k" in job or job["hash"] not in FIXED_HASHES:
        raise invalid_input("hash", "is unknown, or comes with k")
    if len(byte_string(job, "digest")) != hashlib.new(job["hash"]).digest_size:
        raise invalid_input("digest", "is not of that hash")
    return islice(_derived_nonces(subgroup_order(curve), d, e, job["hash"]), _MOST_NONCES)


def _attempts(curve: Curve, job: Job) -> list[tuple[int, int]]:
    """r and s for each nonce, up to the first that will do."""
    q, d, e = subgroup_order(curve), read_secret(curve, job, "d"), read_digest(curve, job)
    attempts = []
    for k in _nonces(curve, job, d, e):
        r = int((k * generator(curve))[0]) % q
        attempts.append((r, (e + r * d) * pow(k, -1, q) % q))
        if all(attempts[-1]):
            break
    return attempts


def _result(curve: Curve, job: Job) -> Result:
    r, s = _attempts(curve, job)[-1]
    if r == 0 or s == 0:
        raise invalid_input("k", "gives r = 0 or s = 0")
    return {"status": "ok", "r": hex(r), "s": hex(s)}


def _variant(curve: Curve, job: Job) -> str:
    with suppress(Refusal):
        if "hash" in job and (count := len(_attempts(curve, job))) > 1:
            return f"with {count} nonces"
    return ""


def _edge_jobs(curve: Curve, rng: Random) -> Iterator[Job]:
    q, base = subgroup_order(curve), generator(curve)
    d, k = rng.randrange(1, q), rng.randrange(1, q)
    usual = make_job("ecdsa_sign", d=d, k=k, digest=rng.randbytes(32))
    yield usual
    for secret in edge_secrets(q):
        yield usual | {"d": hex(secret)}
        yield usual | {"k": hex(secret)}
    makes_s_zero = digest_of(-int((k * base)[0]) * d % q, q)
    for digest in (makes_s_zero, *edge_digests(q, rng)):
        yield usual | {"digest": digest.hex()}
    if q <= _SEARCHABLE_ORDER:
        yield from (usual | {"k": hex(n)} for n in range(1, q) if int((n * base)[0]) % q == 0)

    for name in "sha1", "sha256", "sha512", "sha512_224", "sha512_256", "md5":
        derived = make_job("ecdsa_sign", d=d, digest=hashlib.new(name).digest()) | {"hash": name}
        yield derived
    derived |= {"hash": "sha3_256", "digest": "ff" * 32}
    for change in {}, {"d": hex(q)}, {"k": "0x1"}, {"digest": "ff"}, {"random": "a5"}:
        yield derived | change


def _file_jobs(curve: Curve, rng: Random) -> Iterator[Job]:
    if subgroup_order(curve) > _LUCKY_ORDER:
        yield make_job("ecdsa_sign", d=random_secret(curve, rng), digest=rng.randbytes(32))


def _with_drawn_nonce(curve: Curve, job: Job, got: Result) -> Job:
    """The signature and the private key give the nonce, which must then give that signature."""
    if "k" in job or "hash" in job:
        return job
    q = subgroup_order(curve)
    with suppress(Refusal, ValueError):
        d, e = read_secret(curve, job, "d"), read_digest(curve, job)
        return job | {"k": hex((e + natural(got, "r") * d) * pow(natural(got, "s"), -1, q) % q)}
    return job


def _random_job(curve: Curve, rng: Random) -> Job:
    return make_job(
        "ecdsa_sign",
        d=random_secret(curve, rng),
        k=random_secret(curve, rng),
        digest=random_digest(rng),
    )


REFERENCE = Reference(
    _result,
    _edge_jobs,
    _random_job,
    needs=has_signatures,
    is_blinded=True,
    has_key=True,
    variant=_variant,
    file_jobs=_file_jobs,
    completed=_with_drawn_nonce,
)
