"""Which operands a leakage test holds fixed, and which it draws."""

from collections.abc import Mapping, Sequence
from random import Random

from coxrower.custom import CustomFormula
from coxrower.measure.leakage import Experiment
from coxrower.measure.slot_jobs import sound_slot_jobs
from coxrower.measure.sound_jobs import sound_request
from coxrower_basegen.build import Build
from coxrower_basegen.curves import RsaSize, WeierstrassCurve
from coxrower_basegen.operations.catalogue import OPERATIONS
from coxrower_basegen.operations.parts.shares import Sharing, share_names
from coxrower_basegen.operations.record import Operation
from coxrower_basegen.support.errors import InputError

OPS = tuple(op.name for op in OPERATIONS.values() if op.secrets)


def _require_a_secret_loop(build: Build, entry: str) -> None:
    if not any(span.label.scans_secret for span in build.compiled.stretches(entry)):
        raise InputError(f"no loop of {entry} scans a secret: give one a Label(scans_secret=True)")


def usual_op(build: Build) -> str:
    """The first on a private key, or failing that on any secret."""
    ranked = sorted(OPS, key=lambda name: not OPERATIONS[name].has_key)
    return next((name for name in ranked if name in build.ops), build.ops[0])


def _operation(build: Build, op: str) -> Operation:
    if op not in (allowed := [name for name in OPS if name in build.ops]):
        choices = ", ".join(allowed) or "no operation, as none has a secret"
        raise InputError(f"a leakage test on this image takes {choices}, not {op!r}")
    return build.operations[op]


def _scalars(build: Build, operation: Operation) -> range:
    curve = build.curve
    if isinstance(curve, RsaSize):
        return range(1, 1 << curve.longest_prime)
    if operation.sharing is Sharing.XOR:
        return range(1 << 32 * build.operand_words)
    return range(1, (isinstance(curve, WeierstrassCurve) and curve.order) or 1 << curve.scalar_bits)


def _require_known(op: str, given: Mapping[str, int], known: Mapping[str, range]) -> None:
    for name, value in given.items():
        if name not in known:
            raise InputError(f"{op} has no input {name!r} to fix, only {', '.join(known)}")
        if value not in known[name]:
            raise InputError(f"the input {name} must be from 0 to {known[name].stop - 1:#x}")


def of_slot(
    build: Build,
    op: str,
    given: Mapping[str, int],
    seed: int,
    is_judged_whole: bool = True,
    routine: str | None = None,
) -> Experiment:
    """Each trace imports its key first. All other randomness is the vault's."""
    operation = _operation(build, op)
    plain = sound_request(build, op, seed, routine)
    [job] = sound_slot_jobs(build, op, seed, 1)
    entry, key = build.entries[operation.slot_twin_of(plain.entry)], operation.secrets.split()[0]
    own = dict(zip(build.entries[plain.entry].inputs, plain.inputs, strict=True))
    operands = {key: job.key} | {name: own.get(name, 0) for name in entry.inputs}
    _require_known(op, given, dict.fromkeys(operands, range(1 << 32 * build.operand_words)))
    if not is_judged_whole:
        _require_a_secret_loop(build, entry.name)
        if operation.nonces:
            raise InputError(
                f"the loops of {op} scan its nonce, which a slot does not let a test fix: "
                "leave out --secret-loops"
            )

    def arranged(values: Mapping[str, int]) -> list[int]:
        return [values[name] for name in entry.inputs]

    fixed, secrets = operands | dict(given), {key: _scalars(build, operation)}
    return Experiment(build, entry.name, fixed, secrets, {}, arranged, is_judged_whole, key)


def of_operation(
    build: Build,
    op: str,
    blinded: bool,
    given: Mapping[str, int],
    seed: int,
    is_judged_whole: bool = True,
    routine: str | None = None,
) -> Experiment:
    """The operands that are not secret are those of one random job. A second share is random in
    both classes, unless it is given. So is a nonce, whose point would show, where all is judged."""
    operation, curve = _operation(build, op), build.curve
    request = sound_request(build, op, seed, routine)
    plain = build.entries[request.entry]
    entry = build.entries[operation.twin_of(plain.name)] if blinded else plain
    words = plain.words_by_input(build.operand_words) | entry.words_by_input(build.operand_words)
    whole = {name: range(1 << 32 * count) for name, count in words.items()}
    secrets = dict.fromkeys(operation.secrets.split(), _scalars(build, operation))
    share_limit = operation.share_limit(curve, build.operand_words)
    shares = {name: share_names(name) for name in secrets if entry.is_masked}
    fresh = {name: secrets[name] for name in operation.nonces.split() if is_judged_whole}
    fresh |= {second: range(share_limit) for _, second in shares.values()}
    operands = dict(zip(plain.inputs, request.inputs, strict=True))
    _require_known(op, given, {name: whole[name] for name in operands | fresh})
    randoms = {name: values for name, values in fresh.items() if name not in given}
    randoms |= {name: whole[name] for name in operation.randoms if blinded}

    def arranged(values: Mapping[str, int]) -> list[int]:
        named = dict(values)
        for name, pair in shares.items():
            assert operation.sharing
            split = operation.sharing.split(values[name], values[pair[1]], share_limit)
            named.update(zip(pair, split, strict=True))
        return [named[name] for name in entry.inputs]

    if not is_judged_whole:
        _require_a_secret_loop(build, entry.name)
    fixed = operands | dict(given)
    return Experiment(build, entry.name, fixed, secrets, randoms, arranged, is_judged_whole)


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
    name = formula.own.name
    if not is_judged_whole:
        _require_a_secret_loop(formula.build, name)

    def arranged(values: Mapping[str, int]) -> list[int]:
        return [values[name] for name in ranges]

    return Experiment(
        formula.build, name, operands, next(drawn), next(drawn), arranged, is_judged_whole
    )
