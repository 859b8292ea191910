"""--design turbo and --table-words."""

import json
from pathlib import Path

import pytest

from coxrower import Image

KEYGEN = ["--curve", "toy.toml", "--ops", "keygen"]


def generated(cli, *options):
    status, out, errors = cli("generate", *KEYGEN, *options, "--out", "out", "--json")
    assert status == 0, errors
    return json.loads(out), Image.from_bytes(Path("out/image.bin").read_bytes())


def test_turbo(cli):
    report, image = generated(cli, "--design", "Turbo")
    assert (report["design"], report["image_version"], len(image.codes)) == ("turbo", 4, 2)
    Path("jobs").write_text('{"op": "keygen", "d": 2}')
    status, out, _ = cli("run", *KEYGEN, "--design", "turbo", "jobs")
    cycles = report["cycles"]["keygen_masked"]
    assert (status, json.loads(out)) == (
        0,
        {"status": "ok", "x": "0xd", "y": "0xc", "cycles": cycles},
    )


def test_table_words(cli):
    report, image = generated(cli, "--table-words", 500)
    assert (report["table_capacity"], report["image_version"], image.version) == (500, 4, 4)
    assert 0 < report["table_words"] == image.table_words <= 500


def test_an_image_without_tables(cli):
    report, image = generated(cli, "--table-words", 0)
    assert (report["table_capacity"], report["table_words"]) == (0, 0)
    assert not any(image.tables)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--design warp", "turbo"),
        ("--table-words -1", "from 0 to 3,840 in the fast design, not -1"),
        ("--table-words 3841", "not 3,841"),
        ("--design turbo --table-words 7937", "from 0 to 7,936 in the turbo design"),
        ("--table-words many", "--table-words"),
        ("--design paper --table-words 8", "the paper design has no table memory"),
    ],
)
@pytest.mark.parametrize("command", ["generate", "cosim"])
def test_a_bad_choice_is_named_and_nothing_is_written(cli, command, options, cause):
    status, out, errors = cli(command, *KEYGEN, *options.split())
    assert (status, out) == (2, "")
    assert cause in errors
    assert not Path("build").exists()
