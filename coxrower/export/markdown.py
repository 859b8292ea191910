"""The generated parts of the manual, which stand between `<!-- name -->` and `<!-- /name -->`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path

from coxrower_basegen.machine import isa, registers, vault
from coxrower_basegen.machine.designs import FAST, SMALL, TURBO
from coxrower_basegen.machine.entries import ASSIGNED
from coxrower_basegen.operations.catalogue import ENTRY, SLOT_ENTRIES
from coxrower_basegen.support.errors import InputError


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)

    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def filled(page: Path, sections: Mapping[str, str]) -> str:
    if not page.is_file():
        raise InputError(f"{page} is not here: run this in a checkout of coxrower")
    text = page.read_text()
    for name, content in sections.items():
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
        if not found:
            raise InputError(f"{page} has lost its marks for the table {name!r}")
        text = f"{text[: found.start(1)]}{content}\n{text[found.end(1) :]}"
    return text


def _described(heading: str, kind: type[isa.Described | isa.Opcode], form: str = "d") -> str:
    rows = ((format(member.value, form), f"`{member.name}`", member.meaning) for member in kind)
    return table((heading, "Name", "Meaning"), rows)


def _bits(low: int, width: int) -> str:
    return f"{low + width - 1}:{low}" if width > 1 else str(low)


def _word_fields(word: type[vault.Word]) -> str:
    layout = word.layout()
    rows = ((_bits(*layout[f.name]), f"`{f.name}`", f.metadata["meaning"]) for f in fields(word))
    return table(("Bits", "Field", "Meaning"), rows)


def _instruction_fields() -> str:
    rows = (
        (
            *(_bits(*m.layout[part.name]) for m in (FAST, TURBO, SMALL)),
            f"`{part.name}`",
            part.metadata["meaning"],
        )
        for part in fields(isa.Instruction)
    )
    return table(
        ("Bits in `paper` and `fast`", "In `turbo`", "In `small`", "Field", "Meaning"), rows
    )


def _operands(names: Sequence[str]) -> str:
    return re.sub(r"\bw0(, w\d+)*, (w\d+)", r"w0 to \2", ", ".join(names))


def machine_pages(docs: Path) -> dict[Path, str]:
    """The pages whose tables come from the machine's description, as they should read."""
    entries, slot_entries = [], []
    for name, entry in ENTRY.items():
        number = "Assigned" if entry.number == ASSIGNED else str(entry.number)
        if (twin := ENTRY.get(f"{name}_blinded")) is not None:
            number += f" ({'assigned' if twin.number == ASSIGNED else twin.number})"
        row = f"`{name}`", _operands(entry.inputs), _operands(entry.outputs)
        if name in SLOT_ENTRIES:
            slot_entries.append(row)
        elif not name.endswith("_blinded"):
            entries.append((number, *row))
    pages = {
        "instruction-set.md": {
            "fields": _instruction_fields(),
            "opcodes": _described("Code", isa.Opcode),
            "targets": _described("Code", isa.Target),
        },
        "registers.md": {
            "registers": _described("Address", registers.Register, "#05x"),
            "control": _described("Bit", registers.ControlBit),
            "status": _described("Bit", registers.StatusBit),
            "outcome": _described("Bit", registers.OutcomeBit),
            "memories": _described("Code", registers.ImageMemory),
            "entries": table(("Number", "Operation", "Inputs", "Outputs"), entries),
        },
        "vault.md": {
            "registers": _described("Address", vault.KeyRegister, "#05x"),
            "actions": _described("Action", vault.KeyAction),
            "verdicts": _described("Verdict", vault.Verdict),
            "entries": table(("Operation", "Inputs", "Outputs"), slot_entries),
            **{word.__name__: _word_fields(word) for word in vault.WORDS},
        },
    }
    return {docs / name: filled(docs / name, sections) for name, sections in pages.items()}
