"""Every key, challenge and response on tiny Edwards curves, straight to the core's operands.

A hash would hardly ever give the cases that a verification's shortcuts could get wrong.
"""

from itertools import product

import pytest

from coxrower.curves import EdwardsCurve
from coxrower_reference.edwards import scheme_of

LIKE_ED25519 = EdwardsCurve("5-mod-8-cofactor-8", 29, -1, 27, 2, 23, 5, 8, "shake_256")
LIKE_ED448 = EdwardsCurve("3-mod-4-cofactor-4", 19, 1, 2, 4, 14, 5, 4, "shake_256")
OTHERS = (
    EdwardsCurve("5-mod-8-cofactor-4", 29, 1, 3, 5, 4, 7, 4, "shake_256"),
    EdwardsCurve("3-mod-4-cofactor-16", 47, 1, 31, 22, 37, 3, 16, "shake_256"),
)
TOY = {"design": "paper", "rowers": 2, "width": 16}
TURBO = {"design": "turbo", "rowers": 8, "width": 33}


def cases(curve, responses):
    """The operands and the verdict. R is what the equation gives, or that with the other sign."""
    scheme = scheme_of(curve)

    def encoded(point):
        return int.from_bytes(scheme.encode(point), "little")

    for public in range(1 << curve.scalar_bits):
        key, y = scheme.decode(scheme.string(public)), public % 128
        if y >= curve.p:  # it would verify, were y taken modulo p
            meant = scheme.decode(scheme.string(public - y + y % curve.p)) or scheme.base
            yield [public, encoded(scheme.base - meant), 1, 1, 0], False
            continue
        is_key = key is not None and not (curve.cofactor * key).is_zero()
        for k in range(curve.order):
            for s in responses(public + k):
                r = encoded(s * scheme.base - k * (key or 0 * scheme.base))
                yield [public, r, s, k, 0], is_key
                if is_key:
                    yield [public, r ^ 128, s, k, 0], False


def assert_verdicts(core, responses):
    verdicts = set()
    for operands, verdict in cases(core.curve, responses):
        core.start("eddsa_verify", operands)
        reply = core.finish("eddsa_verify")
        assert (reply.status(), reply.outputs) == ("ok", (verdict,)), operands
        verdicts.add(verdict)
    assert verdicts == {False, True}


@pytest.mark.parametrize("curve", [LIKE_ED25519, LIKE_ED448], ids=lambda curve: curve.name)
def test_every_key_and_challenge(core_for, curve):
    assert_verdicts(core_for(curve, ops=["eddsa_verify"], **TOY), lambda at: [at % curve.order])


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "options"),
    [*product([LIKE_ED25519, LIKE_ED448, *OTHERS], [TOY]), (LIKE_ED25519, TURBO)],
    ids=lambda value: getattr(value, "name", None) or value["design"],
)
def test_every_response_too(core_for, curve, options):
    assert_verdicts(core_for(curve, ops=["eddsa_verify"], **options), lambda _: range(curve.order))
