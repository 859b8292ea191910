"""Selecting among the curves of one image."""

import ctypes
import subprocess
from dataclasses import replace

import pytest
from driver.binding import Host, Output, sized
from driver.builds import LONG_ORDER, TOY, build_for
from driver.job_calls import generator, run_job
from operations.checks import some_jobs
from operations.toy_edwards import TOY_EDWARDS

from coxrower.simulation.simulator import Simulator
from coxrower_basegen.machine.registers import MOST_CURVES, Register
from coxrower_reference.expected import expected

CURVES = (TOY, TOY_EDWARDS, LONG_ORDER)
PRINT_HEADER = r"""
#include <stdio.h>
#include "coxrower.h"
#include "coxrower_curve.h"
int main(void) {
    printf("%d %d %d %d %lu", COXROWER_MAX_CURVES, COXROWER_CURVE(INDEX),
           COXROWER_CURVE_LONG_ORDER_INDEX, COXROWER_CURVE_TOY25519_POINT_SIZE,
           (unsigned long)sizeof COXROWER_CURVE_TOY25519_IMAGE);
    return 0;
}
"""


@pytest.fixture
def image():
    return build_for(CURVES).image.to_bytes()


@pytest.fixture
def host(library):
    host = Host(library, Simulator.start(build_for(CURVES).shape, curves=MOST_CURVES))
    assert host.init() == "ok"
    yield host
    host.bus.close()


def select(host, curve):
    return host.call("coxrower_select", ctypes.c_uint32(curve))


def test_under_one_lock_and_without_an_access(host, image):
    assert select(host, 0) == "no_image"
    assert (host.secure(image), host.state.curves, host.state.curve) == ("ok", 3, 0)
    for index in 2, 1, 0, 1:
        member = build_for(CURVES).members[index]
        assert (select(host, index), host.accesses, host.image.tag) == ("ok", [], member.tag)
        for job in (some_jobs(member.curve, op, 1)[0] for op in member.ops):
            assert run_job(host, member.curve, job) == expected(member.curve, job)
    assert (select(host, 3), host.state.curve) == ("unsupported", 1)


def test_a_started_job_keeps_its_curve(host, image):
    public = Output(len(generator(TOY)))
    assert host.load(image) == host.call("coxrower_start_keygen", *sized(b"\1", public)) == "ok"
    assert select(host, 2) == host.call("coxrower_finish") == "ok"
    assert bytes(public) == generator(TOY)


def test_a_load_leaves_no_curve_of_the_image_before_it(host, image):
    assert host.load(image) == host.secure(build_for(TOY).image.to_bytes()) == "ok"
    assert (host.state.curves, select(host, 1)) == (1, "unsupported")


def test_a_locked_image_with_one_more_curve_is_not_trusted(host):
    image = build_for(CURVES).image
    assert host.secure(image.to_bytes()) == "ok"
    for others in image.others[:1], image.others[::-1], ():
        assert host.secure(replace(image, others=others).to_bytes()) == "untrusted"
    assert (host.secure(image.to_bytes()), host.state.curves) == ("ok", 3)


def test_a_selection_in_the_middle_of_a_call_is_for_the_next(library, host, image):
    assert host.load(image) == "ok"
    host.on_write = lambda *_: library.coxrower_select(ctypes.byref(host.state), 2)
    assert host.keygen(b"\1") == ("ok", generator(TOY))
    assert host.keygen(b"\1") == ("ok", generator(LONG_ORDER))


def test_the_curves_must_fit(host, image):
    assert (host.load(replace(build_for(CURVES).image, version=2).to_bytes()), host.writes) == (
        "bad_image",
        [],
    )
    for capacity in 1, 2:
        host.misreport(Register.CURVE_CAPACITY, capacity)
        assert (host.load(image), host.writes) == ("image_too_large", [])
    host.misreport(Register.CURVE_CAPACITY, 3)
    assert host.load(image) == "ok"


def test_the_header(compile_c, image):
    program = compile_c(build_for(CURVES), "print.c", files={"driver/print.c": PRINT_HEADER})
    assert subprocess.check_output([program], text=True) == f"{MOST_CURVES} 0 2 3 {len(image)}"
