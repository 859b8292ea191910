"""X25519 and X448 as RFC 7748 defines them, by full points instead of an x-only ladder."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from random import Random
from typing import Any

from coxrower_basegen.curves import MontgomeryCurve
from coxrower_basegen.support import sagemath
from coxrower_reference.job_fields import (
    Job,
    Result,
    byte_length,
    byte_string,
    invalid_input,
    make_job,
)
from coxrower_reference.record import Reference


def _result(curve: MontgomeryCurve, job: Job) -> Result:
    k = _little_endian(curve, job, "k")
    k = (k - k % curve.cofactor) | 1 << (curve.bits - 1)
    u = _little_endian(curve, job, "u")
    b, point = next(
        (b, point)
        for b, model in _curve_and_twist(curve)
        for point in model.lift_x(b * u, all=True)
    )
    product = k * point
    if product.is_zero() or product[0] == 0:
        return {"status": "infinity"}
    shared = int(product[0] / b).to_bytes(byte_length(curve.bits), "little")
    return {"status": "ok", "shared": shared.hex()}


def _edge_jobs(curve: MontgomeryCurve, rng: Random) -> Iterator[Job]:
    p, size = curve.p, byte_length(curve.bits)
    k, base = rng.randbytes(size), curve.u.to_bytes(size, "little")
    for secret in (k, bytes(size), b"\xff" * size, b"", k[:-1], k + b"\0"):
        yield make_job("xdh", k=secret, u=base)
    for wrong_length in (b"", base[:-1], base + b"\0"):
        yield make_job("xdh", k=k, u=wrong_length)

    (_, own), (b, twist) = _curve_and_twist(curve)
    small_order = own.division_polynomial(curve.cofactor).roots(multiplicities=False)
    on_twist = next(u for u in range(2, p) if twist.is_x_coord(b * u))
    non_canonical = [p, p + 1, p + curve.u, 256**size - 1, curve.u + 256**size // 2]
    for u in (*sorted(map(int, small_order)), 1, p - 1, *non_canonical, on_twist):
        yield make_job("xdh", k=k, u=u.to_bytes(size, "little"))


def _random_job(curve: MontgomeryCurve, rng: Random) -> Job:
    size = byte_length(curve.bits)
    return make_job("xdh", k=rng.randbytes(size), u=rng.randbytes(size))


@lru_cache(maxsize=4)
def _curve_and_twist(curve: MontgomeryCurve) -> list[tuple[Any, Any]]:
    """Pairs (B, E), where x = B*u takes B*v^2 = u^3 + A*u^2 + u to the Weierstrass curve E."""
    field = sagemath.GF(curve.p, proof=False)
    non_square = next(field(n) for n in count(2) if not field(n).is_square())
    return [
        (b, sagemath.EllipticCurve(field, [0, curve.A * b, 0, b**2, 0]))
        for b in (field(1), non_square)
    ]


def _little_endian(curve: MontgomeryCurve, job: Job, field: str) -> int:
    encoded = byte_string(job, field)
    if len(encoded) != byte_length(curve.bits):
        raise invalid_input(field, f"is not {byte_length(curve.bits)} bytes long")
    return int.from_bytes(encoded, "little") % (1 << curve.bits)


REFERENCE = Reference(
    _result, _edge_jobs, _random_job, curves=MontgomeryCurve, is_blinded=True, has_key=True
)
