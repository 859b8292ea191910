"""Formulas of the user's own: compiling them, running them, and what they should give."""

import io
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from coxrower.host.core import Core
from coxrower.host.driver import Reply
from coxrower_basegen.build import Build, CurveLike, Workload, as_curve, fitted, machine_for
from coxrower_basegen.core_choice import choose_core
from coxrower_basegen.errors import InputError
from coxrower_basegen.language.arguments import as_integer, expect, expect_function
from coxrower_basegen.language.binary import words_for
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.field import Element, Field
from coxrower_basegen.language.formula import Formula, Traced, trace
from coxrower_basegen.language.graph import Node, Op, reachable
from coxrower_basegen.machine.description import Machine, Memories
from coxrower_basegen.machine.entries import FORMULA
from coxrower_basegen.model import check_run
from coxrower_reference.evaluation import evaluate

MAX_MISMATCHES = 100  # a comparison stops there
_EXTREMES = (0, 1, -1)


def _fields_of(roots: Iterable[Node]) -> frozenset[Field]:
    nodes = reachable(roots)
    bodies = {node.body for node in nodes if node.op is Op.CALL and node.body}
    own = frozenset(node.field for node in nodes if isinstance(node, Element))
    return own.union(*(_fields_of(body.results) for body in bodies))


def _operand_words(traced: Traced, sizes: Memories) -> int:
    """Every input and output takes as many words as the longest."""
    inputs = [port.number for port in traced.inputs.values()]
    outputs = [port.number for port in traced.outputs.values()]
    longest = max(inputs + outputs, key=lambda number: number.bits)
    words = words_for(longest.bits)
    for name, numbers, room in (
        ("inputs", inputs, sizes.work),
        ("outputs", outputs, sizes.results),
    ):
        if len(numbers) * words > room:
            raise FormulaError(
                f"out of memory for {name}: each takes the {words} words of the longest input or "
                f"output, and there are {room}",
                max(numbers[room // words], longest, key=lambda number: number.serial).source,
            )
    return words


@dataclass(frozen=True)
class Comparison:
    passed: int
    mismatches: list[dict[str, object]]
    inputs: dict[str, int]  # of the last run
    reply: Reply


@dataclass(frozen=True)
class CustomFormula:
    """A compiled formula. `Core(formula.build)` starts a core that can run it."""

    build: Build
    traced: Traced = field(repr=False)
    function: Callable[[Formula], object]

    def run(self, core: Core, inputs: Mapping[str, int]) -> Reply:
        """The reply's `outputs` are in the order of the formula's."""
        expect(core, Core, "core", "a Core")
        if core.build.image != self.build.image:
            raise ArgumentError("the core holds another image: call core.load(formula.build)")
        core.start("formula", self._operands(inputs))
        return core.finish("formula", len(self.traced.outputs))

    def expected(self, inputs: Mapping[str, int]) -> tuple[int, dict[str, int]]:
        """The outcome bits and the outputs, from running the function itself on Sage's values."""
        with redirect_stdout(io.StringIO()):  # what it prints was seen when it was compiled
            return evaluate(self.function, self._operands(inputs))

    def _operands(self, inputs: Mapping[str, int]) -> list[int]:
        self.check_inputs(inputs)
        if missing := [name for name in self.traced.inputs if name not in inputs]:
            raise InputError(f"the input {missing[0]} is missing")
        return [int(inputs[name]) for name in self.traced.inputs]

    def check_inputs(self, inputs: Mapping[str, int]) -> None:
        expect(inputs, Mapping, "inputs", "a dictionary")
        for name, value in inputs.items():
            if name not in self.traced.inputs:
                known = ", ".join(map(str, self.traced.inputs))
                raise InputError(f"the formula has no input {name!r}, only {known}")
            limit = self.traced.inputs[name].limit
            if not 0 <= as_integer(value, f"the input {name}") < limit:
                raise InputError(f"the input {name} must be from 0 to {limit - 1:#x}")

    def trial_inputs(self, count: int, seed: int) -> Iterator[dict[str, int]]:
        """All zeros, all ones and all maxima; then `count` random sets."""
        limits, chance = (
            {name: i.limit for name, i in self.traced.inputs.items()},
            random.Random(seed),
        )
        for extreme in _EXTREMES:
            yield {name: extreme % limit for name, limit in limits.items()}
        for _ in range(count):
            yield {name: chance.randrange(limit) for name, limit in limits.items()}

    def compare(
        self,
        core: Core,
        fixed: Mapping[str, int],
        count: int,
        seed: int,
        progress: Callable[[int, int], None],
    ) -> Comparison:
        """Runs the trial inputs, with some of them `fixed`, on the core and in Sage."""
        total = 1 if fixed.keys() == self.traced.inputs.keys() else count + len(_EXTREMES)
        mismatches: list[dict[str, object]] = []
        for done, trial in enumerate(islice(self.trial_inputs(count, seed), total), 1):
            inputs = trial | dict(fixed)
            if done == min(total, len(_EXTREMES)):  # the maxima come nearest to the proved bounds
                check_run(self.build, "formula", self._operands(inputs))
            reply = self.run(core, inputs)
            got = reply.outcome, dict(zip(self.traced.outputs, reply.outputs, strict=True))
            if got != (wanted := self.expected(inputs)):
                mismatches.append({"inputs": inputs, "expected": wanted, "got": got})
            progress(done, total)
            if len(mismatches) == MAX_MISMATCHES:
                break
        return Comparison(done - len(mismatches), mismatches, inputs, reply)


def compile_formula(
    function: Callable[[Formula, Any], None],
    curve: CurveLike = "brainpool256",
    *,
    design: str | Machine = "fast",
    rowers: int | None = None,
    width: int | None = None,
    table_words: int | None = None,
    image_version: int | None = None,
    locked: bool = False,
    checked: bool = True,
    prefix: str | None = None,
    radix: int | None = None,
) -> CustomFormula:
    """Compiles `function(formula, curve)`, which is free to ignore the curve."""
    expect_function(function, "a formula", "f, curve")
    curve = as_curve(curve)
    core = choose_core(
        design, rowers, width, table_words, image_version, locked, checked, prefix, radix
    )

    def on_curve(formula: Formula) -> None:
        function(formula, curve)

    traced = trace(on_curve)
    if not traced.outputs:
        raise InputError("the formula has no output: call f.output(name, value)")
    fields = _fields_of(traced.roots)
    words = _operand_words(traced, machine_for(fields, core).memories)
    workload = Workload(curve, {FORMULA: traced}, words, fields)
    shape, [program] = fitted([workload], core)
    return CustomFormula(workload.built(core, shape, program), traced, on_curve)
