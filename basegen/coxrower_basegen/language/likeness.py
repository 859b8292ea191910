"""Whether two traces of the same Python code made the same graph."""

from collections.abc import Hashable, Iterable

from coxrower_basegen.language.graph import Body, Node, Op

_HAS_OWN_BODY = Op.LOOP, Op.CALL


def _row(node: Node) -> Hashable:
    kind = getattr(node, "field", None), getattr(node, "bits", None), getattr(node, "length", None)
    body = node.body if node.op in _HAS_OWN_BODY else None
    inside = body and (len(body.results), body.projective)
    return node.op, node.attributes, len(node.args), kind, inside


class Likeness:
    """Compares old nodes with new ones. Those that both traces took from outside are the same,
    but a new trace must not reach into the old one's `body`: that is another round's."""

    def __init__(self, body: Body | None = None) -> None:
        self._old_body = body
        self._bodies: dict[Body | None, Body | None] = {body: None}
        self._met: set[tuple[int, int]] = set()

    def equate(self, old: Body, new: Body, olds: Iterable[Node], news: Iterable[Node]) -> None:
        """Two bodies, and their parameters."""
        self._bodies[new] = old
        pairs = zip(olds, news, strict=False)
        self._met.update((one.serial, other.serial) for one, other in pairs)

    def differences(self, olds: Iterable[Node], news: Iterable[Node]) -> list[Node]:
        """The new nodes at which the graphs part, in the order they were written."""
        found, pending = [], list(zip(olds, news, strict=True))
        while pending:
            old, new = pending.pop()
            is_from_outside = old is new and self._old_body not in new.scopes
            if is_from_outside or (old.serial, new.serial) in self._met:
                continue
            self._met.add((old.serial, new.serial))
            if old.op is Op.PARAMETER or _row(old) != _row(new):
                found.append(new)
                continue
            if old.op in _HAS_OWN_BODY and old.body and new.body:
                self.equate(old.body, new.body, old.body.parameters, new.body.parameters)
                pending += zip(old.body.results, new.body.results, strict=True)
            elif self._bodies.get(new.body, new.body) is not old.body:
                found.append(new)
            pending += zip(old.args, new.args, strict=True)
        return sorted(found, key=lambda node: node.serial)
