"""Co-simulation notices each way in which an answer can be wrong."""

import json
from functools import partial

import pytest

from coxrower.curves import Curve
from coxrower.errors import SimulationError
from coxrower_reference.cases import edge_jobs, file_jobs, random_curve
from coxrower_reference.cosim import cosimulate
from coxrower_reference.expected import expected

CURVE = random_curve(31, 1)


def report_with(changes, progress=None):
    """The report on Sage's own answers, after `changes(job)` is merged into each."""

    def run(job):
        return expected(CURVE, job) | {"cycles": 200 if "random" in job else 100} | changes(job)

    return cosimulate(
        CURVE, partial(map, run), ["mul"], 5, 42, lambda job: f"redo {job['k']}", progress
    )


def test_right_answers_pass():
    steps = []
    report = report_with(lambda job: {}, lambda *step: steps.append(step))
    assert report.ok
    assert report.passed == len(edge_jobs(CURVE, "mul") + file_jobs(CURVE, "mul")) + 5
    assert report.cycles == {"mul": 100, "mul blinded": 200}
    assert steps[-1] == (report.passed, report.passed)


@pytest.mark.parametrize(
    ("k", "change", "reason"),
    [
        ("0x2", {"y": "0x1"}, "differs"),
        ("0x2", {"status": "fault"}, "differs"),
        ("0x0", {"x": "0x0"}, "differs"),
        ("-0x1", {"message": ""}, "differs"),
        ("0x2", {"cycles": 101}, "101 cycles"),
        ("0x2", {"cycles": None}, "no cycle count"),
    ],
)
def test_a_wrong_answer_is_reported_with_a_way_to_repeat_it(k, change, reason):
    report = report_with(lambda job: change if job["k"] == k else {})
    assert not report.ok
    mismatch = json.loads(json.dumps(report.to_json()))["mismatches"][0]
    assert (mismatch["job"]["k"], mismatch["seed"], mismatch["repeat"]) == (k, 42, f"redo {k}")
    assert reason in mismatch["reason"]
    assert f"redo {k}" in str(report.mismatches[0])


def test_a_job_refused_before_the_core_has_no_time_to_compare():
    assert report_with(lambda job: {"cycles": 0} if job["k"] == "-0x1" else {}).ok


def test_a_dead_simulator_is_no_pass():
    def die(job):
        raise SimulationError("the simulator died")

    with pytest.raises(SimulationError):
        report_with(die)


def test_jobs_are_made_as_they_are_needed():
    def stop(done, total):
        assert total > 10**30
        if done == 100:
            raise KeyboardInterrupt

    curve = Curve(23, 1, 4)
    with pytest.raises(KeyboardInterrupt):
        cosimulate(curve, partial(map, lambda job: {}), ["add"], 10**30, 1, str, stop)


def test_mismatches_past_the_limit_are_counted_but_not_kept(monkeypatch):
    monkeypatch.setattr("coxrower_reference.cosim.MAX_MISMATCHES_KEPT", 3)
    report = cosimulate(Curve(23, 1, 4), partial(map, lambda job: {}), ["add"], 10, 1, str)
    assert (report.passed, len(report.mismatches), report.ok) == (0, 3, False)
    assert report.to_json()["failed"] > 10
