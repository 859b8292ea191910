"""The Wycheproof reader and its verdicts, with Sage in the core's place."""

import hashlib
import json
from functools import partial

import pytest
from asn1crypto import algos, keys

from coxrower.curves import load_curve
from coxrower.errors import InputError
from coxrower_reference.expected import expected
from coxrower_reference.operations.ecdsa_verify import signed
from coxrower_reference.sample_points import sec1
from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors
from coxrower_reference.vectors.wycheproof import ASN1_ENCODING, CURVE_PARAMETERS

CURVE = load_curve("P-256")
POINT = sec1(CURVE, CURVE.generator)
SHARED = POINT[1:33].hex()
ECDH = {"type": "EcdhEcpointTest", "curve": "secp256r1"}
SIGNED = signed(CURVE, 1, 5, hashlib.sha256(b"").digest())
R, S = int(SIGNED["r"], 16), int(SIGNED["s"], 16)
SIGNER = {"curve": "secp256r1", "wx": POINT[1:33].hex(), "wy": POINT[33:].hex()}


def ecdh_case(result, public=POINT):
    return {"result": result, "private": "01", "public": public.hex(), "shared": SHARED}


def document(group, *tests):
    numbered = [{"tcId": number} | test for number, test in enumerate(tests, 1)]
    return json.dumps({"testGroups": [group | {"tests": numbered}]})


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "vectors.json").write_text(text, encoding)
        [vectors] = read_vectors(tmp_path / "vectors.json").sets
        return vectors

    return read


def check_with_sage(file, **options):
    return check_vectors(file, partial(map, partial(expected, file.curve)), **options)


@pytest.mark.parametrize(
    ("answer", "failing"),
    [
        ({"status": "ok", "shared": SHARED}, [3]),
        ({"status": "ok", "shared": "00"}, [1, 2, 3]),
        ({"status": "invalid_point"}, [1]),
        ({"status": "fault"}, [1, 2, 3]),
    ],
)
def test_verdicts(read, answer, failing):
    file = read(document(ECDH, *map(ecdh_case, ("valid", "acceptable", "invalid"))))
    report = check_vectors(file, partial(map, lambda job: answer))
    assert [failure["tcId"] for failure in report.to_json()["failures"]] == failing
    assert (report.passed, report.ok) == (3 - len(failing), False)


def test_only_what_the_core_cannot_see_is_left_out(read):
    def key_info(curve_name, point):
        algorithm = {"algorithm": "ec", "parameters": ("named", curve_name)}
        return keys.PublicKeyInfo({"algorithm": algorithm, "public_key": point}).dump()

    tests = [
        ecdh_case("valid", key_info("secp256r1", POINT)),
        ecdh_case("invalid", key_info("secp256k1", POINT[:-1] + b"\0")),
        ecdh_case("invalid", key_info("secp256k1", POINT)),
        ecdh_case("acceptable", b"\x30\x05"),
    ]
    report = check_with_sage(read(document(ECDH | {"type": "EcdhTest"}, *tests)))
    assert (report.passed, report.failed) == (2, ())
    assert report.left_out == {CURVE_PARAMETERS: 1, ASN1_ENCODING: 1}


def test_der_signatures(read):
    good, negative = (algos.DSASignature({"r": r, "s": S}).dump() for r in (R, -R))
    cases = [("valid", good), ("invalid", negative), ("invalid", good + b"\0"), ("invalid", b"")]
    tests = [{"result": result, "msg": "", "sig": sig.hex()} for result, sig in cases]
    group = {"type": "EcdsaVerify", "sha": "SHA-256", "publicKey": SIGNER}
    report = check_with_sage(read(document(group, *tests)))
    assert (report.passed, report.failed, report.left_out) == (2, (), {ASN1_ENCODING: 2})


def test_fixed_width_signatures(read):
    cases = [("valid", S, 32), ("invalid", S, 33), ("invalid", S + 2**256, 33)]
    tests = [
        {"result": result, "msg": "", "sig": (R.to_bytes(size) + s.to_bytes(size)).hex()}
        for result, s, size in cases
    ]
    group = {"type": "EcdsaP1363Verify", "sha": "SHA-256", "key": SIGNER}
    report = check_with_sage(read(document(group, *tests)))
    assert (report.passed, report.refused_by_length, report.left_out) == (3, 1, {})


def test_a_sample_holds_the_rare_kinds(read):
    file = read(document(ECDH, *[ecdh_case("valid")] * 20, ecdh_case("invalid")))
    report = check_with_sage(file, sample=4)
    assert (report.passed, [failure.tc_id for failure in report.failed]) == (3, [21])
    assert check_with_sage(file, sample=99).passed == 20


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(read, encoding):
    assert check_with_sage(read(document(ECDH, ecdh_case("valid")), encoding)).ok


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[1]", "not a Wycheproof file"),
        ('{"testGroups": [3]}', "test group 1: field 'type' is missing"),
        (document(ECDH), "no test cases"),
        (document({"type": "AeadTest"}), "'AeadTest' is not one of"),
        (document(ECDH | {"curve": "sect239k1"}), "not in the catalogue"),
        (document(ECDH | {"curve": "curve448"}), "not an operation of curve448"),
        (document(ECDH, ecdh_case("fine")), "tcId 1: result 'fine'"),
        (document(ECDH, ecdh_case("valid") | {"public": "xy"}), "tcId 1: public"),
        (document(ECDH, ecdh_case("valid") | {"private": 1}), "tcId 1: private"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_gets_one_line(read, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(text)
    assert "\n" not in str(error.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_vectors(tmp_path / "absent.json")


def test_sage_passes_the_published_files(test_data):
    paths = sorted((test_data / "vectors" / "wycheproof").glob("*.json"))
    assert paths
    for path in paths:
        assert check_with_sage(*read_vectors(path).sets, sample=150).ok, path.name
