"""Picks the shape: the smallest on which the compiler can prove every range."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self, TypeVar

from coxrower_basegen.compiler.lower.arithmetic import ForeignRadixError, RangeOverflowError
from coxrower_basegen.language.field import HEADROOM_BITS, Field
from coxrower_basegen.language.limbs import Limbs
from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.designs import DESIGNS, STANDARD_SHAPES
from coxrower_basegen.machine.multiplexed import WIDTH, bases_of, moduli_counts
from coxrower_basegen.machine.shape import ROWER_COUNTS, WIDTHS, Shape
from coxrower_basegen.support.errors import InputError, UnfitError

Proven = TypeVar("Proven")

_USUAL_WIDTH = 33


class ShapeTooSmallError(RangeOverflowError, UnfitError):
    def __init__(self, overflow: RangeOverflowError, advice: str) -> None:
        super().__init__(f"{overflow.cause} ({advice})", overflow.source)
        self.advice = advice


@dataclass(frozen=True, order=True)
class Widest:
    """The longest elements that the bases have to hold."""

    bits: int
    are_limbs: bool

    @classmethod
    def among(cls, fields: Iterable[Field]) -> Self:
        each = (cls(field.bits, isinstance(field, Limbs)) for field in fields)
        return max(each, default=cls(1, are_limbs=False))

    def fits(self, shape: Shape) -> bool:
        return shape.channels * shape.width >= self.bits + HEADROOM_BITS

    def __str__(self) -> str:
        kind = "a ring's limbs" if self.are_limbs else "a prime"
        return f"{kind} of {self.bits} bits"


def _most_alike(machine: Machine) -> Machine:
    """The design whose sizes suit it: pairing wants an even count of Rowers."""
    return max(
        (each for each in DESIGNS.values() if not each.multiplexed_rowers),
        key=lambda each: (each.paired == machine.paired, each.pipelines == machine.pipelines),
    )


def _candidates(machine: Machine, rowers: int | None, width: int | None) -> Iterator[Shape]:
    """With a free choice the shipped shapes come first, as they need no bsc."""
    if rowers is not None:
        widths = range(_USUAL_WIDTH, WIDTHS.stop) if width is None else [width]
        yield from (Shape(machine, rowers, bits) for bits in widths)
    elif width is not None:
        yield from (Shape(machine, count, width) for count in ROWER_COUNTS)
    else:
        shipped = (s for s in STANDARD_SHAPES if s.machine == _most_alike(machine))
        yield from (replace(shape, machine=machine) for shape in shipped)
        most = max(shape.rowers for shape in STANDARD_SHAPES)
        yield from (
            Shape(machine, count, _USUAL_WIDTH) for count in range(most, ROWER_COUNTS[-1], 2)
        )
        yield from _candidates(machine, ROWER_COUNTS[-1], None)


def choose_shape(
    machine: Machine,
    rowers: int | None,
    width: int | None,
    widest: Widest,
    prove: Callable[[Shape], Proven],
) -> tuple[Shape, Proven]:
    """`prove` raises where a range overflows."""
    overflows: list[RangeOverflowError] = []

    def first_proven(shapes: Iterable[Shape]) -> tuple[Shape, Proven] | None:
        for shape in shapes:
            if widest.fits(shape):
                try:
                    return shape, prove(shape)
                except ForeignRadixError:
                    continue
                except RangeOverflowError as overflow:
                    overflows.append(overflow)
        return None

    if found := first_proven(_candidates(machine, rowers, width)):
        return found

    if rowers or width:
        with suppress(InputError):  # narrow Rowers run out of coprime moduli
            found = first_proven(_candidates(machine, None, width or _USUAL_WIDTH))
        usual = _candidates(machine, None, _USUAL_WIDTH) if width else ()
        largest = _candidates(machine, ROWER_COUNTS[-1], None)
        if found := found or first_proven(chain(usual, largest)):
            asked = " ".join(f"--{n} {v}" for n, v in (("rowers", rowers), ("width", width)) if v)
            advice = (
                f"{asked} is too small for {widest}: the smallest shape that works "
                f"is --rowers {found[0].rowers} --width {found[0].width}"
            )
            raise ShapeTooSmallError(overflows[0], advice) if overflows else UnfitError(advice)
    # What overflows even the largest shape is what has to change.
    advice = f"no shape is large enough for this formula with {widest}"
    raise ShapeTooSmallError(overflows[-1], advice) if overflows else UnfitError(advice)


def choose_bases(
    machine: Machine,
    width: int | None,
    widest: Widest,
    prove: Callable[[Shape], Proven],
    seed: str | None,
) -> tuple[Shape, Proven]:
    """For multiplexed Rowers: the fewest moduli, as each takes a turn."""
    overflow = None
    for count in moduli_counts(machine):
        shape = bases_of(machine, count, WIDTH if width is None else width, seed)
        if widest.fits(shape):
            try:
                return shape, prove(shape)
            except RangeOverflowError as error:
                overflow = error
    advice = (
        f"the {machine.name} design has at most {machine.most_moduli} moduli in a base, too few "
        f"for this with {widest}"
    )
    raise ShapeTooSmallError(overflow, advice) if overflow else UnfitError(advice)


def prove_own_shape(shape: Shape, widest: Widest, prove: Callable[[Shape], Proven]) -> Proven:
    """For moduli that the user has chosen."""
    advice = (
        f"the moduli are too small for {widest}: their bases have "
        f"{shape.channels * shape.width} bits, and a reduction could overflow them"
    )
    if not widest.fits(shape):
        raise InputError(advice)
    try:
        return prove(shape)
    except RangeOverflowError as overflow:
        raise ShapeTooSmallError(overflow, advice) from None
