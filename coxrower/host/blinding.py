"""Turns a request into its blinded or masked twin."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from coxrower_basegen.build import Build
from coxrower_basegen.operations.job_fields import Request

_SEED_BYTES = 64
_SPARE_BYTES = 16  # in a draw, so that its remainder is uniform


def _draws(seed: bytes, size: int) -> Iterator[int]:
    for index in count():
        yield int.from_bytes(hashlib.shake_256(index.to_bytes(4) + seed).digest(size))


def blinded(build: Build, request: Request, seed: bytes) -> Request:
    """Any number of random bytes is stretched, or shrunk, to a share of each secret, an operand for
    each lane, and the seed of the job that follows."""
    plain = build.entries[request.entry]
    operation, size = build.operations[plain.op], 4 * build.operand_words
    draws = _draws(seed, max(size + _SPARE_BYTES, _SEED_BYTES))
    limit, inputs = operation.share_limit(build.curve, build.operand_words), list[int]()
    for name, value in zip(plain.inputs, request.inputs, strict=True):
        if operation.sharing and name in operation.secrets.split():
            inputs += operation.sharing.split(value, next(draws) % limit, limit)
        else:
            inputs.append(value)
    inputs += [next(draws) % (1 << 8 * size) for _ in operation.randoms]
    next_seed = (next(draws) % (1 << 8 * _SEED_BYTES)).to_bytes(_SEED_BYTES)

    def following(status: str, outputs: Sequence[int]) -> Request | None:
        after = request.following(status, outputs)
        return after and blinded(build, after, next_seed)

    return replace(request, entry=operation.twin_of(plain.name), inputs=inputs, following=following)
