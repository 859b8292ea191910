"""Images with RSA alone or in several sizes: their header, and the choice among the sizes."""

import ctypes
import re
import subprocess

import pytest
from driver.binding import ANY_SALT, Host, pss
from driver.builds import build_for, rsa_build
from driver.rsa.samples import DIGEST, PKCS1, SIGNATURE, in_c, signed

from coxrower import generate
from coxrower.export.c_driver import DRIVER, curve_header
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.curves.rsa import LONGEST_RSA_PRIME
from coxrower_basegen.machine.registers import Register
from coxrower_reference import rsa_padding
from coxrower_reference.rsa_keys import sample_key

full = pytest.mark.full


def macros(build, prefix):
    return dict(re.findall(rf"#define COXROWER_CURVE_{prefix}_(\w+) (\S+)", curve_header(build)))


def test_the_header():
    wanted = {"INDEX": "1", "MODULUS_SIZE": "128", "HAS_RSA_SIGN": "1", "HAS_ECDH": "0"}
    assert wanted.items() <= macros(rsa_build("P-256"), "RSA_1024").items()
    assert macros(rsa_build("P-256"), "P_256")["HAS_RSA_SIGN"] == "0"


@pytest.mark.extended
def test_the_demo_secures_an_image_of_rsa_alone(compile_c):
    build = rsa_build()
    own_driver = "-Wl,-Bsymbolic", "coxrower.c"  # the tests of PSA have made another one global
    demo = compile_c(build, "-O0", "-shared", "-fPIC", "examples/demo.c", *own_driver)
    host = Host(ctypes.CDLL(demo), Simulator.of(build))
    assert (
        host.init()
        == host.call("demo")
        == host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE)
        == "ok"
    )
    number = ctypes.c_uint32()
    assert host.call("coxrower_find_curve", b"rsa1024", ctypes.byref(number)) == "ok"
    assert (number.value, host.state.curves, host.image.tag) == (0, 2, build.tag)
    host.bus.close()


def test_a_core_without_rsa_has_the_wrong_shape_for_it(library, bus_for):
    host = Host(library, bus_for(build_for("P-256")))
    assert (host.init(), host.load(rsa_build("P-256").image.to_bytes())) == ("ok", "wrong_shape")


@full
def test_an_image_that_only_verifies(host_for):
    host = host_for(rsa_build(ops=("rsa_verify",)))
    assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == "ok"
    assert (host.rsa_sign(in_c(), PKCS1, DIGEST)[0], host.accesses) == ("unsupported", [])


@full
@pytest.mark.parametrize(
    "options", [{"design": "turbo"}, {"design": "small"}, {"key_slots": 1}], ids=str
)
def test_other_cores(host_for, options):
    host = host_for(rsa_build("P-256", **options))
    assert host.rsa_sign(in_c(), PKCS1, DIGEST) == ("ok", SIGNATURE)
    assert host.rsa_verify(in_c(), PKCS1, DIGEST, SIGNATURE) == "ok"


def ran_on(host):
    return host.state.images[host.written(Register.COMMAND)[-1] >> 8].field_bits, *host.jobs


@full
@pytest.mark.parametrize(
    ("bits", "p_bits", "e", "public", "private"),
    [
        (1024, 0, 65537, (1024, "rsa_public_65537"), (1024, "rsa_private_65537")),
        (1024, 513, 65537, (1024, "rsa_public_65537"), (2048, "rsa_private_65537")),
        (1025, 0, 3, (2048, "rsa_public"), (2048, "rsa_private")),
        (1026, 0, 65537, (2048, "rsa_public_65537"), (2048, "rsa_private_65537")),
        (2047, 0, 65537, (2048, "rsa_public_65537"), (2048, "rsa_private_65537")),
        (2049, 0, 65537, (3072, "rsa_public_65537"), (3072, "rsa_private")),
        (4096, 0, 65537, (4096, "rsa_public_65537"), (4096, "rsa_private")),
        (3001, LONGEST_RSA_PRIME, 17, (3072, "rsa_public"), (4096, "rsa_private_unbalanced")),
    ],
)
def test_the_smallest_size_that_suits_the_key(largest_host, bits, p_bits, e, public, private):
    """A modulus of 8k + 1 bits has an encoding for PSS that is a byte shorter than itself."""
    host, key, salt = largest_host, sample_key(bits, e, p_bits=p_bits), b"\0salt"
    usual, draws = host.draw, [salt]
    host.draw = lambda size: draws.pop() if draws else usual(size)
    signature = signed(rsa_padding.pss(key.n, "sha256", DIGEST, salt), key)
    assert host.rsa_sign(in_c(key), pss("sha256", 5), DIGEST) == ("ok", signature)
    assert ran_on(host) == private
    plain = signed(rsa_padding.pkcs1(key.n, "sha256", DIGEST), key)
    for scheme, each in (
        (pss("sha256", 5), signature),
        (pss("sha256", ANY_SALT), signature),
        (PKCS1, plain),
    ):
        assert host.rsa_verify(in_c(key), scheme, DIGEST, each) == "ok"
        assert ran_on(host) == public


@full
def test_the_bit_above_an_encoding_for_pss_counts(largest_host):
    key = sample_key(1025)
    encodings = (rsa_padding.pss(key.n, "sha256", DIGEST, bytes([salt])) for salt in range(256))
    wrong = next(
        each for each in (b"\1" + good for good in encodings) if int.from_bytes(each) < key.n
    )
    verdict = largest_host.rsa_verify(in_c(key), pss("sha256", 1), DIGEST, signed(wrong, key))
    assert verdict == "bad_signature"


@full
def test_the_order_of_the_sizes_does_not_matter(host_for):
    host = host_for(generate(["RSA-1024-unbalanced", "RSA-1024"]))
    assert host.rsa_sign(in_c(), PKCS1, DIGEST) == ("ok", SIGNATURE)
    assert host.jobs == ["rsa_private_65537"]


@full
def test_a_prime_that_is_too_long(largest_host):
    key = in_c(n=(1 << 4095) + 1, p=1 << LONGEST_RSA_PRIME)
    assert (largest_host.rsa_power("private", key, 2)[0], largest_host.accesses) == (
        "unsupported",
        [],
    )


def call_of(declaration):
    """With sizes that a size of RSA might seem to want."""
    name, parameters = re.fullmatch(r"(\w+)\((.*)\)", declaration, re.DOTALL).groups()
    values = {
        r"coxrower \*": "&core",
        r"coxrower_hash": "&hash",
        r"coxrower_product": "products",
        r"options|coxrower_pair": "NULL",
        r"char \*": '"cube"',
        r"uint8_t \*": "bytes",
        r"size_t": "size",
        r"": "0",
    }
    arguments = (
        next(v for k, v in values.items() if re.search(k, p)) for p in parameters.split(",")
    )
    return f"CHECK({name}({', '.join(arguments)}));"


CURVES_CALLS = """
#include <stdio.h>
#include "coxrower.h"
#define CHECK(call) if (call != COXROWER_UNSUPPORTED) puts(#call)
static uint8_t bytes[8192] = {4};
int main(void) {
    static coxrower core = {.attached = 1, .curves = 1, .slots = 1, .blinding = COXROWER_BLIND_ALL,
                            .images = {{0, 1, 128, 4096, 0, 512, 0, 1025}}};
    static const size_t sizes[] = {0, 1, 512, 513, 1025, 1026};
    for (int i = 0; i < 6; i++) {
        const size_t size = sizes[i];
        const coxrower_hash hash = {NULL, NULL, size, 64};
        coxrower_product each = {bytes, size, bytes, size, bytes, size, COXROWER_OK};
        coxrower_product products[2] = {each, each};
        CALLS
    }
    return 0;
}
"""


@pytest.mark.extended
def test_a_curves_calls_are_unsupported_while_a_size_of_rsa_is_selected(compile_c):
    """Its numbers are four times as long as their buffers, so this has the sanitizers look on."""
    twins = re.findall(r"coxrower_start_(\w+\([^)]*\))", (DRIVER / "coxrower.h").read_text())
    kept = [each for each in twins if not re.match(r"rsa|run|slot_run", each)]
    calls = [call_of(f"coxrower_{start}{each}") for each in kept for start in ("", "start_")]
    calls.append("CHECK(coxrower_check_private_key(&core, bytes, size));")
    files = {"driver/calls.c": CURVES_CALLS.replace("CALLS", "\n".join(calls))}
    flags = "-O0", "-fsanitize=address,bounds", "-fno-sanitize-recover=all"
    program = compile_c(rsa_build(), *flags, "calls.c", "coxrower.c", files=files)
    assert len(calls) > 50 and subprocess.check_output([program], text=True) == ""
