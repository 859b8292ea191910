"""k*P by windows of three bits, with the multiples of P in an array.

    coxrower formula examples/windows.py --curve brainpool256

It takes one addition for every three doublings, whatever k is. It does not blind k.
"""

from coxrower import Curve
from coxrower.formula import Array, Counter, Formula, Group, Number, Point, repeat

WIDTH = 3  # 4 fits the registers of turbo, and on fast needs --memory registers=256
ROWS = 2**WIDTH


def multiples(point: Point, infinity: Point) -> Array[Point]:
    """0, P, 2P and so on."""

    def step(counter: Counter, state: tuple[Array[Point], Point]) -> tuple[Array[Point], Point]:
        array, last = state
        following = last + point
        return array.replaced(ROWS - 1 - counter, following), following

    return repeat(ROWS - 1, (Array([infinity] * ROWS), infinity), step, "multiples")[0]


def formula(f: Formula, curve: Curve) -> None:
    group = Group(f, curve)
    windows = -(-curve.scalar_bits // WIDTH)
    bits = WIDTH * windows
    k = f.number("k", curve.scalar_bits).resized(bits)
    point, is_valid = group.point(f.number("x", curve.field_bits), f.number("y", curve.field_bits))
    array = multiples(point, group.infinity)

    def step(_: Counter, state: tuple[Point, Number]) -> tuple[Point, Number]:
        total, rest = state
        total = repeat(WIDTH, total, lambda _, p: p + p, "doublings")
        digit = rest.digit(range(bits - WIDTH, bits))
        return total + array[digit], (rest << WIDTH).resized(bits)

    product, _ = repeat(windows, (group.infinity, k), step, "windows")
    f.report("invalid_point", ~is_valid)
    f.report("infinity", product.is_zero())
    x, y = product.xy()
    f.output("x", x)
    f.output("y", y)
