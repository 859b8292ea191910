"""The Montgomery ladder: a loop that swaps two states by the bits of a scalar."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from coxrower_basegen.language.arguments import expect, expect_function
from coxrower_basegen.language.binary import Flag, Number, as_number
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.control import Counter, like, loop, swap
from coxrower_basegen.language.graph import Body
from coxrower_basegen.language.labels import Label, as_label
from coxrower_basegen.language.states import State, leaves

Work = TypeVar("Work")
Scalar = Number | tuple[Number, Number]  # or two shares, whose XOR it is
LadderStep = Callable[[State, State], tuple[State, State]]
Lane = tuple[Scalar, State, State, LadderStep[State]]
_Lanes = list[tuple[list[Flag], tuple[State, State]]]

_LADDER = Label("ladder", is_long=True, scans_secret=True)


def _doubled_places(lanes: _Lanes[State]) -> frozenset[int]:
    """Where each lane's first point is, among all the values of the loop's state."""
    doubled = (
        part == 1
        for flags, pair in lanes
        for part, tree in enumerate((flags, *pair))
        for _ in leaves(tree)
    )
    return frozenset(place for place, is_doubled in enumerate(doubled) if is_doubled)


def _shares(scalar: Scalar) -> list[Number]:
    is_shared = isinstance(scalar, tuple | list) and len(scalar) == 2
    return list(map(as_number, scalar if is_shared else [scalar]))  # type: ignore[arg-type]


class _Swaps:
    """Swapping back and swapping again is one swap, by the difference of neighbouring bits.
    A mask splits each into two: one by that bit plus the mask's, and one by the mask's."""

    def __init__(self, shares: Sequence[Number], rounds: int, mask: Number | None) -> None:
        self._rounds, self._mask = rounds, None
        self.changes = [((share + share) ^ share).resized(rounds + 1) for share in shares]
        if mask is not None and shares[1:]:
            mask = as_number(mask).resized(rounds + 1)
            self.changes = [changes ^ mask for changes in self.changes]
        elif mask is not None:
            # A round fetches the next round's change but its own mask, so the two never meet.
            self._mask = as_number(mask).resized(rounds + 1)
            shifted = self._mask.plus(self._mask, rounds + 1)
            self.changes[0] ^= shifted.toggled(1, when=self._mask.bit(rounds))

    def applied(
        self, flags: Sequence[Flag], pair: tuple[State, State], counter: Counter | None = None
    ) -> tuple[State, State]:
        """In a round, or without a counter after the last."""
        for flag in flags:
            pair = swap(flag, *pair)
        if self._mask is None:
            return pair
        mask = self._mask.bit(self._rounds) if counter is None else counter.bit_of(self._mask)
        return swap(mask, *pair)


def ladders_beside(
    work: Work,
    work_step: Callable[[Counter, Work], Work],
    *lanes: Lane[State],
    projective: bool = False,
    masks: Sequence[Number | None] | None = None,
    name: str | Label = "ladder",
) -> tuple[Work, list[tuple[State, State]]]:
    """As `ladders`, and each round also runs `work = work_step(counter, work)` in its idle cycles.
    There is a round for each bit of the longest scalar."""
    if not lanes or not all(isinstance(lane, tuple | list) and len(lane) == 4 for lane in lanes):
        raise ArgumentError("ladders() takes one or more tuples (scalar, zero, one, step)")
    for *_, step in lanes:
        expect_function(step, "a ladder's step", "r, s")
    expect_function(work_step, "a loop's step", "counter, state")
    expect(projective, bool, "projective", "True or False")
    masks = [None] * len(lanes) if masks is None else masks
    if not isinstance(masks, tuple | list) or len(masks) != len(lanes):
        raise ArgumentError("masks must be a list with a number, or None, for each ladder")
    scalars = [_shares(scalar) for scalar, *_ in lanes]
    lengths = [max(share.bits for share in shares) for shares in scalars]
    for length, mask in zip(lengths, masks, strict=True):
        if mask is not None and (as_number(mask).is_constant or mask.bits <= length):
            raise FormulaError(f"the mask must be a random number of {length + 1} bits or more")
    bits = max(lengths)
    swaps = [_Swaps(shares, bits, mask) for shares, mask in zip(scalars, masks, strict=True)]

    def round_(counter: Counter, state: tuple[_Lanes[State], Work]) -> tuple[_Lanes[State], Work]:
        climbed = [
            (
                list(map(counter.bit_of, own.changes)),
                like(pair, step(*own.applied(flags, pair, counter))),
            )
            for own, (flags, pair), (*_, step) in zip(swaps, state[0], lanes, strict=True)
        ]
        return climbed, like(state[1], work_step(counter, state[1]))

    start = [
        ([changes.bit(bits) for changes in own.changes], lane[1:3])
        for own, lane in zip(swaps, lanes, strict=True)
    ]
    body = Body(
        as_label(name, _LADDER), projective=_doubled_places(start) if projective else frozenset()
    )
    steps: list[Callable[..., Any]] = [*(step for *_, step in lanes), work_step]
    ends, work = loop(bits, (start, work), round_, body, steps)
    return work, [own.applied(*end) for own, end in zip(swaps, ends, strict=True)]


def _rest(_: Counter, nothing: tuple[()]) -> tuple[()]:
    return nothing


def ladders(
    *lanes: Lane[State],
    projective: bool = False,
    masks: Sequence[Number | None] | None = None,
    name: str | Label = "ladder",
) -> list[tuple[State, State]]:
    """Several ladders in one loop, where each fills the cycles that the others leave idle."""
    _, ends = ladders_beside((), _rest, *lanes, projective=projective, masks=masks, name=name)
    return ends


def ladder(
    scalar: Scalar,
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
    at least one bit longer than the scalar, behind which the swaps' addresses hide. A scalar that
    comes as a pair of shares is their XOR, which no register ever holds.
    """
    return ladders((scalar, zero, one, step), projective=projective, masks=[mask], name=name)[0]
