"""Running out of a memory names an option, and with that option the formula runs."""

import re
from pathlib import Path

import pytest

from coxrower import Core, Curve, Image, InputError, generate
from coxrower.custom import compile_formula
from coxrower.formula import Field, repeat, subroutine
from coxrower_basegen.machine.description import Machine, Memories
from coxrower_basegen.machine.designs import FAST, TURBO
from coxrower_basegen.machine.growth import GROWABLE, largest

TOY = {"design": "paper", "rowers": 2, "width": 16}


@subroutine
def hoard(x):
    powers = [x]
    for _ in range(140):
        powers.append(powers[-1] * powers[-1] + 1)
    for each in reversed(powers):
        x = x * each + each
    return x


@subroutine
def outer(x):
    return hoard(x + 1) + x


def registers(f, _):
    f.output("y", outer(f.element("x", Field(1009))))


def code(f, _):
    x = f.element("x", Field(1009))
    for _ in range(700):
        x = repeat(2, x, lambda _, y: y * y + 1)
    f.output("y", x)


def work(f, _):
    numbers = [k := f.number("k", 256)]
    for i in range(40):
        numbers.append(numbers[-1] ^ i)
    for each in reversed(numbers):
        k = k - each
    f.output("k", k)


def flags(f, _):
    k = f.number("k", 40)
    chain = [k.bit(0)]
    for i in range(1, 40):
        chain.append(chain[-1] ^ k.bit(i))
    total = chain[-1]
    for i, each in enumerate(reversed(chain)):
        total = total & each ^ k.bit(i)
    f.output("y", total)


def stack(f, _):
    def nest(depth):
        return lambda _, y: repeat(2, y, nest(depth - 1)) if depth else y * y + 1

    f.output("y", nest(8)(None, f.element("x", Field(1009))))


def constants(f, _):
    """Both kinds: the Rowers', and binary ones."""
    x, k = f.element("x", field := Field(1009)), f.number("k", 256)
    for i in range(200):
        x = x * field(3 + i) + 1
    for i in range(40):
        k = (k ^ pow(3, 200 + i, 1 << 256)) - 1
    f.output("y", x)
    f.output("k", k)


HUNGRY = [registers, code, work, flags, stack, constants]


def advised(formula, **options):
    with pytest.raises(InputError) as error:
        compile_formula(formula, **options)
    name, words = re.search(r"give --memory (\w+)=(\d+)$", str(error.value)).groups()
    assert name == formula.__name__
    return compile_formula(formula, memories={name: int(words)}, **options)


@pytest.mark.parametrize("formula", HUNGRY)
def test_the_advice_is_enough_to_compile(formula):
    assert f"-{formula.__name__}" in str(advised(formula, **TOY).build.shape)


@pytest.mark.full
@pytest.mark.parametrize(
    ("formula", "design"),
    [
        *((each, "paper") for each in HUNGRY),
        (registers, "fast"),
        (constants, "fast"),
        (work, "turbo"),
    ],
)
def test_the_larger_core_agrees_with_sage(needs_bsc, formula, design):
    custom = advised(formula, **TOY | {"design": design})
    with Core(custom.build) as core:
        comparison = custom.compare(core, {}, 5, 1, lambda *_: None)
    assert (comparison.passed, comparison.mismatches) == (8, [])
    assert comparison.reply.cycles == custom.build.compiled.scheduled_cycles("formula")


def test_the_error_has_the_peak_and_the_calls():
    message = (
        r"2[89]\d words are needed at the peak, in formula > outer > hoard, and the core has 128"
    )
    with pytest.raises(InputError, match=message):
        compile_formula(registers, **TOY)


def test_an_image_knows_its_memories():
    usual, larger = (generate("P-256", ops="add", memories={"code": n}) for n in (4096, 5000))
    assert (str(usual.shape), str(larger.shape)) == ("fast-8x33", "fast-8x33-code8192")
    assert larger.capacity.words.code == 8192
    assert Image.from_bytes(larger.image.to_bytes()) == larger.image
    with Core(usual) as core, pytest.raises(InputError, match="made for a fast-8x33-code8192 core"):
        core.load(larger)


@pytest.mark.parametrize(
    ("memory", "words", "enough"), [("work", 8, 16), ("constants", 16, 64), ("registers", 16, 32)]
)
def test_built_in_operations_enlarge_a_memory_unless_its_size_was_given(memory, words, enough):
    curve = Curve(p=0x925B7, a=1, b=6, gx=1, gy=262144, order=599933, cofactor=1)
    options = {"design": Machine("cramped", 15, memories=Memories(**{memory: words}))}
    build = generate(curve, ops="keygen", **options)
    assert str(build.shape) == f"cramped-5x34-{memory}{enough}"
    with pytest.raises(InputError, match=f"give --memory {memory}={enough}, or pick fewer --ops"):
        generate(curve, ops="keygen", memories={memory: enough // 2}, **options)


def test_a_binary_core_can_grow():
    build = generate("B-163", ops="add", memories={"work": 256})
    assert Image.from_bytes(build.image.to_bytes()).shape.machine.memories.work == 256


@pytest.mark.parametrize(
    ("memories", "message"),
    [
        ({"slots": 8}, "one of code, registers, work, flags, stack, results, constants"),
        ({"code": 0}, "from 1 to 32,768 words"),
        ({"flags": 65}, "from 1 to 64 words"),
        ({"work": 2048}, "from 1 to 1,024 words in the fast design"),
        ({"code": 32768, "work": 1024}, "too few bits"),
    ],
)
def test_sizes_that_cannot_be_had(memories, message):
    with pytest.raises(InputError, match=message):
        generate("P-256", ops="add", memories=memories)


@pytest.mark.parametrize("memory", GROWABLE)
def test_the_manual_has_the_largest_sizes(memory):
    manual = (Path(__file__).parents[2] / "docs/formulas.md").read_text()
    sizes = (f"{getattr(m.memories, memory):,} to {largest(m, memory):,}" for m in (FAST, TURBO))
    assert re.search(rf"\| `{memory}` \|.*\| {' . '.join(sizes)} \|", manual)
