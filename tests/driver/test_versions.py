"""Images of each version: on which cores they run, and how each driver refuses the rest."""

from dataclasses import replace

import pytest
from driver.binding import Host
from driver.builds import TOY, build_for, build_of
from driver.images import with_header, with_one_segment
from driver.job_calls import run_job

from coxrower import InputError
from coxrower.export.c_driver import driver_files
from coxrower.host.driver import Driver
from coxrower_basegen.machine.registers import ImageMemory, Register
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job

JOB = make_job("keygen", d=0x5A5A5)
PUBLIC_KEY = expected(TOY, JOB)


class WatchedBus:
    """Notes the writes, and gives some registers the values of a smaller or later core."""

    def __init__(self, bus, values):
        self.bus, self.values, self.writes = bus, values, []

    def read_many(self, addresses):
        pairs = zip(addresses, self.bus.read_many(addresses), strict=True)
        return [self.values.get(address, value) for address, value in pairs]

    def read(self, address):
        return self.read_many([address])[0]

    def write(self, address, data):
        self.writes.append(address)
        self.bus.write(address, data)

    def __getattr__(self, name):
        return getattr(self.bus, name)


def host_on(library, bus):
    host = Host(library, bus)
    assert host.init() == "ok"
    return host


def assert_runs_in_c(library, bus, build):
    host = host_on(library, bus)
    assert host.load(build.image.to_bytes()) == "ok"
    assert run_job(host, TOY, JOB) == PUBLIC_KEY


def assert_runs_in_python(bus, build):
    driver, words = Driver(bus), build.operand_words
    driver.load(build.image)
    driver.start(ENTRY["keygen"].number, [int(JOB["d"], 16)], words)
    outputs = driver.finish(2, words, timeout=100_000).outputs
    assert list(map(hex, outputs)) == [PUBLIC_KEY["x"], PUBLIC_KEY["y"]]


def assert_refused_in_c(library, bus, image, error):
    host = host_on(library, bus)
    assert (host.load(image), host.writes) == (error, [])


def assert_refused_in_python(bus, image, message):
    watched = WatchedBus(bus, {})
    with pytest.raises(InputError, match=message):
        Driver(watched).load(image)
    assert watched.writes == []


@pytest.mark.parametrize(
    ("design", "options", "version"),
    [
        ("fast", {"table_words": 0}, 1),
        ("fast", {}, 2),
        ("turbo", {}, 2),
        ("turbo", {}, 4),
    ],
)
def test_todays_cores_take_each_version(library, bus_for, design, options, version):
    build = build_of(design, **options)
    host = host_on(library, bus_for(build))
    assert host.load(replace(build.image, version=version).to_bytes()) == "ok"
    assert run_job(host, TOY, JOB) == PUBLIC_KEY


def test_the_driver_is_the_same_for_every_curve_and_shape():
    builds = build_for(TOY), build_of("fast"), build_of("turbo")
    first, *others = (driver_files(build) | {"driver/coxrower_curve.h": ""} for build in builds)
    assert others == [first, first]


@pytest.mark.parametrize("design", ["fast", "turbo"])
def test_the_tables_must_fit_to_the_word(library, bus_for, design):
    build = build_of(design)
    bus, needed = bus_for(build), build.image.table_words
    for capacity in (0, needed - 1):
        small = WatchedBus(bus, {Register.TABLE_CAPACITY: capacity})
        assert_refused_in_c(library, small, build.image.to_bytes(), "image_too_large")
        assert_refused_in_python(small, build.image, f"--table-words {capacity}$")
    exact = WatchedBus(bus, {Register.TABLE_CAPACITY: needed})
    assert_runs_in_python(exact, build)
    assert_runs_in_c(library, exact, build)


def test_the_code_must_fit_to_the_word(library, bus_for):
    build = build_of("turbo")
    bus, needed = bus_for(build), build.image.code_words
    small = WatchedBus(bus, {Register.CAPACITY: needed - 1})
    assert_refused_in_c(library, small, build.image.to_bytes(), "image_too_large")
    assert_refused_in_python(small, build.image, f"{needed} code words")
    assert_runs_in_c(library, WatchedBus(bus, {Register.CAPACITY: needed}), build)


def test_a_paper_core_has_no_table_memory(library, bus_for):
    build = build_for(TOY)
    tables = with_one_segment(build.image.to_bytes(), ImageMemory.TABLES, 0, 1)
    assert_refused_in_c(library, bus_for(build), tables, "image_too_large")


@pytest.mark.parametrize(("design", "other"), [("fast", "turbo"), ("turbo", "fast")])
def test_the_other_designs_image_is_refused(library, bus_for, design, other):
    bus, image = bus_for(build_of(design)), build_of(other).image
    assert_refused_in_c(library, bus, image.to_bytes(), "wrong_shape")
    assert_refused_in_python(bus, image, f"made for a {other}")


@pytest.mark.parametrize(("design", "pipelines", "rowers"), [("fast", 1, 6), ("turbo", 2, 16)])
def test_a_segment_may_reach_the_last_unit_and_no_further(host_for, design, pipelines, rowers):
    build = build_of(design)
    host, image = host_for(build), build.image.to_bytes()
    last_word = host.bus.read(Register.TABLE_CAPACITY) - 1

    def load(memory, word, unit, length=1, version=2):
        segment = with_one_segment(image, memory, word, length, unit=unit)
        error = host.load(with_header(segment, version=version))
        assert error == "ok" or host.writes == []
        return error

    for memory, word, units in (
        (ImageMemory.NUMBERS, 511, 1),
        (ImageMemory.CONSTANTS, rowers - 1 << 8 | 255, 1),
        (ImageMemory.TABLES, last_word, rowers),
    ):
        assert load(memory, word, units - 1) == "ok"
        assert load(memory, word, units) == load(memory, word, 1 << 8) == "bad_image"
    assert load(ImageMemory.CODE, 0, pipelines - 1, length=0) == "ok"
    assert load(ImageMemory.CODE, 0, pipelines) == "bad_image"
    assert load(ImageMemory.CONSTANTS, rowers << 8, 0) == "bad_image"
    assert load(ImageMemory.TABLES, last_word, 0, length=2) == "image_too_large"
    assert load(ImageMemory.TABLES, 0, 0, version=1) == "bad_image"
    assert load(ImageMemory.CODE, 0, 1, version=1) == "bad_image"


@pytest.mark.parametrize("part", ["codes", "constants", "tables"])
def test_python_refuses_a_unit_that_the_core_lacks(bus_for, part):
    build = build_of("fast")
    image = replace(build.image, **{part: getattr(build.image, part) * 2})
    assert_refused_in_python(bus_for(build), image, "core lacks")


def test_a_later_core_does_not_make_a_later_image_known(library, bus_for):
    build = build_of("fast")
    later = WatchedBus(bus_for(build), {Register.IMAGE_VERSION: 5})
    image = with_header(build.image.to_bytes(), version=5)
    assert_refused_in_c(library, later, image, "wrong_version")
    assert_runs_in_c(library, later, build)
