import json
import re
import struct
import sys
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from operations.checks import assert_edges_like_sage, assert_like_sage, some_jobs

from coxrower import Core, Curve, Image, InputError, SimulationError, generate, load_curve
from coxrower.curves import MAX_BITS
from coxrower.simulation import executables
from coxrower.simulation.simulator import Simulator
from coxrower_basegen.machine.registers import ControlBit, Register
from coxrower_basegen.support.errors import MissingToolError, ToolError
from coxrower_basegen.support.sagemath import GF, ZZ, EllipticCurve
from coxrower_reference.cosim import cosimulate
from coxrower_reference.job_fields import make_job

PAPER_SHAPES = {160: (5, 34), 192: (6, 33), 256: (8, 33), 384: (11, 36), 512: (15, 35)}
TOY = {"design": "paper", "rowers": 2, "width": 16, "ops": ["mul"]}
SMALL = Curve(p=23, a=1, b=1, gx=3, gy=10, order=28)
ODD_ORDER = Curve(p=0x925B7, a=1, b=6, gx=1, gy=262144, order=599933, cofactor=1)


def landmark_jobs(curve):
    """The ends of the group, then a point off the curve and a good job after it."""
    q, (x, y) = curve.order, curve.generator
    scalars = [0, 1, 2, q - 2, q - 1, q, q + 1, (1 << curve.scalar_bits) - 1]
    return [
        *(make_job("mul", k=k) for k in scalars),
        make_job("mul", k=5, x=x, y=y ^ 1),
        *some_jobs(curve, "mul", 1),
    ]


def assert_simulators_agree(build, jobs):
    with Core(build) as verilator, Core(build, "bluesim") as bluesim:

        def run_both(job):
            result = bluesim.run(job)
            assert result == verilator.run(job)
            return result

        assert_like_sage(SimpleNamespace(curve=build.curve, run=run_both), jobs)


@pytest.mark.parametrize(
    "bits", [256, *(pytest.param(n, marks=pytest.mark.full) for n in (160, 192, 384, 512))]
)
def test_the_paper_design_in_verilator(core_for, bits):
    core = core_for(f"brainpool{bits}", design="paper", ops=["mul"])
    assert (core.build.shape.rowers, core.build.shape.width) == PAPER_SHAPES[bits]
    assert_like_sage(core, landmark_jobs(core.curve))


@pytest.mark.extended
@pytest.mark.parametrize("design", ["paper", "fast"])
def test_bluesim_equals_verilator_at_256_bits(needs_bsc, design):
    curve = load_curve("P-256")
    x_is_zero = make_job("mul", k=3, x=0, y=pow(curve.b, (curve.p + 1) // 4, curve.p))
    assert_simulators_agree(
        generate(curve, design=design, ops=["mul"]), [*landmark_jobs(curve)[-5:], x_is_zero]
    )


@pytest.mark.extended
def test_bluesim_equals_verilator_with_two_pipelines_and_a_comb(needs_bsc):
    build = generate(ODD_ORDER, design="turbo", ops=["mul", "keygen"])
    assert build.image.table_words
    assert_simulators_agree(build, landmark_jobs(ODD_ORDER) + some_jobs(ODD_ORDER, "keygen", 3))


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "bits", "rowers"),
    [
        *(pytest.param(name, 256, 8, marks=pytest.mark.extended) for name in ("fast", "turbo")),
        *(("turbo", 384, 12), ("turbo", 512, 16)),
    ],
)
def test_bluesim_equals_verilator_with_a_comb_at_full_size(needs_bsc, design, bits, rowers):
    build = generate(f"brainpool{bits}", design=design, ops=["mul", "keygen"])
    assert build.shape.rowers == rowers
    assert build.image.table_words
    jobs = landmark_jobs(build.curve) + some_jobs(build.curve, "keygen", 2)
    assert_simulators_agree(build, jobs)


@pytest.mark.full
@pytest.mark.parametrize("design", ["paper", "fast"])
@pytest.mark.parametrize("bits", PAPER_SHAPES)
def test_bluesim_equals_verilator_at_every_size(needs_bsc, bits, design):
    build = generate(f"brainpool{bits}", design=design, ops=["mul"])
    assert_simulators_agree(build, landmark_jobs(build.curve))


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "rowers", "width"),
    [("fast", 5, 18), ("fast", 3, 36), ("fast", 3, 32), ("paper", 3, 27)],
)
def test_shapes_that_are_not_shipped(needs_bsc, design, rowers, width):
    p = 2**61 - 1
    curve = Curve(p=p, a=5, b=(7**2 - 3**3 - 15) % p, gx=3, gy=7)
    with Core(generate(curve, design=design, rowers=rowers, width=width)) as core:
        assert_edges_like_sage(core, core.ops, 5)


def test_a_corrupted_constant_fails_the_cosimulation():
    build = generate(SMALL, **TOY)
    constants = [list(words) for words in build.image.constants]
    constants[1][0] ^= 4
    image = replace(build.image, constants=tuple(map(tuple, constants)))
    with Core(build) as core:
        assert cosimulate(SMALL, partial(map, core.run), ["mul"], 3, 7, json.dumps).ok
        core.driver.load(image)
        report = cosimulate(SMALL, partial(map, core.run), ["mul"], 3, 7, json.dumps)
    assert not report.ok
    assert json.dumps(report.mismatches[0].job) in str(report.mismatches[0])


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("import sys; sys.exit('out of luck')", "died: out of luck"),
        ("input()", "died"),
        ("import time; time.sleep(60)", "gave no answer"),
        ("input(); print('Assertion failed', flush=True); input()", "answered"),
    ],
)
def test_a_broken_simulator_is_an_error(program, message):
    silence = 0.5 if "sleep" in program else 60
    with pytest.raises(SimulationError, match=message):
        Simulator([sys.executable, "-c", program], silence).read(Register.STATUS)


def test_a_core_that_never_finishes_is_an_error():
    with Core(generate(SMALL, **TOY)) as core:
        core.start("mul", [1, 3, 10])
        core.driver.control(ControlBit.ABORT)
        with pytest.raises(SimulationError, match="did not finish"):
            core.finish("mul")


@pytest.mark.parametrize("sim", ["verilator", pytest.param("bluesim", marks=pytest.mark.extended)])
def test_waveform(request, tmp_path, sim):
    if sim == "bluesim":
        request.getfixturevalue("needs_bsc")
    with Core(generate(SMALL, **TOY), sim, vcd=tmp_path / "wave.vcd") as core:
        product = core.mul(2)
    text = (tmp_path / "wave.vcd").read_text()
    assert product.point == (7, 12)
    assert " accumulator " in text
    assert text.count("\n#") > product.cycles


def test_a_window_has_the_same_cycles_of_each_job(tmp_path):
    def moments(**window):
        """When the core's count of cycles changes, and to what."""
        with Core(generate(SMALL, **TOY), vcd=tmp_path / "wave.vcd", **window) as core:
            core.mul(2), core.mul(3)
        text = (tmp_path / "wave.vcd").read_text()
        code = re.escape(re.search(r"(\S+) cycles \[", text)[1])
        steps = (step.partition("\n") for step in text.split("\n#")[1:])
        counts = ((time, re.search(rf"^b([01]+) {code}$", rest, re.M)) for time, _, rest in steps)
        return {int(time): int(count[1], 2) % 1024 for time, count in counts if count}

    whole, part = moments(), moments(vcd_cycles=range(100, 104))
    assert list(part.values()) == [100, 101, 102, 103, 104] * 2
    assert sum(whole.get(time) == count for time, count in part.items()) == 8


@pytest.mark.extended
def test_an_fst_waveform(tmp_path):
    if not Path("/usr/include/zlib.h").exists():
        pytest.skip("FST needs zlib's headers: install zlib1g-dev")
    files = [tmp_path / name for name in ("wave.vcd", "wave.FST", "wave.FST")]
    for file in files:
        with Core(generate(SMALL, **TOY), vcd=file) as core:
            core.mul(2)
    text, packed = files[0].read_text(), files[1].read_bytes()
    kind, length, _, last_time = struct.unpack_from(">BQQQ", packed)
    assert (kind, length, last_time) == (0, 329, int(text.rpartition("\n#")[2].split()[0]))
    assert len(packed) < len(text) / 5


def test_fst_without_zlib(monkeypatch, tmp_path):
    def compile_(*_):
        raise ToolError("make failed:\nfstapi.h:37:10: fatal error: zlib.h: No such file")

    monkeypatch.setattr(executables, "_compile", compile_)
    monkeypatch.setattr(executables.tools, "run", lambda *_: "")
    monkeypatch.setattr(executables.tools, "cached", lambda _, __, build: build(tmp_path))
    with pytest.raises(MissingToolError, match="install zlib1g-dev"):
        Core(generate(SMALL, **TOY), vcd=tmp_path / "wave.fst")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sim": "bluesim", "vcd": "wave.fst"}, "use --sim verilator"),
        ({"sim": "bluesim", "vcd": "wave.vcd", "vcd_cycles": range(9)}, "use --sim verilator"),
        ({"vcd_cycles": range(9)}, "give vcd too"),
        ({"vcd": "wave.vcd", "vcd_cycles": range(0)}, "rising range"),
    ],
)
def test_a_waveform_that_cannot_be_written(monkeypatch, tmp_path, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        Core(generate(SMALL, **TOY), **options)
    assert not any(tmp_path.iterdir())


def test_a_running_core_changes_its_curve():
    first, second = (generate(name, ops=["mul"]) for name in ("brainpool256", "secp224k1"))
    with Core(first) as core:
        for build in (second, first):
            core.load(build)
            assert_like_sage(core, some_jobs(build.curve, "mul", 1))
        with pytest.raises(InputError, match="made for a fast-6x33 core, not for fast-8x33"):
            core.load(generate("brainpool160", ops=["mul"]))
        assert_like_sage(core, some_jobs(first.curve, "mul", 1))


def test_an_image_file_opens_whole_or_not_at_all():
    image = generate(SMALL, **TOY).image
    data = image.to_bytes()
    assert Image.from_bytes(data) == image
    damaged = {
        "not a coxrower image": b"x" + data[1:],
        "format version 9": data[:4] + b"\x09" + data[5:],
        "checksum": data[:-9],
    }
    for message, variant in damaged.items():
        with pytest.raises(InputError, match=message):
            Image.from_bytes(variant)


@pytest.fixture(scope="module")
def longest_curve():
    """y^2 = x^3 + x has p + 1 points where p = 3 (mod 4). The order's run of zeros asks for the
    longest blinding."""
    order = next(
        q for q in count(2**637 + 1, 2) if ZZ(q).is_pseudoprime() and ZZ(4 * q - 1).is_pseudoprime()
    )
    p = 4 * order - 1
    points = EllipticCurve(GF(p, proof=False), [1, 0])
    gx, gy = (4 * next(points.lift_x(ZZ(x)) for x in count(2) if points.is_x_coord(x))).xy()
    curve = Curve(p=p, a=1, b=0, gx=int(gx), gy=int(gy), order=order, cofactor=4)
    assert curve.bits == MAX_BITS
    return curve


@pytest.mark.full
def test_the_longest_prime(needs_bsc, longest_curve):
    with Core(generate(longest_curve)) as core:
        for op in core.ops:
            assert_like_sage(core, some_jobs(longest_curve, op, 2))


@pytest.mark.full
@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({"design": "paper"}, "paper-20x33-work512-constants512"),
        ({"design": "turbo"}, "turbo-20x33-work512"),
        ({"design": "small"}, "small-1x33-most32-work512"),
        ({"key_slots": 4}, "fast-20x33-work512"),
    ],
)
def test_every_design_takes_the_longest_prime(longest_curve, options, shape):
    assert str(generate(longest_curve, **options).shape) == shape
