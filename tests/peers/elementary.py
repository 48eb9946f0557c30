"""Random elementary expressions, with the features that break enclosures."""

from fractions import Fraction
from random import Random

SMOOTH = ["sin({0})", "cos({0})", "sin(pi*{0})", "exp({0})", "exp(-{0}^2)", "atan({0})", "tanh({0})", "sinh({0})"]
SMOOTH += ["cosh({0})", "sech({0})", "asinh({0})", "sigmoid({0})", "softplus({0})", "{0}^2", "{0}^3", "2^{0}"]
KINKS = ["abs({0})", "relu({0})", "max({0}, {1})", "min({0}, {1})", "sqrt(abs({0}))", "abs({0})^(3/2)"]
JUMPS = ["step({0})", "sign({0})", "floor({0})", "ceil({0})"]
POLES = ["{0}/{1}", "1/({0}^2 + 1e-6)", "{0}/(1 + {1}^2)", "tan({0})", "ln({0})", "log2(1e-9 + {0}^2)", "sqrt({0})"]
POLES += ["asin({0}/4)", "acos(cos({0}))"]
CANCELLATION = ["({0} + 1e20) - 1e20*cos(1e-11)", "1e12*(exp(1e-12*{0}) - 1)", "sqrt({0}^2 + 1e16) - 1e8"]
CANCELLATION += ["1e18*(1 - cos(1e-9*{0}))", "cosh({0})^2 - sinh({0})^2", "ln(exp({0}))", "sqrt({0}^2)"]
MAGNITUDES = ["1e300*{0}", "1e-320*{0}", "exp(-800 + {0})", "exp(720 + sin({0}))", "sin(1e22 + {0})", "tanh(500*{0})"]
COMBINATIONS = ["{0} + {1}", "{0} - {1}", "{0}*{1}"]

SHAPES = [SMOOTH, KINKS, JUMPS, POLES, CANCELLATION, MAGNITUDES, COMBINATIONS]
WEIGHTS = [7, 3, 1.5, 2, 1, 0.7, 7]


def fraction(random: Random) -> Fraction:
    """Small denominators make ties likely, and powers of two let Arb see them."""
    denominator = random.choice([1, 1, 2, 2, 4, 8, 3, 10])
    return Fraction(random.randint(-3 * denominator, 3 * denominator), denominator)


def interval(random: Random) -> tuple[Fraction, Fraction]:
    start = fraction(random)
    return start, start + Fraction(random.choice(["1/1024", "1/2", "1", "1", "2", "5"]))


def expression(random: Random, depth: int, variable: str | None) -> str:
    """In brackets, and a constant if there is no variable."""
    if depth > 0:
        shape = random.choice(random.choices(SHAPES, WEIGHTS)[0])
        parts = (expression(random, lower, variable) for lower in (depth - 1, random.randrange(depth)))
        return f"({shape.format(*parts)})"
    x = variable or random.choice(["pi", "e", f"({fraction(random)})", f"({fraction(random)})"])
    return random.choice([x, x, f"({x} - ({fraction(random)}))", f"({random.randint(2, 7)}*{x})"])
