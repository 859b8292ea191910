"""Arrays on the simulated core, against plain Python lists."""

from collections import Counter
from itertools import product

import pytest
from compiler.random_formulas import MACHINES

from coxrower import Core, InputError
from coxrower.custom import compile_formula
from coxrower.formula import (
    Array,
    Extension,
    Field,
    Flag,
    Number,
    Table,
    follow,
    repeat,
    select,
    subroutine,
    swap,
)
from coxrower_basegen.compiler.ir.invariants import broken_invariants
from coxrower_basegen.compiler.listing import loops
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.validate.model import check_run

SMALL = Field(251)


def compiled(compute, machine):
    """Of two elements, which are also bit strings below 16, and two indices of two bits."""
    options, fields = MACHINES[machine]
    field = SMALL if isinstance(fields[0], int) else Field(fields[0])

    def formula(f, _):
        inputs = [f.element(name, field) for name in "xy"] + [f.number(name, 2) for name in "ij"]
        for place, value in enumerate(compute(*inputs)):
            f.output(str(place), value)

    custom = compile_formula(formula, **options)
    assert not broken_invariants(custom.build.compiled.program, custom.build.shape.machine)
    return custom


def assert_gives(compute, machine, wanted):
    """For every pair of indices, and in the same time."""
    custom, cycles = compiled(compute, machine), set()
    with Core(custom.build) as core:
        for i, j in product(range(4), repeat=2):
            reply = custom.run(core, inputs := {"x": 11, "y": 13, "i": i, "j": j})
            assert list(reply.outputs) == wanted(i, j), inputs
            assert list(custom.expected(inputs)[1].values()) == wanted(i, j)
            cycles.add(reply.cycles)
    assert cycles == {check_run(custom.build, "formula", [11, 13, 2, 1]).cycles}


@pytest.mark.parametrize("machine", MACHINES)
def test_rows_of_an_element_a_number_and_a_flag(machine):
    def compute(x, y, i, j):
        elements = x, x.field(2), x.field(3), x.field(5)
        old = Array((each, 100 * row, Flag.constant(row == 1)) for row, each in enumerate(elements))
        new = old.replaced(i, (y, j + 1000, j.bit(0)))
        return *new[j], *old[j], new[-1][0]

    def wanted(i, j):
        old = [[11, 0, 0], [2, 100, 1], [3, 200, 0], [5, 300, 0]]
        new = [*old[:i], [13, j + 1000, j % 2], *old[i + 1 :]]
        return [*new[j], *old[j], new[-1][0]]

    assert_gives(compute, machine, wanted)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_counter_names_the_rows(machine):
    """Five rows leave three registers of their aligned eight to other values."""

    def compute(x, y, i, j):
        source = Array([x, y, x.field(2), x.field(3), x.field(4)]).replaced(i, x.field(7))

        def step(counter, arrays):
            backwards, spread = arrays
            row = source[counter]
            return backwards.replaced(4 - counter, row), spread.replaced(2 * counter + 1, row)

        empty = Array([x.field(0)] * 5), Array([y] * 10)
        backwards, spread = repeat(5, empty, step)
        return *backwards, spread[j | 4], spread[9]

    def wanted(i, j):
        source = [11, 13, 2, 3, 4]
        source[i] = 7
        return [*source[::-1], source[2 + j // 2] if j % 2 else 13, 4]

    assert_gives(compute, machine, wanted)


@pytest.mark.parametrize("machine", ["fast", "toy"])
def test_arrays_pass_through_walks_calls_and_choices(machine):
    def compute(x, y, i, j):
        doubled = subroutine(lambda array, k: array.replaced(k, 2 * array[k]))
        steps = {"d": lambda s: (doubled(s[0], i), s[1]), "x": lambda s: s[::-1]}
        start = Array([x, y, x + y, x - 1])
        first, second = follow("dxdd", (start, start), steps)
        return *(each[j] for each in swap(j.bit(0), first, second)), start[i]

    def wanted(i, j):
        start = [11, 13, 24, 10]
        ends = [start[j] * (factor if i == j else 1) for factor in (4, 2)]
        return [*(ends[::-1] if j % 2 else ends), start[i]]

    assert_gives(compute, machine, wanted)


def test_a_swapped_element_is_stored_where_the_index_says():
    def compute(x, y, i, j):
        def step(_, state):
            array, *pair = state
            return array.replaced(i, swap(j.bit(0), *pair)[0]), *pair

        return repeat(1, (Array([x.field(0)] * 4), x, y), step)[0]

    def wanted(i, j):
        return [(13 if j % 2 else 11) * (row == i) for row in range(4)]

    assert_gives(compute, "fast", wanted)


def test_a_row_that_a_round_writes_twice_keeps_the_second_value():
    def compute(x, y, i, j):
        def step(_, array):
            z = array[1]
            second, first = (z * z).reduced(), (z * x).reduced()
            return array.replaced(0, first).replaced(0, second)

        return repeat(2, Array([x, y]), step)

    assert_gives(compute, "toy", lambda i, j: [169, 13])


def test_an_array_that_is_still_needed_is_not_overwritten():
    def compute(x, y, i, j):
        def indexed():
            return Array([x] * 4).replaced(3, y)

        twice, outside = indexed(), indexed()
        _, second = repeat(1, (twice, twice), lambda _, s: (s[0].replaced(i, y), s[1]))
        grown = repeat(2, outside, lambda _, array: array.replaced(i, array[i] + outside[i]))
        same, z = repeat(2, (indexed(), x), lambda _, s: (s[0], s[0].replaced(i, s[1] + y)[j]))
        return second[j], grown[j], same[j], z

    def wanted(i, j):
        old = [11, 11, 11, 13][j]
        return [old, 3 * old if i == j else old, old, 37 if i == j else old]

    assert_gives(compute, "fast", wanted)


def test_a_row_that_no_round_writes_may_be_read_a_round_early():
    def compute(x, y, i, j):
        def step(_, array):
            z = array[1]
            return array.replaced(0, (z * z) * z * array[0])

        return repeat(3, Array([x, y]), step)

    assert_gives(compute, "turbo", lambda i, j: [11 * 13**9 % 251, 13])


def test_the_next_round_reads_after_both_writes_of_this_one():
    def compute(x, y, i, j):
        def step(_, array):
            z = array[j]
            return array.replaced(0, z).replaced(i, (z * z) * z)

        return repeat(3, Array([x, y, x + y, x - 1]), step)

    def wanted(i, j):
        array = [11, 13, 24, 10]
        for _ in range(3):
            array[0] = z = array[j]
            array[i] = z**3 % 251
        return array

    assert_gives(compute, "turbo", wanted)


def test_a_counter_names_a_tables_row():
    def compute(x, y, i, j):
        table = Table(SMALL, [[2], [3], [5], [7]])
        return [repeat(3, x, lambda counter, total: total * y + table[counter + 1][0])]

    assert_gives(compute, "fast", lambda i, j: [(((11 * 13 + 7) * 13 + 5) * 13 + 3) % 251])


@pytest.mark.parametrize("machine", ["fast", "turbo"])
def test_a_read_and_a_write_take_one_instruction_in_each_base(machine):
    """Forty rows do not fit the registers of `fast` twice. An old row is read after the write."""

    def compute(x, y, i, j):
        def step(counter, state):
            array, z = state
            return array.replaced(counter, z), array[39 - counter]

        return [repeat(2, (Array([x] * 40), y), lambda _, state: repeat(40, state, step))[0][j]]

    [loop] = loops(compiled(compute, machine).build.compiled, "formula")
    opcodes = Counter(term.opcode for task in loop.body.tasks for term in task.terms)
    assert (opcodes[Opcode.LOAD], opcodes[Opcode.STORE], opcodes[Opcode.GATHER]) == (2, 2, 2 * 6)
    assert opcodes.total() - 16 <= 2  # the moves of z, where it is still to be stored


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Array([])", "from 1 to 256 rows"),
        ("Array([x] * 257)", "from 1 to 256 rows"),
        ("Array(x)", "must be a list, not an element"),
        ("Array([x, 'one'])", "holds a Python str"),
        ("Array([()])", "at least one value"),
        ("Array([x, (x, y)])", "a row of 2 values cannot stand among rows of 1"),
        ("Array([x, Field(7)(1)])", "cross with"),
        ("Array([i.bit(0), i])", "array of flags must be a flag"),
        ("Array([Array([x])])", "cannot hold an array"),
        ("Array([Extension(SMALL, 2, -1).one, Extension(SMALL, 2, -4).one])", "field differs"),
        ("Array([x] * 3)[i]", "2 bits can pass the end of an array of 3 rows"),
        ("Array([x] * 3)[3]", "3 rows has no row 3"),
        ("Array([x] * 3)[-4]", "3 rows has no row -4"),
        ("Array([x] * 3)[Number.constant(3)]", "3 rows has no row 3"),
        ("Array([x] * 3)[x]", "an index must be .*, not an element"),
        ("Array([x] * 3)[1:]", "an index must be .*, not a Python slice"),
        ("Array([x] * 3).replaced(i, y)", "can pass the end"),
        ("Array([x] * 3).replaced(0, (x, y))", "a row of 2 values"),
        ("Array([i]).replaced(0, x)", "a number is needed here|not an element"),
        ("Array([x]).__setitem__(0, y)", r"\.replaced\(index, row\)"),
        ("Array([x]) + Array([y])", "does not work on an array of 1 row"),
        ("repeat(4, x, lambda c, _: Array([x] * 3)[c])", "runs from 3 to 0, which leaves an array"),
        ("repeat(3, x, lambda c, _: Array([x] * 3)[c - 1])", "runs from 1 to -1"),
        ("repeat(2, x, lambda c, _: Array([x] * 8)[c + i])", r"`\+` with a number of 2 bits"),
        ("repeat(2, Array([x]), lambda c, _: Array([x, y]))", "returns an array of 2 rows"),
        ("select(i.bit(0), Array([x]), Array([x, y]))", "cannot choose between an array"),
        ("select(i.bit(0), x, Array([x]))", "not an array"),
        ("Array([x] * 128).replaced(i, y)[j]", "out of registers.*--memory registers=512"),
    ],
)
def test_a_mistake_is_named_at_its_line(text, message):
    names = Array, Extension, Field, Number, repeat, select
    scope = {each.__name__: each for each in names} | {"SMALL": SMALL}

    def compute(x, y, i, j):
        return [eval(compile(text, "mine.py", "eval"), scope | {"x": x, "y": y, "i": i, "j": j})]

    with pytest.raises(InputError, match=rf"mine\.py:1: .*({message})"):
        compiled(compute, "fast")


def test_a_loop_keeps_a_row_that_nothing_reads_again():
    """The checker follows all of a loop's state, so no other value may take its registers."""

    def compute(x, y, i, j):
        start = Array([x, y]).replaced(i % 2, x * x)
        before = (start[j % 2] * x).to_number()
        return before, repeat(2, start, lambda _, a: a.replaced(0, (a[0] * x).reduced() * y))[0]

    def wanted(i, j):
        rows = [11, 121] if i % 2 else [121, 13]
        return [rows[j % 2] * 11 % 251, rows[0] * 143**2 % 251]

    assert_gives(compute, "toy", wanted)
