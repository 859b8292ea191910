"""From curves and options to a build."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, cast

from coxrower_basegen.build import Build
from coxrower_basegen.build.capacity import Room
from coxrower_basegen.build.core_choice import CoreChoice, choose_core
from coxrower_basegen.build.key_kinds import key_kind, with_slots
from coxrower_basegen.build.named_formulas import FormulaLike, Function, named_formulas
from coxrower_basegen.build.sizing import ShapeTooSmallError
from coxrower_basegen.build.user_files import load_function
from coxrower_basegen.build.user_formula import UserFormula
from coxrower_basegen.build.workload import Workload, fitted, machine_for
from coxrower_basegen.compiler.ir.program import Program
from coxrower_basegen.compiler.lower.arithmetic import RangeOverflowError
from coxrower_basegen.compiler.shortage import ShortageError
from coxrower_basegen.curves import AnyCurve, Curve, RsaSize, load_curve, safe_name
from coxrower_basegen.curves.rsa import rsa_sizes
from coxrower_basegen.image.own_moduli import ModuliLike
from coxrower_basegen.language.arguments import as_integer, expect, expect_function
from coxrower_basegen.language.binary import words_for
from coxrower_basegen.language.blame import ArgumentError, FormulaError, users_line
from coxrower_basegen.language.field import Element, Field
from coxrower_basegen.language.limbs import Limbs
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.entries import numbered
from coxrower_basegen.machine.growth import doublings
from coxrower_basegen.machine.registers import MOST_CURVES
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.operations import catalogue
from coxrower_basegen.operations.parts.ladder_step import XZ, Step
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import Operation
from coxrower_basegen.support.errors import InputError, UnfitError
from coxrower_basegen.support.progress import note
from coxrower_basegen.support.sage_values import is_sage

CurveLike = AnyCurve | str | os.PathLike[str]
LadderLike = Step | str | os.PathLike[str]


def as_curve(curve: CurveLike) -> AnyCurve:
    if isinstance(curve, str | os.PathLike) or is_sage(curve):
        return load_curve(cast(str, curve))
    expect(curve, AnyCurve, "curve", "a Curve, a curve's name or a file's")
    return curve


def _as_step(ladder: LadderLike) -> Step:
    parameters = "a, b, x, p, q"
    if isinstance(ladder, str | os.PathLike):
        function, origin = load_function(Path(ladder), "step", parameters), os.fspath(ladder)
    else:
        expect_function(ladder, "ladder", parameters)
        function, origin = ladder, str(users_line())

    @wraps(function)
    def step(*arguments: Any) -> tuple[XZ, XZ]:
        match function(*arguments):
            case (Element() as x1, Element() as z1), (Element() as x2, Element() as z2):
                return (x1, z1), (x2, z2)
        raise InputError(
            f"{origin}: step must return two pairs of elements, (X, Z) of 2P and of P + Q"
        )

    return step


def _field_of(curve: AnyCurve, core: CoreChoice) -> Field:
    return Limbs(core.ring_radix) if isinstance(curve, RsaSize) else Field(curve.field)


@dataclass(frozen=True)
class _Plan:
    """What one curve is to have."""

    setting: Setting[Any]
    built_in: Sequence[Operation]
    own: Sequence[UserFormula]

    def changed(self, **settings: int) -> "_Plan":
        return replace(self, setting=replace(self.setting, **settings))  # type: ignore[arg-type]

    def workload(self, core: CoreChoice) -> Workload:
        """Without built-in operations, the formulas alone decide the fields and the operands."""
        setting = self.setting
        curve, fields = setting.curve, {each for op in self.own for each in op.traced.fields}
        if self.built_in:
            fields.add(_field_of(curve, core))
            words = words_for(max(curve.bits, curve.scalar_bits))
        else:
            words = words_for(max(op.longest.bits for op in self.own))
        for op in self.own:
            op.require_room(machine_for(fields, core), words)
        operations = {op.name: op for op in (*self.built_in, *self.own)}
        traced = {
            e: t for op in operations.values() for e, t in op.formulas(setting, words).items()
        }
        formulas = dict(zip(numbered(traced), traced.values(), strict=True))
        return Workload(curve, operations, formulas, words, frozenset(fields))


def _build_curves(plans: Sequence[_Plan], core: CoreChoice) -> list[Build]:
    """The shape is chosen without the comb's tables, so that they never make it larger."""
    plain = [plan.changed(table_words=0).workload(core) for plan in plans]
    together = zip(plans, plain, fitted(plain, core), strict=True)
    return [_build_curve(plan, workload, *fit, core) for plan, workload, fit in together]


def _build_curve(
    plan: _Plan,
    without_tables: Workload,
    shape: AnyShape,
    program: Program,
    core: CoreChoice,
) -> Build:
    """With the comb's tables, unless they would crowd out an operation."""
    if any(op.comb(plan.setting) for op in (*plan.built_in, *plan.own)):
        with_tables = plan.workload(core)
        try:
            return _within_memories(plan, with_tables, with_tables.proven(shape), shape, core)
        except RangeOverflowError:
            note(f"the comb is left out: its ranges need a larger core than {shape}")
        except FormulaError as error:
            note(f"the comb is left out ({error.cause}): pick fewer --ops to have it")
    return _within_memories(plan.changed(table_words=0), without_tables, program, shape, core)


def _within_memories(
    plan: _Plan, workload: Workload, program: Program, shape: AnyShape, core: CoreChoice
) -> Build:
    """The ladders that only make blinding quicker give way, one by one, until the image fits."""
    try:
        return workload.built(core, shape, program)
    except FormulaError:
        spare = plan.setting.spare_ladders
        if not (spare and any(op.is_blinded for op in plan.built_in)):
            raise
    plan = plan.changed(spare_ladders=spare - 1)
    workload = plan.workload(core)
    return _within_memories(plan, workload, workload.proven(shape), shape, core)


def _as_curves(
    given: CurveLike | Sequence[CurveLike] | None, rsa: int | None, ops: Sequence[str] | None
) -> list[AnyCurve]:
    own: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    own = () if given is None and rsa is not None else own
    sizes = [] if rsa is None else rsa_sizes(as_integer(rsa, "rsa"), MOST_CURVES - len(own))
    if ops is not None and not catalogue.wants_private_rsa(ops):
        sizes = [size for size in sizes if not size.is_unbalanced]
    if not 1 <= len(listed := [*own, *sizes]) <= MOST_CURVES:
        among = f", of which --rsa takes {len(sizes)}" * bool(sizes)
        raise InputError(f"a core takes from 1 to {MOST_CURVES} curves, not {len(listed)}{among}")
    curves: dict[str, AnyCurve] = {}
    for curve in map(as_curve, listed):
        if (name := safe_name(curve.name).upper()) in curves:  # as the C header spells it
            hint = "; from_sage takes a name" * any(map(is_sage, listed))
            raise InputError(
                f"each curve needs a name of its own, and {curve.name!r} comes twice{hint}"
            )
        curves[name] = curve
    return list(curves.values())


def _machine_alone(curve: AnyCurve, core: CoreChoice) -> Machine:
    """For a formula with no operation beside it, which is free to ignore its curve's field."""
    with suppress(InputError):
        return machine_for([_field_of(curve, core)], core)
    return core.machine


def _plans(
    curves: Sequence[AnyCurve],
    core: CoreChoice,
    ops: Sequence[str] | None,
    step: Step | None,
    functions: Mapping[str, Function],
) -> Iterator[_Plan]:
    if functions and ops is None:
        machine = _machine_alone(curves[0], core)
        shares = [catalogue.ops_of(each) if isinstance(each, RsaSize) else () for each in curves]
    else:
        machine = machine_for((_field_of(each, core) for each in curves), core)
        shares = catalogue.share_ops(curves, ops, machine)
    radix = core.ring_radix if functions or core.rsa_bits else 1  # it picks moduli
    for curve, share in zip(curves, shares, strict=True):
        its_own = () if isinstance(curve, RsaSize) else functions.items()
        has_slots = bool(core.key_slots and key_kind(curve))
        setting = Setting(curve, machine, core.table_words, step, has_slots=has_slots, radix=radix)
        own = [UserFormula.of(*each, setting) for each in its_own]
        names = with_slots(curve, share, own, are_named=ops is not None) if has_slots else share
        yield _Plan(setting, [catalogue.OPERATIONS[name] for name in names], own)


def _built_in_builds(
    curves: Sequence[AnyCurve], core: CoreChoice, ops: Sequence[str] | None
) -> list[Build]:
    """The longest primes can outgrow a memory for data. It doubles, unless its size was given."""
    given = core.memories
    while True:
        try:
            return _build_curves(list(_plans(curves, core, ops, None, {})), core)
        except ShortageError as error:
            if not error.larger or error.larger.keys() & given.keys():
                raise
            [(memory, words)] = error.larger.items()
        note(f"the operations need a larger core: taking --memory {memory}={words}")
        core = replace(core, memories={**core.memories, memory: words})


def _joined(
    builds: Sequence[Build], core: CoreChoice, *, picks_ops: bool, picks_tables: bool
) -> Build:
    """One build for all curves. A memory whose size was asked for has it for each of them."""
    first, *others = builds
    machine = first.shape.machine
    picks_code = "code" in core.memories or doublings(core.design.growth, "code")
    keeps_tables = picks_tables or not (picks_ops or others)
    room = Room(
        is_tight=picks_ops,
        code_words=machine.memories.code if picks_code else 0,
        table_words=min(core.table_words, machine.most_table_words) if keeps_tables else 0,
    )
    return replace(first, others=tuple(others), room=room)


def generate(
    curve: CurveLike | Sequence[CurveLike] | None = None,
    *,
    design: str | Machine = "fast",
    rowers: int | None = None,
    width: int | None = None,
    ops: str | Iterable[str] | None = None,
    ladder: LadderLike | None = None,
    table_words: int | None = None,
    locked: bool = False,
    checked: bool = True,
    prefix: str | None = None,
    radix: int | None = None,
    memories: Mapping[str, int] | None = None,
    moduli: ModuliLike | None = None,
    formula: FormulaLike | None = None,
    key_slots: int | None = None,
    rsa: int | None = None,
) -> Build:
    """Picks the bases, and compiles the operations. A list of curves gives one core for them all.
    `ladder` replaces the ladder's step. `formula` gives one or several, alone or beside `ops`.
    `rsa` adds RSA, for moduli of up to so many bits."""
    ops = None if ops is None else catalogue.wanted_ops(ops)
    curves = _as_curves(curve, rsa, ops)
    sizes = [each for each in curves if isinstance(each, RsaSize)]
    core = choose_core(
        design,
        rowers=rowers,
        width=width,
        table_words=table_words,
        locked=locked,
        checked=checked,
        prefix=prefix,
        radix=radix,
        memories=memories,
        moduli=moduli,
        key_slots=key_slots,
        rsa_bits=max((size.bits for size in sizes), default=0),
    )
    if ladder is not None and not any(isinstance(each, Curve) for each in curves):
        name = curves[0].name
        raise InputError(f"only a short Weierstrass curve takes another ladder, not {name!r}")
    step = None if ladder is None else _as_step(ladder)
    functions = {} if formula is None else named_formulas(formula)
    if functions and sizes == curves:
        raise InputError("a formula goes with a curve, and not with RSA alone: name any curve")
    if step and functions and ops is None:
        raise InputError("--ladder is for the built-in operations: name some with --ops")
    try:
        if step or functions:
            builds = _build_curves(list(_plans(curves, core, ops, step, functions)), core)
        else:
            builds = _built_in_builds(curves, core, ops)
    except FormulaError as error:
        if step or functions or isinstance(error, ArgumentError):
            raise
        # No line of the user's is at fault, so say what they can change.
        if isinstance(error, ShapeTooSmallError):
            raise UnfitError(error.advice) from None
        raise UnfitError(f"{error.cause}, or pick fewer --ops") from None
    if core.key_slots and not any(each.permits for each in builds):
        raise InputError(
            "--key-slots needs an operation on a private key: ECDSA or ECDH on a curve with a "
            "generator of prime order, EdDSA, or X25519 or X448"
        )
    return _joined(builds, core, picks_ops=ops is not None, picks_tables=table_words is not None)
