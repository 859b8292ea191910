import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from coxrower import Core
from coxrower.custom import compile_formula
from coxrower_basegen.build.user_files import load_function

ROOT = Path(__file__).parents[2]
FFDH = ROOT / "examples/ffdh.py"
P = runpy.run_path(str(FFDH))["P"]
MANUAL = (ROOT / "docs/rings.md").read_text()


def test_the_group_is_openssls():
    if not shutil.which("openssl"):
        pytest.skip("OpenSSL is not installed")
    make = "openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048"
    parameters = subprocess.check_output(make.split())
    assert (
        f":{P:X}\n" in subprocess.check_output(["openssl", "asn1parse"], input=parameters).decode()
    )


@pytest.mark.extended
def test_diffie_hellman():
    custom, ours, theirs = compile_formula(FFDH), 3**161, 5**110
    with Core(custom.build) as core:

        def run(peer):
            return custom.run(core, {"peer": peer, "secret": ours, "mask": 7**91})

        assert (reply := run(pow(2, theirs, P))).outputs == (pow(2, ours * theirs, P),)
        for peer in 1, P - 1:
            assert run(peer).status() == "invalid_input"
    assert f"| {reply.cycles:,} |" in MANUAL


@pytest.mark.parametrize(
    ("n", "a", "passes"),
    [
        (2**1024 - 105, 3, True),
        (2**607 - 1, 3, True),  # a^d is -1
        (65537, 3, True),  # only the last watched square is
        (1373653, 2, True),  # 829 * 1657 is a strong pseudoprime to this base
        (1373653, 5, False),
        (9624742921, 2, False),  # a Carmichael number
        (3 * 2**30 + 1, 5, True),
        (3 * 2**36 + 1, 5, None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_miller_rabin(miller_rabin, n, a, passes):
    reply = miller_rabin(n=n, a=a)
    wanted = ("invalid_input", (0,)) if passes is None else ("ok", (passes,))
    assert (reply.status(), reply.outputs) == wanted
    assert f"| {reply.cycles:,} |" in MANUAL


@pytest.fixture(scope="module")
def miller_rabin():
    custom = compile_formula(ROOT / "examples/miller_rabin.py")
    with Core(custom.build) as core:
        yield lambda **inputs: custom.run(core, inputs)


def test_the_manuals_formula(tmp_path):
    (tmp_path / "mine.py").write_text(re.search("```python\n(.*?)```", MANUAL, re.S)[1])
    custom = compile_formula(load_function(tmp_path / "mine.py", "formula", "f, curve"))
    n = (2**521 - 1) * (2**127 - 1)
    with Core(custom.build) as core:
        reply = custom.run(core, {"n": n, "x": n // 3})
    assert reply.outputs == (pow(n // 3, 65537, n),)
    assert f"| {reply.cycles:,} |" in MANUAL
