"""A bitstream for the ULX3S, by the open tools."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coxrower import rtl, tools
from coxrower.export.folder import check_folders, write_folder
from coxrower.export.self_test import board_sources, self_test_steps
from coxrower.export.verilog import avalon_files, renamed, with_prefix
from coxrower.synthesis import nextpnr, yosys
from coxrower.synthesis.ecp5_parts import PARTS, Part
from coxrower_basegen.build import Build
from coxrower_basegen.support.errors import InputError, ToolError

BOARDS = {f"ULX3S-{part.size}F": part for part in PARTS}
BITSTREAM, CONSTRAINTS, TOP = "coxrower.bit", "coxrower.lpf", "coxrower_ulx3s"
OSCILLATOR_MHZ, SPEED_GRADE = 25, 6
CLOCKS_MHZ = 25, 50, 75, 100, 125  # the PLL gives each exactly, and a serial bit is whole cycles
DEFAULT_CLOCK_MHZ = 50

_WRITER = "board"
_PINS = {  # with the resistor that each needs; confirmed against litex-boards and amaranth-boards
    "oscillator": ("G2", "NONE"),
    "button": ("R1", "DOWN"),
    "serial_rx": ("M1", "UP"),
    "serial_tx": ("L4", "UP"),
    "esp32_gpio0": ("L2", "UP"),
    **{f"led[{index}]": (pin, "NONE") for index, pin in enumerate(("B2", "C2", "C1", "D2"))},
}


@dataclass(frozen=True)
class BoardProject:
    board: str
    folder: Path
    clock_mhz: int
    netlist: yosys.Netlist | None = None  # these two once it is compiled
    fmax_mhz: float | None = None

    @property
    def part(self) -> Part:
        return BOARDS[self.board]

    @property
    def command(self) -> str:
        return f"openFPGALoader --board ulx3s {shlex.quote(str(self.folder / BITSTREAM))}"

    def to_json(self) -> dict[str, Any]:
        """What only compiling gives is left out without it."""
        names = {"board": self.board, "part": str(self.part), "folder": str(self.folder)}
        facts: dict[str, Any] = names | {"clock_mhz": self.clock_mhz}
        if self.netlist:
            for resource in "luts", "multipliers", "ram_blocks":
                facts[resource] = self.netlist.count(getattr(yosys.TARGETS["ecp5"], resource))
            bitstream = str(self.folder / BITSTREAM)
            facts |= {"fmax_mhz": self.fmax_mhz, "bitstream": bitstream, "command": self.command}
        return facts


def _constraints() -> str:
    lines = [
        f'LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE=LVCMOS33 PULLMODE={pull};'
        for port, (pin, pull) in _PINS.items()
    ]
    return "\n".join([*lines, f'FREQUENCY PORT "oscillator" {OSCILLATOR_MHZ} MHZ;', ""])


def _pll(clock_mhz: int) -> str:
    program = tools.require("yowasp-ecppll", "for the board's clock")
    ports = "--module", "coxrower_pll", "--clkin_name", "oscillator", "--clkout0_name", "clk"
    flags = *ports, "--clkin", str(OSCILLATOR_MHZ), "--clkout0", str(clock_mhz), "--file", "pll.v"

    def build(folder: Path) -> None:
        tools.run([program, *flags], folder)

    return (tools.cached("pll", [*flags, nextpnr.version()], build) / "pll.v").read_text()


def _sources(build: Build, clock_mhz: int) -> dict[str, str]:
    own = {f"{TOP}.v": rtl.top_verilog(TOP).read_text(), "coxrower_pll.v": _pll(clock_mhz)}
    board = board_sources(build, self_test_steps(build), clock_mhz)
    return avalon_files(build) | board | with_prefix(own, build)


def _packed(configuration: Path) -> bytes:
    program = tools.require("yowasp-ecppack", "to pack the bitstream")

    def build(folder: Path) -> None:
        (copy := folder / configuration.name).write_bytes(configuration.read_bytes())
        tools.run([program, "--compress", copy.name, BITSTREAM], folder)
        copy.unlink()

    return (tools.cached("bitstream", [configuration], build) / BITSTREAM).read_bytes()


def _missed_timing(clock_mhz: int, fmax_mhz: float) -> ToolError:
    slower = max((each for each in CLOCKS_MHZ if each <= fmax_mhz), default=None)
    return ToolError(
        f"timing is missed, so there is no bitstream: the routed design reaches {fmax_mhz:g} MHz, "
        f"and its clock is {clock_mhz} MHz" + (f"; give --clock {slower}" if slower else "")
    )


def make_bitstream(
    build: Build, board: str, folder: Path, clock_mhz: float | None, compiles: bool, force: bool
) -> BoardProject:
    """The sources come first, and take an older bitstream away: it would not be theirs."""
    if (clock_mhz := DEFAULT_CLOCK_MHZ if clock_mhz is None else clock_mhz) not in CLOCKS_MHZ:
        choices = ", ".join(map(str, CLOCKS_MHZ))
        raise InputError(f"the clock of a ULX3S must be one of {choices} MHz, not {clock_mhz:g}")
    clock, part, top = int(clock_mhz), BOARDS[board], renamed(TOP, build)
    sources = _sources(build, clock)
    constraints = _constraints()
    files: dict[str, str | bytes] = {**sources, CONSTRAINTS: constraints}
    if not compiles:
        write_folder(folder, files, _WRITER, force)
        return BoardProject(board, folder, clock)
    check_folders({folder: files | {BITSTREAM: ""}}, _WRITER, force)
    fabric = yosys.fabric_for("ecp5", build.shape.machine)
    netlist = yosys.map_to_cells(sources, top, fabric, has_roms_in_logic=True)
    part.require_room(netlist, build.shape.machine)
    write_folder(folder, files, _WRITER, force)
    timing, configuration = nextpnr.route_with_pins(
        netlist.file, part, SPEED_GRADE, clock, constraints
    )
    if timing.fmax_mhz < clock:
        raise _missed_timing(clock, timing.fmax_mhz)
    write_folder(folder, files | {BITSTREAM: _packed(configuration)}, _WRITER, force)
    return BoardProject(board, folder, clock, netlist, timing.fmax_mhz)
