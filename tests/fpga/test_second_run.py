"""Writing a project again, after Quartus or its user has been at it."""

import re
import shutil

import pytest
from fpga import fake_quartus

from coxrower.errors import InputError
from coxrower.synthesis.quartus_flow import make_projects

PIN = "set_location_assignment PIN_V11 -to clk\n"
BOOKKEEPING = """
set_global_assignment -name LAST_QUARTUS_VERSION "22.1std.2 Lite Edition"
set_global_assignment -name PARTITION_NETLIST_TYPE SOURCE -section_id Top
set_global_assignment -name PARTITION_FITTER_PRESERVATION_LEVEL PLACEMENT_AND_ROUTING \
-section_id Top
set_global_assignment -name PARTITION_COLOR 16764057 -section_id Top
set_instance_assignment -name PARTITION_HIERARCHY root_partition -to | -section_id Top
"""
SAVED_PROJECT = """\
# A licence

QUARTUS_VERSION = "22.1"
DATE = "10:00:00  January 01, 2024"

# Revisions

PROJECT_REVISION = "coxrower"
"""


@pytest.fixture
def write(toy, tmp_path):
    def run(**options):
        make_projects(toy, options.pop("device", "DE10-Nano"), tmp_path, **options)

    run()
    return run


def append(file, text):
    file.write_text(file.read_text() + text, newline="\r\n")


def test_what_quartus_writes_by_itself_is_no_edit(write, tmp_path):
    append(tmp_path / "coxrower.qsf", BOOKKEEPING)
    (tmp_path / "coxrower.qpf").write_text(SAVED_PROJECT)
    write(device="DE2-115")
    assert "EP4CE115F29C7" in (tmp_path / "coxrower.qsf").read_text()


@pytest.mark.parametrize(
    ("name", "line"),
    [("coxrower.qsf", PIN), ("coxrower.qsf", "# mine"), ("coxrower.qpf", 'PROJECT_REVISION = "b"')],
)
def test_anything_else_is(write, tmp_path, name, line):
    append(tmp_path / name, line)
    with pytest.raises(InputError, match=rf"{name} \(edited\)"):
        write()


def test_not_even_force_replaces_the_pins(write, tmp_path):
    (tmp_path / "pins.tcl").write_text(PIN)
    write(force=True)
    assert (tmp_path / "pins.tcl").read_text() == PIN


@pytest.mark.parametrize("edit", ["", PIN])
def test_a_project_of_release_1_updates_unless_its_settings_have_additions(write, tmp_path, edit):
    for name in "pins.tcl", "offsets.hex", "curves.hex":
        (tmp_path / name).unlink()
    shutil.rmtree(tmp_path / "driver")  # release 1 wrote none of these
    names = [file.name for file in tmp_path.glob("[!.]*")]
    (tmp_path / ".generated").write_text("".join(f"{name}\n" for name in names))
    settings = tmp_path / "coxrower.qsf"
    banner = "# Written by `coxrower quartus`, which replaces this file when it runs again.\n"
    old = banner + re.sub(r"(?m)^(#|source).*\n", "", settings.read_text()) + BOOKKEEPING + edit
    settings.write_text(old)
    if edit:
        with pytest.raises(InputError, match=r"coxrower.qsf \(edited\)"):
            write()
    write(force=bool(edit))
    assert (tmp_path / "backup-1/coxrower.qsf.bak").read_text() == old
    assert "source pins.tcl" in settings.read_text()


def test_only_quartus_own_log_is_replaced(write, tmp_path, tmp_path_factory, monkeypatch):
    fake_quartus.install(tmp_path_factory.mktemp("bin"), monkeypatch, says="Info", sta=None)
    log, constraints = tmp_path / "quartus.log", (tmp_path / "coxrower.sdc").read_text()
    log.write_text("mine")
    with pytest.raises(InputError, match=r"quartus\.log"):
        write(clock_mhz=10)
    assert (log.read_text(), (tmp_path / "coxrower.sdc").read_text()) == ("mine", constraints)
    write(force=True)
    write()
    assert log.read_text() == "Info\n"
