"""Just enough of the group law to check a curve's parameters and to fill its tables."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from coxrower_basegen.curves.number_theory import hashed_residues, legendre, square_root

Point = tuple[int, int]

_SAMPLE_POINTS = 24


class Law(ABC):
    """None stands for the neutral element."""

    @abstractmethod
    def add(self, left: Point | None, right: Point | None) -> Point | None: ...

    @abstractmethod
    def negated(self, point: Point | None) -> Point | None: ...

    def multiple(self, scalar: int, point: Point | None) -> Point | None:
        total = None
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total


@dataclass(frozen=True)
class Equation(Law):
    """y^2 = x^3 + a*x + b modulo the prime p."""

    p: int
    a: int
    b: int

    counting_limit: ClassVar[int] = 1 << 16  # where counting takes some tens of milliseconds

    @property
    def field_size(self) -> int:
        return self.p

    @property
    def is_singular(self) -> bool:
        return (4 * self.a**3 + 27 * self.b**2) % self.p == 0

    def y_squared(self, x: int) -> int:
        return (x**3 + self.a * x + self.b) % self.p

    def contains(self, point: Point) -> bool:
        x, y = point
        return y * y % self.p == self.y_squared(x)

    def ordinate(self, x: int, bit: int) -> int | None:
        """SEC 1's decompression: `bit` is the lowest of y."""
        root = square_root(self.y_squared(x), self.p)
        return root if root is None or root % 2 == bit else self.p - root

    def count_points(self) -> int:
        """Count one abscissa at a time: for a small p only."""
        return 1 + sum(1 + legendre(self.y_squared(x), self.p) for x in range(self.p))

    def may_have_size(self, size: int) -> bool:
        """Whether sample points of the curve and of its twist agree with this number of points.

        The twist exposes a wrong size that is a multiple of the group's exponent.
        """
        p = self.p
        for x in islice(hashed_residues(p), _SAMPLE_POINTS):
            # Twisting by d gives a point without a square root. A square d keeps the group.
            if d := self.y_squared(x):
                twisted = Equation(p, self.a * d**2 % p, self.b * d**3 % p)
                twisted_size = size if legendre(d, p) == 1 else 2 * p + 2 - size
                if not twisted.kills(twisted_size, (d * x % p, d * d % p)):
                    return False
        return True

    def kills(self, scalar: int, point: Point) -> bool:
        return self.multiple(scalar, point) is None

    def negated(self, point: Point | None) -> Point | None:
        return point and (point[0], -point[1] % self.p)

    def add(self, left: Point | None, right: Point | None) -> Point | None:
        from gmpy2 import invert

        if left is None or right is None:
            return left or right
        (x1, y1), (x2, y2), p = left, right, self.p
        if x1 != x2:
            slope = (y2 - y1) * invert(x2 - x1, p) % p
        elif (y1 + y2) % p:
            slope = (3 * x1 * x1 + self.a) * invert(2 * y1, p) % p
        else:
            return None
        x = (slope * slope - x1 - x2) % p
        return int(x), int((slope * (x1 - x) - y1) % p)


@dataclass(frozen=True)
class EdwardsEquation(Law):
    """a*x^2 + y^2 = 1 + d*x^2*y^2 modulo the prime p."""

    p: int
    a: int
    d: int

    def negated(self, point: Point | None) -> Point | None:
        return point and (-point[0] % self.p, point[1])

    def add(self, left: Point | None, right: Point | None) -> Point | None:
        from gmpy2 import invert

        if left is None or right is None:
            return left or right
        (x1, y1), (x2, y2), p = left, right, self.p
        twist = self.d * x1 * x2 * y1 * y2
        x = (x1 * y2 + y1 * x2) * invert(1 + twist, p) % p
        y = (y1 * y2 - self.a * x1 * x2) * invert(1 - twist, p) % p
        return int(x), int(y)
