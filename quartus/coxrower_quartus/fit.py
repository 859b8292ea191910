"""Whether a core can fit a device, estimated from its shape and the depths of its memories."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from math import exp2, log2

from coxrower_basegen.binary_fields import NormalBasis
from coxrower_basegen.errors import InputError
from coxrower_basegen.machine.designs import FAST
from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.shape import AnyShape, Shape
from coxrower_quartus.devices import Device

_SINGLE_MULTIPLIER_WIDTH = 19

# From Yosys's LUT4 counts. Another mapper may do much better, hence the doubt.
_SHARED_LUTS, _LUTS_PER_ROWER_BIT = 3_750, 44
_LUTS_PER_FIELD_BIT = 12
_LUT_DOUBT = 0.6

_COMFORTABLE_SHARE = 0.7  # blocks are never filled to the last bit, and registers take cells too
_ONE_OPERATION_WORDS = 1024  # the least that a code memory shrinks to


def _field_luts(shape: FieldShape) -> int:
    """Karatsuba's multiplier grows with the degree to the power log2(3)."""
    if isinstance(shape.field, NormalBasis):
        return shape.width * _LUTS_PER_FIELD_BIT + round(1.4 * shape.width * shape.radix)
    return shape.width * _LUTS_PER_FIELD_BIT + round(2.9 * exp2(log2(3) * log2(shape.width)))


@dataclass(frozen=True)
class Needs:
    shape: AnyShape
    code_words: int
    table_words: int = 0
    curves: int = 1

    @property
    def luts(self) -> int:
        if not isinstance(self.shape, Shape):
            return _SHARED_LUTS + _field_luts(self.shape)
        return _SHARED_LUTS + _LUTS_PER_ROWER_BIT * self.shape.all_rowers * self.shape.width

    @property
    def multipliers(self) -> int:
        return self.shape.all_rowers * (1 if self.shape.width <= _SINGLE_MULTIPLIER_WIDTH else 4)

    @property
    def ram_bits(self) -> int:
        shape, machine, sizes = self.shape, self.shape.machine, self.shape.machine.memories
        # Registers and numbers are held twice, for two read ports. Each word has a parity bit.
        rower_words = 2 * sizes.registers + self.curves * (sizes.constants + self.table_words)
        return (
            shape.all_rowers * rower_words * (shape.width + 2)
            + machine.binary_field * 2 * sizes.registers * (shape.width + 1)
            + 2 * self.curves * sizes.numbers * (32 + 32 // shape.digit_bits)
            + sizes.results * 33
            + machine.pipelines * self.curves * self.code_words * (machine.instruction_bits + 1)
        )


def _with_one_pipeline(needs: Needs) -> Needs:
    shape = needs.shape
    return replace(needs, shape=replace(shape, machine=FAST)) if isinstance(shape, Shape) else needs


_SAVINGS: dict[str, Callable[[Needs], Needs]] = {
    "--table-words 0": lambda needs: replace(needs, table_words=0),
    "fewer --ops": lambda needs: replace(needs, code_words=_ONE_OPERATION_WORDS),
    "a single --curve": lambda needs: replace(needs, curves=1),
    f"--design {FAST.name}": _with_one_pipeline,
}


def obstacle(needs: Needs, device: Device) -> str | None:
    """Why the device is clearly too small, if it is."""
    if device.multipliers and needs.multipliers > device.multipliers:
        return f"it has {device.multipliers} multipliers of 18 x 18 bits, not {needs.multipliers}"
    if device.luts and needs.luts * _LUT_DOUBT > device.luts:
        return f"it has {device.luts:,} LUTs, and the core needs about {round(needs.luts, -3):,}"
    if device.ram_bits and needs.ram_bits > device.ram_bits:
        return f"it has {device.ram_bits:,} bits of RAM to preload, not {needs.ram_bits:,}"
    return None


def _fills_ram(needs: Needs, device: Device) -> bool:
    return device.ram_bits is not None and needs.ram_bits > device.ram_bits * _COMFORTABLE_SHARE


def doubt(needs: Needs, device: Device) -> str | None:
    """Why a device without an obstacle may still be too small."""
    if device.is_compact:
        return "a compact MAX 10 cannot preload its RAM; choose an analog (A) or flash (F) part"
    if _fills_ram(needs, device):
        advice = _remedies(needs, lambda smaller: not _fills_ram(smaller, device))
        return f"its RAM would be nearly full{advice}"
    if device.luts and needs.luts > device.luts * _COMFORTABLE_SHARE:
        return "its logic would be nearly full"
    if not (device.luts and device.multipliers and device.ram_bits):
        return "not all of its capacities are on record"
    return None


def _remedies(needs: Needs, fits: Callable[[Needs], bool]) -> str:
    """The shortest sets of options that are enough, as the end of a message."""

    def enough(count: int) -> Iterator[str]:
        for options in combinations(_SAVINGS, count):
            if fits(reduce(lambda smaller, option: _SAVINGS[option](smaller), options, needs)):
                yield " and ".join(options)

    for count in range(1, len(_SAVINGS) + 1):
        if found := ", or ".join(enough(count)):
            return f"; try {found}"
    return ""


def choose(needs: Needs, devices: Sequence[Device]) -> Device:
    """The first that leaves no doubt, or else the last that is not clearly too small."""
    possible = [device for device in devices if not obstacle(needs, device)]
    if not possible:
        device = devices[0]
        advice = _remedies(needs, lambda smaller: not obstacle(smaller, device))
        reason = f"{obstacle(needs, device)}{advice or '; choose a larger device'}"
        raise InputError(f"the {device} is too small for this core: {reason}")
    return next((device for device in possible if not doubt(needs, device)), possible[-1])


def lacks_room_for_tables(needs: Needs, devices: Sequence[Device]) -> bool:
    """Whether the tables would fill the RAM of each device that could otherwise hold the core."""
    bare = replace(needs, table_words=0, code_words=0)  # the code shrinks without them, too
    possible = [device for device in devices if not obstacle(bare, device)]
    return bool(needs.table_words and possible) and all(_fills_ram(needs, d) for d in possible)
