"""Finds where an array can be changed in place.

In the language an array never changes, and `replaced` makes a new one. On the core the new one
takes over the old one's registers, unless something is still to read those.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from coxrower_basegen.language.columns import Column
from coxrower_basegen.language.graph import Node, Op


class ArrayUses:
    """A use inside a loop counts as the loop's own, as it lasts until the last round."""

    def __init__(self, nodes: Sequence[Node], roots: Iterable[Node]) -> None:
        self._loops = {node.body: node for node in nodes if node.op is Op.LOOP}
        self._users: dict[Node, list[Node]] = defaultdict(list)  # once for each use
        self._needs: dict[Node, set[Node]] = defaultdict(set)  # the same, the other way
        self._kept = set(roots)  # until their body ends
        self._indexed = {n.args[0] for n in nodes if n.op is Op.ENTRY and not n.args[1].is_constant}
        for node in nodes:
            for used in node.reads:
                if isinstance(used, Column):
                    self._note(used, node)
        self.order = self._reads_first(nodes) if self._users else nodes
        self._places = {node: place for place, node in enumerate(self.order) if node in self._needs}

    def _note(self, column: Column, node: Node) -> None:
        user: Node | None = node
        if node.op is Op.LOOP and column.home is node.body:
            user = None
        while user is not None and user.home is not column.home:
            user = self._loops.get(user.home)
        if user is None:
            self._kept.add(column)
        else:
            self._users[column].append(user)
            self._needs[user].add(column)

    def _reads_first(self, nodes: Sequence[Node]) -> list[Node]:
        """A write that old rows are read after waits until its own result is needed."""
        order: list[Node] = []
        waiting: dict[object, list[Node]] = defaultdict(list)  # by body
        for node in nodes:
            writes, needs = waiting[node.home], self._needs.get(node, ())
            if node.op is Op.REPLACED:
                old = node.args[0]
                is_read_later = any(user.serial > node.serial for user in self._users[old])
                if is_read_later or old in set(writes):
                    writes.append(node)
                    continue
            due = max((place for place, w in enumerate(writes, 1) if w in needs), default=0)
            order += *writes[:due], node
            del writes[:due]
        return order + [write for writes in waiting.values() for write in writes]

    def is_last(self, user: Node, column: Node) -> bool:
        """Whether this is the last use of the column, and the user's only one."""
        users = self._users[column]
        if column in self._kept or sum(each is user for each in users) != 1:
            return False
        return max(users, key=self._places.__getitem__) is user

    def is_indexed(self, column: Node) -> bool:
        """Whether an index that only the core knows reads it."""
        return column in self._indexed
