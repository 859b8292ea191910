"""A public power at one product a round, which can run beside a ladder."""

from enum import Enum, auto

from coxrower_basegen.language import Counter, Element, Label, Number, repeat, select

# The power so far, its next factor, and an earlier power that is kept for a later round.
Links = tuple[Element, Element, Element]

_LABEL = Label("power", is_long=True)
_CHOICES_PER_ROUND_ALONE = 16  # a round before the ladder takes as long as so many choices in it


class _Step(Enum):
    SQUARE = auto()
    KEEP_AND_SQUARE = auto()
    TIMES_KEPT = auto()
    TIMES_BASE = auto()


def _bit_by_bit(bits: str) -> list[_Step]:
    return [step for bit in bits for step in [_Step.SQUARE, _Step.TIMES_BASE][: 1 + int(bit)]]


def _run_of_ones(length: int) -> list[_Step]:
    """From the base to its power 2^length - 1. One product doubles the length of a run."""
    if length < 4:
        return _bit_by_bit("1" * (length - 1))
    squarings = [_Step.KEEP_AND_SQUARE, *[_Step.SQUARE] * (length // 2 - 1)]
    doubled = [*_run_of_ones(length // 2), *squarings, _Step.TIMES_KEPT]
    return doubled + _bit_by_bit("1" * (length % 2))


def _quickest(exponent: int, rounds: int) -> list[_Step]:
    """Doubling the run of leading ones saves rounds. But where it reaches into the ladder, each of
    the ladder's rounds needs further choices."""
    bits = f"{exponent:b}"
    lengths = range(1, len(bits) - len(bits.lstrip("1")) + 1)

    def cost(steps: list[_Step]) -> int:
        choices = len(set(steps[-rounds:]) - {_Step.SQUARE})
        return choices * rounds + _CHOICES_PER_ROUND_ALONE * max(0, len(steps) - rounds)

    return min((_run_of_ones(n) + _bit_by_bit(bits[n:]) for n in lengths), key=cost)


class PowerChain:
    """`base ** exponent` as the state and the step of a loop of so many rounds, for an exponent of
    1 or more. Constant bits steer it. What does not fit runs first, in a loop of its own."""

    def __init__(self, base: Element, exponent: int, rounds: int) -> None:
        self._base, steps, first = base, _quickest(exponent, rounds), base
        if len(steps) < rounds:  # squaring 1 passes the time
            waiting = [_Step.SQUARE] * (rounds - len(steps) - 1)
            steps, first = [*waiting, _Step.TIMES_BASE, *steps], base.field.one
        self._steps, self._early = steps, len(steps) - rounds
        factor = base if steps[0] is _Step.TIMES_BASE else first
        self.start: Links = repeat(self._early, (first, factor, base), self._early_step, _LABEL)

    def _early_step(self, counter: Counter, links: Links) -> Links:
        return self._advanced(range(self._early), counter, links)

    def step(self, counter: Counter, links: Links) -> Links:
        return self._advanced(range(self._early, len(self._steps)), counter, links)

    def _advanced(self, rounds: range, counter: Counter, links: Links) -> Links:
        """Each round chooses the next one's factor, so that no product waits for a bit."""

        def where(step: _Step, ahead: int, then: Element, otherwise: Element) -> Element:
            bits = "".join("01"[self._steps[i + ahead :][:1] == [step]] for i in rounds)
            if "1" not in bits:
                return otherwise
            return select(counter.bit_of(Number.constant(int(bits, 2), len(bits))), then, otherwise)

        power, factor, kept = links
        product = power * factor
        factor = where(_Step.TIMES_BASE, 1, self._base, where(_Step.TIMES_KEPT, 1, kept, product))
        return product, factor, where(_Step.KEEP_AND_SQUARE, 0, power, kept)

    @staticmethod
    def result(links: Links) -> Element:
        return links[0]
