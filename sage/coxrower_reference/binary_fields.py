"""A binary field as Sage's GF(2^m), and its elements as bit strings in the field's basis."""

from functools import cache, cached_property
from typing import Any

from coxrower_basegen.support import sagemath
from coxrower_basegen.support.binary_fields import BinaryField, PolynomialBasis


def _normal_polynomial(x: Any, degree: int) -> Any:
    """X9.62's, whose roots are the basis: of type II if there is one, and else of type I."""
    p = 2 * degree + 1
    order = sagemath.Zmod(p)(2).multiplicative_order() if sagemath.ZZ(p).is_prime() else 0
    if order != 2 * degree and (order, p % 4) != (degree, 3):
        return (x ** (degree + 1) + 1) // (x + 1)
    earlier, polynomial = x**0, x + 1
    for _ in range(degree - 1):
        earlier, polynomial = polynomial, x * polynomial + earlier
    return polynomial


class BitStrings:
    def __init__(self, described: BinaryField) -> None:
        self.degree, x = described.degree, sagemath.PolynomialRing(sagemath.GF(2), "x").gen()
        self._is_normal = not isinstance(described, PolynomialBasis)
        if isinstance(described, PolynomialBasis):
            modulus, name = sum(x**exponent for exponent in described.exponents), "x"
        else:
            modulus, name = _normal_polynomial(x, self.degree), "beta"
        self.field = sagemath.GF((2, self.degree), name, modulus=modulus)

    def _vector(self, number: int) -> Any:
        return sagemath.vector(sagemath.GF(2), [number >> i & 1 for i in range(self.degree)])

    def _matrix(self, elements: list[Any]) -> Any:
        return sagemath.matrix([self._vector(int(element.to_integer())) for element in elements])

    @staticmethod
    def _number(vector: Any) -> int:
        return sum(1 << bit for bit in vector.nonzero_positions())

    @cached_property
    def _basis(self) -> Any:
        """Row i belongs to bit i."""
        beta = self.field.gen()
        return self._matrix([beta ** (1 << i) for i in reversed(range(self.degree))])

    @cached_property
    def _inverse_basis(self) -> Any:
        return ~self._basis

    def element(self, number: int) -> Any:
        if self._is_normal:
            number = self._number(self._vector(number) * self._basis)
        return self.field.from_integer(number)

    def number(self, element: Any) -> int:
        number = int(element.to_integer())
        return (
            self._number(self._vector(number) * self._inverse_basis) if self._is_normal else number
        )

    @cached_property
    def _roots_of_powers(self) -> Any:
        """Row i solves z^2 + z = x^i, plus one fixed element of trace 1 where x^i has that trace.
        A constant of trace 0 has an even number of those, so they cancel."""
        powers = [self.field.gen() ** i for i in range(self.degree)]
        odd = next(power for power in powers if power.trace())
        constants = self._matrix([power + odd if power.trace() else power for power in powers])
        return self._matrix([z * z + z for z in powers]).solve_left(constants)

    def quadratic_roots(self, constant: Any) -> list[Any]:
        """Of z^2 + z = constant. That is linear over GF(2), and so far quicker than factoring."""
        if constant.trace():
            return []
        solution = self._vector(int(constant.to_integer())) * self._roots_of_powers
        root = self.field.from_integer(self._number(solution))
        return [root, root + 1]


_BY_SAGE_FIELD: dict[Any, BitStrings] = {}


@cache
def bit_strings(described: BinaryField) -> BitStrings:
    strings = BitStrings(described)
    return _BY_SAGE_FIELD.setdefault(strings.field, strings)


def to_number(element: Any) -> int:
    """Of an element of a prime field, or of one of these."""
    strings = _BY_SAGE_FIELD.get(element.parent())
    return strings.number(element) if strings else int(element)
