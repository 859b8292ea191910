"""`generate`, and `demo`, which is what `make curve=C` runs."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from coxrower.cli.options import (
    Recipe,
    available_simulators,
    force_option,
    json_option,
    system_options,
)
from coxrower.cli.output import moduli_text, print_json, print_table
from coxrower.custom import CustomFormula
from coxrower.export.folder import check_folders, write_folder
from coxrower.export.report import generated_files, report
from coxrower.export.text import printable
from coxrower.host.core import Core
from coxrower_basegen.build import Build
from coxrower_reference.cases import random_jobs
from coxrower_reference.cosim import agrees
from coxrower_reference.expected import expected

_out_option = click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: build/C."
)


def _write(build: Build, folder: Path, force: bool) -> dict[str, Any]:
    # The cycles are still missing, because building a simulator can take minutes.
    check_folders(
        {folder: generated_files(build, report(build, [{} for _ in build.curves]))},
        "generate",
        force,
    )
    with Core(build) as core:
        summary = report(build, [core.measure_cycles(curve=each.name) for each in build.curves])
    write_folder(folder, generated_files(build, summary), "generate", force)
    return summary


def _cycles_text(cycles: dict[str, int], name: str) -> str:
    """A private key is masked by default, so that count comes first."""
    if masked := cycles.get(f"{name}_masked"):
        return f"{masked:,} cycles, or {cycles[name]:,} unblinded"
    return f"{cycles[name]:,} cycles"


def _curve_rows(curve: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "curve", f"{printable(curve['curve'])}, {curve['bits']} bits"
    constants = ", {constant_words} constants a Rower" if curve["constant_words"] else ""
    yield "image", f"{{code_words}} code words{constants}".format(**curve)
    shown = curve["ops"] if set(curve["ops"]) <= set(curve["cycles"]) else curve["cycles"]
    yield from ((name, _cycles_text(curve["cycles"], name)) for name in shown)
    if ladder := curve["ladder"]:
        yield (
            "ladder or comb",
            "{reductions} reductions a step, {cycles} cycles, {idle} idle".format(**ladder),
        )


def _print_summary(summary: dict[str, Any], folder: Path, *more: tuple[str, str]) -> None:
    rowers = "{design}, {rowers} Rowers of {width} bits"
    if summary["moduli_capacity"]:
        count = "1 Rower" if summary["rowers"] == 1 else "{rowers} Rowers"
        rowers = f"{{design}}, {count} for up to {{moduli_capacity}} moduli of {{width}} bits"
    binary = "GF(2^{width}) in a {design} basis, {radix} product bits a cycle"
    core = "core", (rowers if summary["rowers"] else binary).format(**summary)
    curves = (row for curve in summary["curves"] for row in _curve_rows(curve))
    bases = zip(("first base", "second base"), summary["moduli"], strict=False)
    moduli = [(name, moduli_text(base, summary["width"])) for name, base in bases]
    print_table(("", ""), [core, *moduli, *curves, ("written to", str(folder)), *more])


@click.command()
@system_options
@_out_option
@force_option
@json_option
def generate(recipe: Recipe, out: Path | None, force: bool, as_json: bool) -> None:
    """Write the Verilog, the image, the C driver, the bases and report.json."""
    build = recipe.build()
    folder = out or recipe.folder(build)
    summary = _write(build, folder, force)
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary, folder)


def _tried(member: Build) -> Sequence[str]:
    """Sage cannot run a formula on a slot's key."""
    return [name for name in member.formulas if name not in member.permits] or member.ops[:1]


def _try(core: Core, member: Build, op: str) -> tuple[int, object]:
    """A job's cycles, and the job if its result is wrong."""
    if op in member.formulas:
        comparison = CustomFormula(member, op).compare(core, {}, 1, 1, lambda *_: None)
        return comparison.reply.cycles, comparison.mismatches
    curve = member.curve
    job = next(job for job in random_jobs(curve, op, 1) if not job.get("random"))
    result = core.run(job | {"curve": curve.name})
    return result["cycles"], None if agrees(result, expected(curve, job)) else job


@click.command()
@system_options
@_out_option
@force_option
def demo(recipe: Recipe, out: Path | None, force: bool) -> None:
    """Generate a core, and check one multiplication on each curve against Sage."""
    build = recipe.build()
    folder = out or recipe.folder(build)
    summary = _write(build, folder, force)
    trials = [(each, op) for each in build.members for op in _tried(each)]
    verdicts, right = [], True
    for sim in available_simulators():
        with Core(build, sim) as core:
            for member, op in trials:
                cycles, wrong = _try(core, member, op)
                right = right and not wrong
                verdict = f"DIFFERS from Sage on {wrong}" if wrong else "agrees with Sage"
                verdicts.append((str(sim), f"{op} in {cycles:,} cycles, {verdict}"))
    _print_summary(summary, folder, *verdicts)
    sys.exit(0 if right else 1)
