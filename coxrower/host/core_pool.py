"""Several simulators of one build, which share the jobs of a campaign."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Self

from coxrower.host.core import Core, Pausing, to_the_end
from coxrower.host.results import Result
from coxrower.simulation.side_by_side import side_by_side
from coxrower.simulation.simulator import Simulator, Task
from coxrower_reference.job_fields import Job

Work = Callable[[Core, Job], Pausing[Result]]


class CorePool:
    """Whenever all of its cores are busy and the machine is not, it starts one more in `sim`.
    Without `sim`, the `first` does all the work, as a board or a waveform requires."""

    def __init__(self, first: Core, sim: str | None = None) -> None:
        self.first, self._sim = first, sim
        self._idle, self._others = [first], ExitStack()

    def _idle_core(self) -> Core:
        if self._idle:
            return self._idle.pop()
        assert self._sim
        return self._others.enter_context(Core(self.first.build, self._sim))

    def _task(self, work: Work, job: Job) -> Task[Result]:
        core = self._idle_core()
        simulator, steps = core.driver.bus, work(core, job)
        assert isinstance(simulator, Simulator)
        while True:
            try:
                cycles = next(steps)
            except StopIteration as end:
                self._idle.append(core)
                result: Result = end.value
                return result
            yield from simulator.await_interrupt_patiently(cycles)

    def run_all(self, jobs: Iterable[Job], work: Work = Core.running) -> Iterator[Result]:
        """The results come in the order of the jobs."""
        if not self._sim:
            return (to_the_end(work(self.first, job)) for job in jobs)
        return side_by_side(self._task(work, job) for job in jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._others.close()
