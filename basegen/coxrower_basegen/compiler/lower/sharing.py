"""Finds the products that are better left unreduced, although they are used several times.

Karatsuba's three products in a quadratic extension go into two sums. Reducing the sums takes two
reductions, and reducing the shared products as well takes four. But one product that goes into two
factors is best reduced at once. So each group of sums that share products goes the cheaper way.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from coxrower_basegen.language.graph import Node, Op

_LINEAR = Op.ADD, Op.SCALE
# A sum is reduced for these, even one without products.
_FEEDS_BACK = Op.REDUCE, Op.LOOP, Op.CALL, Op.COLUMN, Op.REPLACED


def _with_products(nodes: Iterable[Node], reduced: set[Node]) -> dict[Node, list[Node]]:
    """Those that hold unreduced products, and the terms that they have them from."""
    found: dict[Node, list[Node]] = {}
    for node in nodes:
        terms = [term for term in node.args if term in found and term not in reduced]
        if node.op is Op.MULTIPLY or (node.op in _LINEAR and terms):
            found[node] = terms * (node.op in _LINEAR)
    return found


def left_unreduced(
    nodes: Sequence[Node], kept: Iterable[Node], uses: Mapping[Node, int]
) -> set[Node]:
    """`nodes` are in their written order, and `kept` are the routine's results."""
    fed_back = {*kept, *(used for n in nodes if n.op in _FEEDS_BACK for used in n.reads)}
    needed = fed_back | {
        used for n in nodes for used in n.args if n.op not in _LINEAR or n.home is not used.home
    }
    shared = {node for node in nodes if uses[node] > 1}
    reduced_eagerly = needed | shared
    lazily, eagerly = _with_products(nodes, needed), _with_products(nodes, reduced_eagerly)

    leaders = {node: node for node in lazily}

    def leader(node: Node) -> Node:
        while leaders[node] is not node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    for node, terms in lazily.items():
        for term in terms:
            leaders[leader(term)] = leader(node)

    saved = Counter[Node]()
    for node in lazily:
        is_reduced = node in (reduced_eagerly if node in eagerly else fed_back)
        saved[leader(node)] += is_reduced - (node in needed)
    return {node for node in lazily.keys() & shared - needed if saved[leader(node)] > 0}
