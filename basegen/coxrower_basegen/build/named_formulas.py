"""From what a user gives as `formula` to functions, each under its operation's name."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import isfunction, signature
from pathlib import Path
from typing import Any

from coxrower_basegen.build.user_files import UserFile
from coxrower_basegen.language.arguments import expect, expect_function, takes
from coxrower_basegen.language.formula import Formula
from coxrower_basegen.machine.entries import ASSIGNED_NUMBERS, FORMULA, name_checksum
from coxrower_basegen.operations.catalogue import RESERVED_NAMES
from coxrower_basegen.support.errors import InputError
from coxrower_basegen.support.parsing import quote

Function = Callable[[Formula, Any], object]
Source = Function | str | os.PathLike[str]
FormulaLike = Source | Sequence[Source] | Mapping[str, Source]
_Named = list[tuple[str, Function]]

_PARAMETERS = "f, curve"
_LONGEST_NAME = 64
_NAME = re.compile(f"[A-Za-z][A-Za-z0-9_]{{0,{_LONGEST_NAME - 1}}}")


def file_and_name(spec: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """FILE:NAME picks one formula, unless a file is called that."""
    file, _, name = os.fspath(spec).rpartition(":")
    is_picked = not os.path.exists(spec) and name.isidentifier() and file  # noqa: PTH110
    return (Path(file), name) if is_picked else (Path(spec), None)


def _looks_like_formula(value: object) -> bool:
    if not isfunction(value) or not takes(value, _PARAMETERS):
        return False
    return list(signature(value).parameters)[:2] in (["f", "curve"], ["f", "_curve"], ["f", "_"])


def _of_file(spec: str | os.PathLike[str]) -> _Named:
    """Where a file defines `formula`, its other functions are that one's helpers."""
    path, picked = file_and_name(spec)
    file = UserFile(path)
    if picked or FORMULA.name in file.names:
        names = [picked or FORMULA.name]
    else:
        names = [name for name, value in file.own_names.items() if _looks_like_formula(value)]
    return [(name, file.function(name, _PARAMETERS)) for name in names or [FORMULA.name]]


def _of_source(source: Any) -> _Named:
    if isinstance(source, str | os.PathLike):
        return _of_file(source)
    expect_function(source, "a formula", _PARAMETERS)
    return [(getattr(source, "__name__", ""), source)]


def _of_list(sources: Sequence[Source]) -> Iterator[tuple[str, Function]]:
    """If several files define `formula`, each of those takes its file's name."""
    found = [(source, *pair) for source in sources for pair in _of_source(source)]
    is_shared = Counter(name for _, name, _ in found)[FORMULA.name] > 1
    for source, name, function in found:
        if is_shared and name == FORMULA.name and not callable(source):
            name = re.sub("[-. ]", "_", file_and_name(source)[0].stem)
        yield name, function


def _of_dictionary(sources: Mapping[str, Source]) -> Iterator[tuple[str, Function]]:
    for name, source in sources.items():
        expect(name, str, "a formula's name", "text")
        if len(found := _of_source(source)) > 1:
            names = ", ".join(each for each, _ in found)
            raise InputError(f"{source} defines {names}: pick {quote(name)} with FILE:NAME")
        yield name, found[0][1]


def _require_distinct(names: Sequence[str]) -> None:
    """Jobs and C macros ignore a name's case, and the C driver knows only its checksum."""
    spellings: dict[str, str] = {}
    checksums = {name_checksum(name): name for name in RESERVED_NAMES}
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"a formula's name is a letter and up to {_LONGEST_NAME - 1} more letters, digits "
                f"and underscores, not {quote(name)}: rename it, or name it in a dictionary"
            )
        if name.lower() in RESERVED_NAMES:
            raise InputError(f"a formula cannot be called {name}, as a built-in operation is")
        if name.lower() == FORMULA.name != name:
            raise InputError(f"a formula cannot be called {name}: spell it {FORMULA.name}")
        if earlier := spellings.get(name.lower()):
            raise InputError(f"two formulas are called {earlier}: each needs a name of its own")
        if (twin := checksums.setdefault(name_checksum(name), name)) != name:
            raise InputError(f"the names {twin} and {name} have the same CRC-32: change {name}")
        spellings[name.lower()] = name


def _require_count(count: int) -> None:
    if not 1 <= count <= len(ASSIGNED_NUMBERS):
        raise InputError(f"an image takes from 1 to {len(ASSIGNED_NUMBERS)} formulas, not {count}")


def named_formulas(given: FormulaLike) -> dict[str, Function]:
    """A function that comes alone is `formula`, whatever Python calls it."""
    if isinstance(given, Mapping | list | tuple):
        _require_count(len(given))
        named = list(_of_dictionary(given) if isinstance(given, Mapping) else _of_list(given))
    else:
        named = [(FORMULA.name if callable(given) else n, f) for n, f in _of_source(given)]
    _require_count(len(named))
    _require_distinct([name for name, _ in named])
    return dict(named)
