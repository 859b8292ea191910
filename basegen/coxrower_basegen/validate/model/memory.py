"""Memories that know when each word can first be read."""

from collections.abc import Hashable

from coxrower_basegen.machine.isa import Instruction, Opcode
from coxrower_basegen.machine.shape import AnyShape
from coxrower_basegen.machine.timing import Storage
from coxrower_basegen.support.errors import CoxrowerError

Words = tuple[int, ...]  # one for each Rower, or a single binary digit or flag


class ModelError(CoxrowerError):
    """The microcode breaks a rule of the machine, or a claim of the compiler."""


class Memory:
    def __init__(self, shape: AnyShape) -> None:
        self.timing, self.digit_bits = shape.timing, shape.digit_bits
        self.lanes = 32 // shape.digit_bits
        self.now = 0
        self._words: dict[Hashable, tuple[Words, int]] = {}
        self._lingering: dict[Hashable, tuple[Words, int]] = {}
        self._written: dict[Hashable, tuple[Words, int]] = {}  # in this cycle
        self._in_ram: dict[Hashable, int] = {}  # when an index can read each register

    def advance(self, now: int) -> None:
        """Until then, the other pipeline may still read what one has overwritten."""
        if now > self.now:
            self._words |= self._written
            self.now, self._written = now, {}

    def preload(self, storage: Storage, address: int, value: Words, pipeline: int = 0) -> None:
        self._words[storage, pipeline, address] = value, 0

    def write(self, storage: Storage, address: int, value: Words, pipeline: int = 0) -> None:
        self._written[storage, pipeline, address] = value, self.now + self.timing.readable(storage)

    def write_register(self, address: int, value: Words, pipeline: int, is_forwarded: bool) -> None:
        place, timing = (Storage.REGISTER, pipeline, address), self.timing
        delay = timing.readable(Storage.REGISTER) if is_forwarded else timing.stored
        self._written[place], self._in_ram[place] = (
            (value, self.now + delay),
            self.now + timing.stored,
        )

    def let_linger(self, flag: int) -> None:
        """Its present value may be read until the next has landed."""
        if present := self._words.get(place := (Storage.FLAG, 0, flag)):
            self._lingering[place] = present[0], self.now + self.timing.readable(Storage.FLAG)

    def read(self, storage: Storage, address: int, step: Instruction, pipeline: int = 0) -> Words:
        place, now = (storage, pipeline, address), self.now + self.timing.read(storage, step.opcode)
        if place in self._lingering and now < self._lingering[place][1]:
            return self._lingering[place][0]
        value, ready = self._words.get(place, ((), None))
        if step.opcode is Opcode.LOAD:
            ready = self._in_ram.get(place, ready)
        if ready is None or now < ready:
            when = "was never written" if ready is None else "is still in the pipeline"
            raise ModelError(f"word {address} of the {storage.value} {when}")
        return value

    def flag(self, address: int, step: Instruction) -> int:
        return self.read(Storage.FLAG, address, step)[0]

    def digit(self, address: int, step: Instruction) -> int:
        return self.read(Storage.NUMBER, address, step)[0]

    def number(self, address: int, step: Instruction) -> int:
        digits = (self.digit(address * self.lanes + lane, step) for lane in range(self.lanes))
        return sum(digit << self.digit_bits * lane for lane, digit in enumerate(digits))

    def digits_of(self, address: int, word: int) -> dict[int, Words]:
        """A binary word's digits, by their own addresses."""
        mask = (1 << self.digit_bits) - 1
        return {
            address * self.lanes + lane: (word >> self.digit_bits * lane & mask,)
            for lane in range(self.lanes)
        }
