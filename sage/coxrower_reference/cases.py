"""The jobs of a co-simulation. They depend only on the curve, the operation and the seed."""

import json
from collections.abc import Iterator
from itertools import count
from random import Random

from coxrower_basegen.curves import AnyCurve, Curve
from coxrower_basegen.support import sagemath
from coxrower_basegen.support.errors import InputError
from coxrower_reference.expected import REFERENCES, operations_of
from coxrower_reference.job_fields import Job, byte_length
from coxrower_reference.record import Reference

_BLINDED_SHARE = 0.3


def edge_jobs(curve: AnyCurve, op: str) -> list[Job]:
    """The edge cases that exist on this curve. The first is an ordinary job."""
    reference = _reference(curve, op)
    jobs = list(reference.edge_jobs(curve, Random(f"edges of {op}")))
    if reference.has_key:  # both ways: the host masks these unless it is told not to
        jobs += [job | {"random": False} for job in jobs]
    if reference.is_blinded:
        # A blinding factor must not be 0 modulo p, whatever bytes it is made from.
        modulus = curve.field_size.to_bytes(byte_length(curve.field_size.bit_length()))
        jobs += [jobs[0] | {"random": random.hex()} for random in (b"\0", b"\xff" * 100, modulus)]
        jobs += [job | {"random": "a5" * 32} for job in jobs[1:3]]
    return list({json.dumps(job): job for job in jobs}.values())  # on tiny curves, cases coincide


def file_jobs(curve: AnyCurve, op: str) -> list[Job]:
    """The edge cases that have no call of the C driver. Each has an id."""
    jobs = _reference(curve, op).file_jobs(curve, Random(f"files of {op}"))
    return [job | {"id": f"{op} {index}"} for index, job in enumerate(jobs)]


def random_jobs(curve: AnyCurve, op: str, seed: int) -> Iterator[Job]:
    """An endless row of jobs, some of them blinded."""
    reference, rng = _reference(curve, op), Random(f"{op} {seed}")

    def next_job() -> Job:
        job = reference.random_job(curve, rng)
        if reference.is_blinded and rng.random() < _BLINDED_SHARE:
            job["random"] = rng.randbytes(rng.randint(1, 96)).hex()
        elif reference.has_key:
            job["random"] = False
        return job

    return (next_job() for _ in count())


def random_curve(bits: int, seed: int) -> Curve:
    """A curve with a generator over a prime of exactly this length. Its order stays unknown."""
    if bits < 3:
        raise InputError(f"a curve needs a prime of at least 3 bits, not {bits}")
    rng = Random(f"curve {bits} {seed}")
    while True:
        p = rng.getrandbits(bits) | 1 << (bits - 1) | 1
        if not sagemath.ZZ(p).is_pseudoprime():
            continue
        a, x, y = (rng.randrange(p) for _ in range(3))
        b = (y * y - x**3 - a * x) % p
        if (4 * a**3 + 27 * b**2) % p:
            return Curve(p=p, a=a, b=b, name=f"random{bits}-{seed}", gx=x, gy=y)


def _reference(curve: AnyCurve, op: str) -> Reference:
    ops = operations_of(curve)
    if op not in ops:
        raise InputError(f"{op} is not an operation of this curve, which has {', '.join(ops)}")
    return REFERENCES[op]
