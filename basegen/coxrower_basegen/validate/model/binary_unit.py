"""The ALU, the flags and the division steps."""

from coxrower_basegen.machine import isa
from coxrower_basegen.machine.isa import Instruction, Kind, Opcode, Target
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.model.memory import Memory


class BinaryUnit:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.results: dict[int, int] = {}
        self.carry = self.gathered = self.delta = 0
        self.truth = False

    def logic(self, step: Instruction) -> None:
        a, b = (self.memory.flag(address, step) for address in (step.a, step.b))
        table, flag = divmod(step.d, 1 << self.memory.timing.machine.truth_table_shift)
        self.memory.write(Storage.FLAG, flag, (table >> 2 * a + b & 1,))

    def divide(self, step: Instruction) -> None:
        f, g = (self.memory.digit(at * self.memory.lanes, step) for at in (step.a, step.b))
        delta, u, v, q, r = 1 if step.opcode is Opcode.DIVSTART else self.delta, 1, 0, 0, 1
        for _ in range(self.memory.timing.divsteps):  # delta counts halves
            if delta > 0 and g % 2:
                delta, f, g, u, v, q, r = -delta, g, -f, q, r, -u, -v
            if g % 2:
                g, q, r = g + f, q + u, r + v
            delta, g, u, v = delta + 2, g // 2, 2 * u, 2 * v
        self.delta = delta
        self.memory.write(Storage.MATRIX, 0, (u, v, q, r))

    def _counted_word(self, step: Instruction, counter: int) -> int:
        word, bit = divmod(counter + (step.b if step.opcode.b is Kind.OFFSET else 0), 32)
        bits = self.memory.number(step.a + word, step)
        self.truth = bool(bits >> bit & 1)
        self.gathered = (2 * self.gathered + self.truth) % (1 << isa.INDEX_BITS)
        return self.gathered if step.opcode is Opcode.GATHER else bits

    def _combined_word(self, step: Instruction) -> int:
        a = self.memory.number(step.a, step)
        b = self.memory.number(step.b, step) * self.memory.flag(step.flag, step)
        if step.opcode in (Opcode.SUM, Opcode.DIFFERENCE):
            total = a + self.carry + (b if step.opcode is Opcode.SUM else -b)
            self.carry, value = divmod(total, 1 << 32)
            self.truth = bool(self.carry)
        else:
            value = a & b if step.opcode is Opcode.AND else a ^ b
            self.truth |= bool(value)
        return value

    def compute(self, step: Instruction, counter: int) -> None:
        if step.first:
            self.carry, self.gathered, self.truth = 0, 0, False
        counted = step.opcode.a is Kind.COUNTED
        value = self._counted_word(step, counter) if counted else self._combined_word(step)
        if step.target is Target.RESULT:
            self.results[step.d] = value
        elif step.target is Target.NUMBER:
            for address, digit in self.memory.digits_of(step.d, value).items():
                self.memory.write(Storage.NUMBER, address, digit)
        elif step.target is Target.FLAG:
            if counted and self.memory.timing.machine.binary_field:  # see compiler/prefetch.py
                self.memory.let_linger(step.d)
            self.memory.write(Storage.FLAG, step.d, (self.truth,))
