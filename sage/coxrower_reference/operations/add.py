"""The sum of two points, either of which may be infinity."""

from collections.abc import Iterator
from random import Random

from coxrower_basegen.curves import WeierstrassCurve
from coxrower_reference.job_fields import Job, Result, make_job, natural
from coxrower_reference.record import Reference
from coxrower_reference.sample_points import (
    base_point,
    coordinates,
    extreme_points,
    invalid_coordinates,
    random_point,
    small_order_points,
)
from coxrower_reference.weierstrass import Point, checked_point, point_result, sage_curve


def _result(curve: WeierstrassCurve, job: Job) -> Result:
    terms = [
        (natural(job, x), natural(job, y))
        for x, y in (("x1", "y1"), ("x2", "y2"))
        if job.get(x) is not None or job.get(y) is not None
    ]
    return point_result(sum((checked_point(curve, x, y) for x, y in terms), sage_curve(curve)(0)))


def _edge_jobs(curve: WeierstrassCurve, rng: Random) -> Iterator[Job]:
    base, other = base_point(curve, rng), random_point(curve, rng)
    infinity = 0 * base
    yield add_job(base, other)
    yield add_job(infinity, infinity)
    for point in (base, *extreme_points(curve), *small_order_points(curve)):
        yield from (add_job(point, term) for term in (point, -point, infinity, other, -2 * point))
        yield add_job(infinity, point)
        yield add_job(point - other, other)
    # An equal y at another x, which gives a level chord.
    cubic, linear = base.curve().hyperelliptic_polynomials()
    for x in sorted((cubic - base[1] * (base[1] + linear)).roots(multiplicities=False)):
        level = base.curve()(x, base[1])
        yield from (add_job(base, term) for term in (level, -level))
    for x, y in invalid_coordinates(curve, base):
        yield add_job(base, other) | make_job("add", x1=x, y1=y)
        yield add_job(infinity, other) | make_job("add", x2=x, y2=y)
    yield add_job(other, base)


def _random_job(curve: WeierstrassCurve, rng: Random) -> Job:
    return add_job(random_point(curve, rng), random_point(curve, rng))


def add_job(first: Point, second: Point) -> Job:
    (x1, y1), (x2, y2) = (
        (None, None) if point.is_zero() else coordinates(point) for point in (first, second)
    )
    return make_job("add", x1=x1, y1=y1, x2=x2, y2=y2)


REFERENCE = Reference(_result, _edge_jobs, _random_job, curves=WeierstrassCurve)
