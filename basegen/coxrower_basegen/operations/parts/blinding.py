"""Hiding a secret: its length always, and the rest of it behind the host's random bits."""

from itertools import count, groupby

from coxrower_basegen.language import Element, Field, Flag, Number, for_bits, select
from coxrower_basegen.language.labels import Label

_LEAST_BLINDING_BITS = 64
_LONG_RUN, _BEYOND_A_RUN = 32, 8  # bits


def blinding_bits(order: int) -> int:
    """An order near a power of two has a long run of equal bits, and a multiple that is shorter
    than the run leaves that part of a scalar as it was. No standard order's run is much
    longer than half of it, and binary memory has no room for more."""
    run = max(len(list(bits)) for _, bits in groupby(f"{order:b}"))
    if run < _LONG_RUN:
        return _LEAST_BLINDING_BITS
    half = -(-order.bit_length() // 2)
    return max(_LEAST_BLINDING_BITS, half, min(run, half + _BEYOND_A_RUN) + _BEYOND_A_RUN)


def random_unit(field: Field, random: Number | None) -> Element:
    if random is None:
        return field.one
    element = field(random)
    return select(element.is_zero(), 1, element)


def _multiplier_bits(random: Number | None, order: int) -> int:
    return 0 if random is None else min(random.bits, blinding_bits(order))


def blinded(scalar: Number, random: Number | None, order: int) -> Number:
    """scalar + random * order, by shifts and adds, which unlike the Rowers' products have parity.

    `order` must kill the point. Without `random`, the scalar stays as it is.
    """
    if random is None:
        return scalar
    multiplier = random.resized(_multiplier_bits(random, order))
    bits = max(scalar.bits, multiplier.bits + order.bit_length()) + 1
    whole_words = -(-bits // 32) * 32

    def step(bit: Flag, total: Number) -> Number:
        return total.plus(total, whole_words).plus(order, whole_words, when=bit)

    label = Label("blinding", is_long=True)
    return for_bits(multiplier, Number.constant(0, whole_words), step, label).plus(scalar, bits)


def of_fixed_length(scalar: Number, random: Number | None, order: int, limit: int) -> Number:
    """As `blinded`, plus the multiple of the order that sets the top bit. Over leading zeros a
    ladder would rest at infinity, and switch visibly less. The scalar is below `limit`."""
    largest = limit - 1 + ((1 << _multiplier_bits(random, order)) - 1) * order
    offsets = ((top, -(-(1 << top) // order) * order) for top in count(limit.bit_length() - 1))
    top, offset = next((top, each) for top, each in offsets if each + largest >> top == 1)
    return blinded(scalar, random, order).plus(offset, top + 1)


def swap_mask(unit: Element, random: Number | None, scalar: Number) -> Number | None:
    """A bit for each swap of a ladder. The random bits alone would not do, as the lowest would
    cancel against the blinded scalar's."""
    if random is None:
        return None
    # In a binary field a square is linear in those bits, so it takes a cube.
    mask = (unit ** (3 if unit.field.binary else 2)).to_number() ^ random
    while mask.bits <= scalar.bits:
        words = -(-(scalar.bits + 1 - mask.bits) // 32)
        mask ^= mask.resized(min(mask.bits, 32 * words)) << mask.bits
    return mask
