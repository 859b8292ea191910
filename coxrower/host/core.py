"""A core that answers jobs, in a simulator or on a board."""

import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Self

from coxrower.host.board_image import install
from coxrower.host.borrowed_slot import blank_request, empty_slot, prepare
from coxrower.host.driver import Bus, Driver, Reply, UnsupportedError
from coxrower.host.jobs import curve_number, read_any_job
from coxrower.host.key_jobs import KeyJob
from coxrower.host.results import Result, refusal, write_result
from coxrower.host.serial_link import SerialLink
from coxrower.host.vault import SEED_BYTES, Vault, VaultRefusedError
from coxrower.simulation.executables import Probe
from coxrower.simulation.hardware import Hardware
from coxrower.simulation.simulator import Answer, Sim, Simulator
from coxrower.simulation.waveforms import Waveform
from coxrower_basegen.build import Build
from coxrower_basegen.curves import AnyCurve
from coxrower_basegen.curves.from_sage import coordinates_on
from coxrower_basegen.language.arguments import as_cycles, as_integer, as_path, describe, expect
from coxrower_basegen.language.blame import ArgumentError
from coxrower_basegen.machine.registers import COMMAND_CURVE_SHIFT, ControlBit, Register
from coxrower_basegen.machine.vault import KeyAction, KeyCommand, KeyRegister, Verdict
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_basegen.operations.job_fields import Request, id_of
from coxrower_basegen.support.errors import BoardError, CoxrowerError, InputError
from coxrower_basegen.support.sage_values import is_sage_curve, is_sage_element, is_sage_point

_VAULT_CYCLES = 6000  # more than the longest command, and the erasure after an alarm

# Work that pauses whenever it has started the core, and yields the cycles that the core may take.
Pausing = Generator[int, None, Answer]


def to_the_end(work: Pausing[Answer]) -> Answer:
    while True:
        try:
            next(work)
        except StopIteration as end:
            answer: Answer = end.value
            return answer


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


def _as_waveform(
    file: str | os.PathLike[str] | Waveform | None, cycles: range | None
) -> Waveform | None:
    window = None if cycles is None else as_cycles(cycles, "vcd_cycles")
    if file is None and window:
        raise ArgumentError("vcd_cycles needs a file: give vcd too")
    if file is None or isinstance(file, Waveform):
        return file
    return Waveform(as_path(file, "vcd"), window)


def _means_a_curve(build: Build, value: object) -> bool:
    if isinstance(value, str):
        return value not in ENTRY and value not in build.entries
    return isinstance(value, AnyCurve) or is_sage_curve(value)


class Core:
    """One simulator process, or the board on a serial `port`, with a build's image."""

    def __init__(
        self,
        build: Build,
        sim: str = Sim.VERILATOR,
        *,
        vcd: str | os.PathLike[str] | Waveform | None = None,
        vcd_cycles: range | None = None,
        probe: Probe | None = None,
        seed: bytes | None = None,
        port: str | os.PathLike[str] | None = None,
    ) -> None:
        """`seed` is for the key slots' generator, and by default fresh."""
        _expect_build(build)
        expect(sim, str, "sim", "a simulator's name")
        if sim not in tuple(Sim):
            raise InputError(f"the simulator must be {' or '.join(Sim)}, not {sim!r}")
        waveform = _as_waveform(vcd, vcd_cycles)
        if seed is not None and (not isinstance(seed, bytes) or len(seed) != SEED_BYTES):
            raise ArgumentError(f"seed must be {SEED_BYTES} bytes")
        if port is not None and (waveform or sim != Sim.VERILATOR):
            raise InputError("a board's port goes with neither a simulator nor a waveform")
        self.hardware, self.build, self._seed = Hardware.of(build), build, seed
        self.blinds_all = port is not None  # real silicon leaks, and any scalar may be a secret
        self._vault: Vault | None = None
        self._link = None if port is None else SerialLink(as_path(port, "port"))
        bus: Bus = self._link or Simulator.of(build, Sim(sim), waveform, probe)
        with ExitStack() as undone:
            undone.callback(bus.close)
            if self._link:
                bus.write(Register.CONTROL, 1 << ControlBit.ABORT)  # what an earlier program left
                self.hardware = replace(self.hardware, key_slots=bus.read(KeyRegister.KEY_SLOTS))
            self.driver = Driver(bus)
            if self._link or not build.locked:
                self.load(build)
            undone.pop_all()

    def load(self, build: Build) -> None:
        """Changes the curve of the running core. An image for another shape is refused."""
        _expect_build(build)
        if build.key_slots > self.hardware.key_slots:
            slots = f"{build.key_slots} key slots; the core has {self.hardware.key_slots}"
            raise InputError(f"the build has {slots}")
        if self._link:
            install(self.driver, build)
        else:
            self.driver.load(build.image)
        self.build = build

    @property
    def vault(self) -> Vault:
        """Its first use seeds it, and locks the image. On a board, that may have been done."""
        if not self._vault:
            vault = Vault(self.driver)
            try:
                vault.open(self._seed or os.urandom(SEED_BYTES))
            except VaultRefusedError as refused:
                if self._seed or refused.verdict is not Verdict.TOO_LATE:
                    raise
            self._vault = vault
        return self._vault

    @property
    def curve(self) -> AnyCurve:
        return self.build.curve

    @property
    def ops(self) -> tuple[str, ...]:
        return self.build.ops

    def start(
        self, entry: str, inputs: Sequence[int], curve: int = 0, slot: int | None = None
    ) -> None:
        own = self.build.members[curve]
        started = own.entries[entry]
        words = started.packed(inputs, own.operand_words)
        if slot is None and started.permit:
            raise ArgumentError(f"{entry} takes a slot's key: run it as a job, with a slot")
        if slot is None:
            self.driver.start(curve << COMMAND_CURVE_SHIFT | started.number, words, 1)
        else:
            command = KeyCommand(started.number, curve, slot, KeyAction.RUN)
            self.vault.start(command, words, started.permit)

    def timeout(self, entry: str, curve: int = 0) -> int:
        cycles = self.build.members[curve].compiled.scheduled_cycles(entry)
        return 2 * cycles + _VAULT_CYCLES * bool(self.hardware.key_slots)

    def finish(
        self, entry: str, outputs: int = 0, curve: int = 0, slot: int | None = None
    ) -> Reply:
        """Reads so many `outputs`, or by default all of the entry's."""
        own = self.build.members[curve]
        outputs = outputs or len(own.entries[entry].outputs)
        try:
            return self.driver.finish(outputs, own.operand_words, self.timeout(entry, curve))
        except UnsupportedError:
            if slot is not None:
                self.vault.require_accepted(slot)
            raise

    def run(self, job: object) -> Result:
        """A job and its result, as `coxrower run` reads and writes them."""
        return to_the_end(self.running(job))

    def running(self, job: object) -> Pausing[Result]:
        own_id = {}
        try:
            own_id = id_of(job)
            request = read_any_job(self.build, job, self.blinds_all)
        except InputError as error:
            return own_id | refusal(str(error))
        try:
            return own_id | (yield from self._answering(request))
        except VaultRefusedError as error:
            return own_id | refusal(str(error))

    def _answering(self, request: Request | KeyJob) -> Pausing[Result]:
        if isinstance(request, KeyJob):
            return request.run(self.build, self.vault, self.ask)
        if len(request.settled) == 1 and (settled := request.settled[0]):
            return {**settled, "cycles": 0}
        steps = yield from self.conversing(request)
        last, reply = steps[-1]
        cycles = sum(each.cycles for _, each in steps)
        return write_result(self.build, last, replace(reply, cycles=cycles))

    def ask(self, request: Request) -> Reply:
        self.start(request.entry, request.inputs, request.curve, request.slot)
        return self.finish(request.entry, curve=request.curve, slot=request.slot)

    def converse(self, request: Request) -> list[tuple[Request, Reply]]:
        """Runs a request, and those that follow from it."""
        return to_the_end(self.conversing(request))

    def conversing(self, request: Request) -> Pausing[list[tuple[Request, Reply]]]:
        self.start(request.entry, request.inputs, request.curve, request.slot)
        yield self.timeout(request.entry, request.curve)
        reply = self.finish(request.entry, curve=request.curve, slot=request.slot)
        if following := request.following(reply.status(), reply.outputs):
            following = replace(following, curve=request.curve, slot=request.slot)
            return [(request, reply), *(yield from self.conversing(following))]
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
            if own.entries[entry].permit:
                counts[entry] = self._cycles_in_a_slot(entry, number)
            else:
                counts[entry] = self.ask(Request(entry, [], curve=number)).cycles
        return counts

    def _cycles_in_a_slot(self, entry: str, curve: int) -> int:
        slot = empty_slot(self.build, self.vault)
        request = blank_request(self.build.members[curve], entry, curve, slot)
        prepare(self.build, self.vault, self.ask, request)
        cycles = self.ask(request).cycles
        self.vault.command(KeyAction.ERASE, slot)
        return cycles

    def close(self) -> None:
        """A board lives on, so its last result is wiped."""
        if self._link and self._link.is_sound:
            with suppress(BoardError):
                self.driver.abort()
        self.driver.bus.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
