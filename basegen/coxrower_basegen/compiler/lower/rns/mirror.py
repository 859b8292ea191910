"""A projective round on two pipelines.

Reductions that start together crowd one pipeline while the other waits. So the projective results
are computed in the mirror image, where the bases, and with them the pipelines, exchange their work.
Taking the state's words for that form multiplies every element by one constant, which is harmless
to projective coordinates.
"""

from collections.abc import Callable, Sequence

from coxrower_basegen.compiler.lower.arithmetic import Kept, ProjectiveRound
from coxrower_basegen.compiler.lower.rns.lazy import LazyArithmetic, Sum
from coxrower_basegen.compiler.lower.rns.values import Rns


def _reread(values: Sequence[Kept]) -> list[Kept]:
    return [value.reread() if isinstance(value, Rns) else value for value in values]


def half_mirrored(lazy: LazyArithmetic, round_: ProjectiveRound[Sum]) -> Callable[[], list[Kept]]:
    """Lowers the coordinates in both forms. The one that is not taken is pruned later."""
    mirrored_inputs = list(map(lazy.mirrored, round_.inputs))

    def lower() -> list[Kept]:
        results = round_.lower()
        mirrored = _reread(round_.lower_coordinates(mirrored_inputs, _reread(round_.state)))
        for place, coordinate in zip(round_.places, mirrored, strict=True):
            results[place] = coordinate
        return results

    return lower
