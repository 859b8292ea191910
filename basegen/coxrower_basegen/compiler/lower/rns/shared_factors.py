"""Multiplies a reduction's constant into a factor that several sums of products share.

A reduction starts by multiplying its sum by a constant, in each base. If one factor of each product
has that constant in it already, the products themselves are the reduction's terms. That saves an
instruction for each such sum, and costs one for each factor.

The products move down to their reduction. That is safe before coalescing, while a block overwrites
a loop's state only at its end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coxrower_basegen.compiler.ir.program import Block, Nest, Program, all_tasks, map_blocks
from coxrower_basegen.compiler.ir.tasks import TRUE, Cell, Constant, Operand, Task, Term
from coxrower_basegen.machine.isa import Opcode
from coxrower_basegen.machine.moduli import centred
from coxrower_basegen.machine.shape import Shape
from coxrower_basegen.machine.timing import Storage


class _Factor(NamedTuple):
    place: Cell | Constant
    swap: Cell | None


@dataclass(frozen=True, eq=False)
class _Sum:
    products: Task
    reduction: Task  # one of its terms is the only reader of the sum
    term: Term
    factors: tuple[tuple[_Factor, ...], ...]  # the two of each product
    doubling: int = 1  # the term's constant is its group's, times this


def _is_product(term: Term) -> bool:
    return term.opcode is Opcode.MULTIPLY and bool(term.b and isinstance(term.b.place, Cell))


def _factors(term: Term) -> tuple[_Factor, ...]:
    operands = filter(None, (term.a, term.b))
    return tuple(_Factor(each.place, term.flag if each.swapped else None) for each in operands)


def _state_writers(tasks: Sequence[Task]) -> set[Task]:
    """All steps of the reductions whose results are then moved, as into a loop's state."""
    wanted, writers = {task.moves for task in tasks} - {None}, set[Task]()
    for task in reversed(tasks):
        if not wanted.isdisjoint(task.writes):
            writers.add(task)
            wanted.update(cell for cell in task.reads if cell.storage is Storage.SLOT)
    return writers


def _sums(tasks: Sequence[Task], reads: Counter[Cell], most_terms: int) -> Iterator[_Sum]:
    """Those that only a product with a constant reads. But a reduction that is to overwrite the
    state must not come to read it, or two such would wait for each other."""
    made: dict[Cell | Constant, Task] = {
        task.result: task
        for task in tasks
        if task.result and reads[task.result] == 1 and all(map(_is_product, task.terms))
    }
    state, writers = {task.result for task in tasks if task.moves}, _state_writers(tasks)
    for task in tasks:
        for term in task.terms:
            is_scaling = term.opcode is Opcode.MULTIPLY and not _is_product(term)
            if is_scaling and term.a and (products := made.get(term.a.place)):
                fits = task.cycles + len(task.terms) * (products.cycles - 1) <= most_terms
                if fits and (task not in writers or state.isdisjoint(products.reads)):
                    yield _Sum(products, task, term, tuple(map(_factors, products.terms)))


def _by_constant(sums: Iterator[_Sum], shape: Shape) -> dict[tuple[Constant, int], list[_Sum]]:
    """And by base. An instruction can double, so a constant also stands in for twice itself."""
    groups = defaultdict[tuple[Constant, int], list[_Sum]](list)
    for each in sums:
        assert each.term.b and isinstance(each.term.b.place, Constant)
        groups[each.term.b.place, each.reduction.base].append(each)
    for (constant, base), group in groups.items():
        pairs = zip(constant.words[0], shape.moduli[base], strict=True)
        doubled = replace(constant, words=(tuple(centred(2 * word, m) for word, m in pairs),))
        others = groups.get((doubled, base), []) if group else []
        for each in list(others):
            if all(abs(term.factor) * each.doubling == 1 for term in each.products.terms):
                others.remove(each)
                group.append(replace(each, doubling=2))
    return groups


def _cover(sums: Sequence[_Sum]) -> tuple[set[_Factor], set[_Sum]]:
    """The factors that are worth the constant, and the sums that have one in each product."""
    holders = defaultdict[_Factor, set[_Sum]](set)
    for each in sums:
        for factor in (factor for pair in each.factors for factor in pair):
            holders[factor].add(each)
    chosen, covered = set[_Factor](), set[_Sum]()

    def offer(total: _Sum) -> tuple[set[_Factor], set[_Sum]]:
        """The same, beyond those so far, if this sum is covered by its most common factors."""
        pairs = (pair for pair in total.factors if chosen.isdisjoint(pair))
        new = {max(pair, key=lambda factor: len(holders[factor])) for pair in pairs}
        near, both = {each for factor in new for each in holders[factor]} - covered, chosen | new
        return new, {each for each in near if not any(map(both.isdisjoint, each.factors))}

    while offers := [offer(each) for each in sums if each not in covered]:
        new, reached = max(offers, key=lambda offered: len(offered[1]) - len(offered[0]))
        if len(reached) <= len(new):
            break
        chosen |= new
        covered |= reached
    return chosen, covered


def _product(a: Operand, b: Operand, flag: Cell, factor: int = 1) -> Term:
    return Term(Opcode.MULTIPLY, a, b, flag if a.swapped or b.swapped else TRUE, factor=factor)


def _merge(sums: Sequence[_Sum], constant: Constant, tasks: dict[Task, list[Task]]) -> None:
    """`tasks` has what stands in the place of each. Of two scaled factors, the first is taken."""
    (chosen, covered), scaled = _cover(sums), dict[_Factor, Operand]()
    places = {task: index for index, task in enumerate(tasks)} if covered else {}
    for each in sorted(covered, key=lambda each: places[each.products]):
        tasks[each.products], terms = [], []
        for term, factors in zip(each.products.terms, each.factors, strict=True):
            order = 1 if factors[0] in chosen else -1
            factor, (own, other) = factors[::order][0], (term.a, term.b)[::order]
            assert own and other and each.products.result
            if factor not in scaled:
                assert isinstance(own.place, Cell)
                cell = replace(each.products.result, share=own.place.share)
                scaled[factor] = Operand(cell)
                scaling = _product(own, Operand(constant), term.flag)
                tasks[each.products].append(replace(each.products, terms=(scaling,), result=cell))
            terms.append(_product(scaled[factor], other, term.flag, term.factor * each.doubling))
        [reduction] = tasks[each.reduction]
        kept = (term for term in reduction.terms if term is not each.term)
        tasks[each.reduction] = [replace(reduction, terms=(*terms, *kept))]


def share_factors(program: Program, shape: Shape) -> Program:
    reads = Counter(cell for task in all_tasks(program) for cell in task.reads)

    def shared(block: Block, _: Nest | None) -> Block:
        tasks = {task: [task] for task in block.tasks}
        sums = _sums(block.tasks, reads, shape.machine.most_terms)
        for (constant, _base), group in _by_constant(sums, shape).items():
            _merge(group, constant, tasks)
        return Block(tuple(task for own in tasks.values() for task in own))

    return map_blocks(program, shared)
