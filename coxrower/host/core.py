"""A simulated core that answers jobs."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Self

from coxrower.host.driver import Driver, Reply
from coxrower.host.jobs import curve_number, read_job
from coxrower.host.results import Result, refusal, write_result
from coxrower.simulation.executables import Probe
from coxrower.simulation.simulator import Sim, Simulator
from coxrower_basegen.build import Build
from coxrower_basegen.curves import AnyCurve
from coxrower_basegen.curves.from_sage import coordinates_on
from coxrower_basegen.errors import CoxrowerError, InputError
from coxrower_basegen.language.arguments import as_integer, as_path, describe, expect
from coxrower_basegen.language.blame import ArgumentError
from coxrower_basegen.machine.entries import FORMULA
from coxrower_basegen.machine.registers import COMMAND_CURVE_SHIFT, MOST_CURVES
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_basegen.operations.job_fields import Request
from coxrower_basegen.progress import warn
from coxrower_basegen.sage_values import is_sage_element, is_sage_point

_NONE_IS_THE_GENERATOR = (
    "point=None means the generator, but a Product's .point of None means infinity: "
    "pass the Product itself, or leave the point out"
)


class RefusedError(CoxrowerError):
    """A job ended in `invalid_input`, `invalid_point` or `fault`."""

    def __init__(self, result: Result) -> None:
        self.status: str = result["status"]
        super().__init__(": ".join(filter(None, (self.status, result.get("message")))))


@dataclass(frozen=True)
class Product:
    point: tuple[int, int] | None  # None is the point at infinity
    cycles: int


class _Omitted(Enum):
    GENERATOR = "the generator"


def _expect_build(build: Build) -> None:
    expect(build, Build, "build", "what generate() returns, or a compiled formula's .build")


def _as_number(value: Any, name: str) -> Any:
    """Text and Sage's elements are read as in a job."""
    is_read_later = isinstance(value, str | bool) or is_sage_element(value)
    return value if is_read_later else as_integer(value, name)


def _coordinates(point: object) -> dict[str, int | str]:
    match point:
        case (x, y) | (x, y, 1):
            return {"x": _as_number(x, "x"), "y": _as_number(y, "y")}
    raise ArgumentError(f"point must be a pair (x, y) or a Product, not {describe(point)}")


class Core:
    """One simulator process, with a build's image loaded over its bus."""

    def __init__(
        self,
        build: Build,
        sim: str = Sim.VERILATOR,
        *,
        vcd: str | os.PathLike[str] | None = None,
        probe: Probe | None = None,
    ) -> None:
        _expect_build(build)
        expect(sim, str, "sim", "a simulator's name")
        if sim not in tuple(Sim):
            raise InputError(f"the simulator must be {' or '.join(Sim)}, not {sim!r}")
        waveform = None if vcd is None else as_path(vcd, "vcd")
        curves = MOST_CURVES if build.others else 1  # two simulators of a shape serve every build
        bus = Simulator.start(build.shape, Sim(sim), waveform, probe, build.checked, curves)
        self.driver = Driver(bus)
        self.load(build)

    def load(self, build: Build) -> None:
        """Changes the curve of the running core. An image for another shape is refused."""
        _expect_build(build)
        self.driver.load(build.image)
        self.build = build

    @property
    def curve(self) -> AnyCurve:
        return self.build.curve

    @property
    def ops(self) -> tuple[str, ...]:
        return self.build.ops

    def start(self, entry: str, inputs: Sequence[int], curve: int = 0) -> None:
        command = curve << COMMAND_CURVE_SHIFT | ENTRY[entry].number
        self.driver.start(command, inputs, self.build.members[curve].operand_words)

    def finish(self, entry: str, outputs: int = 0, curve: int = 0) -> Reply:
        """Reads so many `outputs`, or by default all of the entry's."""
        own = self.build.members[curve]
        is_formula = entry == FORMULA.name
        names = own.formula.traced.outputs if own.formula and is_formula else ENTRY[entry].outputs
        outputs = outputs or len(names)
        timeout = 2 * own.compiled.scheduled_cycles(entry)
        return self.driver.finish(outputs, own.operand_words, timeout)

    def run(self, job: object) -> Result:
        """A job and its result, as `coxrower run` reads and writes them."""
        try:
            request = read_job(self.build, job)
        except InputError as error:
            return refusal(str(error))
        steps = self.converse(request)
        last, reply = steps[-1]
        cycles = sum(each.cycles for _, each in steps)
        last = replace(last, warning=request.warning)
        return write_result(self.build, last, replace(reply, cycles=cycles))

    def converse(self, request: Request) -> list[tuple[Request, Reply]]:
        """Runs a request, and those that follow from it."""
        self.start(request.entry, request.inputs, request.curve)
        reply = self.finish(request.entry, curve=request.curve)
        if following := request.following(reply.status(), reply.outputs):
            return [(request, reply), *self.converse(replace(following, curve=request.curve))]
        return [(request, reply)]

    def mul(
        self, k: int, point: tuple[int, int] | Product | _Omitted | None = _Omitted.GENERATOR
    ) -> Product:
        """k times a pair, an earlier product, a point of Sage's, or the generator."""
        job = {"op": "mul", "k": _as_number(k, "k")}
        if is_sage_point(point):
            point = Product(coordinates_on(self.curve, point), 0)
        if point is None:
            warnings.warn(_NONE_IS_THE_GENERATOR, stacklevel=2)
        elif isinstance(point, Product) and point.point is None:
            return self._times_infinity(job)
        elif point is not _Omitted.GENERATOR:
            job |= _coordinates(point.point if isinstance(point, Product) else point)
        result = self.run(job)
        if "warning" in result:
            warn(result["warning"])
        if result["status"] == "infinity":
            return Product(None, result["cycles"])
        if result["status"] != "ok":
            raise RefusedError(result)
        return Product((int(result["x"], 16), int(result["y"], 16)), result["cycles"])

    def _times_infinity(self, job: dict[str, int | str]) -> Product:
        """The core takes no such point, so the job is only checked, and counts no cycles."""
        try:
            read_job(self.build, job | {"x": 0, "y": 0})
        except InputError as error:
            raise RefusedError(refusal(str(error))) from None
        return Product(None, 0)

    def measure_cycles(
        self, entries: Iterable[str] | None = None, curve: str | None = None
    ) -> dict[str, int]:
        """The core's own count. No operation's time depends on its inputs, so zeros will do."""
        expect(entries, Iterable | None, "entries", "a list of operations' names")
        number = curve_number(self.build, curve)
        held, counts = list(self.build.members[number].compiled.entries), {}
        wanted = [entries] if isinstance(entries, str) else entries
        for entry in wanted or [name for name in held if name != "identify"]:
            if entry not in held:
                raise ArgumentError(f"the image has {', '.join(held)}, and not {entry!r}")
            self.start(entry, [], number)
            counts[entry] = self.finish(entry, curve=number).cycles
        return counts

    def close(self) -> None:
        self.driver.bus.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
