"""The ways of building Mbed TLS with the driver, and without it by mistake."""

import filecmp
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from driver.binding import STRICT_FLAGS
from driver.psa.libraries import HERE, SOURCE, copy_source, python

MANUAL = (Path(__file__).parents[3] / "docs/psa.md").read_text()
PROGRAM, COMMANDS = (re.search(f"```{kind}\n(.*?)```", MANUAL, re.S)[1] for kind in ("c", "sh"))
GENERATED = ["psa_crypto_driver_wrappers.h", "psa_crypto_driver_wrappers_no_static.c"]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_script_names_a_folder_that_does_not_suit(exported, tmp_path):
    def complaint():
        done = run(sys.executable, exported / "psa/generate_wrappers.py", tmp_path)
        assert done.returncode == 1
        return done.stderr

    assert "is not the source of Mbed TLS 3.6" in complaint()
    for file in "include/mbedtls/build_info.h", "scripts/generate_driver_wrappers.py":
        (tmp_path / file).parent.mkdir(parents=True)
        (tmp_path / file).write_text('#define MBEDTLS_VERSION_STRING  "3.5.2"')
    assert "holds 3.5.2" in complaint()


def test_a_generator_that_could_deadlock_is_refused(exported, built):
    """With an accelerator for AES, CTR_DRBG keeps its key in PSA's store."""
    macros = [f"-DMBEDTLS_{name}" for name in ("THREADING_C", "THREADING_PTHREAD", "CTR_DRBG_C")]
    for name in "KEY_TYPE_AES", "ALG_ECB_NO_PADDING":
        macros += f"-DPSA_WANT_{name}", f"-DMBEDTLS_PSA_ACCEL_{name}"
    flags = "-isystem", SOURCE / "include", f'-DMBEDTLS_CONFIG_FILE="{HERE / "driver_only.h"}"'
    check = "cc", *STRICT_FLAGS, "-fsyntax-only", "-I.", *flags, *macros, "psa/coxrower_psa.c"
    assert "must use no PSA key" in run(*check, cwd=exported).stderr
    assert run(*check, "-DMBEDTLS_AES_C", cwd=exported).stderr == ""


@pytest.mark.extended
class TestWholeBuilds:
    @pytest.fixture
    def tree(self, tmp_path):
        copy_source(tmp_path / "mbedtls")
        (tmp_path / "main.c").write_text(PROGRAM)
        return tmp_path / "mbedtls"

    def follow_manual(self, tree):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        script = COMMANDS.replace("python3", shutil.which(python())).replace("-O2", "-O0")
        done = run("bash", "-ec", script, cwd=tree.parent, env=os.environ | {"PATH": path})
        assert done.returncode == 0, done.stderr
        assert done.stdout.endswith("a signature of 64 bytes\n")

    def test_the_manuals_program_with_no_edit_of_mbed_tls(self, tree):
        self.follow_manual(tree)
        names = [file.relative_to(tree) for file in tree.rglob("*") if file.is_file()]
        _, changed, new = filecmp.cmpfiles(tree, SOURCE, names, shallow=False)
        assert sorted(file.name for file in changed) == GENERATED
        assert {file.suffix for file in new} == {".o", ".a"}
        assert "p256_transparent_import_key" in (tree / "library" / GENERATED[0]).read_text()

    def test_a_small_device_needs_no_curves_in_software(self, tree):
        shutil.copy(HERE / "driver_only.h", tree / "include/mbedtls/mbedtls_config.h")
        self.follow_manual(tree)
        symbols = run("nm", tree.parent / "main").stdout
        assert "coxrower_opaque_sign_hash" in symbols and "mbedtls_mpi_" not in symbols

    def test_an_mbed_tls_without_the_wrappers_does_not_link(self, exported, library, built):
        """It would otherwise do everything in software, and say nothing."""
        flags = "-isystem", SOURCE / "include", f'-DMBEDTLS_CONFIG_FILE="{HERE / "config.h"}"'
        files = "psa/coxrower_psa.c", library._name, built / "software.so", "-o", os.devnull
        link = "-shared", "-fPIC", "-Wl,--no-undefined"
        done = run("cc", *STRICT_FLAGS, *flags, "-I.", *link, *files, cwd=exported)
        missing = set(re.findall(r"undefined reference to .(\w+)", done.stderr))
        assert missing == {"coxrower_psa_wrappers_are_generated"}
