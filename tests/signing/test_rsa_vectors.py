"""`check` on Wycheproof's RSA files, and on small ones in their form that OpenSSL signs."""

import json
from functools import partial
from pathlib import Path

import pytest
from asn1crypto import keys, pem
from signing.samples import MESSAGE, openssl_signs

from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors

FILES = {
    "rsa_signature_2048_sha256_test.json": 259,
    "rsa_signature_4096_sha512_test.json": 259,
    "rsa_pss_2048_sha256_mgf1_32_test.json": 108,
    "rsa_pkcs1_2048_sig_gen_test.json": 43,
}


@pytest.mark.full
@pytest.mark.parametrize("name", FILES)
def test_a_published_file(real_cli, test_data, name):
    status, out, _ = real_cli("check", test_data / "vectors/wycheproof/rsa" / name, "--json")
    assert (status, json.loads(out)["passed"]) == (0, FILES[name])


@pytest.fixture
def group(cli, key_of):
    key = key_of("rsa")
    der = pem.unarmor(key.read_bytes())[2]
    n = keys.PrivateKeyInfo.load(der)["private_key"].parsed["modulus"].contents.hex()

    def make(kind, *results, options="-sha256", **fields):
        case = {"msg": MESSAGE.hex(), "sig": openssl_signs(key, options).read_bytes().hex()}
        tests = [case | {"tcId": i, "result": each} for i, each in enumerate(results, 1)]
        own = {
            "publicKey": {"modulus": n, "publicExponent": "010001"},
            "privateKeyPkcs8": der.hex(),
        }
        return {"type": f"Rsassa{kind}", "sha": "SHA-256", "tests": tests} | own | fields

    return make


@pytest.fixture
def check(cli):
    def run(*groups):
        Path("vectors.json").write_text(json.dumps({"testGroups": groups}))
        status, out, errors = cli("check", "vectors.json", "--json")
        return status, json.loads(out) if out else errors

    return run


def test_each_kind_of_group(check, group):
    options = (
        "-sha256 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:9 -sigopt rsa_mgf1_md:sha1"
    )
    pss = {"options": options, "mgf": "MGF1", "mgfSha": "SHA-1"}
    status, report = check(
        group("Pkcs1Verify", "valid"),
        group("Pkcs1Verify", "invalid", "acceptable", sha="SHA-512"),
        group("PssVerify", "valid", sLen=9, **pss),
        group("PssVerify", "invalid", sLen=10, **pss),
        group("Pkcs1Generate", "valid"),
    )
    assert (status, report["passed"], report["left_out"]) == (0, 6, 0)


def test_a_wrong_verdict_or_signature_fails(check, group):
    status, report = check(
        group("Pkcs1Verify", "invalid"),
        group("Pkcs1Verify", "valid", sha="SHA-1"),
        group("Pkcs1Generate", "acceptable", sha="SHA-1"),
    )
    assert (status, report["failed"]) == (1, 3)


def test_an_acceptable_signature_must_be_made(group):
    Path("file.json").write_text(json.dumps({"testGroups": [group("Pkcs1Generate", "acceptable")]}))
    [vectors] = read_vectors("file.json").sets
    assert check_vectors(vectors, partial(map, lambda _: {"status": "invalid_input"})).failed


def test_what_the_core_cannot_take_is_counted(check, group):
    keys = [("ff" * 1024, "03"), ("ff" * 128, "0100000001")]
    status, report = check(
        *(
            group("Pkcs1Verify", "invalid", publicKey={"modulus": n, "publicExponent": e})
            for n, e in keys
        ),
        group("Pkcs1Verify", "valid", "invalid", sha="SHAKE128"),
    )
    assert (status, report["passed"], sorted(report["left_out_by_reason"].values())) == (
        1,
        0,
        [1, 1, 2],
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "RsaesOaepDecrypt"}, "test group 1: type 'RsaesOaepDecrypt' is not one of"),
        ({"privateKeyPkcs8": "3000"}, "privateKeyPkcs8 is not a private key of RSA"),
        ({"tests": [{"tcId": 7, "result": "valid"}]}, "tcId 7: field 'sig' is missing"),
        ({"tests": []}, "it holds no test cases"),
    ],
)
def test_a_bad_file(check, group, fields, cause):
    status, errors = check(group("Pkcs1Generate", "valid", **fields))
    assert status == 2 and cause in errors
