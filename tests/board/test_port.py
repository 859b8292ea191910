"""Jobs over the serial link, against a board's own top level."""

import json
import os
import shutil
from dataclasses import replace

import pytest
import serial
from board.toy import OPTIONS, TOY
from cli.conftest import cli  # noqa: F401

from coxrower import Core, Curve, InputError, generate
from coxrower.errors import BoardError
from coxrower.host import serial_link
from coxrower.host.serial_link import SerialLink
from coxrower.synthesis.quartus_flow import make_projects
from coxrower_basegen.machine.registers import IDENTITY, Register
from coxrower_quartus.boards import CLOCK_MHZ

FLAGS = "--curve toy.toml --design paper --rowers 2 --width 16 --ops mul,keygen --key-slots 1"
OTHER = Curve(23, 11, 5, "other", 2, 9, 17, 1)
MAKE_KEY = {"op": "key_generate", "slot": 0, "use": "sign"}


@pytest.fixture
def build():
    return generate(TOY, **OPTIONS)


@pytest.fixture
def command(cli):  # noqa: F811
    return lambda name, board, *more: cli(name, *FLAGS.split(), "--port", board.port, *more)


@pytest.mark.parametrize("clock_mhz", [6, pytest.param(CLOCK_MHZ, marks=pytest.mark.extended)])
def test_cosim_agrees_with_sage(plug_in, command, clock_mhz):
    status, out, _ = command("cosim", plug_in(clock_mhz=clock_mhz), "--count", 1, "--json")
    report = json.loads(out)
    assert (status, report["sim"], report["failed"]) == (0, "board", 0)
    assert report["cycles"].keys() >= {"mul", "mul blinded", "keygen in a slot"}


def test_cosim_fails_on_a_damaged_constant(plug_in, project, command, tmp_path):
    damaged = shutil.copytree(project, tmp_path / "damaged")
    words = (damaged / "constants_1.hex").read_text().split()
    words[3] = f"{int(words[3], 16) ^ 3:x}"  # its parity is still right
    (damaged / "constants_1.hex").write_text("\n".join(words))
    status, _, errors = command("cosim", plug_in(damaged))
    assert status == 1
    assert "1 of its words is damaged" in errors


@pytest.mark.extended
def test_cosim_fails_on_a_wrong_modulus_in_the_logic(plug_in, project, command, tmp_path):
    damaged = shutil.copytree(project, tmp_path / "damaged")
    head, mark, tail = (damaged / "mkCore.v").read_text().rpartition(".offsetBits(")
    value, _, tail = tail.partition(")")
    (damaged / "mkCore.v").write_text(f"{head}{mark}{value} ^ 1){tail}")
    status, out, _ = command("cosim", plug_in(damaged), "--count", 1)
    assert status == 1
    assert "differs from Sage's" in out
    assert "--port /dev/" in out


def test_a_scalar_is_blinded_unless_the_job_says_no(plug_in, build):
    with Core(build) as simulated, Core(build, port=plug_in().port) as core:
        cycles = simulated.measure_cycles(["mul", "mul_blinded"])
        product = core.mul(2)
        assert (product.point, product.cycles) == ((13, 12), cycles["mul_blinded"])
        assert core.run({"op": "mul", "k": 2, "random": False})["cycles"] == cycles["mul"]


def test_mul_loads_another_curve_and_leaves_no_result_behind(plug_in, command, tmp_path):
    board = plug_in()
    (tmp_path / "toy.toml").write_text("p = 23\na = 11\nb = 5\ngx = 2\ngy = 9\norder = 17\n")
    status, out, _ = command("mul", board, "--scalar", 16, "--json")
    assert (status, json.loads(out)["x"], json.loads(out)["y"]) == (0, "0x2", "0xe")
    assert SerialLink(board.port).read(Register.RESULTS) == 0


def test_run_takes_a_file_of_jobs(plug_in, command, tmp_path):
    (tmp_path / "jobs.jsonl").write_text('{"op": "mul", "k": 2}\n{"op": "keygen", "d": 1}\n')
    board = plug_in()
    status, out, _ = command("run", board, "jobs.jsonl")
    points = [(each["x"], each["y"]) for each in map(json.loads, out.splitlines())]
    assert (status, points) == (0, [("0xd", "0xc"), ("0x0", "0x2")])
    board.unplug()
    assert command("run", board, "jobs.jsonl")[0] != 0


@pytest.mark.extended
def test_the_small_design_checks_vectors_on_a_curve_that_its_board_was_not_built_for(
    plug_in,
    cli,  # noqa: F811
    test_data,
    tmp_path,
):
    build = generate("X25519", design="small")
    make_projects(build, "DE0-Nano", tmp_path / "small", compile_them=False, self_test=True)
    port = "--design", "small", "--port", plug_in(tmp_path / "small").port
    vectors = test_data / "vectors" / "wycheproof"
    file = vectors / "ecdh_secp256r1_ecpoint_test.json"
    status, out, _ = cli("check", file, *port, "--sample", 2, "--json")
    assert (status, json.loads(out)["passed"]) == (0, 2)
    status, _, errors = cli("check", vectors / "ecdh_secp384r1_ecpoint_test.json", *port)
    assert status == 2 and "12 moduli in a base; the core holds 8" in errors


def test_a_key_outlives_the_program_but_not_the_button(plug_in, build):
    board = plug_in()
    with Core(build, port=board.port) as core:
        public = core.run(MAKE_KEY)["public"]
    with pytest.raises(BoardError, match=r"locked with another image.*press its button"):
        Core(generate(OTHER, **OPTIONS), port=board.port)
    with Core(build, port=board.port) as core:
        assert core.run({"op": "key_public", "slot": 0})["public"] == public
    board.press_button()
    with Core(build, port=board.port) as core:
        assert "the slot is empty" in core.run({"op": "key_public", "slot": 0})["message"]


def test_a_board_with_another_core_is_refused(plug_in, build):
    board = plug_in()
    with pytest.raises(InputError, match="made for a fast-6x33 core, not for paper-2x16"):
        Core(generate(TOY, ops="add"), port=board.port)
    with pytest.raises(InputError, match="the build has 2 key slots; the core has 1"):
        Core(replace(build, key_slots=2), port=board.port)


@pytest.mark.parametrize("skew", [0.97, 1.03])
def test_a_long_burst_survives_a_host_with_another_clock(plug_in, skew):
    link = SerialLink(plug_in(skew=skew).port)
    assert link.read_many([Register.IDENTITY] * 300) == [IDENTITY] * 300


def flipped(place):
    return lambda data: data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [flipped(1), flipped(5), flipped(7), lambda data: data[1:], lambda data: data[8:]],
    ids=["address", "data", "CRC", "a lost byte", "a lost request"],
)
def test_nothing_from_a_damaged_request_on_reaches_the_core(plug_in, monkeypatch, damage):
    board = plug_in()
    link = SerialLink(board.port)
    write, link._port.timeout = link._port.write, 0.1
    monkeypatch.setattr(link._port, "write", lambda data: write(damage(data)))
    link.write(Register.OWNER, 7)
    link.write(Register.OWNER, 8)
    with pytest.raises(BoardError, match="stopped answering"):
        link.read(Register.OWNER)
    with pytest.raises(BoardError, match="broken or closed"):
        link.read(Register.OWNER)
    link.close()
    assert SerialLink(board.port).read(Register.OWNER) == 0


@pytest.mark.parametrize("damage", [flipped(0), flipped(5), lambda data: data[:5]])
def test_a_damaged_reply_is_not_taken(plug_in, monkeypatch, damage):
    link = SerialLink(plug_in().port)
    read = link._port.read
    monkeypatch.setattr(link._port, "read", lambda size: damage(read(size)))
    with pytest.raises(BoardError, match="damaged on the way from the board"):
        link.read(Register.IDENTITY)


def test_a_greeting_that_fails_is_repeated(plug_in, monkeypatch):
    read, spoilt = serial.Serial.read, iter([flipped(0)])

    def spoiling(port, size):
        return next(spoilt, bytes)(read(port, size)) if size else b""

    monkeypatch.setattr(serial.Serial, "read", spoiling)
    assert SerialLink(plug_in().port).read(Register.IDENTITY) == IDENTITY
    assert next(spoilt, None) is None


def test_a_board_that_is_unplugged_in_between(plug_in, build):
    board = plug_in()
    with Core(build, port=board.port) as core:
        board.unplug()
        with pytest.raises(BoardError, match=f"the port {board.port} is gone"):
            core.mul(2)


def test_two_programs_do_not_share_a_board(plug_in):
    link = SerialLink(plug_in().port)
    with pytest.raises(BoardError, match="another program has it open"):
        SerialLink(link.name)


def test_a_port_without_a_board(monkeypatch, tmp_path):
    monkeypatch.setattr(serial_link, "SILENCE_SECONDS", 0.05)
    with pytest.raises(BoardError, match=r"cannot open the port .*: No such file or directory"):
        SerialLink(tmp_path / "ttyUSB0")
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BoardError, match="cannot open the port"):
        SerialLink(notes)
    assert notes.read_text() == "mine"

    master, terminal = os.openpty()
    with pytest.raises(BoardError, match="nothing answers on /dev/"):
        SerialLink(os.ttyname(terminal))
    monkeypatch.setattr(serial.Serial, "read", lambda _, size: b"login:"[:size])
    with pytest.raises(BoardError, match="no coxrower core answers on /dev/"):
        SerialLink(os.ttyname(terminal))
    os.close(master)
    os.close(terminal)


@pytest.mark.parametrize("other", [{"sim": "bluesim"}, {"vcd": "waves.vcd"}])
def test_a_port_is_no_simulator(build, other):
    with pytest.raises(InputError, match="neither a simulator nor a waveform"):
        Core(build, port="unused", **other)
