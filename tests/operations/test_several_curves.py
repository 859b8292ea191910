"""One core and one image for several curves."""

from dataclasses import replace

import pytest
from driver.builds import LONG_ORDER, TOY
from operations.checks import some_jobs
from operations.toy_edwards import TOY_EDWARDS

from coxrower import Core, Image, InputError, generate, load_curve
from coxrower.host.driver import UnsupportedError
from coxrower_basegen.machine.registers import COMMAND_CURVE_SHIFT, ControlBit
from coxrower_reference.cosim import agrees
from coxrower_reference.expected import expected

TLS = ("P-256", "X25519", "Ed25519")
TOYS = (TOY, TOY_EDWARDS, LONG_ORDER)
KEYGENS = "keygen", "eddsa_keygen"
TOY_CORE = {"design": "paper", "rowers": 2, "width": 16}


def assert_each_like_sage(core, count):
    """The curves take turns, so that each job follows one on another curve."""
    rows = [
        [(member, job) for op in member.ops for job in some_jobs(member.curve, op, count)]
        for member in core.build.members
    ]
    for index in range(max(map(len, rows))):
        for member, job in (row[index % len(row)] for row in rows):
            result = core.run(job | {"curve": member.curve.name})
            assert agrees(result, expected(member.curve, job)), job


@pytest.mark.parametrize(
    ("curves", "design", "shape"),
    [
        (TLS, "fast", "fast-8x33"),
        pytest.param((*TLS, "P-384"), "fast", "fast-12x33", marks=pytest.mark.full),
        pytest.param(TLS, "turbo", "turbo-8x33", marks=pytest.mark.full),
    ],
)
def test_a_locked_core_serves_them_all(curves, design, shape):
    build = generate(curves, design=design)
    assert (str(build.shape), build.curves) == (shape, tuple(map(load_curve, curves)))
    with Core(build) as core:
        core.driver.control(ControlBit.LOCK)
        assert_each_like_sage(core, 1)


@pytest.mark.full
def test_the_choice_costs_no_cycle_and_no_operation(core_for):
    together = core_for(TOYS, **TOY_CORE)
    for curve in TOYS:
        alone = core_for(curve, **TOY_CORE).measure_cycles()
        assert together.measure_cycles(curve=curve.name) == alone


@pytest.mark.full
def test_bluesim_agrees(needs_bsc, core_for):
    assert_each_like_sage(
        core_for(TOYS, sim="bluesim", ops=["keygen", "eddsa_keygen"], **TOY_CORE), 1
    )


def test_eight_curves(core_for):
    curves = tuple(replace(TOYS[index % 2 * 2], name=f"c{index}") for index in range(8))
    assert_each_like_sage(core_for(curves, ops=["keygen"], **TOY_CORE), 1)


def test_a_job_names_its_curve_in_any_way_that_the_catalogue_does(core_for):
    core, job = core_for(("secp112r1", "P-192"), ops=["keygen"], rowers=8), {"op": "keygen", "d": 1}
    for name, x in (None, 0), ("SECP112r1", 0), ("p192", 1), ("prime192v1", 1):
        assert core.run(job | {"Curve": name})["x"] == hex(core.build.curves[x].gx)
    for name in ("P-256", "", 1, ["P-192"]):
        assert "which has 'secp112r1', 'P-192'" in core.run(job | {"curve": name})["message"]


def test_a_load_leaves_no_curve_of_the_image_before_it():
    with Core(generate(TOYS, ops=KEYGENS, **TOY_CORE)) as core:

        def identify(curve):
            core.driver.start(curve << COMMAND_CURVE_SHIFT, [], 1)
            return core.driver.finish(1, 1, timeout=1000).outputs[0]

        assert [identify(curve) for curve in range(3)] == [each.tag for each in core.build.members]
        core.load(generate(TOYS[:2], ops=KEYGENS, **TOY_CORE))
        assert identify(1) == core.build.others[0].tag
        for absent in 2, 7, 8, 1 << 23:
            with pytest.raises(UnsupportedError):
                identify(absent)


def test_a_core_for_one_curve_refuses_more():
    with Core(generate(TOY, **TOY_CORE)) as core:
        with pytest.raises(InputError, match="has 3 curves; the core holds 1"):
            core.load(generate(TOYS, **TOY_CORE))
        core.driver.start(1 << COMMAND_CURVE_SHIFT, [], 1)
        with pytest.raises(UnsupportedError):
            core.driver.finish(1, 1, timeout=1000)


def test_the_image_file():
    image = generate(TOYS, rowers=8, ops=KEYGENS).image
    assert (image.version, len(image.curves)) == (4, 3)
    assert Image.from_bytes(image.to_bytes()) == image


def test_each_curve_takes_the_operations_that_suit_it():
    build = generate(TOYS[:2], ops="keygen eddsa_sign", **TOY_CORE)
    assert [member.ops for member in build.members] == [("keygen",), ("eddsa_sign",)]


@pytest.mark.parametrize(
    ("curves", "options", "cause"),
    [
        ([], {}, "from 1 to 8 curves, not 0"),
        (["P-256"] * 9, {}, "from 1 to 8 curves, not 9"),
        (["P-256", "prime256v1"], {}, "'P-256' comes twice"),
        (TOYS, {"ops": "keygen"}, "none of the operations of 'toy25519'"),
        (TOYS, {"ops": "keygen eddsa xdh"}, "has no op xdh"),
        (["X25519", "P-384"], {"rowers": 8}, "too small for a prime of 384 bits"),
    ],
)
def test_a_bad_choice_is_named(curves, options, cause):
    with pytest.raises(InputError, match=cause):
        generate(curves, **options)
