"""The curve's parameter, and its fields."""

from functools import cache
from typing import NamedTuple

from coxrower_basegen.language import Extension, Field

U = 4_965_661_367_192_848_881
P = 36 * U**4 + 36 * U**3 + 24 * U**2 + 6 * U + 1
B = 3
XI = 9, 1  # 9 + i, which is neither a square nor a cube


class Tower(NamedTuple):
    fp: Field
    fp2: Extension  # i^2 = -1
    fp6: Extension  # v^3 = XI
    fp12: Extension  # w^6 = XI, over fp2 as well. Its even coefficients are those of fp6


@cache
def tower() -> Tower:
    fp2 = Extension(fp := Field(P), 2, -1)
    return Tower(fp, fp2, Extension(fp2, 3, XI), Extension(fp2, 6, XI))
