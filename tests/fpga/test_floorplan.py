"""The sites that a core's hard blocks get."""

import re
from statistics import mean

import pytest

from coxrower.synthesis.floorplan import floorplan


def cells(rowers, rams=4, code=16, pipelines=1):
    counts = {(f"sequencers_{pipeline}", "DP16KD"): code for pipeline in range(pipelines)}
    counts |= {("binary", "DP16KD"): 3, ("host", "LUT4"): 5}
    for rower in range(rowers):
        counts |= {(f"rowers_{rower}", "DP16KD"): rams, (f"rowers_{rower}", "MULT18X18D"): 4}
    return {
        f"core.{owner}.{kind}{index}": kind
        for (owner, kind), count in counts.items()
        for index in range(count)
    }


@pytest.mark.parametrize(("code", "pipelines"), [(16, 1), (16, 2), (24, 2)])
@pytest.mark.parametrize(("rowers", "rams"), [(2, 3), (5, 4), (16, 4), (26, 4), (11, 7)])
def test_each_block_has_a_site_of_its_own_near_the_rest_of_its_rower(rowers, rams, code, pipelines):
    given = cells(rowers, rams, code, pipelines)
    sites = floorplan(given)
    assert sites.keys() == {name for name, kind in given.items() if kind != "LUT4"}
    assert len(set(sites.values())) == len(sites)
    for rower in range(rowers):
        own = (site for name, site in sites.items() if f".rowers_{rower}." in name)
        xs, ys = zip(*(map(int, re.findall(r"[XY](\d+)", site)) for site in own), strict=True)
        assert max(xs) - min(xs) < 2.5 * max(rams, 4)
        assert max(ys) - min(ys) == 12


@pytest.mark.parametrize(("pipelines", "least", "most"), [(1, -9, 9), (2, 18, 36)])
def test_only_with_two_coxes_the_rowers_lie_to_the_right_of_the_control(pipelines, least, most):
    columns = {True: [], False: []}
    for name, site in floorplan(cells(16, pipelines=pipelines)).items():
        columns["rowers" in name].append(int(re.match(r"X(\d+)", site)[1]))
    assert least < mean(columns[True]) - mean(columns[False]) < most


@pytest.mark.parametrize("too_large", [cells(27), cells(16, rams=7), cells(8, code=64)])
def test_a_core_that_outgrows_the_bands_is_left_to_the_placer(too_large):
    assert floorplan(too_large) == {}
