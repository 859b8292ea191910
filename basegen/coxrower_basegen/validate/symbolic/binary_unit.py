"""The ALU, the flags' logic and the division steps, on symbols."""

from collections.abc import Sequence

from coxrower_basegen.machine.description import Machine
from coxrower_basegen.machine.isa import Kind, Opcode, Target
from coxrower_basegen.validate.algebra.bits import Bits, Truth, Word
from coxrower_basegen.validate.algebra.terms import Operator, Term
from coxrower_basegen.validate.microcode.steps import MATRIX, Step
from coxrower_basegen.validate.symbolic.memory import Memory


class BinaryUnit:
    """Each method returns a value for each of the step's `writes`."""

    def __init__(self, machine: Machine, bits: Bits, memory: Memory) -> None:
        self._machine, self._bits, self._memory = machine, bits, memory
        self._word: Word = 0
        self._truth: Truth = 0  # the carry or the borrow, or whether any word was not zero

    def logic(self, step: Step) -> Sequence[Truth]:
        table = step.instruction.d >> self._machine.truth_table_shift
        truth = self._bits.logic(table, *map(self._memory.read, step.a + step.b))
        return [truth] * len(step.writes)

    def divide(self, step: Step) -> Sequence[Term]:
        memory, starts = self._memory, step.instruction.opcode is Opcode.DIVSTART
        f, g = memory.read(step.a[0]), self._bits.gated(memory.flag(step), memory.read(step.b[0]))
        return [
            self._bits.terms.make(Operator.BATCH, None if starts else memory.read(MATRIX), f, g)
        ]

    def compute(self, step: Step, counter: Term) -> Sequence[Word]:
        bits, opcode, a = self._bits, step.instruction.opcode, self._memory.words(step.a)
        word, truth = (self._word, self._truth) if step.continues else (0, 0)
        if opcode.a is Kind.COUNTED:
            truth = bits.counted(a, step.instruction.b, counter, step.rounds)
            word = bits.gathered(word, truth)
        elif opcode in (Opcode.SUM, Opcode.DIFFERENCE):
            link = bits.added if opcode is Opcode.SUM else bits.subtracted
            word, truth = link(a[0], self._memory.gated(step), truth)
        else:
            combine = bits.conjoined if opcode is Opcode.AND else bits.toggled
            word = combine(a[0], self._memory.gated(step))
            truth = bits.any([truth, bits.nonzero(word)])
        self._word, self._truth = word, truth
        if step.target is Target.NUMBER:
            return bits.digits(word)
        return [truth if step.target is Target.FLAG else word] * len(step.writes)
