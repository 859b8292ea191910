"""The releases' C programs and images, with today's driver on today's core."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from asn1crypto.algos import DSASignature
from driver.builds import TOY
from promises.hosts import IN_C, PROGRAMS, Drivers
from promises.probes import TOY_FILE, recorded

from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler is installed")

API = recorded("c_api")
DRAWN = 0x030303


@pytest.fixture(scope="module")
def todays(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("drivers")):
        Path("toy.toml").write_text(TOY_FILE)
        return Drivers(Path.cwd())


def signature_lines(nonce):
    """What manual.c prints of its signature. Each byte that it draws is 3."""
    job = make_job("ecdsa_sign", d=DRAWN, k=nonce, digest=bytes([9, 8, 7]) + bytes(29))
    r, s = (int(expected(TOY, job)[half], 16) for half in "rs")
    der = DSASignature({"r": r, "s": s}).dump().hex()
    return f"sign 0 {r:06x}{s:06x}", f"der 0 {der}", f"from_der 0 {r:06x}{s:06x}"


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_released_program_gives_its_results(todays, name):
    """On a new image, a nonce is the sum of two draws, where it was one draw."""
    results = recorded(name, PROGRAMS[name][0])["results"]
    with_shares = dict(zip(signature_lines(DRAWN), signature_lines(2 * DRAWN), strict=True))
    assert todays.run_program(name) == [with_shares.get(line, line) for line in results]


@pytest.mark.parametrize("name", IN_C)
def test_a_stored_image_gives_its_results_in_its_cycles(todays, name):
    assert todays.run_image(name) == recorded("calls")[name][0].split(", ")


def test_every_macro_and_error_code_keeps_its_value(todays):
    constants = dict(API["constants"])
    values = todays.values([*constants, *API["names"]])  # the latter need only compile
    assert dict(zip(constants, values, strict=False)) == constants


def test_every_function_keeps_its_type(todays):
    """C refuses a second declaration that differs from the first."""
    names = [each.partition("(")[0].split()[-1].lstrip("*") for each in API["functions"]]
    addresses = ", ".join(f"(void (*)(void)){name}" for name in names)
    lines = ['#include "coxrower.h"', f"void (*all[])(void) = {{{addresses}}};", *API["functions"]]
    Path("functions.c").write_text("\n".join([*lines, "int main(void) { return 0; }"]))
    assert todays.link(Path("functions.c")).exists()
