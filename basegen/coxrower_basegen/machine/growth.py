"""Machines with larger memories. Each memory doubles, and the instructions widen to reach it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

from coxrower_basegen.machine.description import Machine
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import quote

# The field of a machine's `growth` that counts each memory's doublings: its lowest bit and width.
GROWABLE = {
    "code": (0, 2),
    "registers": (2, 2),
    "work": (4, 2),
    "flags": (6, 1),
    "stack": (7, 1),
    "results": (8, 2),
    "constants": (10, 2),
}
_LONG_WORK = 1024  # what a ring of 4,096 bits needs. It may also take a bit from the repeats


def doublings(growth: int, memory: str) -> int:
    low, width = GROWABLE[memory]
    return (growth >> low) % (1 << width)


def suffix(machine: Machine) -> str:
    """For a shape's name."""
    names = (name for name in GROWABLE if doublings(machine.growth, name))
    return "".join(f"-{name}{getattr(machine.memories, name)}" for name in names)


def _has_short_extensions(machine: Machine) -> bool:
    """Four bits can count the words of an extension."""
    return machine.paired or 0 < machine.most_moduli <= 16


@cache
def grown(machine: Machine, growth: int) -> Machine:
    """The bits for longer addresses come from the pause, which costs code words but no cycles."""
    if not growth:
        return machine
    sizes = {name: getattr(machine.memories, name) << doublings(growth, name) for name in GROWABLE}
    numbers = max(machine.memories.numbers, 2 * sizes["work"], 2 * sizes["constants"])
    memories = replace(machine.memories, **sizes, numbers=numbers)
    extra = min(machine.extra_bits, 5) if machine.paired else machine.extra_bits
    extras = (
        [extra, 4] if _has_short_extensions(machine) and sizes["work"] == _LONG_WORK else [extra]
    )
    for extra, pause in product(extras, range(machine.pause_bits, 0, -1)):
        with suppress(InputError):
            return replace(
                machine, memories=memories, extra_bits=extra, pause_bits=pause, growth=growth
            )
    raise InputError(
        f"an instruction of the {machine.name} design has too few bits for all those memories"
    )


def largest(machine: Machine, memory: str) -> int:
    """The size that an instruction can still address, if this memory alone grows further."""
    (low, width), size = GROWABLE[memory], getattr(machine.memories, memory)
    for more in range((1 << width) - 1 - doublings(machine.growth, memory), 0, -1):
        with suppress(InputError):
            return int(getattr(grown(machine, more << low).memories, memory))
    return int(size)


def doubled(machine: Machine, memory: str) -> dict[str, int]:
    """As `--memory` gives it. Empty if it cannot grow."""
    size = 2 * getattr(machine.memories, memory)
    return {memory: size} if size <= largest(machine, memory) else {}


def growth_for(machine: Machine, wanted: Mapping[str, int]) -> int:
    """The least that gives each memory at least so many words."""
    growth = 0
    for name, words in wanted.items():
        if name not in GROWABLE:
            raise InputError(f"a memory is one of {', '.join(GROWABLE)}, not {quote(name)}")
        most = largest(machine, name)
        if not 0 < words <= most:
            limits = f"from 1 to {most:,} words in the {machine.name} design"
            raise InputError(f"{name} takes {limits}, not {quote(words)}")
        growth |= ((words - 1) // getattr(machine.memories, name)).bit_length() << GROWABLE[name][0]
    return growth


def rsa_memories(machine: Machine, bits: int | None = None) -> dict[str, int]:
    """The same for all sizes, so that they can be shipped; a build cuts the code's RAM to size. But
    where Rowers are multiplexed, area comes first."""
    if not _has_short_extensions(machine):
        raise InputError(f"an instruction of the {machine.name} design has too few bits for RSA")
    if machine.multiplexed_rowers and bits and bits <= 1024:
        return {"code": 8192, "registers": 256, "work": 512}
    shared = {"code": 16384, "registers": 512}  # which two pipelines halve
    return {name: n // machine.pipelines for name, n in shared.items()} | {"work": _LONG_WORK}


def with_rsa_memories(machine: Machine, bits: int, wanted: Mapping[str, int]) -> dict[str, int]:
    least = rsa_memories(machine, bits)
    return {**wanted, **{name: max(n, wanted.get(name, 0)) for name, n in least.items()}}


def remedy(machine: Machine, memory: str, words: int) -> str:
    """The option that gives a memory so many words, beside those that were given."""
    if words > largest(machine, memory):
        return "no --memory is large enough, so split the work into several jobs"
    size = getattr(machine.memories, memory)
    return f"give --memory {memory}={size << ((words - 1) // size).bit_length()}"
