import gc
import os
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path

import pytest

from coxrower import Core, generate, tools
from coxrower.cli import collect_garbage_rarely

LIVE_CORES, KEPT_BUILDS = 8, 100


def pytest_configure():
    collect_garbage_rarely()


def pytest_runtest_teardown(nextitem):
    """At its end, pytest walks the whole heap several times, and the kept builds make it large."""
    if nextitem is None:
        gc.freeze()


@pytest.fixture(scope="session")
def test_data():
    """The folder of public curves and vectors, which is not part of the repository."""
    folder = os.environ.get("COXROWER_TEST_DATA")
    if not folder:
        pytest.skip("COXROWER_TEST_DATA is not set to the folder of public test data")
    return Path(folder)


@pytest.fixture(scope="session")
def needs_bsc():
    if not tools.find("bsc"):
        pytest.skip(f"bsc is not installed; its releases are at {tools.BSC_RELEASES}")


@pytest.fixture
def without_bsc(monkeypatch):
    """It also spares `demo` the building of Bluesim."""
    find = tools.find
    monkeypatch.setattr(tools, "find", lambda tool: None if tool == "bsc" else find(tool))


@pytest.fixture(scope="session")
def core_for():
    """Simulated cores, kept running between tests. Their builds are kept for longer."""
    cores, build_for = OrderedDict(), lru_cache(KEPT_BUILDS)(generate)

    def get(curve, design="fast", sim="verilator", ops=None, **options):
        ops = tuple(ops) if isinstance(ops, list) else ops
        key = curve, design, sim, ops, frozenset(options.items())
        if key not in cores:
            cores[key] = Core(build_for(curve, design=design, ops=ops, **options), sim)
            if len(cores) > LIVE_CORES:
                cores.popitem(last=False)
        cores.move_to_end(key)
        return cores[key]

    yield get
    for core in cores.values():
        core.close()
