"""A binary curve goes through the same options, images, commands and driver as any other."""

import json

import pytest
from binary.toys import NORMAL, POLYNOMIAL, build_of, toy
from click.testing import CliRunner
from operations.checks import some_jobs

from coxrower import Core, Image, InputError, generate
from coxrower.cli import coxrower
from coxrower.synthesis.synth import synthesise
from coxrower_reference.cosim import agrees
from coxrower_reference.expected import expected

TOY = "poly = [4, 1, 0]\na = 8\nb = 9\ngx = 8\ngy = 1\norder = 11\n"


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.toml").write_text(TOY)

    def run(*arguments):
        done = CliRunner().invoke(coxrower, [*arguments, "--json"], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(
    ("curves", "options", "cause"),
    [
        ("B-163", {"ops": "ecdsa"}, "ECDSA needs arithmetic modulo the order"),
        ("B-163", {"ops": "mul2"}, "it is a binary curve"),
        ("B-163", {"design": "turbo"}, "--design turbo is for prime fields"),
        ("B-163", {"rowers": 8}, "--rowers is for prime fields"),
        ("B-163", {"width": 33}, "--width is for prime fields"),
        ("B-163", {"table_words": 256}, "--table-words is for prime fields"),
        ("B-163", {"radix": 5}, "--radix is for a normal basis"),
        ("P-256", {"radix": 5}, "--radix is for a binary field"),
        ("c2onb191v4", {"radix": 0}, "from 1 to 191, not 0"),
        ("c2onb191v4", {"radix": 192}, "from 1 to 191, not 192"),
        (["B-163", "P-256"], {}, "and a prime field cannot share a core"),
        (["B-163", "B-233"], {}, "cannot share a core"),
    ],
)
def test_what_does_not_suit_is_refused_with_its_reason(curves, options, cause):
    with pytest.raises(InputError, match=cause):
        generate(curves, **options)


def test_an_ecdsa_job_is_refused_with_its_reason(core_for):
    result = core_for("B-163").run({"op": "ecdsa_sign", "d": 1, "k": 1, "digest": "00"})
    assert "arithmetic modulo the order" in result["message"]


@pytest.mark.parametrize("name", ["B-163", "K-233", "c2onb191v4"])
def test_an_image_comes_back_from_its_bytes(name):
    image = generate(name, ops="add").image
    assert Image.from_bytes(image.to_bytes()) == image
    assert image.version == 4


def test_another_fields_image_is_refused(core_for):
    with pytest.raises(InputError, match="for a normal-5x2 core, not for polynomial-163-7-6-3"):
        core_for("B-163").load(build_of(toy(NORMAL, 0, 9)))


def test_curves_over_one_field_share_a_core():
    curves = [toy(POLYNOMIAL, 8, 9, 2), toy(POLYNOMIAL, 0, 1)]
    with Core(generate(curves)) as core:
        for curve in curves:
            for job in some_jobs(curve, "keygen", 5):
                assert agrees(core.run(job | {"curve": curve.name}), expected(curve, job))


def test_generate_schedule_and_cosim(command, tmp_path):
    report = command("generate", "--curve", "B-163")
    assert report["field"] == {"degree": 163, "basis": "polynomial", "poly": [163, 7, 6, 3, 0]}
    assert (tmp_path / "build/B-163/mkField.v").exists()
    assert command("schedule", "--curve", "B-163")["cycles"] == report["cycles"]["mul"]
    assert command("cosim", "--curve", "toy.toml", "--sim", "verilator")["ok"]


def test_quartus(command, tmp_path):
    for project in command("quartus", "--curve", "B-163", "--no-compile")["projects"]:
        assert "mkLeaf.v" in (tmp_path / project["folder"] / "coxrower.qsf").read_text()
    with pytest.raises(InputError, match="too small"):
        command("quartus", "--curve", "B-571", "--device", "DE0-Nano")


@pytest.mark.full
def test_b_163_routes_within_its_budget():
    report = synthesise(generate("B-163"), "ecp5", route=True)
    assert report.luts <= 18_000
    assert report.multipliers == 0
    assert report.fmax_mhz >= 110
