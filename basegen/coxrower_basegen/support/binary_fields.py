"""The fields GF(2^m), in a polynomial or an optimal normal basis.

An element is its bit string of SEC 1 and X9.62, read as an integer. The arithmetic here checks a
curve's parameters and folds constants. It needs no Sage, so that a curve loads in any thread.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter

from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import as_integer, quote

DEGREES = range(2, 572)

_Shuffle = Callable[[int], int]


def _carryless_product(left: int, right: int) -> int:
    if left == right:  # a square has the same bits, twice as far apart
        return int(f"{left:b}", 4)
    multiples = [0, left]
    for digit in range(2, 16):
        multiples.append(multiples[digit >> 1] << 1 ^ multiples[digit & 1])
    product = 0
    for byte in right.to_bytes(-(-right.bit_length() // 8)):
        product = product << 8 ^ multiples[byte >> 4] << 4 ^ multiples[byte & 15]
    return product


def _euclid(value: int, modulus: int) -> tuple[int, int]:
    """Two polynomials' common divisor, and the multiple of the first that gives it."""
    factor, other = 1, 0
    while modulus:
        shift = value.bit_length() - modulus.bit_length()
        if shift < 0:
            value, modulus, factor, other = modulus, value, other, factor
        else:
            value, factor = value ^ modulus << shift, factor ^ other << shift
    return value, factor


def _checked_degree(degree: object) -> int:
    number = as_integer(degree)
    if number is None or number not in DEGREES:
        limits = f"from {DEGREES[0]} to {DEGREES[-1]}"
        raise InputError(f"a binary field's degree must be {limits}, not {quote(degree)}")
    return number


class BinaryField(ABC):
    """Addition is XOR."""

    degree: int

    @property
    @abstractmethod
    def one(self) -> int: ...

    @abstractmethod
    def multiply(self, left: int, right: int) -> int: ...

    @abstractmethod
    def invert(self, element: int) -> int:
        """Zero gives zero."""

    @abstractmethod
    def to_json(self) -> dict[str, object]:
        """As a curve file gives it."""

    def square(self, element: int, times: int = 1) -> int:
        for _ in range(times % self.degree):
            element = self.multiply(element, element)
        return element

    def trace(self, element: int) -> bool:
        total = element
        for _ in range(self.degree - 1):
            total = self.square(total) ^ element
        return bool(total)

    @cached_property
    def of_trace_one(self) -> int:
        candidates = (self.one, *(1 << bit for bit in reversed(range(self.degree))))
        return next(filter(self.trace, candidates))

    def solve_quadratic(self, constant: int) -> int | None:
        """A z with z^2 + z = constant, if there is one. The other is z + 1."""
        root, partial_trace = 0, constant
        for _ in range(self.degree - 1):
            partial_trace = self.square(partial_trace)
            root = self.square(root) ^ self.multiply(partial_trace, self.of_trace_one)
            partial_trace ^= constant
        return None if partial_trace else root


@dataclass(frozen=True, init=False)
class PolynomialBasis(BinaryField):
    """Polynomials over GF(2), modulo the one with these exponents. Bit i is the term x^i."""

    exponents: tuple[int, ...]  # falling

    def __init__(self, exponents: Iterable[int]) -> None:
        listed = list(islice(exponents, 6)) if isinstance(exponents, Iterable) else []
        numbers = {as_integer(exponent) for exponent in listed}
        falling = sorted((each for each in numbers if each is not None and each >= 0), reverse=True)
        if len(falling) != len(listed) or len(listed) not in (3, 5) or falling[-1]:
            raise InputError(
                "poly must list the exponents of a trinomial or a pentanomial, each once and 0 "
                f"among them, as in [163, 7, 6, 3, 0], not {quote(exponents)}"
            )
        object.__setattr__(self, "exponents", tuple(falling))
        object.__setattr__(self, "degree", _checked_degree(falling[0]))
        if not self._is_irreducible():
            raise InputError(f"{self._polynomial_text} is reducible, and so gives no field")

    def _is_irreducible(self) -> bool:
        """Rabin's test: x has no period under squaring but the degree."""
        power = 2
        for period in range(1, self.degree):
            power = self.multiply(power, power)
            if self.degree % period == 0 and _euclid(power ^ 2, self._polynomial)[0] != 1:
                return False
        return self.multiply(power, power) == 2

    @property
    def _polynomial(self) -> int:
        return sum(1 << exponent for exponent in self.exponents)

    @property
    def _polynomial_text(self) -> str:
        return " + ".join({0: "1", 1: "x"}.get(power, f"x^{power}") for power in self.exponents)

    def __str__(self) -> str:
        return f"GF(2^{self.degree}) modulo {self._polynomial_text}"

    @property
    def one(self) -> int:
        return 1

    def multiply(self, left: int, right: int) -> int:
        product = _carryless_product(left, right)
        while high := product >> self.degree:
            for exponent in self.exponents:
                product ^= high << exponent
        return product

    def invert(self, element: int) -> int:
        return self.multiply(_euclid(element, self._polynomial)[1], 1)

    def to_json(self) -> dict[str, object]:
        return {"degree": self.degree, "basis": "polynomial", "poly": list(self.exponents)}


def _places(degree: int, kind: int) -> tuple[int, ...] | None:
    """With g a root of unity of order p = kind * degree + 1, the basis is the conjugates of g, or
    of g + 1/g. For each of g^1 to g^(p-1), the bit whose basis element has it. None if these
    conjugates are no basis."""
    p = kind * degree + 1
    bits = {
        sign * pow(2, index, p) % p: degree - 1 - index
        for index in range(degree)
        for sign in (1, -1)[:kind]
    }
    is_whole = p % 2 and sorted(bits) == list(range(1, p))
    return tuple(bits[power] for power in range(1, p)) if is_whole else None


def _shuffle(sources: Sequence[int], bits: int) -> _Shuffle:
    """Bit i of the result is bit `sources[i]` of a number of so many bits."""
    pick = itemgetter(*(~source for source in reversed(sources)))
    return lambda number: int("".join(pick(f"{number:0{bits}b}")), 2)


def _has_normal_basis(degree: int) -> bool:
    return bool(_places(degree, 2) or _places(degree, 1))


@dataclass(frozen=True)
class NormalBasis(BinaryField):
    """The optimal normal basis of X9.62: of type II where there is one, and else of type I.

    The highest bit is the generator's coefficient, the next its square's, and 1 is all ones.
    """

    degree: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", _checked_degree(self.degree))
        if not _has_normal_basis(self.degree):
            by_distance = sorted(DEGREES, key=lambda other: abs(other - self.degree))
            near = sorted(islice(filter(_has_normal_basis, by_distance), 2))
            raise InputError(
                f"GF(2^{self.degree}) has no optimal normal basis; "
                f"the nearest degrees with one are {near[0]} and {near[1]}"
            )

    def __str__(self) -> str:
        return f"GF(2^{self.degree}) in a normal basis"

    @cached_property
    def _bits(self) -> tuple[int, ...]:
        return _places(self.degree, 2) or _places(self.degree, 1) or ()

    @cached_property
    def _to_powers(self) -> _Shuffle:
        return _shuffle(self._bits, self.degree)

    @cached_property
    def _to_bits(self) -> _Shuffle:
        places = {bit: place for place, bit in enumerate(self._bits)}
        return _shuffle([places[bit] for bit in range(self.degree)], len(self._bits))

    def _in_roots_of_unity(self, element: int) -> int:
        return self._to_powers(element) << 1

    def _from_roots_of_unity(self, polynomial: int) -> int:
        """g^p is 1, and 1 is the sum of all the other powers."""
        p = len(self._bits) + 1
        folded = polynomial % (1 << p) ^ polynomial >> p
        return self._to_bits(folded >> 1) ^ self.one * (folded & 1)

    @property
    def one(self) -> int:
        return (1 << self.degree) - 1

    def square(self, element: int, times: int = 1) -> int:
        return (element << self.degree | element) >> times % self.degree & self.one

    def multiply(self, left: int, right: int) -> int:
        factors = map(self._in_roots_of_unity, (left, right))
        return self._from_roots_of_unity(_carryless_product(*factors))

    def invert(self, element: int) -> int:
        cyclotomic = (2 << len(self._bits)) - 1
        return self._from_roots_of_unity(_euclid(self._in_roots_of_unity(element), cyclotomic)[1])

    @cached_property
    def partners(self) -> list[list[int]]:
        """Bit 0 of a * b is the sum of each bit of a, times these one or two bits of b."""
        m = self.degree
        products = [self.multiply(1 << distance, 1) for distance in range(m)]
        return [[j for j in range(m) if products[(i - j) % m] >> -j % m & 1] for i in range(m)]

    def to_json(self) -> dict[str, object]:
        return {"degree": self.degree, "basis": "normal"}
