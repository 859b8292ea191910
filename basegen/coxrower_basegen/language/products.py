"""A product of numbers as shifts and sums, for a core that has no multiplier for integers."""

from collections.abc import Sequence

from coxrower_basegen.language.binary import Flag, Number, multiple_by_sums, sums_for, words_for
from coxrower_basegen.language.control import MAX_LOOP_COUNT, for_bits
from coxrower_basegen.language.graph import Node, Op, reachable
from coxrower_basegen.language.labels import Label

_LABEL = Label("product", is_long=True)
_SUMS_PER_ROUND = 4  # a round has two, but each is as long as the whole product


def _bit_by_bit(short: Number, long: Number, bits: int) -> Number:
    if long.is_constant and sums_for(long.value) <= _SUMS_PER_ROUND * short.bits:
        return multiple_by_sums(short, long.value)
    whole_words = 32 * words_for(bits)

    def step(bit: Flag, total: Number) -> Number:
        return total.plus(total, whole_words).plus(long, whole_words, when=bit)

    total = Number.constant(0, whole_words)
    for low in reversed(range(0, short.bits, MAX_LOOP_COUNT)):
        part = (short >> low).resized(min(MAX_LOOP_COUNT, short.bits - low))
        total = for_bits(part, total, step, _LABEL)
    return total.resized(bits)


def by_shifts(product: Number) -> tuple[Sequence[tuple[Node, Node]], Number]:
    """A graph of its own. Also returns each of its parameters, with the factor that it stands for.
    Of two factors, the second may be a constant."""
    factors = [each for each in product.args if isinstance(each, Number)]
    own = [
        Number.constant(each.value) if each.is_constant else each.another(Op.PARAMETER)
        for each in factors
    ]
    short, long = sorted(own, key=lambda each: (each.is_constant, each.bits))
    result = _bit_by_bit(short, long, product.bits)
    for node in reachable([result]):
        node.source = product.source
    return [pair for pair in zip(own, factors, strict=True) if not pair[0].is_constant], result
