"""The reader of NIST's CAVP files, with Sage in the core's place."""

import hashlib
from functools import partial

import pytest

from coxrower.curves import load_curve
from coxrower.errors import InputError
from coxrower_basegen.curves.unsupported import why_unsupported
from coxrower_reference.expected import expected
from coxrower_reference.operations.ecdsa_verify import signed
from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors

CURVE = load_curve("P-256")
KEY = f"Qx = {CURVE.gx:x}\nQy = {CURVE.gy:x}\n"
PAIR = f"d = 1\n{KEY}"


def signature(hash_name="sha256", nonce=""):
    made = signed(CURVE, 1, 5, hashlib.new(hash_name, b"\xab").digest())
    keys = f"{PAIR}{nonce}" if nonce else KEY
    return f"Msg = ab\n{keys}R = {made['r'][2:]}\nS = {made['s'][2:]}\n"


def agreement(factor):
    """With d = 1, the shared point is the cofactor times the peer's."""
    curve = load_curve("K-163")
    point = "{0}x = 0000{1:x}\n{0}y = {2:x}\n".format
    shared = expected(curve, {"op": "mul", "k": factor})["x"][2:]
    peer, own = (point(name, *curve.generator) for name in ("QCAVS", "QIUT"))
    return f"COUNT = 0\n{peer}dIUT = 1\n{own}ZIUT = {shared}"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", name="vectors.rsp"):
        (tmp_path / name).write_text(text, encoding)
        return read_vectors(tmp_path / name)

    return read


def outcome(file):
    """The operation, how many cases passed, and which failed."""
    [vectors] = file.sets
    report = check_vectors(vectors, partial(map, partial(expected, vectors.curve)))
    return vectors.op, report.passed, [failure.tc_id for failure in report.failed]


@pytest.mark.parametrize(
    ("op", "heading", "right", "wrong"),
    [
        ("keygen", "[P-256]\n[B.4.2 Testing Candidates]\nN = 2", PAIR, f"d = 2\n{KEY}"),
        ("check_key", "[P-256]", f"{KEY}Result = P (0 )", f"{KEY}Result = F (2 - Not on curve)"),
        ("check_key", "[P-256]", "Qx = 1\nQy = 1\nResult = F", "Qx = 1\nQy = 1\nResult = P"),
        ("ecdsa_verify", "[P-256,SHA-256]", signature(), signature("sha1")),
        ("ecdsa_verify", "[P-256]", signature("sha1"), signature()),
        ("ecdsa_verify", "[P-256]", f"{signature()}Result = F", f"{signature('sha1')}Result = F"),
        ("ecdsa_verify", "[P-256,SHA-512256]", signature("sha512_256"), signature("sha512")),
        ("ecdh", "[K-163]", agreement(2), agreement(1)),
        ("ecdsa_sign", "[P-256,SHA-256]", signature(nonce="k = 5\n"), signature(nonce="k = 6\n")),
    ],
    ids=[
        "KeyPair",
        "PKV",
        "PKV-off-curve",
        "SigGen",
        "SHA-1",
        "SigVer",
        "SHA-512/256",
        "CDH",
        "SigGen-with-nonces",
    ],
)
def test_a_right_case_passes_and_a_wrong_one_fails(read, op, heading, right, wrong):
    assert outcome(read(f"# a comment\n{heading}\n\n{right}\n\n{wrong}\n")) == (op, 1, [2])


def test_a_coordinate_is_not_cut_to_size(read):
    text = f"[P-256]\nQx = 1{CURVE.gx:064x}\nQy = {CURVE.gy:x}\nResult = F (1 - out of range)"
    assert outcome(read(text)) == ("check_key", 1, [])


def test_each_curve_is_a_set_and_binary_ones_are_counted(read):
    file = read("".join(f"[{name}]\n{PAIR}" for name in ("P-256", "sect113r1", "P-192", "P-256")))
    assert [(each.curve.bits, len(each.cases)) for each in file.sets] == [(256, 2), (192, 1)]
    assert file.unsupported == {why_unsupported("sect113r1"): 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(read, encoding):
    text = f" [ p-256 , sha-256 ] \n{signature().upper().replace(' = ', '=')}result = p"
    assert outcome(read(text.replace("\n", " \r\n"), encoding)) == ("ecdsa_verify", 1, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no test cases"),
        (PAIR, "line 1: 'd = 1' is neither"),
        (f"[P-256]\n{PAIR}abcd", "line 5: 'abcd' is neither"),
        ("[ENCRYPT]\nKEY = 00", "line 2: the fields 'key' are not those of ECDSA"),
        (f"[P-256]\n{signature()}Result = F\n{signature()}", "line 8: .* but the first case has"),
        (f"[P-257]\n{PAIR}", "line 2: the curve 'P-257' is not in the catalogue"),
        (f"[curve25519]\n{PAIR}", "keygen is not an operation of curve25519"),
        (f"[sect113r1]\n{PAIR}", "none of its cases can run: this binary curve"),
        (f"[P-256,MD5]\n{signature()}", "the hash must be one of .*'MD5'"),
        (f"[P-256]\nd = xy\n{KEY}", "line 2: d is not"),
        (f"[P-256]\nd = -1\n{KEY}", "line 2: d is negative"),
        (f"[P-256]\n{KEY}Result = Perhaps", "Result must begin with P or F"),
        ("[K-163]\nCOUNT = 0\nQCAVSx = 1\nQCAVSy = 1", "CDH primitive with its answers"),
        ("\n" * 200_001, "the limit is 200,000"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_malformed_file_gets_one_line(read, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(text)
    assert "\n" not in str(error.value)


def test_a_request_is_refused(read):
    with pytest.raises(InputError, match="no answers"):
        read(f"[P-256]\n{signature('sha1')}", name="SigVer.req")
