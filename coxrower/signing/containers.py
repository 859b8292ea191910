"""The keys and certificates in a PEM or DER file. The content decides, and never the extension."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import BinaryIO

from coxrower.signing import der
from coxrower.signing.der import BITS, IDENTIFIER, INTEGER, OCTETS, SEQUENCE
from coxrower_basegen.curves.ecparam import is_der
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import MAX_FILE_BYTES, quote

MAX_ITEMS, MAX_ITEM_BYTES = 1000, 64 << 10

# The look-ahead is the first branch: before 3.11.5, `*+` kept what a failed last branch had read.
_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]++)-----((?:-(?!----)|[^-]++)*+)(-----END \1-----)?")
_KNOWN_LABEL = re.compile(
    r"((RSA|RSA-PSS|EC|SM2|DSA|ENCRYPTED) )?(PUBLIC|PRIVATE) KEY|((X509|TRUSTED) )?CERTIFICATE"
)
_SSH = re.compile(r"BEGIN (OPENSSH|SSH2)|^(ssh-|ecdsa-sha2-)", re.MULTILINE)
_PKCS7 = "it is a PKCS #7 bundle: openssl pkcs7 -print_certs gives its certificates"
_PKCS12 = "it is a PKCS #12 archive: openssl pkcs12 gives its key and certificates"


class Form(Enum):
    CERTIFICATE = auto()
    PUBLIC_KEY_INFO = auto()
    RSA_PUBLIC = auto()
    RSA_PRIVATE = auto()
    EC_PRIVATE = auto()
    PKCS8 = auto()
    ENCRYPTED_PKCS8 = auto()
    ENCRYPTED_PEM = auto()  # OpenSSL's traditional kind

    @property
    def is_private(self) -> bool:
        return self not in (Form.CERTIFICATE, Form.PUBLIC_KEY_INFO, Form.RSA_PUBLIC)


@dataclass(frozen=True)
class Item:
    form: Form
    data: bytes = field(repr=False)  # DER, or the whole block of an encrypted PEM


# By the tags of the first fields, and of all where the form has few.
_FORMS = {
    (SEQUENCE, SEQUENCE, BITS): Form.CERTIFICATE,
    (SEQUENCE, BITS): Form.PUBLIC_KEY_INFO,
    (INTEGER, INTEGER): Form.RSA_PUBLIC,
    (SEQUENCE, OCTETS): Form.ENCRYPTED_PKCS8,
}
_OPEN_ENDED_FORMS = {
    (INTEGER,) * 9: Form.RSA_PRIVATE,
    (INTEGER, OCTETS): Form.EC_PRIVATE,
    (INTEGER, SEQUENCE, OCTETS): Form.PKCS8,
}
_OTHER_FORMS = {
    (INTEGER,) * 6: "it is a DSA key, and only RSA, ECDSA and EdDSA are supported",
    (INTEGER, SEQUENCE): _PKCS12,
    (INTEGER, SEQUENCE, SEQUENCE): _PKCS12,
    (IDENTIFIER, 0xA0): _PKCS7,
}


def read_small(file: BinaryIO) -> bytes:
    if len(data := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES >> 20} MiB")
    return data


def as_text(data: bytes) -> str:
    """All that counts is ASCII. What stands around it may be in any encoding."""
    return data.decode(json.detect_encoding(data), "replace")


def items_in(data: bytes) -> list[Item]:
    """At least one. Others, such as the parameters before an EC key, are passed over."""
    with der.parsing():
        found = _in_der(data) if is_der(data) else _in_pem(as_text(data))
        items = list(islice(found, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise InputError(f"too many keys and certificates: the limit is {MAX_ITEMS:,}")
    if not items:
        raise InputError(_why_none(as_text(data)))
    return list(dict.fromkeys(items))


def _in_der(data: bytes) -> Iterator[Item]:
    for element in islice(der.elements(data, ends_file=True), MAX_ITEMS + 1):
        if item := item_of(element):
            yield item


def _in_pem(text: str) -> Iterator[Item]:
    for block in _BLOCK.finditer(text):
        label, body, end = block.groups()
        if not end:
            raise InputError(f"the PEM block {quote(label)} is cut short: it has no END line")
        if not _KNOWN_LABEL.fullmatch(label):
            continue
        if "4,ENCRYPTED" in body:
            lines = f"-----BEGIN {label}-----", *body.replace(": ", ":").split(), end
            yield Item(Form.ENCRYPTED_PEM, "\n".join(lines).encode())
            continue
        with der.parsing(f"the PEM block {quote(label)} is not valid base64"):
            encoded = base64.b64decode("".join(body.split()), validate=True)
        # A trusted certificate is followed by OpenSSL's notes on it.
        if not (item := item_of(next(der.elements(encoded), b""))):
            raise InputError(f"the PEM block {quote(label)} holds no key and no certificate")
        yield item


def item_of(element: bytes) -> Item | None:
    if len(element) > MAX_ITEM_BYTES:
        limit = f"the limit is {MAX_ITEM_BYTES >> 10} KiB"
        raise InputError(f"too large for a key or a certificate: {limit}")
    if not element or element[0] != SEQUENCE:
        return None
    tags = tuple(each[0] for each in der.fields(element))
    if tags in _OTHER_FORMS:
        raise InputError(_OTHER_FORMS[tags])
    longer = (form for start, form in _OPEN_ENDED_FORMS.items() if tags[: len(start)] == start)
    form = _FORMS.get(tags) or next(longer, None)
    return Item(form, element) if form else None


def _why_none(text: str) -> str:
    if not text.strip():
        return "the file is empty"
    if _SSH.search(text):
        return "it is a key in SSH's own format, and only PEM and DER as OpenSSL's are read"
    if block := _BLOCK.search(text):
        other = f"it holds {quote(block[1])}, but no key and no certificate"
        return _PKCS7 if block[1] == "PKCS7" else other
    return "it holds no key and no certificate, as DER or as PEM with its BEGIN line"
