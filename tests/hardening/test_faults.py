"""Results that a bit flip has spoilt are withheld, and the campaign would notice if not."""

import json
from dataclasses import asdict, replace
from random import Random

import pytest
from click.testing import CliRunner
from hardening.inside import main_loop, phase
from hardening.subjects import (
    RESULT_WINDOW,
    SECRET_OPS,
    SMALL_CURVE,
    answer,
    build_of,
    disturb,
    good_jobs,
    in_full_on,
    on,
    start,
)

from coxrower import InputError
from coxrower.cli.faults import faults
from coxrower.host.driver import Reply
from coxrower.host.jobs import read_job
from coxrower.measure import probe
from coxrower.measure.blocks import Block
from coxrower.measure.fault_report import Site, Stratum, Verdict
from coxrower.measure.fault_sites import Targets, conversion_cycles, live_words
from coxrower.measure.fault_trials import judge
from coxrower.measure.faults import fault_campaign
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.registers import OutcomeBit
from coxrower_reference.expected import expected


def is_compressed(job):
    return job.get("public", "").startswith(("02", "03"))


@pytest.mark.parametrize("blinded", [False, True], ids=["plain", "blinded"])
@pytest.mark.parametrize(
    ("op", "name"),
    [
        *on("small", *SECRET_OPS),
        *on("toy", "ecdsa_sign"),
        *on("wide-turbo", "keygen"),
        *in_full_on("wide-turbo", "mul", "ecdh", "ecdsa_sign"),
    ],
)
def test_a_faulted_result_is_withheld(probed, op, name, blinded):
    core = probed(name)
    job = next(job for job in good_jobs(core, op, 8, blinded) if not is_compressed(job))
    right = expected(core.curve, job)
    assert answer(core, job) == right
    assert any(core.driver.bus.read_many(RESULT_WINDOW))

    for pipeline in range(core.build.shape.machine.pipelines):
        entry, _ = start(core, job)
        disturb(core, entry, pipeline)
        reply = core.finish(entry)
        spared = op == "mul2" and blinded  # its first lane, whose ladder has had its turn
        assert {reply.status(lane) for lane in range(spared, 1 + (op == "mul2"))} == {"fault"}
        assert not any(
            core.driver.bus.read_many(RESULT_WINDOW[spared * 2 * core.build.operand_words :])
        )
    assert answer(core, job) == right


@pytest.mark.full
@pytest.mark.parametrize("pipeline", [0, 1])
def test_a_fault_that_also_spoils_the_root_beside_the_ladder_fails_the_key(probed, pipeline):
    core = probed("wide-turbo")
    entry, _ = start(core, next(filter(is_compressed, good_jobs(core, "ecdh", 8, True))))
    disturb(core, entry, pipeline)
    assert core.finish(entry).status() == "invalid_point"
    assert not any(core.driver.bus.read_many(RESULT_WINDOW))


def test_a_kummer_point_with_a_wrong_scale_is_withheld(probed):
    """The surface's equation is homogeneous, so it cannot show a wrong inverse."""
    core = probed("kummer127")
    [job] = good_jobs(core, "kummer_mul", 1)
    request, right = read_job(core.build, job), expected(core.curve, job)
    inversion = phase(core.build, request.entry, "inversion")
    start(core, job)
    core.driver.bus.idle(inversion[len(inversion) // 2])
    for _ in range(50):
        core.flip(core.state(probe.ROWER_ACCUMULATORS)[1], 3)
        core.driver.bus.idle(1)
    reply = core.finish(request.entry)
    assert judge(core.build, request, right, reply) is Verdict.DETECTED, (reply, right)


def test_verdicts():
    build, job = build_of("toy"), {"op": "mul", "k": 1}
    request, right = read_job(build, job), expected(build.curve, job)
    good, fault = Reply(0, build.curve.generator, 1), 1 << OutcomeBit.FAULT
    replies = [
        (good, Verdict.NO_EFFECT),
        (Reply(fault, (0, 0), 1), Verdict.DETECTED),
        (replace(good, outputs=(1, 2)), Verdict.WRONG),
        (Reply(1 << OutcomeBit.INFINITY, (0, 0), 1), Verdict.WRONG),
        (replace(good, outcome=fault), Verdict.WRONG),
    ]
    assert [(reply, judge(build, request, right, reply)) for reply, _ in replies] == replies


def test_words_that_are_not_live_do_not_matter(core):
    """So the campaign misses nothing by flipping only the live ones."""
    [job] = good_jobs(core, "ecdsa_sign", 1)
    entry, cycles = start(core, job)
    live = live_words(core.watch_issues(cycles), core.build.shape.timing)
    right = core.finish(entry)
    machine = core.build.shape.machine
    rams = {
        (pipeline, operand): core.bank(path, pipeline)[0]
        for pipeline in range(machine.pipelines)
        for operand, path in probe.ROWER_RAMS.items()
    }
    assert {word[:2] for word, _ in live} == rams.keys()
    assert len({word for word, _ in live}) < len(rams) * machine.memories.registers

    # Each word is flipped in the cycles just before and just after it is live.
    flips = {}
    for word, span in live:
        flips.setdefault(span.start - 1, set()).add(word)
        flips.setdefault(span.stop, set()).add(word)
    for word, span in live:
        for cycle in span:
            flips.get(cycle, set()).discard(word)
    start(core, job)
    for cycle in range(cycles):
        for pipeline, operand, address in flips.get(cycle, ()):
            core.flip(rams[pipeline, operand], 5, address)
        core.driver.bus.idle(1)
    assert core.finish(entry) == right


def test_a_halted_sequencer_issues_nothing(core):
    """The word after the image's last is noise. Here it is made an opcode that does not exist."""
    build, machine = core.build, core.build.shape.machine
    for code, words in zip(core.state(probe.CODE), build.image.codes, strict=True):
        noise = core.peek([code])[code.path] >> code.stride * len(words)
        for bit in range(machine.layout["opcode"][1]):
            if not noise >> bit & 1:
                core.flip(code, bit, len(words))
    *_, last = build.compiled.entries
    core.start(last, [])
    issues = core.watch_issues(build.compiled.scheduled_cycles(last))
    ends = {pipeline: step.opcode for _, pipeline, step in issues}
    assert ends == dict.fromkeys(range(machine.pipelines), Opcode.HALT)


def test_a_campaign_aims_at_every_register_and_knows_the_long_loop(core):
    entry, cycles = start(core, good_jobs(core, "keygen", 1)[0])
    issues, loop = core.watch_issues(cycles), main_loop(core.build, entry)
    middle = loop[len(loop) // 4 : -len(loop) // 4]
    assert set(conversion_cycles(core.build, entry)).isdisjoint(middle)

    targets, rng = Targets(core, issues), Random(1)
    picks = [targets.pick(middle[0], rng) for _ in range(20_000)]
    assert {pick.state for pick in picks} == set(core.state("*"))
    assert {pick.site for pick in picks} == set(Site)


def assert_nothing_escapes(report, flips):
    assert report.escapes == []
    assert report.by_stratum[Stratum.ALL_CYCLES].flips == flips
    for tally in (*report.by_stratum.values(), *report.by_block.values()):
        assert tally.detected > 0
    ram = report.by_site[Site.RAM]
    assert ram.detected > ram.no_effect, "the flips miss the live words"


@pytest.mark.parametrize(
    ("name", "op", "flips"),
    [
        *(("toy", op, 300) for op in ("mul", "ecdsa_sign", "ecdsa_verify")),
        *(("toy-xdh", "xdh", 300), ("small", "ecdsa_sign", 100)),
    ],
)
def test_a_short_campaign(name, op, flips):
    assert_nothing_escapes(fault_campaign(build_of(name), op, flips, seed=1), flips)


@pytest.mark.full
def test_a_short_campaign_on_two_pipelines():
    report = fault_campaign(build_of("wide-turbo"), "keygen", 30, seed=1)
    assert report.escapes == []
    assert report.total.detected > 0


@pytest.mark.full
@pytest.mark.parametrize("op", ["mul", "ecdsa_sign"])
def test_a_campaign_on_two_pipelines(op):
    assert_nothing_escapes(fault_campaign(build_of("wide-turbo"), op, 400, seed=1), 400)


@pytest.mark.full
@pytest.mark.parametrize("op", ["mul", "ecdsa_sign"])
def test_the_campaign_at_256_bits(op):
    assert_nothing_escapes(fault_campaign(build_of("brainpool256"), op, 1000, seed=1), 1000)


def test_without_the_checks_the_command_reports_what_escapes(tmp_path):
    """The control."""
    curve = tmp_path / "small.json"
    curve.write_text(json.dumps(asdict(SMALL_CURVE)))
    core = ["--curve", curve, "--design", "paper", "--rowers", 2, "--width", 16, "--unchecked"]
    done = CliRunner().invoke(faults, [*map(str, core), "--flips", "600", "--json"])
    report = json.loads(done.stdout)
    assert done.exit_code == 1
    assert report["flips"] == 900 == sum(report[verdict.replace(" ", "_")] for verdict in Verdict)
    assert len(report["escapes"]) == report["wrong"] + report["hung"]
    assert report["hung"] > 0
    assert report["wrong"] > report["blocks"][Block.ROWERS]["wrong"] == 0
    assert report["escapes"][0].keys() >= {"cycle", "register", "bit"}


@pytest.mark.parametrize(("op", "flips"), [("mul2", 10), ("xdh", 10), ("mul", 0)])
def test_a_campaign_that_cannot_run(op, flips):
    with pytest.raises(InputError):
        fault_campaign(build_of("toy"), op, flips, seed=1)
