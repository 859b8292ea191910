"""Assertions shared by the tests of the simulated core."""

import json
from functools import partial
from itertools import islice

from coxrower_reference.cases import edge_jobs, file_jobs, random_jobs
from coxrower_reference.cosim import compare_jobs
from coxrower_reference.job_fields import make_job

SEED = 1


def assert_like_sage(core, jobs):
    """Right results, and one cycle count for each kind of job."""
    report = compare_jobs(core.curve, partial(map, core.run), jobs, SEED, json.dumps)
    assert report.ok, "\n".join(map(str, report.mismatches[:3]))


def some_jobs(curve, op, count):
    return list(islice(random_jobs(curve, op, SEED), count))


def assert_edges_like_sage(core, ops, count):
    for op in ops:
        edges = edge_jobs(core.curve, op) + file_jobs(core.curve, op)
        assert_like_sage(core, edges + some_jobs(core.curve, op, count))


def outputs(core, op, **fields):
    """The result of a job that must succeed, without its status and cycles."""
    result = dict(core.run(make_job(op, **fields)))
    assert result.pop("status") == "ok", result
    assert result.pop("cycles") > 0
    return result


def uses_comb(core):
    """By entry, from the schedule. The core's own counts show that this is what it runs."""
    compiled, counts = core.build.compiled, core.measure_cycles()
    assert counts == {entry: compiled.scheduled_cycles(entry) for entry in counts}
    return {entry: "comb" in {phase.name for phase in compiled.phases(entry)} for entry in counts}
