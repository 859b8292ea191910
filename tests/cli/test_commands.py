import json
import subprocess
import sys
from pathlib import Path

import pytest

from coxrower import Image, InputError, tools
from coxrower.export import folder as folders
from coxrower_basegen.support.progress import log

ROOT = Path(__file__).parents[2]
TOY = ["--curve", "toy.toml", "--design", "paper", "--rowers", "2", "--width", "16"]


def test_the_summary_leads_with_the_cycles_of_a_default_job(cli):
    core = *TOY, "--ops", "keygen"
    out = cli("generate", *core, "--out", "out")[1]
    default, plain = (
        json.loads(cli("run", *core, write_job(job))[1])["cycles"]
        for job in ({"op": "keygen", "d": 2}, {"op": "keygen", "d": 2, "random": False})
    )
    assert f" {default:,} cycles, or {plain:,} unblinded" in out


def write_job(job):
    Path("job.jsonl").write_text(json.dumps(job))
    return "job.jsonl"


def test_generate(cli):
    status, out, _ = cli("generate", *TOY, "--out", "out", "--json")
    report = json.loads(out)
    assert status == 0
    assert report == json.loads(Path("out/report.json").read_text())
    assert (report["rowers"], report["width"], report["moduli"]) == (
        2,
        16,
        [[65536, 65533], [65535, 65531]],
    )
    assert (
        report["cycles"]["mul"]
        == json.loads(cli("mul", *TOY, "--ops", "all", "--scalar", 3, "--json")[1])["cycles"]
    )
    assert 0 <= report["ladder"]["idle"] < report["ladder"]["cycles"]
    assert Image.from_bytes(Path("out/image.bin").read_bytes()).code_words == report["code_words"]
    assert Path("out/mkCore.v").exists()


def test_an_edited_curve_is_not_stale_and_a_bad_one_leaves_the_build(cli):
    def image():
        return Path("build/toy/image.bin").read_bytes()

    assert cli("generate", *TOY, "--ops", "add")[0] == 0
    first = image()
    Path("build/toy/notes.txt").write_text("mine")
    Path("toy.toml").write_text("p = 21\na = 1\nb = 1\n")
    status, _, errors = cli("generate", *TOY, "--ops", "add")
    assert (status, image()) == (2, first)
    assert "prime" in errors and errors.count("\n") == 1
    Path("toy.toml").write_text("p = 19\na = 1\nb = 1\n")
    assert cli("generate", *TOY, "--ops", "add")[0] == 0
    assert image() != first
    assert Path("build/toy/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, InputError)]
)
def test_an_interrupted_write_leaves_the_earlier_files(tmp_path, monkeypatch, failure, raised):
    folders.write_folder(tmp_path, {"a": "old", "b": "old"})
    write = Path.write_bytes

    def fail_on_second(path, data):
        if data == b"second":
            raise failure
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fail_on_second)
    with pytest.raises(raised):
        folders.write_folder(tmp_path, {"a": "first", "b": "second"})
    assert {p.name: p.read_text() for p in tmp_path.glob("[!.]*")} == {"a": "old", "b": "old"}
    assert not list(tmp_path.glob(".draft*"))


@pytest.mark.parametrize(
    ("arguments", "status", "result"),
    [
        (["--scalar", "0x2"], 0, {"status": "ok", "x": "0xd", "y": "0xc"}),
        (["--scalar", "2", "--random", "ab"], 0, {"status": "ok", "x": "0xd", "y": "0xc"}),
        (["--scalar", "29"], 0, {"status": "infinity"}),
        (["--scalar", "1", "--point", "13, 12"], 0, {"x": "0xd", "y": "0xc"}),
        (["--scalar", "1", "--point", "1,1"], 1, {"status": "invalid_point"}),
        (["--scalar", "256"], 1, {"status": "invalid_input", "message": "k is longer than 8 bits"}),
    ],
)
def test_mul(cli, arguments, status, result):
    got_status, out, _ = cli("mul", *TOY, *arguments, "--json")
    assert got_status == status
    assert json.loads(out).items() >= result.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mul", *TOY, "--scalar", "x"], "--scalar"),
        (["mul", *TOY, "--scalar=-3"], "negative"),
        (["mul", *TOY, "--scalar", "1", "--random", "zz"], "--random"),
        (["mul", *TOY, "--scalar", "1", "--point", "1"], "X,Y"),
        (["mul", *TOY, "--scalar", "1", "--ops", "add"], "lacks mul"),
        (["mul", *TOY, "--scalar", "1", "--vcd", "no/wave.vcd"], "waveform"),
        (["mul", *TOY, "--scalar", "1", "--vcd-cycles", "1..2"], "give --vcd too"),
        (["mul", *TOY, "--scalar", "1", "--vcd", "w.fst", "--vcd-cycles", "2..1"], "A..B"),
        (["cosim", *TOY, "--sim", "bluesim", "--vcd", "w.vcd", "--vcd-cycles", "1"], "verilator"),
        (["mul", "--curve", "curve25519", "--scalar", "1"], "only xdh"),
        (["generate", "--curve", "P-257"], "'coxrower curves' lists"),
        (["generate", *TOY, "--ops", "mull"], "did you mean mul"),
        (["generate", *TOY, "--out", "toy.toml"], "cannot write"),
        (["generate", *TOY, "--ladder", "absent.py"], "no such file"),
        (["schedule", *TOY, "--op", "xdh"], "--op must be one of"),
        (["check", "toy.toml"], "toy.toml"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, cause):
    status, out, errors = cli(*arguments)
    assert (status, out) == (2, "")
    assert cause in errors.splitlines()[-1]


JOBS = [
    ('{"op": "mul", "k": 2}', {"status": "ok", "x": "0xd"}),
    ('{"OP": "Mul", "K": "0X02", "x": "00:00", "y": " 2 "}', {"status": "ok", "x": "0xd"}),
    ('{"op": "mul", "k": 2, "xx": 1}', "xx"),
    ('{"op": "mul", "k": 2, "x": 0}', "y is missing"),
    ('{"op": "mul", "k": 2.0}', "k"),
    ('{"op": "mul", "k": -2}', "k is negative"),
    ('{"op": "mul", "k": 2, "random": ""}', "random"),
    ('{"op": "ecdsa_sign", "d": 1, "k": 29, "digest": "00"}', "k must be"),
    ('{"op": "mul2", "jobs": [{"k": 1}]}', "jobs"),
    ('{"op": "xdh"}', "no op xdh"),
    ('{"k": 1}', "op"),
    ('{"opp": "mul", "k": 1}', "opp"),
    ('{"op": "mul2", "jobs": [{"k": 1, "random": "zz"}, {"k": 2}]}', {"status": "ok"}),
    ("[1]", "object"),
    ("{oops", "is not a job"),
    ('{"op": "add", "x1": null, "y1": null, "x2": 0, "y2": 2}', {"status": "ok", "y": "0x2"}),
]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_run_answers_every_line(cli, encoding, line_end):
    Path("jobs.jsonl").write_bytes(line_end.join(line for line, _ in JOBS).encode(encoding))
    status, out, _ = cli("run", *TOY, "jobs.jsonl")
    assert status == 0
    for line, (_, wanted) in zip(out.splitlines(), JOBS, strict=True):
        result = json.loads(line)
        if isinstance(wanted, str):
            assert result["status"] == "invalid_input"
            assert wanted in result["message"]
        else:
            assert result.items() >= wanted.items()


def test_an_ambiguous_number_is_refused_wherever_it_stands(cli):
    Path("jobs.jsonl").write_text('{"op": "mul", "k": "17"}\n{"op": "mul", "k": "0017"}')
    plain, padded = map(json.loads, cli("run", *TOY, "--ops", "mul", "jobs.jsonl")[1].splitlines())
    assert (plain["status"], padded["status"]) == ("ok", "invalid_input")
    assert "k is ambiguous: it could be decimal (17) or hex (0x17 = 23)" in padded["message"]

    Path("moduli.json").write_text('{"moduli": [["10000", "ffff"], ["fffd", "fffb"]]}')
    Path("values.jsonl").write_text('{"inputs": {"n": "1"}, "outputs": {"n": "%s"}}' % ("1" * 16))
    Path("same.py").write_text('def formula(f, curve):\n    f.output("n", f.number("n", 64))\n')
    for command, name in [
        (["mul", *TOY, "--scalar", "1e3"], "--scalar"),
        (["mul", *TOY, "--scalar", "1", "--point", "0b11,2"], "x of --point"),
        (["schedule", *TOY, "--memory", "code=08192"], "--memory code"),
        (["bases", "--curve", "toy.toml", "--moduli", "moduli.json"], "a modulus"),
        (["formula", "same.py", "--input", "n=0017"], "n"),
        (["formula", "same.py", "--input", "n=" + "1" * 40, "--curve", "brainpool160"], "n"),
        (["formula", "same.py", "--expected", "values.jsonl"], "the output n"),
    ]:
        status, _, errors = cli(*command)
        assert (status, f"{name} is ambiguous" in errors) == (2, True), errors


def test_input_past_a_limit_is_refused_before_any_build(cli, monkeypatch):
    monkeypatch.setattr("coxrower.cli.options.Recipe.build", None)
    status, out, errors = cli("run", *TOY, "/dev/zero")
    assert (status, json.loads(out)["status"]) == (2, "invalid_input")
    assert "no end within the limit" in errors
    status, _, errors = cli("faults", *TOY, "--flips", 10**9)
    assert (status, "1000000" in errors) == (2, True)


@pytest.mark.parametrize("command", ["leakage", "schedule", "sweep"])
def test_a_picture_of_another_format_is_refused_before_any_build(cli, monkeypatch, command):
    monkeypatch.setattr("coxrower.cli.options.Recipe.build", None)
    status, _, errors = cli(command, "--curve", "toy.toml", "--picture", "t.gif")
    assert status == 2
    assert "an .svg or .png file, not t.gif" in errors


def test_a_command_leaves_no_handler_in_the_log(cli):
    assert cli("bases", "--curve", "none")[0] == 2
    assert not log.handlers


def test_bad_options_are_an_error_without_a_job(cli):
    Path("jobs.jsonl").touch()
    assert cli("run", "--curve", "nothing", "jobs.jsonl")[0] == 2


def test_run_answers_a_pipe_line_by_line(cli):
    command = [sys.executable, "-m", "coxrower", "run", *TOY, "--ops", "mul", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        print('{"op": "mul", "k": 2}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["x"] == "0xd"
    assert process.returncode == 0


def test_cosim_without_bsc_says_so_once(cli, without_bsc, caplog):
    status, out, _ = cli("cosim", *TOY, "--json")
    assert (status, json.loads(out)["sim"]) == (0, "verilator")
    assert caplog.text.count(tools.BSC_RELEASES) == 1


def test_a_mismatch_prints_a_command_that_repeats_it(cli):
    wrong = (ROOT / "examples/slides_ladder.py").read_text().replace("-4 * b * C1", "-4 * b * A1")
    Path("wrong.py").write_text(wrong)
    status, out, _ = cli(
        "cosim", *TOY, "--ops", "mul", "--sim", "verilator", "--ladder", "wrong.py", "--seed", 9
    )
    fields = {}
    for name, _, value in (line.strip().partition(":") for line in out.splitlines()):
        fields.setdefault(name, value.strip())
    assert (status, fields["seed"]) == (1, "9")
    assert "the built-in ladder" in out
    command = fields["repeat"].replace("| coxrower", f"| {sys.executable} -m coxrower")
    repeated = subprocess.run(command, shell=True, check=True, capture_output=True)
    assert json.loads(repeated.stdout) == json.loads(fields["got"])


def test_a_curves_name_is_no_path(cli):
    Path("toy.toml").write_text(Path("toy.toml").read_text() + "name = '../x [exit 3] $y'\n")
    assert cli("quartus", *TOY, "--device", "DE10-Nano", "--no-compile")[0] == 0
    assert [path.parts[:3] for path in Path().rglob("*.qsf")] == [
        ("build", "x_exit_3_y", "quartus")
    ]


def test_schedule(cli):
    status, out, _ = cli("schedule", *TOY, "--ops", "mul", "--json")
    profile = json.loads(out)
    assert status == 0
    assert sum(phase["cycles"] for phase in profile["phases"]) == profile["cycles"]
    assert "xx = 2 * xp * xq" in Path("build/toy/schedule.svg").read_text()
    assert "extend.1" in cli("schedule", *TOY, "--ops", "mul")[1]


def test_schedule_prints_the_ir_of_one_operation(cli):
    status, out, _ = cli("schedule", *TOY, "--ops", "mul", "--ir")
    assert status == 0 and "loop 'ladder'" in out and not Path("build").exists()
    [entry] = (line for line in out.splitlines() if line.startswith("entry"))
    assert ", mul(" in entry
    status, _, error = cli("schedule", *TOY, "--ir", "--json")
    assert status != 0 and "leave out --json" in error


def test_formula(cli):
    arguments = ["--input", "k=2", "--input", "x=0", "--input", "y=2", "--json"]
    status, out, _ = cli("formula", ROOT / "examples/jacobian.py", *TOY, *arguments)
    assert status == 0
    assert json.loads(out).items() >= {"passed": 1, "outputs": {"x": "0xd", "y": "0xc"}}.items()


def test_demo_without_bsc(cli, without_bsc):
    status, out, _ = cli("demo", *TOY)
    assert (status, out.count("agrees with Sage")) == (0, 1)


@pytest.mark.extended
def test_demo_also_runs_bluesim(cli, needs_bsc):
    status, out, _ = cli("demo", *TOY)
    assert (status, out.count("agrees with Sage")) == (0, 2)


def test_check(cli, test_data):
    status, out, _ = cli("check", test_data / "vectors/wycheproof/x25519_test.json", "--sample", 3)
    assert (status, out) == (0, "x25519_test.json: 3 passed, 0 failed, 0 left out\n")


def test_curves_and_doctor(cli, monkeypatch):
    assert "prime256v1" in cli("curves")[1]
    assert cli("doctor")[0] == 0
    monkeypatch.setattr(tools, "find", lambda tool: None)
    status, out, _ = cli("doctor")
    assert status == 1
    assert tools.BSC_RELEASES in out
