"""Campaigns use all the machine's cores, and give what one simulator would."""

import json
import select
from itertools import chain
from pathlib import Path

import pytest
from operations.checks import some_jobs

from coxrower import Core, Curve, SimulationError, generate, load_curve
from coxrower.host import core_pool
from coxrower.simulation import side_by_side
from coxrower.simulation.simulator import Simulator

TOY = {"design": "paper", "rowers": 2, "width": 16, "ops": ["mul"]}
SMALL = Curve(p=23, a=1, b=1, gx=3, gy=10, order=28)


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(side_by_side, "usable_cores", lambda: 3)


@pytest.fixture
def slow_simulators(monkeypatch, three_cores):
    """No answer is seen until there is nothing else to do, however busy this machine is."""
    answered, waited = side_by_side._answered, []

    def late(pipes, seconds):
        waited.append(seconds)
        return answered(pipes, seconds) if any(waited[-2:]) else []

    monkeypatch.setattr(side_by_side, "_answered", late)


@pytest.fixture
def other_cores(monkeypatch, slow_simulators):
    """Those that a pool starts."""
    started = []

    def start(*arguments):
        started.append(Core(*arguments))
        return started[-1]

    monkeypatch.setattr(core_pool, "Core", start)
    return started


class Echoes:
    def __init__(self):
        self.running, self.crowds = set(), []

    def task(self, number, fails=False, is_quick=False):
        echo = Simulator(["cat"])
        self.running.add(number)
        self.crowds.append(len(self.running))
        try:
            for _ in range(1 + 20 * (number % 4 == 0)):
                asking = echo.ask_patiently("nonsense" if fails else f"{number:x}")
                if is_quick:
                    select.select([next(asking)], [], [])
                    yield echo
                answer = yield from asking
            return answer
        finally:
            self.running.remove(number)
            echo.close()


def test_tasks_run_on_all_cores_and_answer_in_order(slow_simulators):
    echoes = Echoes()
    assert list(side_by_side.side_by_side(map(echoes.task, range(12)))) == list(range(12))
    assert max(echoes.crowds) == 3
    tasks = [echoes.task(0), echoes.task(1, fails=True), echoes.task(4)]
    with pytest.raises(SimulationError, match="nonsense"):
        list(side_by_side.side_by_side(tasks))
    assert not echoes.running


def test_no_task_starts_while_an_answer_waits(three_cores):
    echoes = Echoes()
    tasks = (echoes.task(number, is_quick=True) for number in range(6))
    assert list(side_by_side.side_by_side(tasks)) == list(range(6))
    assert max(echoes.crowds) == 1


def test_a_silent_simulator_is_reported(monkeypatch):
    monkeypatch.setattr(side_by_side, "SILENCE_SECONDS", 0.01)
    silent = Simulator(["sleep", "60"], silence=0.01)
    with pytest.raises(SimulationError, match="no answer"):
        list(side_by_side.side_by_side([silent.ask_patiently("1")]))


def test_a_pool_answers_as_one_core_does(other_cores):
    jobs = list(chain(*zip(some_jobs(SMALL, "mul", 12), [{"op": "none"}] * 12, strict=True)))
    with Core(generate(SMALL, **TOY)) as core, core_pool.CorePool(core, "verilator") as cores:
        assert list(cores.run_all(jobs)) == list(map(core.run, jobs))
    assert len(other_cores) == 2
    assert not any(other.driver.bus.close.alive for other in other_cores)


@pytest.mark.parametrize(("options", "others"), [([], 2), (["--vcd", "w.vcd"], 0)])
def test_cosim_uses_them_unless_it_writes_a_waveform(cli, other_cores, options, others):
    shape = "--design", "paper", "--rowers", 2, "--width", 16, "--sim", "verilator"
    status, _, errors = cli("cosim", "--curve", "toy.toml", *shape, "--ops", "add", *options)
    assert (status, len(other_cores)) == (0, others), errors


def test_check_uses_them_and_names_the_case_that_fails(cli, other_cores):
    x, y = load_curve("P-256").generator
    cases = [(y, "P"), (y + 1, "F"), (y + 2, "P"), (y, "P")]
    text = "".join(f"\nQx = {x:x}\nQy = {y:x}\nResult = {verdict}\n" for y, verdict in cases)
    Path("PKV.rsp").write_text(f"[P-256]\n{text}")
    report = json.loads(cli("check", "PKV.rsp", "--json")[1])
    assert (report["passed"], [failure["tcId"] for failure in report["failures"]]) == (3, [3])
    assert len(other_cores) == 2
