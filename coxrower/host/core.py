"""A simulated core that answers jobs."""

import os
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
from coxrower_basegen.language.arguments import as_integer, as_path, describe, expect
from coxrower_basegen.language.blame import ArgumentError
from coxrower_basegen.machine.registers import COMMAND_CURVE_SHIFT, MOST_CURVES
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_basegen.operations.job_fields import Request, id_of
from coxrower_basegen.support.errors import CoxrowerError, InputError
from coxrower_basegen.support.sage_values import is_sage_curve, is_sage_element, is_sage_point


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


def _coordinates(point: object) -> dict[str, int | str | None]:
    match point:
        case None:
            return {"x": None, "y": None}
        case (x, y) | (x, y, 1):
            return {"x": _as_number(x, "x"), "y": _as_number(y, "y")}
    raise ArgumentError(f"point must be a pair (x, y), a Product or None, not {describe(point)}")


def _means_a_curve(build: Build, value: object) -> bool:
    if isinstance(value, str):
        return value not in ENTRY and value not in build.entries
    return isinstance(value, AnyCurve) or is_sage_curve(value)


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
        own = self.build.members[curve]
        command = curve << COMMAND_CURVE_SHIFT | own.entries[entry].number
        self.driver.start(command, inputs, own.operand_words)

    def finish(self, entry: str, outputs: int = 0, curve: int = 0) -> Reply:
        """Reads so many `outputs`, or by default all of the entry's."""
        own = self.build.members[curve]
        outputs = outputs or len(own.entries[entry].outputs)
        timeout = 2 * own.compiled.scheduled_cycles(entry)
        return self.driver.finish(outputs, own.operand_words, timeout)

    def run(self, job: object) -> Result:
        """A job and its result, as `coxrower run` reads and writes them."""
        own_id = {}
        try:
            own_id = id_of(job)
            request = read_job(self.build, job)
        except InputError as error:
            return own_id | refusal(str(error))
        return own_id | self._answer(request)

    def _answer(self, request: Request) -> Result:
        if len(request.settled) == 1 and (settled := request.settled[0]):
            return {**settled, "cycles": 0}
        steps = self.converse(request)
        last, reply = steps[-1]
        cycles = sum(each.cycles for _, each in steps)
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
        """k times a pair, an earlier product or a point of Sage's. None is infinity, and a point
        that is left out is the generator."""
        job = {"op": "mul", "k": _as_number(k, "k")}
        if is_sage_point(point):
            point = coordinates_on(self.curve, point)
        if point is not _Omitted.GENERATOR:
            job |= _coordinates(point.point if isinstance(point, Product) else point)
        result = self.run(job)
        if result["status"] == "infinity":
            return Product(None, result["cycles"])
        if result["status"] != "ok":
            raise RefusedError(result)
        return Product((int(result["x"], 16), int(result["y"], 16)), result["cycles"])

    def measure_cycles(
        self, entries: Any = None, curve: str | AnyCurve | None = None
    ) -> dict[str, int]:
        """The core's own count. No operation's time depends on its inputs, so zeros will do.
        The curve may also stand first, in the place of the operations."""
        if curve is None and _means_a_curve(self.build, entries):
            entries, curve = None, entries
        expect(entries, Iterable | None, "entries", "a list of operations' names")
        number = curve_number(self.build, curve)
        own, counts = self.build.members[number], {}
        for entry in ([entries] if isinstance(entries, str) else entries) or own.job_entries:
            if entry not in list(own.entries):
                raise ArgumentError(f"the image has {', '.join(own.entries)}, and not {entry!r}")
            self.start(entry, [], number)
            counts[entry] = self.finish(entry, curve=number).cycles
        return counts

    def close(self) -> None:
        self.driver.bus.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
