"""How a product of two numbers is cut into tiles, each of which the Rowers take digit by digit.

A tile's digits follow each other at the distance of a round trip through the Cox and binary memory.
Several tiles fill that wait, but each has digits of its own to carry out. The compiler follows this
plan. The checker reads it as a hint, and makes sure that the tiles cover the product.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.machine.timing import Storage

_MOST_HELD_DIGITS = 16  # each takes one of the Rowers' constants
_FURTHER_CUTS = 4  # of each factor, which are tried


class Tile(NamedTuple):
    """Some digits of one factor, which the Rowers hold as an integer, times some of the other."""

    held: range
    scanned: range

    @property
    def places(self) -> range:
        """Of its digits in the whole product."""
        return range(self.held.start + self.scanned.start, self.held.stop + self.scanned.stop)


class Tiling(NamedTuple):
    holds_right: bool  # or else the left factor
    rows: list[list[Tile]]  # the binary unit adds these up. No two tiles of a row share a word


def digits_for(shape: Shape, bits: int) -> int:
    return max(1, -(-bits // shape.digit_bits))


def _most_held(shape: Shape) -> int:
    """A carry is no larger than the held integer, and its extension must be exact."""
    limit = int((Fraction(1, 2) - shape.cox_error) * shape.products[1])
    return min((limit.bit_length() - 1) // shape.digit_bits, _MOST_HELD_DIGITS)


def _cuts(digits: int, longest: int) -> Iterator[list[range]]:
    fewest = -(-digits // longest)
    for count in range(fewest, min(fewest + _FURTHER_CUTS, digits) + 1):
        ends = (digits * index // count for index in range(count + 1))
        yield [range(*pair) for pair in pairwise(ends)]


def _in_rows(shape: Shape, tiles: Iterator[Tile]) -> list[list[Tile]]:
    lanes, rows = 32 // shape.digit_bits, list[list[Tile]]()
    for tile in sorted(tiles, key=lambda tile: tile.places.start):
        start = tile.places.start // lanes * lanes
        if row := next((row for row in rows if row[-1].places.stop <= start), None):
            row.append(tile)
        else:
            rows.append([tile])
    return rows


def _estimated_cycles(shape: Shape, tiling: Tiling) -> int:
    tiles, extension = [tile for row in tiling.rows for tile in row], len(shape.groups)
    to_memory = shape.timing.latency(Storage.NUMBER, Opcode.DIGITS)
    trip = shape.timing.latency(Storage.SLOT, Opcode.EXTEND) + extension + to_memory
    waiting = trip * max(len(tile.places) for tile in tiles)
    working = sum((extension + 3) * len(tile.places) + len(tile.scanned) for tile in tiles)
    words = max(tile.places.stop for tile in tiles) * shape.digit_bits // 32
    return max(waiting, working) + (len(tiling.rows) - 1) * (words + to_memory)


@lru_cache(maxsize=256)
def tiling(shape: Shape, left: int, right: int) -> Tiling:
    """The quickest that is found, for factors of so many digits."""
    tilings = (
        Tiling(holds_right, _in_rows(shape, map(Tile._make, product(parts, others))))
        for holds_right, held, scanned in ((False, left, right), (True, right, left))
        for parts in _cuts(held, _most_held(shape))
        for others in _cuts(scanned, scanned)
    )
    return min(tilings, key=lambda each: _estimated_cycles(shape, each))
