from functools import cache

import pytest
from hardening.inside import Inside
from hardening.subjects import build_of

from coxrower.measure.probe import ProbedCore


def pytest_itemcollected(item):
    """A probed core takes up to a minute to build and schedule, so the short suite has no turbo,
    multiplexed or binary one. The extended suite gives them the tests that others have there."""
    is_further = any(kind in item.nodeid for kind in ("turbo", "multiplexed", "binary_field"))
    if is_further and not item.get_closest_marker("full"):
        item.add_marker(pytest.mark.extended)


@pytest.fixture
def probed():
    """Fresh cores, as these tests lock, damage and trace them."""
    cores = []

    def start(name):
        cores.append(ProbedCore(build_of(name)))
        return cores[-1]

    yield start
    for core in cores:
        core.close()


@pytest.fixture(params=["toy", "small", "wide-turbo", "multiplexed"])
def core(request, probed):
    """A small curve on each design."""
    return probed(request.param)


@pytest.fixture(scope="session")
def inside():
    """An entry's inside, by default on the wide curve that has it. These cores are shared."""
    cores = {}

    @cache
    def of(entry, name=None):
        op = entry.removesuffix("_blinded")
        name = name or {"xdh": "wide-xdh", "kummer_mul": "wide-kummer"}.get(op, "wide")
        if name not in cores:
            cores[name] = ProbedCore(build_of(name))
        return Inside(cores[name], entry)

    yield of
    for core in cores.values():
        core.close()
