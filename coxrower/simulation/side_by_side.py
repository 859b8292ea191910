"""Keeps a simulator busy on each of the machine's cores.

One thread serves them all, as the work is in their processes, and Sage does not suit threads.
"""

import os
import select
from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import Generic

from coxrower.simulation.simulator import SILENCE_SECONDS, Answer, Simulator, Task

_AHEAD = 2  # tasks for each core, which bounds the answers that wait for an earlier one


def usable_cores() -> int:
    return len(os.sched_getaffinity(0))


@dataclass
class _Begun(Generic[Answer]):
    task: Task[Answer]
    awaited: Simulator | None = None
    answer: Answer = field(init=False)

    def advance(self) -> None:
        try:
            self.awaited = next(self.task)
        except StopIteration as end:
            self.awaited, self.answer = None, end.value


def _answered(pipes: Iterable[int], seconds: float) -> list[int]:
    poll = select.poll()
    for pipe in pipes:
        poll.register(pipe, select.POLLIN)
    return [pipe for pipe, _ in poll.poll(1000 * seconds)]


def side_by_side(tasks: Iterable[Task[Answer]]) -> Generator[Answer, None, None]:
    """Their answers, in their order. Tasks that share nothing give the same on any machine."""
    ahead, begun, cores = iter(tasks), deque[_Begun[Answer]](), usable_cores()
    try:
        while True:
            waiting = {each.awaited.fileno(): each for each in begun if each.awaited}
            has_room = len(waiting) < cores and len(begun) < _AHEAD * cores
            if answered := _answered(waiting, 0):  # first, as a new task may start a simulator
                for pipe in answered:
                    waiting[pipe].advance()
            elif has_room and (task := next(ahead, None)):
                begun.append(_Begun(task))
                begun[-1].advance()
            elif not begun:
                return
            elif not begun[0].awaited:
                yield begun.popleft().answer
            elif not _answered(waiting, SILENCE_SECONDS):
                begun[0].advance()  # which reports a simulator that hangs
    finally:
        for each in begun:
            each.task.close()
