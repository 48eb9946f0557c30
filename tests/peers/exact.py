"""The two exact meanings of a piecewise-polynomial formula: in fractions, and as a term of Z3."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import z3

from formula import Arithmetic


def _piecewise(number: Callable[[Fraction], Any], choose: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    zero, one = number(Fraction(0)), number(Fraction(1))
    return {
        "choose": choose,
        "ind": lambda condition: choose(condition, one, zero),
        "relu": lambda x: choose(x > 0, x, zero),
        "step": lambda x: choose(x >= 0, one, zero),
        "sign": lambda x: choose(x > 0, one, choose(x < 0, -one, zero)),
        "abs": lambda x: choose(x < 0, -x, x),
        "max": lambda a, b: choose(a < b, b, a),
        "min": lambda a, b: choose(a < b, a, b),
    }


FRACTIONS: Arithmetic[Any] = Arithmetic(
    Fraction,
    {
        **_piecewise(Fraction, lambda condition, a, b: a if condition else b),
        "And": lambda *parts: all(parts),
        "Or": lambda *parts: any(parts),
        "Not": lambda part: not part,
    },
)

TERMS: Arithmetic[Any] = Arithmetic(
    z3.RealVal,
    {
        **_piecewise(z3.RealVal, z3.If),
        "And": z3.And,
        "Or": z3.Or,
        "Not": z3.Not,
        "Pow": lambda base, exponent: math.prod([base] * exponent.as_long()),
    },
)


def satisfiable(condition: str, variables: str) -> bool | None:
    """Whether some real point meets the condition, or None if Z3 gives up."""
    solver = z3.Solver()
    solver.set(timeout=2000)
    solver.add(TERMS.evaluate(condition, {name: z3.Real(name) for name in variables}))
    answer = solver.check()
    return None if answer == z3.unknown else bool(answer == z3.sat)
