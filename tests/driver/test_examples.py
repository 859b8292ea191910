"""The generated curve header, and the examples that use it."""

import ctypes
import subprocess
import sys

import pytest
from driver.binding import Host
from driver.builds import LONG_ORDER, TOY, WITHOUT_GENERATOR, build_for
from driver.job_calls import generator

from coxrower.export.c_driver import curve_header
from coxrower_basegen.machine.registers import IDENTITY

DEMO = ("examples/demo.c", "coxrower.c")
PROTOCOLS = {"keygen_masked", "ecdh_masked", "ecdsa_sign_masked", "ecdsa_verify"}

PRINT_HEADER = r"""
#include <stdio.h>
#include "coxrower_curve.h"
#include "second.h"
int main(void) {
    printf("%lu %d %d %d %lu ", (unsigned long)COXROWER_CURVE(TAG), COXROWER_CURVE(FIELD_SIZE),
           COXROWER_CURVE(ORDER_SIZE), COXROWER_CURVE(POINT_SIZE),
           (unsigned long)COXROWER_CURVE_LONG_ORDER_TAG);
    for (size_t i = 0; i < sizeof COXROWER_CURVE(GENERATOR); i++)
        printf("%02x", COXROWER_CURVE(GENERATOR)[i]);
    return 0;
}
"""

MAPPED = """
#include "coxrower_registers.h"
static uint32_t registers[COXROWER_SPAN / 4] = {COXROWER_IDENTITY, COXROWER_VERSION};
#define COXROWER_ADDRESS registers
#include "coxrower.c"
int main(void) {
    const coxrower_platform platform = {0};
    coxrower core;
    return coxrower_init(&core, &platform) || !registers[COXROWER_REG_CONTROL / 4];
}
"""


@pytest.mark.parametrize("curve", [TOY, "curve25519", "kummer127"], ids=["toy", "xdh", "kummer"])
def test_the_curve_header_beside_a_second_one(compile_c, curve):
    build, second = build_for(curve), build_for(LONG_ORDER)
    if curve == TOY:
        sizes, point = (3, 3, 7), generator(TOY)
    elif curve == "curve25519":
        sizes, point = (32, 0, 32), b"\x09" + bytes(31)
    else:
        sizes, point = (16, 0, 64), b"".join(value.to_bytes(16) for value in build.curve.point)
    files = {"driver/print.c": PRINT_HEADER, "driver/second.h": curve_header(second)}
    printed = subprocess.check_output([compile_c(build, "print.c", files=files)], text=True)
    assert printed.split() == [*map(str, (build.tag, *sizes, second.tag)), point.hex()]


@pytest.mark.parametrize(
    ("curve", "entries"),
    [(TOY, PROTOCOLS), ("curve25519", {"xdh_masked"}), (WITHOUT_GENERATOR, set())],
    ids=["toy", "xdh", "bare"],
)
def test_the_demo_runs_what_the_image_holds(compile_c, bus_for, curve, entries):
    build = build_for(curve)
    host = Host(ctypes.CDLL(compile_c(build, "-O0", "-shared", "-fPIC", *DEMO)), bus_for(build))
    assert host.init() == host.call("demo") == "ok"
    assert set(host.jobs) == entries
    assert host.init() == host.call("demo") == "ok"


def test_the_bare_metal_example_needs_only_the_board_s_randomness(compile_c):
    flags = ("-ffreestanding", "-fno-stack-protector", "-nostdlib", "-r")
    sources = ("-DCOXROWER_BASE=0xFF200000", "examples/bare_metal.c", *DEMO)
    listing = subprocess.check_output(["nm", "-u", compile_c(build_for(TOY), *flags, *sources)])
    undefined = {line.split()[-1].lstrip("_") for line in listing.decode().splitlines()}
    # A C compiler may emit these for any program.
    assert undefined - {"memcpy", "memset", "GLOBAL_OFFSET_TABLE_"} == {"board_random"}


def test_a_driver_that_is_compiled_for_an_address_needs_no_callbacks(compile_c):
    """The registers are plain memory, which passes for a core that is never busy."""
    files = {"driver/mapped.c": MAPPED}
    subprocess.run([compile_c(build_for(TOY), "-O0", "mapped.c", files=files)], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="UIO is part of Linux")
def test_the_uio_example_goes_to_the_offset_of_its_map(compile_c, tmp_path):
    """The page is a plain file. Its second half passes for a core of an unknown version."""
    flags = "-O0", f'-DUIO_CLASS="{tmp_path}/class"'
    program = compile_c(build_for(TOY), *flags, "examples/linux_uio.c", *DEMO)
    device, link, offset = (
        tmp_path / name for name in ("uio3", "ecc", "class/uio3/maps/map0/offset")
    )
    page = bytes(0x800) + IDENTITY.to_bytes(4, sys.byteorder) + bytes(0x7FC)
    device.write_bytes(page)
    link.symlink_to(device)

    def run():
        done = subprocess.run([program, link], capture_output=True, text=True)
        assert device.read_bytes() == page
        return done.returncode, done.stderr

    assert run() == (2, f"{offset}: No such file or directory\n")
    offset.parent.mkdir(parents=True)
    offset.write_text("0x0\n")
    assert run() == (1, f"{link}: no coxrower core answers at this address\n")
    offset.write_text("0x800\n")
    assert run() == (1, f"{link}: the core, the driver and the image differ in version\n")
