"""NIST's CAVP files for ECDSA: KeyPair, PKV, SigGen and SigVer. One file holds many curves."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from coxrower_basegen.curves import AnyCurve
from coxrower_basegen.curves.standard import find_entry
from coxrower_basegen.curves.unsupported import why_unsupported
from coxrower_basegen.errors import InputError
from coxrower_basegen.parsing import parse_bytes, parse_number, quote
from coxrower_reference.job_fields import Job, Result, make_job
from coxrower_reference.vectors.cases import (
    HASHES,
    VectorCase,
    VectorFile,
    VectorSet,
    curve_entry,
    located,
)

_MAX_LINES = 200_000
_FIRST_HASH = "SHA-1"  # FIPS 186-2 had no other, and its files name none
_KEY_METHOD = re.compile(r"B\.4\.\d")  # a heading that names the standard's section


@dataclass(frozen=True)
class _Record:
    line: int
    curve: str
    hash: str
    fields: dict[str, str] = field(default_factory=dict)

    def number(self, name: str) -> int:
        number = parse_number(self.fields[name.lower()], name, always_hex=True)
        if number < 0:
            raise InputError(f"{name} is negative")
        return number

    @property
    def digest(self) -> bytes:
        if self.hash not in HASHES:
            raise InputError(f"the hash {quote(self.hash)} is not one of {', '.join(HASHES)}")
        return HASHES[self.hash](parse_bytes(self.fields["msg"], "Msg"))

    @property
    def verdict(self) -> str:
        """The files of keys and signatures that were generated hold only good ones."""
        result = self.fields.get("result", "P")
        if not re.match(r"[PF]\b", result, re.IGNORECASE):
            raise InputError(f"Result must begin with P or F, not {quote(result)}")
        return "valid" if result[0] in "Pp" else "invalid"


def _records(lines: list[str]) -> Iterator[_Record]:
    """A case ends where one of its names comes again, so that blank lines do not matter."""
    record = _Record(0, "", "")
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.partition("="))
        if heading := re.fullmatch(r"\[([^,]*),?(.*)\]", line):
            curve, hash_name = (part.strip() for part in heading.groups())
            if not _KEY_METHOD.match(curve):
                record = _Record(0, curve, hash_name.upper() or _FIRST_HASH)
        elif not equals or not record.curve:
            raise InputError(
                f"line {number}: {quote(line)} is neither Wycheproof's JSON, nor a CAVP file's "
                "[curve] or a `name = value` below it"
            )
        elif name.lower() != "n":  # the count of the cases that follow
            if not record.line or name.lower() in record.fields:
                record = _Record(number, record.curve, record.hash)
                yield record
            record.fields[name.lower()] = value


def _key_pair(record: _Record, curve: AnyCurve) -> tuple[Job, Result]:
    job = make_job("keygen", d=record.number("d"))
    return job, {"x": hex(record.number("Qx")), "y": hex(record.number("Qy"))}


def _key_validation(record: _Record, curve: AnyCurve) -> tuple[Job, Result]:
    """A coordinate that is too long goes as all ones."""
    size = curve.field_bytes
    x, y = (min(record.number(name), 256**size - 1) for name in ("Qx", "Qy"))
    public = b"\4" + x.to_bytes(size) + y.to_bytes(size)
    return make_job("check_key", public=public), {"x": hex(x), "y": hex(y)}


def _signing(record: _Record, curve: AnyCurve) -> tuple[Job, Result]:
    job = make_job("ecdsa_sign", d=record.number("d"), k=record.number("k"), digest=record.digest)
    return job, {"r": hex(record.number("R")), "s": hex(record.number("S"))}


def _verification(record: _Record, curve: AnyCurve) -> tuple[Job, Result]:
    x, y, r, s = map(record.number, ("Qx", "Qy", "R", "S"))
    return make_job("ecdsa_verify", x=x, y=y, digest=record.digest, r=r, s=s), {"valid": True}


_TESTS: dict[str, tuple[str, Callable[[_Record, AnyCurve], tuple[Job, Result]]]] = {
    "d qx qy": ("keygen", _key_pair),
    "qx qy result": ("check_key", _key_validation),
    "msg d qx qy k r s": ("ecdsa_sign", _signing),
    "msg d qx qy r s": ("ecdsa_verify", _verification),
    "msg qx qy r s": ("ecdsa_verify", _verification),
    "msg qx qy r s result": ("ecdsa_verify", _verification),
}


def _common_names(records: list[_Record]) -> str:
    """A case that has lost its Result must not pass for one of another test."""
    if not records:
        raise InputError("it holds no test cases")
    usual = " ".join(records[0].fields)
    if usual not in _TESTS:
        raise InputError(
            f"line {records[0].line}: the fields {quote(usual)} are not those of ECDSA's "
            "KeyPair, PKV, SigGen or SigVer"
        )
    for record in records:
        if (names := " ".join(record.fields)) != usual:
            raise InputError(
                f"line {record.line}: the fields are {quote(names)}, "
                f"but the first case has {usual!r}"
            )
    return usual


def _why_left_out(name: str, op: str) -> str | None:
    entry = find_entry(name)
    if entry and entry.form == "binary" and op.startswith("ecdsa"):
        return "ECDSA on a binary curve needs arithmetic modulo the order, which its core lacks"
    return why_unsupported(name)


def read_cavp(text: str) -> VectorFile:
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"too many lines for a CAVP file: the limit is {_MAX_LINES:,}")
    records = list(_records(text.split("\n")))
    op, read = _TESTS[_common_names(records)]
    cases, unsupported = defaultdict[AnyCurve, list[VectorCase]](list), Counter[str]()
    for tc_id, record in enumerate(records, 1):
        if reason := _why_left_out(record.curve, op):
            unsupported[reason] += 1
            continue
        with located(f"the case at line {record.line}"):
            curve = curve_entry(record.curve, op).curve
            comment = f"{record.curve}, line {record.line}"
            kind = record.fields.get("result", ""), record.hash
            case = VectorCase(tc_id, comment, kind, record.verdict, *read(record, curve))
        cases[curve].append(case)
    if not cases:
        raise InputError(f"none of its cases can run: {'; '.join(unsupported)}")
    sets = (VectorSet(curve, op, tuple(own)) for curve, own in cases.items())
    return VectorFile(tuple(sets), unsupported)
