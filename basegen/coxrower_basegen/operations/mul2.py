"""Two multiplications in one loop, where each fills the cycles that the other leaves idle."""

from collections.abc import Mapping

from coxrower_basegen.curves import Curve
from coxrower_basegen.language import Formula, Number
from coxrower_basegen.operations import mul
from coxrower_basegen.operations.job_fields import Fields, Request, id_of
from coxrower_basegen.operations.parts.ladder import Lane, multiply
from coxrower_basegen.operations.parts.points import (
    Projective,
    normalise_two,
)
from coxrower_basegen.operations.parts.setting import Setting
from coxrower_basegen.operations.record import (
    Operation,
    Routine,
)
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import normalise_keys, quote

_LONGEST_BLINDED_PAIR = 256  # bits; beyond it, binary memory holds only one blinded ladder


def _products(setting: Setting[Curve], lanes: list[Lane]) -> list[Projective]:
    """Blinded ladders take turns, unless two pipelines make a second loop worth its code."""
    is_worth_it = (
        setting.machine.pipelines > 1 and setting.curve.scalar_bits <= _LONGEST_BLINDED_PAIR
    )
    if is_worth_it or lanes[0].random is None:
        return multiply(setting, *lanes)
    # Copies, as the last inputs lie where the first ladder works.
    moved = [lane._replace(random=lane.random ^ 0) for lane in lanes if lane.random is not None]
    return [mul.product_of(setting, lane) for lane in moved]


def mul2(f: Formula, setting: Setting[Curve], *inputs: Number) -> None:
    curve, randoms = setting.curve, inputs[6:] or (None, None)
    lanes = [
        mul.checked_lane(f, curve, lane, k, x, y, randoms[lane])
        for lane, (k, x, y) in enumerate((inputs[0:3], inputs[3:6]))
    ]
    for lane, point in enumerate(normalise_two(curve, *_products(setting, lanes))):
        point.output(f, str(lane + 1), lane)


def _lane_fields(fields: Fields, job: object) -> Fields:
    if not isinstance(job, Mapping):
        raise InputError(f"each of jobs must be an object, not {quote(job)}")
    lane = normalise_keys(job, [name for name in mul.OPERATION.job_fields if name != "curve"])
    if not isinstance(op := lane.get("op", "mul"), str) or op.lower() != "mul":
        raise InputError("op must be mul in each of jobs")
    return fields.of(lane)


def _read(fields: Fields) -> Request:
    """A lane that cannot be sent runs on zeros, so that the other still gets its answer."""
    jobs = fields.raw("jobs")
    if not isinstance(jobs, list | tuple) or len(jobs) != 2:
        raise InputError("jobs must be a list of two mul inputs")
    inputs: list[int] = []
    settled: list[Mapping[str, str] | None] = []
    randomness = b""
    for job in jobs:
        try:
            lane = _lane_fields(fields, job)
            randomness += lane.randomness()
            request = mul.OPERATION.read(lane)
            inputs += request.inputs
            settled += request.settled
        except InputError as error:
            inputs += [0, 0, 0]
            settled.append({"status": "invalid_input", "message": str(error)})
    return Request("mul2", inputs, ["", ""], settled, randomness, list(map(id_of, jobs)))


OPERATION = Operation(
    "mul2",
    routines=(
        Routine(mul2, 3, inputs="k1 x1 y1 k2 x2 y2", outputs="x1 y1 x2 y2", blinded_number=4),
    ),
    fields="jobs",
    secrets="k1 k2",
    read=_read,
    write=mul.OPERATION.outputs,
    lanes=2,
)
