"""Looks inside a Verilated core: reads state, flips bits, and follows its switching.

The protocol is in bsv/sim/probe.h.
"""

import fnmatch
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coxrower.host.core import Core
from coxrower.host.driver import Reply, UnfinishedError
from coxrower.rtl.state import State
from coxrower.simulation.executables import BUS_OUTPUTS, Probe
from coxrower.simulation.simulator import Simulator, Task, in_slices
from coxrower_basegen.build import Build
from coxrower_basegen.compiler.emit.directory import dispatch_cycles
from coxrower_basegen.language.labels import Label
from coxrower_basegen.machine import isa
from coxrower_basegen.operations.job_fields import Request
from coxrower_basegen.support.errors import InputError, SimulationError

# Paths as fnmatch patterns. No other Python file spells a register of the BSV.
ROWERS = "rowers_*"
ROWER_CONTROL = "rowers_*.ops_tap*"
ROWER_CONSTANTS = "rowers_*.constants.*"
ROWER_CONSTANT_WORDS = "rowers_*.constants.words"  # and the tables above them
ROWER_RAMS = {"a": "rowers_*.registersA.words", "b": "rowers_*.registersB.words"}  # by operand
ROWER_SLOTS = "rowers_*.slots.words"
# Of multiplexed Rowers: their copies of the image's moduli.
ROWER_OFFSETS = "rowers_*.offsets.words", "rowers_*.coxOffsets.words", "rowers_*.offeredOffset"
ROWER_RESULTS = "rowers_*.residue"  # a cycle before they are in the RAMs
ROWER_ACCUMULATORS = "rowers_*.accumulator"
ROWER_SUMS = "rowers_*.sums.words"  # a multiplexed Rower's accumulators, one for each turn
FIELD = "field.*"  # a binary field's datapath, which a core has in place of Rowers and Cox
FIELD_RAMS = {"a": "field.registersA.words", "b": "field.registersB.words"}
FIELD_CONTROL = "field.ops_*"
FIELD_RESULT = "field.finished"

NUMBERS = "binary.numbers*.words"
RESULTS = "binary.results.*"
FLAGS = "binary.written"
GATHERED_DIGIT = "binary.gathered"
DIVIDER = "binary.divider_*"  # only on a machine with division steps
CODE = "sequencers_*.code.words"
CALL_STACK = "sequencers_*.stack"
INSTRUCTION = "sequencers_*.word"
INSTRUCTION_ADDRESS = "sequencers_*.fetched"
INSTRUCTION_TICK = "sequencers_*.tick"
INSTRUCTION_WORKING = "sequencers_*.working"
INSTRUCTION_TURN = "sequencers_*.turnsLeft"  # only with multiplexed Rowers
RUNNING = "sequencers_*.running"
ISSUED_STEP = "sequencers_*.issued"
# The bus's public side: status, counters, and the image's last word.
HOST_REPORTS = tuple(
    f"host.{name}*"
    for name in (
        *(
            "done",
            "pending",
            "lockAsked",
            "faulted",
            "unsupported",
            "interrupts",
            "outcome",
            "cycles",
            "writeCount",
        ),
        *("registerValue", "imageAddress", "imageLow", "loadAddress", "wiping"),
    )
)
HOST = "host.*"
SEQUENCERS = "sequencers_*"
BINARY_UNIT = "binary.*"
COXES = "coxes_*"
VAULT = "vault.*"  # only with key slots
VAULT_MEMORY = "vault.memory.words"
SPONGE = "vault.sponge_low", "vault.sponge_high", "vault.sponge_capacity"

_START_CYCLES = 3  # until the entry's jump issues
_WATCH_BATCH = 200  # cycles


class Issue(NamedTuple):
    """One cycle's share of an instruction."""

    cycle: int
    pipeline: int
    step: isa.Instruction


def phase_spans(build: Build, entry: str, lead: int = 0) -> list[tuple[Label, range]]:
    """The cycles, from the write of the command, in which each loop and subroutine issues. A vault
    takes `lead` cycles before it starts the core."""
    jump = dispatch_cycles(build.entries[entry].number) + build.shape.timing.entry_cycles
    now = lead + _START_CYCLES + jump
    spans = [(Label("vault"), range(lead))] * bool(lead)
    for label, parts in groupby(build.compiled.stretches(entry), lambda each: each.label):
        spans.append((label, range(now, now + sum(part.cycles for part in parts))))
        now = spans[-1][1].stop
    return spans


def all_spans(build: Build, entry: str, lead: int = 0) -> list[tuple[Label, range]]:
    """The same with the job's start and its wipe, so that every cycle is in one."""
    spans, end = phase_spans(build, entry, lead), lead + build.compiled.scheduled_cycles(entry)
    vault, own = spans[: bool(lead)], spans[bool(lead) :]
    start, wipe = range(lead, own[0][1].start), range(own[-1][1].stop, end)
    marked, has_result = [], False
    for label, span in *vault, (Label("start"), start), *own, (Label("wipe"), wipe):
        has_result |= label.converts_result  # which stays in the core to the end
        marked.append((replace(label, converts_result=has_result), span))
    return marked


class ProbedCore(Core):
    """A core whose inside can be seen. Probing takes no clock cycles."""

    def __init__(
        self, build: Build, probe: Probe = Probe.WRITING, seed: bytes | None = None
    ) -> None:
        super().__init__(build, probe=probe, seed=seed)
        self._has_snapshot = False

    @property
    def simulator(self) -> Simulator:
        assert isinstance(self.driver.bus, Simulator)
        return self.driver.bus

    def state(self, *patterns: str, without: Iterable[str] = ()) -> list[State]:
        """What matches any of the patterns. One that matches nothing is out of date."""

        def matching(pattern: str) -> list[str]:
            if not (found := fnmatch.filter(everything, pattern)):
                raise SimulationError(f"the core has no register named {pattern}")
            return found

        everything = {state.path: state for state in self.hardware.state}
        chosen = set[str]().union(*map(matching, patterns)).difference(*map(matching, without))
        return [state for path, state in everything.items() if path in chosen]

    def bank(self, pattern: str, pipeline: int) -> list[State]:
        """What matches in one pipeline's Rowers, in the order of their moduli."""
        count = self.build.shape.all_rowers // self.build.shape.machine.pipelines
        rowers = range(pipeline * count, (pipeline + 1) * count)
        patterns = (pattern.replace(ROWERS, f"rowers_{rower}", 1) for rower in rowers)
        return [state for each in patterns for state in self.state(each)]

    def peek(self, states: Sequence[State]) -> dict[str, int]:
        """By path. `State.split` takes a memory's value apart."""
        values = self.simulator.ask([f"p {state.path}" for state in states])
        return {state.path: value for state, value in zip(states, values, strict=True)}

    def flip(self, state: State, bit: int, word: int = 0) -> None:
        if not (0 <= bit < state.bits and 0 <= word < state.words):
            raise InputError(f"{state.path} has no bit {bit} in word {word}")
        self.simulator.send(f"f {state.path} {word * state.stride + bit:x}")

    def lead_of(self, request: Request) -> int:
        """Runs it, and returns the cycles by which a vault delays its start."""
        if request.slot is None:
            return 0
        self.start(request.entry, request.inputs, request.curve, request.slot)
        running, lead = self.state(RUNNING)[:1], -1
        while not any(self.peek(running).values()):
            self.simulator.idle(1)
            lead += 1
            if lead > self.timeout(request.entry, request.curve):
                break
        self.finish(request.entry, curve=request.curve, slot=request.slot)
        return lead

    def save(self) -> None:
        """Takes a snapshot of the whole core, in place of the last."""
        if not self._has_snapshot:
            for state in self.state("*"):
                self.simulator.send(f"k {state.path}")
            self._has_snapshot = True
        self.simulator.send("s")

    def restore(self) -> None:
        self.simulator.send("l")

    def count_changes_in(self, states: Iterable[State]) -> None:
        for state in states:
            self.simulator.send(f"c {state.path}")

    def activity(self, cycles: int) -> Task[NDArray[np.int32]]:
        """Lets them pass, and returns the changes in each."""
        parts = []
        for count in in_slices(cycles):
            counts = yield from self.simulator.ask_patiently(f"a {count:x}\ni {count:x}\nm")
            parts.append(np.frombuffer(counts.to_bytes(4 * count, "little"), np.int32))
        return np.concatenate(parts)

    def let_pass(self, cycles: int) -> Task[None]:
        for count in in_slices(cycles):
            # A wait of no cycles only answers.
            yield from self.simulator.ask_patiently(f"i {count:x}\nu 0")

    def await_reply(self, request: Request) -> Task[Reply | None]:
        """None if the job does not end in time."""
        own, cycles = self.build.members[request.curve], self.timeout(request.entry, request.curve)
        if not (yield from self.simulator.await_interrupt_patiently(cycles)):
            return None
        outputs = len(own.entries[request.entry].outputs)
        return self.driver.finish(outputs, own.operand_words, timeout=0)

    def sound_reply(self, request: Request) -> Task[Reply]:
        if not (reply := (yield from self.await_reply(request))):
            raise UnfinishedError(f"the core did not finish {request.entry}")
        return reply

    def trace(self, *patterns: str) -> None:
        """From now on, this state and these bus outputs enter the trace's hash in every cycle."""
        outputs = [pattern for pattern in patterns if pattern in BUS_OUTPUTS]
        states = self.state(*(pattern for pattern in patterns if pattern not in BUS_OUTPUTS))
        for path in (*outputs, *(state.path for state in states)):
            self.simulator.send(f"t {path}")

    def trace_hash(self) -> int:
        """Of the cycles since the last call."""
        return self.simulator.ask(["h"])[0]

    def watch_issues(self, cycles: int) -> list[Issue]:
        """Lets the core run, and returns what its sequencers issued: the last turn of each beat.

        One that has stopped still holds the word after its last, which may be no instruction.
        """
        machine, turns = self.build.shape.machine, self.build.shape.timing.turns
        watched: tuple[str, ...] = RUNNING, INSTRUCTION_WORKING, INSTRUCTION, INSTRUCTION_TICK
        watched += (INSTRUCTION_TURN,) * (turns > 1)
        sequencers = zip(*map(self.state, watched), strict=True)
        one_cycle = [f"p {state.path}" for states in sequencers for state in states]
        one_cycle[-1] += f"\ni {turns:x}"
        step = cache(lambda word, tick: machine.decode(word).step(tick))
        issues = []
        for start in range(0, cycles, _WATCH_BATCH * turns):
            batch = range(start, min(start + _WATCH_BATCH * turns, cycles), turns)
            answers = iter(self.simulator.ask(one_cycle * len(batch)))
            for cycle, pipeline in product(batch, range(machine.pipelines)):
                running, working, word, tick, *turn = islice(answers, len(watched))
                if running and working:
                    issues.append(Issue(cycle + sum(turn), pipeline, step(word, tick)))
        return issues
