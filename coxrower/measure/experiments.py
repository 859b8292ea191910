"""Which operands a leakage test holds fixed, and which it draws."""

from collections.abc import Mapping, Sequence
from random import Random

from coxrower.custom import CustomFormula
from coxrower.measure.leakage import Experiment
from coxrower.measure.sound_jobs import sound_jobs
from coxrower_basegen.build import Build
from coxrower_basegen.curves import WeierstrassCurve
from coxrower_basegen.operations.catalogue import OPERATIONS
from coxrower_basegen.support.errors import InputError

OPS = tuple(op.name for op in OPERATIONS.values() if op.secrets)


def of_operation(
    build: Build, op: str, blinded: bool, given: Mapping[str, int], seed: int
) -> Experiment:
    """The operands that are not secret are those of one random job."""
    if op not in (allowed := [name for name in OPS if name in build.ops]):
        choices = ", ".join(allowed) or "no operation, as none has a secret"
        raise InputError(f"a leakage test on this image takes {choices}, not {op!r}")
    [(request, _)] = sound_jobs(build, op, seed, blinded, 1)
    operation, entry = build.operations[op], build.entries[request.entry]
    whole = range(1 << 32 * build.operand_words)
    operands = dict(zip(entry.inputs, request.inputs, strict=True))
    randoms = dict.fromkeys(operation.randoms, whole) if entry.is_blinded else {}
    for name, value in given.items():
        if name not in operands or name in randoms:
            known = ", ".join(each for each in operands if each not in randoms)
            raise InputError(f"{op} has no input {name!r} to fix, only {known}")
        if value not in whole:
            raise InputError(f"the input {name} must be from 0 to {whole.stop - 1:#x}")
    curve = build.curve
    limit = (isinstance(curve, WeierstrassCurve) and curve.order) or 1 << curve.scalar_bits
    secrets = dict.fromkeys(operation.secrets.split(), range(1, limit))
    return Experiment(
        build, entry.name, operands | dict(given), secrets, randoms, len(entry.outputs)
    )


def of_formula(
    formula: CustomFormula,
    secrets: Sequence[str],
    randoms: Sequence[str],
    given: Mapping[str, int],
    seed: int,
    is_judged_whole: bool = True,
) -> Experiment:
    ranges = {name: range(port.limit) for name, port in formula.traced.inputs.items()}
    if not secrets:
        raise InputError(f"name the secret with --secret: one of {', '.join(map(str, ranges))}")
    formula.own.numbers(dict.fromkeys([*secrets, *randoms], 0) | dict(given))
    if clash := next((name for name in randoms if name in secrets or name in given), None):
        raise InputError(f"the input {clash} is random, and so can be neither secret nor fixed")
    rng = Random(f"operands {seed}")
    operands = {name: rng.randrange(values.stop) for name, values in ranges.items()} | dict(given)
    drawn = ({name: ranges[name] for name in names} for names in (secrets, randoms))
    name, outputs = formula.own.name, len(formula.traced.outputs)
    spans = formula.build.compiled.stretches(name)
    if not (is_judged_whole or any(span.label.scans_secret for span in spans)):
        raise InputError(f"no loop of {name} scans a secret: give one a Label(scans_secret=True)")
    return Experiment(
        formula.build, name, operands, next(drawn), next(drawn), outputs, is_judged_whole
    )
