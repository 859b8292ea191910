"""A formula of the user's own, in every command that takes one."""

import json
from pathlib import Path

import pytest

TOY = "--curve", "toy.toml", "--design", "paper", "--rowers", 2, "--width", 16
OWN = *TOY, "--formula", "quotient.py"
QUOTIENT = """\
from coxrower.formula import Field, invert
def formula(f, curve):
    a, b = f.element("a", Field(curve.p)), f.element("b", Field(curve.p))
    f.report("invalid_input", b.is_zero())
    f.output("quotient", a * invert(b))
"""
CASES = [
    {"inputs": {"a": 6, "b": 2}, "outputs": {"quotient": 3}},
    {"inputs": {"a": 1, "b": "0x2"}, "outputs": {"quotient": "12"}},
    {"inputs": {"a": 1, "b": 0}, "status": "invalid_input"},
]


@pytest.fixture(autouse=True)
def _formula(cli):
    Path("quotient.py").write_text(QUOTIENT)


def lines(name, documents):
    Path(name).write_text("".join(f"{json.dumps(each)}\n" for each in documents))
    return name


def test_it_runs_beside_built_in_operations(cli):
    jobs = [{"op": "formula", "inputs": each["inputs"]} for each in CASES[1:]]
    jobs += [{"op": "mul", "k": 2}, {"op": "formula", "inputs": {"a": 23, "b": 1}}]
    out = cli("run", *OWN, "--ops", "mul", lines("jobs.jsonl", jobs))[1]
    good, refused, product, too_large = map(json.loads, out.splitlines())
    assert (good["status"], good["outputs"]) == ("ok", {"quotient": "0xc"})
    assert (refused["status"], refused["cycles"]) == ("invalid_input", good["cycles"])
    assert (product["x"], product["y"]) == ("0xd", "0xc")
    assert "the input a must be from 0 to 0x16" in too_large["message"]
    assert "give --formula" in cli("run", *TOY, "jobs.jsonl")[1]


@pytest.mark.parametrize(
    ("command", "source"),
    [
        (("generate", *OWN), "simulated"),
        (("formula", "quotient.py", *TOY), "simulated"),
        (("formula", "quotient.py", *TOY, "--compile-only"), "scheduled"),
    ],
)
def test_it_has_a_listing_a_report_and_a_header(cli, command, source):
    assert cli(*command, "--ops", "mul", "--out", "out")[0] == 0
    report = json.loads(Path("out/report.json").read_text())
    assert (report["ops"], report["cycles_source"]) == (["mul", "formula"], source)
    assert report["formula"]["inputs"] == [{"name": "a", "bits": 5}, {"name": "b", "bits": 5}]
    assert report["cycles"]["mul"] > report["cycles"]["formula"] > 0
    assert "a * invert(b)" in Path("out/microcode.txt").read_text()
    assert "_FORMULA_IN_B 4 /* 5 bits */" in Path("out/driver/coxrower_curve.h").read_text()


def test_schedule_and_quartus_take_it(cli):
    assert "a * invert(b)" in cli("schedule", "--formula", "quotient.py")[1]
    assert cli("quartus", *OWN, "--device", "DE10-Nano", "--no-compile", "--out", "out")[0] == 0
    assert cli("generate", *OWN, "--out", "plain")[0] == 0
    assert Path("out/code.hex").read_text() == Path("plain/code.hex").read_text()
    assert cli("board", *OWN, "--no-compile")[0] == 0


@pytest.mark.full
def test_synth_and_demo_take_it(cli):
    assert json.loads(cli("synth", *OWN, "--json")[1])["luts"] > 0
    status, out, _ = cli("demo", *OWN)
    assert status == 0 and "formula in" in out


def test_a_long_operand_cannot_stand_beside_operations(cli):
    Path("long.py").write_text("def formula(f, curve): f.output('k', f.number('k', 33))")
    status, _, errors = cli("schedule", *TOY, "--formula", "long.py", "--ops", "mul")
    assert status == 2 and "long.py:1" in errors and "at most 32 bits, not 33" in errors


def check(cli, cases, *more):
    return cli("formula", "quotient.py", *TOY, "--expected", lines("cases.jsonl", cases), *more)


def test_expected_values_with_a_count_of_each_status(cli):
    status, out, _ = check(cli, CASES, "--json")
    answer = json.loads(out)
    assert (status, answer["passed"], answer["statuses"]) == (0, 3, {"ok": 2, "invalid_input": 1})
    assert "3 runs agree with cases.jsonl, 0 differ" in check(cli, CASES)[1]


@pytest.mark.parametrize(
    "change", [{"outputs": {"quotient": 4}}, {"status": "fault"}, {"second_status": "fault"}]
)
def test_a_wrong_value_or_status_fails(cli, change):
    status, out, _ = check(cli, [CASES[1], CASES[0] | change], "--json")
    assert (status, [each["line"] for each in json.loads(out)["mismatches"]]) == (1, [2])


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"inputs": {"a": 1, "b": 1}}, "it expects nothing"),
        ({"inputs": {"a": 1}, "status": "ok"}, "the input b is missing"),
        (CASES[0] | {"outputs": {"y": 1}}, "no output 'y', only quotient"),
        (CASES[0] | {"outputs": [3]}, "must be JSON objects"),
        (CASES[0] | {"status": "fine"}, "status must be one of"),
        ([1, 2], "expected the fields"),
    ],
)
def test_a_bad_case_is_named_by_its_line(cli, case, message):
    status, _, errors = check(cli, [CASES[0], case])
    assert status == 2 and "cases.jsonl, line 2: " in errors and message in errors


def test_an_empty_file_checks_nothing_and_is_refused(cli):
    assert check(cli, [])[0] == 2


def test_a_second_lane_and_an_extension(cli):
    Path("quotient.py").write_text(
        "from coxrower.formula import Extension, Field\n"
        "def formula(f, curve):\n"
        "    x = f.element('x', Extension(Field(curve.p), 2, -1))\n"
        "    f.report('fault', x.is_zero(), lane=1)\n"
        "    f.output('y', x * x)\n"
    )
    squares = [([1, 2], [20, 4]), ([0, 0], [0, 0]), ([0, 1], [22, 1])]
    status, out, _ = check(cli, [{"inputs": {"x": x}, "outputs": {"y": y}} for x, y in squares])
    assert status == 1 and "line 1" not in out and "ok, second fault" in out
    assert "line 2: the outcome is" in out and "line 3: y_1 is 0x0, not 0x1" in out
    assert (
        "x_0 is given twice" in check(cli, [{"inputs": {"x": [1, 2], "x_0": 1}, "status": "ok"}])[2]
    )


@pytest.mark.parametrize(
    "command",
    [
        ("formula", "quotient.py", *TOY, "--compile-only"),
        ("generate", *OWN),
        ("run", *OWN, "quotient.py"),
        ("schedule", *OWN),
        ("leakage", *OWN, "--secret", "a"),
    ],
    ids=lambda command: command[0],
)
def test_a_step_that_counts_in_python_is_refused(cli, command):
    Path("quotient.py").write_text(
        "from coxrower.formula import Field, repeat\n"
        "def formula(f, curve):\n"
        "    a, terms = f.element('a', Field(curve.p)), [1, 2, 3]\n"
        "    f.output('sum', repeat(3, a, lambda _, total: total + terms.pop()))\n"
    )
    status, _, errors = cli(*command)
    assert status == 2 and "quotient.py:4: round 2 computes something else" in errors
