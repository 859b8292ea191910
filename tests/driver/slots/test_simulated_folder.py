"""`coxrower simulate`, as the core of a program on the PC."""

import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from driver.slots.slot_host import ecdsa_verifies, toy_build
from vault import keyed

from coxrower import InputError
from coxrower.export.folder import write_folder
from coxrower.export.report import report
from coxrower.simulation.generated import serve
from coxrower.simulation.simulator import Sim

SIMULATE = [str(Path(sys.executable).with_name("coxrower")), "simulate"]


def folder_of(build, folder, **changes):
    summary = report(build, [{} for _ in build.members]) | changes
    write_folder(folder, {"report.json": json.dumps(summary), "image.bin": build.image.to_bytes()})
    return folder


@pytest.fixture(scope="module")
def run(compile_c, library):
    sources = "simulator/coxrower_simulator.c", str(Path(__file__).with_name("identity.c"))
    program = compile_c(toy_build(), "-pthread", *sources, library._name)

    def run(folder, *image):
        arguments = [program, shlex.join([*SIMULATE, str(folder)]), *image]
        done = subprocess.run(arguments, capture_output=True, text=True, timeout=600)
        return done.stdout.split("\n")

    return run


def assert_signed(build, lines):
    assert lines[0] == "ok"
    public, signature = map(bytes.fromhex, lines[1:3])
    assert ecdsa_verifies(build.curve, public, b"digest", signature)


def test_a_folder_with_slots(run, tmp_path):
    folder = folder_of(toy_build(), tmp_path / "a folder")
    assert_signed(toy_build(), run(folder, folder / "image.bin"))


@pytest.mark.extended
def test_a_locked_folder_starts_with_its_image_and_takes_no_other(run, tmp_path):
    build = keyed.toy_build(locked=True)
    folder = folder_of(build, tmp_path / "locked")
    assert_signed(build, run(folder))
    assert_signed(build, run(folder, folder / "image.bin"))
    image = replace(build.image, numbers=tuple(word ^ 1 for word in build.image.numbers))
    (tmp_path / "other.bin").write_bytes(image.to_bytes())
    assert run(folder, tmp_path / "other.bin")[0].startswith("the core holds another image")
    assert run(folder_of(toy_build(), tmp_path / "open"))[0].startswith("a null pointer")


def test_a_folder_that_is_not_a_core_s(tmp_path):
    with pytest.raises(InputError, match=r"has no report\.json"):
        serve(tmp_path, Sim.VERILATOR, None)
    with pytest.raises(InputError, match="generate the folder again"):
        serve(folder_of(toy_build(), tmp_path, locked=None), Sim.VERILATOR, None)
