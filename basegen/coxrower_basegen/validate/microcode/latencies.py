"""Shows that no word is read before it has arrived. The hardware has no interlocks."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Self

from coxrower_basegen.machine.hints import Location
from coxrower_basegen.machine.isa import Kind, Opcode, Target
from coxrower_basegen.machine.timing import Storage, Timing
from coxrower_basegen.validate.microcode.steps import Step
from coxrower_basegen.validate.refusal import CodeWord, RefusalError, require

_Needs = dict[Location, tuple[int, CodeWord]]  # the first read of an older value


def _note_read(
    needs: _Needs, place: Location, time: int, word: CodeWord, arrival: int | None
) -> None:
    if arrival is None:
        if place not in needs or time < needs[place][0]:
            needs[place] = time, word
    elif time < arrival:
        what = f"word {place.address} of the {place.storage.value}"
        raise RefusalError(f"{what} is read while it is still in the pipeline", word)


class Footprint:
    """What a stretch of code needs and leaves, in cycles from its start.

    A loop counts as one round. More rounds only give earlier results more time.
    """

    def __init__(self) -> None:
        self.cycles = 0
        self.needs: _Needs = {}
        self.leaves: dict[Location, int] = {}  # when the last write arrives
        # The same for the registers' RAM, which is all that an index can read.
        self._ram_needs: _Needs = {}
        self._ram_leaves: dict[Location, int] = {}

    @classmethod
    def of(cls, steps: Sequence[Step], cycles: int, timing: Timing) -> Self:
        """Within a cycle, both pipelines read before either writes."""
        footprint = cls()
        fetched: dict[Location, int | None] = {}  # when the value before a fetched bit arrives
        for _, group in groupby(steps, attrgetter("cycle")):
            together = list(group)
            if len(together) > 1 and all(step.needs_binary_unit for step in together):
                raise RefusalError("both pipelines need the binary unit", together[0].word)
            for step in together:
                footprint._note_reads(step, timing, fetched)
            for step in together:
                is_fetch = timing.machine.binary_field and step.instruction.opcode.a is Kind.COUNTED
                for place in step.writes:
                    fetched.pop(place, None)
                    if is_fetch and place.storage is Storage.FLAG:
                        fetched[place] = footprint.leaves.get(place)
                    footprint._note_write(place, step, timing)
        footprint.cycles = cycles
        return footprint

    def _note_reads(self, step: Step, timing: Timing, fetched: dict[Location, int | None]) -> None:
        """While a fetched bit is on its way, its flag still steers by the value before."""
        for place in step.reads:
            time = step.cycle + timing.read(place.storage, step.instruction.opcode)
            arrival = self.leaves.get(place)
            if arrival and time < arrival and place in fetched and place in step.flag:
                step.reads_old_flag, arrival = True, fetched[place]
            _note_read(self.needs, place, time, step.word, arrival)
            if place.storage is Storage.REGISTER and step.instruction.opcode is Opcode.LOAD:
                _note_read(self._ram_needs, place, time, step.word, self._ram_leaves.get(place))

    def _note_write(self, place: Location, step: Step, timing: Timing) -> None:
        is_steered = step.instruction.opcode is Opcode.STORE or step.target is Target.SWAPPED
        is_forwarded = not (is_steered and place.storage is Storage.REGISTER)
        delay = timing.readable(place.storage) if is_forwarded else timing.stored
        self.leaves[place] = step.cycle + delay
        if place.storage is Storage.REGISTER:
            self._ram_leaves[place] = step.cycle + timing.stored

    def append(self, later: "Footprint") -> None:
        for needs, leaves, later_needs, later_leaves in (
            (self.needs, self.leaves, later.needs, later.leaves),
            (self._ram_needs, self._ram_leaves, later._ram_needs, later._ram_leaves),
        ):
            for place, (time, word) in later_needs.items():
                _note_read(needs, place, self.cycles + time, word, leaves.get(place))
            leaves |= {place: self.cycles + time for place, time in later_leaves.items()}
        self.cycles += later.cycles

    def require_repeatable(self) -> None:
        twice = Footprint()
        twice.append(self)
        twice.append(self)

    def require_arrived(self, place: Location) -> None:
        require(self.leaves.get(place, 0) <= self.cycles, "the job ends before its outcome arrives")
