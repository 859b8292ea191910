"""Miller's loop, on the twist y^2 = x^3 + 3/xi over Fp2. It also checks the subgroup."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from coxrower_basegen.language import ExtensionElement, Flag, follow, subroutine
from coxrower_basegen.machine.moduli import signed_digits
from coxrower_basegen.operations.bn254.tower import XI, B, U, tower
from coxrower_basegen.operations.parts.points import Affine

Fp2 = ExtensionElement
Fp12 = ExtensionElement


class Twisted(NamedTuple):
    x: Fp2
    y: Fp2


@dataclass(frozen=True)
class Progress:
    """The value so far, and a multiple of Q as (x : y : xi*z). That factor of z cancels the
    twist's 1/xi, which would cost a reduction."""

    f: Fp12
    x: Fp2
    y: Fp2
    z: Fp2


def is_on_twist(q: Twisted) -> Flag:
    return ((q.y * q.y - q.x * q.x * q.x) * XI).equals(B)


def _double(p: Affine, xi_y: Fp2, t: Progress) -> Progress:
    """`xi_y` is xi times P's ordinate."""
    yy = t.y * t.y
    yz = 2 * (t.y * t.z)
    e = (3 * B * (t.z * t.z) * XI).reduced()
    gap, intercept = yy - 3 * e, yy - e
    tangent = tower().fp12(yz * xi_y, -3 * (t.x * t.x) * p.x, 0, intercept)
    x = 2 * (t.x * t.y) * gap
    y = gap * gap + 12 * (e * intercept)
    return Progress(t.f * t.f * tangent, x, y, 4 * (yy * yz))


def _add(p: Affine, q: Twisted, t: Progress) -> Progress:
    rise = t.y - t.z * (q.y * XI).reduced()
    run = t.x - t.z * (q.x * XI).reduced()
    intercept = rise * q.x - run * q.y
    chord = tower().fp12(run * p.y, -(rise * p.x), 0, intercept)
    run2 = run * run
    scale = t.z * run2
    h = t.z * (rise * rise * XI).reduced() - run2 * (2 * t.x - run)
    return Progress(t.f * chord, run * h, scale * (intercept * XI) - rise * h, run * scale)


def _frobenius(q: Twisted, times: int) -> Twisted:
    """The twist's points are (x*w^2, y*w^3) on the curve itself."""
    image = tower().fp12(0, 0, *q).frobenius(times)
    return Twisted(image[2].reduced(), image[3].reduced())


def _negated(q: Twisted) -> Twisted:
    return Twisted(q.x, -q.y)


def _digits(scalar: int) -> list[int]:
    """Its signed digits below the top one. A leading 1, 0, -1 is shorter as 1, 1."""
    signs = {shift: sign for sign, shift in signed_digits(scalar)}
    digits = [signs.get(shift, 0) for shift in reversed(range(max(signs)))]
    return [1, *digits[2:]] if digits[:2] == [0, -1] else digits


@subroutine
def _subgroup_check(q: Twisted, x: Fp2, y: Fp2, z: Fp2) -> Flag:
    wanted, scale = _negated(_frobenius(q, 3)), z * XI
    return x.equals(wanted.x * scale) & y.equals(wanted.y * scale)


def miller(p: Affine, q: Twisted) -> tuple[Fp12, Flag]:
    """The value before the final power, and whether Q has the curve's order.

    With Frobenius's map F, the loop ends on (6u + 2 + F - F^2)Q. That is -F^3(Q) just for a Q of
    the subgroup. No point of the twist meets an exceptional sum on the way, as a test shows.
    """
    fp2 = q.x.field
    double = partial(_double, p, (fp2(XI) * p.y).reduced())
    steps: dict[int | str, Callable[[Progress], Progress]] = {
        0: double,
        1: lambda t: _add(p, q, double(t)),
        -1: lambda t: _add(p, _negated(q), double(t)),
        "F": partial(_add, p, _frobenius(q, 1)),
        "-FF": partial(_add, p, _negated(_frobenius(q, 2))),
    }
    start = Progress(tower().fp12.one, q.x * XI, q.y * XI, fp2.one)
    end = follow([*_digits(6 * U + 2), "F", "-FF"], start, steps, "Miller's loop")
    return end.f, _subgroup_check(q, end.x, end.y, end.z)
