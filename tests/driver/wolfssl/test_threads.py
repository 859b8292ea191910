"""A second caller, who comes while the first is writing its key and nonce to the core."""

import pytest
from driver.binding import ERRORS
from driver.wolfssl.installations import WC_HW_E

ECDSA, ED25519 = ["ecdsa_sign_masked"], ["eddsa_sign_masked", "eddsa_respond_masked"]
JOBS = {"ecdsa": ECDSA, "copy": ECDSA, "ed25519": ED25519}


@pytest.mark.parametrize(
    ("first", "second"),
    [("ecdsa", "ecdsa"), ("ecdsa", "ed25519"), ("ed25519", "ecdsa"), ("ecdsa", "copy")],
)
def test_the_second_thread_waits(program, first, second):
    report = program.device("threads", first=first, second=second)
    assert report == {"first": 0, "second": 0, "second_waited": 1, "left": 0}
    assert program.host.jobs == JOBS[first] + JOBS[second]


def test_a_thread_on_another_core_does_not_wait(program):
    report = program.device("threads", first="ecdsa", second="another_core")
    assert report == {"first": 0, "second": WC_HW_E, "left": 0}


@pytest.mark.parametrize("second", ["ecdsa", "ed25519"])
def test_the_software_signs_while_the_application_has_the_core(program, second):
    report = program.device("threads", first="driver", second=second)
    assert (report, program.host.jobs) == ({"first": 0, "second": 0, "left": 1}, ECDSA)


def test_the_application_is_told_that_wolfssl_has_the_core(program):
    report = program.device("threads", first="ed25519", second="driver")
    assert report == {"first": 0, "second": ERRORS.index("busy"), "left": 0}
    assert program.host.jobs == ED25519
