"""The t-test finds what leaks, and nothing in a blinded ladder or comb."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from click.testing import CliRunner
from hardening.inside import main_loop
from hardening.subjects import SMALL_CURVE, build_of
from scipy.stats import ttest_ind

from coxrower import InputError, generate, to_sage
from coxrower.cli.leakage import leakage
from coxrower.measure.experiments import of_operation
from coxrower.measure.leakage import LeakageReport, leakage_test
from coxrower.measure.moments import Moments, Statistic, welch
from coxrower.measure.probe import ProbedCore
from coxrower.simulation.executables import Probe
from coxrower.simulation.side_by_side import side_by_side

TOY = {"design": "paper", "rowers": 2, "width": 16}
FORMULA = """
from coxrower.formula import Field, ladder

def formula(f, curve):
    field = Field(curve.p)
    k, z, mask = f.number("k", 12), f.element("z", field), f.number("mask", 13)
    ends = ladder(k, (z, z + z), (z * z, 3 * z), lambda p, q: (q, p), mask=mask)
    f.output("x", ends[0][0])
"""
IN_SHARES = FORMULA.replace("ladder(k,", 'ladder((k ^ (r := f.number("r", 12)), r),')
BESIDE_A_LADDER = """
from coxrower.formula import Field, for_bits, power, select

def formula(f, curve):
    k, x = f.number("k", 8), power(f.element("x", Field(curve.p)), f.number("public", 4))
    f.number("unused", 32)
    f.output("y", for_bits(k, x, lambda bit, y: select(bit, y * x, y)))
"""


def report_of(build, op, traces, blinded=True):
    return leakage_test(of_operation(build, op, blinded, {}, 1, False), traces, 1)


def t_of(samples, *statistic):
    classes = [Moments(Statistic(*statistic)) for _ in samples]
    for moments, traces in zip(classes, samples, strict=True):
        for trace in traces:
            moments.add(trace)
    return list(welch(*classes))


@pytest.fixture
def samples():
    """By class, trace and cycle. The first two cycles never vary."""
    drawn = np.random.default_rng(1).integers(0, [[[50] * 7], [[60] * 7]], (2, 40, 7), np.int32)
    drawn[:, :, 0], drawn[:, :, 1] = 5, [[5], [6]]
    return drawn + 30_000


def test_the_statistic_is_welch_s(samples):
    wanted = ttest_ind(*samples[:, :, 2:].astype(float), equal_var=False).statistic
    assert t_of(samples) == pytest.approx([0, -999, *wanted])


@pytest.mark.parametrize("lag", [0, 2])
def test_the_second_order_is_the_same_on_centred_products(samples, lag):
    centred = (samples - samples.mean(axis=1, keepdims=True))[:, :, 2:]
    products = centred[:, :, lag:] * centred[:, :, : 5 - lag]
    wanted = ttest_ind(*products, equal_var=False).statistic
    assert t_of(samples, 2, lag) == pytest.approx([*[0] * (2 + lag), *wanted])


def test_only_what_both_runs_see_in_one_cycle_is_a_leak():
    experiment = of_operation(build_of("toy"), "mul", False, {}, 1)
    cycle = main_loop(experiment.build, "mul")[100]

    def leaks(first, second, later=0):
        runs = np.zeros((2, experiment.build.compiled.scheduled_cycles("mul")))
        runs[0, cycle], runs[1, cycle + later] = first, second
        return bool(LeakageReport(experiment, 2, 1, runs).leaking)

    assert leaks(5, 6) and leaks(-5, -6)
    assert not (leaks(9, 4) or leaks(9, -9) or leaks(9, 9, later=1))


def test_the_probe_counts_the_bits_that_change(monkeypatch):
    monkeypatch.setattr("coxrower.simulation.simulator.WAIT_SLICE", 7)
    build = build_of("toy")
    with ProbedCore(build, Probe.READING) as core, ProbedCore(build, Probe.READING) as twin:
        registers = [state for state in core.state("*") if not state.is_memory]
        twin.count_changes_in(registers)
        for each in core, twin:
            each.start("mul", [5, *SMALL_CURVE.generator])
        core.driver.bus.idle(1000)
        before, counts = core.peek(registers), []
        for _ in range(20):
            core.driver.bus.idle(1)
            now = core.peek(registers)
            counts.append(sum((now[path] ^ before[path]).bit_count() for path in now))
            before = now
        list(side_by_side([twin.let_pass(1000)]))
        [activity] = side_by_side([twin.activity(20)])
        assert list(activity) == counts


@pytest.mark.parametrize(("name", "op"), [("toy", "ecdh"), ("toy-xdh", "xdh")])
def test_a_ladder_leaks_unless_it_is_blinded(name, op):
    assert [phase.name for phase in report_of(build_of(name), op, 20, False).leaking] == ["ladder"]
    assert report_of(build_of(name), op, 200).leaking == []


def test_a_signatures_loop_is_judged_with_its_nonce_fixed():
    report = report_of(build_of("toy"), "ecdsa_sign", 20, blinded=False)
    assert [phase.name for phase in report.leaking] == ["ladder"]


@pytest.mark.full
@pytest.mark.parametrize("design", ["fast", "turbo"])
@pytest.mark.parametrize(
    ("curve", "op"), [("secp256k1", "ecdh"), ("P-256", "ecdsa_sign"), ("curve25519", "xdh")]
)
def test_at_256_bits(curve, op, design):
    build = generate(curve, design=design)
    assert report_of(build, op, 20, blinded=False).leaking
    assert report_of(build, op, 200).leaking == []


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.json").write_text(json.dumps(asdict(SMALL_CURVE) | {"name": "a $b$"}))
    (tmp_path / "own.py").write_text(FORMULA)
    core = ["--curve", "small.json", *(f"--{name}={value}" for name, value in TOY.items())]
    return lambda words: CliRunner().invoke(leakage, [*core, *words.split()])


def test_the_command_names_the_phases_and_draws_them(command, tmp_path):
    done = command("--op ecdh --traces 10 --input d=1 --secret-loops --json --picture t.svg")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["passed"]) == (1, False)
    phases = {phase["name"]: phase for phase in report["phases"]}
    assert [name for name in phases if phases[name]["judged"]] == ["ladder"]
    picture = (tmp_path / "t.svg").read_text()
    assert all(f">{name}<" in picture for name in ("ladder", "inversion", "read_point"))
    assert "a $b$" in picture


def test_the_saved_traces_give_the_commands_t(command):
    done = command("--op ecdh --blinded --traces 6 --noise 2 --block rowers --save t.npz --json")
    report, saved = json.loads(done.stdout), np.load("t.npz")
    traces, fixed, run = saved["traces"], saved["fixed"], saved["run"]
    cycles = build_of("toy").compiled.scheduled_cycles("ecdh_masked")
    assert (traces.shape, traces.dtype, fixed.dtype) == ((24, cycles), np.int16, np.uint16)
    [ladder] = saved["phases"][saved["phases"]["name"] == "ladder"]
    own = traces[run == 1, ladder["start"] : ladder["stop"]].astype(float)
    t = ttest_ind(own[fixed[run == 1] == 1], own[fixed[run == 1] == 0], equal_var=False).statistic
    [reported] = [phase for phase in report["phases"] if phase["name"] == "ladder"]
    assert reported["peaks"][1] == pytest.approx(abs(t).max(), abs=0.01)

    names = "d", "d_0", "d_1", "x", "y", "output_shared"
    d, d_0, d_1, x, y, shared = (np.array([*map(int.from_bytes, saved[n])]) for n in names)
    assert (len({*d[fixed == 1]}), len({*d[fixed == 0]})) == (1, 12)
    assert list((d_0 + d_1) % SMALL_CURVE.order) == list(d)
    point = to_sage(SMALL_CURVE)(int(x[0]), int(y[0]))
    assert list(shared) == [int((int(key) * point)[0]) for key in d]


def test_the_command_replaces_no_file_of_the_user_s(command, tmp_path):
    np.savez("t.npz", mine=[1])
    assert "not written by coxrower" in str(command("--traces 2 --save t.npz").exception)
    assert list(np.load("t.npz")) == ["mine"]
    command("--traces 2 --save t.npz --force")
    assert len(np.load("t.npz")["traces"]) == 8


def test_an_input_cannot_take_the_place_of_another_array(command, tmp_path):
    (tmp_path / "own.py").write_text(FORMULA.replace('"mask"', '"fixed"'))
    error = command("--formula own.py --secret k --save t.npz").exception
    assert "has an array fixed of its own" in str(error)


def verdict(command, words):
    done = command(f"--formula own.py --json {words}")
    phases = json.loads(done.stdout)["phases"]
    assert all(phase["judged"] for phase in phases)
    return done.exit_code, {phase["name"] for phase in phases if phase["leaking_cycles"]}


def test_a_mask_hides_a_formula_s_ladder_but_not_its_reading_of_the_secret(command):
    common = "--secret k --random z --traces 150"
    assert verdict(command, common) == (1, {"formula", "ladder"})
    assert verdict(command, f"{common} --random mask") == (1, {"formula"})


@pytest.mark.full
@pytest.mark.parametrize("design", ["fast", "turbo"])
def test_results_that_are_stored_swapped_leak_only_without_the_mask(command, tmp_path, design):
    step = "lambda p, q: ((p[0] * p[1], p[1] * p[1]), (p[0] * q[0], p[1] * q[1]))"
    (tmp_path / "own.py").write_text(FORMULA.replace("lambda p, q: (q, p)", step))
    common = f"--design {design} --rowers 8 --width 33 --secret k --random z --traces 200"
    assert "ladder" in verdict(command, f"{common} --input mask=0")[1]
    assert verdict(command, f"{common} --random mask") == (1, {"formula"})


def test_either_a_second_share_or_a_mask_hides_a_ladder(command, tmp_path):
    (tmp_path / "own.py").write_text(IN_SHARES)
    common = "--secret k --random z --traces 150"
    assert verdict(command, f"{common} --input r=0") == (1, {"formula", "ladder"})
    assert verdict(command, f"{common} --random r") == (1, {"formula"})
    assert verdict(command, f"{common} --input r=0 --random mask") == (1, {"formula"})


def test_the_second_order_joins_the_halves_of_a_masked_swap(command):
    common = "--secret k --random z --random mask --block sequencer --traces 40"
    assert "ladder" not in verdict(command, common)[1]
    at_lags = (verdict(command, f"{common} --order 2 --lag {lag}")[1] for lag in (5, *range(20)))
    assert any("ladder" in leaking for leaking in at_lags)


def test_a_formula_s_other_loops_are_judged_beside_its_ladder(command, tmp_path):
    (tmp_path / "own.py").write_text(BESIDE_A_LADDER)
    status, leaking = verdict(command, "--secret k --input k=0 --traces 30")
    assert (status, "loop" in leaking, "ladder" in leaking) == (1, True, False)
    assert verdict(command, "--secret unused --traces 30") == (0, set())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--formula own.py", "--secret: one of k, z, mask"),
        ("--formula own.py --secret q", "no input 'q'"),
        ("--formula own.py --secret k --random k", "neither secret nor fixed"),
        ("--formula own.py --secret k --blinded", "do not go with --formula"),
        ("--op ecdh --routine sign", "no routine 'sign', only ecdh, ecdh_compressed"),
        ("--secret k", "inputs of a --formula"),
        ("--ops add", "none has a secret"),
        ("--op xdh", "takes mul"),
        ("--ops ecdh --blinded --input random=1", "no input 'random' to fix"),
        ("--ops ecdh --input d=0x100000000", "must be from 0"),
        ("--picture t.gif", ".svg or .png"),
        ("--save t.csv", "an .npz file"),
        ("--save own.py/t.npz", "not a writable folder"),
        ("--ops ecdh --save t.npz --traces 100000", "too many to keep"),
        (
            "--ops ecdh --block vault",
            "its blocks are host, sequencer, binary-unit, links, cox, rowers",
        ),
        ("--ops ecdh --block rowers_0.acumulator", "did you mean rowers_0.accumulator"),
        ("--ops ecdh --block *.words", "is a memory"),
        ("--noise -1", "noise must be from 0"),
        ("--noise nan", "noise must be from 0"),
        ("--lag 3", "takes --order 2"),
        ("--ops ecdh --order 2 --lag 100000", "lag must be below"),
    ],
)
def test_a_test_that_cannot_run(command, words, message):
    error = command(words).exception
    assert isinstance(error, InputError)
    assert message in str(error)
