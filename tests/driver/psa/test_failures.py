"""A core that is absent, busy or faulty, and a generator that fails."""

import ctypes

import pytest
from driver.binding import State
from driver.psa.api import TO_AGREE, TO_SIGN, outcome
from driver.psa.test_like_software import BASE, DIGEST, KEY

from coxrower_basegen.machine.registers import (
    OUTCOME_SHIFT,
    ControlBit,
    OutcomeBit,
    Register,
)


@pytest.mark.extended
def test_attaching(new_device):
    device = new_device()
    psa, host = device.transparent, device.host
    assert outcome(psa.call, "coxrower_psa_attach", None) == "invalid_argument"
    assert host.load(device.build.image.to_bytes()) == "ok"
    assert outcome(device.attach) == outcome(device.opaque.generate) == "bad_state"
    key = psa.generate()
    assert device.used_software

    assert host.call("coxrower_lock") == host.secure(device.build.image.to_bytes()) == "ok"
    device.attach()
    device.attach()
    second = State.from_buffer_copy(host.state)
    assert outcome(psa.call, "coxrower_psa_attach", ctypes.byref(second)) == "bad_state"
    assert outcome(device.opaque.generate) == "insufficient_entropy"  # the core has no seed

    assert host.init() == host.call("coxrower_identify") == "ok"
    assert outcome(psa.public, key) == "bad_state"


def test_a_fault_is_an_error_and_the_software_stays_out(psa, device):
    key, fault = psa.load(KEY, **TO_SIGN), 1 << OUTCOME_SHIFT + OutcomeBit.FAULT
    device.host.on_read = lambda address, word: word | fault * (address == Register.STATUS)
    assert outcome(psa.sign, key, DIGEST) == "corruption_detected" and not device.used_software


def test_so_is_a_job_that_something_else_aborts(device):
    key, bus = device.transparent.load(KEY, **TO_SIGN), device.host.bus
    device.at_first(Register.INPUTS, lambda: bus.write(Register.CONTROL, 1 << ControlBit.ABORT))
    assert outcome(device.transparent.sign, key, DIGEST) == "hardware_failure"
    assert not device.used_software


def test_only_a_slot_signs_without_psas_generator(psa, device):
    key = psa.load(KEY, **TO_SIGN)
    psa.rig_generator(100, -1)
    refusals = outcome(psa.sign, key, DIGEST), outcome(psa.generate)
    assert refusals.count("insufficient_entropy") == (2 if psa is device.transparent else 0)


def test_while_the_application_has_the_core(device):
    ordinary, in_slot = (psa.load(KEY, **TO_AGREE) for psa in (device.transparent, device.opaque))
    with device.busy():
        shared = device.transparent.agree(ordinary, BASE)
        assert device.used_software and outcome(device.opaque.agree, in_slot, BASE) == "bad_state"
    assert device.opaque.agree(in_slot, BASE) == shared


def test_the_applications_curve_stays_selected(psa, device):
    psa.public(psa.generate("X25519"))
    assert device.jobs and device.host.state.curve == 0
