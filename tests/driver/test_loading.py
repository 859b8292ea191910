"""Finding a core, and loading, identifying and locking its image."""

import ctypes

import pytest
from driver.binding import Host
from driver.builds import LONG_ORDER, TOY, build_for, build_of
from driver.images import sealed, with_header, with_one_segment
from driver.job_calls import generator

from coxrower_basegen.image import HEADER
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.designs import PAPER
from coxrower_basegen.machine.registers import ControlBit, ImageMemory, Register, StatusBit

SIZES = PAPER.memories


@pytest.fixture
def image():
    return build_for(TOY).image.to_bytes()


def test_identify_describes_the_image(host_for):
    build = build_for(LONG_ORDER)
    facts = host_for(build).image
    assert (facts.tag, facts.operand_words) == (build.tag, build.operand_words)
    assert (facts.field_bits, facts.order_bits) == (8, 9)
    assert (facts.field_size, facts.order_size, facts.point_size) == (1, 2, 3)


def test_a_second_program_takes_up_the_image_that_is_there(library, host):
    second = Host(library, host.bus)
    assert second.init() == "ok"
    assert second.keygen(b"\7")[0] == "no_image"
    assert second.call("coxrower_identify") == "ok"
    assert second.keygen(b"\7") == host.keygen(b"\7")


@pytest.mark.parametrize("offset", range(4))
def test_an_image_may_lie_at_any_address(host, image, offset):
    memory = ctypes.create_string_buffer(bytes(offset) + image)
    place = ctypes.byref(memory, offset), ctypes.c_size_t(len(image))
    assert host.call("coxrower_secure", *place) == "ok"


def test_the_curve_changes_at_run_time(host):
    assert host.load(build_for(LONG_ORDER).image.to_bytes()) == "ok"
    assert host.keygen(b"\1") == ("ok", generator(LONG_ORDER))


@pytest.mark.parametrize(
    ("register", "error"), [(Register.IDENTITY, "no_core"), (Register.VERSION, "wrong_version")]
)
def test_nothing_is_written_to_a_device_that_is_not_this_core(host, image, register, error):
    host.misreport(register, 0xFFFF_FFFF)
    writes = []
    host.on_write = lambda address, value: writes.append(address)
    assert host.init() == error
    assert host.load(image) == host.keygen(b"\7")[0] == "bad_argument"
    for function in ("identify", "lock", "abort"):
        assert host.call(f"coxrower_{function}") == "bad_argument"
    assert writes == []


def test_a_core_that_cannot_keep_callers_apart_is_refused(host):
    host.misreport(Register.OWNER, 0)
    assert (host.init(), host.keygen(b"\7")[0]) == ("wrong_version", "bad_argument")


def test_a_bad_image_is_turned_down_before_the_first_write(host, image):
    code_words, segments = build_for(TOY).image.code_words, len(build_for(TOY).image.segments)
    flipped = bytearray(image)
    flipped[len(image) // 2] ^= 1
    cases = {
        "bad_argument": [None],
        "wrong_version": [with_header(image, version=version) for version in (0, 5, 99)],
        "wrong_shape": [build_of("fast").image.to_bytes(), with_header(image, bases=1)],
        "image_too_large": [with_header(image, code_words=SIZES.code + 1)],
        "bad_image": [
            *(image[:size] for size in (*range(40), len(image) - 4, len(image) - 1)),
            *(sealed(image[:size]) for size in (*range(4 * len(HEADER), 44), len(image) - 12)),
            image + b"\0",
            sealed(image),
            bytes(flipped),
            with_header(image, magic=0),
            with_header(image, code_words=code_words - 1),
            *(with_header(image, segments=n) for n in (0, segments - 1, segments + 1, 2**32 - 1)),
            sealed(with_header(image, segments=0)[: 4 * len(HEADER)]),
            with_one_segment(image, ImageMemory.CODE, code_words, 1),
            with_one_segment(image, ImageMemory.CODE, 1, 2**32 - 1, stored=1),
            with_one_segment(image, ImageMemory.CODE, 0, 2**31 + 1, stored=1),
            with_one_segment(image, ImageMemory.NUMBERS, SIZES.work - 1, 1),
            with_one_segment(image, ImageMemory.NUMBERS, SIZES.numbers - 1, 2),
            with_one_segment(image, ImageMemory.CONSTANTS, SIZES.constants - 1, 2),
            with_one_segment(image, ImageMemory.CONSTANTS, 2 << 8, 1),
            *(with_one_segment(image, memory, 0, 1) for memory in (4, 1 << 13)),
            with_header(with_one_segment(image, ImageMemory.TABLES, 0, 1), version=1),
            with_header(image, version=3),  # whose words were not packed
            with_one_segment(image, ImageMemory.CODE, 0, 17 << 24 | 1, stored=1),
        ],
    }
    for error, images in cases.items():
        for index, bad in enumerate(images):
            assert (host.load(bad), host.writes) == (error, []), index
    assert host.keygen(b"\1") == ("ok", generator(TOY))


def test_a_segment_may_reach_the_last_word_of_its_memory(host, image):
    assert host.load(with_one_segment(image, ImageMemory.NUMBERS, SIZES.numbers - 1, 1)) == "ok"
    assert host.load(with_one_segment(image, ImageMemory.CONSTANTS, 1 << 8 | 255, 1)) == "ok"


def test_a_blank_code_memory_is_no_image(host, image):
    blank = with_one_segment(image, ImageMemory.CODE, 0, isa.ENTRIES * isa.ENTRY_WORDS)
    assert host.load(blank) == "no_image"
    assert host.keygen(b"\7")[0] == "no_image"


@pytest.mark.parametrize(("word", "value"), [(1, 0), (1, 33), (2, 0), (2, 9999), (3, 9999)])
def test_sizes_that_would_overrun_a_buffer_are_not_believed(host, word, value):
    host.misreport(Register.RESULTS + word, value)
    assert host.call("coxrower_identify") == "bad_image"
    assert host.sign(b"\7", b"digest")[0] == "no_image"


def test_a_lock_lasts_until_reset(host, image):
    assert host.call("coxrower_lock") == "ok"
    assert (host.load(image), host.writes) == ("locked", [])
    assert host.keygen(b"\1") == ("ok", generator(TOY))
    host.bus.reset()
    assert host.load(image) == "ok"


def test_a_lock_that_did_not_hold_is_reported(host):
    host.on_read = lambda address, value: value & ~(1 << StatusBit.LOCKED)
    assert host.call("coxrower_lock") == "interrupted"


def test_a_lock_from_elsewhere_during_a_load_is_reported(host, image):
    def lock(address, value):
        if len(host.accesses) == 300:
            host.bus.write(Register.CONTROL, 1 << ControlBit.LOCK)

    host.on_write = lock
    assert host.load(image) == "refused"
    assert host.keygen(b"\7")[0] == "no_image"
