"""Private keys and nonces reach the core only in two fresh shares."""

import sys
from functools import partial
from itertools import chain, count, repeat
from operator import xor
from random import Random

import pytest
from driver.binding import Output, eddsa_hash, hash_callback, sized
from driver.builds import TINY, TOY, build_for
from driver.job_calls import generator, numbers
from operations.toy_edwards import TOY_EDWARDS

from coxrower import Curve
from coxrower_basegen.machine.registers import Register
from coxrower_basegen.operations.catalogue import ENTRY

KEY, NONCE, DIGEST = (Random(seed).randbytes(32) for seed in range(3))


def runs(host):
    """The inputs of each run of the last call, by their names."""
    found, words, size = [], [], host.image.operand_words
    entries = (ENTRY[name] for name in host.jobs)
    for address, data in host.writes:
        if address >= Register.INPUTS:
            words.append(data)
        elif address == Register.COMMAND and data & 0xFF:
            operands = (words[at : at + size] for at in range(0, len(words), size))
            values = (sum(word << 32 * i for i, word in enumerate(each)) for each in operands)
            found.append(dict(zip(next(entries).inputs, values, strict=True)))
            words = []
    return found


def words_of(number):
    return {number >> low & 0xFFFF_FFFF for low in range(0, 256, 32)}


def drawing(host, *values):
    """These operands are the next draws, and random ones follow."""
    given, others = iter(values), Random(1)

    def draw(size):
        value = next(given, others.getrandbits(8 * size))
        words = (value >> 8 * at & 0xFFFF_FFFF for at in range(0, size, 4))
        return b"".join(word.to_bytes(4, sys.byteorder) for word in words)

    host.draw = draw


def calls_on(host, curve):
    """Each call that takes or makes a secret. They return their error."""
    size = host.image.field_size
    if isinstance(curve, Curve):
        d, k, point = KEY[-size:], NONCE[-size:], generator(curve)
        d, k = ((int.from_bytes(each) % curve.order).to_bytes(size) for each in (d, k))
        return [
            lambda: host.keygen(d)[0],
            lambda: host.draw_key()[0],
            lambda: host.ecdh(d, point)[0],
            lambda: host.ecdh(d, b"\2" + point[1 : 1 + size], cofactor=True)[0],
            lambda: host.sign(d, DIGEST)[0],
            lambda: host.sign_with_nonce(d, k, DIGEST)[0],
            lambda: host.sign_deterministic(hash_callback("sha256"), d, DIGEST)[0],
        ]
    if host.image.entries >> ENTRY["xdh"].number & 1:
        return [
            lambda: host.xdh(KEY, curve.encoded_generator)[0],
            lambda: host.call("coxrower_xdh_draw_key", Output(size), *sized(Output(size))),
        ]
    secret = KEY[: curve.point_bytes]
    return [
        lambda: host.eddsa_keygen(eddsa_hash(curve), secret)[0],
        lambda: host.eddsa_sign(eddsa_hash(curve), secret, b"text")[0],
    ]


@pytest.mark.parametrize("name", ["P-256", "curve25519", "ed25519"])
def test_no_word_of_a_secret_crosses_the_bus_and_no_share_comes_again(host_for, name):
    """The calls' results show elsewhere that the shares join to the right secrets."""
    host, curve, shares = host_for(build_for(name)), build_for(name).curve, []
    join = (lambda *pair: sum(pair) % curve.order) if isinstance(curve, Curve) else xor
    for host.blocks in True, False:
        for call in calls_on(host, curve):
            assert call() == "ok"
            assert host.jobs and all(job.endswith("_masked") for job in host.jobs)
            written = {data for _, data in host.writes}
            for inputs in runs(host):
                for first in (each for each in inputs if each.endswith("_0")):
                    pair = inputs[first], inputs[first.replace("_0", "_1")]
                    assert not words_of(join(*pair)) & written
                    shares += pair
    assert len(set().union(*map(words_of, shares))) == 8 * len(shares) > 0


def test_the_key_goes_whole_only_if_nothing_is_blinded(host):
    for setting, name in ("blind_all", "d_0"), ("blind_keys", "d_0"), ("blind_nothing", "d"):
        host.blind(setting)
        assert host.keygen(b"\1") == ("ok", generator(TOY))
        assert (runs(host)[0][name] == 1) == (name == "d")


@pytest.mark.parametrize("d", [1, TINY.order - 1])
def test_each_share_is_uniform_below_the_order(host_for, d):
    """Of the 32 draws, 17 give each pair once. The rest are dropped, and not reduced."""
    host, order, pairs = host_for(build_for(TINY)), TINY.order, []
    for draw in range(32):
        drawing(host, 0xABCDEF00 | draw, 5)
        assert host.keygen(bytes([d]))[0] == "ok"
        pairs += [(inputs["d_0"], inputs["d_1"]) for inputs in runs(host)]
    assert pairs == [((d - share) % order, share) for share in (*range(order), *[5] * 15)]


def test_the_ends_of_a_long_order(host_for):
    """Borrows run through every word, and the top word alone does not settle a draw."""
    build = build_for("P-256")
    host, order = host_for(build), build.curve.order
    for d, share in (1, order - 1), (order - 1, 0), (1 << 224, 1), (1 << 224, (1 << 224) + 1):
        drawing(host, order, (1 << 256) - 1, order + (1 << 128), share)
        assert host.keygen(d.to_bytes(32))[0] == "ok"
        assert [(each["d_0"], each["d_1"]) for each in runs(host)] == [((d - share) % order, share)]
    for d in 0, order, order + 1, order + (1 << 128):
        assert (host.keygen(d.to_bytes(32))[0], host.jobs) == ("invalid_input", [])


def test_a_nonce_is_drawn_as_two_shares_and_again_if_they_cancel(host):
    order = TOY.order
    drawing(host, 3, 9, order - 9, 0, 4, order, order - 1, order, 6)
    error, signature = host.sign(b"\7", DIGEST)
    assert [(each["k_0"], each["k_1"]) for each in runs(host)] == [(9, order - 9), (order - 1, 6)]
    assert (error, signature) == host.sign_with_nonce(b"\7", b"\5", DIGEST)
    assert "0x0" not in numbers(signature, 2)


@pytest.mark.parametrize("curve", [TOY, TOY_EDWARDS, "curve25519"], ids=["toy", "eddsa", "xdh"])
def test_whichever_draw_fails_nothing_runs_without_it(host_for, curve):
    build = build_for(curve)
    host = host_for(build)

    def draw(sizes, size):
        return next(sizes) and bytes([1, 0, 0, 0] * size)[:size]

    for call in calls_on(host, build.curve):
        for good in count():
            host.draw = partial(draw, chain(repeat(True, good), [None], repeat(True)))
            if (error := call()) == "ok":
                break
            assert error == "no_randomness"
            assert host.jobs in ([], ["eddsa_sign_masked"])
        assert good >= 2


def test_a_generator_that_gives_no_share_in_range(host):
    host.draw = lambda size: b"\xff" * size
    for call in calls_on(host, TOY):
        assert (call(), host.jobs) == ("no_randomness", [])


def test_a_job_does_not_look_its_number_up(host):
    assert host.keygen(b"\1")[0] == "ok"
    before = host.accesses[: host.accesses.index((Register.INPUTS, runs(host)[0]["d_0"]))]
    assert [at for at, _ in before if at >= Register.RESULTS] == [Register.RESULTS]


def test_a_key_goes_whole_and_blinded_where_the_image_tells_no_order(host_for):
    curve = Curve(11, 3, 4, "composite", 5, 1, 14, 1)
    host = host_for(build_for(curve, ("keygen",)))
    assert (host.keygen(b"\1"), host.jobs) == (("ok", generator(curve)), ["keygen_blinded"])
