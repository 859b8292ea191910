"""Runs of words at an image address, and how `image.bin` holds them."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from coxrower_basegen.machine import registers
from coxrower_basegen.machine.registers import ImageMemory

Words = tuple[int, ...]

# A segment's second word has its length, and from this bit up its packing p: the low halves of
# 2^p words are followed by one word with their high parts, of 32 / 2^p bits each.
PACKING_SHIFT = 24
TIGHTEST_PACKING = 16  # leaves the high parts no bits
_HALF = 0xFFFF_FFFF


def image_address(memory: ImageMemory, word: int = 0, unit: int = 0) -> int:
    if memory is ImageMemory.CONSTANTS:
        rower, (unit, word) = unit, divmod(word, registers.CONSTANT_WINDOW)
        word |= rower << registers.IMAGE_ROWER_SHIFT
    return unit << registers.IMAGE_UNIT_SHIFT | memory << registers.IMAGE_MEMORY_SHIFT | word


@dataclass(frozen=True)
class Segment:
    address: int
    words: Words

    @property
    def packing(self) -> int:
        """The tightest that holds its words."""
        high_bits = (max(self.words, default=0) >> 32).bit_length()
        return 5 - (high_bits - 1).bit_length() if high_bits else TIGHTEST_PACKING

    def to_bytes(self, packing: int) -> bytes:
        stored = [self.address, len(self.words) | packing << PACKING_SHIFT]
        for start in range(0, len(self.words), 1 << packing):
            group = self.words[start : start + (1 << packing)]
            stored += (word & _HALF for word in group)
            stored.append(sum(word >> 32 << i * (32 >> packing) for i, word in enumerate(group)))
        return struct.pack(f"<{len(stored)}I", *stored)


def read_segments(data: bytes, position: int, count: int) -> Iterator[Segment]:
    """Raises struct.error where they pass the end."""
    for _ in range(count):
        address, size = struct.unpack_from("<2I", data, position)
        packing, length = divmod(size, 1 << PACKING_SHIFT)
        bits, words = 32 >> packing, list[int]()
        position += 8
        for start in range(0, length, 1 << packing):
            halves = min(1 << packing, length - start) + 1
            *lows, highs = struct.unpack_from(f"<{halves}I", data, position)
            words += (low | (highs >> i * bits) % (1 << bits) << 32 for i, low in enumerate(lows))
            position += 4 * halves
        yield Segment(address, tuple(words))
