"""The core's reply, as the JSON object that answers a job."""

from typing import Any

from coxrower.host.driver import Reply
from coxrower_basegen.build import Build
from coxrower_basegen.operations.job_fields import Request

Result = dict[str, Any]


def refusal(message: str) -> Result:
    """For a job that never reached the core."""
    return {"status": "invalid_input", "message": message, "cycles": 0}


def write_result(build: Build, request: Request, reply: Reply) -> Result:
    member = build.members[request.curve]
    operation = member.operations[member.entries[request.entry].op]
    return operation.result(member.curve, request, reply)


def timeless_result(build: Build, request: Request, reply: Reply) -> Result:
    result = write_result(build, request, reply)
    del result["cycles"]
    return result
