import sys
from pathlib import Path

import pytest

from coxrower.cli import main

CORE = ["--design", "paper", "--rowers", "2", "--width", "16"]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys, without_bsc):
    """Runs a command on a toy core, and returns its exit status and standard error."""
    monkeypatch.chdir(tmp_path)
    Path("toy.toml").write_text("p = 23\na = 1\nb = 4\ngx = 0\ngy = 2\n")
    Path("other.toml").write_text("p = 19\na = 1\nb = 1\n")
    Path("square.py").write_text(
        "from coxrower.formula import Field\n"
        "def formula(f, curve): f.output('y', f.element('x', Field(curve.p)) ** 2)\n"
    )

    def run(line, curve="toy.toml"):
        name, *rest = line.split()
        more = {"formula": ["square.py"], "quartus": ["--no-compile", "--ops", "add"]}
        ops = ["--ops", "add" if name in ("generate", "demo") else "mul"]
        arguments = [name, "--curve", curve, *CORE, *more.get(name, ops), *rest]
        monkeypatch.setattr(sys, "argv", ["coxrower", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return run


@pytest.fixture
def contents(tmp_path):
    def read(folder=tmp_path):
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}

    return read
