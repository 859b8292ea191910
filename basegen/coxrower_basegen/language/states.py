"""States: a value, or tuples, lists and dataclasses of values, nested at will."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

from coxrower_basegen.language.arguments import describe
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.graph import Value

State = TypeVar("State")


def _members(tree: object) -> dict[str, Any]:
    if not is_dataclass(tree) or isinstance(tree, type):
        return {}
    return {part.name: getattr(tree, part.name) for part in fields(tree)}


def _varying(tree: object) -> dict[str, Any]:
    """The fields of a dataclass that hold values. Its others are settings, which only travel."""
    return {
        name: member
        for name, member in _members(tree).items()
        if any(isinstance(leaf, Value) for leaf in leaves(member))
    }


def _branches(tree: object) -> Iterable[Any] | None:
    return tree if isinstance(tree, tuple | list) else _varying(tree).values() or None


def leaves(tree: object, whole: type = Value) -> Iterator[Any]:
    """What is of the class `whole` is not taken apart."""
    if (branches := None if isinstance(tree, whole) else _branches(tree)) is None:
        yield tree
    for branch in branches or ():
        yield from leaves(branch, whole)


def rebuilt(tree: State, new_leaves: Iterable[object], whole: type = Value) -> State:
    """The same nesting around other leaves."""
    supply = iter(new_leaves)

    def like(part: Any) -> Any:
        if isinstance(part, tuple | list):
            branches = [like(branch) for branch in part]
            if isinstance(part, list):
                return branches
            return part._make(branches) if hasattr(part, "_make") else tuple(branches)
        if isinstance(part, whole) or not (varying := _varying(part)):
            return next(supply)
        twin = copy.copy(part)  # its __post_init__ has run, and would add to the graph again
        for name, member in varying.items():
            object.__setattr__(twin, name, like(member))
        return twin

    return cast(State, like(tree))


def _settings(tree: object) -> Iterator[tuple[str, Any]]:
    if varying := _varying(tree):
        yield from (each for each in _members(tree).items() if each[0] not in varying)
    for branch in _branches(tree) or ():
        yield from _settings(branch)


def _classes(tree: object, within: type | None = None) -> Iterator[type | None]:
    """For each value, the innermost dataclass that holds it."""
    within = type(tree) if _varying(tree) else within
    if (branches := _branches(tree)) is None:
        yield within
    for branch in branches or ():
        yield from _classes(branch, within)


def require_same_settings(first: object, second: object) -> None:
    """Only values change on the core, so another class or another setting would be lost."""
    for mine, theirs in zip(_classes(first), _classes(second), strict=False):
        if mine and theirs and mine is not theirs:
            raise FormulaError(
                f"one state has a {mine.__name__} where the other has a {theirs.__name__}"
            )
    for one, other in zip(_settings(first), _settings(second), strict=False):
        if one != other:
            raise FormulaError(
                f"the attribute {one[0]} differs between two states, but holds no value of the "
                "formula. To let it change, wrap it in field() or Number.constant()"
            )


def values(tree: object, what: str) -> tuple[Value, ...]:
    for leaf in leaves(tree):
        if not isinstance(leaf, Value):
            raise ArgumentError(
                f"{what} holds {describe(leaf)}: a state is made of tuples, lists and dataclasses, "
                "and an integer must be wrapped in field() or Number.constant()"
            )
    return tuple(leaves(tree))
