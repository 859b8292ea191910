"""RSA's calls: their results, and what they refuse."""

import ctypes
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pytest
from driver.binding import (
    ANY_SALT,
    RSA_FIELDS,
    Host,
    Output,
    Piece,
    RsaKey,
    hash_callback,
    pkcs1,
    pss,
    shortest,
    sized,
)
from driver.builds import TOY, build_for, rsa_build
from driver.job_calls import NoSuchCall, run_job
from driver.rsa.samples import DIGEST, KEY, PKCS1, SIGNATURE, in_c, signed

from coxrower_basegen.curves import RsaSize
from coxrower_reference import rsa_padding
from coxrower_reference.cases import edge_jobs, random_jobs
from coxrower_reference.expected import expected, operations_of
from coxrower_reference.rsa_keys import sample_key

SIZE = RsaSize(1024)
full = pytest.mark.full


def assert_like_sage(host, size, jobs):
    """A job has one status for a refusal, where C tells the causes apart."""
    called = 0
    for job in jobs:
        with suppress(NoSuchCall):
            found, wanted = run_job(host, size, job), expected(size, job)
            if wanted["status"] == "ok":
                assert found == wanted, job
            else:
                assert found["status"] != "ok" or found.get("valid") is False, job
            called += 1
    assert called > len(jobs) / 2


@full
@pytest.mark.parametrize(
    "op",
    [
        "rsa_private",
        *(
            pytest.param(op, marks=pytest.mark.extended)
            for op in ("rsa_public", "rsa_sign", "rsa_verify")
        ),
    ],
)
def test_edge_cases(host, op):
    assert_like_sage(host, SIZE, edge_jobs(SIZE, op))


@pytest.mark.parametrize("op", operations_of(SIZE))
def test_every_operation_without_blocking(host, op):
    host.blocks = False
    assert_like_sage(host, SIZE, list(islice(random_jobs(SIZE, op, 1), 1)))


def test_a_signature_of_each_kind(host):
    assert host.rsa_sign(in_c(), PKCS1, DIGEST) == ("ok", SIGNATURE)
    error, signature = host.rsa_sign(in_c(), pss("sha256", 32), DIGEST)
    salt = rsa_padding.salt_in(
        KEY.n, "sha256", DIGEST, pow(int.from_bytes(signature), KEY.e, KEY.n)
    )
    assert (error, len(salt)) == ("ok", 32) and len(set(salt)) > 16
    assert signature == signed(rsa_padding.pss(KEY.n, "sha256", DIGEST, salt))


@pytest.mark.extended
def test_leading_zeros_and_an_unbalanced_key(host):
    key = sample_key(1024, p_bits=700)
    padded = RsaKey(**{name: bytes(600) + shortest(value) for name, value in key.private.items()})
    assert host.rsa_power("private", padded, bytes(600) + b"\2") == ("ok", signed(b"\2", key))
    assert host.jobs == ["rsa_private_unbalanced"]
    assert host.library.coxrower_rsa_size(ctypes.byref(padded)) == 128


@pytest.mark.parametrize(("e", "entry"), [(65537, "rsa_public_65537"), (65539, "rsa_public")])
def test_the_usual_exponent_has_its_own_entry(host, e, entry):
    assert host.rsa_power("public", RsaKey(n=KEY.n, e=e), 2) == (
        "ok",
        pow(2, e, KEY.n).to_bytes(128),
    )
    assert host.jobs == [entry]


def test_the_selected_curve_neither_matters_nor_changes(host):
    for curve in 1, 0:
        assert host.call("coxrower_select", curve) == "ok"
        assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == "ok"
        assert (host.state.curve, host.image.field_bits) == (curve, [256, 1024][curve])
    assert host.keygen(b"\1") == ("ok", rsa_build("P-256").curve.encoded_generator)


def test_a_digest_info_of_your_own(host):
    for size in 1, 96:
        signature = signed(b"\1" + b"\xff" * (125 - size) + b"\0" + b"i" * size)
        assert host.rsa_verify(in_c(), pkcs1("info"), b"i" * size, signature) == "ok"
        assert host.rsa_verify(in_c(), pkcs1("info"), b"j" * size, signature) == "bad_signature"


def test_every_byte_of_an_encoding_counts(host):
    """The last is that of an encoding whose padding is cut short, with other bytes after it."""
    plain = rsa_padding.pkcs1(KEY.n, "sha256", DIGEST)
    salted = rsa_padding.pss(KEY.n, "sha256", DIGEST, b"salt")
    for scheme, good in (PKCS1, plain), (pss("sha256", ANY_SALT), salted):
        assert host.rsa_verify(in_c(), scheme, DIGEST, signed(good)) == "ok"
        for place in 0, 1, 2, 76, 77, 90, 91, 94, 95, 126, 127:
            wrong = good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :]
            assert host.rsa_verify(in_c(), scheme, DIGEST, signed(wrong)) == "bad_signature", place
    short = (plain[:10] + plain[76:]).ljust(128, b"?")
    assert host.rsa_verify(in_c(), PKCS1, DIGEST, signed(short)) == "bad_signature"


def test_a_block_of_zeros_holds_no_salt(host):
    """Unmasked, it lacks the 1 at which a search for the salt would stop."""
    good = rsa_padding.pss(KEY.n, "sha256", DIGEST, b"")
    zeros = good[:94] + bytes([good[94] ^ 1]) + good[95:]
    verdicts = [
        host.rsa_verify(in_c(), pss("sha256", ANY_SALT), DIGEST, signed(each))
        for each in (good, zeros)
    ]
    assert verdicts == ["ok", "bad_signature"]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"n": KEY.n >> 1 | 1}, "invalid_input"),
        ({"n": bytes(128)}, "invalid_input"),
        ({"n": KEY.n << 1 | 1}, "unsupported"),
        ({"n": b"\1" * 513}, "unsupported"),
        ({"e": 1 << 32 | KEY.e}, "invalid_input"),
    ],
)
def test_a_key_beyond_the_limits_never_reaches_the_core(host, changes, error):
    key = in_c(**changes)
    for call in (
        lambda: host.rsa_power("public", key, 2)[0],
        lambda: host.rsa_power("private", key, 2)[0],
        lambda: host.rsa_sign(key, PKCS1, DIGEST)[0],
        lambda: host.rsa_verify(key, PKCS1, DIGEST, SIGNATURE),
    ):
        assert (call(), host.accesses) == (error, [])


@pytest.mark.parametrize("name", RSA_FIELDS[2:])
def test_no_secret_is_cut_short(host, name):
    key = in_c(**{name: KEY.private[name] | 1 << 1024})
    assert (host.rsa_power("private", key, 2)[0], host.accesses) == ("unsupported", [])


def test_nor_is_an_input(host):
    assert (host.rsa_power("public", in_c(), 1 << 1024 | 2)[0], host.accesses) == (
        "invalid_input",
        [],
    )


def test_what_the_core_refuses(host):
    for changes in {"n": KEY.n - 1}, {"e": 1}, {"e": 4}:
        assert host.rsa_power("public", in_c(**changes), 2)[0] == "invalid_input"
    assert host.rsa_verify(in_c(e=1), PKCS1, DIGEST, SIGNATURE) == "invalid_input"
    assert host.rsa_power("public", in_c(), KEY.n)[0] == "invalid_input"
    assert host.rsa_sign(in_c(dp=KEY.dp ^ 2), PKCS1, DIGEST)[0] == "fault"


@full
def test_what_the_core_refuses_of_a_private_key(host):
    assert host.rsa_power("private", in_c(), KEY.n)[0] == "invalid_input"
    assert host.rsa_power("private", in_c(replace(KEY, q=KEY.q + 2)), 2)[0] == "invalid_input"
    for name in "dq", "qinv":
        assert host.rsa_power("private", in_c(**{name: KEY.private[name] ^ 2}), 2)[0] == "fault"


def test_a_signature_that_cannot_be_one_needs_no_job(host):
    for wrong in None, b"", SIGNATURE[1:], b"\0" + SIGNATURE, shortest(KEY.n), b"\xff" * 128:
        assert (host.rsa_verify(in_c(), PKCS1, DIGEST, wrong), host.accesses) == (
            "bad_signature",
            [],
        )
    for salt_size in 95, ANY_SALT - 1:
        verdict = host.rsa_verify(in_c(), pss("sha256", salt_size), DIGEST, SIGNATURE)
        assert (verdict, host.accesses) == ("bad_signature", [])


def test_bad_arguments(host):
    def refused(error):
        return (error, host.accesses) == ("bad_argument", [])

    key, long_hash = in_c(), hash_callback("shake_256", 65)
    no_function = hash_callback("sha256")
    no_function.contents.function = type(no_function.contents.function)()
    for scheme, digest in (
        *((PKCS1, each) for each in (None, DIGEST[1:], DIGEST + b"\0")),
        *((("pkcs1", unknown), DIGEST) for unknown in (0, 11)),
        *((pkcs1("info"), each) for each in (b"", bytes(97))),
        (pss("sha256", 0), DIGEST[1:]),
        *((("pss", each, ctypes.c_size_t(0)), DIGEST) for each in (None, no_function)),
        (("pss", long_hash, ctypes.c_size_t(0)), bytes(65)),
    ):
        assert refused(host.rsa_sign(key, scheme, digest)[0])
        assert refused(host.rsa_verify(key, scheme, digest, SIGNATURE))
    for salt_size in 95, ANY_SALT:
        assert refused(host.rsa_sign(key, pss("sha256", salt_size), DIGEST)[0])
    for name in RSA_FIELDS:
        setattr(lacking := in_c(), name, Piece(None, 1))
        assert refused(host.rsa_power("private", lacking, 2)[0])
    given = ctypes.byref(key)
    for arguments in (
        (None, b"\2", 128),
        (given, None, 128),
        (given, b"\2", 127),
        (given, b"\2", 129),
    ):
        output = Output(arguments[2])
        assert refused(host.call("coxrower_rsa_public", arguments[0], *sized(arguments[1], output)))
        assert not any(bytes(output))
    assert refused(
        host.call("coxrower_rsa_pkcs1_sign", given, PKCS1[1], *sized(DIGEST, Output(129)))
    )
    nowhere = None, ctypes.c_size_t(128)
    assert refused(
        host.call("coxrower_rsa_pkcs1_verify", given, PKCS1[1], *sized(DIGEST), *nowhere)
    )


def test_a_hash_that_fails_at_any_call(host):
    signature = signed(rsa_padding.pss(KEY.n, "sha256", DIGEST, b""))
    for calls in range(4):
        assert host.rsa_sign(in_c(), pss("sha256", 0, calls=calls), DIGEST)[0] == "hash_failed"
        assert host.jobs == []
    verdicts = [
        host.rsa_verify(in_c(), pss("sha256", 0, calls=n), DIGEST, signature) for n in range(8)
    ]
    assert verdicts == ["hash_failed"] * 7 + ["ok"]


def test_an_output_may_be_the_input(host):
    both = Output(128, SIGNATURE)
    assert host.call("coxrower_rsa_public", ctypes.byref(in_c()), *sized(both, both)) == "ok"
    assert bytes(both) == rsa_padding.pkcs1(KEY.n, "sha256", DIGEST)


def test_an_image_without_rsa(library, bus_for, host):
    plain = Host(library, bus_for(build_for(TOY)))
    assert plain.init() == plain.load(build_for(TOY).image.to_bytes()) == "ok"
    assert (plain.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE), plain.accesses) == (
        "unsupported",
        [],
    )
    most = [
        host.library.coxrower_rsa_most_bits(each)
        for each in (ctypes.byref(plain.state), ctypes.byref(host.state), None)
    ]
    assert most == [0, 1024, 0]
