from dataclasses import replace

import pytest

from coxrower import Curve, generate
from coxrower_basegen.machine.isa import Opcode, Target, Unit
from coxrower_basegen.operations.catalogue import ENTRY
from coxrower_basegen.validate.model import Model, ModelError, check_run

CURVE = Curve(p=23, a=1, b=4, gx=0, gy=2, order=29)
SHAPES = {
    "toy": {"design": "paper", "rowers": 2, "width": 16},
    "fast": {},
    "turbo": {"design": "turbo"},
}


@pytest.mark.parametrize(
    "shape", ["toy", "fast", pytest.param("turbo", marks=pytest.mark.extended)]
)
def test_every_entry_keeps_the_rules_and_runs_like_the_hardware(core_for, shape):
    core = core_for(CURVE, **SHAPES[shape])
    operands = {"x": 0, "y": 2, "x1": 0, "y1": 2, "x2": 0, "y2": 2, "infinite": 0}
    for name in core.build.compiled.entries.keys() - {"identify"}:
        inputs = [operands.get(operand, 5) for operand in ENTRY[name].inputs]
        core.start(name, inputs)
        reply, run = core.finish(name), check_run(core.build, name, inputs)
        assert reply.outcome == run.outcome == 0
        assert reply.outputs == tuple(run.results[i] for i in range(len(reply.outputs)))
        assert reply.cycles == run.cycles


@pytest.mark.parametrize(
    ("curve", "design", "entry"),
    [
        ("P-256", "fast", "ecdsa_sign_blinded"),
        pytest.param("P-256", "turbo", "ecdsa_verify", marks=pytest.mark.full),
        pytest.param("P-521", "fast", "ecdh_compressed_blinded", marks=pytest.mark.full),
        pytest.param("brainpool384", "paper", "mul2_blinded", marks=pytest.mark.full),
        pytest.param("curve25519", "turbo", "xdh_blinded", marks=pytest.mark.full),
        pytest.param("kummer127", "turbo", "kummer_mul_blinded", marks=pytest.mark.full),
    ],
)
def test_values_keep_their_bounds_where_the_bases_are_nearly_full(curve, design, entry):
    build = generate(curve, design=design, ops=[ENTRY[entry].op])
    all_ones = (1 << 32 * build.operand_words) - 1
    run = check_run(build, entry, [all_ones] * len(ENTRY[entry].inputs))
    assert run.cycles == build.compiled.scheduled_cycles(entry)


def run_changed(build, pipeline, address, **fields):
    """`mul`, with one instruction changed."""
    machine, codes = build.shape.machine, [list(code) for code in build.image.codes]
    word = replace(machine.decode(codes[pipeline][address]), **fields)
    codes[pipeline][address] = machine.encode(word)
    image = replace(build.image, codes=tuple(map(tuple, codes)))
    Model(image).run(ENTRY["mul"].number, [5, 0, 2], 1)


def test_a_pause_cut_short_is_a_hazard():
    build = generate(CURVE, ops=["mul"], **SHAPES["toy"])
    assembly = build.compiled.assembly
    words = [line.instruction for line in assembly.streams[0]]
    routine = next(routine for routine in assembly.routines if routine.name == "read_point")
    [start], [lines] = assembly.addresses[routine], assembly.routines[routine].streams
    waits = [
        address
        for address in range(start, start + len(lines) - 1)
        if words[address].pause and words[address + 1].opcode.unit is Unit.ROWERS
    ]
    assert len(waits) > 5
    for address in waits:
        with pytest.raises(ModelError, match="still in the pipeline"):
            run_changed(build, 0, address, pause=words[address].pause - 1)


def test_reading_what_was_never_written_is_a_hazard():
    build = generate(CURVE, ops=["mul"], **SHAPES["toy"])
    with pytest.raises(ModelError, match="never written"):
        Model(build.image).run(ENTRY["mul"].number, [5], 1)


def test_two_pipelines_must_take_turns_and_end_together(core_for):
    build = core_for(CURVE, design="turbo").build
    assembly, entry = build.compiled.assembly, build.compiled.entries["mul"]
    start, lines = assembly.addresses[entry][1], assembly.routines[entry].streams[1]
    last = lines[-2].instruction
    with pytest.raises(ModelError, match="end in different cycles"):
        run_changed(build, 1, start + len(lines) - 2, pause=last.pause ^ 1)
    # The job opens with binary work in the first pipeline, and nothing in the second.
    with pytest.raises(ModelError, match="both pipelines need the binary unit"):
        run_changed(build, 1, start, opcode=Opcode.XOR)
    with pytest.raises(ModelError, match="both pipelines need the binary unit"):
        run_changed(build, 1, start, opcode=Opcode.PICK, extra=1, target=Target.FLAG)
