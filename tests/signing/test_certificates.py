"""Certificates' signatures: OpenSSL's, spoilt ones, chains, and Debian's roots."""

import json
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
from asn1crypto import keys, parser, pem
from signing.samples import certificate, joined, made, public_of

from coxrower.signing import chains

ROOTS = Path("/usr/share/ca-certificates/mozilla")
PSS = "-sigopt rsa_padding_mode:pss"


def verdicts(cli, *arguments):
    status, out, errors = cli("verify", *arguments, "--json")
    assert out, errors
    valid = [each["valid"] for each in json.loads(out)["certificates"]]
    assert status == (not all(valid))
    return valid


def der_of(file):
    return pem.unarmor(file.read_bytes())[2]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("rsa", "-sha1"),
        ("rsa", "-sha3-256"),
        ("rsa", f"-sha384 {PSS}"),
        ("rsa", f"-sha1 {PSS} -sigopt rsa_pss_saltlen:20"),
        ("pss-mixed", ""),
        ("P-256", "-sha384"),
        ("ed25519", ""),
        *(
            pytest.param(*each, marks=pytest.mark.full)
            for each in [("ed448", ""), ("P-384", "-sha1"), ("rsa", "-sha512-256")]
        ),
    ],
)
def test_by_its_own_key(cli, key_of, kind, options):
    file = certificate("Cox", key_of(kind), options)
    status, out, _ = cli("verify", file)
    assert status == 0 and out.startswith(b"Cox, by its own key: good signature")
    Path("forged").write_bytes(der_of(file).replace(b"Cox", b"Box"))
    assert verdicts(cli, "forged") == [False]


@pytest.fixture
def chain(cli, key_of):
    """The leaf's key is of a kind that no signature here needs."""
    root = certificate("root", key_of("rsa")), key_of("rsa")
    middle = certificate("middle", key_of("rsa-e3"), by=root), key_of("rsa-e3")
    return certificate("leaf", key_of("sect163k1"), by=middle), middle[0], root[0]


def test_by_an_issuer(cli, key_of, chain):
    leaf, middle, root = chain
    for issuer in middle, public_of(key_of("rsa-e3")), joined("bundle", root, middle):
        assert verdicts(cli, leaf, "--issuer", issuer) == [True]
    for issuer in root, key_of("P-256"), joined("bundle", root, leaf):
        assert verdicts(cli, leaf, "--issuer", issuer) == [False]
    status, out, _ = cli("verify", middle)
    assert status == 1 and b"its issuer is root, so give that with --issuer" in out


def test_a_chain_in_any_order(cli, chain):
    leaf, middle, root = chain
    assert verdicts(cli, joined("all", middle, root, leaf)) == [True] * 3
    assert verdicts(cli, joined("two", leaf, middle), "--issuer", root) == [True, True]
    assert verdicts(cli, "two") == [True, False]


def test_a_chain_cannot_bring_its_own_root(cli, key_of, chain):
    namesake = certificate("root", key_of("rsa", "other"), file="namesake")
    assert verdicts(cli, joined("all", *chain), "--issuer", namesake) == [True, True, False]
    assert verdicts(cli, chain[1], "--issuer", joined("both", namesake, chain[2])) == [True]


def test_two_that_sign_each_other_lead_to_no_issuer(cli, key_of, chain):
    _, middle, _ = chain
    back = certificate("root", key_of("rsa"), by=(middle, key_of("rsa-e3")), file="back")
    ring = joined("ring", middle, back)
    assert sorted(verdicts(cli, ring, "--issuer", key_of("rsa", "other"))) == [False, True]


def test_the_unsigned_parts_cannot_be_changed(cli, key_of):
    der = der_of(certificate("own", key_of("rsa")))
    head, null, tail = der.rpartition(b"\x0b\x05\x00\x03\x81\x81\x00")
    assert len(tail) == 128
    spoilt = {b"whole bytes": null[:-1] + b"\1", b"two different": null.replace(b"\5", b"\4")}
    for reason, middle in spoilt.items():
        Path("spoilt").write_bytes(head + middle + tail)
        status, out, _ = cli("verify", "spoilt")
        assert status == 1 and reason in out


@pytest.mark.parametrize("other", ["rsa", "ed448"])
def test_the_issuers_key_must_be_of_the_kind_that_is_named(cli, key_of, other):
    own = certificate("own", key_of("ed25519"))
    status, out, _ = cli("verify", own, "--issuer", certificate("own", key_of(other), file="other"))
    assert status == 1 and b"BAD signature (ed25519): the key is for" in out


def test_a_key_for_pss_signs_no_other_way(cli, key_of):
    info = keys.PrivateKeyInfo.load(der_of(key_of("pss")))
    Path("plain").write_bytes(pem.armor("RSA PRIVATE KEY", info["private_key"].parsed.dump()))
    file = certificate("own", "plain")
    assert verdicts(cli, file) == [True]
    assert verdicts(cli, file, "--issuer", key_of("pss")) == [False]


def test_a_name_cannot_steer_the_terminal(cli, key_of):
    out = cli("verify", certificate("a\x1b[2J", key_of("rsa"), file="own"))[1]
    assert out.startswith(rb"a\x1b[2J, by")


def test_a_name_that_the_output_cannot_encode(cli, key_of, monkeypatch):
    file = certificate("\u0151", key_of("rsa"), "-utf8", file="own")
    monkeypatch.setattr(sys, "stdout", out := TextIOWrapper(BytesIO(), "cp1252"))
    assert cli("verify", file)[0] == 0
    assert out.buffer.getvalue().startswith(rb"\u0151, by")


def test_refusals(cli, key_of, monkeypatch):
    key = key_of("rsa")
    own, md5 = certificate("own", key), certificate("own", key, "-md5", file="md5")
    monkeypatch.setattr(chains, "MAX_NAMESAKES", 1)
    causes = {
        "signed with md5_rsa, which is not supported": [md5],
        "it holds a key, and no certificate": [key],
        "message: it holds no key and no certificate": ["message"],
        "or a request": [made("request", "req -new -subj /CN=a -outform DER -key", key)],
        "PKCS #7": [made("p7b", "crl2pkcs7 -nocrl -certfile", own)],
        "names its own hash": [own, "--hash", "sha256"],
        "too many certificates of one name": [own, "--issuer", joined("both", own, md5)],
    }
    for cause, arguments in causes.items():
        status, out, errors = cli("verify", *arguments)
        assert (status, out) == (2, b"") and cause in errors


@pytest.mark.extended
def test_every_root_of_debian(real_cli):
    if not (roots := sorted(ROOTS.glob("*.crt"))):
        pytest.skip("Debian's ca-certificates is not installed")
    assert verdicts(real_cli, joined("roots", *roots)) == [True] * len(roots)


def test_white_space_inside_a_certificate_is_refused(cli, key_of):
    """It would give one certificate many fingerprints."""
    inside = parser.parse(der_of(certificate("root", key_of("ed25519"))))[4]
    Path("padded.der").write_bytes(parser.emit(0, 1, 16, inside + b"\n\t  "))
    assert cli("verify", "padded.der")[0] == 2
