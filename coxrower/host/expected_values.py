"""Files of a formula's expected values: one JSON object a line, read as a job file is."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from coxrower.host.job_files import json_lines
from coxrower_basegen.build.user_formula import UserFormula
from coxrower_basegen.machine.registers import OutcomeBit
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import normalise_keys, parse_number, quote

MAX_CASES = 100_000  # all are read first, so that a bad line does not end a long run

_LANES = "status", "second_status"
_STATUSES = "ok", *(bit.name.lower() for bit in OutcomeBit)


@dataclass(frozen=True)
class Case:
    line: int
    inputs: dict[str, int]
    statuses: tuple[str, ...]  # by lane
    outputs: dict[str, int]  # those that are checked


def _case(formula: UserFormula, line: int, document: Any) -> Case:
    def number(value: object, name: str) -> int:
        return parse_number(value, name, bits=bits)

    bits = max(each.bits for side in formula.ports.values() for each in side.values())

    if isinstance(document, InputError):
        raise document
    fields = normalise_keys(document, ("inputs", "outputs", *_LANES))
    inputs, outputs = fields.get("inputs", {}), fields.get("outputs", {})
    if not isinstance(inputs, Mapping) or not isinstance(outputs, Mapping):
        raise InputError("inputs and outputs must be JSON objects, with a number for each name")
    statuses = tuple(str(fields.get(lane, "ok")).strip().lower() for lane in _LANES)
    for lane, status in zip(_LANES, statuses, strict=True):
        if status not in _STATUSES:
            raise InputError(f"{lane} must be one of {', '.join(_STATUSES)}, not {quote(status)}")
    if not outputs and fields.keys().isdisjoint(_LANES):
        raise InputError("it expects nothing: give outputs or a status")
    outputs = dict(formula.coefficients(outputs, "outputs"))
    if unknown := [name for name in outputs if name not in formula.traced.outputs]:
        known = ", ".join(map(str, formula.traced.outputs))
        raise InputError(f"{formula.name} has no output {quote(unknown[0])}, only {known}")
    operands = dict(zip(formula.traced.inputs, formula.operands(inputs, number), strict=True))
    wanted = {name: number(value, f"the output {name}") for name, value in outputs.items()}
    return Case(line, operands, statuses, wanted)


def read_cases(formula: UserFormula, file: io.BufferedIOBase, name: str) -> list[Case]:
    cases = []
    for line, document in islice(json_lines(file), MAX_CASES + 1):
        try:
            cases.append(_case(formula, line, document))
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}") from None
    if not 0 < len(cases) <= MAX_CASES:
        raise InputError(f"{name} must hold from 1 to {MAX_CASES:,} cases")
    return cases
