"""The unit tests that stand beside the BSV packages, run in Bluesim."""

import shutil

import pytest

from coxrower import tools
from coxrower.rtl import bsc
from coxrower_basegen.machine.designs import FAST
from coxrower_basegen.machine.field_shape import FieldShape
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.support.binary_fields import NormalBasis, PolynomialBasis

ROWERS = Shape(FAST, 3, 36)  # an odd Rower out, and words that outgrow the hard multipliers
POLYNOMIAL = FieldShape.of(PolynomialBasis((47, 42, 0)))  # its remainder takes several rounds
NORMAL = FieldShape.of(NormalBasis(18), 4)


def units_in(*folders):
    files = (file for folder in folders for file in (bsc.BSV / folder).glob("*Test.bsv"))
    return tuple(sorted({file.stem.removesuffix("Test") for file in files} - {"Unit"}))


UNITS = {ROWERS: units_in(".", "rns"), POLYNOMIAL: units_in("binary_field"), NORMAL: ("Elements",)}
CASES = [
    pytest.param(shape, unit, id=f"{unit}-{shape}") for shape in UNITS for unit in UNITS[shape]
]

EXTENDED = pytest.mark.extended

BUGS = {
    "AxiLite": ("writes && w.contents.whole;", "writes;"),
    "BinaryUnit": ("step.first ? 0 : gathered", "gathered"),
    "CoxOps": (": truncate(pack(sum))", ": 0"),
    "Divsteps": ("odd && deficit < 0", "odd && deficit > 0"),
    "PolynomialBasis": ("power = 2 * power", "power = 4 * power"),
    "NormalBasis": ("resumes ? rotated(right, valueOf(Radix))", "resumes ? right"),
    "Karatsuba": ("fitted(a ^ a >> half)", "fitted(a)"),
    "Fold": ("countElem(True, inverted)", "countElem(True, inverted) >> 1"),
    "Multiplier": ("b >> spareBits << spareBits", "b"),
    "Ram": ("unpack(~pack(stored))", "w.data"),
    "Sequencer": ("top.counter == 1", "top.counter == 2"),
    "Stage": ("taps[i - 1]", "taps[0]"),
}


def source(package):
    return next(bsc.BSV.rglob(f"{package}.bsv"))


def simulator_of(shape, units):
    tests = [source(f"{unit}Test") for unit in ("Unit", *units)]
    top = "".join(
        [
            *(f"import {unit}Test :: *;\n" for unit in units),
            "(* synthesize *)\nmodule mkUnits(Empty);\n",
            *(f"   mk{unit}Test;\n" for unit in units),
            "endmodule\n",
        ]
    )

    def build(folder):
        for file in tests:
            shutil.copy(file, folder)
        (folder / "top").mkdir()
        (folder / "top/Units.bsv").write_text(top)
        bsc.run_bsc(shape, folder, folder / "top/Units.bsv", ["-sim"])
        link = ["-sim", "-e", "mkUnits", "-Xc++", "-O0", "-o", "simulator"]
        tools.run([tools.find("bsc"), *link], folder)

    inputs = [*bsc.sources(shape), *tests, top, tools.find("bsc")]
    return tools.cached("bluesim-units", inputs, build) / "simulator"


def verdict(simulator, unit):
    """Bluesim exits with 0 after a failure too, and after a hang that -m cuts short."""
    return tools.run([simulator, "-m", "10000", f"+{unit}Test"], simulator.parent).strip()


@pytest.mark.extended
@pytest.mark.parametrize(("shape", "unit"), CASES)
def test_unit(needs_bsc, shape, unit):
    assert verdict(simulator_of(shape, UNITS[shape]), unit) == f"PASS: {unit}Test"


@pytest.mark.parametrize(
    ("shape", "unit"),
    [
        pytest.param(*case.values, id=case.id, marks=() if "Stage" in case.id else EXTENDED)
        for case in CASES
    ],
)
def test_a_seeded_bug_fails(needs_bsc, tmp_path, monkeypatch, shape, unit):
    copy = shutil.copytree(bsc.BSV, tmp_path / "bsv", ignore=shutil.ignore_patterns("generated"))
    monkeypatch.setattr(bsc, "BSV", copy)
    name = type(shape.field).__name__ if unit == "Elements" else {"Cox": "CoxOps"}.get(unit, unit)
    package, (right, wrong) = source(name), BUGS[name]
    assert package.read_text().count(right) == 1
    package.write_text(package.read_text().replace(right, wrong))

    said = verdict(simulator_of(shape, [unit]), unit)
    assert said.startswith("FAIL: ")
    assert "PASS" not in said
