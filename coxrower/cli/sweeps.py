"""`sweep`: scheduled cycles over a range of shapes, as a table and a plot."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from coxrower.cli.options import (
    Recipe,
    curve_option,
    curves_or_default,
    design_option,
    force_option,
    formula_option,
    json_option,
    memory_option,
    ops_option,
    picture_format,
)
from coxrower.cli.output import print_json, print_table, progress_bar
from coxrower.export.single_files import check_picture, write_picture
from coxrower.export.text import printable
from coxrower.measure import sweep as sweeping
from coxrower_basegen.binary_fields import DEGREES
from coxrower_basegen.curves import BinaryCurve, load_curve
from coxrower_basegen.errors import InputError
from coxrower_basegen.machine.designs import DESIGNS
from coxrower_basegen.machine.shape import ROWER_COUNTS, WIDTHS
from coxrower_basegen.operations.catalogue import ENTRY, share_ops
from coxrower_basegen.parsing import quote

_ALLOWED = {"rowers": ROWER_COUNTS, "width": WIDTHS, "radix": range(1, DEGREES.stop)}


def _sizes(_: click.Context, option: click.Parameter, text: str | None) -> list[int]:
    """A..B, one number, or several of those with commas."""
    allowed, sizes = _ALLOWED[str(option.name)], set[int]()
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


def _print(points: list[sweeping.Point]) -> None:
    rows = (
        (
            *point.sizes.values(),
            point.cycles,
            point.ladder["cycles"] if point.ladder else None,
            point.refused or "",
        )
        for point in points
    )
    print_table((*points[0].sizes, "scheduled cycles", "ladder step", ""), rows)


@click.command()
@curve_option(help="A name, a file, or FILE:NAME.")
@design_option
@click.option("--rowers", metavar="A..B", callback=_sizes, help="Default: the fewest that work.")
@click.option("--width", metavar="A..B", callback=_sizes, help="Default: 33, or more if needed.")
@click.option("--radix", metavar="A..B", callback=_sizes, help="For a normal basis.")
@click.option("--op", "entry", help="The operation to count. Default: the first.")
@ops_option
@formula_option
@click.option("--table-words", type=int, metavar="N", help="Table memory of each Rower.")
@memory_option
@click.option(
    "--picture",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .svg or .png file. Default: build/C/sweep.svg.",
)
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
    recipe = Recipe(curve, rowers=None, width=None, ladder=None, image_version=None, **options)
    loaded = load_curve(curve[0])
    if radix and (rowers or width):
        raise InputError("--radix is for a normal basis, and --rowers and --width for prime fields")
    is_binary = radix or (isinstance(loaded, BinaryCurve) and not rowers and not width)
    ranges = {"radix": radix} if is_binary else {"rowers": rowers, "width": width}
    if not entry:
        [ops] = share_ops([loaded], recipe.ops, DESIGNS[recipe.design])
        entry = "formula" if recipe.formula else ops[0]
    op = None if entry == "formula" else ENTRY[entry].op if entry in ENTRY else entry
    picture = picture or recipe.folder_for([loaded]) / "sweep.svg"
    file_format = picture_format(picture)
    check_picture(picture, force)

    with progress_bar("scheduling") as progress:
        points = sweeping.sweep(
            lambda **sizes: replace(recipe, **sizes).build(op),
            {name: sizes or [None] for name, sizes in ranges.items()},
            entry,
            progress,
        )
    title = f"{entry} on {loaded.name}" + ("" if is_binary else f", {recipe.design} design")
    write_picture(picture, sweep_plot(points, title, file_format), force)
    if as_json:
        subject = {"curve": loaded.name, "design": recipe.design, "op": entry}
        shapes = {"cycles_source": "scheduled", "shapes": [point.to_json() for point in points]}
        print_json(subject | shapes | {"picture": str(picture)})
    else:
        click.echo(f"{printable(title)}\n")
        _print(points)
        click.echo(f"\nThe picture is in {picture}")
