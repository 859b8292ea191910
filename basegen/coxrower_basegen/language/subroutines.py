"""Functions whose microcode stands in the image once."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec, cast
from weakref import WeakValueDictionary

from coxrower_basegen.language.arguments import describe, expect
from coxrower_basegen.language.blame import ArgumentError, FormulaError
from coxrower_basegen.language.graph import (
    Body,
    Node,
    Op,
    Value,
    reachable,
    results_of,
    structure,
)
from coxrower_basegen.language.labels import Label
from coxrower_basegen.language.runs import is_interpreting
from coxrower_basegen.language.states import State, leaves, rebuilt, values

Arguments = ParamSpec("Arguments")


def subroutine(
    function: Callable[Arguments, State], label: Label | None = None
) -> Callable[Arguments, State]:
    """Keeps one copy of a function's microcode for all the calls that make the same graph.

    The function runs at every call, since Python cannot tell what else it depends on.
    A call costs a few dozen cycles, and nothing else overlaps with it.
    """
    if not callable(function):
        raise ArgumentError(f"a subroutine must be a function, not {describe(function)}")
    name = getattr(function, "__name__", "subroutine").strip("_")
    expect(label, Label | None, "a subroutine's label", "a Label")
    bodies: WeakValueDictionary[Hashable, Body] = WeakValueDictionary()

    def run(arguments: tuple[object, ...], given: list[object]) -> tuple[State, tuple[Value, ...]]:
        returned = cast(Callable[..., State], function)(*rebuilt(arguments, given))
        return returned, values(returned, "a subroutine's result")

    @wraps(function)
    def caller(*arguments: Arguments.args, **named: Arguments.kwargs) -> State:
        if named:
            raise ArgumentError("a subroutine takes its arguments by position")
        if is_interpreting():
            return rebuilt(*run(arguments, list(leaves(arguments))))

        body = Body(label or Label(name))
        given = [
            leaf.another(Op.PARAMETER, body=body) if isinstance(leaf, Value) else leaf
            for leaf in leaves(arguments)
        ]
        returned, results = run(arguments, given)
        body.parameters, body.results = tuple(v for v in given if isinstance(v, Value)), results
        foreign = any(result.scopes - {body} for result in results)
        if foreign or any(node.op is Op.INPUT for node in reachable(results)):
            raise FormulaError(f"{name} uses a value that is not among its arguments")

        passed = tuple(leaf for leaf in leaves(arguments) if isinstance(leaf, Value))
        call = Node(Op.CALL, passed, body=bodies.setdefault(structure(body), body))
        return rebuilt(returned, results_of(call, results))

    return caller
