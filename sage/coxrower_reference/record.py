"""What the reference says of an operation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from random import Random
from types import UnionType
from typing import Any

from coxrower_basegen.curves import AnyCurve, Curve, WeierstrassCurve
from coxrower_reference.job_fields import Job, Refusal, Result, byte_string, invalid_input


@dataclass(frozen=True)
class Reference:
    result: Callable[[Any, Job], Result]  # may raise a Refusal
    edge_jobs: Callable[[Any, Random], Iterator[Job]]  # the first is an ordinary job
    random_job: Callable[[Any, Random], Job]  # most are valid, and a few may carry a fault
    _: KW_ONLY
    curves: type[AnyCurve] | UnionType = Curve
    needs: Callable[[Any], bool] | None = None
    is_blinded: bool = False  # a job may have the field `random`
    has_key: bool = False  # so it is blinded unless that field is false
    variant: Callable[[Any, Job], str] = lambda *_: ""  # what else its cycles may depend on
    also_takes: Callable[[Any, Job], set[str]] = lambda *_: set()  # other operations, for this job
    # Edge cases that only a job file can state, and not a call of the C driver.
    file_jobs: Callable[[Any, Random], Iterable[Job]] = lambda *_: ()
    # Where the host draws an input: the job with the one that must have led to this result.
    completed: Callable[[Any, Job, Result], Job] = lambda _curve, job, _result: job

    def suits(self, curve: AnyCurve) -> bool:
        return isinstance(curve, self.curves) and (self.needs is None or self.needs(curve))

    def expected(self, curve: AnyCurve, job: Job) -> Result:
        try:
            is_switch = isinstance(job.get("random", False), bool)
            if not is_switch and not byte_string(job, "random"):
                raise invalid_input("random", "is empty")
            return self.result(curve, job)
        except Refusal as refusal:
            return refusal.result


def has_order(curve: WeierstrassCurve) -> bool:
    return curve.order is not None


def has_key_pairs(curve: WeierstrassCurve) -> bool:
    return has_order(curve) and curve.generator is not None


def has_signatures(curve: WeierstrassCurve) -> bool:
    return has_key_pairs(curve) and curve.has_prime_order
