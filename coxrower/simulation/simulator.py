"""A running simulator, seen as the bus of its core. The protocol is in bsv/sim/bus_master.h."""

import os
import select
import subprocess
import weakref
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Self, TypeVar

from coxrower.simulation import executables
from coxrower.simulation.executables import Probe
from coxrower.simulation.hardware import Hardware
from coxrower.simulation.waveforms import Waveform, check_waveform
from coxrower.tools import Process
from coxrower_basegen.build import Build
from coxrower_basegen.build.capacity import deepest
from coxrower_basegen.image import Image
from coxrower_basegen.image.preload import memory_files
from coxrower_basegen.machine.registers import PAGE_WORDS
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.support.errors import InputError, SimulationError

SILENCE_SECONDS = 120.0
_SAMPLE_CYCLES = 16  # more than the vault takes to absorb one
WAIT_SLICE = 200_000  # cycles; long jobs are awaited in slices, so that silence means a hang

Answer = TypeVar("Answer")
# Yields a simulator whenever it has to wait for that, so that others can be served meanwhile.
Task = Generator["Simulator", None, Answer]


class Sim(StrEnum):
    VERILATOR = "verilator"
    BLUESIM = "bluesim"


def in_slices(cycles: int) -> Iterator[int]:
    return (min(WAIT_SLICE, cycles - done) for done in range(0, cycles, WAIT_SLICE))


def _stop(process: Process, errors: IO[bytes], folder: TemporaryDirectory[str] | None) -> None:
    """End of input lets the simulator finish its waveform."""
    assert process.stdin
    with folder or nullcontext(), errors, process, suppress(subprocess.TimeoutExpired):
        process.stdin.close()
        process.wait(10)


def simulator_command(
    hardware: Hardware, sim: Sim, vcd: Waveform | None, probe: Probe | None
) -> list[str | Path]:
    if vcd:
        check_waveform(vcd.file)
    arguments = vcd.arguments if vcd else []
    if sim == Sim.VERILATOR:
        kind = vcd.format if vcd else None
        return [executables.verilator(hardware, waveform=kind, probe=probe), *arguments]
    if vcd and vcd.needs_verilator:
        raise InputError("Bluesim writes neither FST nor a window of cycles: use --sim verilator")
    return [executables.bluesim(hardware), *["-V"] * bool(vcd), *arguments]


def preloaded(image: Image, hardware: Hardware, sim: Sim) -> dict[str, str]:
    """The files that a locked core starts from. Bluesim's RAMs have a word for every address, and
    it complains of one that a file lacks."""
    if not hardware.locked:
        return {}
    machine = hardware.shape.machine
    least = PAGE_WORDS << machine.page_bits if sim == Sim.BLUESIM else 0
    return memory_files(image, deepest(machine, hardware.curves), least)


class Simulator:
    def __init__(
        self,
        command: Sequence[str | Path],
        silence: float = SILENCE_SECONDS,
        files: Mapping[str, str] | None = None,
    ) -> None:
        """It finds the `files` in its working folder."""
        folder = None
        if files:
            folder = TemporaryDirectory(prefix="coxrower-")
            for name, text in files.items():
                Path(folder.name, name).write_text(text)
        self._errors = TemporaryFile()  # noqa: SIM115 - closed by _stop
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._process = Process(command, **pipes, bufsize=0, cwd=folder and folder.name)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)
        self._silence = silence
        self._queued: list[str] = []
        self.close = weakref.finalize(self, _stop, self._process, self._errors, folder)

    @classmethod
    def start(cls, shape: AnyShape, sim: Sim = Sim.VERILATOR, curves: int = 1) -> Self:
        """The usual core of a shape, with no image."""
        return cls(simulator_command(Hardware(shape.hardware, curves=curves), sim, None, None))

    @classmethod
    def of(
        cls,
        build: Build,
        sim: Sim = Sim.VERILATOR,
        vcd: Waveform | None = None,
        probe: Probe | None = None,
    ) -> Self:
        """A build's own hardware. It holds the image only if that is locked from the start."""
        hardware = Hardware.of(build)
        files = preloaded(build.image, hardware, sim)
        return cls(simulator_command(hardware, sim, vcd, probe), files=files)

    def write(self, address: int, data: int) -> None:
        self.send(f"w {address:x} {data:x}")

    def read(self, address: int) -> int:
        return self.read_many([address])[0]

    def read_many(self, addresses: Iterable[int]) -> list[int]:
        return self.ask([f"r {address:x}" for address in addresses])

    def idle(self, cycles: int) -> None:
        self.send(f"i {cycles:x}")

    def reset(self, cycles: int = 1) -> None:
        self.send(f"x {cycles:x}")

    def give_entropy(self, samples: Iterable[int]) -> None:
        """One bit at a time, slowly enough for a vault that is idle to take them all."""
        for noise in samples:
            self.send(f"e {noise:x} 1")
            self.idle(_SAMPLE_CYCLES)

    def offer_sideload(self, address: int, words: Iterable[int]) -> None:
        for offset, word in enumerate(words):
            self.send(f"o {address + offset:x} {word:x}")

    def await_interrupt(self, cycles: int) -> bool:
        """With no cycles, it only looks at the line."""
        return any(self.ask([f"u {count:x}"])[0] for count in [*in_slices(cycles)] or [0])

    def await_interrupt_patiently(self, cycles: int) -> Task[bool]:
        for count in in_slices(cycles):
            if (yield from self.ask_patiently(f"u {count:x}")):
                return True
        return False

    def send(self, command: str) -> None:
        """Commands without an answer travel with the next question."""
        self._queued.append(command)

    def ask(self, questions: Sequence[str]) -> list[int]:
        return self._converse(questions, len(questions))

    def ask_patiently(self, question: str) -> Task[int]:
        self._converse([question], 0)
        yield self
        return self._converse([], 1)[0]

    def fileno(self) -> int:
        """It can be read once an answer has come."""
        return self._output

    def _converse(self, questions: Sequence[str], count: int) -> list[int]:
        if not self.close.alive:
            raise SimulationError("the simulator has been closed")
        outgoing = "".join(f"{line}\n" for line in [*self._queued, *questions]).encode()
        self._queued.clear()
        try:
            answers = self._exchange(outgoing, count)
        except BaseException:
            self._process.kill()  # its late answers would pass for those to the next questions
            self.close()
            raise
        try:
            return [
                int(line, 16) for line, _ in zip(answers.splitlines(), range(count), strict=True)
            ]
        except ValueError:
            raise self._failure(f"answered {answers[:80]!r}") from None

    def _exchange(self, outgoing: bytes, lines: int) -> bytes:
        """Reads while it writes, or both pipes could fill."""
        pipes = select.poll()  # select() takes no descriptor above 1023
        pipes.register(self._output, select.POLLIN)
        if outgoing:
            pipes.register(self._input, select.POLLOUT)
        answers = b""
        while outgoing or answers.count(b"\n") < lines:
            ready = dict(pipes.poll(1000 * self._silence))
            if not ready:
                raise self._failure(f"gave no answer for {self._silence:g} s")
            if self._input in ready:
                try:
                    outgoing = outgoing[os.write(self._input, outgoing) :]
                except BrokenPipeError:
                    raise self._failure("died") from None
                if not outgoing:
                    pipes.unregister(self._input)
            if self._output in ready:
                received = os.read(self._output, 1 << 16)
                if not received:
                    raise self._failure("died")
                answers += received
        return answers

    def _failure(self, what: str) -> SimulationError:
        self._process.kill()
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().splitlines()
        self.close()
        return SimulationError(f"the simulator {what}" + (f": {said[-1]}" if said else ""))
