"""The Montgomery ladder: a loop that swaps two states by the bits of a scalar."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeVar

from coxrower_basegen.language.arguments import expect, expect_function
from coxrower_basegen.language.binary import Flag, Number, apart, as_number
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.control import Counter, like, loop, swap
from coxrower_basegen.language.graph import Body, Exchange
from coxrower_basegen.language.labels import Label, as_label
from coxrower_basegen.language.states import State, leaves

Work = TypeVar("Work")
Scalar = Number | tuple[Number, Number]  # or two shares, whose XOR it is
LadderStep = Callable[[State, State], tuple[State, State]]
Lane = tuple[Scalar, State, State, LadderStep[State]]
_Climbing = tuple[list[Flag], tuple[State, State]]

_LADDER = Label("ladder", is_long=True, scans_secret=True)


def _shares(scalar: Scalar) -> list[Number]:
    is_shared = isinstance(scalar, tuple | list) and len(scalar) == 2
    return list(map(as_number, scalar if is_shared else [scalar]))  # type: ignore[arg-type]


def _swap_bits(shares: Sequence[Number], rounds: int, mask: Number | None) -> Sequence[Number]:
    """Swapping back and swapping again is one swap, by the difference of neighbouring bits.

    With a mask or a second share it has two halves, and the bits of two numbers steer them. A round
    stores its results by the second's bit, and the next round reads them by the first's.
    """
    shares = apart(*shares) if shares[1:] else shares
    halves = [((share + share) ^ share).resized(rounds + 1) for share in shares]
    if mask is not None:
        mask = as_number(mask).resized(rounds + 1)
        halves = [halves[0] ^ mask, halves[1] ^ mask if halves[1:] else mask]
    return apart(*halves) if halves[1:] else halves


def _start(swap_bits: Sequence[Number], pair: tuple[State, State]) -> _Climbing[State]:
    flags = [number.bit(number.bits - 1) for number in swap_bits]
    return flags, swap(flags[1], *pair) if flags[1:] else pair


def _places(lanes: Sequence[_Climbing[State]]) -> list[list[list[int]]]:
    """For each lane, where its flags and its two points are among the values of a loop's state."""
    places = count()
    return [
        [[next(places) for _ in leaves(part)] for part in (flags, *pair)] for flags, pair in lanes
    ]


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
    swaps = [_swap_bits(shares, bits, mask) for shares, mask in zip(scalars, masks, strict=True)]

    def round_(counter: Counter, state: tuple[list[_Climbing[State]], Work]) -> Any:
        climbed = [
            (list(map(counter.bit_of, own)), like(pair, step(*swap(flags[0], *pair))))
            for own, (flags, pair), (*_, step) in zip(swaps, state[0], lanes, strict=True)
        ]
        return climbed, like(state[1], work_step(counter, state[1]))

    start = [_start(own, lane[1:3]) for own, lane in zip(swaps, lanes, strict=True)]
    places = _places(start)
    doubled = frozenset(place for _, first, _ in places for place in first if projective)
    exchanges = [
        Exchange(flag, *pair)
        for (_, *second_flag), *points in places
        for flag in second_flag
        for pair in zip(*points, strict=True)
    ]
    body = Body(as_label(name, _LADDER), projective=doubled)
    steps: list[Callable[..., Any]] = [*(step for *_, step in lanes), work_step]
    ends, work = loop(bits, (start, work), round_, body, steps, exchanges)
    return work, [swap(flags[0], *pair) for flags, pair in ends]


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
