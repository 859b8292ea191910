"""RSA on the simulated core, against Sage, and within its budgets of cycles."""

import json
from pathlib import Path

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, outputs, some_jobs
from rsa.subjects import X, build_for, private_job, public_job

from coxrower import Core, generate
from coxrower.host.core_pool import CorePool
from coxrower.measure.image_cosim import cosimulate_image
from coxrower.rtl import shipped
from coxrower_basegen.curves import RsaSize
from coxrower_basegen.validate.model.core import check_run
from coxrower_reference.cases import edge_jobs
from coxrower_reference.rsa_keys import sample_key

PERFORMANCE = (Path(__file__).parents[2] / "docs" / "performance.md").read_text()


@pytest.mark.parametrize("op", ["rsa_public", "rsa_verify"])
def test_the_public_operation(core, op):
    assert_edges_like_sage(core, [op], count=3)


@pytest.mark.parametrize("op", ["rsa_private", "rsa_sign"])
def test_the_private_operation(core, op):
    """Blinded by default, and once plain."""
    jobs = [job for job in edge_jobs(core.curve, op) if "random" not in job]
    assert_like_sage(core, [*jobs, jobs[0] | {"random": False}])


def test_a_key_of_unbalanced_primes(core):
    key = sample_key(1024, p_bits=400)
    assert outputs(core, **private_job(key)) == {"output": hex(key.root(X))}


def test_a_fresh_salt_each_time(core):
    key, fields = sample_key(1024), {"hash": "SHA-256", "digest": bytes(32), "padding": "PSS"}
    first, second = (outputs(core, "rsa_sign", **key.private, **fields) for _ in range(2))
    assert first != second
    assert outputs(core, "rsa_verify", **key.public, **fields, **first) == {"valid": True}


def test_the_cycles_are_those_of_the_manual(core):
    for job in public_job(), private_job():
        assert f" {core.run(job)['cycles']:,} " in PERFORMANCE


def test_the_model_takes_the_same_inputs(core):
    run = check_run(core.build.members[0], "rsa_public_65537", [sample_key(1024).n, X])
    assert run.cycles == core.run(public_job())["cycles"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "most_private"),
    [pytest.param("fast", 700_000, marks=pytest.mark.extended), ("turbo", 450_000)],
)
def test_the_budgets_of_2048_bits(design, most_private):
    key = sample_key(2048)
    with Core(generate("RSA-2048", design=design)) as core:
        public, private = core.run(public_job(key)), core.run(private_job(key))
    assert (public["output"], private["output"]) == (hex(pow(X, key.e, key.n)), hex(key.root(X)))
    assert public["cycles"] <= 40_000
    assert private["cycles"] <= most_private


@pytest.mark.full
@pytest.mark.parametrize("design", ["fast", "turbo"])
def test_each_length_runs_on_the_smallest_size_that_takes_it(design):
    sizes = {  # by the bits of n and of p
        (1025, 0): "RSA-2048",
        (1024, 513): "RSA-2048",
        (2047, 0): "RSA-2048",
        (2049, 0): "RSA-3072",
        (3073, 0): "RSA-4096",
        (4096, 0): "RSA-4096",
        (4096, 2304): "RSA-4096-unbalanced",
        (2400, 96): "RSA-4096-unbalanced",
    }
    members = {member.curve.name: member for member in build_for(4096, design).members}
    with Core(build_for(4096, design)) as core:
        for (bits, p_bits), name in sizes.items():
            key = sample_key(bits, p_bits=p_bits)
            result, member = core.run(private_job(key)), members[name]
            assert result["output"] == hex(key.root(X))
            assert result["cycles"] in map(member.compiled.scheduled_cycles, member.job_entries)
            back = core.run(public_job(key, input=result["output"]))
            assert back["output"] == hex(X)
            assert back["cycles"] <= 120_000
        refused = core.run(private_job(sample_key(4096, p_bits=2305)))
    assert "one of p and q has 2,305 bits" in refused["message"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("curves", "options"),
    [
        (None, {"design": "turbo"}),
        (None, {"design": "small", "rowers": 4}),
        ("P-384", {"ops": "ecdsa_verify,rsa"}),
    ],
)
def test_other_cores(curves, options, request):
    build = generate(curves, rsa=1024, **options)
    assert (build.shape in shipped.SHAPES) == (options.get("design") != "small")
    if build.shape not in shipped.SHAPES:
        request.getfixturevalue("needs_bsc")
    with Core(build) as core:
        report = cosimulate_image(CorePool(core), 1, 1, json.dumps)
    assert report.ok, report.mismatches[0]


@pytest.mark.full
@pytest.mark.parametrize("bits", [1088, 1536, 2112, 3072, 3584])
def test_other_sizes(bits):
    with Core(generate(RsaSize(bits))) as core:
        assert_edges_like_sage(core, ["rsa_verify"], count=1)
        assert_like_sage(core, some_jobs(core.curve, "rsa_sign", 2))
