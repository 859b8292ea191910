"""What a loop or a subroutine says of itself."""

from dataclasses import dataclass, replace

from coxrower_basegen.language.arguments import expect


@dataclass(frozen=True)
class Label:
    """A loop's name, which is only for people to read, and the properties that tools ask for.
    Those hold for all that runs inside the loop."""

    name: str
    is_long: bool = False  # its cycles would crowd all others out of a sample of a job's cycles
    scans_secret: bool = False  # a secret's bits steer the swaps or the look-ups of each round
    converts_result: bool = False  # one that the secret determines, so no masking goes further

    def __post_init__(self) -> None:
        expect(self.name, str, "a label's name", "text")
        expect(self.is_long, bool, "is_long", "True or False")
        expect(self.scans_secret, bool, "scans_secret", "True or False")
        expect(self.converts_result, bool, "converts_result", "True or False")


def as_label(name: str | Label, usual: Label | None = None) -> Label:
    """A name alone keeps the properties that such a loop usually has."""
    expect(name, str | Label, "a loop's name", "text or a Label")
    return name if isinstance(name, Label) else replace(usual or Label(name), name=name)


def inside(outer: Label, inner: Label) -> Label:
    return Label(
        inner.name,
        outer.is_long or inner.is_long,
        outer.scans_secret or inner.scans_secret,
        outer.converts_result or inner.converts_result,
    )
