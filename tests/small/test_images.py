"""The small design's images carry their moduli: choosing, storing, checking and loading them."""

import json
from dataclasses import replace

import pytest
from cli.conftest import cli  # noqa: F401
from driver.conftest import bus_for, compile_c, host_for, library  # noqa: F401
from driver.images import with_header
from driver.job_calls import generator
from hardening.subjects import SMALL_CURVE, WIDE_CURVE
from small.subjects import farthest_moduli, toy_build, two_curves
from validate.subjects import Subject

from coxrower import Core, InputError, generate
from coxrower.export.verilog import avalon_files
from coxrower.host.driver import Driver
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.build.bases import describe_bases
from coxrower_basegen.image import Image
from coxrower_basegen.machine.isa import ENTRY_WORDS, Opcode
from coxrower_basegen.machine.registers import Register
from coxrower_basegen.operations.catalogue import ENTRY

POWER = 1 << 33
ENTER = ENTRY["add"].number * ENTRY_WORDS


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rowers": 3}, "has 1, 2 or 4 Rowers, not 3; the number of moduli follows"),
        ({"rowers": 8}, "has 1, 2 or 4 Rowers, not 8"),
        ({"width": 32}, "have 33 bits, not 32"),
        ({"moduli": [[1 << 32, (1 << 32) - 3], [(1 << 32) - 1, (1 << 32) - 5]]}, "33 bits, not 32"),
        ({"moduli": [[POWER, POWER - 3], [POWER - 1, POWER - 4097]]}, r"e from 0 to 2\^12 - 1"),
        ({"moduli": farthest_moduli(5), "rowers": 2}, "4 to 16 moduli, a multiple of 2, not 5"),
        ({"moduli": farthest_moduli(4), "rowers": 4}, "8 to 16 moduli, a multiple of 4, not 4"),
        ({"moduli": farthest_moduli(33)}, "2 to 32 moduli, not 33"),
    ],
)
def test_what_it_cannot_be_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        generate(SMALL_CURVE, design="small", ops="add", **options)


def test_each_curve_has_its_own_moduli_and_the_verilog_room_for_the_most():
    build = two_curves()
    assert [member.shape.channels for member in build.members] == [2, 3]
    assert "parameter MODULI = 3 " in avalon_files(build)["coxrower_avalon.v"]
    bases = describe_bases(build)
    assert [len(each["moduli"][0]) for each in (bases, *bases["other_primes"])] == [2, 2, 3, 3]


def test_there_are_tables_only_on_request():
    assert toy_build(ops="keygen").capacity.words.tables == 0
    assert toy_build(ops="keygen", table_words=256).image.table_words


@pytest.mark.parametrize(
    "build",
    [
        two_curves,
        lambda: toy_build(4, ops="add"),
        lambda: generate(SMALL_CURVE, design="small", ops="add", memories={"registers": 128}),
        lambda: toy_build(2, ops="add", moduli=farthest_moduli(18)),
    ],
)
def test_a_stored_image_opens_with_its_moduli(build):
    image = build().image
    assert Image.from_bytes(image.to_bytes()) == image


def test_a_stored_image_with_wrong_moduli_is_refused():
    image = toy_build(ops="add").image
    first, second = image.constants
    with pytest.raises(InputError, match="share the factor"):
        Image.from_bytes(replace(image, constants=(first, (first[0], *second[1:]))).to_bytes())
    for moduli in 3, 16:
        with pytest.raises(InputError, match="malformed"):
            Image.from_bytes(with_header(image.to_bytes(), bases=moduli))


@pytest.fixture(scope="module")
def subject():
    found = Subject.of(generate, WIDE_CURVE, design="small", ops="add")[0]
    assert found.refusal() is None
    return found


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"opcode": Opcode.JUMP, "extra": 0}, "does not load the moduli"),
        ({"b": 1}, "must give a turn to each modulus"),
        ({"b": 3}, "must give a turn to each modulus"),
        ({"extra": 0}, "must give a turn to each modulus"),
    ],
)
def test_the_checker_refuses_a_wrong_entry(subject, fields, cause):
    assert cause in subject.with_fields(ENTER, **fields).refusal()


def test_the_checker_refuses_other_moduli_than_it_proves_for(subject):
    wrong = subject.with_word("constants", 2, 0, subject.image.constants[2][0] + 2)
    assert "constant 0 holds other moduli" in wrong.refusal()


def test_the_checker_refuses_a_schedule_for_longer_beats():
    longer = Subject.of(
        generate, SMALL_CURVE, design="small", moduli=farthest_moduli(16), ops="add"
    )
    image = longer[0].image
    four = replace(image.shape, machine=replace(image.shape.machine, multiplexed_rowers=4))
    hurried = replace(longer[0], image=replace(image, shape=four))
    for entry in 0, ENTER:
        hurried = hurried.with_fields(entry, b=3)
    assert "still in the pipeline" in hurried.refusal()


def test_a_core_for_shorter_curves_refuses_the_image(monkeypatch):
    build = generate(WIDE_CURVE, design="small", ops="add")
    bus = Simulator.start(build.shape)
    driver, read = Driver(bus), bus.read_many
    assert bus.read(Register.BASES) == 16

    def with_room_for_two(addresses):
        pairs = zip(addresses, read(addresses), strict=True)
        return [2 if address == Register.BASES else word for address, word in pairs]

    monkeypatch.setattr(bus, "read_many", with_room_for_two)
    driver.load(toy_build(ops="add").image)
    with pytest.raises(InputError, match="has 3 moduli in a base; the core holds 2"):
        driver.load(build.image)
    bus.close()


def test_an_image_for_other_rowers_is_refused():
    refusal = pytest.raises(InputError, match=r"for a small-2x33 core, not for small-1x33$")
    with Core(toy_build(ops="add")) as core, refusal:
        core.load(toy_build(2, ops="add"))


def test_the_c_driver_loads_what_there_is_room_for(host_for):  # noqa: F811
    short, long = toy_build(ops="keygen"), generate(WIDE_CURVE, design="small", ops="keygen")
    host = host_for(long)
    assert host.keygen(b"\1") == ("ok", generator(WIDE_CURVE))
    assert host.load(with_header(long.image.to_bytes(), bases=2)) == "bad_image"
    assert host.load(toy_build(2, ops="add").image.to_bytes()) == "wrong_shape"
    host.misreport(Register.BASES, 2)
    assert host.load(long.image.to_bytes()) == "image_too_large"
    assert host.secure(short.image.to_bytes()) == "ok"
    assert host.keygen(b"\1") == ("ok", generator(SMALL_CURVE))


def test_the_commands_show_its_turns(cli):  # noqa: F811
    small = "--curve", "toy.toml", "--design", "small"
    status, out, _ = cli("generate", *small, "--ops", "mul")
    assert status == 0 and "small, 1 Rower for up to 2 moduli of 33 bits" in out
    status, out, _ = cli("schedule", *small, "--ops", "mul")
    assert status == 0 and "Each mark is a beat of 2 cycles" in out
    status, out, _ = cli("sweep", "--rowers", "1..4", *small, "--json")
    shapes = json.loads(out)["shapes"]
    assert [(each["rowers"], "refused" in each) for each in shapes] == [
        (1, False),
        (2, False),
        (3, True),
        (4, False),
    ]
