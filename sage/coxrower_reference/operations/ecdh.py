"""SEC 1's Diffie-Hellman primitive, with or without the cofactor."""

from collections.abc import Iterator
from math import gcd
from random import Random

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_reference.job_fields import (
    Job,
    Result,
    byte_length,
    invalid_input,
    make_job,
    switch,
)
from coxrower_reference.record import Reference, has_order
from coxrower_reference.sample_keys import (
    edge_publics,
    edge_secrets,
    keys_outside_subgroup,
    random_secret,
)
from coxrower_reference.sample_points import (
    base_point,
    coordinates,
    extreme_points,
    random_point,
    random_public_key,
    sec1,
)
from coxrower_reference.weierstrass import (
    key_form,
    read_public_key,
    read_secret,
    subgroup_order,
)


def _result(curve: WeierstrassCurve, job: Job) -> Result:
    d = read_secret(curve, job, "d")
    factor = curve.cofactor if switch(job, "cofactor") else 1
    if factor is None or factor * d % subgroup_order(curve) == 0:
        raise invalid_input("cofactor", "is unknown, or leaves nothing of d")
    shared = factor * (d * read_public_key(curve, job))
    if shared.is_zero():
        return {"status": "infinity"}
    x, _ = coordinates(shared)
    return {"status": "ok", "shared": x.to_bytes(byte_length(curve.bits)).hex()}


def _edge_jobs(curve: WeierstrassCurve, rng: Random) -> Iterator[Job]:
    q, base = subgroup_order(curve), base_point(curve, rng)
    d, peer = rng.randrange(1, q), random_public_key(curve, rng)
    plain, compressed = (sec1(curve, coordinates(peer), form) for form in (False, True))
    for secret in (d, *edge_secrets(q)):
        yield make_job("ecdh", d=secret, public=plain)

    publics, extremes = (
        edge_publics(curve, base, peer, rng),
        extreme_points(curve, in_subgroup=True),
    )
    if gcd(d, q) == 1:  # shared secrets of 0, or with leading zero bytes
        publics += [sec1(curve, coordinates(pow(d, -1, q) * point)) for point in extremes]
    for public in publics:
        yield make_job("ecdh", d=d, public=public)
    yield make_job("ecdh", d=d, public=compressed, random=rng.randbytes(32))

    outside = [sec1(curve, coordinates(point)) for point in keys_outside_subgroup(curve, rng)]
    pairs = [(d, compressed), (q - 1, plain), (q + 1, plain), *((d, key) for key in outside[-2:])]
    yield from (make_job("ecdh", d=secret, public=key, cofactor=True) for secret, key in pairs)


def _random_job(curve: WeierstrassCurve, rng: Random) -> Job:
    in_subgroup = rng.random() < 0.8
    peer = random_public_key(curve, rng) if in_subgroup else random_point(curve, rng)
    public = sec1(curve, coordinates(peer), compressed=rng.random() < 0.5)
    return make_job("ecdh", d=random_secret(curve, rng), public=public)


REFERENCE = Reference(
    _result,
    _edge_jobs,
    _random_job,
    curves=WeierstrassCurve,
    needs=has_order,
    is_blinded=True,
    has_key=True,
    variant=key_form,
)
