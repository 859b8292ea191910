"""The public key of a private one."""

from collections.abc import Iterator
from random import Random

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.record import Reference, has_key_pairs
from coxrower_reference.sample_keys import edge_secrets, random_secret
from coxrower_reference.weierstrass import generator, point_result, read_secret, subgroup_order


def _result(curve: WeierstrassCurve, job: Job) -> Result:
    return point_result(read_secret(curve, job, "d") * generator(curve))


def _edge_jobs(curve: WeierstrassCurve, rng: Random) -> Iterator[Job]:
    q = subgroup_order(curve)
    for d in (rng.randrange(1, q), *edge_secrets(q)):
        yield make_job("keygen", d=d)


def _random_job(curve: WeierstrassCurve, rng: Random) -> Job:
    return make_job("keygen", d=random_secret(curve, rng))


REFERENCE = Reference(
    _result,
    _edge_jobs,
    _random_job,
    curves=WeierstrassCurve,
    needs=has_key_pairs,
    is_blinded=True,
    has_key=True,
)
