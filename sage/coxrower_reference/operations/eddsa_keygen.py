"""The public key of an EdDSA secret, as in RFC 8032."""

from collections.abc import Iterator
from random import Random

from coxrower_basegen.curves import EdwardsCurve
from coxrower_reference.edwards import scheme_of
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.record import Reference


def _result(curve: EdwardsCurve, job: Job) -> Result:
    scheme = scheme_of(curve)
    scalar, _ = scheme.read_secret(job)
    return {"status": "ok", "public": scheme.encode(scalar * scheme.base).hex()}


def _edge_jobs(curve: EdwardsCurve, rng: Random) -> Iterator[Job]:
    size = scheme_of(curve).size
    usual = rng.randbytes(size)
    for secret in (usual, bytes(size), b"\xff" * size, b"", usual[:-1], usual + b"\0"):
        yield make_job("eddsa_keygen", secret=secret)


def _random_job(curve: EdwardsCurve, rng: Random) -> Job:
    return make_job("eddsa_keygen", secret=rng.randbytes(scheme_of(curve).size))


REFERENCE = Reference(
    _result, _edge_jobs, _random_job, curves=EdwardsCurve, is_blinded=True, has_key=True
)
