"""Checked, compressed and drawn keys, and the hash callback."""

import hashlib
from itertools import product
from pathlib import Path

import pytest
from driver.binding import Host, Output, eddsa_hash, hash_callback, sized
from driver.builds import TINY, TOY, build_for
from driver.job_calls import generator, numbers
from operations.rfc_6979 import rfc_6979_cases
from operations.toy_edwards import TOY_EDWARDS

from coxrower import Curve, Image
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.machine.entries import IDENTIFY_WORDS
from coxrower_basegen.machine.registers import ControlBit, Register
from coxrower_reference import weierstrass
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job
from coxrower_reference.sample_points import coordinates, sec1, twist_abscissas

G = generator(TOY)
ABORT = (Register.CONTROL, 1 << ControlBit.ABORT | 1 << ControlBit.FORGIVE)
DIGEST = bytes(range(32))
OFF_CURVE = b"\2" + twist_abscissas(TOY)[0].to_bytes(3)


def compressed(point):
    return bytes([2 + point[-1] % 2]) + point[1 : 1 + len(point) // 2]


@pytest.fixture
def released_image(library):
    """A host whose image is of release 1, and so does not tell its order."""
    data = (Path(__file__).parents[1] / "release1/recorded/paper.bin").read_bytes()
    host = Host(library, Simulator.start(Image.from_bytes(data).shape))
    assert host.init() == host.load(data) == "ok"
    yield host
    host.bus.close()


def test_a_private_key_is_checked_without_the_core(host):
    for d in (0, 1, TOY.order - 1, TOY.order, TOY.order + 1, 1 + (1 << 24), 1 + (1 << 200)):
        wanted = "ok" if 0 < d < TOY.order else "invalid_input"
        assert host.call("coxrower_check_private_key", *sized(d.to_bytes(40))) == wanted
        assert host.accesses == []
    assert host.call("coxrower_check_private_key", *sized(None)) == "bad_argument"


def test_a_bad_private_key_is_refused_at_once(host):
    for d in (b"", TOY.order.to_bytes(3)):
        assert (host.sign(d, DIGEST)[0], host.jobs) == ("invalid_input", [])
        error, _ = host.sign_deterministic(hash_callback("sha256"), d, DIGEST)
        assert (error, host.jobs) == ("invalid_input", [])


def test_with_an_image_of_release_1_the_core_checks_the_key(released_image):
    host = released_image
    assert host.call("coxrower_check_private_key", *sized(b"\1")) == "ok"
    assert host.call("coxrower_check_private_key", *sized(b"\0")) == "invalid_input"
    assert host.sign(b"\0", DIGEST)[0] == "invalid_input"
    assert host.jobs == ["ecdsa_sign_blinded", "keygen_blinded"]
    assert host.sign(b"\1", DIGEST)[0] == "ok"
    assert host.sign_deterministic(hash_callback("sha256"), b"\1", DIGEST)[0] == "unsupported"
    assert host.ecdh(b"\1", host.keygen(b"\1")[1], cofactor=True)[0] == "unsupported"


def test_an_earlier_result_does_not_pass_for_an_order(released_image):
    host, stale = released_image, Register.RESULTS + IDENTIFY_WORDS.index("order")
    host.on_read = lambda at, value: 7 if at == stale and ABORT not in host.accesses else value
    assert host.call("coxrower_identify") == "ok"
    assert host.sign_deterministic(hash_callback("sha256"), b"\1", DIGEST)[0] == "unsupported"


@pytest.mark.parametrize("d", [b"\1", b"\2", b"\3"])
def test_any_point_may_be_compressed(host, d):
    whole = host.keygen(d)[1]
    short = compressed(whole)
    assert host.compute("keygen", [d], len(short)) == ("ok", short)
    assert host.compute("check_public_key", [whole], len(short)) == ("ok", short)
    assert host.call("coxrower_check_public_key", *sized(short, None)) == "ok"
    assert host.mul(b"\7", short) == host.mul(b"\7", whole)
    assert host.add(short, compressed(G)) == host.add(whole, G)
    assert host.verify(short, DIGEST, host.sign(d, DIGEST)[1]) == "ok"
    refusal = "invalid_point", bytes(len(G))
    assert host.mul2([(b"\7", OFF_CURVE), (b"\7", short)]) == [refusal, host.mul(b"\7", whole)]
    assert host.mul(b"\7", OFF_CURVE) == host.add(G, OFF_CURVE) == refusal


@pytest.mark.parametrize("name", ["curve25519", pytest.param("curve448", marks=pytest.mark.full)])
def test_a_drawn_key_for_xdh(host_for, name):
    build = build_for(name)
    host, (k, public) = host_for(build), (Output(build.curve.field_bytes) for _ in range(2))
    assert host.call("coxrower_xdh_draw_key", k, *sized(public)) == "ok"
    job = make_job("xdh", k=bytes(k), u=build.curve.encoded_generator)
    assert expected(build.curve, job)["shared"] == bytes(public).hex()
    host.draw = lambda size: None
    assert host.call("coxrower_xdh_draw_key", k, *sized(public)) == "no_randomness"
    assert not any(bytes(k) + bytes(public))


@pytest.mark.parametrize("name", ["P-256", pytest.param("P-521", marks=pytest.mark.full)])
def test_rfc_6979(host_for, name):
    host = host_for(build_for(name))
    for d, hash_name, message, signature in rfc_6979_cases(name):
        digest = hashlib.new(hash_name, message).digest()
        error, ours = host.sign_deterministic(hash_callback(hash_name), d.to_bytes(70), digest)
        assert (error, numbers(ours, 2)) == ("ok", [signature["r"], signature["s"]])


def test_rfc_6979_goes_on_after_a_nonce_that_the_core_turns_down(host_for):
    curve, retried = TINY, 0
    host = host_for(build_for(curve))
    for d, digest in product(range(1, 17), (bytes([top]) * 32 for top in (40, 255))):
        right = expected(curve, make_job("ecdsa_sign", d=d, digest=digest) | {"hash": "sha256"})
        _, ours = host.sign_deterministic(hash_callback("sha256"), bytes([d]), digest)
        assert numbers(ours, 2) == [right["r"], right["s"]]
        retried += len(host.jobs) > 1
    assert retried


def test_a_hash_that_does_not_suit_is_a_bad_argument(host, host_for):
    too_long = hash_callback("shake_256", 65)
    for function, digest in (None, DIGEST), (hash_callback("sha1"), DIGEST), (too_long, bytes(65)):
        assert host.sign_deterministic(function, b"\1", digest)[0] == "bad_argument"
    edwards = host_for(build_for(TOY_EDWARDS))
    for function in None, hash_callback("sha512"):
        assert edwards.eddsa_keygen(function, bytes(3))[0] == "bad_argument"
        assert edwards.eddsa_sign(function, bytes(3), b"")[0] == "bad_argument"
        assert edwards.eddsa_verify(function, bytes(3), b"", bytes(6)) == "bad_argument"
    assert edwards.eddsa_sign(eddsa_hash(TOY_EDWARDS), bytes(4), b"")[0] == "bad_argument"


def test_a_failing_hash_gives_no_signature_and_leaves_no_secret(host, host_for):
    assert (
        host.sign_deterministic(hash_callback("sha256", calls=9), b"\1", DIGEST)[0] == "hash_failed"
    )
    assert host.jobs == []
    edwards = host_for(build_for(TOY_EDWARDS))
    key = TOY_EDWARDS.digest(b"key")[:3]
    for calls, error in enumerate(["hash_failed"] * 3 + ["ok"]):
        assert edwards.eddsa_sign(eddsa_hash(TOY_EDWARDS, calls), b"key", b"text")[0] == error
        assert key not in bytes(edwards.state)
    assert edwards.jobs == ["eddsa_sign_masked", "eddsa_respond_masked"]
    arguments = eddsa_hash(TOY_EDWARDS), *sized(b"key", b"", Output(6))
    assert edwards.call("coxrower_start_eddsa_sign", *arguments) == "ok"
    assert key in bytes(edwards.state)
    assert edwards.call("coxrower_abort") == "ok"
    assert key not in bytes(edwards.state)


@pytest.mark.parametrize(
    "curve",
    [Curve(1499, 1, 35, "cofactor-6", 2, 1251, 241, 6), TOY],
    ids=["cofactor", "none"],
)
def test_cofactor_ecdh(host_for, curve):
    host, peer, order = host_for(build_for(curve)), generator(curve), curve.order
    for d in 1, 2, order // 2, order // 2 + 1, order - 1:
        x, _ = coordinates(curve.cofactor * d * weierstrass.generator(curve))
        for host.blocks, key in (True, peer), (False, compressed(peer)):
            assert host.ecdh(d.to_bytes(9), key, True) == ("ok", x.to_bytes(curve.field_bytes))
    for d in 0, order, order + 1, 1 << 64 | 1:
        assert host.ecdh(d.to_bytes(9), peer, True)[0] == "invalid_input"


def test_a_binary_curves_point_is_compressed_by_y_over_x(host_for):
    build = build_for("B-163")
    host, curve, differ = host_for(build), build.curve, 0
    for d in range(1, 9):
        point = coordinates(d * weierstrass.generator(curve))
        compressed, key = sec1(curve, point, compressed=True), Output(1 + curve.field_bytes)
        differ += compressed[0] % 2 != point[1] % 2
        assert host.call("coxrower_keygen", *sized(bytes([d])), *sized(key)) == "ok"
        assert bytes(key) == compressed
        whole = sec1(curve, point)
        assert host.call("coxrower_check_public_key", *sized(whole), *sized(key)) == "ok"
        assert bytes(key) == compressed
    assert differ
