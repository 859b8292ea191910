"""What NIST's two formats share: fields in hex under the same names, and many curves in a file."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from coxrower_basegen.curves import AnyCurve
from coxrower_basegen.curves.hashes import digest, hash_name
from coxrower_basegen.curves.standard import find_entry
from coxrower_basegen.curves.unsupported import why_unsupported
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import parse_bytes, parse_number
from coxrower_reference.expected import REFERENCES
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.record import has_signatures
from coxrower_reference.vectors.cases import VectorCase, VectorFile, VectorSet

Test = tuple[Job, Result]  # a job, and the outputs of a core that accepts it


@dataclass(frozen=True)
class Fields:
    """Those of one case, under their names in lower case."""

    values: Mapping[str, Any]

    def get(self, name: str) -> Any:
        return self.values.get(name.lower())

    def raw(self, name: str) -> Any:
        if (value := self.get(name)) is None:
            raise InputError(f"field {name!r} is missing")
        return value

    def data(self, name: str) -> bytes:
        return parse_bytes(self.raw(name), name)

    def number(self, name: str) -> int:
        if not isinstance(self.raw(name), str):
            raise InputError(f"{name} must be a string of hex digits")
        if (number := parse_number(self.raw(name), name, always_hex=True)) < 0:
            raise InputError(f"{name} is negative")
        return number

    def hashed(self, message: str, hash_field: str) -> bytes:
        return digest(hash_name(self.raw(hash_field), hash_field), self.data(message))

    def element(self, curve: AnyCurve, name: str) -> bytes:
        """However it was padded. One that is too long goes as all ones."""
        return min(self.number(name), (1 << 8 * curve.field_bytes) - 1).to_bytes(curve.field_bytes)

    def public_key(self, curve: AnyCurve, x: str, y: str) -> bytes:
        return b"\4" + self.element(curve, x) + self.element(curve, y)

    def outputs(self, **names: str) -> Result:
        return {output: hex(self.number(name)) for output, name in names.items()}


def key_pair(fields: Fields, _: AnyCurve) -> Test:
    return make_job("keygen", d=fields.number("d")), fields.outputs(x="Qx", y="Qy")


def key_validation(fields: Fields, curve: AnyCurve) -> Test:
    job = make_job("check_key", public=fields.public_key(curve, "Qx", "Qy"))
    return job, fields.outputs(x="Qx", y="Qy")


def signing(fields: Fields, hashed: bytes, **nonce: object) -> Test:
    job = make_job("ecdsa_sign", d=fields.number("d"), digest=hashed, **nonce)
    return job, fields.outputs(r="R", s="S")


def verification(fields: Fields, hashed: bytes) -> Test:
    x, y, r, s = map(fields.number, ("Qx", "Qy", "R", "S"))
    return make_job("ecdsa_verify", x=x, y=y, digest=hashed, r=r, s=s), {"valid": True}


def agreement(fields: Fields, curve: AnyCurve, d: str, peer: str) -> Job:
    """SP 800-56A's primitive, which always has the cofactor."""
    public = fields.public_key(curve, f"{peer}X", f"{peer}Y")
    return make_job("ecdh", d=fields.number(d), public=public, cofactor=True)


def why_left_out(curve_name: str, op: str) -> str | None:
    entry = find_entry(curve_name)
    if entry and entry.form == "binary" and REFERENCES[op].needs is has_signatures:
        return "ECDSA on a binary curve needs arithmetic modulo the order, which its core lacks"
    return None if entry else why_unsupported(curve_name)


class Collector:
    """Sorts a file's cases by the image that runs them, and counts those that cannot run."""

    def __init__(self) -> None:
        self._cases = defaultdict[tuple[AnyCurve, str], list[VectorCase]](list)
        self.left_out = Counter[str]()

    def add(self, curve: AnyCurve, case: VectorCase) -> None:
        assert case.job
        self._cases[curve, case.job["op"]].append(case)

    def file(self) -> VectorFile:
        if not self._cases:
            reasons = "; ".join(self.left_out)
            raise InputError(
                f"none of its cases can run: {reasons}" if reasons else "it holds no test cases"
            )
        sets = (VectorSet(*subject, tuple(cases)) for subject, cases in self._cases.items())
        return VectorFile(tuple(sets), self.left_out)
