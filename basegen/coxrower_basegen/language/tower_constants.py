"""Constants of a tower of extensions, in plain integers: an element is an integer, or a tuple of
the elements below. As values of the formula, one power would make thousands of nodes."""

from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

Constant = Any  # int | tuple[Constant, ...]


@dataclass(frozen=True)
class Level:
    """The prime field, or the polynomials over the level below, with t^degree = non_residue."""

    p: int
    below: "Level | None" = None
    degree: int = 1
    non_residue: Constant = 0

    @property
    def size(self) -> int:
        return int(self.below.size**self.degree) if self.below else self.p

    def embedded(self, integer: int) -> Constant:
        if not self.below:
            return integer % self.p
        return self.below.embedded(integer), *[self.below.embedded(0)] * (self.degree - 1)

    def add(self, left: Constant, right: Constant) -> Constant:
        return tuple(map(self.below.add, left, right)) if self.below else (left + right) % self.p

    def multiply(self, left: Constant, right: Constant) -> Constant:
        if not (below := self.below):
            return left * right % self.p
        wrapped = [below.multiply(self.non_residue, each) for each in right]
        factors = [*right, *wrapped]  # index k - i, for the coefficient k
        return tuple(
            reduce(below.add, (below.multiply(a, factors[k - i]) for i, a in enumerate(left)))
            for k in range(self.degree)
        )


@cache
def raised(level: Level, base: Constant, exponent: int) -> Constant:
    total = level.embedded(1)
    for bit in f"{exponent % (level.size - 1):b}":
        total = level.multiply(total, total)
        total = level.multiply(total, base) if bit == "1" else total
    return total
