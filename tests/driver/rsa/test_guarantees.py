"""What the driver promises of every job holds for RSA's, whose inputs are streamed."""

import ctypes
import subprocess
from pathlib import Path

import pytest
from driver.binding import RSA_FIELDS, Output, Piece, pss, shortest, sized
from driver.builds import TOY, build_for
from driver.rsa.samples import DIGEST, KEY, PKCS1, SIGNATURE, in_c, signed
from driver.second_caller import beside, switching

from coxrower_basegen.machine.entries import IDENTIFY_WORDS
from coxrower_basegen.machine.registers import ControlBit, Register, StatusBit
from coxrower_reference import rsa_padding

RANDOM = slice(2 * 32 + 5 * 16, None)  # of the words of rsa_private_65537


def inputs_of_a_start(host):
    """The job is aborted, as only its inputs matter."""
    output = Output(128)
    error = host.call("coxrower_start_rsa_private", ctypes.byref(in_c()), *sized(b"\2", output))
    words = [data for address, data in host.writes if address >= Register.INPUTS]
    assert host.call("coxrower_abort") == "ok"
    return error, words


def test_every_random_word_is_fresh(host):
    first, second = (inputs_of_a_start(host)[1] for _ in range(2))
    assert first[: RANDOM.start] == second[: RANDOM.start]
    assert len({*first[RANDOM], *second[RANDOM]}) == 2 * (16 + 8)
    host.blind("blind_keys")
    assert all(inputs_of_a_start(host)[1][RANDOM])


def test_no_randomness_is_an_error_unless_the_caller_opts_out(host):
    host.draw = lambda size: None
    assert (host.rsa_sign(in_c(), PKCS1, DIGEST)[0], host.jobs) == ("no_randomness", [])
    assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == "ok"
    host.blind("blind_nothing")
    assert inputs_of_a_start(host)[1][RANDOM] == [0] * 24
    assert host.rsa_sign(in_c(), pss("sha256", 1), DIGEST)[0] == "no_randomness"
    unsalted = signed(rsa_padding.pss(KEY.n, "sha256", DIGEST, b""))
    assert host.rsa_sign(in_c(), pss("sha256", 0), DIGEST) == ("ok", unsalted)
    assert not any(host.bus.read_many(range(Register.RESULTS, Register.INPUTS)))


def test_a_started_verification_needs_none_of_its_arguments(host):
    """Nor does another that finds the core busy replace its digest."""
    signature = signed(rsa_padding.pss(KEY.n, "sha256", DIGEST, b"salt"))
    scheme, other = pss("sha256", 4), DIGEST[::-1]
    function = scheme[1].contents.function
    for first, second, verdict in (DIGEST, other, "ok"), (other, DIGEST, "bad_signature"):
        own_hash = type(scheme[1].contents)(function, None, 32, 0)
        digest, start = Output(32, first), "coxrower_start_rsa_pss_verify"
        arguments = (
            ctypes.byref(in_c()),
            ctypes.byref(own_hash),
            scheme[2],
            *sized(digest, signature),
        )
        assert host.call(start, *arguments) == "ok"
        ctypes.memmove(digest, second, 32)
        assert host.call(start, *arguments) == "busy"
        own_hash.function = type(function)()
        assert host.call("coxrower_finish") == verdict


@pytest.mark.parametrize("shares", [True, False], ids=["one coxrower", "a copy"])
def test_a_second_caller_is_busy_from_the_first_access_to_the_last(host, shares):
    other, errors = beside(host, shares), set()
    with switching(host, lambda: errors.add(other.rsa_sign(in_c(), PKCS1, DIGEST)[0])):
        assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == "ok"
    assert (errors, host.bus.read(Register.OWNER)) == ({"busy"}, 0)


def test_busy_leaves_an_input_under_the_output(host):
    def is_spared(function, key, *arguments):
        error = host.call(f"coxrower_rsa_{function}", ctypes.byref(key), *arguments, *sized(own))
        return (error, bytes(own)) == ("busy", b"\x5a" * 128)

    own = Output(128)
    assert host.call("coxrower_start_keygen", *sized(b"\1", running := Output(65))) == "ok"
    assert is_spared("public", in_c(), *sized(own))
    assert is_spared("pkcs1_sign", in_c(), PKCS1[1], own, ctypes.c_size_t(32))
    for name in RSA_FIELDS:
        setattr(key := in_c(), name, Piece(own._as_parameter_, 1))
        assert is_spared("private", key, *sized(b"\2"))
        assert is_spared("pkcs1_sign", key, PKCS1[1], *sized(DIGEST))
    assert host.call("coxrower_finish") == "ok" and any(bytes(running))


@pytest.mark.parametrize(
    "intrusion", [(Register.CONTROL, 1 << ControlBit.ABORT), (Register.INPUTS, 1)], ids=str
)
def test_no_job_starts_on_a_key_that_another_has_disturbed(host, intrusion):
    host.on_write = lambda at, _: at == Register.INPUTS + 96 and host.bus.write(*intrusion)
    assert host.rsa_sign(in_c(), PKCS1, DIGEST)[0] in ("interrupted", "refused")
    assert host.jobs == []


def test_no_verdict_outlives_an_alarm_or_an_abort(host):
    def alarm_after_the_result(address, value):
        is_late = (Register.RESULTS + 31, None) in host.accesses
        return value | (is_late and address == Register.STATUS) << StatusBit.ALARM

    def abort_in_the_result(address, value):
        if address == Register.RESULTS + 31:
            host.bus.write(Register.CONTROL, 1 << ControlBit.ABORT)
        return value

    for host.on_read, error in (
        (alarm_after_the_result, "fault"),
        (abort_in_the_result, "interrupted"),
    ):
        assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == error
        assert host.rsa_power("public", in_c(), 2)[0] == error


def test_no_key_goes_to_a_core_that_has_lost_its_lock(host):
    host.on_read = lambda at, value: value & ~((at == Register.STATUS) << StatusBit.LOCKED)
    assert inputs_of_a_start(host) == ("untrusted", [])


def test_the_sequence_of_addresses_does_not_depend_on_the_secrets(host):
    traces = set()
    for dp in KEY.dp, 1, 0:
        key = in_c(dp=shortest(dp))
        assert host.call("coxrower_abort") == "ok"
        assert (
            host.call(
                "coxrower_start_rsa_private", ctypes.byref(key), *sized(b"\2", out := Output(128))
            )
            == "ok"
        )
        traces.add(tuple(address for address, _ in host.accesses))
        assert host.call("coxrower_abort") == "ok" and not any(bytes(out))
    assert len(traces) == 1


def test_a_timeout_of_your_own_is_not_stretched(host):
    assert host.call("coxrower_abort") == "ok"
    host.state.platform.max_polls = 6
    assert host.rsa_sign(in_c(), PKCS1, DIGEST)[0] == "timeout"
    assert host.jobs == ["rsa_private_65537"]


@pytest.mark.extended
def test_the_default_timeout_is_longer_for_rsa(compile_c):
    source = Path(__file__).with_name("slow_core.c")
    printed = subprocess.check_output([compile_c(build_for(TOY), "-O1", str(source))], text=True)
    assert printed.splitlines() == ["the core stays busy", "ok"]


def test_an_image_cannot_have_a_curves_operations_on_rsas_numbers(host):
    """Their buffers would overflow."""

    def identified(**facts):
        words = {Register.RESULTS + IDENTIFY_WORDS.index(name): v for name, v in facts.items()}
        host.on_read = lambda at, value: words.get(at, value) if host._command == 256 else value
        return host.call("coxrower_identify")

    assert identified(operand_words=128, field_bits=4096) == "ok"
    for wrong in {"entries": 3}, {"order_bits": 8}, {"operand_words": 129}, {"field_bits": 1023}:
        assert identified(**{"operand_words": 128, "field_bits": 4096} | wrong) == "bad_image"
