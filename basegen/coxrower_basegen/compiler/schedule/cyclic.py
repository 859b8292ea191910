"""A search for the order in which a loop's jobs repeat soonest. It sees only numbers.

The jobs stand in a ring, and each waits for the latest run of those that it depends on. Any two
that do not depend on each other may change places, and so may a job and the end of the round:
it then runs a round early. The search anneals, and mostly moves jobs of the critical chain.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import inf, log

from coxrower_basegen.compiler.schedule.search import Job, Plan, Problem, Wait, best_plan

_ROUNDS_TIMED = 3
_ROUNDS_TO_SETTLE = 100
_PIECES_EVERY = 40  # attempts
_TURN_SHARE = 0.15  # of the moves, which take a job across the end of the round
_STRAY_SHARE = 0.2  # of the others, which move any job: a critical one may need room first
_TURN_DEPTH = 8  # in jobs from that end
_MEAN_REACH = 3  # jobs that a move passes, beyond the one that was in its way
# In cycles, by run. A hot one gets out of its first hollow, and a cool one goes deeper into it.
_HEATS, _LEAST_HEAT = (1.5, 3, 4), 0.5
_HOT_RING = 72  # jobs; a larger ring starts cooler, as it could not settle in time


@dataclass(frozen=True)
class _Timed:
    """An order after a few rounds."""

    order: list[int]
    early: frozenset[int]
    starts: list[int]  # by job
    causes: list[int]  # by job: the one that it last waited for
    period: float


class _Ring:
    def __init__(self, problem: Problem, movable: Sequence[bool], seed: Plan) -> None:
        self.jobs, self.slots, self.movable = problem.jobs, problem.slots, movable
        self.end = len(self.jobs)  # the end of the round, as a cause
        self._order_pieces(seed.piece_orders)
        self.long_ago = [-(1 << 20)] * (self.end + 2 * len(self.slots))

    def _order_pieces(self, piece_orders: tuple[tuple[int, ...], ...]) -> None:
        self.piece_orders = piece_orders
        distances: list[dict[int, int]] = [{} for _ in self.jobs]

        def require(earlier: int, later: int, distance: int) -> None:
            distances[later][earlier] = max(distances[later].get(earlier, distance), distance)

        for index, job in enumerate(self.jobs):
            for earlier in job.after:
                require(earlier, index, self.jobs[earlier].cycles)
                require(index, earlier, job.cycles)  # the next round reuses its cells
            offset = 0
            for piece in (job.pieces[position] for position in piece_orders[index]):
                for writer, latency in (*piece.waits, *piece.carried):
                    require(writer, index, self.jobs[writer].cycles - 1 + latency - offset)
                offset += piece.cycles
        self.related = [frozenset(each) for each in distances]

        def waits(job: Job, distances: dict[int, int]) -> tuple[Wait, ...]:
            """Without those that taking turns in the pipeline already keeps."""
            return tuple(
                (index, distance)
                for index, distance in distances.items()
                if self.jobs[index].pipeline != job.pipeline or distance > self.jobs[index].cycles
            )

        self.rows = [
            (waits(job, each), job.pipeline, job.shared, job.cycles, *self._shares(job, own))
            for each, job, own in zip(distances, self.jobs, piece_orders, strict=True)
        ]

    def with_late_pieces_last(self, timed: _Timed) -> _Timed:
        """Orders the pieces of each sum by when their operands come in this order of jobs."""

        def arrival(index: int, position: int) -> float:
            piece, starts = self.jobs[index].pieces[position], timed.starts
            return max(
                (
                    starts[i]
                    + self.jobs[i].cycles
                    + latency
                    - timed.period * (starts[i] >= starts[index])
                    for i, latency in (*piece.waits, *piece.carried)
                ),
                default=-inf,
            )

        piece_orders = tuple(
            tuple(sorted(own, key=partial(arrival, index))) if job.any_order else own
            for index, (job, own) in enumerate(zip(self.jobs, self.piece_orders, strict=True))
        )
        if piece_orders == self.piece_orders:
            return timed
        self._order_pieces(piece_orders)
        return self.timed(timed.order, timed.early)

    def _shares(self, job: Job, piece_order: Sequence[int]) -> tuple[int, int]:
        """After the jobs' starts stand the cycles from which each pipeline may take each share.
        These are the places of the one that the job waits for, and of the one it puts off; or 0."""
        first, (opening, closing) = self.end + 2 * job.pipeline, job.shares(piece_order)
        return opening and first + opening - 1, closing and first + 2 - closing

    def _run_round(self, order: list[int], starts: list[int], causes: list[int], now: int) -> int:
        """Updates `starts` and `causes`, and returns when the round ends."""
        rows, shared = self.rows, len(self.slots)
        free, holders = [now] * (shared + 1), [self.end] * (shared + 1)
        for index in order:
            waits, pipeline, is_shared, cycles, own_share, other_share = rows[index]
            start, cause = free[pipeline], holders[pipeline]
            for other, distance in waits:
                if starts[other] + distance >= start:
                    start, cause = starts[other] + distance, other
            if own_share and starts[own_share] > start:
                start, cause = starts[own_share], holders[pipeline]
            if is_shared:
                if free[shared] > start:
                    start, cause = free[shared], holders[shared]
                free[shared], holders[shared] = start + cycles, index
            if other_share:
                starts[other_share] = start + cycles + 1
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
        return _Timed(order, early, starts, causes, period)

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
                return plan if self.slots_suffice(starts, timed.early) else None
        return None

    def slots_suffice(self, starts: list[int], early: frozenset[int]) -> bool:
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
                    # A job may take the slot that it frees.
                    end = starts[index] + job.cycles - (job.pipeline == pipeline)
                    changes.append((end, 1, pipeline))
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
        if len(order) > 1 and chance.random() < _STRAY_SHARE:
            first, second = order[(place := chance.randrange(len(order) - 1)) : place + 2]
        if self.end in (first, second):
            return self._turned(timed, min(first, second), forwards=first == self.end)

        start, stop = order.index(first), order.index(second) + 1
        step = chance.choice((1, -1))
        further = int(chance.expovariate(1 / _MEAN_REACH))
        start, stop = (max(0, start - further), stop) if step > 0 else (start, stop + further)
        moved, others = self._pulled(order[start:stop][::step])
        return self.timed(order[:start] + (moved + others)[::step] + order[stop:], timed.early)


def _annealed(
    problem: Problem, movable: Sequence[bool], best: Plan, attempts: int, run: int
) -> Plan:
    ring = _Ring(problem, movable, best)
    current = ring.timed(sorted(best.order, key=best.starts.__getitem__), frozenset())
    chance, load = random.Random(run), problem.heaviest_load
    heat = _HEATS[run % len(_HEATS)] * min(1, (_HOT_RING / len(problem.jobs)) ** 2)
    for attempt in range(attempts):
        if best.length == load:
            break
        if not attempt % _PIECES_EVERY:
            current = ring.with_late_pieces_last(current)
        other = ring.neighbour(current, chance)
        temperature = _LEAST_HEAT + heat * (1 - attempt / attempts)
        if other and other.period <= current.period - temperature * log(1 - chance.random()):
            if len(problem.slots) == 1 and not ring.slots_suffice(other.starts, other.early):
                continue  # a lone pipeline has so few that the search would not find its way back
            current = other
            while current.period < best.length and (plan := ring.plan(current, best.length - 1)):
                best = plan
    return best


def best_ring(
    problem: Problem, movable: tuple[bool, ...], attempts: int, runs: int, seed: Plan | None = None
) -> Plan:
    """A plan for one round, no longer than the seed. It is repeatable.

    Runs end in different hollows, and several short ones find a deeper one than a long one does.
    The first is the hottest, unless there is a seed to keep.
    """
    start, first = (seed, 0) if seed else (best_plan(problem, attempts=1), len(_HEATS) - 1)
    found = (_annealed(problem, movable, start, attempts, first + run) for run in range(runs))
    return min(found, key=lambda plan: plan.length)
