"""Arrays of RNS values, on a machine whose instructions can index the registers."""

from collections.abc import Sequence

from coxrower_basegen.compiler.ir.tasks import Operand, Role, Term
from coxrower_basegen.compiler.lower.alu import Words
from coxrower_basegen.compiler.lower.rns.montgomery import Montgomery
from coxrower_basegen.compiler.lower.rns.ranges import fixed
from coxrower_basegen.compiler.lower.rns.rowers import Rowers
from coxrower_basegen.compiler.lower.rns.values import BASES, Rns
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.timing import Storage


def variables(rowers: Rowers, field: Montgomery, length: int) -> list[Rns]:
    """They share a cell in each base, and one range."""
    cells = [rowers.out.cell(Storage.REGISTER, length, base) for base in BASES]
    size = rowers.track(fixed(0))
    return [Rns(field, tuple(Operand(cell, row) for cell in cells), size) for row in range(length)]


def load(rowers: Rowers, rows: Sequence[Rns], index: Words) -> Rns:
    first = rows[0]
    terms = (Term(Opcode.LOAD, word, Operand(index), reach=len(rows)) for word in first.read())
    words = (rowers.compute([term], base, Role.LINEAR) for base, term in enumerate(terms))
    return Rns(first.field, tuple(words), first.range)


def store(rowers: Rowers, rows: Sequence[Rns], index: Words, value: Rns) -> None:
    """STORE reaches no constant, and a swap's flag would also clear its index."""
    if value.swap or value.constant is not None:
        value = rowers.copy(value)
    rows[0].range.include(value.range)
    for base, (cell, word) in enumerate(zip(rows[0].cells, value.read(), strict=True)):
        rowers.write(cell, Term(Opcode.STORE, word, Operand(index), reach=len(rows)), base)
