"""Scheduled cycles over a range of shapes. Nothing is built or simulated."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from coxrower_basegen.build import Build
from coxrower_basegen.compiler.listing import ladder_of
from coxrower_basegen.errors import InputError, UnfitError


@dataclass(frozen=True)
class Point:
    sizes: Mapping[str, int | None]  # `rowers` and `width`, or `radix`
    cycles: int | None = None
    ladder: dict[str, int] | None = None
    refused: str | None = None

    def to_json(self) -> dict[str, Any]:
        outcome = {"refused": self.refused} if self.refused else {"ladder": self.ladder}
        return {**self.sizes, "cycles": self.cycles, **outcome}


def _point(build: Build, sizes: Mapping[str, int | None], entry: str) -> Point:
    if entry not in build.compiled.entries:
        raise InputError(f"--op must be one of {', '.join(build.compiled.entries)}, not {entry!r}")
    ladder = ladder_of(build.compiled, entry)
    taken = {name: getattr(build.shape, name) for name in sizes}
    return Point(
        taken, build.compiled.scheduled_cycles(entry), ladder.to_json() if ladder else None
    )


def sweep(
    build_with: Callable[..., Build],
    ranges: Mapping[str, Sequence[int | None]],
    entry: str,
    progress: Callable[[int, int], None],
) -> list[Point]:
    """A size of None is the smallest that works. A shape that fails is listed with the reason."""
    shapes = [dict(zip(ranges, sizes, strict=True)) for sizes in product(*ranges.values())]
    points = []
    for done, sizes in enumerate(shapes, 1):
        try:
            points.append(_point(build_with(**sizes), sizes, entry))
        except UnfitError as error:
            points.append(Point(sizes, refused=getattr(error, "advice", str(error))))
        progress(done, len(shapes))
    return points
