"""Several formulas in one image, in each command that takes them."""

import json
import re
from pathlib import Path

import pytest

TOY = "--curve", "toy.toml", "--design", "paper", "--rowers", 2, "--width", 16
BOTH = *TOY, "--formula", "powers.py", "--formula", "double.py"
MANUAL = (Path(__file__).parents[2] / "docs/formulas.md").read_text()
POWERS = re.search("`powers.py`:\n\n```python\n(.*?)```", MANUAL, re.DOTALL)[1]
DOUBLE = """\
from coxrower.formula import Field
def formula(f, curve): f.output("twice", 2 * f.element("k", Field(curve.p)))
"""


@pytest.fixture(autouse=True)
def _files(cli):
    Path("powers.py").write_text(POWERS)
    Path("double.py").write_text(DOUBLE)


def answer(cli, *words):
    status, out, errors = cli(*words, "--json")
    assert status == 0, errors
    return json.loads(out)


def test_jobs_name_them(cli):
    jobs = [{"op": op, "inputs": {"x": 3}} for op in ("square", " Cube", "cubed", "formula")]
    jobs += {"op": "formula", "inputs": {"k": 3}}, {"op": "mul", "k": 2}
    Path("jobs.jsonl").write_text("\n".join(map(json.dumps, jobs)))
    out = cli("run", *BOTH, "--ops", "mul", "jobs.jsonl")[1]
    square, cube, misspelt, mixed_up, double, product = map(json.loads, out.splitlines())
    assert [square["outputs"], cube["outputs"]] == [{"y": "0x9"}, {"y": "0x4"}]
    assert (double["outputs"], product["x"]) == ({"twice": "0x6"}, "0xd")
    assert misspelt["message"] == "unknown op 'cubed': did you mean cube?"
    assert mixed_up["message"] == "formula has no input 'x', only k"


def test_an_endless_name_gets_a_short_answer(cli):
    Path("jobs.jsonl").write_text(json.dumps({"op": 100_000 * "cube"}))
    message = json.loads(cli("run", *BOTH, "jobs.jsonl")[1])["message"]
    assert message.endswith("choose from square, cube, formula") and len(message) < 200


def test_the_report_and_the_folder(cli):
    report = answer(cli, "generate", *TOY, "--formula", "powers.py, double.py")
    assert report == json.loads(Path("build/toy+powers+double/report.json").read_text())
    assert report["ops"] == list(report["cycles"]) == ["square", "cube", "formula"]
    assert report["numbers"] == {"identify": 0, "square": 32, "cube": 33, "formula": 19}
    assert report["formulas"]["cube"]["outputs"] == [{"name": "y", "bits": 5}]
    assert report["formula"] == report["formulas"]["formula"]


def test_a_comma_may_be_part_of_a_files_name(cli):
    Path("a,b.py").write_text(POWERS)
    assert answer(cli, "formula", "a,b.py:cube", *TOY, "--compile-only")["op"] == "cube"
    assert "is empty" in cli("schedule", *TOY, "--formula", "powers.py,")[2]


def test_many_files_keep_the_folders_name_short(cli):
    for name in "abcd":
        Path(f"{name}.py").write_text(DOUBLE)
    sweep = answer(cli, "sweep", *TOY, "--formula", "a.py,b.py,c.py,d.py")
    assert (sweep["op"], sweep["picture"]) == ("a", "build/toy+a+3_more/sweep.svg")


def test_formula_checks_each_or_the_one_that_is_named(cli):
    each = answer(cli, "formula", "powers.py", "double.py", *TOY, "--count", 1)["formulas"]
    assert [(x["op"], x["passed"]) for x in each] == [("square", 4), ("cube", 4), ("formula", 4)]
    assert all(x["cycles"] == sum(phase["cycles"] for phase in x["phases"]) for x in each)
    cube = answer(cli, "formula", "powers.py", *TOY, "--op", "cube", "--input", "x=2")
    assert cube["outputs"] == {"y": "0x8"}
    status, _, errors = cli("formula", "powers.py", *TOY, "--input", "x=2")
    assert status == 2 and "give --op, one of square, cube" in errors


def test_formula_fails_if_any_differs(cli):
    Path("double.py").write_text(
        DOUBLE.replace("2 *", "next(calls) *") + "calls = iter(range(2, 99))"
    )
    status, out, _ = cli("formula", "double.py", "powers.py", *TOY)
    assert status == 1 and out.count("mismatch") and out.count(", 0 differ") == 2


def test_schedule_sweep_and_leakage_take_the_first_or_the_one_that_is_named(cli):
    first, named = (cli("schedule", *BOTH, *more)[1] for more in ((), ("--op", "CUBE")))
    assert ("** 2" in first, "** 3" in first, "** 3" in named) == (True, False, True)
    [shape] = answer(cli, "sweep", *BOTH, "--op", "cube")["shapes"]
    assert shape["cycles"] == answer(cli, "schedule", *BOTH, "--op", "cube")["cycles"]
    out = cli("leakage", *BOTH, "--op", "cube", "--secret", "x", "--traces", 2, "--json")[1]
    assert "cube" in [phase["name"] for phase in json.loads(out)["phases"]]
    status, _, errors = cli("leakage", *BOTH, "--op", "mul", "--secret", "x")
    assert status == 2 and "--op must be one of square, cube, formula" in errors
