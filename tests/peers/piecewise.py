"""Random claims about networks and polynomials, drawn so that ties and open ends decide many of them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from exact import FRACTIONS

Draw = Callable[[Random, str], str]

UNITS = ["relu({0})"] * 4 + ["step({0})", "abs({0})", "sign({0})", "max({0}, {1})", "min({0}, {1})"]
UNITS += ["ind({0} < {1})", "ind({0} = {1})", "if({0} <= 0, {1}, {0})"]
RELATIONS = ["<", "<=", ">", ">=", "=", "!="]

# Some hold everywhere, and some fail only at a tie or for one sign.
LAWS = [
    "max({0}, {1}) = {0} + relu({1} - {0})",
    "max({0}, {1}) = relu({1}) + relu({0} - {1})",
    "min({0}, {1}) = ({0} + {1} - abs({0} - {1}))/2",
    "step({0}) + step(-{0}) = 1",
    "sign({0}) = step({0}) - step(-{0})",
    "step({0} - {1}) = ind({0} > {1})",
    "relu({0} + {1}) <= relu({0}) + relu({1})",
    "abs({0} - {1}) > abs({0}) - abs({1})",
    "{0} < {1} or {0} > {1}",
    "not ({0} >= 0 and {1} >= 0) or {0} + {1} > 0",
]


@dataclass(frozen=True)
class Side:
    """The region of one variable. An end that is None is infinite."""

    variable: str
    start: Fraction | None
    end: Fraction | None
    brackets: str

    def __str__(self) -> str:
        start = "(-oo" if self.start is None else f"{self.brackets[0]}{self.start}"
        end = "oo)" if self.end is None else f"{self.end}{self.brackets[1]}"
        return f"{self.variable} in {start}, {end}"

    def conditions(self) -> list[str]:
        relations = {"[": ">=", "(": ">", "]": "<=", ")": "<"}
        ends = zip(self.brackets, (self.start, self.end), strict=True)
        return [f"{self.variable} {relations[bracket]} {end}" for bracket, end in ends if end is not None]

    def lattice(self, steps: int) -> list[Fraction]:
        start, end = Fraction(-4) if self.start is None else self.start, Fraction(4) if self.end is None else self.end
        return [start + (end - start) * index / steps for index in range(steps + 1)]


@dataclass(frozen=True)
class Claim:
    statement: str
    sides: list[Side]
    where: str | None

    def __str__(self) -> str:
        return f"{self.statement} for {', '.join(map(str, self.sides))}" + (
            f" where {self.where}" if self.where else ""
        )

    @property
    def variables(self) -> str:
        return "".join(side.variable for side in self.sides)

    @property
    def domain(self) -> str:
        conditions = [condition for side in self.sides for condition in side.conditions()]
        return " and ".join([*conditions, f"({self.where or '0 = 0'})"])

    @property
    def failure(self) -> str:
        """The condition that a counterexample meets."""
        return f"{self.domain} and not ({self.statement})"


def _coefficient(random: Random) -> str:
    return f"({Fraction(random.choice([-3, -2, -1, -1, 1, 1, 2, 3]), random.choice([1, 1, 1, 2, 3]))})"


def _affine(random: Random, inputs: list[str]) -> str:
    terms = [f"{_coefficient(random)}*{term}" for term in random.sample(inputs, random.randint(1, len(inputs)))]
    return f"({' + '.join([*terms, random.choice(['0', _coefficient(random)])])})"


def network(random: Random, variables: str) -> str:
    layer = list(variables)
    for _ in range(random.randint(1, 2)):
        units = random.choices(UNITS, k=random.randint(1, 3))
        layer = [unit.format(_affine(random, layer), _affine(random, layer)) for unit in units]
    return _affine(random, layer)


def polynomial(random: Random, variables: str) -> str:
    shapes = ["{0}^2", "{0}*{1}", "{0}^2 + {1}^2", "{0}^2*{1}", "{0}^3 + {1}", "relu({0})*{1}", "({0}^2 - 2)^2"]
    terms = [
        f"({shape.format(_affine(random, list(variables)), _affine(random, list(variables)))})"
        for shape in random.choices(shapes, k=2)
    ]
    return _affine(random, terms)


def _side(random: Random, variable: str) -> Side:
    start = Fraction(random.randint(-4, 1), 2)
    end = start + random.choice([1, 1, 2, 3])
    brackets = random.choice(["[]", "[]", "[)", "(]", "()"])
    return Side(variable, None if random.random() < 0.1 else start, None if random.random() < 0.1 else end, brackets)


def _bound(random: Random, function: str, sides: list[Side]) -> str:
    """Compares the function with its extreme on a lattice, which is often the true one."""
    names, steps = [side.variable for side in sides], {1: 12, 2: 4, 3: 2}[len(sides)]
    points = itertools.product(*(side.lattice(steps) for side in sides))
    values = [FRACTIONS.evaluate(function, dict(zip(names, point, strict=True))) for point in points]
    slack = random.choice([0, 0, 0, Fraction(1, 10**20), Fraction(-1, 10**20), Fraction(1, 2)])
    above, below = f"{random.choice(['<', '<='])} {max(values) + slack}", f"{random.choice(['>', '>='])} {min(values)}"
    return f"{function} {random.choice([above, above, below, f'!= {random.choice(values) + slack}'])}"


def claim(random: Random, draw: Draw, most_inputs: int) -> Claim:
    variables = "xyz"[: random.randint(1, most_inputs)]
    sides = [_side(random, variable) for variable in variables]
    if random.random() < 0.65:
        statement = _bound(random, draw(random, variables), sides)
    else:
        statement = random.choice(LAWS).format(draw(random, variables), _affine(random, list(variables)))
    guard = random.choice([None, None, None, _affine(random, list(variables)), draw(random, variables)])
    return Claim(statement, sides, guard and f"{guard} {random.choice(RELATIONS)} 0")
