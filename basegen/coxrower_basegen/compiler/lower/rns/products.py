"""The product of two binary numbers, on the Rowers.

They hold part of one factor as an integer, and scan the other's digits. No carry exceeds that
integer, so each carry's extension is exact while the integer is below (1/2 - d) * N.
"""

from coxrower_basegen.compiler.ir.tasks import Cell, Operand, Role, Task, Term
from coxrower_basegen.compiler.lower.alu import Alu, Placed, Words, binary_constant
from coxrower_basegen.compiler.lower.arithmetic import Factor
from coxrower_basegen.compiler.lower.rns import montgomery
from coxrower_basegen.compiler.lower.rns.montgomery import ODD_BASE
from coxrower_basegen.compiler.lower.rns.rowers import Rowers
from coxrower_basegen.compiler.lower.rns.values import constants
from coxrower_basegen.language.binary import words_for
from coxrower_basegen.machine.isa import Opcode, Target
from coxrower_basegen.machine.tiles import Tile, digits_for, tiling
from coxrower_basegen.machine.timing import Storage

_EVEN_BASE = 1 - ODD_BASE


def _tile(rowers: Rowers, alu: Alu, held: Words, scanned: Words, tile: Tile, end: int) -> Placed:
    """Each digit is the low one of `carry + held * digit`, which the even base shows. The odd base
    takes that off and divides, which gives the next carry. The whole product has `end` digits."""
    shape, out, bits = rowers.shape, rowers.out, rowers.shape.digit_bits
    lanes, count = 32 // bits, min(tile.places.stop, end) - tile.places.start
    word, lane = divmod(tile.places.start, lanes)
    digits = out.cell(Storage.NUMBER, words_for((lane + count) * bits))
    if count < digits.size * lanes:
        alu.assign(digits, binary_constant(0, 1))

    places = [montgomery.shifted(shape, 1 << bits * i, bits, 1) for i in range(len(tile.held))]
    one, lowest = montgomery.weighted(shape, _EVEN_BASE, 1), Operand(held, tile.held.start)
    whole = Term(Opcode.DIGITS, lowest, constants(*places), cycles=len(places))
    in_even = rowers.compute(
        [Term(Opcode.DIGITS, lowest, constants(one))], _EVEN_BASE, Role.PRODUCT
    )
    in_odd = rowers.compute([whole], ODD_BASE, Role.PRODUCT)

    shift = constants(montgomery.shifted(shape, 1, bits, 0))
    even, odd = list[Term](), list[Term]()
    for index in range(count):
        if index < len(tile.scanned):
            digit = Operand(scanned, tile.scanned[index])
            even.append(Term(Opcode.DIGITS, digit, in_even))
            odd.append(Term(Opcode.DIGITS, digit, in_odd))
        out.emit(Task(tuple(even), Role.EXTENSION, out.source, Target.DIGIT, digits, lane + index))
        odd.append(
            Term(Opcode.DIGITS, Operand(digits, lane + index), constants(places[0]), factor=-1)
        )
        slot = out.cell(Storage.SLOT, base=ODD_BASE)
        odd = [Term(Opcode.MULTIPLY, rowers.compute(odd, ODD_BASE, Role.PRODUCT, slot), shift)]
        even = [rowers.extend(slot, montgomery.extension(shape, ODD_BASE))]
    return Placed(word, digits)


def multiply(rowers: Rowers, alu: Alu, left: Factor, right: Factor, bits: int) -> Cell:
    shape = rowers.shape
    holds_right, rows = tiling(shape, *(digits_for(shape, each.bits) for each in (left, right)))
    # An address of half words does not reach the constants.
    held, scanned = (
        words if isinstance(words, Cell) or shape.digit_bits == 32 else alu.copy(words, words.size)
        for words, _ in ((right, left) if holds_right else (left, right))
    )
    end = digits_for(shape, bits)
    made = ([_tile(rowers, alu, held, scanned, tile, end) for tile in row] for row in rows)
    return alu.sum_of(made, words_for(bits))
