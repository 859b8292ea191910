"""Co-simulation of all that an image holds: a curve, and the sizes of RSA."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import add

from coxrower.host.core_pool import CorePool
from coxrower_basegen.build import Build
from coxrower_reference.cosim import CosimReport, cosimulate
from coxrower_reference.job_fields import Job, Progress


def cosimulate_image(
    cores: CorePool,
    count: int,
    seed: int,
    repeat: Callable[[Job], str],
    progress: Progress | None = None,
) -> CosimReport:
    """Where there are several curves, each job and each count of cycles names its own."""
    build = cores.first.build

    def of_member(member: Build) -> CosimReport:
        named = {"curve": member.curve.name} if build.others else {}
        report = cosimulate(
            member.curve,
            lambda jobs: cores.run_all(job | named for job in jobs),
            *(member.ops, count, seed),
            lambda job: repeat(job | named),
            progress,
        )
        cycles = {" on ".join([kind, *named.values()]): n for kind, n in report.cycles.items()}
        return replace(report, cycles=cycles)

    return reduce(add, map(of_member, build.members))
