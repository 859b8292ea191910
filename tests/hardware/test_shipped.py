import shutil

import pytest
from click.testing import CliRunner

from coxrower import MissingToolError, rtl, tools
from coxrower.cli.maintenance import verilog
from coxrower.rtl import bsc, lint, shipped
from coxrower_basegen.machine.designs import FAST, TOY_SHAPE
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.support.errors import ToolError


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A copy of bsv/ that takes its place, on a machine without bsc."""
    folder = shutil.copytree(rtl.BSV, tmp_path / "bsv")
    monkeypatch.setattr(bsc, "BSV", folder)
    monkeypatch.setattr(rtl, "BSV", folder)
    monkeypatch.setattr(shipped, "FOLDER", folder / "generated")
    monkeypatch.setattr(tools, "find", lambda tool: None)
    return folder


def append(file, text="// edited\n"):
    file.write_text(file.read_text() + text)


@pytest.mark.parametrize("name", shipped.TOPS)
def test_the_stamp_matches_the_sources(name):
    assert shipped.is_fresh(name), "run `make verilog`"


def skip_another_release():
    if bsc.is_other_release():
        pytest.skip(f"the shipped Verilog can only be compared with bsc {bsc.RELEASE}")


@pytest.mark.full
def test_bsc_gives_all_the_shipped_verilog(needs_bsc):
    skip_another_release()
    assert shipped.stale() == []


@pytest.mark.parametrize(
    "name", [pytest.param(str(TOY_SHAPE), marks=pytest.mark.extended), "AxiLite"]
)
def test_bsc_gives_the_shipped_names_and_texts(needs_bsc, name):
    skip_another_release()
    compiled, stored = (
        [(file.name, file.read_text()) for file in files]
        for files in (rtl.compiled_verilog(*shipped.TOPS[name]), shipped.verilog(name))
    )
    assert compiled == stored


def test_each_text_is_stored_once_and_used():
    stored = set(shipped.FOLDER.rglob("*.v"))
    assert len({file.read_text() for file in stored}) == len(stored)
    assert {file for name in shipped.TOPS for file in shipped.verilog(name)} == stored


def test_an_edited_source_shows_without_bsc(copy):
    append(copy / "rns/FoldTest.bsv")
    assert shipped.stale() == []
    append(copy / "rns/Rower.bsv")
    assert shipped.stale() == [n for n in shipped.TOPS if not n.startswith(("poly", "normal"))]
    append(copy / "Sequencer.bsv")
    assert shipped.stale() == list(shipped.TOPS)


@pytest.mark.parametrize("damage", [append, lambda file: file.unlink()], ids=["edited", "lost"])
def test_a_damaged_module_shows_in_every_shape_that_shares_it(copy, damage):
    file = next(file for file in shipped.verilog("fast-8x33") if file.name == "mkSequencer.v")
    sharing = [name for name in shipped.TOPS if file in shipped.verilog(name)]
    assert 1 < len(sharing) < len(shipped.TOPS)
    damage(file)
    assert shipped.stale() == sharing


def test_a_failed_refresh_keeps_the_shipped_files(copy, monkeypatch):
    def fail(shape, top):
        raise ToolError("bsc failed")

    monkeypatch.setattr(bsc, "compiled_verilog", fail)
    with pytest.raises(ToolError):
        shipped.refresh()
    assert shipped.stale() == []


def test_the_lint_finds_a_fault_in_a_top_level(copy):
    lint.lint(TOY_SHAPE)
    top = copy / "verilog/coxrower_avalon.v"
    top.write_text(top.read_text().replace("endmodule", "wire stray;\nendmodule"))
    result = CliRunner().invoke(verilog, ["--check", "--lint"])
    assert isinstance(result.exception, ToolError)
    assert "stray" in str(result.exception)


def test_another_shape_says_that_bsc_is_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("COXROWER_CACHE", str(tmp_path))
    monkeypatch.setattr(tools.finding, "find", lambda tool: None)
    with pytest.raises(MissingToolError, match=r"bsc is needed to build the fast-9x33.*releases"):
        rtl.core_verilog(Shape(FAST, 9, 33))
