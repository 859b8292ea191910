"""The Montgomery ladder: a loop that swaps two states by the bits of a scalar."""

from collections.abc import Callable, Sequence

from coxrower_basegen.language.arguments import expect, expect_function
from coxrower_basegen.language.binary import Flag, Number, as_number
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.control import Counter, like, loop, swap
from coxrower_basegen.language.graph import Body
from coxrower_basegen.language.labels import Label, as_label
from coxrower_basegen.language.states import State, leaves

LadderStep = Callable[[State, State], tuple[State, State]]
_Lanes = list[tuple[Flag, tuple[State, State]]]

_LADDER = Label("ladder", is_long=True, scans_secret=True)


def _doubled_places(lanes: _Lanes[State]) -> frozenset[int]:
    """Where each lane's first point is, among all the values of the loop's state."""
    doubled = (
        part == 1
        for flag, pair in lanes
        for part, tree in enumerate((flag, *pair))
        for _ in leaves(tree)
    )
    return frozenset(place for place, is_doubled in enumerate(doubled) if is_doubled)


class _Swaps:
    """Swapping back and swapping again is one swap, by the difference of neighbouring bits.
    A mask splits each into two: one by that bit plus the mask's, and one by the mask's."""

    def __init__(self, scalar: Number, rounds: int, mask: Number | None) -> None:
        self._rounds, self.changes = rounds, ((scalar + scalar) ^ scalar).resized(rounds + 1)
        self._mask = None if mask is None else as_number(mask).resized(rounds + 1)
        if self._mask is not None:
            # A round fetches the next round's change but its own mask, so the two never meet.
            shifted = self._mask.plus(self._mask, rounds + 1)
            self.changes ^= shifted.toggled(1, when=self._mask.bit(rounds))

    def applied(
        self, change: Flag, pair: tuple[State, State], counter: Counter | None = None
    ) -> tuple[State, State]:
        """In a round, or without a counter after the last."""
        swapped = swap(change, *pair)
        if self._mask is None:
            return swapped
        mask = self._mask.bit(self._rounds) if counter is None else counter.bit_of(self._mask)
        return swap(mask, *swapped)


def ladders(
    *lanes: tuple[Number, State, State, LadderStep[State]],
    projective: bool = False,
    masks: Sequence[Number | None] | None = None,
    name: str | Label = "ladder",
) -> list[tuple[State, State]]:
    """Several ladders in one loop, where each fills the cycles that the others leave idle."""
    if not lanes or not all(isinstance(lane, tuple | list) and len(lane) == 4 for lane in lanes):
        raise ArgumentError("ladders() takes one or more tuples (scalar, zero, one, step)")
    for *_, step in lanes:
        expect_function(step, "a ladder's step", "r, s")
    expect(projective, bool, "projective", "True or False")
    masks = [None] * len(lanes) if masks is None else masks
    if not isinstance(masks, tuple | list) or len(masks) != len(lanes):
        raise ArgumentError("masks must be a list with a number, or None, for each ladder")
    scalars = [as_number(scalar) for scalar, *_ in lanes]
    for scalar, mask in zip(scalars, masks, strict=True):
        if mask is not None and (as_number(mask).is_constant or mask.bits <= scalar.bits):
            raise FormulaError(
                f"the mask must be a random number of {scalar.bits + 1} bits or more"
            )
    bits = max(scalar.bits for scalar in scalars)
    swaps = [_Swaps(scalar, bits, mask) for scalar, mask in zip(scalars, masks, strict=True)]

    def round_(counter: Counter, carried: _Lanes[State]) -> _Lanes[State]:
        return [
            (counter.bit_of(own.changes), like(pair, step(*own.applied(flag, pair, counter))))
            for own, (flag, pair), (*_, step) in zip(swaps, carried, lanes, strict=True)
        ]

    start = [(own.changes.bit(bits), lane[1:3]) for own, lane in zip(swaps, lanes, strict=True)]
    body = Body(
        as_label(name, _LADDER), projective=_doubled_places(start) if projective else frozenset()
    )
    ends = loop(bits, start, round_, body, [step for *_, step in lanes])
    return [own.applied(*end) for own, end in zip(swaps, ends, strict=True)]


def ladder(
    scalar: Number,
    zero: State,
    one: State,
    step: LadderStep[State],
    *,
    projective: bool = False,
    mask: Number | None = None,
    name: str | Label = "ladder",
) -> tuple[State, State]:
    """The Montgomery ladder: (kP, (k+1)P) from (0, P), where `step(R, S)` is (2R, R + S).

    `projective` promises that a common factor of a point's coordinates means nothing. The ends
    may then come back with one, and two pipelines run the step faster. `mask` is a random number,
    at least one bit longer than the scalar, behind which the swaps' addresses hide.
    """
    return ladders((scalar, zero, one, step), projective=projective, masks=[mask], name=name)[0]
