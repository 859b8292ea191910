"""The formulas of one curve, and the shape that they fit."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import cached_property

from coxrower_basegen.build import Build
from coxrower_basegen.build.core_choice import CoreChoice
from coxrower_basegen.build.identify import identify, identity
from coxrower_basegen.build.sizing import Widest, choose_bases, choose_shape, prove_own_shape
from coxrower_basegen.build.user_formula import UserFormula
from coxrower_basegen.compiler import passes
from coxrower_basegen.compiler.ir.program import Program
from coxrower_basegen.curves import AnyCurve
from coxrower_basegen.language.field import Field
from coxrower_basegen.language.formula import Traced
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.entries import IDENTIFY, Entry
from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.growth import remedy
from coxrower_basegen.machine.multiplexed import MODULI_LIMITS
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.operations.record import Operation
from coxrower_basegen.support.errors import InputError, UnfitError
from coxrower_basegen.validate.verdicts import require_valid


@dataclass(frozen=True)
class Workload:
    """The formulas of one image, before there is a shape for them."""

    curve: AnyCurve
    operations: Mapping[str, Operation]
    formulas: Mapping[Entry, Traced]  # of those, under the image's numbers
    operand_words: int
    fields: frozenset[Field]  # that decide the shape

    @cached_property
    def tag(self) -> int:
        """A built-in operation's name says what it computes, and a user's does not."""
        parameters = [value for value in astuple(self.curve) if not isinstance(value, str)]
        own = (op.traced.checksum for op in self.operations.values() if isinstance(op, UserFormula))
        keyed = (entry.name for entry in self.formulas if entry.permit)
        return zlib.crc32(repr((parameters, tuple(self.operations), *own, *keyed)).encode())

    @property
    def primes(self) -> tuple[int, ...]:
        used = (each for traced in self.formulas.values() for each in traced.fields)
        primes = {each.modulus for each in (*self.fields, *used) if each.is_prime}
        return tuple(sorted(primes, key=lambda prime: (prime != self.curve.field, prime)))

    @cached_property
    def identity(self) -> list[int]:
        return identity(self.curve, self.formulas, self.operand_words, self.tag)

    @cached_property
    def entries(self) -> Mapping[Entry, Traced]:
        return {IDENTIFY: identify(self.identity), **self.formulas}

    def proven(self, shape: AnyShape) -> Program:
        if (words := len(self.identity)) > (room := shape.machine.memories.results):
            raise InputError(
                f"identify needs {words} words to list the operations, and the results have "
                f"{room}: {remedy(shape.machine, 'results', words)}"
            )
        return passes.proven(self.entries, shape, self.operand_words)

    def built(self, core: CoreChoice, shape: AnyShape, program: Program) -> Build:
        compiled = passes.finish(program, shape, core.table_words)
        require_valid(compiled.image, self.entries, self.operand_words, compiled.hints)
        return Build(
            self.curve,
            self.operations,
            {entry.name: entry for entry in self.entries},
            compiled,
            self.operand_words,
            self.tag,
            checked=core.checked,
            locked=core.locked,
            key_slots=core.key_slots,
            prefix=core.prefix,
            primes=self.primes,
        )


def _binary_shape(fields: Iterable[Field], core: CoreChoice) -> FieldShape | None:
    """None for prime fields, of which a core takes any number."""
    kinds = {each.binary for each in fields}
    if len(kinds) > 1:
        names = " and ".join(sorted(str(each or "a prime field") for each in kinds))
        raise InputError(f"{names} cannot share a core: a binary field's datapath is its own")
    if binary := next(iter(kinds), None):
        return core.field_shape(binary)
    core.require_no_radix()
    return None


def machine_for(fields: Iterable[Field], core: CoreChoice) -> Machine:
    shape = _binary_shape(fields, core)
    return shape.machine if shape else core.machine


def _each_with_its_bases(
    workloads: Sequence[Workload], core: CoreChoice
) -> list[tuple[AnyShape, Program]]:
    def on(machine: Machine) -> list[tuple[AnyShape, Program]]:
        return [
            choose_bases(
                machine, core.width, Widest.among(each.fields), each.proven, core.moduli_seed
            )
            for each in workloads
        ]

    with suppress(UnfitError):
        return on(core.machine)
    return on(replace(core.machine, most_moduli=MODULI_LIMITS[-1]))


def fitted(workloads: Sequence[Workload], core: CoreChoice) -> list[tuple[AnyShape, Program]]:
    """For each, the smallest shape that suits them all; or on multiplexed Rowers, that suits it."""

    def proven(shape: AnyShape) -> list[tuple[AnyShape, Program]]:
        return [(shape, workload.proven(shape)) for workload in workloads]

    fields = [each for workload in workloads for each in workload.fields]
    if shape := _binary_shape(fields, core):
        return proven(shape)
    widest = Widest.among(fields)
    if own := core.own_shape:
        return prove_own_shape(own, widest, proven)
    if core.machine.multiplexed_rowers:
        return _each_with_its_bases(workloads, core)
    return choose_shape(core.machine, core.rowers, core.width, widest, proven)[1]
