"""Every operation of the C driver, on the Verilated core, against Sage."""

from contextlib import suppress
from itertools import islice

import pytest
from driver.binding import Output, sized
from driver.builds import LONG_ORDER, TOY, build_for
from driver.job_calls import NoSuchCall, generator, numbers, run_job
from operations.toy_edwards import TOY_EDWARDS

from coxrower import generate
from coxrower_basegen.machine.registers import Register
from coxrower_reference.cases import edge_jobs, random_jobs
from coxrower_reference.expected import expected, operations_of
from coxrower_reference.job_fields import make_job

DIGEST = bytes(range(32))


def without_messages(result):
    if "results" in result:
        return result | {"results": [without_messages(lane) for lane in result["results"]]}
    return {name: value for name, value in result.items() if name != "message"}


def assert_like_sage(host, curve, jobs):
    called = 0
    for job in jobs:
        with suppress(NoSuchCall):
            assert run_job(host, curve, job) == without_messages(expected(curve, job)), job
            called += 1
    assert called > len(jobs) / 2


@pytest.mark.parametrize("op", operations_of(TOY))
@pytest.mark.parametrize("curve", [TOY, LONG_ORDER], ids=["toy", "long-order"])
def test_edge_cases(host_for, curve, op):
    assert_like_sage(host_for(build_for(curve)), curve, edge_jobs(curve, op))


@pytest.mark.parametrize("op", operations_of(TOY_EDWARDS))
def test_edge_cases_of_eddsa(host_for, op):
    assert_like_sage(host_for(build_for(TOY_EDWARDS)), TOY_EDWARDS, edge_jobs(TOY_EDWARDS, op))


@pytest.mark.parametrize("blinding", ["blind_all", "blind_nothing"])
@pytest.mark.parametrize(
    "name",
    [
        "P-256",
        "curve25519",
        "ed25519",
        "kummer127",
        "B-163",
        *(
            pytest.param(name, marks=pytest.mark.full)
            for name in ("secp224k1", "P-521", "curve448", "ed448", "K-571", "c2onb191v4")
        ),
    ],
)
def test_operands_of_many_words(host_for, name, blinding):
    build = build_for(name)
    host = host_for(build)
    host.blind(blinding)
    host.blocks = blinding == "blind_all"
    for op in operations_of(build.curve):
        assert_like_sage(host, build.curve, list(islice(random_jobs(build.curve, op, 1), 2)))


@pytest.mark.full
@pytest.mark.parametrize("name", ["P-256", "P-521", "curve25519", "ed25519", "ed448", "kummer127"])
def test_edge_cases_of_many_words(host_for, name):
    build = build_for(name)
    host = host_for(build)
    for op in operations_of(build.curve):
        assert_like_sage(host, build.curve, edge_jobs(build.curve, op))


def test_a_scalar_may_have_leading_zeros_but_nothing_else_beyond_the_operand(host):
    padding = bytes(4 * host.image.operand_words)
    error, public = host.keygen(b"\7")
    assert error == "ok"
    assert host.keygen(padding + b"\7") == ("ok", public)
    assert host.keygen(b"\1" + padding[1:] + b"\7")[0] == "invalid_input"


def test_mul2_runs_one_lane_when_the_other_cannot_be_written(host):
    good = (b"\7", generator(TOY))
    product = host.mul(*good)
    for bad, error in (
        ((b"\1" * 99, good[1]), "invalid_input"),
        ((b"\7", good[1][:-1]), "invalid_input"),
        ((b"\7", b"\0"), "invalid_point"),
        ((None, good[1]), "bad_argument"),
    ):
        refusal = (error, bytes(host.image.point_size))
        assert host.mul2([bad, good]) == [refusal, product]
        assert host.mul2([good, bad]) == [product, refusal]


def test_an_output_may_be_an_input(host):
    point = Output(host.image.point_size, generator(TOY))
    assert host.call("coxrower_mul", *sized(b"\7", point, point)) == "ok"
    assert bytes(point) == host.mul(b"\7", generator(TOY))[1]


def test_drawn_keys_and_nonces_make_signatures_that_sage_accepts(host):
    error, d, public = host.draw_key()
    assert error == "ok"
    x, y = numbers(public[1:], 2)
    assert expected(TOY, make_job("keygen", d=int.from_bytes(d))) == {
        "status": "ok",
        "x": x,
        "y": y,
    }
    signatures = {host.sign(d, DIGEST)[1] for _ in range(4)}
    assert len(signatures) == 4
    for signature in signatures:
        r, s = numbers(signature, 2)
        job = make_job("ecdsa_verify", x=x, y=y, digest=DIGEST, r=r, s=s)
        assert expected(TOY, job)["valid"]
        assert host.verify(public, DIGEST, signature) == "ok"
        assert host.verify(public, DIGEST[::-1], signature) == "bad_signature"


def test_a_draw_is_cut_to_the_order_s_bits_and_repeated_rather_than_reduced(host):
    host.blind("blind_nothing")
    largest = (TOY.order - 1).to_bytes(3)
    draws = [bytes(3), TOY.order.to_bytes(3), b"\xff" * 3, bytes([largest[0] | 0xF0]) + largest[1:]]
    source = iter(draws * 2)
    host.draw = lambda size: next(source)
    assert host.draw_key()[:2] == ("ok", largest)
    assert host.sign(b"\7", DIGEST) == host.sign_with_nonce(b"\7", largest, DIGEST)
    assert next(source, None) is None


def test_the_cycle_count_is_the_core_s(host):
    assert host.keygen(b"\7")[0] == "ok"
    assert host.state.cycles == host.bus.read(Register.CYCLES) > 0


@pytest.mark.extended
def test_the_pairing(host_for):
    build = generate("bn254", design="turbo", ops="pairing")
    host, jobs = host_for(build), edge_jobs(build.curve, "pairing")
    assert_like_sage(host, build.curve, [jobs[0], *jobs[3:5], jobs[7]])
    assert run_job(host, build.curve, jobs[4] | {"check_subgroup": False})["status"] == "ok"
    assert host.pairing(generator(build.curve), bytes(127), True)[0] == "bad_argument"


@pytest.mark.parametrize("ops", [None, "mul"], ids=["alone", "beside mul"])
def test_a_formula(host_for, ops):
    def formula(f, _):
        a, b = f.number("a", 20), f.number("b", 20)
        f.report("invalid_input", a < b)
        f.report("fault", b.is_zero(), lane=1)
        f.output("difference", a - b)
        f.output("or", a | b)

    def call(*inputs, size=8):
        return host.compute("formula", [b"".join(each.to_bytes(4) for each in inputs)], size)

    curve = TOY if ops else "P-256"  # whose numbers are longer than the formula's
    host = host_for(generate(curve, design="paper", rowers=2, width=16, ops=ops, formula=formula))
    assert call(0x10006, 3) == ("ok", bytes.fromhex("00010003 00010007"))
    assert [call(1, 2)[0], call(1, 0)[0]] == ["invalid_input", "fault"]
    assert call(1 << 20 | 3, 1)[0] == call(1 << 31, 1 << 20)[0] == "invalid_input"
    for size in 0, 4, 7, 12, 516:
        assert call(2, 1, size=size)[0] == "bad_argument"
    for count in 0, 1, 3, 257:
        assert call(*[1] * count)[0] == "bad_argument"
