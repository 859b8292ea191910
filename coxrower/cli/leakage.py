"""The `leakage` command: a t-test on the simulated core's switching activity."""

from pathlib import Path

import click

from coxrower.cli.options import (
    Recipe,
    chosen_op,
    force_option,
    formula_or_recipe_options,
    input_option,
    json_option,
    picture_format,
    picture_option,
    slot_option,
)
from coxrower.cli.output import print_json, print_table, progress_bar
from coxrower.custom import CustomFormula
from coxrower.export.array_files import check_arrays
from coxrower.export.single_files import check_picture, write_picture
from coxrower.export.text import printable
from coxrower.measure import experiments
from coxrower.measure.leakage import MAX_TRACES, THRESHOLD, LeakageReport, leakage_test
from coxrower.measure.moments import Statistic
from coxrower.measure.recording import Meter
from coxrower_basegen.support.errors import CoxrowerError, InputError


@click.command()
@formula_or_recipe_options
@click.option("--op", help="An operation or a formula. Default: the first on a private key.")
@click.option("--routine", help="A later one of the operation's, such as eddsa_respond.")
@click.option("--blinded", is_flag=True, help="Give every job randomness, and its keys in shares.")
@slot_option
@click.option("--secret", "secrets", multiple=True, metavar="NAME", help="A formula's secret.")
@click.option("--random", "randoms", multiple=True, metavar="NAME", help="A formula's randomness.")
@click.option("--secret-loops", is_flag=True, help="Judge only the loops that scan a secret.")
@input_option
@click.option(
    "--traces",
    type=click.IntRange(2, MAX_TRACES),
    default=1000,
    show_default=True,
    help="For each class, in each of the two runs.",
)
@click.option(
    "--block",
    "blocks",
    multiple=True,
    metavar="NAME",
    help="Count only in this block or register, such as rowers or 'rowers_0.*'. Can be repeated.",
)
@click.option(
    "--noise", type=float, default=0, metavar="SIGMA", help="Add Gaussian noise to every sample."
)
@click.option(
    "--order", type=click.IntRange(1, 2), default=1, show_default=True, help="2 compares variances."
)
@click.option(
    "--lag",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="With --order 2, combine each cycle with the one N before.",
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.npz",
    help="Also write the traces, their inputs and their phases.",
)
@click.option("--seed", type=int, default=1, show_default=True)
@picture_option("leakage.svg")
@force_option
@json_option
def leakage(
    recipe: Recipe,
    op: str | None,
    routine: str | None,
    blinded: bool,
    in_slot: bool,
    secrets: tuple[str, ...],
    randoms: tuple[str, ...],
    secret_loops: bool,
    given: dict[str, int],
    traces: int,
    blocks: tuple[str, ...],
    noise: float,
    order: int,
    lag: int,
    save: Path | None,
    seed: int,
    picture: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Test whether the core's switching tells a fixed secret from random ones."""
    from coxrower.measure.leakage_plot import leakage_plot  # matplotlib is slow to import

    meter, statistic = Meter(blocks, noise), Statistic(order, lag)
    if lag and order == 1:
        raise InputError("--lag combines two cycles, which takes --order 2")
    if save:
        check_arrays(save, force)
    if recipe.formula and (blinded or routine or recipe.ops or recipe.ladder):
        raise InputError("--blinded, --routine, --ops and --ladder do not go with --formula")
    if recipe.formula and in_slot:
        raise InputError("--slot takes a built-in operation, not a --formula")
    if recipe.formula:
        build = recipe.build().member_with(op)
        custom = CustomFormula(build, chosen_op(op, build.ops))
        experiment = experiments.of_formula(custom, secrets, randoms, given, seed, not secret_loops)
    elif secrets or randoms:
        raise InputError("--secret and --random name the inputs of a --formula")
    else:
        op = op and chosen_op(op, experiments.OPS)  # before the wait for a build
        build = recipe.build().member_with(op)
        op, whole = op or experiments.usual_op(build), not secret_loops
        if in_slot:
            experiment = experiments.of_slot(build, op, given, seed, whole, routine)
        else:
            experiment = experiments.of_operation(build, op, blinded, given, seed, whole, routine)
    picture = picture or recipe.folder(experiment.build) / "leakage.svg"
    check_picture(picture, force)
    with progress_bar(f"tracing {experiment.entry}") as progress:
        report = leakage_test(
            experiment,
            traces,
            seed,
            progress,
            meter=meter,
            statistic=statistic,
            keeps_traces=bool(save),
        )
    if save and report.kept:
        report.kept.save(save, force)
    if as_json:
        print_json(report.to_json() | {"picture": str(picture), "saved": save and str(save)})
    else:
        _print_report(report, picture, save)
    write_picture(picture, leakage_plot(report, picture_format(picture)), force)
    if leaking := report.leaking:
        places = ", ".join(f"{each.leaking_cycles:,} cycles of {each.name}" for each in leaking)
        raise CoxrowerError(f"|t| reaches {THRESHOLD} in both runs, in {printable(places)}")


def _print_report(report: LeakageReport, picture: Path, saved: Path | None) -> None:
    build = report.experiment.build
    click.echo(
        f"{report.experiment.entry} on {printable(build.curve.name)}, {build.shape} core, "
        f"{report.traces:,} traces a class, order {report.statistic.order}, seed {report.seed}\n"
    )
    print_table(
        ["phase", "cycles", "|t|, run 1", "run 2", "both", "leaking cycles", "judged"],
        (
            [
                phase.name,
                phase.cycles,
                *(f"{t:.1f}" for t in (*phase.peaks, phase.confirmed)),
                *(phase.leaking_cycles, "yes" * phase.judged),
            ]
            for phase in report.phases
        ),
    )
    click.echo(f"\nThe picture is in {picture}" + f", and the traces in {saved}" * bool(saved))
