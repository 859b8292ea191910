"""What the commands print: JSON, tables and progress."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from coxrower.export.text import printable
from coxrower_basegen.support.progress import progress_notes


def console() -> Console:
    """Names are the user's text, never markup. A pipe gets whole lines."""
    return Console(
        markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200
    )


def moduli_text(moduli: Sequence[int], width: int) -> str:
    offsets = ", ".join(str((1 << width) - modulus) for modulus in moduli)
    return f"2^{width} - e, for e = {offsets}: {', '.join(map(str, moduli))}"


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of integers are set to the right. With empty headings, there is no header."""
    rows = list(rows)
    table = Table(box=None, show_header=any(headings), pad_edge=False)
    for index, heading in enumerate(headings):
        numeric = any(headings) and all(_is_numeric(row[index]) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    console().print(table)


def _is_numeric(value: object) -> bool:
    return value is None or isinstance(value, int | float)


def _cell(value: object) -> str:
    """A float is a share of 1, and None an empty cell."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{100 * value:.1f} %"
    return f"{value:,}" if isinstance(value, int) else printable(str(value))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. A log or a pipe gets a line now and then."""
    terminal = Console(stderr=True)
    if not terminal.is_interactive:
        yield progress_notes(title)
        return
    with Progress(console=terminal, transient=True) as progress:
        task = progress.add_task(title)
        yield lambda done, total: progress.update(task, completed=done, total=total)
