"""The project's scripts, run in tclsh against stand-ins for Quartus's commands."""

import re
from pathlib import Path

import pytest
from fpga.cores import ODD_ORDER, needs, toy_build

from coxrower import tools
from coxrower.errors import ToolError
from coxrower.synthesis.quartus_flow import make_projects
from coxrower_basegen.build.generator import generate
from coxrower_quartus.devices import DEVICES

pytestmark = needs("tclsh")

STAND_INS = Path(__file__).parent / "stand_ins.tcl"


def calls(script, command):
    """The arguments of each call of `command`."""
    output = tools.run([tools.find("tclsh"), STAND_INS, script.name], script.parent)
    lines = [line.split("\t") for line in output.splitlines()]
    return [arguments for name, *arguments in lines if name == command]


def verilog_ports(file):
    declared = re.findall(r"(input|output) wire (?:\[(\d+):0\] )?(\w+)", file.read_text())
    return {name: (direction, int(top or 0) + 1) for direction, top, name in declared}


def sources_in(folder):
    return sorted(file.name for file in folder.iterdir() if file.suffix in (".v", ".hex"))


@pytest.fixture
def folder(toy, tmp_path):
    return make_projects(toy, "DE10-Nano", tmp_path)[0].folder


@pytest.mark.parametrize("device", DEVICES, ids=lambda device: device.part)
def test_settings_and_constraints(toy, tmp_path, device):
    make_projects(toy, device.part, tmp_path, clock_mhz=80)
    assigned = [call[1:] for call in calls(tmp_path / "coxrower.qsf", "set_global_assignment")]
    settings = dict(assigned)
    assert (settings["FAMILY"], settings["DEVICE"]) == (device.family.name, device.part)
    preloads = settings.get("INTERNAL_FLASH_UPDATE_MODE") == "SINGLE IMAGE WITH ERAM"
    assert preloads == (device.family.name == "MAX 10")
    listed = [value for name, value in assigned if name in ("VERILOG_FILE", "MISC_FILE")]
    assert sorted(listed) == sources_in(tmp_path)
    top = settings["TOP_LEVEL_ENTITY"]
    assert f"module {top} " in (tmp_path / f"{top}.v").read_text()
    assert 'PROJECT_REVISION = "coxrower"' in (tmp_path / "coxrower.qpf").read_text()

    constraints = tmp_path / settings["SDC_FILE"]
    assert calls(constraints, "create_clock") == [["-name", "clk", "-period", "12.500", "port:clk"]]
    is_old = device.family.name in ("Stratix", "Stratix II")
    assert bool(calls(constraints, "derive_clock_uncertainty")) != is_old


def test_all_ports_but_clock_and_reset_are_virtual(folder):
    virtual = {call[-1] for call in calls(folder / "coxrower.qsf", "set_instance_assignment")}
    ports = verilog_ports(folder / "coxrower_avalon.v")
    assert virtual <= ports.keys()
    assert ports.keys() - virtual == {"clk", "reset_n"}


def test_a_pin_with_a_location_is_not_virtual(toy, folder):
    targets = ["irq", "avs_address[3]", '"avs_read"', "{avs_readdata[31]}"]
    lines = [f"set_location_assignment PIN_A{n} -to {name}" for n, name in enumerate(targets)]
    lines.append("# set_location_assignment PIN_B1 -to avs_write")
    (folder / "pins.tcl").write_text("\r\n".join(lines))
    make_projects(toy, "DE10-Nano", folder)
    located = {call[-1] for call in calls(folder / "coxrower.qsf", "set_location_assignment")}
    virtual = {call[-1] for call in calls(folder / "coxrower.qsf", "set_instance_assignment")}
    assert located == {"irq", "avs_address[3]", "avs_read", "avs_readdata[31]"}
    bits = {f"avs_address[{n}]" for n in range(9)} | {f"avs_readdata[{n}]" for n in range(32)}
    assert virtual == {"avs_write", "avs_writedata", *bits} - located


def test_the_component_has_the_verilogs_ports(folder):
    added = calls(folder / "coxrower_hw.tcl", "add_interface_port")
    ports = {name: (direction.lower(), int(width)) for _, name, _, direction, width in added}
    assert ports == verilog_ports(folder / "coxrower_avalon.v")


def test_the_component_states_the_bus_timing(folder):
    properties = calls(folder / "coxrower_hw.tcl", "set_interface_property")
    bus = {name: value for interface, name, value in properties if interface == "avs"}
    timing = {"readLatency": "1", "readWaitTime": "0", "writeWaitTime": "0"}
    assert bus.items() >= (timing | {"addressUnits": "WORDS"}).items()


def test_the_component_has_a_device_tree_node_and_the_driver_beside_it(toy, folder):
    assigned = dict(calls(folder / "coxrower_hw.tcl", "set_module_assignment"))
    assert assigned["embeddedsw.dts.compatible"] == "generic-uio"
    assert f"{toy.tag:08x}" in (folder / "driver/coxrower_curve.h").read_text().lower()
    assert (folder / "driver/coxrower.c").exists()


def test_both_filesets_carry_every_source_and_memory_image(folder):
    component = folder / "coxrower_hw.tcl"
    assert [call[1] for call in calls(component, "add_fileset")] == ["QUARTUS_SYNTH", "SIM_VERILOG"]
    carried = [call[0] for call in calls(component, "add_fileset_file")]
    assert sorted(carried) == sorted(2 * sources_in(folder))


def test_a_turbo_project_has_the_memories_of_both_pipelines(tmp_path):
    make_projects(generate(ODD_ORDER, design="turbo", ops=["add"]), "DE10-Nano", tmp_path)
    assigned = [call[1:] for call in calls(tmp_path / "coxrower.qsf", "set_global_assignment")]
    memories = {"code.hex", "code_1.hex", "numbers_0.hex", "offsets.hex", "curves.hex"}
    memories |= {f"constants_{rower}.hex" for rower in range(16)}
    assert {value for name, value in assigned if name == "MISC_FILE"} == memories
    assert {call[0] for call in calls(tmp_path / "coxrower_hw.tcl", "add_fileset_file")} > memories


def test_no_file_names_the_place_it_was_written_to(folder):
    assert [file.name for file in folder.rglob("*.*") if str(folder) in file.read_text()] == []


@pytest.mark.parametrize(
    ("script", "line", "complaint"),
    [
        ("coxrower.qsf", "set_global_assignment -name DEVISE EP1S30F780C5", "unknown word"),
        ("coxrower.qsf", "set_global_assignment -name VERILOG_FILE absent.v", "no such file"),
        ("coxrower.qsf", "create_clock -period 10", "invalid command"),
        ("coxrower.sdc", "create_clock -period fast [get_ports clk]", "bad value"),
        ("coxrower.sdc", "set period 10", "invalid command"),
        ("coxrower_hw.tcl", "set_interface_property avs readDelay 1", "unknown word"),
        ("coxrower_hw.tcl", "set_interface_property avs associatedClock reset", "bad value"),
        ("coxrower_hw.tcl", "add_interface_port avs data readdata Input 32", "bad value"),
    ],
)
def test_the_stand_ins_reject_mistakes(folder, script, line, complaint):
    file = folder / script
    file.write_text(f"{file.read_text()}{line}\n")
    with pytest.raises(ToolError, match=complaint):
        calls(file, "any")


def test_a_hostile_curve_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    projects = make_projects(toy_build('../x" [exit 3] $y {\n*/ `z; \\'))
    for project in projects:
        assert project.folder.parent == Path("build/quartus")
        properties = dict(calls(project.folder / "coxrower_hw.tcl", "set_module_property"))
        assert re.fullmatch(
            "coxrower paper-2x16 for x_exit_3_y_z_[0-9a-f]{8}", properties["DISPLAY_NAME"]
        )
        assert not any("[exit" in file.read_text() for file in project.folder.rglob("*.*"))
    assert len(projects) == 2
