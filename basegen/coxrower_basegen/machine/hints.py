"""What the compiler tells the checker of images: where it keeps the values that cross the edge of
a loop or a subroutine, and how far each index reaches. The checker trusts none of it, so a wrong
hint can only cause a refusal."""

from collections.abc import Mapping
from typing import NamedTuple

from coxrower_basegen.machine.timing import Storage


class Location(NamedTuple):
    storage: Storage
    address: int
    pipeline: int = 0  # whose Rowers hold a register or a slot


# Of one value: an element's register for each base, a number's words, or a flag. A constant has
# none, and neither has a value that nothing needs. Each row of an array counts as a value.
Places = tuple[Location, ...]


class Reach(NamedTuple):
    """A LOAD or a STORE, and the number of registers among which its index chooses."""

    address: int
    pipeline: int
    registers: int


class RoutineHints(NamedTuple):
    parameters: tuple[Places, ...]
    results: tuple[Places, ...]
    loops: tuple[tuple[Places, ...], ...]  # the state of each, in the order in which they start
    reaches: tuple[Reach, ...] = ()


Hints = Mapping[int, RoutineHints]  # by the routine's address in the first pipeline's code
