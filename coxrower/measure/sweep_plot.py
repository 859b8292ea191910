"""A sweep's cycles, with a line for each width."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from coxrower.export.picture import label, save
from coxrower.measure.sweep import Sample

_AXES = {"rowers": "n, moduli in each base", "width": "r, bits of a modulus", "radix": "radix"}


def sweep_plot(samples: Sequence[Sample], title: str, file_format: str) -> bytes:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes, fitting = figure.subplots(), [sample for sample in samples if sample.cycles]
    names = list(samples[0].sizes)
    widths = [sample.sizes.get("width") for sample in fitting]
    is_one_line = len(set(widths)) == len(widths) > 1
    across = "width" if is_one_line else names[0]
    for width in [None] if is_one_line else dict.fromkeys(widths):
        line = [sample for sample in fitting if width in (None, sample.sizes.get("width"))]
        places, cycles = [p.sizes[across] or 0 for p in line], [p.cycles or 0 for p in line]
        axes.plot(places, cycles, "o-", alpha=0.7, label=width and f"r = {width}")
    top = 1.1 * max((sample.cycles or 0 for sample in fitting), default=1)
    axes.set(xlabel=_AXES[across], ylabel="scheduled cycles", ylim=(0, top))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(label(title, "sans-serif", file_format), parse_math=False)
    axes.grid(alpha=0.3)
    if any(widths) and not is_one_line:
        axes.legend(frameon=False, ncols=3, loc="lower right")
    return save(figure, file_format)
