"""The checker refuses no right image. Every other test that builds one shows that too."""

from collections import Counter

import pytest
from compiler.random_formulas import MACHINES, OTHER_MACHINES, random_formula
from validate.subjects import Subject, campaign_size

from coxrower import generate
from coxrower.curves import BinaryCurve, catalogue, load_curve
from coxrower_basegen.compiler.schedule import blocks
from coxrower_basegen.machine.designs import DESIGNS


@pytest.fixture
def hasty_search(monkeypatch):
    """Poorer schedules of loops, for many more formulas in the same time."""
    efforts = {"_ATTEMPTS_PER_TASK": 1, "_SEARCH_BUDGET": 1_000}
    for name, effort in (efforts | {"_RING_ATTEMPTS_PER_TASK": 15, "_RING_BUDGET": 10_000}).items():
        monkeypatch.setattr(blocks, name, effort)
    monkeypatch.setattr(blocks, "remembered", lambda find, *arguments: find(*arguments))


@pytest.mark.full
@pytest.mark.parametrize("machine", MACHINES | OTHER_MACHINES)
def test_random_formulas(hasty_search, machine):
    verdicts = Counter()
    for seed in range(10_000, 10_000 + campaign_size(1250)):
        subject, _ = Subject.of(random_formula, machine, seed)
        assert not (subject and subject.refusal()), seed
        verdicts["accepted" if subject else "too large"] += 1
    print(machine, verdicts)
    assert verdicts["accepted"] > 4 * verdicts["too large"]


@pytest.mark.full
@pytest.mark.parametrize("name", [entry.name for entry in catalogue()])
def test_the_named_curves(name):
    curve = load_curve(name)
    for design in ["fast"] if isinstance(curve, BinaryCurve) else DESIGNS:
        assert not Subject.of(generate, curve, design=design)[0].refusal()
