import hashlib
import re
from pathlib import Path

import pytest
from operations.checks import assert_like_sage, some_jobs

from coxrower import Core, generate, load_curve, to_sage
from coxrower.custom import compile_formula
from coxrower_basegen.build.user_files import load_function
from coxrower_basegen.compiler.listing import ladder_of
from coxrower_reference.cases import edge_jobs
from coxrower_reference.expected import expected

ROOT = Path(__file__).parents[2]
P = load_curve("brainpool256").p


def test_the_slides_ladder():
    build = generate("brainpool160", ops=["mul"], ladder=ROOT / "examples/slides_ladder.py")
    assert ladder_of(build.compiled, "mul").reductions == 13
    with Core(build) as core:
        assert_like_sage(core, edge_jobs(build.curve, "mul") + some_jobs(build.curve, "mul", 2))


@pytest.mark.parametrize("example", ["jacobian", "windows"])
def test_a_multiplication(example):
    curve = load_curve("brainpool160")
    custom = compile_formula(ROOT / f"examples/{example}.py", curve)
    with Core(custom.build) as core:
        for k in (0, 1, 2, 3, curve.order // 3, curve.order - 2, curve.order - 1):
            reply = custom.run(core, {"k": k, "x": curve.gx, "y": curve.gy})
            wanted = expected(curve, {"op": "mul", "k": k})
            assert reply.status() == wanted["status"]
            assert reply.outputs == tuple(int(wanted.get(name, "0"), 16) for name in "xy")


@pytest.mark.parametrize(
    ("page", "block", "inputs", "wanted"),
    [
        ("formulas", 0, {"k": 10, "x": 3}, {"v": 15127}),  # the Lucas sequence 2, 3, 7, 18, ...
        ("language", 0, {"x": [-5 % P, 10], "y": [1, 2]}, {"z_0": 6, "z_1": 5}),
        ("language", 2, {"x": 7, "k": 2**63 + 0xF05}, {"power": pow(7, 2**63 + 0xF05, P)}),
        ("language", 1, {"k": 2**63 + 5}, {"power": pow(3, 2**63 + 5, P)}),
    ],
)
def test_the_manuals_formulas(tmp_path, page, block, inputs, wanted):
    blocks = re.findall("```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    (tmp_path / "mine.py").write_text(blocks[block])
    custom = compile_formula(load_function(tmp_path / "mine.py", "formula", "f, curve"))
    with Core(custom.build) as core:
        assert custom.run(core, inputs).outputs == tuple(wanted.values())
    assert custom.expected(inputs) == (0, wanted)


@pytest.mark.extended
def test_bip_340():
    curve = load_curve("secp256k1")
    custom = compile_formula(ROOT / "examples/bip340.py", curve)
    base, tag = to_sage(curve)(curve.generator), hashlib.sha256(b"BIP0340/challenge").digest()

    def inputs(px, r, s=0, message=bytes(32)):
        e = hashlib.sha256(tag + tag + r.to_bytes(32) + px.to_bytes(32) + message).digest()
        return {"px": px, "r": r, "s": s, "e": int.from_bytes(e)}

    def signed(d, k):
        """Right if both points have an even y."""
        unsigned = inputs(int((d * base)[0]), int((k * base)[0]))
        return unsigned | {"s": (k + unsigned["e"] * d) % curve.order}

    good = signed(3, 2)
    cases = [
        (good, 1),
        (good | {"s": good["s"] ^ 1}, 0),
        (inputs(good["px"], good["r"], good["s"], b"another message"), 0),
        (signed(3, curve.order - 2), 0),  # the commitment's y is odd
        (signed(curve.order - 3, 2), 0),  # the key's is
        (good | {"r": 0, "s": good["e"] * 3 % curve.order}, 0),  # the commitment is infinity
        (good | {"e": 0, "s": 2}, 1),
        (good | {"e": 0, "s": 2 + curve.order}, 0),
        (good | {"e": 0, "s": 2, "px": 5}, 0),  # no point has this x
    ]
    with Core(custom.build) as core:
        assert [custom.run(core, each).outputs[0] for each, _ in cases] == [v for _, v in cases]
