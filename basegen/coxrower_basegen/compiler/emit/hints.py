"""Tells the checker of images where the states of loops, and subroutines' values, have ended up."""

from coxrower_basegen.compiler.emit.allocate import Layout
from coxrower_basegen.compiler.emit.assemble import Assembly
from coxrower_basegen.compiler.ir.program import Loop, Program, Values, Walk, all_items, all_tasks
from coxrower_basegen.compiler.ir.tasks import Cell
from coxrower_basegen.machine.hints import Hints, Location, Places, Reach, RoutineHints


def hints_of(program: Program, layout: Layout, assembly: Assembly) -> Hints:
    written = {cell for task in all_tasks(program) for cell in task.writes}

    def places(cells: tuple[Cell, ...]) -> Places:
        if not written.issuperset(cells):  # it was pruned, or is constant
            return ()
        return tuple(
            Location(cell.storage, layout.addresses[cell] + word, cell.pipeline)
            for cell in cells
            for word in range(cell.size)
        )

    def by_row(cells: tuple[Cell, ...]) -> list[Places]:
        found, rows = places(cells), cells[0].size if cells and cells[0].is_array else 1
        return [found[row::rows] for row in range(rows)]

    def located(values: Values) -> tuple[Places, ...]:
        return tuple(row for cells in values for row in by_row(cells))

    hints = {}
    for routine, items in program.items():
        takes, gives = (routine.takes, routine.gives) if routine.entry is None else ((), ())
        loops = (located(item.state) for item in all_items(items) if isinstance(item, Loop | Walk))
        starts = assembly.addresses[routine]
        reaches = tuple(
            Reach(address, pipeline, line.reach)
            for pipeline, lines in enumerate(assembly.routines[routine].streams)
            for address, line in enumerate(lines, starts[pipeline])
            if line.reach
        )
        hints[starts[0]] = RoutineHints(located(takes), located(gives), tuple(loops), reaches)
    return hints
