"""--curve, given more than once."""

import json
from pathlib import Path

import pytest

CURVES = ["--curve", "toy.toml", "--curve", "secp112r1", "--ops", "keygen", "--rowers", "8"]


@pytest.mark.extended
def test_generate_and_run(cli):
    status, out, errors = cli("generate", *CURVES, "--json")
    report = json.loads(out)
    assert (status, report["image_version"]) == (0, 4), errors
    first, second = report["curves"]
    assert first.items() <= report.items() and second["curve"] == "secp112r1"
    top = Path(f"build/{first['curve']}+secp112r1/coxrower_avalon.v").read_text()
    assert "parameter CURVES = 2" in top

    Path("jobs").write_text(
        '{"op": "keygen", "d": 2}\n{"op": "keygen", "d": 2, "curve": "secp112r1"}'
    )
    status, out, _ = cli("run", "--curve", "toy.toml,secp112r1", *CURVES[4:], "jobs")
    cycles = [json.loads(line)["cycles"] for line in out.splitlines()]
    assert (status, cycles) == (0, [each["cycles"]["keygen_masked"] for each in (first, second)])


def test_a_file_with_a_comma_in_its_name_is_one_curve(cli):
    Path("toy.toml").rename("a,b.toml")
    status, out, _ = cli("mul", "--curve", "a,b.toml", "--scalar", "2", "--json")
    assert (status, json.loads(out)["x"]) == (0, "0xd")


@pytest.mark.parametrize("command", ["mul --scalar 1", "cosim", "schedule", "faults", "leakage"])
@pytest.mark.parametrize("curves", ["--curve P-256 --curve X25519", "--curve P-256,X25519"])
def test_the_other_commands_take_one(cli, command, curves):
    status, _, errors = cli(*f"{command} {curves}".split())
    assert status == 2 and "generate, run, quartus and synth take several" in errors
