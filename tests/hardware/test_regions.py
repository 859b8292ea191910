"""The core packs the curves of an image as they are loaded, by the register map alone."""

from dataclasses import replace
from functools import cache

import pytest
from driver.builds import LONG_ORDER, TOY
from fpga.cores import ODD_ORDER

from coxrower import generate
from coxrower.host.driver import Driver, UnsupportedError
from coxrower.measure.probe import ProbedCore
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.build.capacity import deepest
from coxrower_basegen.image.regions import starts
from coxrower_basegen.image.segments import Segment, image_address
from coxrower_basegen.machine import registers
from coxrower_basegen.machine.registers import MOST_CURVES, ImageMemory, Register, StatusBit

BLANK_ENTRIES = (0,) * 64


@cache
def toys(*curves):
    return generate(curves, design="paper", rowers=2, width=16, ops=["add"])


@cache
def with_tables():
    return generate([ODD_ORDER, replace(ODD_ORDER, name="twin")], rowers=8, ops=["keygen"])


def first_two():
    return toys(TOY, LONG_ORDER)


def on_curve(curve, address):
    return curve << registers.IMAGE_CURVE_SHIFT | address


class Host(Driver):
    def send(self, segments, port=Register.IMAGE_ADDRESS):
        for segment in segments:
            self.bus.write(port, segment.address)
            for word in segment.words:
                self.bus.write(port + 1, word & 0xFFFF_FFFF)
                self.bus.write(port + 2, word >> 32)

    def holds(self, address, words):
        self.send([Segment(address, words)], Register.COMPARE_ADDRESS)
        self.bus.idle(registers.COMPARE_CYCLES)
        return self.bus.read(Register.MATCHES) == len(words)

    def tags(self):
        """Of each curve that takes a job."""
        self.await_ready()
        found = {}
        for curve in range(MOST_CURVES):
            self.start(curve << registers.COMMAND_CURVE_SHIFT, [], 1)
            try:
                found[curve] = self.finish(1, 1, timeout=1000).outputs[0]
            except UnsupportedError:
                continue
        return found


def tags_of(build):
    return dict(enumerate(member.tag for member in build.members))


@pytest.fixture
def host_with():
    hosts = []

    def start(build):
        hosts.append(Host(Simulator.start(build.shape, curves=MOST_CURVES)))
        hosts[-1].load(build.image)
        return hosts[-1]

    yield start
    for host in hosts:
        host.bus.close()


@pytest.fixture
def host(host_with):
    return host_with(first_two())


def test_each_curve_starts_at_the_first_free_page_as_in_a_preloaded_core(host_with):
    """A word that is written past the first curve's end shows up in the second."""
    build = with_tables()
    host, machine = host_with(build), build.shape.machine
    first, second = starts(build.image.sizes, machine, deepest(machine, MOST_CURVES))
    for memory, distance in zip(ImageMemory, map(int.__sub__, second, first), strict=True):
        assert 0 <= distance - build.image.sizes[0][memory] < registers.PAGE_WORDS
        word = machine.number_base if memory is ImageMemory.NUMBERS else 1
        host.send([Segment(image_address(memory, word + distance), (0xC0DE1,))])
        host.await_ready()
        assert host.holds(on_curve(1, image_address(memory, word)), (0xC0DE1,)), memory


def test_a_load_that_stops_anywhere_leaves_no_curve_wrong(host):
    """The new first curve is longer, so the second moves into what was other code."""
    earlier = first_two()
    later = generate([LONG_ORDER, TOY], design="paper", rowers=2, width=16, ops=["add", "keygen"])
    segments, seen = later.image.segments, []
    for count, last in enumerate(segments):
        for words in (last.words[:1], last.words):
            host.load(earlier.image)
            host.send([*segments[:count], replace(last, words=words)])
            if last.address % (1 << registers.IMAGE_CURVE_SHIFT) or not any(words) or words[1:]:
                seen.append(host.tags())  # but for an entry that is half written
    assert all(tags.items() <= tags_of(later).items() for tags in seen)
    assert {len(tags) for tags in seen} == {0, 1, 2}


def test_further_curves_may_be_blanked_first(host):
    build = toys(LONG_ORDER, TOY)
    further = (Segment(on_curve(curve, 0), BLANK_ENTRIES) for curve in range(1, MOST_CURVES))
    host.send([*further, *build.image.segments])
    assert host.tags() == tags_of(build)
    assert StatusBit.REFUSED not in host.status()


def test_the_regions_outlast_a_reset_and_the_free_pages_do_not(host):
    host.bus.reset()
    assert host.tags() == tags_of(first_two())
    third = first_two().members[0].image.segments
    host.send(replace(each, address=on_curve(2, each.address)) for each in third)
    assert host.tags() == tags_of(first_two())
    assert StatusBit.REFUSED in host.status()


@pytest.mark.parametrize(("past_the_end", "curves"), [(-1, 2), (0, 1)])
@pytest.mark.parametrize("memory", [ImageMemory.CODE, ImageMemory.NUMBERS, ImageMemory.TABLES])
def test_a_curve_that_finds_no_room_takes_no_job(host_with, memory, past_the_end, curves):
    build = with_tables()
    host, machine = host_with(build), build.shape.machine
    capacity = deepest(machine, MOST_CURVES)
    first, second = starts(build.image.sizes, machine, capacity)
    last = capacity.words[memory] - (second[memory] - first[memory]) + past_the_end
    last += machine.number_base * (memory is ImageMemory.NUMBERS)
    *rest, entries = build.image.segments
    host.send([*rest, Segment(on_curve(1, image_address(memory, last)), (1,)), entries])
    assert len(host.tags()) == curves
    assert (StatusBit.REFUSED in host.status()) == (curves == 1)


def test_only_traps_match_on_a_curve_that_the_image_lacks(host):
    entries = first_two().image.codes[0][:1]
    assert host.holds(on_curve(2, 0), BLANK_ENTRIES)
    assert not host.holds(on_curve(2, 0), entries)
    assert not host.holds(on_curve(1, 0), BLANK_ENTRIES)


def test_no_word_beyond_the_memory_matches(host):
    """Its address could wrap around to a key in the work area."""
    machine = first_two().shape.machine
    end = machine.number_base + deepest(machine, MOST_CURVES).words.numbers
    first = first_two().image.numbers[:1]
    alias = machine.memories.numbers  # the binary unit sees only an address's low bits
    assert host.holds(image_address(ImageMemory.NUMBERS, machine.number_base + alias), first)
    beyond = machine.number_base + alias * (end // alias + 1)
    assert not host.holds(image_address(ImageMemory.NUMBERS, beyond), first)


@pytest.mark.parametrize(("table", "word"), [("offsetTable", 1), ("curveCount", 0)])
def test_a_flipped_bit_in_the_regions_raises_the_alarm(table, word):
    with ProbedCore(first_two()) as core:
        [memory] = core.state(f"host.regions_{table}.words")
        core.flip(memory, memory.bits - 1, word)  # the parity alone, which no formula can notice
        core.start("identify", [], 1)
        assert core.finish("identify", curve=1).status() == "fault"
