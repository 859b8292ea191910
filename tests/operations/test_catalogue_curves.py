"""Every standard Weierstrass curve, on the default design and in turbo."""

from random import Random

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, outputs, some_jobs
from operations.openssl_peer import OpensslKey

from coxrower.curves import catalogue
from coxrower_reference.expected import operations_of
from coxrower_reference.job_fields import make_job

# Of these families, one curve of each kind stands for the rest in the short suite.
FAMILIES = ("secp112", "secp128", "secp160r", "prime", "wap", "brainpool", "bls")
DELEGATES = ("secp112r2", "secp160r1", "prime239v1", "brainpoolP256r1", "brainpoolP512r1")
NAMES = [
    pytest.param(entry.name, marks=pytest.mark.full)
    if entry.name.startswith(FAMILIES) and entry.name not in DELEGATES
    else entry.name
    for entry in catalogue()
    if entry.form == "weierstrass"
]


@pytest.mark.parametrize("name", NAMES)
def test_mul_agrees_with_sage(core_for, name):
    core = core_for(name, ops=["mul"])
    last_multiple = make_job("mul", k=core.curve.order - 1)
    assert_like_sage(core, [last_multiple, *some_jobs(core.curve, "mul", 1)])


@pytest.mark.parametrize("name", NAMES)
def test_mul_agrees_with_openssl(core_for, name, tmp_path):
    core = core_for(name, ops=["mul"])
    k = Random(name).randrange(1, core.curve.order)
    point = OpensslKey(name, k, tmp_path).public_point()
    assert outputs(core, "mul", k=k) == point


@pytest.mark.full
@pytest.mark.parametrize("design", ["fast", "turbo"])
@pytest.mark.parametrize("name", NAMES)
def test_the_default_image_on_every_edge_case(core_for, name, design):
    core = core_for(name, design)
    no_room_for = {"pairing", "pairing_check"} if design == "fast" else set()  # docs/pairing.md
    assert set(core.ops) == set(operations_of(core.curve)) - no_room_for
    assert_edges_like_sage(core, core.ops, count=3)
