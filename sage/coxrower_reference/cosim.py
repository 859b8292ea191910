"""Co-simulation: the same jobs on the simulated core and in Sage."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import chain, tee
from typing import Any

from coxrower_basegen.curves import AnyCurve
from coxrower_reference.cases import edge_jobs, file_jobs, random_jobs
from coxrower_reference.expected import REFERENCES, expected
from coxrower_reference.job_fields import Job, Progress, Result, RunAll

MAX_MISMATCHES_KEPT = 1000


@dataclass(frozen=True)
class Mismatch:
    reason: str
    job: Job
    expected: Result
    got: Result
    seed: int
    repeat: str

    def __str__(self) -> str:
        values = {"job": self.job, "expected": self.expected, "got": self.got, "seed": self.seed}
        lines = [f"  {name + ':':9} {json.dumps(value)}" for name, value in values.items()]
        return "\n".join([self.reason, *lines, f"  repeat:   {self.repeat}"])


@dataclass(frozen=True)
class CosimReport:
    passed: int
    failed: int
    mismatches: tuple[Mismatch, ...]  # the first of those that failed
    cycles: Mapping[str, int]  # by kind of job: "mul", "mul blinded", "ecdh compressed"

    @property
    def ok(self) -> bool:
        return self.passed > 0 and not self.mismatches

    def __add__(self, other: "CosimReport") -> "CosimReport":
        counts = self.passed + other.passed, self.failed + other.failed
        return CosimReport(
            *counts, self.mismatches + other.mismatches, {**self.cycles, **other.cycles}
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "passed": self.passed,
            "failed": self.failed,
            "cycles": dict(self.cycles),
            "mismatches": [asdict(mismatch) for mismatch in self.mismatches],
        }


def cosimulate(
    curve: AnyCurve,
    run_all: RunAll,
    ops: Iterable[str],
    count: int,
    seed: int,
    repeat_command: Callable[[Job], str],
    progress: Progress | None = None,
) -> CosimReport:
    """Run the edge cases of every operation, then `count` random jobs of each."""
    ops = tuple(ops)
    edges = [job for op in ops for job in edge_jobs(curve, op) + file_jobs(curve, op)]
    edges = [job for job in edges if REFERENCES[job["op"]].also_takes(curve, job) <= set(ops)]
    rows = (zip(range(count), random_jobs(curve, op, seed), strict=False) for op in ops)
    jobs = chain(edges, (job for row in rows for _, job in row))
    total = len(edges) + count * len(ops)
    return compare_jobs(
        curve,
        run_all,
        jobs,
        seed,
        repeat_command,
        progress and (lambda done: progress(done, total)),
    )


def _expected_with_its_nonce(curve: AnyCurve, job: Job, got: Result) -> Result:
    return expected(curve, REFERENCES[job["op"]].completed(curve, job, got))


def compare_jobs(
    curve: AnyCurve,
    run_all: RunAll,
    jobs: Iterable[Job],
    seed: int,
    repeat_command: Callable[[Job], str],
    progress: Callable[[int], None] | None = None,
    expect: Callable[[AnyCurve, Job, Result], Result] = _expected_with_its_nonce,
) -> CosimReport:
    """Compare each result with Sage's, and each cycle count with the first of its kind."""
    done = failed = 0
    cycles: dict[str, int] = {}
    mismatches: list[Mismatch] = []
    jobs, to_run = tee(jobs)
    for done, (job, got) in enumerate(zip(jobs, run_all(to_run), strict=True), 1):
        want = expect(curve, job, got)
        kind, took = job_kind(curve, job), got.get("cycles")
        reason = None
        if not agrees(got, want):
            reason = "the result differs from Sage's"
        elif not isinstance(took, int):
            reason = "the result has no cycle count"
        elif took and cycles.setdefault(kind, took) != took:  # 0: refused before the core
            reason = f"{kind} took {took} cycles, but {cycles[kind]} on an earlier job"
        failed += bool(reason)
        if reason and failed <= MAX_MISMATCHES_KEPT:
            mismatches.append(Mismatch(reason, job, want, got, seed, repeat_command(job)))
        if progress:
            progress(done)
    return CosimReport(done - failed, failed, tuple(mismatches), cycles)


def agrees(got: Result, want: Result) -> bool:
    """Equality, apart from cycle counts and the wording of messages."""
    return _binding_part(got) == _binding_part(want)


def job_kind(curve: AnyCurve, job: Job) -> str:
    """What the cycle count may depend on. None of it is secret."""
    reference = REFERENCES[job["op"]]
    is_blinded = bool(job.get("random", reference.has_key))
    parts = job["op"], reference.variant(curve, job), "blinded" * is_blinded
    return " ".join(filter(None, parts))


def _binding_part(result: Result) -> Result:
    part = {name: value for name, value in result.items() if name not in ("cycles", "message")}
    if result.get("status") == "invalid_input":
        part["has_message"] = bool(result.get("message"))
    if "results" in result:
        part["results"] = [_binding_part(lane) for lane in result["results"]]
    return part
