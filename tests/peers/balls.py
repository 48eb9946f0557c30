"""Values, integrals and suprema of a formula in Arb's ball arithmetic."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import acb, arb, ctx, fmpq

from formula import Arithmetic

ctx.prec = 400

ANYTHING = arb(0, "inf")
SPLITS = 120


class UnsureError(ArithmeticError):
    """Arb cannot tell whether there is a real value."""


class UndefinedError(ArithmeticError):
    """There is certainly no real value."""


def ball(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def _nonzero(z: acb) -> acb:
    if z.is_zero():
        raise UndefinedError
    return z


def _functions(analytic: bool) -> dict[str, Callable[..., acb]]:
    """With `analytic`, each function is not finite on a ball that meets a kink, a jump or a branch cut."""

    def ln(z: acb) -> acb:
        return _nonzero(z).log(analytic=analytic)

    def sqrt(z: acb) -> acb:
        return z.sqrt(analytic=analytic)

    def atan(z: acb) -> acb:
        return acb("nan") if analytic and z.real.contains(0) and not abs(z.imag) < 1 else z.atan()

    def asin(z: acb) -> acb:
        return 2 * atan(z / (1 + sqrt(1 - z * z)))

    def step(z: acb) -> acb:
        return acb(1) if z.is_zero() and not analytic else z.real_heaviside(analytic=analytic)

    return {
        "pi": acb.pi,
        "e": lambda: acb(1).exp(),
        "Div": lambda a, b: a / _nonzero(b),
        "Pow": lambda a, b: a.pow(b, analytic=analytic),
        "abs": lambda z: z.real_abs(analytic=analytic),
        "relu": lambda z: z.real_max(acb(0), analytic=analytic),
        "max": lambda a, b: a.real_max(b, analytic=analytic),
        "min": lambda a, b: a.real_min(b, analytic=analytic),
        "sign": lambda z: z.real_sgn(analytic=analytic),
        "floor": lambda z: z.real_floor(analytic=analytic),
        "ceil": lambda z: z.real_ceil(analytic=analytic),
        "sigmoid": lambda z: 1 / (1 + (-z).exp()),
        "softplus": lambda z: ln(1 + z.exp()),
        "log2": lambda z: ln(z) / acb(2).log(),
        "asinh": lambda z: ln(z + sqrt(z * z + 1)),
        "acos": lambda z: acb.pi() / 2 - asin(z),
        **{function.__name__: function for function in (ln, sqrt, atan, asin, step)},
        **{name: getattr(acb, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sech")},
    }


def _finite(z: acb) -> acb:
    if not z.is_finite():
        raise UnsureError
    return z


def _real(z: acb) -> acb:
    if _finite(z).imag.is_zero():
        return z
    raise UnsureError if z.imag.contains(0) else UndefinedError


def _arithmetic(analytic: bool, inspect: Callable[[acb], acb]) -> Arithmetic[acb]:
    return Arithmetic(lambda number: acb(ball(number)), _functions(analytic), inspect)


REAL = _arithmetic(False, _real)
COMPLEX = {analytic: _arithmetic(analytic, _finite) for analytic in (False, True)}


def value(text: str, **point: arb) -> arb:
    """Holds the value. A finite ball also shows that there is one. Raises `UndefinedError` if there is none."""
    try:
        return REAL.evaluate(text, {name: acb(x) for name, x in point.items()}).real
    except UnsureError:
        return ANYTHING


def integral(text: str, start: Fraction, end: Fraction) -> arb:
    """Holds the integral over x, provided that the formula is defined throughout."""

    def integrand(x: acb, analytic: bool) -> acb:
        try:
            return COMPLEX[analytic].evaluate(text, {"x": x})
        except ArithmeticError:
            return acb("nan")

    with ctx.workprec(128):
        result = acb.integral(integrand, ball(start), ball(end), rel_tol=2.0**-50, abs_tol=2.0**-60, eval_limit=3000)
    return result.real if result.is_finite() else ANYTHING


@dataclass(frozen=True)
class Supremum:
    reached: arb
    """The function is at least this large at some point."""
    bound: arb
    """The function exceeds this nowhere. If it is finite, the function is defined throughout."""

    @property
    def ball(self) -> arb:
        return self.reached.union(self.bound) if self.reached.is_finite() and self.bound.is_finite() else ANYTHING


def supremum(text: str, start: Fraction, end: Fraction) -> Supremum:
    """Branch and bound over x. Raises `UndefinedError` on meeting a point without a value."""

    def sample(x: Fraction) -> tuple[arb, Fraction]:
        height = value(text, x=ball(x))
        return height.lower() if height.is_finite() else arb.neg_inf(), x

    def piece(left: Fraction, right: Fraction) -> tuple[arb, Fraction, Fraction]:
        heights = value(text, x=ball(left).union(ball(right)))
        return -heights.upper() if heights.is_finite() else arb.neg_inf(), left, right

    stride = (end - start) / 32
    best = max(sample(start + index * stride) for index in range(33))
    pieces = [piece(start, end)]
    for _ in range(SPLITS):
        _, left, right = heapq.heappop(pieces)
        middle = (left + right) / 2
        best = max(best, sample(middle))
        heapq.heappush(pieces, piece(left, middle))
        heapq.heappush(pieces, piece(middle, right))
    # Bisection closes in on a smooth peak slowly, and near-tight claims need its height to many digits.
    for _ in range(40):
        stride /= 2
        best = max(best, sample(max(start, best[1] - stride)), sample(min(end, best[1] + stride)))
    return Supremum(best[0], -pieces[0][0])
