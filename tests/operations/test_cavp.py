"""NIST's published CAVP files on the simulated core, through `coxrower check`."""

import json
from importlib import resources

import pytest
from click.testing import CliRunner

from coxrower.cli.checking import check

# Of each file's 15 curves, 5 are over prime fields. The others have no ECDSA.
CASES_ON_EACH_CURVE = {
    "FIPS_186-3/KeyPair.rsp": 10,
    "FIPS_186-3/PKV.rsp": 12,
    "FIPS_186-3/SigGen.txt": 75,
    "FIPS_186-3/SigVer.rsp": 75,
    "FIPS_186-2/SigGen.rsp": 15,
    "FIPS_186-2/SigVer.rsp": 15,
}


def published(name):
    package = pytest.importorskip("cryptography_vectors")
    return resources.files(package) / "asymmetric/ECDSA" / name


def checked(file, *options):
    done = CliRunner().invoke(check, [str(file), "--json", *options])
    return done.exit_code, json.loads(done.stdout)


@pytest.mark.extended
def test_a_sample_on_every_prime_curve():
    status, report = checked(published("FIPS_186-2/SigVer.rsp"), "--sample", "3")
    assert (status, report["passed"]) == (0, 15)
    [(reason, count)] = report["left_out_by_reason"].items()
    assert ("modulo the order" in reason, count) == (True, 150)


def test_options_for_rowers_leave_a_files_binary_curves_alone(tmp_path):
    case = "Qx = 1\nQy = 1\nResult = F"
    (tmp_path / "PKV.rsp").write_text(f"[P-256]\n{case}\n[B-163]\n{case}\n")
    status, report = checked(tmp_path / "PKV.rsp", "--design", "paper")
    assert (status, report["passed"]) == (0, 2)


def test_a_failure_on_an_early_curve_is_not_lost(tmp_path):
    case = "Qx = 1\nQy = 1\nResult ="
    (tmp_path / "PKV.rsp").write_text(f"[P-192]\n{case} P\n[P-256]\n{case} F\n")
    status, report = checked(tmp_path / "PKV.rsp")
    assert (status, report["passed"]) == (1, 1)
    assert [failure["comment"] for failure in report["failures"]] == ["P-192, line 2"]


@pytest.mark.full
@pytest.mark.parametrize(("name", "cases"), CASES_ON_EACH_CURVE.items())
def test_a_whole_file(name, cases):
    status, report = checked(published(name))
    curves = 5 if "Sig" in name else 15
    assert (status, report["passed"]) == (0, curves * cases)
    assert report["left_out"] == (15 - curves) * cases
