"""Mbed TLS on the simulated core, against `openssl s_server` on the loopback interface."""

import ctypes
from collections import Counter

import pytest
from asn1crypto import keys, pem
from driver.binding import sized
from driver.psa.api import TO_SIGN, Usage
from driver.psa.bus_search import first_generated_key, traces_of
from driver.psa.test_like_software import KEY, ORDER, big
from driver.tls_server import GROUPS, connection, identity, needs_openssl
from operations.openssl_peer import openssl
from vault.keyed import number_of
from vault.test_generator import NOISE

from coxrower_basegen.machine.registers import Register
from coxrower_basegen.machine.vault import KeyRegister

pytestmark = needs_openssl
EXTENDED = pytest.mark.extended


def certify(folder, public, authority):
    certificate, key_file = folder / "device.crt", folder / "device.pub"
    algorithm = {"algorithm": "ec", "parameters": ("named", "secp256r1")}
    info = keys.PublicKeyInfo({"algorithm": algorithm, "public_key": public})
    key_file.write_bytes(pem.armor("PUBLIC KEY", info.dump()))
    subject = "-subj", "/CN=device", "-force_pubkey", key_file
    openssl(
        "x509", "-new", *subject, "-CA", authority[0], "-CAkey", authority[1], "-out", certificate
    )
    return certificate


def fetch(psa, key, public, folder, group):
    """The server's page, which shows the client's certificate, or else Mbed TLS's error."""
    authority = identity(folder, "authority", "P-256")
    server = identity(folder, "server", "P-256", authority)
    files = bytes(authority[0]), bytes(certify(folder, public, authority))
    page = ctypes.create_string_buffer(1 << 14)
    with connection(server, authority[0], group, "-num_tickets", "0") as socket:
        size = psa.library.fetch(socket, GROUPS[group], *files, key, *sized(page))
    return page.raw[:size] if size > 0 else size


def nonce_of_last_signature(device, software, d):
    """From the digest that went to the core, and the r and s that came back."""
    words = device.build.operand_words
    signer = "ecdsa_sign_slot" if "ecdsa_sign_slot" in device.jobs else "ecdsa_sign_masked"
    assert device.jobs[-1] == signer
    last = dict(device.traffic)
    r, s = (number_of([last[Register.RESULTS + n * words + i] for i in range(8)]) for n in (0, 1))
    if signer == "ecdsa_sign_slot":
        digest = [word for at, word in device.traffic if at == KeyRegister.KEY_INPUT][-words:]
    else:
        place = device.build.entries[signer].inputs.index("digest") * words
        digest = [last[Register.INPUTS + place + i] for i in range(words)]
    k = (number_of(digest) + r * d) * pow(s, -1, ORDER) % ORDER
    assert int.from_bytes(software.public(software.load(big(k)))[1:33]) % ORDER == r
    return k


@pytest.mark.parametrize(
    ("group", "exchange"),
    [
        ("X25519", {"xdh_masked": 2}),
        pytest.param("P-256", {"keygen_masked": 1, "ecdh_masked": 1}, marks=EXTENDED),
    ],
)
def test_the_devices_key_and_nonce_never_cross_the_bus(
    new_device, software, tmp_path, group, exchange
):
    """The seed comes through the entropy port, so the bus has no part in the key at all."""
    device = new_device()
    psa, host, image = device.opaque, device.host, device.build.image.to_bytes()
    assert host.load(image) == "ok"
    host.bus.idle(2000)  # the vault erases itself after a load
    host.bus.give_entropy(NOISE)
    assert host.call("coxrower_lock") == host.secure(image) == "ok"
    device.attach()
    key = psa.generate(**TO_SIGN)
    public = psa.public(key)
    page = fetch(psa, key, public, tmp_path, group)
    assert b"200 ok" in page and b"TLSv1.3" in page and b"Subject: CN=device" in page

    # The key is made, exported and checked; the server has a certificate and a signature.
    own = {"keygen_slot": 3, "ecdsa_sign_slot": 1, "check_key": 2, "ecdsa_verify": 2}
    assert Counter(device.jobs) == own | exchange and not device.used_software

    stored = first_generated_key(NOISE, device.traffic, device.build.operand_words + 2)
    assert software.public(software.load(big(stored % ORDER))) == public
    nonce = nonce_of_last_signature(device, software, stored)
    assert traces_of(stored, ORDER, device.traffic) == set()
    assert traces_of(nonce, ORDER, device.traffic) == set()


def test_the_search_finds_a_key_and_a_nonce_that_are_not_in_a_slot(device, software, tmp_path):
    psa = device.transparent
    key = psa.generate(**TO_SIGN | {"usage": Usage.SIGN | Usage.EXPORT})
    assert b"Subject: CN=device" in fetch(psa, key, psa.public(key), tmp_path, "X25519")
    d = int.from_bytes(psa.export(key))
    for secret in d, nonce_of_last_signature(device, software, d):
        assert "a sum" in traces_of(secret, ORDER, device.traffic)


def test_the_search_finds_an_imported_key_and_an_unblinded_one(device):
    device.opaque.load(KEY)
    assert traces_of(int.from_bytes(KEY), ORDER, device.traffic) == {"XOR shares"}
    device.forget()
    device.host.blind("blind_nothing")
    device.transparent.public(device.transparent.load(KEY))
    device.host.blind("blind_all")
    assert traces_of(int.from_bytes(KEY), ORDER, device.traffic) >= {"a word", "a residue"}


@pytest.mark.extended
def test_the_server_notices_a_wrong_answer_from_the_slot(device, tmp_path):
    psa = device.opaque
    key = psa.generate(**TO_SIGN)
    public = psa.public(key)
    device.at_first(KeyRegister.KEY_INPUT, device.spoil_results)  # the digest is the first input
    assert isinstance(fetch(psa, key, public, tmp_path, "X25519"), int)
    assert device.jobs[-1] == "ecdsa_sign_slot"
