"""`schedule`: an operation's microcode, profile and picture."""

from pathlib import Path

import click
from rich.text import Text

from coxrower.cli.options import (
    Recipe,
    chosen_op,
    force_option,
    formula_or_recipe_options,
    json_option,
    picture_format,
    picture_option,
)
from coxrower.cli.output import console, print_json
from coxrower.cli.profiles import compare_ladders, print_profile, profile_json
from coxrower.export.single_files import check_picture, write_picture
from coxrower.export.text import printable
from coxrower_basegen.compiler.ir.printer import program_text
from coxrower_basegen.compiler.ir.tasks import Role, Task
from coxrower_basegen.compiler.listing import (
    LoopProfile,
    ladder_of,
    listing,
    routines_of,
    source_text,
)
from coxrower_basegen.support.errors import InputError

_STRIP_WIDTH = 80
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _print_strip(loop: LoopProfile) -> None:
    """The picture for a terminal: a line for each pipeline, and a letter for each cycle."""
    from coxrower.export.picture import formula_colours, occupants  # matplotlib is slow to import

    shades = formula_colours(loop)
    letters = {source: _LETTERS[index % len(_LETTERS)] for index, source in enumerate(shades)}

    def mark(task: Task | None) -> tuple[str, str]:
        if task is None or task.role is Role.BINARY:
            return "#" if task else ".", ""
        letter = letters[task.source]
        return letter.lower() if task.role is Role.EXTENSION else letter, shades[task.source]

    strips = [occupants(loop, pipeline) for pipeline in range(loop.machine.pipelines)]
    for start in range(0, loop.body.length, _STRIP_WIDTH):
        for strip in strips:
            console().print(Text.assemble(*map(mark, strip[start : start + _STRIP_WIDTH])))
        click.echo("\n" * (len(strips) > 1), nl=False)
    for source, letter in letters.items():
        console().print(Text(f"  {letter}  {printable(source_text(source))}", shades[source]))
    click.echo("  lower case: base extension    #: binary unit    .: idle")
    if (turns := loop.timing.turns) > 1:
        click.echo(f"  Each mark is a beat of {turns} cycles.")


@click.command()
@formula_or_recipe_options
@click.option(
    "--op", "entry", help="The operation to show, such as mul2 or ecdh_blinded. Default: the first."
)
@picture_option("schedule.svg")
@click.option("--ir", "as_ir", is_flag=True, help="Print only the compiler's scheduled IR.")
@force_option
@json_option
def schedule(
    recipe: Recipe, entry: str | None, picture: Path | None, as_ir: bool, force: bool, as_json: bool
) -> None:
    """List an operation's microcode, show its scheduled cycles, and draw a ladder step."""
    from coxrower.export.picture import pipeline_picture

    if as_ir and (as_json or picture):
        raise InputError("--ir prints only text: leave out --json and --picture")
    build = recipe.build().member_with(entry)
    entry = chosen_op(entry or [*build.formulas, *build.ops][0], list(build.entries))
    if as_ir:
        lines = program_text(routines_of(build.compiled, entry)).split("\n")
        click.echo("\n".join(map(printable, lines)))
        return
    picture = picture or recipe.folder(build) / "schedule.svg"
    if ladder := ladder_of(build.compiled, entry):
        check_picture(picture, force)
        title = f"One {ladder.name} step of {entry} on {build.curve.name}, {build.shape}"
        write_picture(picture, pipeline_picture(ladder, title, picture_format(picture)), force)

    if as_json:
        step = {"ladder": ladder.to_json(), "picture": str(picture)} if ladder else {}
        print_json(profile_json(build, entry) | step | compare_ladders(recipe, build, True))
        return
    click.echo("\n".join(map(printable, listing(build.compiled, entry))) + "\n")
    print_profile(build, entry)
    compare_ladders(recipe, build, quietly=False)
    if ladder:
        _print_strip(ladder)
        click.echo(f"\nThe picture is in {picture}")
