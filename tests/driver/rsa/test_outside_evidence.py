"""RSA's calls against OpenSSL, and on Wycheproof's files."""

import hashlib
import json

import pytest
from asn1crypto import keys, pem
from driver.binding import ANY_SALT, DIGEST_TYPES, RsaKey, pkcs1, pss
from driver.rsa.samples import KEY, in_c, pkcs1_der
from driver.tls_server import needs_openssl
from operations.openssl_peer import openssl

from coxrower_reference.rsa_keys import Key

HASHES = [name.removeprefix("digest_") for name in DIGEST_TYPES if name != "digest_info"]
full, unhex = pytest.mark.full, bytes.fromhex


def key_in(der):
    parsed = keys.RSAPrivateKey.load(der).native
    del parsed["version"], parsed["private_exponent"], parsed["other_prime_infos"]
    return Key(*parsed.values())


def pkeyutl(file, name, options, *arguments):
    digest = hashlib.new(name, b"message").digest()
    spelt = name.replace("sha512_", "sha512-").replace("_", "-")
    settings = [word for each in (f"digest:{spelt}", *options) for word in ("-pkeyopt", each)]
    return digest, openssl("pkeyutl", *arguments, "-inkey", file, *settings, stdin=digest).stdout


def with_salt(size):
    return "rsa_padding_mode:pss", f"rsa_pss_saltlen:{size}"


@needs_openssl
@pytest.mark.parametrize(
    "name", [HASHES[0], *(pytest.param(n, marks=pytest.mark.extended) for n in HASHES[1:])]
)
def test_openssls_signatures_verify(host, tmp_path, name):
    (file := tmp_path / "key.der").write_bytes(pkcs1_der(KEY))
    for scheme, options in (pkcs1(name), ()), (pss(name, ANY_SALT), with_salt("max")):
        assert host.rsa_verify(in_c(), scheme, *pkeyutl(file, name, options, "-sign")) == "ok"


@needs_openssl
@full
@pytest.mark.parametrize("bits", [1031, 2048, 3072])
def test_both_ways_on_a_key_of_openssls(largest_host, tmp_path, bits):
    host, file, signature = largest_host, tmp_path / "key.pem", tmp_path / "signature"
    file.write_bytes(openssl("genrsa", "-traditional", str(bits)).stdout)
    key = in_c(key_in(pem.unarmor(file.read_bytes())[2]))
    for scheme, options in (pkcs1("sha384"), ()), (pss("sha384", 48), with_salt(48)):
        digest, theirs = pkeyutl(file, "sha384", options, "-sign")
        assert host.rsa_verify(key, scheme, digest, theirs) == "ok"
        signature.write_bytes(host.rsa_sign(key, scheme, digest)[1])
        assert b"Success" in pkeyutl(file, "sha384", options, "-verify", "-sigfile", signature)[1]


def cases_of(test_data, name):
    file = test_data / f"vectors/wycheproof/rsa/{name}_test.json"
    for group in json.loads(file.read_text())["testGroups"]:
        hash_name = group["sha"].replace("-", "").lower()
        for case in group["tests"]:
            yield group, case, hash_name, hashlib.new(hash_name, unhex(case["msg"])).digest()


@full
@pytest.mark.parametrize(
    "name",
    ["rsa_signature_2048_sha256", "rsa_signature_4096_sha512", "rsa_pss_2048_sha256_mgf1_32"],
)
def test_wycheproofs_verifications(largest_host, test_data, name):
    """A DigestInfo that lacks its NULL is "acceptable" there, and is not the encoding."""
    verdicts = set()
    for group, case, hash_name, digest in cases_of(test_data, name):
        public = group["publicKey"]
        key = RsaKey(n=unhex(public["modulus"]), e=unhex(public["publicExponent"]))
        scheme = pss(hash_name, group["sLen"]) if "sLen" in group else pkcs1(hash_name)
        verdict = largest_host.rsa_verify(key, scheme, digest, unhex(case["sig"]))
        assert verdict == ("ok" if case["result"] == "valid" else "bad_signature"), case["tcId"]
        verdicts.add(verdict)
    assert len(verdicts) == 2


@full
def test_wycheproofs_signatures(largest_host, test_data):
    cases = list(cases_of(test_data, "rsa_pkcs1_2048_sig_gen"))
    for group, case, hash_name, digest in cases:
        key = in_c(key_in(pem.unarmor(group["privateKeyPem"].encode())[2]))
        found = largest_host.rsa_sign(key, pkcs1(hash_name), digest)
        assert found == ("ok", unhex(case["sig"])), case["tcId"]
    assert cases
