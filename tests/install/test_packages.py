"""A wheel, an sdist, a git URL and a clone each give a coxrower that runs outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
from install.checkout import PACKAGES, PYPROJECT, ROOT, copy_sources, package_files
from packaging.requirements import Requirement

from coxrower import tools

TWICE_THE_P192_GENERATOR = (
    0xDAFEBF5828783F2AD35534631588A3F629A70FB16982A888,
    0xDD6BDA0D993DA0FA46B27BBC141B868F59331AFA5C7E93AB,
)
VERSION = PYPROJECT["project"]["version"]
OFFLINE = "--no-deps", "--no-build-isolation", "--no-index", "--no-compile"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return copy_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="module")
def every_file(sources):
    return package_files({package: sources / folder for package, folder in PACKAGES.items()})


@pytest.fixture(scope="module")
def dist(sources, tmp_path_factory):
    """Built in a clone where pip has built release 1 before."""
    folder = shutil.copytree(sources, tmp_path_factory.mktemp("dist") / "clone", symlinks=True)
    (folder / "build/lib/coxrower/curves").mkdir(parents=True)
    (folder / "build/lib/coxrower/curves/__init__.py").touch()
    build = sys.executable, "-P", "-m", "build", "--no-isolation", "--sdist", "--wheel"
    tools.run(build, folder)
    return folder / "dist"


@pytest.fixture
def wheel(dist):
    return next(dist.glob("*.whl"))


@pytest.fixture
def sdist(dist):
    return next(dist.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def repository(sources, tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    folder = shutil.copytree(sources, tmp_path_factory.mktemp("git") / "origin", symlinks=True)
    shutil.copy(ROOT / ".gitignore", folder)
    settings = "user.name=Test", "user.email=test@example.org", "commit.gpgsign=false"
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in (["init"], ["add", "."], ["commit", "--message", "All"]):
        tools.run([*git, *command], folder)
    return folder


@pytest.fixture
def git_url(repository):
    return f"git+{repository.as_uri()}"


def install(environment, *arguments):
    """Returns the folder of the installed packages."""
    venv.create(environment, symlinks=True)
    # Lends the dependencies and pip. The lender's own .pth files are not read, so its
    # editable coxrower stays out of reach.
    installed = next(environment.glob("lib/python*/site-packages"))
    (installed / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")
    pip = environment / "bin" / "python", "-m", "pip", "install", "--ignore-installed"
    tools.run([*pip, *OFFLINE, *arguments], environment)
    return installed


def output_of(environment, arguments):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["PATH"] += os.pathsep + sysconfig.get_path("scripts")  # set-up's Verilator
    command = [environment / "bin" / "coxrower", *arguments.split()]
    done = subprocess.run(
        command, cwd=environment.parent, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_runs_the_main_job(environment):
    """On a core that other tests simulate too, as each costs a build in Bluesim."""
    (environment.parent / "toy.toml").write_text("p = 23\na = 1\nb = 4\n")
    demo = "demo --curve toy.toml --design paper --rowers 2 --width 16 --ops mul"
    assert "agrees with Sage" in output_of(environment, demo)
    written = {file.name for file in (environment.parent / "build/toy").rglob("*")}
    assert written >= {"coxrower.c", "coxrower_avalon.v", "mkRower.v", "image.bin"}


def assert_multiplies_on_a_named_curve(environment):
    result = json.loads(output_of(environment, "mul --curve P-192 --ops mul --scalar 2 --json"))
    assert (int(result["x"], 16), int(result["y"], 16)) == TWICE_THE_P192_GENERATOR


def test_the_wheel_holds_every_file_of_the_packages_and_no_other(wheel, every_file):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {"coxrower_bsv/rns/Rower.bsv", "coxrower_driver/examples/demo.c"} <= held
    assert held == every_file
    assert all(name.startswith("coxrower") for name in held)


def test_no_source_is_a_link(sources):
    assert [path for path in sources.rglob("*") if path.is_symlink()] == []


@pytest.mark.parametrize(
    "origin",
    [
        "wheel",
        pytest.param("git_url", marks=pytest.mark.extended),
        pytest.param("sdist", marks=pytest.mark.full),
    ],
)
def test_an_installed_package_runs_the_main_job(origin, request, every_file, tmp_path):
    installed = install(tmp_path / "environment", request.getfixturevalue(origin))
    assert package_files({package: installed / package for package in PACKAGES}) == every_file
    assert_runs_the_main_job(tmp_path / "environment")
    if origin == "wheel":
        assert_multiplies_on_a_named_curve(tmp_path / "environment")
        assert output_of(tmp_path / "environment", "--version") == f"coxrower, version {VERSION}\n"


@pytest.mark.extended
def test_a_clone_without_links_runs_the_main_job(repository, tmp_path):
    tools.run(["git", "clone", "--config", "core.symlinks=false", repository, "clone"], tmp_path)
    install(tmp_path / "clone/.venv", "--editable", tmp_path / "clone")  # as set-up does
    assert_runs_the_main_job(tmp_path / "clone/.venv")


@pytest.mark.full
@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_a_complete_install_multiplies(origin, request, tmp_path, monkeypatch):
    monkeypatch.setenv("COXROWER_CACHE", str(tmp_path / "cache"))
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True, with_pip=True)
    pip = environment / "bin" / "pip", "install", "--no-compile"
    tools.run([*pip, request.getfixturevalue(origin)], tmp_path)
    assert_multiplies_on_a_named_curve(environment)
    shutil.rmtree(environment)  # nearly 2 GB, and pytest keeps the folders of its last runs


def test_set_up_pins_all_that_the_package_asks_for():
    project = PYPROJECT["project"]
    groups = {"runtime": project["dependencies"], **project["optional-dependencies"]}
    for group, requirements in groups.items():
        pins = (ROOT / "requirements" / f"{group}.txt").read_text().splitlines()
        for requirement in requirements:
            name = re.match(r"[\w.-]+", requirement)[0]
            wanted = requirement if "==" in requirement else f"{name}=="
            assert any(pin.startswith(wanted) for pin in pins), requirement


def test_no_pin_is_a_pre_release():
    lines = (line for file in ROOT.glob("requirements/*") for line in file.read_text().splitlines())
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert pins and [str(pin) for pin in pins if pin.specifier.prereleases] == []


def test_the_citation_has_the_packages_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()
