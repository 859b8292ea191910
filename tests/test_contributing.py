"""The guide's example adds an operation, with no edit to any other file."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"```\w+\n(?:# |/\* )(\S+).*\n((?s:.*?))```")
END_OF_DECLARATIONS = "#ifdef __cplusplus\n}"


def put(file, code):
    if file.suffix == ".h":
        file.write_text(file.read_text().replace(END_OF_DECLARATIONS, code + END_OF_DECLARATIONS))
    else:
        with file.open("a" if file.suffix == ".c" else "x") as stream:
            stream.write(code)


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler is installed")
@pytest.mark.extended
def test_the_worked_example(tmp_path):
    for folder in ("basegen", "sage", "driver", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    blocks = BLOCK.findall((ROOT / "CONTRIBUTING.md").read_text())
    assert len(blocks) == 5
    for name, code in blocks:
        put(tmp_path / name, code)
    (tmp_path / "driver").rename(tmp_path / "coxrower_driver")

    path = os.pathsep.join(str(tmp_path / folder) for folder in (".", "basegen", "sage"))
    ended = subprocess.run(
        [sys.executable, "-m", "pytest", "tests/driver/test_is_key.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0 and "3 passed" in ended.stdout, ended.stdout + ended.stderr
