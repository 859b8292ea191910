"""A search for the order in which a loop's jobs repeat soonest. It sees only numbers.

The jobs stand in a ring, and each waits for the latest run of those that it depends on. Any two
that do not depend on each other may change places, and so may a job and the end of the round:
it then runs a round early. The search anneals, and moves only jobs of the critical chain.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from coxrower_basegen.compiler.schedule.search import Job, Plan, Problem, best_plan

_ROUNDS_TIMED = 3
_ROUNDS_TO_SETTLE = 100
_TURN_SHARE = 0.4  # of the moves, which take a job across the end of the round
_TURN_DEPTH = 8  # in jobs from that end
_MEAN_REACH = 3  # jobs that a move passes, beyond the one that was in its way
_HEAT, _LEAST_HEAT = 4, 0.3  # cycles
_HOT_RING = 72  # jobs; a larger ring starts cooler, as it could not settle in time


@dataclass(frozen=True)
class _Timed:
    """An order after a few rounds."""

    order: list[int]
    early: frozenset[int]
    causes: list[int]  # by job: the one that it last waited for
    period: float


class _Ring:
    def __init__(self, problem: Problem, movable: Sequence[bool], seed: Plan) -> None:
        self.jobs, self.slots, self.movable = problem.jobs, problem.slots, movable
        self.piece_orders = seed.piece_orders
        self.end = len(self.jobs)  # the end of the round, as a cause
        distances: list[dict[int, int]] = [{} for _ in self.jobs]

        def require(earlier: int, later: int, distance: int) -> None:
            distances[later][earlier] = max(distances[later].get(earlier, distance), distance)

        for index, job in enumerate(self.jobs):
            for earlier in job.after:
                require(earlier, index, self.jobs[earlier].cycles)
                require(index, earlier, job.cycles)  # the next round reuses its cells
            offset = 0
            for piece in (job.pieces[position] for position in seed.piece_orders[index]):
                for writer, latency in (*piece.waits, *piece.carried):
                    require(writer, index, self.jobs[writer].cycles - 1 + latency - offset)
                offset += piece.cycles
        self.related = [frozenset(each) for each in distances]
        self.rows = [
            (tuple(each.items()), job.pipeline, job.shared, job.cycles, self._shares(job))
            for each, job in zip(distances, self.jobs, strict=True)
        ]
        self.long_ago = [-(1 << 20)] * (self.end + 2 * len(self.slots))

    def _shares(self, job: Job) -> tuple[int, int] | None:
        """After the jobs' starts stand the cycles from which each pipeline may take each share.
        These are the places of the job's own, and of the other."""
        first = self.end + 2 * job.pipeline
        return (first + job.share - 1, first + 2 - job.share) if job.share else None

    def _run_round(self, order: list[int], starts: list[int], causes: list[int], now: int) -> int:
        """Updates `starts` and `causes`, and returns when the round ends."""
        rows, shared = self.rows, len(self.slots)
        free, holders = [now] * (shared + 1), [self.end] * (shared + 1)
        for index in order:
            waits, pipeline, is_shared, cycles, shares = rows[index]
            start, cause = free[pipeline], holders[pipeline]
            for other, distance in waits:
                if starts[other] + distance >= start:
                    start, cause = starts[other] + distance, other
            if shares and starts[shares[0]] > start:
                start, cause = starts[shares[0]], holders[pipeline]
            if is_shared:
                if free[shared] > start:
                    start, cause = free[shared], holders[shared]
                free[shared], holders[shared] = start + cycles, index
            if shares:
                starts[shares[1]] = start + cycles + 1
            starts[index], causes[index] = start, cause
            free[pipeline], holders[pipeline] = start + cycles, index
        causes[self.end] = holders[free.index(max(free))]
        return max(free)

    def timed(self, order: list[int], early: frozenset[int]) -> _Timed:
        starts, causes, ends = list(self.long_ago), [0] * (self.end + 1), [0]
        for _ in range(_ROUNDS_TIMED):
            ends.append(self._run_round(order, starts, causes, ends[-1]))
        order = sorted(order, key=starts.__getitem__)
        period = (ends[-1] - ends[1]) / (_ROUNDS_TIMED - 1)
        return _Timed(order, early, causes, period)

    def plan(self, timed: _Timed, length: int) -> Plan | None:
        """Starts that repeat exactly, if this length allows them."""
        starts, causes = list(self.long_ago), [0] * (self.end + 1)
        for _ in range(_ROUNDS_TO_SETTLE):
            previous, starts = starts, [start - length for start in starts]
            if self._run_round(timed.order, starts, causes, 0) > length:
                return None
            if starts[: self.end] == previous[: self.end]:
                order = sorted(timed.order, key=starts.__getitem__)
                early, starts = tuple(sorted(timed.early)), starts[: self.end]
                plan = Plan(tuple(order), tuple(starts), self.piece_orders, length, early)
                return plan if self._slots_suffice(starts, timed.early) else None
        return None

    def _slots_suffice(self, starts: list[int], early: frozenset[int]) -> bool:
        """A word that is broadcast in the next round keeps its slot throughout."""
        free, changes = list(self.slots), []
        for index, job in enumerate(self.jobs):
            if job.frees is not None:
                writer = job.frees
                pipeline = self.jobs[writer].pipeline
                if (writer in early) != (index in early):
                    free[pipeline] -= 1
                else:
                    changes.append((starts[writer] + self.jobs[writer].cycles, -1, pipeline))
                    changes.append((starts[index] + job.cycles, 1, pipeline))
        for _, change, pipeline in sorted(changes):
            free[pipeline] += change
            if free[pipeline] < 0:
                return False
        return min(free) >= 0

    def _contests(self, timed: _Timed) -> list[tuple[int, int]]:
        """Pairs on the critical chain, of which the second waits only for the first's place."""
        seen, pairs, job = set(), [], self.end
        while job not in seen:
            seen.add(job)
            cause = timed.causes[job]
            if job == self.end or cause not in self.related[job]:
                pairs.append((cause, job))
            job = cause
        return pairs

    def _pulled(self, jobs: list[int]) -> tuple[list[int], list[int]]:
        """The last job with all of these that it depends on, and the others."""
        pulled, others, bound = [jobs[-1]], [], set(self.related[jobs[-1]])
        for job in reversed(jobs[:-1]):
            if job in bound:
                pulled.append(job)
                bound |= self.related[job]
            else:
                others.append(job)
        return pulled[::-1], others[::-1]

    def _turned(self, timed: _Timed, job: int, forwards: bool) -> _Timed | None:
        """Takes a job across the end of the round."""
        order, place = timed.order, timed.order.index(job)
        if forwards:
            moved, others = self._pulled(order[: place + 1])
            if all(self.movable[each] and each not in timed.early for each in moved):
                return self.timed(others + order[place + 1 :] + moved, timed.early.union(moved))
            return None
        moved, others = self._pulled(order[place:][::-1])
        if timed.early.issuperset(moved):
            turned = moved[::-1] + order[:place] + others[::-1]
            return self.timed(turned, timed.early.difference(moved))
        return None

    def neighbour(self, timed: _Timed, chance: random.Random) -> _Timed | None:
        order, contests = timed.order, self._contests(timed)
        if not contests or chance.random() < _TURN_SHARE:
            forwards, depth = chance.random() < 0.5, chance.randrange(min(_TURN_DEPTH, len(order)))
            return self._turned(timed, order[depth if forwards else ~depth], forwards)
        first, second = chance.choice(contests)
        if self.end in (first, second):
            return self._turned(timed, min(first, second), forwards=first == self.end)

        start, stop = order.index(first), order.index(second) + 1
        step = chance.choice((1, -1))
        further = int(chance.expovariate(1 / _MEAN_REACH))
        start, stop = (max(0, start - further), stop) if step > 0 else (start, stop + further)
        moved, others = self._pulled(order[start:stop][::step])
        return self.timed(order[:start] + (moved + others)[::step] + order[stop:], timed.early)


def _annealed(
    problem: Problem, movable: Sequence[bool], attempts: int, chance: random.Random
) -> Plan:
    best = best_plan(problem, attempts=1)
    ring = _Ring(problem, movable, best)
    current = ring.timed(sorted(best.order, key=best.starts.__getitem__), frozenset())
    load, heat = problem.heaviest_load, _HEAT * min(1, (_HOT_RING / len(problem.jobs)) ** 2)
    for attempt in range(attempts):
        if best.length == load:
            break
        other = ring.neighbour(current, chance)
        temperature = _LEAST_HEAT + heat * (1 - attempt / attempts)
        if other and other.period <= current.period - temperature * log(1 - chance.random()):
            current = other
            while current.period < best.length and (plan := ring.plan(current, best.length - 1)):
                best = plan
    return best


def best_ring(problem: Problem, movable: tuple[bool, ...], attempts: int, runs: int) -> Plan:
    """A plan for one round. It is repeatable.

    Runs end in different hollows, and several short ones find a deeper one than a long one does.
    """
    found = (_annealed(problem, movable, attempts, random.Random(run)) for run in range(runs))
    return min(found, key=lambda plan: plan.length)
