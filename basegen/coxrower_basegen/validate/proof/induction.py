"""Shows that a loop keeps its state right, by induction on the rounds."""

from collections.abc import Callable
from typing import TypeVar

from coxrower_basegen.validate.microcode.structure import Code, Nested
from coxrower_basegen.validate.refusal import RefusalError, require
from coxrower_basegen.validate.symbolic.core import SymbolicCore
from coxrower_basegen.validate.symbolic.memory import Contents

State = TypeVar("State")


class Cursor:
    """Runs some code, a block at a time, as the formula reaches each of its loops and calls."""

    def __init__(self, core: SymbolicCore, code: Code) -> None:
        self._core, self._code, self._done = core, code, 0
        self.counter = core.terms.symbol()

    def _advance(self) -> Nested | None:
        self._core.run(self._code.blocks[self._done], self.counter)
        self._done += 1
        return self._code.nested[self._done - 1] if self._done < len(self._code.blocks) else None

    def _next(self, what: str, is_loop: bool) -> Nested:
        nested = self._advance()
        if not nested or bool(nested.rounds) != is_loop:
            raise RefusalError(f"the code lacks the formula's {what}", nested and nested.word)
        return nested

    def next_loop(self) -> Nested:
        return self._next("loop", is_loop=True)

    def next_call(self) -> Nested:
        return self._next("call", is_loop=False)

    def next_step(self) -> Nested:
        """A call that follows the one before with no work between them."""
        require(not self._code.blocks[self._done], "there is work between two steps of a walk")
        return self.next_call()

    def finish(self) -> None:
        if nested := self._advance():
            raise RefusalError("the formula has no such loop or call", nested.word)


def every_round(
    core: SymbolicCore,
    body: Code,
    prove_round: Callable[[State], None],
    start: State,
    symbols: State,
    holding_symbols: Contents,
) -> None:
    """The core holds the state `start`. `prove_round` runs the body from a state that the core
    holds, and requires the next. Afterwards, the symbols stand for the last round's result.

    With software pipelining, a round also hands on work that it has done for the next. What that
    is needs no hint. It is whatever the body leaves when nothing is known at its start, and the
    symbols are put in as it writes its new state. That describes the end of any round, so only the
    first round, which gets its early work from the code before the loop, is proved on its own.
    """
    memory, changed = core.memory, body.footprint.leaves.keys()
    handed_on = (body.footprint.needs.keys() & changed) - holding_symbols.keys()
    if handed_on and not body.nested:
        prove_round(start)
        memory.contents |= holding_symbols  # for the rows of an array that no round writes
        memory.forget(changed)
        core.run(body.blocks[0], core.terms.symbol(), forced=holding_symbols)
    else:
        memory.forget(changed)
    between_rounds = memory.contents | holding_symbols
    memory.contents = dict(between_rounds)
    prove_round(symbols)
    memory.contents = between_rounds
