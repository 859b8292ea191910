"""What the core itself refuses and hides. The operands go straight to the bus."""

from dataclasses import replace
from random import Random

import pytest
from hardening.inside import Inside
from rsa.subjects import X, build_for

from coxrower.measure.experiments import of_operation
from coxrower.measure.faults import fault_campaign
from coxrower.measure.leakage import leakage_test
from coxrower.measure.probe import ProbedCore
from coxrower_basegen.operations.job_fields import Request
from coxrower_reference.rsa_keys import key_of, sample_key

RANDOM = Random("blinding").getrandbits(512 + 256)
MULTIPLIERS = (1 << 128) - 1


def operands(entry, key=None, **changes):
    values = (key or sample_key(1024)).private | {"input": X, "random": RANDOM} | changes
    return {name: values[name] for name in build_for().entries[entry].inputs}


def reply(core, entry, key=None, **changes):
    answer = core.ask(Request(entry, list(operands(entry, key, **changes).values())))
    return answer.status(), *answer.outputs


@pytest.mark.parametrize("entry", ["rsa_public", "rsa_private"])
@pytest.mark.parametrize(
    "changes",
    [
        lambda key: {"n": key.n - 1},
        lambda key: {"input": key.n},
        lambda key: {"e": 1},
        lambda key: {"e": key.e + 1},
    ],
)
def test_the_core_refuses_a_bad_public_key_or_input(core, entry, changes):
    assert reply(core, entry, **changes(sample_key(1024))) == ("invalid_input", 0)


def test_the_core_refuses_primes_of_another_modulus(core):
    key, other = sample_key(1024), sample_key(1024, index=1)
    assert reply(core, "rsa_private_65537", replace(key, n=other.n)) == ("invalid_input", 0)


def test_a_modulus_with_a_factor_of_the_radix_is_refused(core):
    factor = core.build.shape.moduli[0][1]
    n = factor * (sample_key(1024).n // factor | 1)
    result = core.run({"op": "rsa_public", "n": n, "e": 3, "input": 2})
    assert (result["status"], result["cycles"] > 0) == ("invalid_input", True)
    assert "small factor" in result["message"]


@pytest.mark.parametrize("name", ["dp", "dq", "qinv"])
def test_a_result_that_is_wrong_modulo_one_prime_is_withheld(core, name):
    """It would give the other prime away."""
    wrong = {name: sample_key(1024).private[name] ^ 2}
    assert reply(core, "rsa_private_65537", **wrong) == ("fault", 0)


def test_no_randomness_spoils_the_result(core):
    """Each half's factor is 0 modulo its prime for one of these."""
    key = sample_key(1024)
    for random in key.p << 128, key.q << 160, (1 << 768) - 1:
        assert reply(core, "rsa_private_65537", random=random) == ("ok", key.root(X))


@pytest.fixture(scope="module")
def inside():
    with ProbedCore(build_for().members[0]) as core:
        yield Inside(core, "rsa_private_65537")


extended = pytest.mark.extended  # a probed core of this shape takes a minute to build


@extended
@pytest.mark.parametrize("random", [RANDOM, RANDOM ^ MULTIPLIERS])
def test_each_exponent_gains_a_multiple_of_its_order(inside, random):
    key, inputs = sample_key(1024), operands(inside.entry, random=random)
    q_times, p_times = divmod(random & MULTIPLIERS, 1 << 64)
    meant = {key.dp - 1 + p_times * (key.p - 1), key.dq - 1 + q_times * (key.q - 1)}
    assert {inside.swapped_scalar(inputs, lane) for lane in inside.lanes} == meant


@extended
def test_the_base_and_the_swaps_change_while_the_exponents_stay(inside):
    jobs = [operands(inside.entry, random=RANDOM ^ noise << 128) for noise in (0, (1 << 640) - 1)]
    for lane in inside.lanes:
        first, second = (inside.swap_bits(job, lane) for job in jobs)
        assert first[0] != second[0] and first[1] != second[1]
        ends = [set(inside.residues(job, lane.end)) for job in (*jobs, jobs[0])]
        assert ends[0] == ends[2] and ends[0].isdisjoint(ends[1])


@extended
def test_a_result_that_is_right_but_for_a_multiple_of_n_is_withheld(inside):
    """Both halves of the check would pass it."""
    key = key_of(*(sample_key(1022).private[name] for name in "pq"))
    inputs = operands(inside.entry, key)
    assert inside.run(inputs).outputs == (key.root(X),)
    places = inside.conversions_to(inputs, key.root(X))[0]
    answer = inside.run(inputs, inside.setting_number(places, key.root(X) + key.n))
    assert (answer.status(), answer.outputs) == ("fault", (0,))


@pytest.mark.full
def test_no_flip_releases_a_wrong_result():
    report = fault_campaign(build_for().members[0], "rsa_private", 200, seed=2, blinded=True)
    assert not report.escapes
    assert report.total.detected > 100


@pytest.mark.full
@pytest.mark.parametrize("blinded", [True, False])
def test_the_exponentiations_leak_only_without_blinding(blinded):
    build = build_for().members[0]
    experiment = of_operation(build, "rsa_private", blinded, {}, seed=1, is_judged_whole=False)
    assert bool(leakage_test(experiment, 30, seed=1).leaking) != blinded
