"""The options that several commands share."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

from coxrower import tools
from coxrower.custom import FORMULAS_CURVE
from coxrower.simulation.simulator import Sim
from coxrower.simulation.waveforms import Waveform, check_waveform
from coxrower_basegen.build import Build
from coxrower_basegen.build.generator import generate
from coxrower_basegen.build.named_formulas import file_and_name
from coxrower_basegen.curves import AnyCurve, load_curve, safe_name
from coxrower_basegen.curves.loading import listed_curves
from coxrower_basegen.image.own_moduli import RANDOM, random_seed
from coxrower_basegen.machine.designs import DESIGNS, FAST
from coxrower_basegen.machine.growth import GROWABLE
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import FEWEST_TELLING_BITS, parse_number, quote
from coxrower_basegen.support.progress import note

Command = Callable[..., None]

_MOST_STEMS = 3  # of the formulas' files, in a folder's name


def _memory_sizes(texts: tuple[str, ...]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for text in (part for each in texts for part in re.split(",(?![0-9])", each)):
        name, sign, words = (piece.strip().lower() for piece in text.partition("="))
        if not sign or name in sizes:
            raise InputError(f"--memory takes NAME=WORDS, once for each memory, not {quote(text)}")
        sizes[name] = parse_number(words.replace(",", ""), f"--memory {name}")
    return sizes


@dataclass(frozen=True)
class Recipe:
    """The options that make a build, as the user gave them."""

    curves: tuple[str, ...]
    design: str
    rowers: int | None
    width: int | None
    ops: str | None
    ladder: Path | None
    table_words: int | None
    locked: bool = False
    unchecked: bool = False
    prefix: str | None = None
    radix: int | None = None
    memory: tuple[str, ...] = ()
    moduli: str | None = None
    formula: tuple[str, ...] | None = None
    key_slots: int | None = None
    rsa: int | None = None

    @property
    def core(self) -> dict[str, Any]:
        """As the arguments of `generate`."""
        names = "design rowers width radix table_words prefix moduli key_slots"
        others = {"locked": self.locked, "checked": not self.unchecked}
        sizes = {"memories": _memory_sizes(self.memory)}
        return {name: getattr(self, name) for name in names.split()} | others | sizes

    def build(self, default_ops: str | None = None) -> Build:
        ops = default_ops if self.ops is None else self.ops
        own: dict[str, Any] = {"ladder": self.ladder, "formula": self.formula, "rsa": self.rsa}
        return generate(self.curves, ops=ops, **own, **self.core)

    def with_built_in_ladder(self) -> "Recipe":
        return replace(self, ladder=None)

    def flags(self) -> str:
        given = ((part.name, getattr(self, part.name)) for part in fields(self)[1:])
        flags: list[tuple[str, object]] = [("--curve", curve) for curve in self.curves]
        for name, value in given:
            values = value if isinstance(value, tuple) else [value]
            flags += ((f"--{name.replace('_', '-')}", each) for each in values)
        return " ".join(
            flag if value is True else f"{flag} {shlex.quote(str(value))}"
            for flag, value in flags
            if value is not None and value is not False
        )

    def folder(self, build: Build) -> Path:
        return self.folder_for(build.curves)

    def folder_for(self, curves: Sequence[AnyCurve]) -> Path:
        """build/C for a curve that was named; a file's curve goes by a safe form of its name."""
        names = (
            given if re.fullmatch(r"\w[\w-]*", given, re.ASCII) else safe_name(curve.name)
            for given, curve in zip(self.curves, curves, strict=False)
        )
        files = dict.fromkeys(file_and_name(each)[0] for each in self.formula or ())
        own = [safe_name(file.stem) for file in files]
        if len(own) > _MOST_STEMS:
            own[1:] = [f"{len(own) - 1}_more"]
        return Path("build", "+".join([*names, *[f"RSA-{self.rsa}"] * bool(self.rsa), *own]))


def _stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def single_option(
    flag: str, default: str | None = None, **settings: Any
) -> Callable[[Command], Command]:
    """For an option that looks as if it could be repeated, where click would take the last."""

    def only(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> str | None:
        if len(values) > 1:
            given = " and ".join(map(repr, values))
            raise InputError(f"{flag} can be given only once, but was given as {given}")
        return values[0] if values else None

    if default:
        settings["default"] = [default]
    return click.option(flag, multiple=True, callback=only, **settings)


def curve_option(several: bool = False, **settings: Any) -> Callable[[Command], Command]:
    def listed(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        curves = tuple(curve for value in values for curve in listed_curves(value))
        if len(curves) > 1 and not several:
            given = " and ".join(map(repr, curves))
            raise InputError(
                f"--curve can be given only once here, but names {given}; "
                "generate, run, quartus and synth take several curves"
            )
        return curves

    # Eager, as the curve's length says which numbers of --input are ambiguous.
    return click.option(
        "--curve", multiple=True, is_eager=True, callback=listed, metavar="C", **settings
    )


def listed_formulas(
    _: click.Context, __: click.Parameter, values: tuple[str, ...]
) -> tuple[str, ...] | None:
    """A,B names two files, unless one is called that."""

    def parts(value: str) -> list[str]:
        is_whole = "," not in value or os.path.exists(file_and_name(value)[0])  # noqa: PTH110
        return [value] if is_whole else [part.strip() for part in value.split(",")]

    if not all(listed := tuple(part for value in values for part in parts(value))):
        raise InputError("the name of a formula's file is empty")
    return listed or None


def cycle_span(text: str, flag: str) -> range:
    """N, or A..B with both of its ends."""
    number = r"\s*([0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})\s*"
    match = re.fullmatch(rf"{number}(?:\.\.{number})?", text)
    ends = [int(each.replace(",", "")) for each in match.groups() if each] if match else []
    if not ends or ends[0] > ends[-1]:
        raise InputError(f"{flag} takes a cycle, or A..B, rising, not {quote(text)}")
    return range(ends[0], ends[-1] + 1)


def _repeatable_moduli(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    """A command may build more than once, and may print its options for another run."""
    return text and (f"{RANDOM}:{seed}" if (seed := random_seed(text)) else text)


def _given_inputs(
    context: click.Context, _: click.Parameter, texts: tuple[str, ...]
) -> dict[str, int]:
    pairs = [text.partition("=") for text in texts]
    if not all(sign for _, sign, _ in pairs):
        raise InputError("--input takes NAME=NUMBER")
    bits = 0
    if any(len(text) >= FEWEST_TELLING_BITS // 4 for *_parts, text in pairs):  # as in a job
        bits = load_curve((context.params.get("curve") or [FORMULAS_CURVE])[0]).bits
    return {name: parse_number(text, name, bits=bits) for name, _, text in pairs}


def picture_format(picture: Path) -> str:
    return picture.suffix.lower()[1:]


def _drawable(_: click.Context, __: click.Parameter, picture: Path | None) -> Path | None:
    if picture and picture_format(picture) not in ("svg", "png"):
        raise InputError(f"the picture must be an .svg or .png file, not {picture.name}")
    return picture


def picture_option(usual_name: str) -> Callable[[Command], Command]:
    return click.option(
        "--picture",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_drawable,
        help=f"An .svg or .png file. Default: build/C/{usual_name}.",
    )


design_option = click.option(
    "--design",
    type=click.Choice(list(DESIGNS), case_sensitive=False),
    default=FAST.name,
    show_default=True,
    is_eager=True,  # other options' limits depend on it
)
memory_option = click.option(
    "--memory", multiple=True, metavar="NAME=WORDS", help=f"Enlarge one of {', '.join(GROWABLE)}."
)
formula_option = click.option(
    "--formula",
    multiple=True,
    callback=listed_formulas,
    metavar="FILE[:NAME]",
    help="Formulas of your own, beside any --ops. Repeat it for several files.",
)
ops_option = single_option(
    "--ops", metavar="LIST", help="The operations in the image, with commas."
)
shape_options = _stacked(
    design_option,
    click.option(
        "--rowers",
        type=int,
        metavar="N",
        help="Default: the smallest shipped core that fits. The small design has 1, 2 or 4.",
    ),
    click.option("--width", type=int, metavar="R", help="Bits of a Rower."),
    click.option("--radix", type=int, metavar="R", help="Product bits a cycle, in a normal basis."),
    click.option(
        "--table-words", type=int, metavar="N", help="Table memory of each Rower; 0 leaves it out."
    ),
    click.option(
        "--moduli",
        metavar="FILE|random[:SEED]",
        callback=_repeatable_moduli,
        help="A file with your own bases. The small design can also draw them.",
    ),
    memory_option,
    click.option("--key-slots", type=int, metavar="N", help="Private keys that the core holds."),
    click.option("--locked", is_flag=True, help="A core whose image can never be written."),
    click.option("--unchecked", is_flag=True, help="A smaller core that notices no flipped bit."),
)

prefix_option = single_option(
    "--prefix", metavar="NAME", help="Starts the name of every module and memory file."
)
slot_option = click.option(
    "--slot", "in_slot", is_flag=True, help="Hold the key in a slot, of a core with --key-slots."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
input_option = click.option(
    "--input",
    "given",
    multiple=True,
    metavar="NAME=NUMBER",
    callback=_given_inputs,
    help="Fix an input.",
)
port_option = single_option(
    "--port", metavar="DEVICE", help="The serial port of a board, in the simulator's place."
)
force_option = click.option(
    "--force", is_flag=True, help="Also replace files that you wrote or edited."
)


def vcd_option(command: Command) -> Command:
    """Passes `vcd` to the command."""

    @click.option(
        "--vcd",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write a waveform: FST if the name ends in .fst, and else VCD.",
    )
    @click.option("--vcd-cycles", metavar="A..B", help="Only these cycles of each job.")
    @wraps(command)
    def with_waveform(vcd: Path | None, vcd_cycles: str | None, **options: Any) -> None:
        window = None if vcd_cycles is None else cycle_span(vcd_cycles, "--vcd-cycles")
        if vcd:
            check_waveform(vcd)
        elif window:
            raise InputError("--vcd-cycles needs a file: give --vcd too")
        command(vcd=vcd and Waveform(vcd, window), **options)

    return with_waveform


def sim_option(default: Sim | None = Sim.VERILATOR) -> Callable[[Command], Command]:
    return click.option(
        "--sim",
        type=click.Choice([sim.value for sim in Sim], case_sensitive=False),
        default=default and default.value,
        help=f"Default: {default or 'bluesim where bsc is present, else verilator'}.",
    )


def available_simulators() -> list[Sim]:
    """Bluesim last. Says so if it is missing."""
    if tools.find("bsc"):
        return [Sim.VERILATOR, Sim.BLUESIM]
    note(f"Bluesim was left out, as bsc is not installed: {tools.HOW_TO_GET['bsc']}")
    return [Sim.VERILATOR]


_CURVE_HELP = "A name, a file, or FILE:NAME."


def chosen_op(op: str | None, names: Sequence[str]) -> str:
    """That of --op, whatever its case, or else the first."""
    wanted = (names[0] if op is None else op).strip().lower()
    if not (name := next((each for each in names if each.lower() == wanted), None)):
        raise InputError(f"--op must be one of {', '.join(names)}, not {op!r}")
    return name


def curves_or_default(
    curves: tuple[str, ...], formula: Sequence[str] | None, rsa: int | None = None
) -> tuple[str, ...]:
    """A formula may ignore its curve, and so needs none. Nor does RSA."""
    if not curves and not formula and rsa is None:
        raise click.MissingParameter(param_hint="'--curve'", param_type="option")
    return curves or (FORMULAS_CURVE,) * bool(formula)


def _with_recipe(command: Command, *own_options: Callable[[Command], Command]) -> Command:
    @_stacked(*own_options)
    @shape_options
    @click.option("--rsa", type=int, metavar="BITS", help="Add RSA, for moduli up to this size.")
    @ops_option
    @click.option(
        "--ladder", type=click.Path(path_type=Path), help="A file with another ladder step."
    )
    @wraps(command)
    def with_recipe(curve: tuple[str, ...], **options: Any) -> None:
        given = {part.name: options.pop(part.name, None) for part in fields(Recipe)[1:]}
        curves = curves_or_default(curve, given["formula"], given["rsa"])
        command(recipe=Recipe(curves, **given), **options)

    return with_recipe


def recipe_options(command: Command) -> Command:
    """Passes `recipe` to the command."""
    return _with_recipe(command, curve_option(help=_CURVE_HELP))


def formula_or_recipe_options(command: Command) -> Command:
    """The same, for a command that also takes a formula."""
    return _with_recipe(command, curve_option(help=_CURVE_HELP), formula_option)


def system_options(command: Command) -> Command:
    """The same, for a command that can serve several curves with one core."""
    text = f"{_CURVE_HELP} Repeat it for several in one core."
    return _with_recipe(command, curve_option(True, help=text), prefix_option, formula_option)
