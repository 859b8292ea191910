"""The benchmark: cycles from the simulated core, area and clock rate from the open tools."""

from dataclasses import dataclass
from itertools import product

from coxrower.host.core import Core
from coxrower.synthesis.synth import SynthReport, synthesise
from coxrower_basegen.build import Build
from coxrower_basegen.build.generator import generate
from coxrower_basegen.compiler.listing import LoopProfile, ladder_of
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.designs import FAST, PAPER, TURBO
from coxrower_basegen.support.errors import CoxrowerError
from coxrower_basegen.support.progress import note
from coxrower_reference.cases import random_jobs
from coxrower_reference.cosim import agrees
from coxrower_reference.expected import expected

SIZES = (160, 192, 256, 384, 512)
DESIGN_SIZES = {TURBO: SIZES[2:], FAST: SIZES, PAPER: SIZES}
OTHER_TARGETS = (("xc7", TURBO), ("xc7", FAST), ("cyclonev", FAST))
ROUTED_BITS = {TURBO: 384, FAST: 384, PAPER: 256}  # and below
OTHER_CURVES = ("P-256", "secp256k1", "curve25519", "Ed25519", "kummer127")


@dataclass(frozen=True)
class Counted:
    build: Build
    counts: dict[str, int]  # cycles by entry

    def blinded(self, entry: str) -> int | None:
        """The cycles of what the hosts run in its place."""
        return self.counts.get(self.build.operations[self.build.entries[entry].op].twin_of(entry))


@dataclass(frozen=True)
class Measurement(Counted):
    area: SynthReport

    @property
    def op(self) -> str:
        return self.build.ops[0]

    @property
    def cycles(self) -> int:
        return self.counts[self.op]

    @property
    def occupation(self) -> float:
        return self.build.compiled.busy_cycles(self.op) / self.cycles

    @property
    def ladder(self) -> LoopProfile:
        profile = ladder_of(self.build.compiled, self.op)
        assert profile
        return profile

    @property
    def milliseconds(self) -> float | None:
        return self.cycles / self.area.fmax_mhz / 1000 if self.area.fmax_mhz else None


@dataclass(frozen=True)
class Benchmark:
    sizes: dict[tuple[Machine, int], Measurement]
    other_curves: dict[tuple[Machine, str], Counted]
    kummer: Measurement
    other_targets: list[SynthReport]
    unchecked: dict[Machine, Measurement]  # at 256 bits


def counted(build: Build) -> dict[str, int]:
    """A cycle count only stands if the same core also gets a random job right."""
    curve = build.curve.name
    note(f"measuring {curve} on {build.shape}")
    job = next(random_jobs(build.curve, build.ops[0], 1))
    with Core(build) as core:
        if not agrees(core.run(job), expected(build.curve, job)):
            raise CoxrowerError(f"{curve} on {build.shape} differs from Sage on {job}")
        return core.measure_cycles()


def measure(curve: str, design: Machine, route: bool, checked: bool = True) -> Measurement:
    build = generate(curve, design=design, checked=checked)
    return Measurement(build, counted(build), synthesise(build, "ecp5", route))


def run_benchmark() -> Benchmark:
    sizes = {
        (design, bits): measure(f"brainpool{bits}", design, route=bits <= ROUTED_BITS[design])
        for design, lengths in DESIGN_SIZES.items()
        for bits in lengths
    }
    others = {
        (design, curve): generate(curve, design=design)
        for design, curve in product((TURBO, FAST), OTHER_CURVES)
    }
    return Benchmark(
        sizes,
        {key: Counted(build, counted(build)) for key, build in others.items()},
        measure("kummer127", FAST, route=True),
        [synthesise(sizes[design, 256].build, target) for target, design in OTHER_TARGETS],
        {design: measure("brainpool256", design, True, checked=False) for design in (TURBO, FAST)},
    )
