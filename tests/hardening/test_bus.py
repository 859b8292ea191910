"""What the bus can and cannot do to a core that is locked or busy."""

from dataclasses import replace
from random import Random

import pytest
from hardening.subjects import (
    ADDRESSES,
    RESULT_WINDOW,
    SECRET_OPS,
    abort,
    answer,
    await_wipe,
    good_jobs,
    lock,
    on_each_design,
    reset,
    start,
)

from coxrower.host.jobs import read_job
from coxrower.measure import probe
from coxrower_basegen.machine import isa
from coxrower_basegen.machine.registers import ControlBit, Register, StatusBit
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job
from coxrower_reference.sample_points import coordinates, sec1
from coxrower_reference.weierstrass import sage_curve

JUNK = 0x0BAD_0BAD
IMAGE_REGISTERS = (Register.IMAGE_ADDRESS, Register.IMAGE_LOW, Register.IMAGE_HIGH)


def image_in(core):
    """By memory. A Rower's tables count apart from its constants, in the same RAM."""
    sizes, memories = core.build.shape.machine.memories, core.peek(core.state(probe.CODE))
    for state in core.state(probe.ROWER_CONSTANT_WORDS):
        words = core.peek([state])[state.path]
        boundary = state.stride * sizes.constants
        memories[state.path] = words & (1 << boundary) - 1
        if state.words > sizes.constants:
            memories[f"{state.path} tables"] = words >> boundary
    for state in core.state(probe.NUMBERS):
        memories[state.path] = state.split(core.peek([state])[state.path])[sizes.work :]
    return memories


def was_refused(core):
    refused = StatusBit.REFUSED in core.driver.status()
    core.driver.control(ControlBit.FORGIVE)
    return refused


def overwrite_image(core):
    """One word of every segment. Returns which writes were refused."""
    refusals = []
    for segment in core.build.image.segments:
        for register, data in zip(IMAGE_REGISTERS, (segment.address, JUNK, JUNK), strict=True):
            core.driver.bus.write(register, data)
            refusals.append(was_refused(core))
    return refusals


def test_the_lock_holds_until_reset(core):
    image = image_in(core)
    lock(core)
    core.driver.bus.write(Register.CONTROL, 0)
    assert all(overwrite_image(core))
    abort(core)
    assert all(overwrite_image(core))
    await_wipe(core)
    assert all(overwrite_image(core))
    assert StatusBit.LOCKED in core.driver.status()
    assert image_in(core) == image

    reset(core)
    assert not any(overwrite_image(core))
    await_wipe(core)
    assert all(words != image[path] for path, words in image_in(core).items())


def every_read(core, job):
    """Reads in each cycle of a job, and of all addresses after it. Results are set apart."""
    bus = core.driver.bus
    entry, cycles = start(core, job)
    during = bus.read_many(cycle % len(ADDRESSES) for cycle in range(cycles - 1))
    outputs = core.finish(entry).outputs
    after = dict(zip(ADDRESSES, bus.read_many(ADDRESSES), strict=True))
    results = [
        after.pop(address) for address in RESULT_WINDOW[: len(outputs) * core.build.operand_words]
    ]
    abort(core)
    await_wipe(core)
    return (during, after), results


@pytest.mark.parametrize(("op", "name"), on_each_design(*SECRET_OPS))
def test_no_address_reads_anything_but_the_result(probed, op, name):
    core = probed(name)
    lock(core)
    jobs = good_jobs(core, op, 6)
    first, second = [job for job in jobs if read_job(core.build, job).entry == op][:2]
    (reads, results), (other_reads, other_results) = (
        every_read(core, job) for job in (first, second)
    )
    assert reads == other_reads
    assert results != other_results


def test_waiting_inputs_cannot_be_read(core):
    lock(core)
    bus = core.driver.bus
    before = bus.read_many(ADDRESSES)
    for word in range(core.build.shape.machine.memories.work):
        bus.write(Register.INPUTS + word, 0xC0DE_0000 + word)
    assert bus.read_many(ADDRESSES) == before


def test_a_refused_public_key_says_nothing_about_the_private_key(probed):
    """The ladder runs on a refused point too. On one of small order, its end depends on the key."""
    core = probed("cofactor")
    lock(core)
    point = next(p for p in sage_curve(core.curve)(0).division_points(2) if not p.is_zero())
    public = sec1(core.curve, coordinates(point), compressed=False)
    statuses = set()
    for d in range(1000, 1004):
        assert core.run(make_job("ecdh", d=d, public=public))["status"] == "invalid_point"
        statuses.add(hex(core.driver.bus.read(Register.STATUS)))
    assert len(statuses) == 1


def test_writes_during_a_job_are_refused_and_flagged(core):
    [job] = good_jobs(core, "ecdsa_sign", 1)
    entry, cycles = start(core, job)
    right, image = core.finish(entry), image_in(core)
    guarded = (Register.COMMAND, *IMAGE_REGISTERS, *range(Register.INPUTS, Register.INPUTS + 3))
    # Each write takes three cycles with its check, so three rounds reach every cycle.
    for offset in range(3):
        for address in guarded:
            start(core, job)
            core.driver.bus.idle(offset)
            forgive = f"w {Register.CONTROL:x} {1 << ControlBit.FORGIVE:x}"
            attempt = f"w {address:x} 1\nr {Register.STATUS:x}\n{forgive}"
            statuses = core.driver.bus.ask([attempt] * -(-(cycles - offset) // 3))
            assert all(status >> StatusBit.REFUSED & 1 for status in statuses), address
            assert core.finish(entry) == right, address
            assert not was_refused(core)
    assert image_in(core) == image


def test_absent_operations_end_as_unsupported(core):
    bus = core.driver.bus
    present = {entry.number for entry in core.build.entries.values()}
    beyond = [
        *range(isa.ENTRIES, 2 * isa.ENTRIES + 2),
        *(1 << bit | 1 for bit in range(7, 32)),
        2**32 - 1,
    ]
    [job] = good_jobs(core, "keygen", 1)
    right = expected(core.curve, job)
    for number in sorted({*range(isa.ENTRIES), *beyond} - present):
        assert answer(core, job) == right
        assert StatusBit.UNSUPPORTED not in core.driver.status()
        bus.write(Register.COMMAND, number)
        assert bus.await_interrupt(core.build.shape.timing.overhead)
        assert core.driver.status() == {StatusBit.DONE, StatusBit.PENDING, StatusBit.UNSUPPORTED}
        assert not any(bus.read_many(RESULT_WINDOW)), number


def random_traffic(core, rng, accesses):
    """Aimed at the registers and at real operations, which uniform noise would hardly reach."""
    bus = core.driver.bus
    for _ in range(accesses):
        address = rng.choice([rng.choice(ADDRESSES), rng.choice(list(Register))])
        data = rng.choice([rng.getrandbits(32), rng.randrange(isa.ENTRIES)])
        match rng.choices(["write", "read", "idle", "reset"], [60, 20, 19, 1])[0]:
            case "write":
                bus.write(address, data)
            case "read":
                bus.read(address)
            case "idle":
                bus.idle(rng.getrandbits(rng.randrange(1, 12)))
            case "reset":
                bus.reset(rng.randint(1, 3))
                lock(core)


def fill_as_a_bitstream_does(core):
    """With zeros after the image. The simulator starts with noise there, and a stray comparison
    would take that for damage."""
    image, sizes = core.build.image, core.build.shape.machine.memories
    codes = tuple(code + (0,) * (sizes.code - len(code)) for code in image.codes)
    room = sizes.numbers - core.build.shape.machine.number_base - len(image.numbers)
    core.driver.load(replace(image, codes=codes, numbers=image.numbers + (0,) * room))


@pytest.mark.parametrize("rounds", [40, pytest.param(500, marks=pytest.mark.full)])
def test_random_traffic_never_hangs_a_locked_core(core, rounds):
    fill_as_a_bitstream_does(core)
    rng, image, compiled = Random(1), image_in(core), core.build.compiled
    longest = max(map(compiled.scheduled_cycles, compiled.entries))
    jobs = [job for op in core.ops for job in good_jobs(core, op, 2, blinded=op == "ecdsa_sign")]
    cases, states = [(job, expected(core.curve, job)) for job in jobs], set()
    lock(core)
    for index in range(rounds):
        random_traffic(core, rng, rng.randrange(1, 200))
        states.add(frozenset(core.driver.status()))
        # No abort: the core must come to rest by itself, and bear what was left in its inputs.
        waits = range(0, longest + 256, 256)
        for _ in waits:
            if StatusBit.BUSY not in core.driver.status():
                break
            core.driver.bus.idle(waits.step)
        else:
            pytest.fail(f"the core stays busy after round {index}")
        job, right = rng.choice(cases)
        assert answer(core, job) == right, index
    assert image_in(core) == image
    assert set().union(*states) == set(StatusBit) - {StatusBit.ALARM, StatusBit.BORN_LOCKED}, (
        "the traffic is too tame"
    )
