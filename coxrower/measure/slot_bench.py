"""The benchmark of the key slots, as tables of docs/performance.md."""

from coxrower.export.markdown import table
from coxrower.host.core import Core
from coxrower.host.core_pool import CorePool
from coxrower.measure.slot_cosim import cosimulate_slots
from coxrower.synthesis.synth import synthesise
from coxrower_basegen.build.generator import generate
from coxrower_basegen.support.errors import CoxrowerError

SLOTS = 4
DESIGNS = "turbo", "fast"
ROUTINES = {  # each row has those of one job
    "P-256": (("ecdsa_sign",), ("ecdh",), ("ecdh_compressed",)),
    "curve25519": (("xdh",),),
    "ed25519": (("eddsa_sign", "eddsa_respond"),),
}


def cycles_of(curve: str, design: str) -> list[tuple[int, int]]:
    """For each row: with the key in the host's shares, and in a slot."""
    with Core(generate(curve, design=design, key_slots=SLOTS)) as core:
        counts = core.measure_cycles()
        if not cosimulate_slots(CorePool(core), 1, 1, lambda *_: "").ok:
            raise CoxrowerError(f"a slot's job on {curve} and {design} differs from Sage")
    return [
        (sum(counts[f"{name}_masked"] for name in row), sum(counts[f"{name}_slot"] for name in row))
        for row in ROUTINES[curve]
    ]


def _cycles_table() -> str:
    rows = []
    for curve, routines in ROUTINES.items():
        columns = (cycles_of(curve, design) for design in DESIGNS)
        for names, *pairs in zip(routines, *columns, strict=True):
            cells = [(slot, f"{100 * (slot / masked - 1):+.1f} %") for masked, slot in pairs]
            rows.append((f"`{names[0]}` on {curve}", *(cell for pair in cells for cell in pair)))
    headings = (heading for design in DESIGNS for heading in (f"`{design}`", "over blinded"))
    return table(("From a slot", *headings), rows)


def _area_table() -> str:
    rows = []
    for slots in 0, SLOTS:
        area = synthesise(generate("brainpool256", key_slots=slots), "ecp5", route=True)
        counts = area.luts, area.flip_flops, area.ram_blocks
        rows.append((area.shape, slots, *counts, f"{area.fmax_mhz:.1f}"))
    return table(("Core", "Slots", "LUTs", "Flip-flops", "RAMs", "MHz"), rows)


def slot_sections() -> dict[str, str]:
    return {"slot-cycles": _cycles_table(), "slot-area": _area_table()}
