"""`bases`, `--moduli`, `sweep`, and the commands that need no simulator."""

import json
from pathlib import Path

import pytest
from operations.checks import assert_edges_like_sage
from sage_session import run_in_sage

from coxrower import Core, Curve, Image, InputError, generate, tools
from coxrower.export.report import generated_files
from coxrower.simulation.simulator import Simulator

TOY = "--curve", "toy.toml", "--design", "paper", "--rowers", 2, "--width", 16
CURVE = Curve(p=0x925B7, a=1, b=6, gx=1, gy=262144, order=599933, cofactor=1)
OWN = [[65536, 65536 - 171], [65536 - 15, 65536 - 339]]  # offsets of five signed digits
SQUARE = """\
from coxrower.formula import Field
def formula(f, curve):
    f.output("y", f.element("x", Field(curve.p)) ** 2)
"""


@pytest.fixture
def without_tools(monkeypatch):
    monkeypatch.setattr(Simulator, "start", None)
    monkeypatch.setattr(tools, "run", None)


def answer(cli, *arguments):
    status, out, errors = cli(*arguments, "--json")
    assert status == 0, errors
    return json.loads(out)


def test_bases_are_those_of_the_generated_core(cli):
    shown, (_, summary, _) = answer(cli, "bases", *TOY), cli("generate", *TOY, "--out", "out")
    assert shown == json.loads(Path("out/bases.json").read_text())
    assert shown["moduli"] == json.loads(Path("out/report.json").read_text())["moduli"]
    assert [prime["p"] for prime in (shown, *shown["other_primes"])] == [hex(23), hex(29)]
    assert all(str(modulus) in summary for base in shown["moduli"] for modulus in base)

    text, manual = (
        cli("bases", *TOY)[1],
        (Path(__file__).parents[2] / "docs/arithmetic.md").read_text(),
    )
    for name in [*shown["constants"], *shown["bounds"].keys() - {"d_fraction"}]:
        assert name in text and f"`{name}`" in manual


def test_a_binary_field_has_no_bases(cli):
    status, _, errors = cli("bases", "--curve", "B-163", "--ops", "add")
    assert status == 2 and "has no RNS bases" in errors


def bases_script(curve, **options):
    build = generate(curve, ops="add", **options)
    with pytest.MonkeyPatch.context() as patch:  # the Verilog is not needed here
        patch.setattr("coxrower.export.report.system_files", lambda _: {})
        return generated_files(build, {})["bases.sage"]


@pytest.mark.parametrize(
    ("curve", "options"),
    [
        ("P-256", {}),
        ("P-256", {"design": "turbo", "rowers": 9}),
        (CURVE, {"design": "paper", "moduli": OWN}),
        (Curve(65521, 1, 6), {"design": "paper", "moduli": [[65536, 65521], [65535, 65533]]}),
    ],
    ids=["fast", "odd turbo", "own moduli", "exchanged"],
)
def test_the_sage_script_stands_alone(capsys, curve, options):
    script = bases_script(curve, **options)
    assert "import coxrower" not in script and "from coxrower" not in script
    run_in_sage(script)
    assert capsys.readouterr().out.startswith("ok: ")


def test_the_sage_script_notices_any_wrong_constant():
    start, text, end = bases_script(CURVE).split('"""', 2)
    bases = json.loads(text)

    def spoilt(value):
        if isinstance(value, list):
            return [*value[:-1], spoilt(value[-1])]
        return value + 1 if isinstance(value, int) else hex(int(value, 16) + 1)

    for part in "constants", "held", "bounds":
        for name in bases[part].keys() - {"groups", "weights", "d"}:
            wrong = bases | {part: bases[part] | {name: spoilt(bases[part][name])}}
            with pytest.raises(AssertionError, match="not true"):
                run_in_sage('"""'.join([start, json.dumps(wrong), end]))


def test_a_report_gives_the_shipped_core_again(cli):
    cli("generate", *TOY, "--ops", "mul", "--out", "out")
    own = "--curve", "toy.toml", "--design", "paper", "--moduli", "out/report.json"
    assert answer(cli, "schedule", *own)["shape"] == "paper-2x16"


@pytest.mark.parametrize(
    ("moduli", "message"),
    [
        ([[65536, 65535]], "two lists"),
        ([[65536, 65535], [65533]], "differ in length"),
        ([[65536], [65533]], "from 2 to 40 moduli"),
        ([[65535, 65536], [65533, 65531]], "first modulus must be 2^r"),
        ([[65536, 65537], [65533, 65531]], "65537 is not 2^16 - e"),
        ([[65536, 65023], [65533, 65531]], "65023 is not 2^16 - e"),
        ([[65536, 65535], [65533, 65529]], "65535 and 65529 share the factor 3"),
        ([[65536, 65535], [65533, 1.5]], "a modulus must be an integer"),
        (OWN, "too small for a prime of 256 bits"),
    ],
)
def test_moduli_are_refused_with_the_reason(cli, moduli, message):
    Path("own.json").write_text(json.dumps({"moduli": moduli}))
    status, _, errors = cli("bases", "--curve", "P-256", "--ops", "add", "--moduli", "own.json")
    assert status == 2 and message in errors


def test_moduli_are_proved_and_not_only_counted():
    with pytest.raises(InputError, match="too small for a prime of 30 bits"):
        generate(Curve(2**30 - 35, 1, 6), design="paper", moduli=OWN, ops="mul")
    with pytest.raises(InputError, match="--rowers 3 contradicts the moduli"):
        generate(CURVE, moduli=OWN, rowers=3)


def test_an_image_for_own_moduli_suits_no_other_core():
    build, usual = (
        generate(CURVE, design="paper", ops="add", **o)
        for o in ({"moduli": OWN}, {"rowers": 2, "width": 16})
    )
    assert Image.from_bytes(build.image.to_bytes(), OWN) == build.image
    with pytest.raises(InputError, match="other moduli"):
        Image.from_bytes(build.image.to_bytes())
    with Core(usual) as core, pytest.raises(InputError, match="made for a paper-2x16-moduli"):
        core.load(build)


@pytest.mark.full
@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
def test_a_core_with_own_moduli_agrees_with_sage(needs_bsc, design):
    with Core(generate(CURVE, design=design, moduli=OWN)) as core:
        assert_edges_like_sage(core, core.ops, count=10)


@pytest.mark.extended
def test_a_sweep(cli, without_tools):
    sizes = "--curve", "brainpool160", "--design", "paper", "--rowers", "4..6", "--width", "33..34"
    swept = answer(cli, "sweep", *sizes)
    cycles = {(each["rowers"], each["width"]): each["cycles"] for each in swept["shapes"]}
    assert list(cycles) == [(n, r) for n in (4, 5, 6) for r in (33, 34)]
    assert cycles[4, 34] is None and "too small" in swept["shapes"][1]["refused"]
    assert 0 < cycles[5, 34] < cycles[6, 34]
    assert swept["cycles_source"] == "scheduled"
    assert "scheduled cycles" in Path(swept["picture"]).read_text()
    text = cli("sweep", *sizes)[1]
    assert "scheduled cycles" in text and f"{cycles[5, 34]:,}" in text


def test_a_sweep_of_the_radix(cli, without_tools):
    shapes = answer(cli, "sweep", "--curve", "c2onb191v4", "--op", "add", "--radix", "4,8")[
        "shapes"
    ]
    assert [each["radix"] for each in shapes] == [4, 8]
    assert shapes[0]["cycles"] > shapes[1]["cycles"]


@pytest.mark.parametrize("rowers", ["8..4", "1..4", "4..41", "many", ""])
def test_a_bad_range(cli, rowers):
    status, _, errors = cli("sweep", "--curve", "toy.toml", "--rowers", rowers)
    assert status == 2 and "--rowers takes A..B" in errors


def test_schedule_and_compile_only_run_nothing(cli, without_tools):
    Path("square.py").write_text(SQUARE)
    for command in (
        ("schedule", "--curve", "toy.toml", "--ops", "add"),
        ("formula", "square.py", "--compile-only"),
    ):
        assert answer(cli, *command, "--rowers", 9)["cycles_source"] == "scheduled"
        assert "scheduled" in cli(*command, "--rowers", 9)[1]


@pytest.mark.parametrize("design", ["paper", "fast", "turbo"])
def test_scheduled_counts_are_the_simulated_ones(cli, design):
    Path("square.py").write_text(SQUARE)
    core = "--curve", "toy.toml", "--design", design, "--rowers", 8, "--width", 33
    simulated = answer(cli, "mul", *core, "--scalar", 2)["cycles"]
    assert answer(cli, "sweep", *core)["shapes"][0]["cycles"] == simulated
    assert answer(cli, "schedule", *core, "--ops", "mul")["cycles"] == simulated
    run, compiled = (
        answer(cli, "formula", "square.py", *core, *o) for o in ([], ["--compile-only"])
    )
    assert (run["cycles"], run["cycles_source"]) == (compiled["cycles"], "simulated")
