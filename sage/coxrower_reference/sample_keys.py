"""Private keys, digests and bad public keys for test jobs."""

from random import Random

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_reference.job_fields import byte_length
from coxrower_reference.sample_points import (
    base_point,
    coordinates,
    extreme_points,
    invalid_coordinates,
    random_point,
    sec1,
    small_order_points,
    twist_abscissas,
)
from coxrower_reference.weierstrass import Point, subgroup_order

_DIGEST_SIZES = (20, 28, 32, 48, 64)


def random_secret(curve: WeierstrassCurve, rng: Random) -> int:
    return rng.randrange(1, subgroup_order(curve))


def edge_secrets(q: int) -> tuple[int, ...]:
    return 0, q, q + 1, (1 << 1024) + 1, -1, 1, 2, q - 2, q - 1


def random_digest(rng: Random) -> bytes:
    return rng.randbytes(rng.choice(_DIGEST_SIZES))


def edge_digests(q: int, rng: Random) -> list[bytes]:
    size = byte_length(q.bit_length())
    longer = [rng.randbytes(size + 1), b"\0" + rng.randbytes(size + 70)]
    return [b"", b"\1", bytes(size), digest_of(q, q), b"\xff" * size, *longer]


def digest_of(e: int, q: int) -> bytes:
    """The digest that truncates to e."""
    return (e << -q.bit_length() % 8).to_bytes(byte_length(q.bit_length()))


def keys_outside_subgroup(curve: WeierstrassCurve, rng: Random) -> list[Point]:
    if curve.cofactor == 1:
        return []
    small, base = small_order_points(curve), base_point(curve, rng)
    points = [*small, *(point + base for point in small), random_point(curve, rng)]
    return [point for point in points if not point.is_zero()]


def edge_publics(curve: WeierstrassCurve, base: Point, peer: Point, rng: Random) -> list[bytes]:
    """Public keys as SEC 1's bytes: malformed, off the curve, outside the subgroup and extreme."""
    size = byte_length(curve.bits)
    plain, compressed = (sec1(curve, coordinates(peer), form) for form in (False, True))
    publics = [b"", b"\0", b"\4", plain[:-1], plain + b"\0", compressed[:-1], compressed + b"\0"]
    publics += [bytes([prefix]) + plain[1:] for prefix in (0, 2, 5, 6, 7)]
    publics += [bytes([prefix]) + compressed[1:] for prefix in (0, 4)]
    least_x = coordinates(extreme_points(curve)[0])[0]
    for x in (*twist_abscissas(curve), curve.field_size, curve.field_size + least_x):
        if x < 256**size:
            publics.append(b"\2" + x.to_bytes(size))
    for pair in invalid_coordinates(curve, peer):
        if max(pair) < 256**size:
            publics.append(sec1(curve, pair))
    # Prefix 03 asks for an odd y, which a point of order 2 does not have.
    publics += [b"\3" + coordinates(low)[0].to_bytes(size) for low in small_order_points(curve)]
    extremes = extreme_points(curve, in_subgroup=True)
    for point in (*keys_outside_subgroup(curve, rng), base, -base, *extremes):
        publics += [sec1(curve, coordinates(point), form) for form in (False, True)]
    return publics
