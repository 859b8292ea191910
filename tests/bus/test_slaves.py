"""Both bus slaves, as they are exported, on Icarus with independent bus models."""

import re

import pytest

from coxrower import tools
from coxrower.export.verilog import AVALON_TOP, AXI_TOP


def test_avalon_slave(run_bench):
    assert run_bench("bus.bench_avalon", AVALON_TOP) == (5, 0)


def test_axi_slave(run_bench):
    assert run_bench("bus.bench_axi", AXI_TOP) == (6, 0)


def test_no_axi_input_reaches_an_output_within_a_cycle(system):
    assert "No combinational paths from inputs to outputs" in (system / "mkAxiLite.v").read_text()


def test_the_top_levels_are_lint_clean(system):
    if not (verilator := tools.find("verilator")):
        pytest.skip("verilator is not installed")
    waivers = (f'lint_off -file "{name}"\n' for name in ("mk*.v", "coxrower_ram.v"))
    (system / "waivers.vlt").write_text("`verilator_config\n" + "".join(waivers))
    sources = ["waivers.vlt", *(file.name for file in sorted(system.glob("*.v")))]
    said = tools.run([verilator, "--lint-only", "-Wall", "--top-module", AXI_TOP, *sources], system)
    assert "%Warning" not in said


def test_the_core_file_lists_every_file(system):
    text = (system / "coxrower.core").read_text()
    memories = sorted(file.name for file in system.glob("*.hex"))
    verilog = [file.name for file in system.glob("*.v")]
    assert sorted(re.findall(r"^ +- ([\w.]+)", text, re.MULTILINE)) == sorted(verilog + memories)
    assert sorted(re.findall(r"copyto: ([\w.]+)", text)) == memories
