"""Co-simulation of random jobs whose key is imported into a slot first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from coxrower.host.borrowed_slot import empty_slot
from coxrower.host.core import Core, Pausing
from coxrower.host.core_pool import CorePool
from coxrower.host.jobs import read_job
from coxrower.host.key_jobs import kind_of
from coxrower.host.results import Result, write_result
from coxrower.measure.slot_jobs import in_slot, slot_jobs
from coxrower_basegen.build import Build
from coxrower_basegen.machine.vault import Permit
from coxrower_reference.cosim import CosimReport, compare_jobs
from coxrower_reference.job_fields import Job
from coxrower_reference.slots import expected_from_slot


def lines_of(build: Build, job: Job, slot: int) -> list[Job]:
    """What `coxrower run` takes to do the job from an empty slot."""
    last, field = in_slot(build, job, slot), kind_of(build).field
    use = Permit.of(build.permits[read_job(build, last).entry]).first_use.name.lower()
    return [{"op": "key_import", "slot": slot, "use": use, field: job[field]}, last]


def _running(core: Core, job: Job, slot: int) -> Pausing[Result]:
    """An unlucky nonce repeats a job of the core, whose cycles count once."""
    imported, last = lines_of(core.build, job, slot)
    if (result := core.run(imported))["status"] != "ok":
        return result
    *_, (request, reply) = steps = yield from core.conversing(read_job(core.build, last))
    core.run({"op": "key_erase", "slot": slot})
    cycles = sum({each.entry: answer.cycles for each, answer in steps}.values())
    return write_result(core.build, request, replace(reply, cycles=cycles))


def _jobs(build: Build, count: int, seed: int) -> Iterator[Job]:
    for op, operation in build.operations.items():
        if operation.read_for_slot and op not in build.formulas:
            yield from islice(slot_jobs(build, op, seed), count)


def cosimulate_slots(
    cores: CorePool, count: int, seed: int, repeat_command: Callable[..., str]
) -> CosimReport:
    """A board may hold its user's keys, so only an empty slot is taken."""
    build = cores.first.build
    slot = empty_slot(build, cores.first.vault)
    report = compare_jobs(
        build.curve,
        partial(cores.run_all, work=partial(_running, slot=slot)),
        _jobs(build, count, seed),
        seed,
        lambda job: repeat_command(*lines_of(build, job, slot)),
        expect=expected_from_slot,
    )
    kinds = {kind.replace("blinded", "in a slot"): n for kind, n in report.cycles.items()}
    return replace(report, cycles=kinds)
