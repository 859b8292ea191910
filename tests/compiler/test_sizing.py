"""The search finds a shape for every prime up to the limit, and its advice can be followed."""

import re
from dataclasses import replace

import gmpy2
import pytest

from coxrower import InputError
from coxrower.custom import compile_formula
from coxrower.formula import Field
from coxrower_basegen.language.field import MAX_MODULUS_BITS
from coxrower_basegen.machine.designs import DESIGNS
from coxrower_basegen.validate.model import check_run


def compiled(bits, body=lambda x: x * x, **options):
    field = Field(int(gmpy2.prev_prime(2**bits)))
    return compile_formula(lambda f, _: f.output("y", body(f.element("x", field))), **options)


@pytest.mark.parametrize(
    ("bits", "shape"),
    [
        (1318, "fast-40x33"),
        (1319, "fast-40x34"),
        (1400, "fast-40x36"),
        (MAX_MODULUS_BITS, "turbo-40x36"),
    ],
)
def test_past_the_most_rowers_they_grow_wider(bits, shape):
    custom = compiled(bits, design=shape.partition("-")[0])
    results = check_run(custom.build, "formula", [custom.traced.inputs["x"].limit - 3]).results
    assert (str(custom.build.shape), results[0], sum(results.values())) == (shape, 9, 9)


@pytest.mark.parametrize("options", [{"width": 33}, {"rowers": 20}, {"rowers": 2, "width": 16}])
def test_the_advice_names_a_shape_that_works(options):
    with pytest.raises(InputError, match="is too small") as refusal:
        compiled(1400, **options)
    rowers, width = re.search(r"works is --rowers (\d+) --width (\d+)", str(refusal.value)).groups()
    assert compiled(1400, rowers=int(rowers), width=int(width)).build.shape.rowers == 40


def test_where_no_shape_is_large_enough_only_the_formula_can_change():
    with pytest.raises(InputError, match=r"\.reduced\(\) on a part of it \(no shape is large"):
        compiled(MAX_MODULUS_BITS, lambda x: (9999 * x) * (9999 * x))
    assert compiled(MAX_MODULUS_BITS, lambda x: (9999 * x).reduced() ** 2)


@pytest.mark.parametrize(("design", "rowers"), [("paper", 5), ("fast", 6), ("turbo", 8)])
def test_a_machine_gets_its_sizes_by_what_it_is(design, rowers):
    renamed = replace(DESIGNS[design], name="mine", number=9)
    assert compiled(127, design=renamed).build.shape.rowers == rowers
