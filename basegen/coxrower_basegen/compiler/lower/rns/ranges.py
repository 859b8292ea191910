"""Proves that every reduction is exact, by a bound on each value that holds for all inputs.

Sums and products may wrap around the bases freely, as only a reduction's result is ever
extended. So only those results have a limit, and values that are tested or inverted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod

from coxrower_basegen.compiler.lower.arithmetic import RangeOverflowError
from coxrower_basegen.compiler.lower.rns.montgomery import Montgomery
from coxrower_basegen.language.blame import Source

_MOST_ROUNDS = 500
_GRID_BITS = 10  # bounds are rounded up to this many bits, so that a loop's bound settles


@dataclass(eq=False, repr=False)  # ranges share their parts, so a full text would be endless
class Range:
    """The magnitude of a value: the largest of some sums of products of other magnitudes."""

    sums: list[Sequence[tuple[int, Sequence["Range"]]]] = field(default_factory=list)
    reduction: Montgomery | None = None
    limit: int = 0
    source: Source | None = None
    bound: int = 0  # once proved

    def include(self, other: "Range") -> None:
        self.sums.append([(1, [other])])


def fixed(bound: int) -> Range:
    return Range([[(bound, [])]])


def _rounded_up(bound: int) -> int:
    shift = max(0, bound.bit_length() - _GRID_BITS)
    return -(-bound >> shift) << shift


def prove(ranges: Sequence[Range]) -> None:
    """Raises the bounds until none moves. They then hold in every round of every loop."""
    for _ in range(_MOST_ROUNDS):
        moved = None
        for value in ranges:
            bound = max(
                sum(abs(factor) * prod(part.bound for part in parts) for factor, parts in terms)
                for terms in value.sums
            )
            if value.reduction:
                bound = _rounded_up(value.reduction.reduced_bound(bound))
            if 0 < value.limit <= bound:
                raise _overflow(value)
            if bound > value.bound:
                value.bound, moved = bound, value if value.reduction else moved or value
        if not moved:
            return
    assert moved
    raise _overflow(moved)


def _overflow(value: Range) -> RangeOverflowError:
    return RangeOverflowError(
        "the range of this value overflows the bases: call .reduced() on a part of it", value.source
    )
