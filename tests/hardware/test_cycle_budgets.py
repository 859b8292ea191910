"""Whole operations, as the core counts them."""

import pytest

from coxrower import Core, generate
from coxrower_basegen.compiler.listing import ladder_of

PAPER = {160: 52_800, 192: 64_500, 256: 90_000, 384: 202_500, 512: 320_800}
HARDENING = 1.02  # what the defences may cost an unblinded operation
FAST = {160: 24_600, 192: 29_200, 256: 44_145, 384: 84_000, 512: 136_500}
TURBO = {256: 26_800, 384: 48_500, 512: 77_500}


@pytest.mark.parametrize(
    "bits", [256, *(pytest.param(n, marks=pytest.mark.full) for n in (160, 192, 384, 512))]
)
def test_paper_design(core_for, bits):
    core = core_for(f"brainpool{bits}", design="paper", ops=["mul"])
    step = ladder_of(core.build.compiled, "mul")
    assert core.mul(3).cycles == core.build.compiled.scheduled_cycles("mul") < PAPER[bits]
    assert step.reductions == 13
    assert step.idle_share < 0.05


@pytest.mark.parametrize(
    "bits", [256, *(pytest.param(n, marks=pytest.mark.extended) for n in FAST if n != 256)]
)
def test_fast_design(core_for, bits):
    core = core_for(f"brainpool{bits}", ops=["mul"])
    assert core.mul(3).cycles <= FAST[bits]
    assert ladder_of(core.build.compiled, "mul").reductions == 12


@pytest.mark.parametrize(
    "bits", [256, *(pytest.param(n, marks=pytest.mark.full) for n in (384, 512))]
)
def test_turbo_design(core_for, bits):
    core = core_for(f"brainpool{bits}", design="turbo", ops=["mul"])
    assert core.mul(3).cycles == core.build.compiled.scheduled_cycles("mul") <= TURBO[bits]


@pytest.mark.parametrize(
    ("curve", "budgets"),
    [
        (
            "brainpool256",
            {"mul2": 47_000, "keygen": 10_000, "ecdsa_verify": 36_000}
            | {"ecdsa_sign": 12_000, "ecdsa_sign_blinded": 17_000},
        ),
        ("curve25519", {"xdh": 28_000, "xdh_masked": 29_000}),
    ],
)
@pytest.mark.extended
def test_turbos_other_operations(core_for, curve, budgets):
    counts = core_for(curve, design="turbo").measure_cycles()
    assert {op: counts[op] for op, budget in budgets.items() if counts[op] > budget} == {}


@pytest.mark.parametrize(
    ("curve", "design", "budgets"),
    [
        ("P-256", "fast", {"ecdh": 60_000, "ecdh_compressed": 64_000, "ecdsa_sign": 20_000}),
        pytest.param(
            "secp256k1", "fast", {"ecdh": 60_000, "ecdsa_sign": 20_000}, marks=pytest.mark.extended
        ),
        pytest.param(
            "P-256",
            "turbo",
            {"ecdh": 38_000, "ecdh_compressed": 40_500, "ecdsa_sign": 15_000},
            marks=pytest.mark.full,
        ),
    ],
)
def test_masked_keys_on_an_order_with_a_long_run(core_for, curve, design, budgets):
    counts = core_for(curve, design).measure_cycles([f"{op}_masked" for op in budgets])
    assert {op: counts for op in budgets if counts[f"{op}_masked"] > budgets[op]} == {}


@pytest.mark.parametrize(
    ("curve", "op", "design", "budget"),
    [
        ("P-256", "ecdsa_verify", "fast", 54_897),
        ("P-256", "ecdsa_verify", "turbo", 32_000),
        ("ed25519", "eddsa_verify", "fast", 52_000),
        pytest.param("ed25519", "eddsa_verify", "turbo", 36_000, marks=pytest.mark.full),
    ],
)
def test_verification(core_for, curve, op, design, budget):
    assert core_for(curve, design).measure_cycles([op])[op] <= budget


@pytest.mark.parametrize(
    ("curve", "design", "plain", "masked"),
    [
        ("ed25519", "fast", 15_900, 25_000),
        # Much more, if its binary memory cramps the schedule.
        pytest.param("ed448", "fast", 37_961, 59_000, marks=pytest.mark.extended),
        pytest.param("ed25519", "turbo", 11_500, 19_300, marks=pytest.mark.full),
    ],
)
def test_both_jobs_of_an_eddsa_signature(core_for, curve, design, plain, masked):
    for suffix, budget in ("", plain), ("_masked", masked):
        entries = [f"eddsa_sign{suffix}", f"eddsa_respond{suffix}"]
        assert sum(core_for(curve, design).measure_cycles(entries).values()) <= budget


def test_without_tables_the_cycles_are_near_those_of_release_1():
    with Core(generate("brainpool256", table_words=0)) as core:
        counts = core.measure_cycles(["keygen", "ecdsa_verify"])
    assert counts["keygen"] <= HARDENING * 43_951
    assert counts["ecdsa_verify"] <= HARDENING * 85_209


@pytest.mark.parametrize(
    ("curve", "budgets"),
    [
        (
            "brainpool256",
            {"mul": FAST[256], "mul2": 83_500}
            | {"keygen": 13_000, "ecdsa_verify": 55_000}
            | {"ecdsa_sign": 15_500, "ecdsa_sign_blinded": 22_000},
        ),
        ("curve25519", {"xdh": 38_500, "xdh_masked": 39_000}),
        ("kummer127", {"kummer_mul": 68_976}),
    ],
)
def test_default_image(core_for, curve, budgets):
    core = core_for(curve)
    counts = core.measure_cycles()
    assert counts == {entry: core.build.compiled.scheduled_cycles(entry) for entry in counts}
    assert {op: counts[op] for op, budget in budgets.items() if counts[op] > budget} == {}
