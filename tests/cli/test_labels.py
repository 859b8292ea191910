"""The labels of a formula's loops, in the commands that show them or go by them."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

OWN = "--design", "paper", "--rowers", 2, "--width", 16, "--formula", "own.py"
NAME, SHOWN = '<b>&"[red]$x_$\n\x1b[2J', '<b>&"[red]$x_$\\n\\x1b[2J'
FORMULA = """\
from coxrower.formula import Field, Label, for_bits, repeat
def formula(f, curve):
    k, x = f.number("k", 16), f.element("x", Field(1009))
    def scan(_, v):
        return repeat(5, v, lambda _, w: w * w, {label})  # \x1b[2J
    f.report("invalid_input", ~x.equals(7))
    f.output("y", repeat(3, x, scan, "outer"))
    f.output("k", k + k)
"""


def write(label):
    Path("own.py").write_text(FORMULA.format(label=label))


def texts(picture):
    return "\n".join(ElementTree.parse(picture).getroot().itertext())


def test_a_name_stays_text(cli):
    write(f"Label({NAME!r}, scans_secret=True)")
    status, out, _ = cli("schedule", *OWN, "--picture", "step.svg")
    assert status == 0 and "\x1b" not in out and f"outer > {SHOWN}" in out and f"1. {SHOWN}" in out
    assert f"One {SHOWN} step" in texts("step.svg")
    assert "\x1b" not in cli("schedule", *OWN, "--ir")[1]
    profile = json.loads(cli("formula", *OWN[:6], "own.py", "--compile-only", "--json")[1])
    assert [(nest["path"], nest["steps"]) for nest in profile["nests"]] == [
        (["outer"], 3),
        (["outer", NAME], 15),
    ]


def test_leakage_judges_the_secret_loops_alone_when_asked(cli):
    def leakage(*options):
        test = "--secret", "k", "--traces", 60, "--picture", "t.svg", "--json"
        status, out, errors = cli("leakage", *OWN, *test, *options)
        return status, out and [p["name"] for p in json.loads(out)["phases"] if p["judged"]], errors

    write(f"Label({NAME!r}, scans_secret=True)")
    assert leakage("--input", "k=0")[:2] == (1, ["start", "formula", "outer", NAME, "wipe"])
    assert leakage("--secret-loops")[1] == [NAME]
    assert SHOWN in texts("t.svg")
    write("'plain'")
    status, _, errors = leakage("--secret-loops")
    assert status == 2 and "no loop of formula scans a secret" in errors


def test_faults_takes_a_formula(cli):
    write("Label('slow', is_long=True)")
    status, out, _ = cli("faults", *OWN, "--input", "x=7", "--flips", 60, "--json")
    report = json.loads(out)
    assert report["entry"] == "formula" and report["flips"] == 90
    assert report["detected"] and report["no_effect"]
    assert status == bool(report["wrong"] + report["hung"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*OWN, "--input", "x=8"), "give inputs with --input"),
        ((*OWN, "--input", "z=8"), "has no input"),
        ((*OWN, "--blinded"), "random without --blinded"),
        ((*OWN[:6], "--curve", "toy.toml", "--ops", "mul", "--input", "k=1"), "of a --formula"),
    ],
)
def test_what_faults_refuses(cli, options, cause):
    write("'plain'")
    status, _, errors = cli("faults", *options)
    assert status == 2 and cause in errors
