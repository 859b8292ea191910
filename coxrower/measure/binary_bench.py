"""The benchmark of the binary fields, as tables of docs/performance.md."""

from typing import NamedTuple

from coxrower import tools
from coxrower.export.markdown import table
from coxrower.measure.bench import counted
from coxrower.measure.published import ERNST, HARB
from coxrower.synthesis.synth import SynthReport, synthesise
from coxrower_basegen.build import Build
from coxrower_basegen.build.generator import generate
from coxrower_basegen.compiler.listing import ladder_of
from coxrower_basegen.curves import BinaryCurve
from coxrower_basegen.operations.catalogue import OPERATIONS
from coxrower_basegen.support.binary_fields import NormalBasis

_NIST_SIZES = 163, 233, 283, 409, 571
_LARGEST_ROUTED = 233  # bits, in a polynomial basis
_OPERATIONS_ON = "B-163", "B-233", "B-571", "c2onb191v4"


class _Measured(NamedTuple):
    build: Build
    counts: dict[str, int]
    area: SynthReport | None


def _measured(build: Build, is_routed: bool) -> _Measured:
    return _Measured(build, counted(build), synthesise(build, "ecp5", True) if is_routed else None)


def _normal_basis_curve(bits: int) -> BinaryCurve | str:
    """Only one of Ernst's sizes has a standard curve. Any b but 1 takes the same cycles."""
    return "c2onb191v4" if bits == 191 else BinaryCurve(NormalBasis(bits), 0, 7, f"{bits} bits")


def _row(each: _Measured, published: int | None) -> tuple[object, ...]:
    build, cycles, area = each.build, each.counts["mul"], each.area
    step = ladder_of(build.compiled, "mul")
    assert step
    ours = build.curve.name, build.shape, cycles, published, step.cycles
    if not area or not area.fmax_mhz:
        return *ours, *[None] * 5
    speed = f"{area.fmax_mhz:.1f}", f"{cycles / area.fmax_mhz:.1f}"
    return *ours, area.luts, area.multipliers, area.ram_blocks, *speed


def binary_sections() -> dict[str, str]:
    tools.require("bsc", "for the benchmark's normal bases")
    cores = [_measured(generate(f"B-{m}"), m <= _LARGEST_ROUTED) for m in _NIST_SIZES]
    cores += [_measured(generate(_normal_basis_curve(p.bits), radix=p.radix), True) for p in ERNST]
    published = {each.bits: each.cycles for each in (*HARB, *ERNST)}
    shown = [each for each in cores if each.build.curve.name in _OPERATIONS_ON]
    # Of an operation's two twins, the hosts run the masked one.
    entries = [
        entry.name
        for entry in shown[0].build.entries.values()
        if entry.is_job
        and (entry.is_masked or not entry.is_blinded or not OPERATIONS[entry.op].sharing)
    ]
    headings = "Curve", "Core", "Cycles", "Published cycles", "Step", "LUTs", "Multipliers", "RAMs"
    return {
        "binary": table(
            (*headings, "MHz", "µs"),
            (_row(each, published.get(each.build.curve.bits)) for each in cores),
        ),
        "binary-operations": table(
            ("Operation", *_OPERATIONS_ON),
            ((f"`{name}`", *(each.counts[name] for each in shown)) for name in entries),
        ),
        "binary-published": table(
            ("Published by", "Bits", "Radix", "Device", "Logic", "MHz", "Cycles"), (*HARB, *ERNST)
        ),
    }
