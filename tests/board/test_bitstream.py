"""The ULX3S's project and bitstream, and the sizes of ECP5."""

import json
import re
from pathlib import Path

import pytest
from board.toy import OPTIONS, TOY
from cli.conftest import cli  # noqa: F401
from fpga.cores import needs

from coxrower import InputError, generate
from coxrower.errors import ToolError
from coxrower.synthesis import nextpnr, ulx3s, yosys
from coxrower.synthesis.ecp5_parts import part_named
from coxrower_basegen.machine.designs import FAST, SMALL

pytestmark = needs("yowasp-ecppll")

FLAGS = [
    "--curve",
    "toy.toml",
    "--design",
    "paper",
    "--rowers",
    "2",
    "--width",
    "16",
    "--ops",
    "mul",
]


def netlist(**cells):
    return yosys.Netlist(Path("netlist.json"), cells)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"MULT18X18D": 29}, "29 multipliers of 28; an LFE5U-45F has room"),
        ({"DP16KD": 100, "PDPW16KD": 9}, "109 RAM blocks of 56; an LFE5U-85F has room"),
        ({"LUT4": 80_000, "CCU2C": 2000}, "84,000 LUTs of 24,288; no ECP5 has room"),
    ],
)
def test_a_part_that_is_too_small_is_refused(cells, cause):
    part = part_named(" lfe5u-25f")
    part.require_room(netlist(MULT18X18D=28, DP16KD=56, LUT4=24_288), FAST)
    for machine, more in (FAST, ", and --design small takes far less"), (SMALL, ""):
        with pytest.raises(InputError, match=f"LFE5U-25F is too small: it takes {cause}{more}$"):
            part.require_room(netlist(**cells), machine)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("synth --device LFE5U-99F", "must be one of LFE5U-12F, LFE5U-25F"),
        ("synth --device LFE5U-25F --target xc7", "needs --target ecp5"),
        ("board --device ULX3S", "name the size of its FPGA: ULX3S-12F"),
        ("board --device ULX3S-25F --clock 60", "must be one of 25, 50, 75, 100, 125 MHz"),
        ("board --device DE0-Nano --clock 75", "its own clock of 50 MHz"),
    ],
)
def test_bad_options(cli, arguments, cause):  # noqa: F811
    status, _, errors = cli(*arguments.split(), *FLAGS)
    assert status == 2
    assert cause in errors


@pytest.mark.parametrize("clock", [25, 50, 125])
def test_the_pll_and_the_link_have_the_clock(tmp_path, clock):
    build = generate(TOY, prefix="ecc", **OPTIONS)
    ulx3s.make_bitstream(build, "ULX3S-25F", tmp_path, clock, compiles=False, force=False)
    pll, top = ((tmp_path / f"ecc_{name}.v").read_text() for name in ("pll", "ulx3s"))
    given = {name: int(value) for name, value in re.findall(r"\.(CLK\w+_DIV)\((\d+)\)", pll)}
    assert ulx3s.OSCILLATOR_MHZ * given["CLKFB_DIV"] == clock * given["CLKI_DIV"]
    assert f"CLOCK_MHZ = {clock} " in (tmp_path / "ecc_board.v").read_text()
    located = re.findall(r'LOCATE COMP "(\w+)', (tmp_path / "coxrower.lpf").read_text())
    assert set(located) == set(re.findall(r"put wire (?:\[3:0\] )?(\w+)", top))


def test_missed_timing_leaves_no_bitstream_not_even_an_older_one(tmp_path, monkeypatch):
    def routed_at(mhz):
        timing = nextpnr.RoutedClock(mhz, ())
        monkeypatch.setattr(nextpnr, "route_with_pins", lambda *_: (timing, tmp_path))
        ulx3s.make_bitstream(generate(TOY, **OPTIONS), "ULX3S-85F", tmp_path, 75, True, False)

    monkeypatch.setattr(yosys, "map_to_cells", lambda *_, **__: netlist(LUT4=1))
    monkeypatch.setattr(ulx3s, "_packed", lambda _: b"\xff")
    routed_at(75)
    assert (tmp_path / "coxrower.bit").exists()
    with pytest.raises(ToolError, match=r"reaches 74.9 MHz, .* 75 MHz; give --clock 50"):
        routed_at(74.9)
    assert not (tmp_path / "coxrower.bit").exists()


@pytest.mark.full
def test_a_bitstream_for_the_smaller_board(cli):  # noqa: F811
    status, out, _ = cli("board", "--device", "ulx3s-25f", *FLAGS, "--json")
    facts = json.loads(out)
    assert status == 0
    assert facts["fmax_mhz"] >= facts["clock_mhz"] == 50
    assert b"LFE5U-25F-6CABGA381" in Path(facts["bitstream"]).read_bytes()[:100]
    assert facts["command"].endswith("board/ULX3S-25F/coxrower.bit")
