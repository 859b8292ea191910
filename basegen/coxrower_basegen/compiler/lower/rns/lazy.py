"""Lazy reduction: an element stays a sum of products until something needs it as a value."""

from collections import ChainMap, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import gcd

from coxrower_basegen.compiler.lower.rns.montgomery import Montgomery
from coxrower_basegen.compiler.lower.rns.rowers import Part, Premultiplied, Rowers, Summand
from coxrower_basegen.compiler.lower.rns.values import Rns
from coxrower_basegen.language.blame import Source
from coxrower_basegen.language.field import SMALL_FACTOR
from coxrower_basegen.machine.moduli import centred
from coxrower_basegen.machine.shape import ROWER_COUNTS

Monomial = tuple[Rns] | tuple[Rns, Rns]


@dataclass(frozen=True)
class Sum:
    """Small integers times values, products of two and unreduced sums of those, plus a constant."""

    field: Montgomery
    source: Source
    terms: dict[Monomial, int]
    constant: int = 0

    @classmethod
    def of(cls, value: Rns, source: Source, factor: int = 1) -> "Sum":
        if value.constant is not None:
            return cls(value.field, source, {}, value.constant * factor % value.field.p)
        return cls(value.field, source, {(value,): factor})

    def scaled(self, factor: int, source: Source) -> "Sum":
        terms = {monomial: by * factor for monomial, by in self.terms.items() if factor}
        return Sum(self.field, source, terms, self.constant * factor % self.field.p)

    @property
    def has_products(self) -> bool:
        return any(len(monomial) == 2 or monomial[0].weight == 2 for monomial in self.terms)


def _products_in(total: Sum) -> dict[Monomial, int]:
    """Of two values that are no constants."""
    return {m: by for m, by in total.terms.items() if m[1:] and m[-1].constant is None}


class LazyArithmetic:
    def __init__(self, rowers: Rowers, thrifty: bool) -> None:
        self._thrifty, self.has_widened = thrifty, False
        self._rowers, self._out = rowers, rowers.out
        self._known: ChainMap[Hashable, Rns] = ChainMap()  # equal sums are computed once
        self._prepared: ChainMap[Rns, Premultiplied] = ChainMap()  # for backward reductions
        # A reduction's own terms share one accumulation with its first extension.
        terms = self._out.machine.most_terms
        self._longest_sum, self._most_parts = terms // 2, terms - ROWER_COUNTS[-1]

    @contextmanager
    def scope(self, sees_outer: bool) -> Iterator[None]:
        outer = self._known, self._prepared
        self._known = self._known.new_child() if sees_outer else ChainMap()
        self._prepared = self._prepared.new_child()
        yield
        self._known, self._prepared = outer

    def _twin(self, value: Rns) -> Rns:
        """The same element, held times N in place of M."""
        if (key := ("twin", value)) not in self._known:
            twin = self._rowers.reduce([(value.field.mirror.lift(1), value)])
            self._known[key] = twin.reread()
        return self._known[key]

    def copied(self, value: Rns) -> Rns:
        """In registers of its own, which both halves of a swap share, and its mirror image."""
        if (key := ("copy", value.words, value.swap)) not in self._known:
            self._known[key] = self._rowers.copy(value)
        return replace(self._known[key], field=value.field)

    def prepare(self, total: Sum) -> None:
        """Lets products with it be reduced backwards. The work is pruned if none is."""
        _, value = self._operand(total)
        if value.field.is_two_way and value.constant is None and value not in self._prepared:
            twin = self._twin(value)
            for one, other in (value, twin), (twin, value):
                self._prepared[one] = self._rowers.premultiply(other, other.field)

    def mirrored(self, total: Sum) -> Sum:
        if not total.terms:
            return replace(total, field=total.field.mirror)
        factor, value = self._operand(total)
        return Sum.of(self._twin(value), total.source, factor)

    def add(self, left: Sum, right: Sum) -> Sum:
        if len(left.terms) + len(right.terms) > self._longest_sum:
            left, right = self.settled(left), self.settled(right)
        terms = dict(left.terms)
        for monomial, factor in right.terms.items():
            terms[monomial] = terms.get(monomial, 0) + factor
        terms = {monomial: factor for monomial, factor in terms.items() if factor}
        constant = (left.constant + right.constant) % left.field.p
        return Sum(left.field, self._out.source, terms, constant)

    def multiply(self, left: Sum, right: Sum) -> Sum:
        field, source = left.field, self._out.source
        if not left.terms and not right.terms:
            return Sum(field, source, {}, left.constant * right.constant % field.p)
        if not left.terms:
            left, right = right, left
        if not right.terms and right.constant in (0, 1):
            return left.scaled(right.constant, source)
        (f, u), (g, v) = self._operand(left), self._operand(right)
        return Sum(field, source, {(u, v): f * g})

    def settled(self, total: Sum) -> Sum:
        """The same sum as one term, for an element with several uses."""
        factor, value = self._operand(total)
        return Sum.of(value, total.source, factor)

    def accumulated(self, total: Sum) -> Sum:
        """For an element that several sums take: its products are summed once, but not reduced."""
        if not self._thrifty:
            return self.settled(total)
        self.has_widened = True
        products = _products_in(total)
        if len(products) < 2:
            return total
        groups = self._summed(products, total)
        others = {monomial: by for monomial, by in total.terms.items() if monomial not in products}
        return replace(total, terms=others | {(value,): unit for unit, value in groups})

    def rescaled(self, total: Sum) -> Sum:
        """Times M/N, which products get for nothing by a backward reduction."""
        field, products = total.field, _products_in(total)
        others = {monomial: by for monomial, by in total.terms.items() if monomial not in products}
        factor = field.lift(pow(field.mirror.radix, -1, field.p)) % field.p
        rest = self.multiply(replace(total, terms=others), Sum(field, total.source, {}, factor))
        sums = self._summed(products, total)
        terms: dict[Monomial, int] = {(replace(v, backwards=True),): unit for unit, v in sums}
        return replace(rest, terms=rest.terms | terms)

    def _summed(self, products: Mapping[Monomial, int], total: Sum) -> list[tuple[int, Rns]]:
        with self._out.on_behalf_of(total.source):
            summands = [Summand(by, m[0], m[-1]) for m, by in products.items()]
            return self._grouped(summands, total.field, 0)

    def _needs_reduction(self, factors: Iterable[int]) -> bool:
        """An instruction can double. Any other small factor is a product with its residues."""
        largest = max(map(abs, factors))
        is_product = self._thrifty and 2 < largest < SMALL_FACTOR
        self.has_widened |= is_product
        return largest > 2 and not is_product

    def value(self, total: Sum) -> Rns:
        factor, value = self._operand(total)
        if factor == 1:
            return value
        if self._needs_reduction([factor]):
            return self.reduce(Sum.of(value, total.source, factor))
        with self._out.on_behalf_of(total.source):
            return self._rowers.combine([(factor, value)])

    def bounded(self, total: Sum) -> Rns:
        """A value whose range cannot keep growing if it is fed back."""
        is_plain = len(total.terms) < 2 and all(abs(by) <= 2 for by in total.terms.values())
        value = self.value(total) if is_plain else self.reduce(total)
        return self.reduce(Sum.of(value, total.source)) if value.growing else value

    def _operand(self, total: Sum) -> tuple[int, Rns]:
        """A factor and a value; the factor rides along into the next product."""
        if not total.terms:
            return 1, self._rowers.constant(total.field, total.constant)
        if total.has_products:
            return 1, self.reduce(total)
        parts = [(factor, monomial[0]) for monomial, factor in total.terms.items()]
        if total.constant:
            parts.append((1, self._rowers.constant(total.field, total.constant)))
        if len(parts) == 1:
            return parts[0]
        common = gcd(*(factor for factor, _ in parts))
        parts = [(factor // common, value) for factor, value in parts]
        if self._needs_reduction(factor for factor, _ in parts):
            return 1, self.reduce(total)
        key = frozenset(parts)
        if key not in self._known:
            with self._out.on_behalf_of(total.source):
                self._known[key] = self._rowers.combine(parts)
        return common, self._known[key]

    def reduce(self, total: Sum) -> Rns:
        field = total.field
        if not total.terms:
            return self._rowers.constant(field, total.constant)
        # A term with a constant needs no product: the constant merges into the reduction's own.
        coefficients: dict[Rns, int] = defaultdict(int)
        products: list[Summand] = []
        unreduced: list[Part] = []
        for monomial, factor in total.terms.items():
            match monomial:
                case (value,) if value.weight == 2:
                    unreduced.append((centred(factor, field.p), value))
                case (value,):
                    coefficients[value] += factor
                case (left, right) if right.constant is not None:
                    coefficients[left] += factor * right.constant
                case (left, right):
                    products.append(Summand(factor, left, right))

        key = (
            frozenset((v, c % field.p) for v, c in coefficients.items()),
            frozenset((*products, *unreduced)),
            total.constant,
        )
        if key not in self._known:
            with self._out.on_behalf_of(total.source):
                terms = coefficients, products, unreduced
                self._known[key] = self._reduce(field, *terms, total.constant)
        return self._known[key]

    def _reduce(
        self,
        field: Montgomery,
        coefficients: Mapping[Rns, int],
        products: list[Summand],
        unreduced: list[Part],
        constant: int,
    ) -> Rns:
        """A reduction's result reaches the second base first. A backward reduction starts there,
        and so need not wait for the second extension; but it divides by N, which only a constant
        or a prepared factor can make up for, unless the products are rescaled."""
        prepared = [part for part in map(self._backward_part, products) if part]
        rescaled = [part for part in unreduced if part[1].backwards]
        backwards = field.is_two_way and len(prepared + rescaled) == len(products) + len(unreduced)
        if rescaled and not backwards:
            coefficients = {**coefficients, self._reduce(field, {}, [], rescaled, 0): 1}
            unreduced = [part for part in unreduced if not part[1].backwards]
        way = field.mirror if backwards else field
        constant *= way.radix * pow(field.radix, -1, field.p)
        parts: list[Part] = [(way.lift(factor), value) for value, factor in coefficients.items()]
        parts += prepared * backwards + unreduced
        parts += self._grouped([] if backwards else products, field, constant % field.p)
        while len(parts) > self._most_parts:
            head = self._rowers.reduce(parts[: self._most_parts], backwards=backwards)
            parts = [(way.lift(1), head), *parts[self._most_parts :]]
        return self._rowers.reduce(parts, backwards=backwards)

    def _backward_part(self, product: Summand) -> Part | None:
        factor, left, right = product
        for one, other in (left, right), (right, left):
            if one and other and one in self._prepared and abs(factor) <= 2:
                return self._prepared[one]._replace(factor=factor), other
        return None

    def _grouped(
        self, products: list[Summand], field: Montgomery, constant: int
    ) -> list[tuple[int, Rns]]:
        """Accumulations whose factors differ by at most a sign and a doubling."""
        groups: dict[int, list[Summand]] = {}
        for product in sorted(products, key=lambda product: abs(product.factor)):
            size = abs(product.factor)
            unit = size // 2 if size % 2 == 0 and size // 2 in groups else size
            groups.setdefault(unit, []).append(product._replace(factor=product.factor // unit))
        if constant:
            unit = 2 if 2 in groups and 1 not in groups and field.p > 2 else 1
            share = self._rowers.constant(field, constant * pow(unit, -1, field.p) % field.p, 2)
            groups.setdefault(unit, []).append(Summand(1, None, share))
        return [
            (centred(unit, field.p), self._rowers.accumulate(group))
            for unit, group in groups.items()
        ]
