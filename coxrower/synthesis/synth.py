"""The area and clock rate of a build, measured with open tools."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from coxrower.export.verilog import AVALON_TOP, avalon_files, renamed
from coxrower.synthesis import nextpnr, yosys
from coxrower.synthesis.ecp5_parts import LARGEST, part_named
from coxrower_basegen.build import Build
from coxrower_basegen.support.errors import InputError


@dataclass(frozen=True)
class SynthReport:
    target: str
    shape: str
    code_words: int
    luts: int
    flip_flops: int
    multipliers: int  # of the target's `multiplier_size`
    ram_blocks: int
    cells: Mapping[str, int]
    tools: Mapping[str, str]  # their versions
    part: str | None = None
    seed: int | None = None
    fmax_mhz: float | None = None
    critical_path: tuple[nextpnr.Hop, ...] | None = None

    def to_json(self) -> dict[str, Any]:
        """What only routing gives is left out without it."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value is not None
        }


def netlist_of(build: Build, target: str) -> yosys.Netlist:
    """An image that can be written changes no logic, so all curves of a shape share a run."""
    files = avalon_files(build).items()
    needed = {name: text for name, text in files if build.locked or name.endswith(".v")}
    fabric = yosys.fabric_for(target, build.shape.machine)
    return yosys.map_to_cells(needed, renamed(AVALON_TOP, build), fabric)


def synthesise(
    build: Build, target: str, route: bool = False, seed: int = 1, device: str | None = None
) -> SynthReport:
    if target not in yosys.TARGETS:
        raise InputError(f"the target must be one of {', '.join(yosys.TARGETS)}, not {target!r}")
    if route and target != "ecp5":
        raise InputError("only the ecp5 target can be routed; for Cyclone V use `coxrower quartus`")
    if device and target != "ecp5":
        raise InputError("--device names an ECP5, and needs --target ecp5")
    fabric, part = yosys.TARGETS[target], part_named(device) if device else LARGEST
    versions = {"yosys": yosys.version()} | ({"nextpnr": nextpnr.version()} if route else {})
    netlist = netlist_of(build, target)
    if device or route:
        part.require_room(netlist, build.shape.machine)
    report = SynthReport(
        target=target,
        shape=str(build.shape),
        code_words=build.capacity.words.code,
        luts=netlist.count(fabric.luts),
        flip_flops=netlist.count(fabric.flip_flops),
        multipliers=netlist.count(fabric.multipliers),
        ram_blocks=netlist.count(fabric.ram_blocks),
        cells=netlist.cells,
        tools=versions,
    )
    if not route:
        return report
    timing = nextpnr.route(netlist.file, renamed(AVALON_TOP, build), seed, part)
    return replace(
        report,
        part=f"{part}, speed {nextpnr.SPEED_GRADE}",
        seed=seed,
        fmax_mhz=timing.fmax_mhz,
        critical_path=timing.critical_path,
    )
