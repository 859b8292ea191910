"""The catalogue of standard curves. Its parameters are in catalogue.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from importlib import resources
from typing import Any

from coxrower_basegen.curves.field_forms import BINARY_KEYS, read_binary_field
from coxrower_basegen.curves.model import (
    AnyCurve,
    BinaryCurve,
    Curve,
    EdwardsCurve,
    KummerSurface,
    MontgomeryCurve,
    WeierstrassCurve,
)
from coxrower_basegen.curves.names import match_key


@dataclass(frozen=True)
class CatalogueEntry:
    """A standard curve, which is built and checked on first use. `aliases` omits `name`."""

    name: str
    aliases: tuple[str, ...]
    oid: str | None
    form: str
    parameters: Mapping[str, Any] = field(repr=False, compare=False)
    keeps_file_name: bool = False

    @cached_property
    def curve(self) -> AnyCurve:
        if self.form == "montgomery":
            return MontgomeryCurve(name=self.name, **self.parameters)
        if self.form == "edwards":
            return EdwardsCurve(name=self.name, **self.parameters)
        if self.form == "binary":
            numbers = {k: v for k, v in self.parameters.items() if k not in BINARY_KEYS}
            field = read_binary_field(*map(self.parameters.get, BINARY_KEYS))
            return BinaryCurve(field, name=self.name, **numbers)
        if self.form == "kummer":
            return _kummer_surface(self.name, self.parameters)
        return Curve(name=self.name, **self.parameters)


def _kummer_surface(name: str, parameters: Mapping[str, Any]) -> KummerSurface:
    fields = dict(parameters)
    p = fields["p"]
    for key in ("identity", "dual", "point"):
        fields[key] = tuple(fields[key])
    for key in ("E", "F", "G", "K"):
        ratio = Fraction(fields[key])
        fields[key] = ratio.numerator * pow(ratio.denominator, -1, p) % p
    return KummerSurface(name=name, **fields)


@cache
def catalogue() -> tuple[CatalogueEntry, ...]:
    text = resources.files("coxrower_basegen.curves").joinpath("catalogue.toml").read_text("utf-8")
    return tuple(
        CatalogueEntry(
            name,
            aliases=tuple(table.pop("aliases", ())),
            oid=table.pop("oid", None),
            keeps_file_name=table.pop("keeps_file_name", False),
            form=form,
            parameters=table,
        )
        for form, tables in tomllib.loads(text).items()
        for name, table in tables.items()
    )


def find_entry(name: str) -> CatalogueEntry | None:
    """The entry with this name, alias or dotted object identifier."""
    key = match_key(name)
    for entry in catalogue():
        if key == entry.oid or key in map(match_key, (entry.name, *entry.aliases)):
            return entry
    return None


def identify(curve: WeierstrassCurve) -> CatalogueEntry | None:
    """The entry with the same parameters, whatever the curve's name."""
    alike = (e for e in catalogue() if all(e.parameters.get(k) == getattr(curve, k) for k in "ab"))
    return next((e for e in alike if e.curve == replace(curve, name=e.name)), None)
