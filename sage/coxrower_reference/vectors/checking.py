"""Published vectors on the simulated core."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coxrower_basegen.curves.hashes import digest
from coxrower_basegen.support.errors import InputError
from coxrower_reference.job_fields import Progress, Result, RunAll
from coxrower_reference.vectors.cases import VectorCase, VectorSet

_REFUSALS = ("invalid_point", "invalid_input", "infinity")  # a fault is no verdict on the input


@dataclass(frozen=True)
class Failure:
    case: VectorCase
    got: Result

    @property
    def tc_id(self) -> int:
        return self.case.tc_id

    def __str__(self) -> str:
        case = self.case
        return f"tcId {case.tc_id} ({case.comment}) is {case.verdict}: got {json.dumps(self.got)}"

    def to_json(self) -> dict[str, Any]:
        case = self.case
        about = {"tcId": case.tc_id, "comment": case.comment, "result": case.verdict}
        return about | {"job": case.job, "answer": case.answer, "got": self.got}


@dataclass(frozen=True)
class CheckReport:
    passed: int
    failed: tuple[Failure, ...]
    left_out: Mapping[str, int]  # by reason
    refused_by_length: int  # passed, but without the core: signatures of a wrong length

    def __add__(self, other: "CheckReport") -> "CheckReport":
        return CheckReport(
            self.passed + other.passed,
            self.failed + other.failed,
            Counter(self.left_out) + Counter(other.left_out),
            self.refused_by_length + other.refused_by_length,
        )

    @property
    def ok(self) -> bool:
        return self.passed > 0 and not self.failed

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "passed": self.passed,
            "failed": len(self.failed),
            "left_out": sum(self.left_out.values()),
            "left_out_by_reason": dict(self.left_out),
            "refused_by_length": self.refused_by_length,
            "failures": [failure.to_json() for failure in self.failed],
        }


def check_vectors(
    vectors: VectorSet, run_all: RunAll, sample: int | None = None, progress: Progress | None = None
) -> CheckReport:
    """Run every case, or a repeatable sample that holds as many kinds of case as it can."""
    cases = vectors.cases if sample is None else _sample(vectors.cases, sample)
    passed = refused_by_length = 0
    failed = []
    left_out: Counter[str] = Counter()
    results = run_all(case.job for case in cases if case.job)
    for done, case in enumerate(cases, 1):
        got = next(results) if case.job else {"status": "invalid_input", "message": "wrong length"}
        if case.other_job and got.get("valid") is False:
            [got] = run_all([case.other_job])
        if case.host_matter and _is_beyond_the_core(case, got):
            left_out[case.host_matter] += 1
        elif _passes(case, got):
            passed += 1
            refused_by_length += case.job is None
        else:
            failed.append(Failure(case, got))
        if progress:
            progress(done, len(cases))
    return CheckReport(passed, tuple(failed), dict(left_out), refused_by_length)


def _is_beyond_the_core(case: VectorCase, got: Result) -> bool:
    """No job could be formed, or the job is sound and only its wrapping is invalid."""
    if case.job is None:
        return case.verdict != "valid"
    return case.verdict == "invalid" and _is_right(case, got)


def _passes(case: VectorCase, got: Result) -> bool:
    if got.get("status") in _REFUSALS or (got.get("status"), got.get("valid")) == ("ok", False):
        return case.verdict != "valid"
    if case.verdict == "altered":
        return got.get("status") == "ok" and not _is_right(case, got)
    return case.verdict != "invalid" and _is_right(case, got)


def _is_right(case: VectorCase, got: Result) -> bool:
    if case.shared_hash and "shared" in got:
        got = got | {"shared": digest(case.shared_hash, bytes.fromhex(got["shared"])).hex()}
    answer = {"status": "ok"} | (case.answer or {})
    return all(got.get(name) == value for name, value in answer.items())


def _sample(cases: Sequence[VectorCase], size: int) -> list[VectorCase]:
    if size < 1:
        raise InputError(f"the sample must hold at least one case, not {size}")
    seen: Counter[tuple[object, ...]] = Counter()
    rounds = defaultdict(list)  # round n holds the nth case of each kind
    for case in cases:
        kind = case.verdict, *case.flags
        rounds[seen[kind]].append(case)
        seen[kind] += 1
    chosen: list[VectorCase] = []
    for candidates in rounds.values():
        wanted = min(size - len(chosen), len(candidates))
        chosen += [candidates[index * len(candidates) // wanted] for index in range(wanted)]
    return sorted(chosen, key=lambda case: case.tc_id)
