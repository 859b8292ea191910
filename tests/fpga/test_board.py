"""The self-testing project: its top level in Icarus, and its pins."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from fpga.cores import needs
from operations.toy_edwards import TOY_GOLDILOCKS

from coxrower import Curve, InputError, generate, tools
from coxrower.export import self_test
from coxrower.synthesis import quartus_flow
from coxrower.synthesis.quartus_flow import make_projects
from coxrower_basegen.build.capacity import Room
from coxrower_basegen.machine.isa import ENTRY_WORDS
from coxrower_basegen.machine.registers import Register
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_quartus.boards import PINOUTS

TINY = Curve(23, 11, 5, "tiny", 2, 9, 17, 1)
RUNNING, FAILED, PASSED = "100", "010", "001"


def written(tmp_path, curves, device="DE10-Nano", **options):
    build = generate(curves, design="paper", rowers=2, width=16, **options)
    (project,) = make_projects(build, device, tmp_path, self_test=True)
    return project


def leds(folder, *parameters):
    sources = re.findall(r"-name VERILOG_FILE (\S+)", (folder / "coxrower.qsf").read_text())
    bench = Path(__file__).with_name("board_bench.v")
    tools.run([tools.find("iverilog"), "-g2001", *parameters, bench, *sources], folder)
    return tools.run([tools.find("vvp"), "-n", "a.out"], folder).split()


@needs("iverilog")
def test_it_passes_on_each_preloaded_curve_and_again_after_the_button(tmp_path):
    curves = [TINY, Curve(11, 3, 4, "other", 4, 6, 7, 2)]
    assert leds(written(tmp_path, curves, ops="keygen").folder) == [RUNNING, PASSED] * 2


@needs("iverilog")
def test_it_runs_a_formula_that_stands_alone_on_inputs_that_it_accepts(tmp_path):
    def odd(f, _):
        x = f.number("x", 2)
        f.report("fault", ~x.equals(2), lane=1)
        f.output("y", x + 1)

    folder = written(tmp_path, TINY, formula=[odd]).folder
    steps = (folder / "coxrower_test_steps.v").read_text()
    assert "9'h005, 32'h00000020" in steps and "9'h080, 32'h00000003" in steps
    assert leds(folder) == [RUNNING, PASSED] * 2


@needs("iverilog")
def test_it_reads_results_beyond_the_first_window_and_goes_on_to_the_next_curve(tmp_path):
    def long(f, _):
        x = f.number("x", 32 * 65)
        f.output("x", x)
        f.output("y", x ^ 1)

    curves = [TINY, Curve(11, 3, 4, "other", 4, 6, 7, 2)]
    assert leds(written(tmp_path, curves, formula=long).folder) == [RUNNING, PASSED] * 2


def test_it_has_no_more_steps_than_the_board_can_count(tmp_path, monkeypatch):
    monkeypatch.setattr(self_test, "_MOST_STEPS", 7)
    with pytest.raises(InputError, match="would take 8 accesses, and has room for 7"):
        written(tmp_path, TINY, ops="keygen")


def test_a_formula_that_accepts_nothing_cannot_be_the_test(tmp_path):
    def never(f, _):
        f.report("fault", (x := f.number("x", 2)) < 4)
        f.output("y", x)

    with pytest.raises(InputError, match="no never job that was tried succeeds"):
        written(tmp_path, TINY, formula=[never])


def test_its_steps_take_none_of_the_ram_blocks_that_were_counted_for_the_core(tmp_path):
    steps = (written(tmp_path, TINY, ops="keygen").folder / "coxrower_test_steps.v").read_text()
    (register,) = set(re.findall(r"(\w+) <=", steps))
    assert f'(* romstyle = "logic" *) reg [42:0] {register};' in steps


def test_its_luts_are_counted_with_the_cores(tmp_path, toy, monkeypatch):
    monkeypatch.setattr(quartus_flow, "self_test_steps", lambda _: 4000 * [(0, 0, 0)])
    (alone,) = make_projects(toy, "DE0-Nano", tmp_path / "alone")
    (tested,) = make_projects(toy, "DE0-Nano", tmp_path / "tested", self_test=True)
    assert not alone.warnings and "tight fit, with 20,300 LUTs" in tested.warnings[0]

    monkeypatch.setattr(quartus_flow, "self_test_steps", lambda _: 9000 * [(0, 0, 0)])
    with pytest.raises(InputError, match=r"too small.* LUTs"):
        make_projects(toy, "DE0-Nano", tmp_path / "refused", self_test=True)
    assert not (tmp_path / "refused").exists()


def test_a_core_that_is_too_large_by_itself_is_not_simulated(tmp_path, toy, monkeypatch):
    monkeypatch.setattr(quartus_flow, "self_test_steps", pytest.fail)
    large = replace(toy, others=7 * (toy,), room=Room(code_words=1024))
    with pytest.raises(InputError, match=r"too small.* M9K of 66"):
        make_projects(large, "DE0-Nano", tmp_path, self_test=True)


@needs("iverilog")
@pytest.mark.full
def test_it_passes_with_two_jobs_for_one_answer(tmp_path):
    folder = written(tmp_path, [TINY, TOY_GOLDILOCKS], ops="mul eddsa_sign", locked=True).folder
    assert leds(folder) == [RUNNING, PASSED] * 2


@needs("iverilog")
@pytest.mark.parametrize("damage", ["the image", "the last answer", "the time"])
def test_it_fails(tmp_path, damage):
    folder, parameters = written(tmp_path, TINY, ops="keygen").folder, []
    if damage == "the image":
        words = (folder / "code.hex").read_text().split()
        words[ENTRY["keygen"].number * ENTRY_WORDS] = "0"
        (folder / "code.hex").write_text("\n".join(words))
    elif damage == "the last answer":
        head, _, tail = (folder / "coxrower_test_steps.v").read_text().rpartition("32'h0")
        (folder / "coxrower_test_steps.v").write_text(f"{head}32'h8{tail}")
    else:
        parameters = ["-Pboard_bench.TIMEOUT_BITS=9"]
    assert leds(folder, *parameters) == [RUNNING, FAILED] * 2


@pytest.mark.parametrize(("cycles", "bits"), [(1000, 24), (2**23, 25), (38_404_482, 27)])
def test_the_board_waits_for_its_longest_job(cycles, bits):
    """The last count is that of RSA-4096 on one Rower."""
    build = generate(TINY, design="paper", rowers=2, width=16, ops="keygen")
    steps = self_test.self_test_steps(build)
    [place] = (i for i, step in enumerate(steps) if step[1] == Register.CYCLES)
    steps.append((*steps[place][:2], cycles))
    top = self_test.board_sources(build, steps, 50)["coxrower_board.v"]
    assert f"parameter TIMEOUT_BITS = {bits}," in top


@pytest.mark.parametrize("board", PINOUTS)
def test_every_port_has_a_pin_of_its_own(tmp_path, board):
    project = written(tmp_path, TINY, board.lower(), ops="keygen", prefix="ecc")
    settings = (tmp_path / "coxrower.qsf").read_text()
    pins = dict(re.findall(r"set_location_assignment (\S+) -to (\S+)", settings))
    ports = ["clk", "button_n", *(f"led[{index}]" for index in range(4)), "serial_rx", "serial_tx"]
    assert list(pins.values()) == ports == re.findall(r'LVTTL" -to (\S+)', settings)
    assert re.search(r"clk,.*button_n,.*\[3:0\] led", (tmp_path / "ecc_board.v").read_text(), re.S)
    assert "TOP_LEVEL_ENTITY ecc_board\n" in settings and "VIRTUAL_PIN" not in settings
    assert ("WITH ERAM" in settings) == (board == "DE10-Lite")
    assert (project.device.board, project.clock_mhz) == (board, 50)
    assert "-period 20.000" in (tmp_path / "coxrower.sdc").read_text()


@pytest.mark.parametrize("device", ["DE2-115", "Cyclone V", "10M50DAF484C6GES"])
def test_a_device_without_known_pins_is_refused(tmp_path, device):
    with pytest.raises(InputError, match="not on record: the boards are DE10-Nano, DE10-Lite"):
        written(tmp_path, TINY, device)
