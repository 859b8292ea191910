"""`sweep`: scheduled cycles over a range of shapes, as a table and a plot."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from coxrower.cli.options import (
    Recipe,
    chosen_op,
    curve_option,
    curves_or_default,
    design_option,
    force_option,
    formula_option,
    json_option,
    memory_option,
    ops_option,
    picture_format,
    picture_option,
)
from coxrower.cli.output import print_json, print_table, progress_bar
from coxrower.export.single_files import check_picture, write_picture
from coxrower.export.text import printable
from coxrower.measure import sweep as sweeping
from coxrower_basegen.build.named_formulas import named_formulas
from coxrower_basegen.curves import load_curve
from coxrower_basegen.machine import multiplexed
from coxrower_basegen.machine.designs import DESIGNS
from coxrower_basegen.machine.shape import ROWER_COUNTS, WIDTHS
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_basegen.support.binary_fields import DEGREES
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import quote

_ALLOWED = {"rowers": ROWER_COUNTS, "width": WIDTHS, "radix": range(1, DEGREES.stop)}


def _sizes(context: click.Context, option: click.Parameter, text: str | None) -> list[int]:
    """A..B, one number, or several of those with commas."""
    allowed, sizes = _ALLOWED[str(option.name)], set[int]()
    if option.name == "rowers" and DESIGNS[context.params["design"]].multiplexed_rowers:
        allowed = range(1, multiplexed.ROWER_COUNTS[-1] + 1)
    for part in [] if text is None else text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:\.\.|-)\s*([0-9]{1,9}))?\s*", part)
        low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if low not in allowed or high not in allowed or low > high:
            raise InputError(
                f"--{option.name} takes A..B, rising, from {allowed[0]} to {allowed[-1]}, "
                f"not {quote(part)}"
            )
        sizes.update(range(low, high + 1))
    return sorted(sizes)


def _print(samples: list[sweeping.Sample]) -> None:
    rows = (
        (
            *sample.sizes.values(),
            sample.cycles,
            sample.ladder["cycles"] if sample.ladder else None,
            sample.refused or "",
        )
        for sample in samples
    )
    print_table((*samples[0].sizes, "scheduled cycles", "ladder or comb step", ""), rows)


@click.command()
@curve_option(help="A name, a file, or FILE:NAME.")
@design_option
@click.option(
    "--rowers", metavar="A..B", callback=_sizes, help="Default: the fewest that suit --width."
)
@click.option("--width", metavar="A..B", callback=_sizes, help="Default: 33, or more if needed.")
@click.option("--radix", metavar="A..B", callback=_sizes, help="For a normal basis.")
@click.option("--op", "entry", help="The operation to count. Default: the first.")
@ops_option
@formula_option
@click.option("--table-words", type=int, metavar="N", help="Table memory of each Rower.")
@memory_option
@picture_option("sweep.svg")
@force_option
@json_option
def sweep(
    curve: tuple[str, ...],
    rowers: list[int],
    width: list[int],
    radix: list[int],
    entry: str | None,
    picture: Path | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Tabulate and plot scheduled cycles over the number and the width of the Rowers."""
    from coxrower.measure.sweep_plot import sweep_plot  # matplotlib is slow to import

    curve = curves_or_default(curve, options["formula"])
    recipe = Recipe(curve, rowers=None, width=None, ladder=None, **options)
    loaded = load_curve(curve[0])
    ranges = sweeping.axes(loaded, rowers, width, radix)
    own = list(named_formulas(recipe.formula)) if recipe.formula else []
    entry = entry or (own[0] if own else sweeping.first_op(loaded, recipe.ops, recipe.design))
    entry = chosen_op(entry, [*own, *ENTRY])
    op = None if entry in own else ENTRY[entry].op
    picture = picture or recipe.folder_for([loaded]) / "sweep.svg"
    check_picture(picture, force)

    with progress_bar("scheduling") as progress:
        samples = sweeping.sweep(
            lambda **sizes: replace(recipe, **sizes).build(op), ranges, entry, progress
        )
    title = f"{entry} on {loaded.name}" + f", {recipe.design} design" * ("rowers" in ranges)
    write_picture(picture, sweep_plot(samples, title, picture_format(picture)), force)
    if as_json:
        subject = {"curve": loaded.name, "design": recipe.design, "op": entry}
        shapes = {"cycles_source": "scheduled", "shapes": [sample.to_json() for sample in samples]}
        print_json(subject | shapes | {"picture": str(picture)})
    else:
        click.echo(f"{printable(title)}\n")
        _print(samples)
        click.echo(f"\nThe picture is in {picture}")
