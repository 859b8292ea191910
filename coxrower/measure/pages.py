"""The benchmark as the tables and pictures of docs/performance.md."""

from pathlib import Path

from matplotlib.figure import Figure

from coxrower.export.markdown import filled, table
from coxrower.export.picture import pipeline_picture, save
from coxrower.measure import published
from coxrower.measure.bench import DESIGN_SIZES, SIZES, Benchmark, Counted, Measurement
from coxrower.synthesis.yosys import TARGETS
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.designs import FAST, TURBO
from coxrower_basegen.operations.catalogue import ENTRY

_COLUMNS = (
    *("Curve", "Core", "Cycles", "Occupation", "Step (idle)", "LUTs", "Multipliers", "RAMs"),
    *("MHz", "ms", "Cycles x multipliers"),
)
_EVERYDAY = "ecdh", "ecdh_compressed", "ecdsa_sign", "ecdsa_verify"  # shown for each curve


def _millions(value: float) -> str:
    return f"{value / 1e6:.2f} M"


def _speed(each: Measurement) -> tuple[object, object]:
    clock, time = each.area.fmax_mhz, each.milliseconds
    return clock and f"{clock:.1f}", time and f"{time:.3f}"


def _row(each: Measurement) -> tuple[object, ...]:
    area = each.area
    return (
        each.build.curve.name,
        each.build.shape,
        each.cycles,
        f"{100 * each.occupation:.1f} %",
        f"{each.ladder.cycles} ({each.ladder.idle})",
        area.luts,
        area.multipliers,
        area.ram_blocks,
        *_speed(each),
        _millions(each.cycles * area.multipliers),
    )


def _entries(benchmark: Benchmark) -> dict[str, tuple[str, dict[Machine, Counted]]]:
    """By the row's title: the entry, and its measurement in each design."""
    usual: dict[Machine, Counted] = {
        design: benchmark.sizes[design, 256] for design in DESIGN_SIZES
    }
    rows = {f"`{name}`": (name, usual) for name in usual[FAST].counts if not ENTRY[name].is_blinded}
    for (design, _), each in benchmark.other_curves.items():
        for name in each.counts:
            is_own = name in _EVERYDAY or name not in usual[FAST].counts
            if is_own and not ENTRY[name].is_blinded:
                title = f"`{name}` on {each.build.curve.name}"
                rows.setdefault(title, (name, {}))[1][design] = each
    return rows


def _operations(benchmark: Benchmark) -> str:
    def cycles(each: Counted | None, entry: str) -> tuple[int | None, int | None]:
        return (each.counts[entry], each.blinded(entry)) if each else (None, None)

    rows = (
        (title, *(count for design in DESIGN_SIZES for count in cycles(by.get(design), entry)))
        for title, (entry, by) in _entries(benchmark).items()
    )
    headings = (heading for design in DESIGN_SIZES for heading in (f"`{design.name}`", "blinded"))
    return table(("Operation", *headings), rows)


def _cost_of_checks(benchmark: Benchmark) -> str:
    rows = (
        (
            each.build.shape,
            "on" if each.build.checked else "off",
            *(each.area.luts, each.area.flip_flops, each.area.multipliers, each.area.ram_blocks),
            f"{each.area.fmax_mhz:.1f}",
        )
        for design, unchecked in benchmark.unchecked.items()
        for each in (unchecked, benchmark.sizes[design, 256])
    )
    headings = "Core", "Parity", "LUTs", "Flip-flops", "Multipliers", "RAMs"
    return table((*headings, "MHz"), rows)


def _other_targets(benchmark: Benchmark) -> str:
    rows = (
        (TARGETS[r.target].description, r.shape, r.luts, r.flip_flops, r.multipliers, r.ram_blocks)
        for r in benchmark.other_targets
    )
    return table(("Family", "Core", "LUTs", "Flip-flops", "Multipliers", "RAM blocks"), rows)


def _published() -> str:
    rows = (
        (
            p.source,
            p.curve,
            p.device,
            p.logic,
            f"{p.multipliers:g}",
            p.mhz,
            p.milliseconds,
            p.cycles,
            _millions(p.cycles * p.multipliers),
        )
        for p in (*published.STRATIX, *published.STRATIX_II, *published.OTHERS)
    )
    headings = "Published by", "Curve", "Device", "Logic", "Multipliers", "MHz", "ms", "Cycles"
    return table((*headings, "Cycles x multipliers"), rows)


def _plot(benchmark: Benchmark) -> bytes:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    cycles, cost = figure.subplots(1, 2)
    series = {
        "Guillermin, Stratix II (published)": [
            (p.bits, p.cycles, p.multipliers) for p in published.STRATIX_II
        ]
    }
    for design, lengths in DESIGN_SIZES.items():
        ours = {bits: benchmark.sizes[design, bits] for bits in lengths}
        series[f"{design.name} design (measured)"] = [
            (bits, each.cycles, each.area.multipliers) for bits, each in ours.items()
        ]
    for (label, points), style in zip(series.items(), ("o--", "^-", "D-", "s-"), strict=True):
        bits = [point[0] for point in points]
        cycles.plot(bits, [count / 1e3 for _, count, _ in points], style, label=label)
        cost.plot(bits, [count * multipliers / 1e6 for _, count, multipliers in points], style)
    cycles.set(ylabel="thousands of cycles", ylim=(0, None))
    cost.set(ylabel="cycles x multipliers, in millions", ylim=(0, None))
    for axes in (cycles, cost):
        axes.set(xlabel="bits of p", xticks=SIZES)
        axes.grid(alpha=0.3)
    cycles.legend(frameon=False)
    return save(figure, "svg")


def performance_files(benchmark: Benchmark, docs: Path) -> dict[Path, bytes]:
    headline = benchmark.sizes[TURBO, 256]
    versions = " and ".join(f"{name} {version}" for name, version in headline.area.tools.items())
    cores = [*benchmark.sizes.values(), benchmark.kummer]
    sections = {
        "tools": f"The tools are {versions}.",
        "designs": table(_COLUMNS, map(_row, cores)),
        "operations": _operations(benchmark),
        "checks": _cost_of_checks(benchmark),
        "targets": _other_targets(benchmark),
        "published": _published(),
    }
    title = f"One ladder step on {headline.build.curve.name}, {headline.build.shape}"
    return {
        docs / "performance.md": filled(docs / "performance.md", sections).encode(),
        docs / "performance.svg": _plot(benchmark),
        docs / "ladder.svg": pipeline_picture(headline.ladder, title),
    }
