"""The user's own Python files: formulas, or a ladder step."""

import os
import runpy
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from coxrower_basegen.language.arguments import takes
from coxrower_basegen.language.blame import FormulaError, Source
from coxrower_basegen.support.errors import CoxrowerError, InputError
from coxrower_basegen.support.parsing import MAX_FILE_BYTES

_neighbours: dict[Path, dict[str, ModuleType]] = defaultdict(dict)  # imported so far, by folder


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Turns a crash of the user's code into one line that points into their file."""
    try:
        yield
    except CoxrowerError:
        raise
    except SyntaxError as error:
        source = Source(error.filename or str(path), error.lineno or 1)
        raise FormulaError(error.msg, source) from None
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        source = Source(str(path), (frames[-1].lineno if frames else None) or 1)
        raise FormulaError(f"{type(error).__name__}: {error}", source) from None


def _is_in(folder: Path, name: str) -> bool:
    module = sys.modules[name]
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return all(Path(place).parent == folder for place in places)


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """A file imports the modules beside it, and never another folder's of the same name."""
    before, own = set(sys.modules), _neighbours[folder]
    sys.path.append(str(folder))
    sys.modules.update({name: module for name, module in own.items() if name not in before})
    try:
        yield
    finally:
        new = sys.modules.keys() - before
        tops = {name for name in new if "." not in name and _is_in(folder, name)}
        own.update({name: sys.modules.pop(name) for name in new if name.split(".")[0] in tops})
        sys.path.remove(str(folder))


class UserFile:
    """Is run once, when it is opened."""

    def __init__(self, path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113 (Path's own fails on a name that is too long)
            raise InputError(f"{path}: no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES >> 20} MiB"
            raise InputError(f"{path}: the file is too large: the limit is {limit}")
        self._path, self._folder = path, path.resolve().parent
        self.names: dict[str, Any] = self._guarded(runpy.run_path, str(path))

    def _guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        with _beside(self._folder), _blaming(self._path):
            return function(*arguments)

    @property
    def own_names(self) -> dict[str, Any]:
        """Those that are public, and not imported."""
        return {
            name: value
            for name, value in self.names.items()
            if name[0] != "_" and getattr(value, "__module__", None) == self.names["__name__"]
        }

    def function(self, name: str, parameters: str) -> Callable[..., Any]:
        function = self.names.get(name)
        if not function or not takes(function, parameters):
            raise InputError(f"{self._path} must define {name}({parameters})")
        return wraps(function)(lambda *arguments: self._guarded(function, *arguments))


def load_function(path: Path, name: str, parameters: str) -> Callable[..., Any]:
    return UserFile(path).function(name, parameters)
