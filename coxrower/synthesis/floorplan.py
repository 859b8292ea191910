"""Where a core's multipliers and RAM blocks go on the LFE5U-85F. Its logic gathers around them.

Left to itself, the placer lets one Rower's blocks crowd out another's. Here each Rower has a strip
in one of two bands, and the control's memories lie in a row between the bands.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

_MULTIPLIER, _RAM = "MULT18X18D", "DP16KD"
_STRIPS = 4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114  # first columns, in every row
_SITES = {  # of a strip: a column's offset, and the name of the block in it
    _MULTIPLIER: [(offset, f"MULT18_{offset}") for offset in (0, 1, 4, 5)],
    _RAM: [(2 * index, f"EBR{index}") for index in range(4)],
}
_PER_STRIP = 4
_PER_ROW = _PER_STRIP * len(_STRIPS)
_BANDS = {_MULTIPLIER: 10, _RAM: 22}, {_MULTIPLIER: 58, _RAM: 70}  # rows
_CONTROL_ROW = 46
_CONTROL_ORDER = "sequencers_0", "binary", "sequencers_1"
# Two Coxes find no room in the control's row, and settle to its right. So the control moves left
# and the bands right, by these many strips, which shortens the broadcasts.
_CONTROL_SHIFT, _BAND_SHIFT = -1, 2


def _site(kind: str, row: int, place: int) -> str:
    strip, index = divmod(place, _PER_STRIP)
    offset, name = _SITES[kind][index]
    return f"X{_STRIPS[strip] + offset}/Y{row}/{name}"


def _first_place(length: int, strips_off_centre: int) -> int:
    room = _PER_ROW - length
    return min(max(room // 2 + strips_off_centre * _PER_STRIP, 0), room)


def floorplan(cells: Mapping[str, str]) -> dict[str, str]:
    """From each cell's type to the sites of the hard ones. Empty if the core is too large."""
    blocks = defaultdict[tuple[str, str], list[str]](list)
    for name, kind in sorted(cells.items()):
        if kind in _SITES and (owner := re.search(r"\bcore\.(\w+)", name)):
            blocks[owner[1], kind].append(name)
    rowers = len({owner for owner, _ in blocks if owner.startswith("rowers_")})
    pitch = max([_PER_STRIP, *(len(blocks["rowers_1", kind]) for kind in _SITES)])
    control = [name for owner in _CONTROL_ORDER for name in blocks[owner, _RAM]]
    per_band = -(-rowers // len(_BANDS))
    if max(per_band * pitch, len(control)) > _PER_ROW:
        return {}

    has_two_coxes = bool(blocks["sequencers_1", _RAM])
    first = _first_place(len(control), _CONTROL_SHIFT * has_two_coxes)
    sites = {name: _site(_RAM, _CONTROL_ROW, place) for place, name in enumerate(control, first)}
    margin = _first_place(per_band * pitch, _BAND_SHIFT * has_two_coxes)
    margin -= margin % _PER_STRIP
    for rower in range(rowers):
        # The first moduli have the simplest folds, and so time for the longest wires from the Cox.
        band, rank = divmod(rower, per_band)
        position = per_band - 1 - rank // 2 if rank % 2 else rank // 2
        for kind, row in _BANDS[band].items():
            for place, name in enumerate(
                blocks[f"rowers_{rower}", kind], margin + position * pitch
            ):
                sites[name] = _site(kind, row, place)
    return sites
