"""The validation of a public key, as in SEC 1."""

from collections.abc import Iterator
from random import Random

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.record import Reference, has_order
from coxrower_reference.sample_keys import edge_publics
from coxrower_reference.sample_points import (
    base_point,
    coordinates,
    random_point,
    random_public_key,
    sec1,
)
from coxrower_reference.weierstrass import key_form, point_result, read_public_key


def _result(curve: WeierstrassCurve, job: Job) -> Result:
    return point_result(read_public_key(curve, job))


def _edge_jobs(curve: WeierstrassCurve, rng: Random) -> Iterator[Job]:
    base, key = base_point(curve, rng), random_public_key(curve, rng)
    for public in (sec1(curve, coordinates(key)), *edge_publics(curve, base, key, rng)):
        yield make_job("check_key", public=public)


def _random_job(curve: WeierstrassCurve, rng: Random) -> Job:
    key = random_public_key(curve, rng) if rng.random() < 0.8 else random_point(curve, rng)
    return make_job("check_key", public=sec1(curve, coordinates(key), rng.random() < 0.5))


REFERENCE = Reference(
    _result, _edge_jobs, _random_job, curves=WeierstrassCurve, needs=has_order, variant=key_form
)
