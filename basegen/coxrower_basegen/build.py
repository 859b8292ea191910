"""From a curve to a build: its shape, its operations, and their image."""

import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from coxrower_basegen.compiler import passes
from coxrower_basegen.compiler.arithmetic import RangeOverflowError
from coxrower_basegen.compiler.tasks import Program
from coxrower_basegen.core_choice import CoreChoice, choose_core
from coxrower_basegen.curves import AnyCurve, Curve, load_curve, safe_name
from coxrower_basegen.errors import InputError
from coxrower_basegen.image import Image
from coxrower_basegen.language.arguments import expect, expect_function
from coxrower_basegen.language.binary import Number, words_for
from coxrower_basegen.language.blame import ArgumentError, FormulaError, users_line
from coxrower_basegen.language.field import Element, Field
from coxrower_basegen.language.formula import Formula, Traced
from coxrower_basegen.machine.description import Machine, address_bits
from coxrower_basegen.machine.entries import IDENTIFY, IDENTIFY_WORDS, Entry
from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.registers import MOST_CURVES
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.operations import catalogue
from coxrower_basegen.operations.parts.ladder_step import XZ, Step
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.progress import note
from coxrower_basegen.sizing import ShapeTooSmallError, choose_shape
from coxrower_basegen.user_files import load_function

CurveLike = AnyCurve | str | os.PathLike[str]
LadderLike = Step | str | os.PathLike[str]

_USUAL_CODE_WORDS = 4096


@dataclass(frozen=True)
class Build:
    curve: AnyCurve
    ops: tuple[str, ...]
    compiled: passes.Compiled = field(repr=False)
    operand_words: int
    tag: int  # a checksum of curve and operations, which `identify` reports
    code_words: int  # these two are the depths of the memories in this build's Verilog
    table_words: int
    checked: bool = True  # whether that Verilog notices flipped bits
    locked: bool = False  # whether its preloaded image is locked for good
    prefix: str | None = None  # of its modules and memory files, in place of the usual names
    others: tuple["Build", ...] = ()  # the curves after the first; the fields above are the first's

    @property
    def members(self) -> tuple["Build", ...]:
        """A build for each curve alone, in the order of their numbers."""
        return (replace(self, others=()), *self.others) if self.others else (self,)

    @property
    def curves(self) -> tuple[AnyCurve, ...]:
        return tuple(member.curve for member in self.members)

    @property
    def image(self) -> Image:
        return replace(self.compiled.image, others=tuple(other.image for other in self.others))

    @property
    def shape(self) -> AnyShape:
        return self.compiled.image.shape


def _identify(curve: AnyCurve, entries: Iterable[Entry], words: int, tag: int) -> Traced:
    order = curve.prime_order or 0
    facts = {
        "tag": tag,
        "operand_words": words,
        "field_bits": curve.field_bits,
        "order_bits": order.bit_length(),
        "entries": sum(1 << entry.number for entry in (*entries, IDENTIFY)),
        "order": order,
    }
    packed = sum(facts[name] << 32 * index for index, name in enumerate(IDENTIFY_WORDS))
    formula = Formula()
    bits = 32 * (len(IDENTIFY_WORDS) - 1) + order.bit_length()
    formula.output("identity", Number.constant(packed, bits))
    return formula.finish()


def as_curve(curve: CurveLike) -> AnyCurve:
    expect(curve, AnyCurve | str | os.PathLike, "curve", "a Curve, a curve's name or a file's")
    return load_curve(curve) if isinstance(curve, str | os.PathLike) else curve


def _as_step(ladder: LadderLike) -> Step:
    parameters = "a, b, x, p, q"
    if isinstance(ladder, str | os.PathLike):
        function, origin = load_function(Path(ladder), "step", parameters), os.fspath(ladder)
    else:
        expect_function(ladder, "ladder", parameters)
        function, origin = ladder, str(users_line())

    def step(*arguments: Any) -> tuple[XZ, XZ]:
        match function(*arguments):
            case (Element() as x1, Element() as z1), (Element() as x2, Element() as z2):
                return (x1, z1), (x2, z2)
        raise InputError(
            f"{origin}: step must return two pairs of elements, (X, Z) of 2P and of P + Q"
        )

    return step


@dataclass(frozen=True)
class Workload:
    """The formulas of one image, before there is a shape for them."""

    curve: AnyCurve
    formulas: Mapping[Entry, Traced]
    operand_words: int
    fields: frozenset[Field]

    @property
    def ops(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.op for entry in self.formulas))

    @property
    def tag(self) -> int:
        parameters = [value for value in astuple(self.curve) if not isinstance(value, str)]
        return zlib.crc32(repr((parameters, self.ops)).encode())

    def proven(self, shape: AnyShape) -> Program:
        identify = _identify(self.curve, self.formulas, self.operand_words, self.tag)
        return passes.proven({IDENTIFY: identify, **self.formulas}, shape, self.operand_words)

    def built(self, core: CoreChoice, shape: AnyShape, program: Program) -> Build:
        compiled = passes.finish(program, shape, core.usable_table_words)
        if compiled.image.version > core.image_version:
            raise InputError(f"an image of version {core.image_version} cannot gather digits")
        usual = min(_USUAL_CODE_WORDS, shape.machine.memories.code)
        tables = min(core.table_words, shape.machine.most_table_words)
        depths = max(usual, 1 << address_bits(compiled.image.code_words)), tables
        return Build(
            self.curve,
            self.ops,
            compiled,
            self.operand_words,
            self.tag,
            *depths,
            core.checked,
            core.locked,
            core.prefix,
        )


def _binary_shape(fields: Iterable[Field], core: CoreChoice) -> FieldShape | None:
    """None for prime fields, of which a core takes any number."""
    first, *others = sorted({each.binary for each in fields} or {None}, key=str, reverse=True)
    if others:
        names = " and ".join(sorted(str(each or "a prime field") for each in (first, others[0])))
        raise InputError(f"{names} cannot share a core: a binary field's datapath is its own")
    if first:
        return core.field_shape(first)
    core.require_no_radix()
    return None


def machine_for(fields: Iterable[Field], core: CoreChoice) -> Machine:
    shape = _binary_shape(fields, core)
    return shape.machine if shape else core.machine


def fitted(workloads: Sequence[Workload], core: CoreChoice) -> tuple[AnyShape, list[Program]]:
    """The smallest shape that suits them all."""

    def proven(shape: AnyShape) -> list[Program]:
        return [workload.proven(shape) for workload in workloads]

    fields = [each for workload in workloads for each in workload.fields]
    if shape := _binary_shape(fields, core):
        return shape, proven(shape)
    bits = max((each.bits for each in fields), default=1)
    return choose_shape(core.machine, core.rowers, core.width, bits, proven)


def _workload(setting: Setting[Any], ops: tuple[str, ...]) -> Workload:
    curve = setting.curve
    words = words_for(max(curve.bits, curve.scalar_bits))
    entries = (entry for entry in catalogue.ENTRY.values() if entry.op in ops)
    formulas = {entry: catalogue.trace_entry(entry, setting, words) for entry in entries}
    return Workload(curve, formulas, words, frozenset({Field(curve.field)}))


def _build_curves(wanted: Mapping[Setting[Any], tuple[str, ...]], core: CoreChoice) -> list[Build]:
    """Tables never make the shape larger."""
    plain = [_workload(replace(setting, table_words=0), ops) for setting, ops in wanted.items()]
    shape, programs = fitted(plain, core)
    return [_build_curve(*each, shape, core) for each in zip(wanted, plain, programs, strict=True)]


def _build_curve(
    setting: Setting[Any],
    without_tables: Workload,
    program: Program,
    shape: AnyShape,
    core: CoreChoice,
) -> Build:
    """Tables never crowd out an operation."""
    if any(catalogue.OPERATIONS[op].comb(setting) for op in without_tables.ops):
        with_tables = _workload(setting, without_tables.ops)
        try:
            return with_tables.built(core, shape, with_tables.proven(shape))
        except RangeOverflowError:
            note(f"the comb is left out: its ranges need a larger core than {shape}")
        except FormulaError as error:
            note(f"the comb is left out ({error.cause}): pick fewer --ops to have it")
    return without_tables.built(core, shape, program)


def _as_curves(given: CurveLike | Sequence[CurveLike], core: CoreChoice) -> list[AnyCurve]:
    listed: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if not 1 <= len(listed) <= MOST_CURVES:
        raise InputError(f"a core takes from 1 to {MOST_CURVES} curves, not {len(listed)}")
    if len(listed) > 1 and core.image_version < 3:
        raise InputError(f"an image of version {core.image_version} holds only one curve")
    curves: dict[str, AnyCurve] = {}
    for curve in map(as_curve, listed):
        if (name := safe_name(curve.name).upper()) in curves:  # as the C header spells it
            raise InputError(f"each curve needs a name of its own, and {curve.name!r} comes twice")
        curves[name] = curve
    return list(curves.values())


def generate(
    curve: CurveLike | Sequence[CurveLike],
    *,
    design: str | Machine = "fast",
    rowers: int | None = None,
    width: int | None = None,
    ops: str | Iterable[str] | None = None,
    ladder: LadderLike | None = None,
    table_words: int | None = None,
    image_version: int | None = None,
    locked: bool = False,
    checked: bool = True,
    prefix: str | None = None,
    radix: int | None = None,
) -> Build:
    """Picks the bases, and compiles the operations. A list of curves gives one core for them all.
    `ladder` replaces the ladder's step."""
    core = choose_core(
        design, rowers, width, table_words, image_version, locked, checked, prefix, radix
    )
    curves = _as_curves(curve, core)
    if ladder is not None and not any(isinstance(each, Curve) for each in curves):
        name = curves[0].name
        raise InputError(f"only a short Weierstrass curve takes another ladder, not {name!r}")
    step = None if ladder is None else _as_step(ladder)
    machine = machine_for((Field(each.field) for each in curves), core)
    settings = (Setting(each, machine, core.usable_table_words, step) for each in curves)
    try:
        wanted = dict(zip(settings, catalogue.share_ops(curves, ops), strict=True))
        first, *others = _build_curves(wanted, core)
    except FormulaError as error:
        if step or isinstance(error, ArgumentError):
            raise
        # No line of the user's is at fault, so say what they can change.
        if isinstance(error, ShapeTooSmallError):
            raise InputError(error.advice) from None
        raise InputError(f"{error.cause}: pick fewer --ops") from None
    code_words = max(member.code_words for member in (first, *others))
    build = replace(first, code_words=code_words, others=tuple(others))
    if ops is None:
        return build
    # Whoever picks the operations gets memories that are just large enough.
    image = build.image
    tables = image.table_words if table_words is None else build.table_words
    return replace(build, code_words=1 << address_bits(image.code_words), table_words=tables)
