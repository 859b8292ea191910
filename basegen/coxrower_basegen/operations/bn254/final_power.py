"""The power to (p^12 - 1)/r, which makes a pairing's value unique."""

from coxrower_basegen.language import ExtensionElement, Number, invert, ladder, subroutine
from coxrower_basegen.operations.bn254.tower import U, tower

Fp6 = ExtensionElement
Fp12 = ExtensionElement


@subroutine
def _product(left: Fp12, right: Fp12) -> Fp12:
    return left * right


@subroutine
def _square(value: Fp12) -> Fp12:
    return value * value


def _whole(real: Fp6, imaginary: Fp6) -> Fp12:
    pairs = zip(real.coefficients, imaginary.coefficients, strict=True)
    return tower().fp12([part for pair in pairs for part in pair])


@subroutine
def _real_power(a: Fp6) -> tuple[Fp6, Fp6]:
    """For a + b*w of norm 1 and its power to u, c + d*w: c, and b*d*v.

    The real parts of its powers follow Chebyshev's recurrence, which stays in Fp6 and is one loop.
    """

    def step(r: Fp6, s: Fp6) -> tuple[Fp6, Fp6]:
        return 2 * (r * r) - 1, 2 * (s * r) - a

    lower_bits = Number.constant(U, U.bit_length()).resized(U.bit_length() - 1)
    c, following = ladder(lower_bits, a, 2 * (a * a) - 1, step)
    return c, following - c * a


def _powers_to_u(g: Fp12) -> tuple[Fp12, Fp12, Fp12]:
    """To u, u^2 and u^3. One inversion gives all the imaginary parts; for g = 1, as zeros."""
    fp6 = tower().fp6
    a, b, v = fp6(g[0::2]), fp6(g[1::2]), fp6.generator
    a1, n1 = _real_power(a)
    a2, n2 = _real_power(a1)
    a3, n3 = _real_power(a2)

    s = n2 * b
    vs = (s * v).reduced()
    inverse = invert(vs * n1)
    shared = n1 * n1 * inverse
    return _whole(a1, n2 * shared), _whole(a2, vs * s * inverse), _whole(a3, n3 * shared)


def _conjugate_over(f: Fp12) -> Fp12:
    """The power to p^6 - 1. It is the conjugate's square over the norm."""
    fp6 = tower().fp6
    a, b = fp6(f[0::2]), fp6(f[1::2])
    aa = (a * a).reduced()
    norm = aa - b * (b * fp6.generator)
    twice_inverse = 2 * invert(norm)
    return _whole(aa * twice_inverse - 1, -(a * b * twice_inverse))


def final_power(f: Fp12) -> Fp12:
    g = _conjugate_over(f)
    g = _product(g.frobenius(2), g)

    # The rest is (p^4 - p^2 + 1)/r, by the chain of Scott, Benger, Charlemagne, Dominguez Perez and
    # Kachisa. This is its conjugate, in which only Frobenius's maps need a change of sign.
    g1, g2, g3 = _powers_to_u(g)
    y0 = _product(_product(g.frobenius(7), g.frobenius(8)), g.frobenius(9))
    y4 = _product(g1, g2.frobenius(1))
    y6 = _product(g3, g3.frobenius(1))
    t0 = _product(_product(_square(y6), y4), g2)
    t1 = _product(_product(g1.frobenius(1), g2), t0)
    t1 = _square(_product(_square(t1), _product(t0, g2.frobenius(8))))
    return _product(_square(_product(t1, g)), _product(t1, y0)).conjugate()
