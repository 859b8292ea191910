"""What the operations on points take from a curve's form: short Weierstrass, or binary."""

from collections.abc import Callable
from typing import Any, NamedTuple

from coxrower_basegen.curves import BinaryCurve, WeierstrassCurve
from coxrower_basegen.language import Flag, Number
from coxrower_basegen.operations.binary import ladder as binary_ladder
from coxrower_basegen.operations.binary import points as binary_points
from coxrower_basegen.operations.parts import ladder, points
from coxrower_basegen.operations.parts.points import Affine, Projective, Written


class Form(NamedTuple):
    read_point: Callable[[Any, Number, Number], tuple[Affine, Flag]]
    projective: Callable[[Affine, Flag], Projective]
    ordinate: Callable[[Any, Number, Flag], Number]
    add_points: Callable[[Any, Projective, Projective], Projective]
    normalise: Callable[[Any, Projective], Written]
    multiply: Callable[[Any, ladder.Lane], list[Projective]]


def form_of(curve: WeierstrassCurve) -> Form:
    own, own_ladder = (
        (binary_points, binary_ladder) if isinstance(curve, BinaryCurve) else (points, ladder)
    )
    on_points = own.read_point, own.projective, own.ordinate, own.add_points, own.normalise
    return Form(*on_points, own_ladder.multiply)
