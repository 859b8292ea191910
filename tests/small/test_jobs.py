"""Multiplexed Rowers compute what Sage does, at each curve's own speed."""

from functools import partial

import pytest
from hardening.subjects import SMALL_CURVE, WIDE_MONTGOMERY
from operations.checks import assert_edges_like_sage, assert_like_sage, some_jobs, uses_comb
from operations.test_wycheproof import SAMPLE_SIZES
from operations.toy_edwards import TOY_EDWARDS
from small.subjects import EXTENDED, ROWERS, farthest_moduli, toy_build, two_curves

from coxrower import Core, generate, tools
from coxrower.custom import compile_formula
from coxrower.formula import Field, invert
from coxrower.host.jobs import read_job
from coxrower_basegen.support import sagemath
from coxrower_basegen.validate.model import check_run
from coxrower_reference.expected import expected
from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors


@pytest.mark.parametrize("rowers", ROWERS)
@pytest.mark.parametrize("table_words", [None, 768])
def test_every_operation_in_the_cycles_of_its_schedule(rowers, table_words):
    with Core(toy_build(rowers, table_words=table_words)) as core:
        assert_edges_like_sage(core, ["keygen", "ecdsa_sign"] if table_words else core.ops, 2)
        assert uses_comb(core)["keygen"] == bool(table_words)


@pytest.mark.parametrize("curve", [WIDE_MONTGOMERY, TOY_EDWARDS], ids=["montgomery", "edwards"])
def test_the_other_kinds_of_curve(curve):
    with Core(generate(curve, design="small")) as core:
        for op in core.ops:
            assert_like_sage(core, some_jobs(core.curve, op, 3))


@pytest.mark.parametrize("rowers", [1, 2, 4])
def test_the_model_counts_the_same_cycles(rowers):
    build = toy_build(rowers, ops="mul")
    request = read_job(build, some_jobs(SMALL_CURVE, "mul", 1)[0])
    run = check_run(build, request.entry, request.inputs)
    assert (run.outcome, run.cycles) == (0, build.compiled.scheduled_cycles(request.entry))


def quotient_modulo(prime, **options):
    def formula(f, _):
        x, y = f.element("x", Field(prime)), f.element("y", Field(prime))
        f.output("quotient", x * x * invert(y))
        f.output("same", x.equals(y))

    return compile_formula(formula, design="small", **options)


def assert_divides(core, custom, prime):
    core.load(custom.build)
    x, y = prime * 2 // 3, prime // 7
    assert custom.run(core, {"x": x, "y": y}).outputs == (x * x * pow(y, -1, prime) % prime, 0)
    assert custom.run(core, {"x": x, "y": x}).outputs == (x, 1)


def prime_for(moduli):
    return int(sagemath.ZZ(1 << 33 * moduli - 12).next_prime(proof=False))


@pytest.mark.parametrize("rowers", ROWERS)
def test_one_core_takes_every_number_of_moduli(rowers):
    """Beyond 13 turns, an extension's first results land while it still broadcasts."""
    with Core(toy_build(rowers, ops="add")) as core:
        for count in range(2 * rowers, 17, rowers):
            custom = quotient_modulo(prime := prime_for(count), rowers=rowers)
            assert (custom.build.shape.channels, custom.build.shape.rowers) == (count, rowers)
            assert_divides(core, custom, prime)


def test_moduli_of_ones_own_need_no_bsc(monkeypatch):
    find, moduli = tools.find, farthest_moduli(16)
    monkeypatch.setattr(tools, "find", lambda name: None if name == "bsc" else find(name))
    monkeypatch.setattr("coxrower.rtl.compiled_verilog", None)
    custom = quotient_modulo(prime := prime_for(16), moduli=moduli)
    assert custom.build.shape.moduli == moduli
    with Core(custom.build) as core:
        assert_divides(core, custom, prime)


@pytest.mark.full
def test_a_prime_beyond_the_shipped_core(needs_bsc):
    custom = quotient_modulo(prime := prime_for(32), rowers=2)
    assert str(custom.build.shape) == "small-2x33-most32"
    with Core(custom.build) as core:
        assert_divides(core, custom, prime)


@pytest.mark.extended
@pytest.mark.parametrize(
    ("sim", "rowers", "locked"),
    [("verilator", 1, False), ("verilator", 2, True), ("bluesim", 2, True)],
)
def test_curves_of_two_lengths_take_turns(request, sim, rowers, locked):
    if sim == "bluesim":
        request.getfixturevalue("needs_bsc")
    build = two_curves(rowers, locked=locked, table_words=256)
    short, long = build.members
    assert short.shape.channels < long.shape.channels == build.capacity.moduli
    with Core(build, sim) as core:
        for member in long, short, long:
            job = {"op": "keygen", "d": 0x5EED, "random": False}
            result = dict(core.run(job | {"curve": member.curve.name}))
            assert result.pop("cycles") == member.compiled.scheduled_cycles("keygen")
            assert result == expected(member.curve, job)


@pytest.mark.extended
def test_a_key_in_a_slot_signs():
    with Core(toy_build(ops="keygen ecdsa_sign ecdsa_verify", key_slots=1)) as core:
        public = core.run({"op": "key_generate", "slot": 0, "use": "sign"})["public"]
        signed = core.run({"op": "ecdsa_sign", "slot": 0, "digest": "abcd"})
        job = {"op": "ecdsa_verify", "public": public, "digest": "abcd"}
        assert expected(SMALL_CURVE, job | {"r": signed["r"], "s": signed["s"]})["valid"]


@pytest.mark.parametrize(
    ("rowers", "budget"), [(1, 560_000), pytest.param(4, 150_000, marks=EXTENDED)]
)
def test_the_cycles_of_a_multiplication(core_for, rowers, budget):
    core = core_for("brainpool256", "small", ops=["mul"], rowers=rowers)
    assert core.mul(3).cycles == core.build.compiled.scheduled_cycles("mul") <= budget


@pytest.mark.full
@pytest.mark.parametrize("rowers", [1, 4])
def test_bluesim_agrees_at_256_bits(core_for, needs_bsc, rowers):
    core = core_for("P-256", "small", "bluesim", rowers=rowers)
    for op in core.ops:
        assert_like_sage(core, some_jobs(core.curve, op, 2))


@pytest.mark.full
@pytest.mark.parametrize("name", SAMPLE_SIZES)
def test_a_sample_of_each_wycheproof_file(core_for, test_data, name):
    [file] = read_vectors(test_data / "vectors" / "wycheproof" / name).sets
    report = check_vectors(
        file, partial(map, core_for(file.curve.name, "small").run), 2 * SAMPLE_SIZES[name]
    )
    assert report.ok, "\n".join(map(str, report.failed[:5]))
