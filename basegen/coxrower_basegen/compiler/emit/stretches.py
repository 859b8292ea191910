"""A routine's cycles, as a tree of its loops and calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coxrower_basegen.language.labels import Label, inside


@dataclass(frozen=True)
class Stretch:
    """Straight code, or some `parts` in a row. Without a label, it goes by the one around it."""

    cycles: int
    busy: int  # the mean over the pipelines
    parts: Sequence["Stretch"] = ()
    repeats: int = 1  # of those parts
    label: Label | None = None
    rounds: int | None = None  # if the label is a loop's, and not a routine's

    @property
    def is_plain(self) -> bool:
        """It holds no loop or call."""
        return not any(part.label or not part.is_plain for part in self.parts)


def in_a_row(
    parts: Sequence[Stretch],
    label: Label | None = None,
    rounds: int | None = None,
    repeats: int = 1,
) -> Stretch:
    cycles, busy = sum(part.cycles for part in parts), sum(part.busy for part in parts)
    return Stretch(cycles * repeats, busy * repeats, parts, repeats, label, rounds)


class Span(NamedTuple):
    label: Label  # of the innermost loop or routine, with the properties of those around it
    cycles: int


def timeline(stretch: Stretch, outer: Label) -> Iterator[Span]:
    """All its cycles, in the order in which they run."""
    label = inside(outer, stretch.label) if stretch.label else outer
    if stretch.is_plain:
        yield Span(label, stretch.cycles)
    else:
        yield from [
            span for part in stretch.parts for span in timeline(part, label)
        ] * stretch.repeats


class Visit(NamedTuple):
    stretch: Stretch
    path: tuple[str, ...]  # the names that it goes by, from the outside
    times: int  # that it runs


def visits(stretch: Stretch, path: tuple[str, ...] = (), times: int = 1) -> Iterator[Visit]:
    """Each stretch before its parts. A loop's rounds are taken together."""
    path += (stretch.label.name,) if stretch.label else ()
    yield Visit(stretch, path, times)
    for part in stretch.parts:
        yield from visits(part, path, times * stretch.repeats)
