import json
import shutil

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from coxrower.curves import Curve
from coxrower.export.folder import write_folder
from coxrower.export.fusesoc import system_files
from coxrower_basegen.build.generator import generate
from coxrower_basegen.machine import registers
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_reference.expected import expected

PRELOADED = Curve(0x925B7, 1, 6, "preloaded", 1, 262144, 599933, 1)
LOADED = Curve(23, 11, 5, "loaded", 2, 9, 17, 1)


def toy_build(curve):
    return generate(curve, design="paper", rowers=2, width=16, ops=["mul"])


def plan_for(build, k):
    product = expected(build.curve, {"op": "mul", "k": k})
    return {
        "segments": [(segment.address, segment.words) for segment in build.image.segments],
        "tag": build.tag,
        "operand_words": build.operand_words,
        "inputs": [k, *build.curve.generator],
        "outputs": [int(product[name], 16) for name in "xy"],
    }


@pytest.fixture(scope="session")
def preloaded():
    return toy_build(PRELOADED)


@pytest.fixture(scope="session")
def setting(preloaded):
    """As setting.py reads it."""
    kinds = registers.Register, registers.ControlBit, registers.StatusBit
    return {
        **{kind.__name__: dict(kind.__members__) for kind in kinds},
        "Entry": {name: entry.number for name, entry in ENTRY.items()},
        "fixed_registers": {
            "IDENTITY": registers.IDENTITY,
            "VERSION": registers.VERSION,
            "SHAPE": preloaded.shape.shape_word,
            "BASES": preloaded.shape.bases_word,
            "CAPACITY": preloaded.capacity.words.code,
            "IMAGE_VERSION": registers.IMAGE_VERSION,
            "TABLE_CAPACITY": preloaded.capacity.words.tables,
            "INPUTS": 0,
        },
        "preloaded": plan_for(preloaded, 0x5A5A7),
        "loaded": plan_for(toy_build(LOADED), 11),
    }


@pytest.fixture
def system(preloaded, tmp_path):
    """A folder with what a user gets."""
    write_folder(tmp_path, system_files(preloaded))
    return tmp_path


@pytest.fixture
def run_bench(system, setting):
    """Runs a cocotb module on Icarus, and returns how many of its tests ran and failed."""
    if not shutil.which("iverilog"):
        pytest.skip("iverilog is not installed")

    def run(module, top):
        (system / "setting.json").write_text(json.dumps(setting))
        runner = get_runner("icarus")
        runner.build(
            sources=sorted(system.glob("*.v")),
            hdl_toplevel=top,
            build_dir=system,
            timescale=("1ns", "1ns"),
        )
        return get_results(runner.test(test_module=module, hdl_toplevel=top, seed=1))

    return run
