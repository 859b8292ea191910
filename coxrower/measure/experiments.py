"""Which operands a leakage test holds fixed, and which it draws."""

from collections.abc import Mapping, Sequence
from random import Random

from coxrower.custom import CustomFormula
from coxrower.measure.leakage import Experiment
from coxrower.measure.sound_jobs import sound_jobs
from coxrower_basegen.build import Build
from coxrower_basegen.curves import WeierstrassCurve
from coxrower_basegen.operations.catalogue import ENTRY, OPERATIONS
from coxrower_basegen.support.errors import InputError

OPS = tuple(op.name for op in OPERATIONS.values() if op.is_blinded)

_SCALARS = ("k", "d", "k1", "k2", "key", "nonce_low", "nonce_high")


def of_operation(
    build: Build, op: str, blinded: bool, given: Mapping[str, int], seed: int
) -> Experiment:
    """Its scalars are the secrets. The other operands are those of one random job."""
    if op not in (allowed := [name for name in OPS if name in build.ops]):
        choices = ", ".join(allowed) or "no operation, as none has a secret"
        raise InputError(f"a leakage test on this image takes {choices}, not {op!r}")
    [(request, _)] = sound_jobs(build, op, seed, blinded, 1)
    entry, whole = ENTRY[request.entry], range(1 << 32 * build.operand_words)
    operands = dict(zip(entry.inputs, request.inputs, strict=True))
    randoms = {name: whole for name in operands if name.startswith("random")}
    for name, value in given.items():
        if name not in operands or name in randoms:
            known = ", ".join(each for each in operands if each not in randoms)
            raise InputError(f"{op} has no input {name!r} to fix, only {known}")
        if value not in whole:
            raise InputError(f"the input {name} must be from 0 to {whole.stop - 1:#x}")
    curve = build.curve
    limit = (isinstance(curve, WeierstrassCurve) and curve.order) or 1 << curve.scalar_bits
    secrets = {name: range(1, limit) for name in operands if name in _SCALARS}
    return Experiment(
        build, entry.name, operands | dict(given), secrets, randoms, len(entry.outputs)
    )


def of_formula(
    formula: CustomFormula,
    secrets: Sequence[str],
    randoms: Sequence[str],
    given: Mapping[str, int],
    seed: int,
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
    return Experiment(
        formula.build, name, operands, next(drawn), next(drawn), outputs, is_judged_whole=True
    )
