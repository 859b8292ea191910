"""An EdDSA signature, as in RFC 8032."""

from collections.abc import Iterator
from random import Random

from coxrower_basegen.curves import EdwardsCurve
from coxrower_reference.edwards import LONG_CONTEXT, VARIANTS, scheme_of
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.record import Reference


def _result(curve: EdwardsCurve, job: Job) -> Result:
    scheme = scheme_of(curve)
    scalar, prefix = scheme.read_secret(job)
    nonce = scheme.scalar_of(prefix, job)
    public, r = (scheme.encode(each * scheme.base) for each in (scalar, nonce))
    return {"status": "ok", "signature": scheme.sign(scalar, nonce, job, public, r).hex()}


def _edge_jobs(curve: EdwardsCurve, rng: Random) -> Iterator[Job]:
    secret = rng.randbytes(scheme_of(curve).size)
    for message in (rng.randbytes(32), b"", b"\0", rng.randbytes(1000)):
        yield make_job("eddsa_sign", secret=secret, message=message)
    for variant in (*VARIANTS, LONG_CONTEXT):
        yield make_job("eddsa_sign", secret=secret, message=b"message") | variant
    for wrong_length in (b"", secret[:-1], secret * 2):
        yield make_job("eddsa_sign", secret=wrong_length, message=b"")


def _random_job(curve: EdwardsCurve, rng: Random) -> Job:
    secret, message = rng.randbytes(scheme_of(curve).size), rng.randbytes(rng.randrange(200))
    return make_job("eddsa_sign", secret=secret, message=message)


REFERENCE = Reference(
    _result, _edge_jobs, _random_job, curves=EdwardsCurve, is_blinded=True, has_key=True
)
