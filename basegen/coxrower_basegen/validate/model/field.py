"""A binary field's datapath."""

from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.isa import Instruction, Opcode, Target
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.validate.model.memory import Memory
from coxrower_basegen.validate.model.rowers import Watcher


class FieldUnit:
    def __init__(self, shape: FieldShape, memory: Memory) -> None:
        self.shape, self.memory = shape, memory
        self.total = self.product = self.passes = 0

    def _term(self, step: Instruction, tick: int) -> int:
        memory, flag, radix = self.memory, self.memory.flag(step.flag, step), self.shape.radix

        def register(address: int, swaps: bool = False) -> int:
            return memory.read(Storage.REGISTER, address ^ (swaps and flag), step)[0]

        match step.opcode:
            case Opcode.PICK:
                return register(step.a) if flag else register(step.b, step.swap_b)
            case Opcode.ADD:
                return register(step.a, step.swap_a) ^ register(step.b, step.swap_b)
            case Opcode.DIGITS:
                return memory.digit(step.a, step) << 32 * tick
            case Opcode.SLICE:
                return register(step.a, step.swap_a) >> 32 * step.b & 0xFFFF_FFFF
            case Opcode.MULTIPLY:
                factors = register(step.a, step.swap_a), register(step.b, step.swap_b)
                self.product, self.passes = self.shape.field.multiply(*factors), 0
            case Opcode.RESUME:
                self.passes += 1
            case _:
                return 0
        return self.product & (1 << radix) - 1 << radix * self.passes

    def compute(self, step: Instruction, tick: int, watch: Watcher) -> None:
        total = self._term(step, tick) ^ (0 if step.first else self.total)
        self.total = self.shape.field.square(total % (1 << self.shape.width), step.slot)
        if step.target is Target.REGISTER:
            self.memory.write(Storage.REGISTER, step.d, (self.total,))
        elif step.target is Target.SWAPPED:
            address = step.d ^ self.memory.flag(step.flag, step)
            self.memory.write_register(address, (self.total,), 0, is_forwarded=False)
        elif step.target is Target.FLAG:
            self.memory.write(Storage.FLAG, step.d, (not self.total,))
        elif step.target is Target.DIGIT:
            self.memory.write(Storage.NUMBER, step.d, (self.total & 0xFFFF_FFFF,))
