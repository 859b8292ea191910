"""A slot's jobs under the tools that compare, count, disturb and watch them."""

import json
import re
from pathlib import Path

import pytest
from hardening.subjects import SMALL_CURVE
from vault.keyed import KEY, TOY, device_build, fill

from coxrower import Core, InputError, generate
from coxrower.host.borrowed_slot import prepare
from coxrower.host.core_pool import CorePool
from coxrower.measure import leakage, slot_bench, slot_cosim
from coxrower.measure.blocks import Block
from coxrower.measure.experiments import of_slot
from coxrower.measure.fault_report import Verdict
from coxrower.measure.faults import fault_campaign
from coxrower.synthesis.synth import synthesise
from coxrower_basegen.machine.vault import KeyUse

DOCS = Path(__file__).parents[2] / "docs"
MOST_OVERHEAD, MOST_LUTS = 1.05, 2500


def test_cosim_finds_a_slot_with_another_key(core, monkeypatch):
    def report():
        return slot_cosim.cosimulate_slots(CorePool(core), 2, 1, lambda *jobs: json.dumps(jobs))

    assert report().ok
    assert {"ecdsa_sign in a slot", "keygen in a slot"} < report().cycles.keys()
    right = core.vault.import_key
    monkeypatch.setattr(
        core.vault, "import_key", lambda slot, key, *rest, **to: right(slot, key ^ 2, *rest, **to)
    )
    wrong = report()
    assert (wrong.passed, wrong.failed) == (0, 6)
    assert json.loads(wrong.mismatches[0].repeat)[0]["op"] == "key_import"


def test_cosim_leaves_the_slots_as_they_were(core):
    made = core.run({"op": "key_generate", "slot": 0, "use": "sign"})
    assert slot_cosim.cosimulate_slots(CorePool(core), 1, 1, lambda *_: "").ok
    assert core.run({"op": "key_public", "slot": 0}) == made
    assert "the slot is empty" in core.run({"op": "key_public", "slot": 1})["message"]


def test_a_slot_costs_at_most_a_twentieth_more():
    with Core(device_build()) as core:
        for curve, rows in slot_bench.ROUTINES.items():
            counts = core.measure_cycles(curve)
            for row in rows:
                slot, masked = (sum(counts[f"{n}_{k}"] for n in row) for k in ("slot", "masked"))
                assert slot <= MOST_OVERHEAD * masked, row


@pytest.mark.full
@pytest.mark.parametrize("design", slot_bench.DESIGNS)
@pytest.mark.parametrize("curve", slot_bench.ROUTINES)
def test_the_manuals_cycles_are_todays(curve, design):
    for masked, slot in slot_bench.cycles_of(curve, design):
        assert slot <= MOST_OVERHEAD * masked
        assert f" {slot:,} " in (DOCS / "performance.md").read_text()


@pytest.mark.full
def test_the_area_of_four_slots():
    plain, keyed = (synthesise(generate("P-256", key_slots=n), "ecp5").luts for n in (0, 4))
    assert plain < keyed <= plain + MOST_LUTS


@pytest.mark.extended
@pytest.mark.parametrize("op", ["ecdsa_sign", "ecdh"])
def test_no_flip_gets_a_wrong_result_out(op):
    report = fault_campaign(generate(SMALL_CURVE, **TOY), op, 200, 1, in_slot=True)
    assert report.escapes == []
    assert any(
        (each.block, each.verdict) == (Block.VAULT, Verdict.DETECTED) for each in report.outcomes
    )


def test_the_loops_alone_are_not_judged_where_the_vault_draws_what_they_scan():
    with pytest.raises(InputError, match="leave out --secret-loops"):
        of_slot(generate(SMALL_CURVE, **TOY), "ecdsa_sign", {}, 1, is_judged_whole=False)


@pytest.mark.extended
def test_a_signature_leaks_only_when_the_generator_repeats(monkeypatch):
    experiment = of_slot(generate("P-256", key_slots=4), "ecdsa_sign", {}, 1)
    assert leakage.leakage_test(experiment, 50, 1).leaking == []
    saved = set()

    def from_one_state(core, request, key, _):
        assert core.vault.status.seeded
        (core.restore if core in saved else core.save)()
        saved.add(core)
        prepare(core.build, core.vault, core.ask, request, (key, 0))

    monkeypatch.setattr("coxrower.measure.recording.load_key", from_one_state)
    assert leakage.leakage_test(experiment, 20, 1).leaking


def test_a_leakage_test_of_a_slot_needs_slots():
    with pytest.raises(InputError, match="give --key-slots N"):
        of_slot(generate(SMALL_CURVE, **TOY | {"key_slots": 0}), "ecdh", {}, 1)


def test_the_manuals_formula(core, tmp_path):
    file = tmp_path / "agree.py"
    file.write_text(re.search("```python\n(.*?)```", (DOCS / "keys.md").read_text(), re.S)[1])
    core.load(generate(SMALL_CURVE, formula=file, **TOY))
    fill(core, use=KeyUse.AGREE)
    result = core.run({"op": core.ops[-1], "slot": 0, "inputs": {"base": 3}})
    assert result["outputs"] == {"shared": hex(pow(3, KEY, SMALL_CURVE.p))}
