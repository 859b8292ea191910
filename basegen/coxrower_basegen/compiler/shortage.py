"""The error when a memory runs out: its peak, the calls that lead there, and what helps."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from coxrower_basegen.compiler.ir.lifetimes import Lifetimes
from coxrower_basegen.compiler.ir.program import Program, Signature
from coxrower_basegen.compiler.ir.tasks import Cell
from coxrower_basegen.language.blame import FormulaError, Source
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.growth import doubled, remedy
from coxrower_basegen.machine.timing import Storage

_MEMORIES = {Storage.REGISTER: "registers", Storage.NUMBER: "work", Storage.FLAG: "flags"}


class Peak(NamedTuple):
    words: int
    calls: Sequence[str]


class ShortageError(FormulaError):
    def __init__(self, cause: str, source: Source, larger: Mapping[str, int]) -> None:
        super().__init__(cause, source)
        self.larger = larger  # the memory's next size, if it has one


def out_of(
    what: str, peak: Peak, room: int, advice: str, source: Source, larger: Mapping[str, int]
) -> ShortageError:
    need = f"{peak.words} words are needed at the peak, in {' > '.join(peak.calls)}"
    cause = f"out of {what}: {need}, and the core has {room}: {advice}"
    return ShortageError(cause, source, larger)


def _peak(routine: Signature, lives: Lifetimes, like: Cell, peaks: dict[Signature, Peak]) -> Peak:
    """A callee's peak comes on top of what its caller keeps."""
    changes = [0] * (lives.now + 4)
    passed = {cell for *_, callee in lives.calls for cell in callee.parameters + callee.results}
    for cell, (start, end) in lives.spans.items():
        if (cell.storage, cell.pipeline) == (like.storage, like.pipeline) and cell not in passed:
            changes[start] += cell.size
            changes[end + 1] -= cell.size
    live = list(accumulate(changes))
    in_calls = (
        Peak(live[time] + peaks[callee].words, (routine.name, *peaks[callee].calls))
        for time, callee in lives.calls
    )
    return max([Peak(max(live), (routine.name,)), *in_calls], key=lambda peak: peak.words)


def out_of_cells(program: Program, machine: Machine, homeless: Cell, room: int) -> FormulaError:
    peaks: dict[Signature, Peak] = {}
    for routine, items in program.items():
        peaks[routine] = _peak(routine, Lifetimes(routine, items), homeless, peaks)
    words, calls = max(reversed(peaks.values()), key=lambda peak: peak.words)
    words = max(words, room + 1)  # gaps between the live words were in the way
    advice = "split the work into several jobs"
    if memory := _MEMORIES.get(homeless.storage):
        advice = remedy(machine, memory, words + getattr(machine.memories, memory) - room)
    larger = doubled(machine, memory) if memory else {}
    return out_of(homeless.storage.value, Peak(words, calls), room, advice, homeless.source, larger)


def out_of_code(need: str, words: int, machine: Machine, source: Source) -> FormulaError:
    room, advice = machine.memories.code, remedy(machine, "code", words)
    return FormulaError(f"out of code memory: {need}, and the core has {room}: {advice}", source)
