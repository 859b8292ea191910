"""Compiling firmware for the RISC-V system, and the signed boot image of its example."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from coxrower import tools
from coxrower.export.c_driver import byte_array
from coxrower_basegen.build import Build
from coxrower_basegen.curves import Curve
from coxrower_basegen.support.errors import InputError
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import byte_length, make_job

COMPILER = "riscv64-unknown-elf-gcc"
FLAGS = (
    *(
        "-march=rv32im",
        "-misa-spec=2.2",
        "-mabi=ilp32",
        "-mcmodel=medany",
        "-O2",
        "-Wall",
        "-Wextra",
    ),
    *("-ffreestanding", "-nostdlib", "-ffunction-sections", "-Wl,--gc-sections"),
    *("-Idriver", "-Ifirmware"),
)

_EXAMPLE_OPS = ("keygen", "ecdh", "ecdsa_sign", "ecdsa_verify")


def require_compiler() -> str:
    return tools.require(COMPILER, "to compile the firmware")


def require_example_ops(build: Build) -> None:
    if lacking := [op for op in _EXAMPLE_OPS if op not in build.ops]:
        raise InputError(
            f"the example firmware needs {', '.join(lacking)} on the first curve, "
            f"{build.curve.name!r}: put another first, or give --firmware of your own"
        )


def _linked(folder: Path, name: str, *arguments: str | Path) -> bytes:
    compiler = require_compiler()
    tools.run([compiler, *FLAGS, "-Tlink.script", *arguments, "-o", f"{name}.elf"], folder)
    objcopy = compiler.removesuffix("gcc") + "objcopy"
    tools.run([objcopy, "-O", "binary", f"{name}.elf", f"{name}.bin"], folder)
    return (folder / f"{name}.bin").read_bytes()


def _boot_header(curve: Curve, image: bytes) -> str:
    """Sage signs, so that the core checks what it has not made. The key is no secret."""
    assert curve.order
    d, size = curve.order // 3 + 1, byte_length(curve.order.bit_length())
    key = expected(curve, make_job("keygen", d=d))
    job = make_job("ecdsa_sign", d=d, digest=hashlib.sha256(image).digest())
    signed = expected(curve, job | {"hash": "sha256"})
    point = b"\4" + b"".join(int(key[name], 16).to_bytes(curve.field_bytes) for name in "xy")
    lines = [
        "/* SPDX-License-Identifier: Apache-2.0 */",
        "/* next_stage.c, signed with a key that is only for this example. */",
        *byte_array("boot_key", point),
        *byte_array("boot_signature", b"".join(int(signed[n], 16).to_bytes(size) for n in "rs")),
        *byte_array("boot_image", image, "__attribute__((aligned(4))) "),
    ]
    return "\n".join([*lines, ""])


def compiled_firmware(build: Build, folder: Path, own: Sequence[Path]) -> dict[str, bytes]:
    """`folder` has the driver and the board's files. Returns what is made from them."""
    preprocess = "-E", "-P", "-x", "c", "firmware/link.ld", "-o", "link.script"
    tools.run([require_compiler(), *preprocess], folder)
    made = ["firmware.elf", "firmware.bin"]
    if not own:
        assert isinstance(build.curve, Curve)
        stage = _linked(folder, "next_stage", "-mno-relax", "firmware/next_stage.c")
        made.append("firmware/boot_image.h")
        (folder / made[-1]).write_text(_boot_header(build.curve, stage))
    programs = [file.resolve() for file in own] or [Path("firmware/main.c")]
    support = ["firmware/board.c", "firmware/sha256.c"]
    if not any(file.name == "coxrower.c" for file in own):
        support.append("firmware/driver.c")
    _linked(folder, "firmware", *programs, *support, "-lgcc")
    return {name: (folder / name).read_bytes() for name in made}
