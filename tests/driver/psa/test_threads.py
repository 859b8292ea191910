"""Threads share the driver. ctypes lets go of Python's lock for each call."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from driver.psa.api import TO_AGREE, TO_SIGN, outcome
from driver.psa.test_like_software import BASE, DIGEST, KEY

from coxrower_basegen.machine.registers import Register
from coxrower_basegen.machine.vault import KeyRegister


@pytest.fixture
def threads(device):
    with ThreadPoolExecutor(6) as pool:
        yield pool


def test_the_second_thread_waits(psa, device, software, threads):
    """It comes while the first is writing its key to the core."""
    first, second = device.transparent.load(KEY, **TO_SIGN), psa.load(KEY, "X25519", **TO_AGREE)
    waits, later = psa.variable("waits"), []
    psa.library.count_waits()
    waits.value = 0

    def intrude():
        later.append(threads.submit(psa.agree, second, DIGEST))
        while not waits.value and not later[0].done():
            os.sched_yield()

    device.at_first(Register.INPUTS, intrude)
    signature = device.transparent.sign(first, DIGEST)
    assert later[0].result() == software.agree(software.load(KEY, "X25519", **TO_AGREE), DIGEST)
    assert software.verify(software.load(KEY, **TO_SIGN), DIGEST, signature)
    assert waits.value and not device.used_software


def test_a_key_that_is_destroyed_in_use_is_erased_afterwards(device, software, threads):
    psa = device.opaque
    key = psa.load(KEY, **TO_AGREE)
    device.at_first(KeyRegister.KEY_COMMAND, lambda: threads.submit(psa.destroy, key).result(60))
    assert psa.agree(key, BASE) == software.agree(software.load(KEY, **TO_AGREE), BASE)
    assert device.full_slots() == []


@pytest.mark.extended
def test_threads_get_a_slot_each_while_there_are_any(device, software, threads):
    psa, secrets = device.opaque, [bytes([n]) * 32 for n in range(1, 7)]
    keys = [*threads.map(lambda secret: outcome(psa.load, secret), secrets)]
    made = {key: d for key, d in zip(keys, secrets, strict=True) if key != "insufficient_storage"}
    assert len(made) == 4
    publics = [software.public(software.load(secret)) for secret in made.values()]
    assert [*threads.map(psa.public, made)] == publics
    assert [*threads.map(psa.destroy, made)] and device.full_slots() == []
