"""List scheduling, and a search over its priorities. It sees only numbers."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from math import inf, log
from operator import itemgetter
from typing import NamedTuple

Wait = tuple[int, int]  # a job, and the least distance from its last cycle
# A job that may run: its index, pipeline and earliest start, the free slots that it needs, the
# order of its pieces, and its shares in that order. A plain tuple unpacks fastest.
_Option = tuple[int, int, int, int, tuple[int, ...], tuple[int, int]]

_WINDOW = 256  # jobs that compete at once, which keeps a wide block's time linear
_BOTH_SHARES = 1 + 2


class Piece(NamedTuple):
    cycles: int
    waits: tuple[Wait, ...]
    carried: tuple[Wait, ...]  # on the loop's previous round
    share: int = (
        0  # 1 or 2. In a pipeline, a job's work on one never follows another's on the other
    )


class Job(NamedTuple):
    pieces: tuple[Piece, ...]
    any_order: bool  # the terms of a sum; a carry chain has only one
    after: tuple[int, ...]
    latency: int  # until any instruction may use its result
    pipeline: int
    shared: bool  # it needs the one unit that all pipelines share
    takes: bool  # a broadcast slot of its pipeline
    frees: int | None  # the job whose slot it gives back
    cycles: int
    closing_share: int = 0  # of whichever piece comes last, in place of its own

    def shares(self, piece_order: Sequence[int]) -> tuple[int, int]:
        """Of its first cycle and of its last."""
        last = self.closing_share or self.pieces[piece_order[-1]].share
        return self.pieces[piece_order[0]].share if piece_order[1:] else last, last


class Problem(NamedTuple):
    jobs: tuple[Job, ...]
    slots: tuple[int, ...]  # by pipeline
    looping: bool

    @property
    def heaviest_load(self) -> int:
        loads = [0] * len(self.slots)
        for job in self.jobs:
            loads[job.pipeline] += job.cycles
        return max(loads)


@dataclass(frozen=True)
class Plan:
    order: tuple[int, ...]  # as they were placed
    starts: tuple[int, ...]  # by job
    piece_orders: tuple[tuple[int, ...], ...]
    length: int
    early: tuple[int, ...] = ()  # the jobs that work for a loop's next round


class _Planner:
    def __init__(self, problem: Problem) -> None:
        self.jobs, self.slots, self.looping = problem
        self.cycles = [job.cycles for job in self.jobs]
        self.followers: list[list[int]] = [[] for _ in self.jobs]
        for index, job in enumerate(self.jobs):
            for earlier in job.after:
                self.followers[earlier].append(index)
        self.carrying = [i for i, job in enumerate(self.jobs) if any(p.carried for p in job.pieces)]
        self.needs = [self._free_slots_needed(job) for job in self.jobs]
        self.blockers = [len(job.after) for job in self.jobs]
        self.unblocked = [index for index, job in enumerate(self.jobs) if not job.after]
        self.effects = [
            (job.cycles, job.shared, self._freed_in(job) if needs or not job.takes else None, later)
            for job, needs, later in zip(self.jobs, self.needs, self.followers, strict=True)
        ]
        # A job's option depends only on when the jobs that it awaits end, and in a search nine in
        # ten of those timings have been met before.
        self.known: list[tuple[Callable[[list[int]], object], dict[object, _Option]]] = [
            (itemgetter(*{*job.after, *(i for p in job.pieces for i, _ in p.waits)} or [0]), {})
            for job in self.jobs
        ]

    def _freed_in(self, job: Job) -> int | None:
        return None if job.frees is None else self.jobs[job.frees].pipeline

    def _free_slots_needed(self, job: Job) -> int:
        """Two pipelines could each hold words that wait for a slot of the other. So their last
        slot goes only to a job that also frees one."""
        if not job.takes or self._freed_in(job) == job.pipeline:
            return 0
        return 2 if job.frees is None and len(self.slots) > 1 else 1

    def remaining_paths(self) -> list[int]:
        """For each job, the longest chain from its start to the end of the block."""
        paths = [cycles + job.latency for cycles, job in zip(self.cycles, self.jobs, strict=True)]
        for index in reversed(range(len(self.jobs))):
            for piece in self.jobs[index].pieces:
                for earlier, distance in piece.waits:
                    through = self.cycles[earlier] - 1 + distance + paths[index]
                    paths[earlier] = max(paths[earlier], through)
        return paths

    def _option(self, index: int, ends: list[int]) -> _Option:
        """The term whose operands come last goes last."""
        job = self.jobs[index]
        start = max([ends[i] + 1 for i in job.after], default=0)
        ready = [
            max([ends[i] + distance for i, distance in p.waits], default=0) for p in job.pieces
        ]
        order = sorted(range(len(ready)), key=ready.__getitem__ if job.any_order else None)
        offset = 0
        for piece in order:
            start = max(start, ready[piece] - offset)
            offset += job.pieces[piece].cycles
        return index, job.pipeline, start, self.needs[index], tuple(order), job.shares(order)

    def plan(self, handicaps: list[float]) -> Plan:
        """Always issues the job with the lowest sum of its earliest start and its handicap.

        A build spends more time here than anywhere else, so comparisons stand in for `max`.
        """
        count, blockers, queue = len(self.jobs), list(self.blockers), list(self.unblocked)
        starts, ends = [0] * count, [0] * count
        piece_orders: list[tuple[int, ...]] = [()] * count
        options: list[_Option] = []
        order, now, shared_from = [], [0] * len(self.slots), 0
        free = [[-1] * slots for slots in self.slots]  # the cycle in which each was last read
        window, last_shares = _WINDOW, [0] * len(self.slots)

        while options or queue:
            while queue and len(options) < window:
                awaited_in, known = self.known[index := heappop(queue)]
                if not (option := known.get(awaited := awaited_in(ends))):
                    option = known[awaited] = self._option(index, ends)
                options.append(option)
            best, best_score = None, inf
            for option in options:
                index, pipeline, earliest, needs, _, _ = option
                issue = now[pipeline]
                score = (earliest if earliest > issue else issue) + handicaps[index]
                if score < best_score and (not needs or needs <= len(free[pipeline])):
                    best, best_score = option, score
            if not best:
                assert queue, "every job that could run waits for a slot"
                window = len(options) + 1
                continue

            window = _WINDOW
            options.remove(best)
            index, pipeline, start, needs, piece_orders[index], (opening, closing) = best
            cycles, shared, gives_slot_to, followers = self.effects[index]
            if start <= now[pipeline]:
                start = now[pipeline] + (opening + last_shares[pipeline] == _BOTH_SHARES)
            last_shares[pipeline] = closing
            if shared and start < shared_from:
                start = shared_from
            if needs and start < (slot_allows := heappop(free[pipeline]) + 2 - cycles):
                start = slot_allows
            starts[index], ends[index], now[pipeline] = start, start + cycles - 1, start + cycles
            if gives_slot_to is not None:
                heappush(free[gives_slot_to], ends[index])
            if shared:
                shared_from = now[pipeline]
            order.append(index)
            for follower in followers:
                blockers[follower] -= 1
                if not blockers[follower]:
                    heappush(queue, follower)

        if self.looping and any(last_shares):
            for index in (index for index in order if not starts[index]):
                job = self.jobs[index]
                opening, _ = job.shares(piece_orders[index])
                now[job.pipeline] += opening + last_shares[job.pipeline] == _BOTH_SHARES
        length = max([*now, *self._settling(starts, ends, piece_orders)])
        return Plan(tuple(order), tuple(starts), tuple(piece_orders), length)

    def _settling(
        self, starts: list[int], ends: list[int], piece_orders: list[tuple[int, ...]]
    ) -> list[int]:
        """Least lengths. A loop waits for what its next round reads; any other block drains."""
        if not self.looping:
            return [end + job.latency for end, job in zip(ends, self.jobs, strict=True)]
        lengths = []
        for index in self.carrying:
            start = starts[index]
            for position in piece_orders[index]:
                piece = self.jobs[index].pieces[position]
                lengths += [ends[writer] + distance - start for writer, distance in piece.carried]
                start += piece.cycles
        return lengths

    def waste(self, plan: Plan) -> float:
        """One pipeline's idle cycles. Early ones weigh more, so the search squeezes them out."""
        now, waste = 0, 0.0
        for index in plan.order:
            waste += (plan.starts[index] - now) * (2 - now / plan.length)
            now = plan.starts[index] + self.cycles[index]
        return waste + plan.length - now

    def nudged(self, handicaps: list[float], chance: Callable[[], float]) -> list[float]:
        """Moves a few chains of dependent jobs a little earlier or later."""
        changed = list(handicaps)
        for _ in range(1 + int(3 * chance())):
            index, amount = int(len(changed) * chance()), chance() - 0.5
            changed[index] += amount
            while (followers := self.followers[index]) and chance() < 0.7:
                index = followers[int(len(followers) * chance())]
                changed[index] += amount
        return changed


def written_order(problem: Problem) -> Plan:
    return _Planner(problem).plan([1e6 * index for index in range(len(problem.jobs))])


@lru_cache(maxsize=1024)
def best_plan(problem: Problem, attempts: int) -> Plan:
    """Starts from the critical path, then anneals the priorities. It is repeatable."""
    planner = _Planner(problem)
    paths = planner.remaining_paths()
    seeds = [[-weight * path for path in paths] for weight in (0.01, 0.05, 0.15)]
    plans = [planner.plan(seed) for seed in seeds]
    best = min(plans, key=lambda plan: plan.length)

    chance, load = random.Random(0).random, problem.heaviest_load
    handicaps, waste = seeds[0], planner.waste(plans[0])
    for attempt in range(1, attempts):
        if best.length == load:
            break
        changed = planner.nudged(handicaps, chance)
        plan = planner.plan(changed)
        temperature = 0.05 + 0.6 * (1 - attempt / attempts)
        if (new_waste := planner.waste(plan)) <= waste - temperature * log(1 - chance()):
            handicaps, waste = changed, new_waste
        best = plan if plan.length < best.length else best
    return best
