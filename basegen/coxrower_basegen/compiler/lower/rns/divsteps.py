"""Inversion by division steps, after Bernstein and Yang. The method is in docs/arithmetic.md."""

from collections.abc import Sequence
from dataclasses import replace

from coxrower_basegen.compiler.ir.program import Loop
from coxrower_basegen.compiler.ir.tasks import Operand, Role, Task, Term
from coxrower_basegen.compiler.lower.alu import Alu, Words, binary_constant
from coxrower_basegen.compiler.lower.rns import montgomery
from coxrower_basegen.compiler.lower.rns.conversions import (
    in_odd_base,
    low_digit,
    plain_in_odd_base,
)
from coxrower_basegen.compiler.lower.rns.montgomery import ODD_BASE
from coxrower_basegen.compiler.lower.rns.ranges import Range
from coxrower_basegen.compiler.lower.rns.rowers import Rowers
from coxrower_basegen.compiler.lower.rns.values import Rns, constants
from coxrower_basegen.language.labels import Label
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.timing import Storage


def steps_needed(bits: int) -> int:
    """g is 0 after so many steps, if f has at most `bits` bits and g is no larger in magnitude.

    The proven bound is for a g that is not negative. Any other is one step on from (f - 2g, f).
    """
    return -(-(9437 * (bits + 2) + 1) // 4096) - 1


def invert(rowers: Rowers, alu: Alu, value: Rns) -> Rns:
    """Takes (f, g) from (p, x) to (1 or -1, 0), and tracks f's multiple of x. Zero gives zero."""
    shape, field, source = rowers.shape, value.field, rowers.out.source
    batch = shape.timing.divsteps
    rounds = -(-steps_needed(field.p.bit_length()) // batch)

    matrix = rowers.out.cell(Storage.MATRIX)
    digits = [rowers.out.cell(Storage.NUMBER) for _ in "fg"]
    # f and g over 2^batch, in the odd base: a row of the matrix then gives the next f or g.
    divided = [rowers.out.cell(Storage.REGISTER, base=ODD_BASE) for _ in "fg"]

    def renew(rows: dict[int, list[Term]]) -> None:
        wholes = {row: low_digit(rowers, terms, digits[row], 0) for row, terms in rows.items()}
        shift = constants(montgomery.shifted(shape, 1, batch, 0))
        for row, whole in wholes.items():
            rowers.write(divided[row], Term(Opcode.MULTIPLY, whole, shift), ODD_BASE)

    def step(opcode: Opcode, f: Words) -> None:
        term = Term(opcode, Operand(f), Operand(digits[1]))
        rowers.out.emit(Task((term,), Role.BINARY, source, result=matrix, ordered=True))

    def times_row(row: int, pair: Sequence[Operand]) -> list[Term]:
        return [
            Term(Opcode.MATRIX, Operand(matrix, 2 * row + i), word) for i, word in enumerate(pair)
        ]

    if shape.digit_bits < 32:  # f's sign is read from the whole word
        alu.assign(digits[0], binary_constant(0, 1))
    modulus = constants(montgomery.shifted(shape, field.p, batch, 1))
    rowers.write(divided[0], Term(Opcode.PICK, modulus, modulus), ODD_BASE)
    is_small = rowers.presumes_below_p(value)  # then g starts as it is held, times M
    renew({1: [(in_odd_base if is_small else plain_in_odd_base)(rowers, value)]})
    step(Opcode.DIVSTART, binary_constant(field.p, 1))
    # Each round will multiply by 2^batch, and divide by M.
    scale = pow(field.radix * pow(2, -batch, field.p), rounds, field.p) * field.radix**is_small
    multiples = [rowers.copy(rowers.constant(field, start % field.p)) for start in (0, scale)]

    with rowers.out.body() as body:
        size = rowers.track(Range([[(1 << batch, [multiple.range])] for multiple in multiples]))
        sums = []
        for row in (0, 1):
            pairs = zip(*(multiple.read() for multiple in multiples), strict=True)
            words = (
                rowers.compute(times_row(row, p), base, Role.PRODUCT)
                for base, p in enumerate(pairs)
            )
            sums.append(Rns(field, tuple(words), size))
        renew({row: times_row(row, list(map(Operand, divided))) for row in (0, 1)})
        step(Opcode.DIVSTEPS, digits[0])
        for multiple, total in zip(multiples, sums, strict=True):
            rowers.assign(multiple, rowers.reduce([(1, total)]))
    state = (divided[0],), (divided[1],), (digits[0],), *(each.cells for each in multiples)
    rowers.out.append(Loop(Label("inversion", is_long=True), tuple(body), source, rounds, state))

    negative = alu.overlap(digits[0], binary_constant(2, 1))
    opposite = replace(rowers.combine([(-1, multiples[0])]), growing=False)
    return rowers.select(negative, opposite, multiples[0])
