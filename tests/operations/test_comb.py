"""Multiples of the generator by tables, and by the ladder where tables cannot serve."""

from itertools import pairwise

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, some_jobs, uses_comb

from coxrower.curves import Curve, load_curve
from coxrower_basegen.machine.designs import DESIGNS
from coxrower_reference.expected import operations_of
from coxrower_reference.job_fields import make_job
from coxrower_reference.operations.ecdsa_verify import with_multipliers
from coxrower_reference.weierstrass import generator

BOTH, FAST, TURBO, NEITHER = {"fast", "turbo"}, {"fast"}, {"turbo"}, set()
GENERATOR_OPS = ("keygen", "ecdsa_sign", "ecdsa_verify")

# Each curve, the designs that have a comb for it, and those that the short suite tries.
# Under a tiny order, every table that fits may have infinity as a row.
CURVES = [
    (Curve(5, 4, 2, "order-3", 3, 1, 3, 1), NEITHER, FAST),
    (Curve(13, 1, 2, "order-3-of-12", 9, 5, 3, 4), NEITHER, NEITHER),
    (Curve(5, 3, 2, "order-5", 1, 1, 5, 1), TURBO, TURBO),
    (Curve(5, 2, 1, "order-7", 0, 1, 7, 1), TURBO, NEITHER),
    (Curve(11, 3, 4, "order-7-of-14", 4, 6, 7, 2), TURBO, NEITHER),
    (Curve(5, 1, 1, "order-9", 0, 1, 9, 1), TURBO, NEITHER),
    (Curve(11, 1, 7, "order-15", 3, 2, 15, 1), BOTH, FAST),
    (Curve(101, 1, 13, "order-99", 0, 66, 99, 1), BOTH, NEITHER),
    (Curve(101, 1, 1, "order-105", 6, 18, 105, 1), BOTH, NEITHER),
    (Curve(101, 1, 32, "order-p", 4, 10, 101, 1), BOTH, NEITHER),
    (Curve(101, 1, 25, "order-29-of-116", 9, 64, 29, 4), BOTH, NEITHER),
    (Curve(101, 2, 7, "order-53-of-106", 4, 68, 53, 2), BOTH, NEITHER),
    (Curve(7, 0, 3, "a-zero-order-13", 1, 2, 13, 1), BOTH, NEITHER),
    (Curve(103, 0, 5, "a-zero-order-97", 2, 61, 97, 1), BOTH, NEITHER),
    (Curve(29, 2, 0, "b-zero-order-13-of-26", 6, 5, 13, 2), BOTH, FAST),
    (Curve(101, 8, 0, "b-zero-order-61-of-122", 1, 3, 61, 2), BOTH, NEITHER),
    (Curve(5, 2, 0, "order-2", 0, 0, 2, 1), NEITHER, NEITHER),
    (Curve(17, 2, 5, "order-18", 5, 2, 18, 1), NEITHER, FAST),
]
ORDER_OF_34_BITS = Curve(0x1FFFFFFF7, 4, 13, "order-of-34-bits", 0, 1956574962, 8590091203, 1)


def case(*values, id, is_quick):
    return pytest.param(*values, id=id, marks=() if is_quick else pytest.mark.full)


def for_every_scalar(curve):
    """Jobs in which the generator's scalar takes every value, and those just out of range."""
    q, base = curve.order, generator(curve)
    jobs = [make_job("keygen", d=d) for d in range(q + 2)]
    if curve.has_prime_order:
        jobs += [make_job("ecdsa_sign", d=q - 1, k=k, digest=bytes([k])) for k in range(q + 2)]
    jobs = [job | {"random": way} for at, job in enumerate(jobs) for way in (False, f"{at:04x}")]
    if curve.has_prime_order:
        for u in range(q):
            x = int(((u + 1) * base)[0])
            jobs += [with_multipliers(curve, -base, u, q - 1, r) for r in (x, x + 1)]
    return jobs


@pytest.mark.parametrize(
    ("curve", "design", "has_comb"),
    [
        case(curve, design, design in combs, id=f"{curve.name}-{design}", is_quick=design in quick)
        for curve, combs, quick in CURVES
        for design in sorted(BOTH)
    ],
)
def test_every_scalar(core_for, curve, design, has_comb):
    core = core_for(curve, design, ops=[op for op in GENERATOR_OPS if op in operations_of(curve)])
    assert set(uses_comb(core).values()) == {has_comb}
    assert bool(core.build.image.table_words) == has_comb
    assert_like_sage(core, for_every_scalar(curve))


@pytest.mark.parametrize(
    ("curve", "ops", "design"),
    [
        pytest.param(
            ORDER_OF_34_BITS, ["keygen"], "fast", id="toy-fast", marks=pytest.mark.extended
        ),
        *(
            case(curve, GENERATOR_OPS, design, id=f"all-ops-{curve.name}-{design}", is_quick=False)
            for curve in (ORDER_OF_34_BITS, load_curve("brainpool256"))
            for design in sorted(BOTH)
        ),
    ],
)
def test_tables_of_each_size_are_right_and_larger_ones_no_slower(core_for, curve, ops, design):
    """Between two close sizes, a plain operation can lose a little for its blinded twin's sake."""
    counts = []
    decompression = ["check_key"] if "ecdsa_verify" in ops else []
    for words in (0, 64, 768, DESIGNS[design].most_table_words):
        core = core_for(curve, design, ops=[*ops, *decompression], table_words=words)
        combs = {comb for entry, comb in uses_comb(core).items() if "check_key" not in entry}
        assert combs == {words > 0}
        assert core.build.image.table_words <= words
        assert_edges_like_sage(core, ops, count=4)
        counts.append(core.measure_cycles())
    for smaller, larger in pairwise(counts):
        assert [entry for entry in smaller if larger[entry] > smaller[entry]] == []
    assert counts[2]["keygen"] < counts[1]["keygen"] < counts[0]["keygen"]


def test_with_room_for_no_table_the_ladder_serves(core_for):
    core = core_for(ORDER_OF_34_BITS, ops=["keygen"], table_words=7)
    assert set(uses_comb(core).values()) == {False}
    assert_like_sage(core, some_jobs(core.curve, "keygen", 4))


@pytest.mark.parametrize("design", ["fast", pytest.param("turbo", marks=pytest.mark.full)])
def test_a_default_image_has_the_comb_wherever_the_point_is_the_generator(core_for, design):
    found = [entry for entry, comb in uses_comb(core_for("P-256", design)).items() if comb]
    twins = [op + twin for op in ("keygen", "ecdsa_sign") for twin in ("", "_blinded", "_masked")]
    assert found == [*twins, "ecdsa_verify"]
