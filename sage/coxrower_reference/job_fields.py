"""Jobs and results as JSON values. The reference reads them without the product's parser."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Job = dict[str, Any]
Result = dict[str, Any]
RunAll = Callable[[Iterable[Job]], Iterator[Result]]  # in order, and perhaps several at a time
Progress = Callable[[int, int], None]  # jobs done, jobs in all


class Refusal(Exception):
    """Ends a reference computation with a status other than ok."""

    def __init__(self, status: str, message: str | None = None) -> None:
        super().__init__(message or status)
        self.result: Result = {"status": status} | ({"message": message} if message else {})


def invalid_input(field: str, problem: str) -> Refusal:
    return Refusal("invalid_input", f"{field} {problem}")


def as_natural(value: object, field: str) -> int:
    if isinstance(value, str):
        try:
            value = int(value, 16 if "x" in value.lower() else 10)
        except ValueError:
            raise invalid_input(field, "is not a number") from None
    if not isinstance(value, int) or isinstance(value, bool):
        raise invalid_input(field, "is missing or not a number")
    if value < 0:
        raise invalid_input(field, "is negative")
    return value


def natural(job: Job, field: str) -> int:
    return as_natural(job.get(field), field)


def scalar(job: Job, bits: int) -> int:
    """It may fill the bytes that so many bits take."""
    k = natural(job, "k")
    if k > longest_scalar(bits):
        raise invalid_input("k", f"has more than {byte_length(bits)} bytes")
    return k


def longest_scalar(bits: int) -> int:
    return (1 << 8 * byte_length(bits)) - 1


def byte_string(job: Job, field: str) -> bytes:
    try:
        return bytes.fromhex(job[field])
    except (KeyError, TypeError, ValueError):
        raise invalid_input(field, "is missing or not hex bytes") from None


def switch(job: Job, field: str) -> bool:
    if not isinstance(value := job.get(field, False), bool):
        raise invalid_input(field, "is neither true nor false")
    return value


def byte_length(bits: int) -> int:
    return (bits + 7) // 8


def make_job(op: str, **fields: object) -> Job:
    """A job in the spelling of a job file: numbers as 0x strings, bytes as plain hex."""
    return {"op": op} | {name: _spell(value) for name, value in fields.items()}


def _spell(value: object) -> object:
    if isinstance(value, bool):
        return value
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | tuple):
        return [_spell(item) for item in value]
    if hasattr(value, "__int__"):  # Sage's integers and field elements too
        return hex(int(value))
    return value


def make_mul2(first: Job, second: Job) -> Job:
    lanes = [
        {name: value for name, value in job.items() if name not in ("op", "random")}
        for job in (first, second)
    ]
    return {"op": "mul2", "jobs": lanes}
