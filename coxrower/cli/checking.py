"""`cosim` and `check`: the simulated core against Sage, and against published vectors."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from coxrower.cli.file_builds import build_for, core_options
from coxrower.cli.options import (
    Recipe,
    available_simulators,
    json_option,
    port_option,
    recipe_options,
    sim_option,
    vcd_option,
)
from coxrower.cli.output import print_json, print_table, progress_bar
from coxrower.cli.profiles import compare_ladders
from coxrower.export.text import printable
from coxrower.host.core import Core
from coxrower.host.core_pool import CorePool
from coxrower.measure.image_cosim import cosimulate_image
from coxrower.measure.slot_cosim import cosimulate_slots
from coxrower.simulation.simulator import Sim
from coxrower.simulation.waveforms import Waveform
from coxrower_basegen.build import Build
from coxrower_basegen.build.generator import generate
from coxrower_basegen.curves import BinaryCurve
from coxrower_basegen.support.progress import note
from coxrower_reference.vectors.cases import VectorSet
from coxrower_reference.vectors.checking import CheckReport, check_vectors
from coxrower_reference.vectors.files import read_vectors


@click.command()
@recipe_options
@sim_option(default=None)
@port_option
@click.option(
    "--count", type=click.IntRange(0), default=5, show_default=True, help="Random jobs of each op."
)
@click.option("--seed", type=int, default=1, show_default=True)
@vcd_option
@json_option
def cosim(
    recipe: Recipe,
    sim: str | None,
    port: str | None,
    count: int,
    seed: int,
    vcd: Waveform | None,
    as_json: bool,
) -> None:
    """Compare edge cases, then random jobs, with Sage."""
    build, is_settled = recipe.build(), port or (vcd and vcd.needs_verilator)
    sim = sim or (Sim.VERILATOR if is_settled else available_simulators()[-1])
    flag, place = (
        (f"--port {shlex.quote(port)}", f"at {port}") if port else (f"--sim {sim}", f"in {sim}")
    )

    def repeat_command(*jobs: object) -> str:
        printer = "printf '%s\\n'" if jobs[1:] else "echo"
        lines = shlex.join(map(json.dumps, jobs))
        return f"{printer} {lines} | coxrower run {recipe.flags()} {flag} -"

    if sim == Sim.BLUESIM and len(build.ops) > 1:
        note("Bluesim takes minutes for all operations; --sim verilator is about ten times as fast")
    with (
        Core(build, sim, vcd=vcd, port=port) as core,
        CorePool(core, None if port or vcd else sim) as cores,
        progress_bar(f"cosim {place}") as progress,
    ):
        core.blinds_all = False  # no scalar is a secret here, and each job says what it tests
        report = cosimulate_image(cores, count, seed, repeat_command, progress)
        if build.key_slots:
            report += cosimulate_slots(cores, count, seed, repeat_command)
    ladders = compare_ladders(recipe, build, quietly=as_json)
    if as_json:
        print_json({"sim": "board" if port else sim, "seed": seed, **report.to_json(), **ladders})
    else:
        print_table(("job", "cycles"), report.cycles.items())
        for mismatch in report.mismatches:
            click.echo(mismatch)
        counts = f"{report.passed} jobs agree with Sage, {report.failed} differ"
        names = printable(", ".join(curve.name for curve in build.curves))
        click.echo(f"{names} on {build.shape} {place}, seed {seed}: {counts}")
    sys.exit(0 if report.ok else 1)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("answers", type=click.Path(path_type=Path), required=False)
@core_options
@sim_option()
@port_option
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Run only N varied cases on each curve."
)
@json_option
def check(
    file: Path,
    answers: Path | None,
    sim: str,
    port: str | None,
    sample: int | None,
    as_json: bool,
    **shape: Any,
) -> None:
    """Run a file of Wycheproof's, or of NIST's CAVP or ACVP, on the core.

    ANSWERS has the expected results of an ACVP prompt.
    """
    contents = read_vectors(file, answers)
    is_mixed = len({type(vectors.curve) for vectors in contents.sets}) > 1

    def build_of(vectors: VectorSet) -> Build:
        """Beside prime curves, the options for Rowers are not meant for the binary ones."""
        if is_mixed and isinstance(vectors.curve, BinaryCurve):
            return generate(vectors.curve, ops=[vectors.op], checked=not shape["unchecked"])
        return build_for(vectors.curve, [vectors.op], **shape)

    builds = list(map(build_of, contents.sets))  # first, so that bad options fail at once
    report = CheckReport(0, (), contents.unsupported, 0)
    for vectors, build in zip(contents.sets, builds, strict=True):
        title = f"{vectors.op} on {vectors.curve.name}"
        with (
            Core(build, sim, port=port) as core,
            CorePool(core, None if port else sim) as cores,
            progress_bar(title) as progress,
        ):
            report += check_vectors(vectors, cores.run_all, sample, progress)
    if as_json:
        print_json(report.to_json())
    else:
        for failure in report.failed:
            click.echo(failure)
        left_out = sum(report.left_out.values())
        click.echo(
            f"{file.name}: {report.passed} passed, {len(report.failed)} failed, {left_out} left out"
        )
        for reason, count in report.left_out.items():
            click.echo(f"  {count} left out: {reason}")
        if report.refused_by_length:
            click.echo(f"  {report.refused_by_length} passed as signatures of a wrong length")
    sys.exit(0 if report.ok else 1)
