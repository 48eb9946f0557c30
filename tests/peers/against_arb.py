"""Values, integrals, suprema and inequalities of elementary functions, against Arb."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from flint import arb

import balls
import elementary
from program import Json, Program, Refusal
from tally import Contradiction, Finding, Outcome, Tally

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True)
class Quantity:
    text: str
    ball: arb | None = None
    """What Arb knows of the value, or None if there certainly is none."""
    near: arb = balls.ANYTHING
    """The best guess at the value."""
    defined: bool = False
    """Whether Arb proved that there is a value."""


@dataclass(frozen=True)
class Inequality:
    """`function relation bound` for each x from `start` to `end`, where the relation is < or <=."""

    function: str
    relation: str
    bound: str
    start: Fraction
    end: Fraction
    supremum: balls.Supremum

    def __str__(self) -> str:
        return f"{self.function} {self.relation} {self.bound} for x in [{self.start}, {self.end}]"


def compare(program: Program, random: Random, count: int) -> list[Tally]:
    tallies, quantities = [], []
    kinds: dict[str, Callable[[Random], Quantity]] = {"values": _value, "integrals": _integral, "suprema": _supremum}
    for name, draw in kinds.items():
        tallies.append(Tally(name, "Arb"))
        for _ in range(count):
            quantity, digits = draw(random), random.choice([6, 12, 40 if draw is _value else 12])
            result = program.run("eval", f"--digits={digits}", quantity.text)
            tallies[-1].add(f"{quantity.text} to {digits} digits", _judge_enclosure(quantity, result))
            if not isinstance(result, Refusal) and _is_moderate(quantity.near):
                quantities.append(quantity)
    return [*tallies, _comparisons(program, random, quantities), _inequalities(program, random, count)]


def _value(random: Random) -> Quantity:
    text = elementary.expression(random, random.randint(1, 5), None)
    try:
        ball = balls.value(text)
    except balls.UndefinedError:
        return Quantity(text)
    return Quantity(text, ball, ball, ball.is_finite())


def _curve(random: Random) -> tuple[str, Fraction, Fraction, balls.Supremum | None]:
    """A function on an interval, with its supremum unless it is undefined somewhere."""
    function, (start, end) = elementary.expression(random, random.randint(1, 3), "x"), elementary.interval(random)
    try:
        return function, start, end, balls.supremum(function, start, end)
    except balls.UndefinedError:
        return function, start, end, None


def _integral(random: Random) -> Quantity:
    function, start, end, supremum = _curve(random)
    name, integrand = random.choice([("integral", function), ("integral", function), ("l1", f"abs({function})")])
    text = f"{name}({function}, x in [{start}, {end}])"
    if supremum is None:
        return Quantity(text)
    ball = balls.integral(integrand, start, end)
    return Quantity(text, ball, ball, supremum.bound.is_finite())


def _supremum(random: Random) -> Quantity:
    function, start, end, supremum = _curve(random)
    text, sign = random.choice([(f"sup({function}", 1), (f"inf(-{function}", -1)])
    text += f", x in [{start}, {end}])"
    if supremum is None:
        return Quantity(text)
    return Quantity(text, sign * supremum.ball, sign * supremum.reached, supremum.bound.is_finite())


def _is_moderate(number: arb) -> bool:
    """Whether it can be written as a decimal with an exponent of a few digits."""
    return number.is_finite() and (number.mid().is_zero() or arb("1e-2000") < abs(number.mid()) < arb("1e2000"))


def _beside(random: Random, number: arb) -> str:
    """A decimal that differs from the number in about its 1st to 30th digit, or not at all."""
    offset = random.choice([-1, -1, 0, 1, 1]) * arb(10) ** -random.choice([1, 3, 6, 9, 12, 15, 17, 30])
    nearby = number.mid() + offset * (1 if number.contains(0) else abs(number.mid()))
    return nearby.mid().str(40, radius=False).replace("e+", "e")


def _judge_refusal(refusal: Refusal, defined: bool) -> Finding:
    if not refusal.undefined:
        return Outcome.UNDECIDED
    return Contradiction(f"Arb finds a value, but: {refusal.message}") if defined else Outcome.REFUSED


def _end(text: str) -> arb:
    return arb(text) if "/" not in text else balls.ball(Fraction(text))


def _judge_enclosure(quantity: Quantity, result: Json | Refusal) -> Finding:
    if isinstance(result, Refusal):
        return _judge_refusal(result, quantity.defined)
    decided = result["verdict"] != "undecided"
    if quantity.ball is None:
        return Contradiction(f"it has no value, but came to {result}") if decided else Outcome.UNDECIDED
    value = result.get("value")
    if value and (_end(value["upper"]) < quantity.ball or quantity.ball < _end(value["lower"])):
        return Contradiction(f"Arb finds {quantity.ball}, outside {value}")
    if not decided:
        return Outcome.UNDECIDED
    return Outcome.AGREED if quantity.ball.is_finite() else Outcome.UNCHECKED


def _truth(left: arb, relation: str, right: str) -> bool | None:
    bound = balls.value(right)
    if RELATIONS[relation](left, bound):
        return True
    return False if RELATIONS[OPPOSITE[relation]](left, bound) else None


def _judge_verdict(verdict: str, truth: bool | None) -> Finding:
    if verdict == "undecided":
        return Outcome.UNDECIDED
    if truth is None:
        return Outcome.UNCHECKED
    return Outcome.AGREED if truth == (verdict == "proved") else Contradiction(f"{verdict}, but Arb finds it {truth}")


def _comparisons(program: Program, random: Random, quantities: list[Quantity]) -> Tally:
    tally = Tally("near-tight comparisons", "Arb")
    claims = [(quantity, random.choice(list(RELATIONS)), _beside(random, quantity.near)) for quantity in quantities]
    texts = [f"{quantity.text} {relation} {bound}" for quantity, relation, bound in claims]
    for text, (quantity, relation, bound), result in zip(texts, claims, program.check(texts), strict=True):
        if isinstance(result, Refusal):
            tally.add(text, _judge_refusal(result, quantity.defined))
        elif quantity.ball is not None:
            tally.add(text, _judge_verdict(result["verdict"], _truth(quantity.ball, relation, bound)))
    return tally


def _inequalities(program: Program, random: Random, count: int) -> Tally:
    tally = Tally("near-tight inequalities", "Arb")
    claims: list[Inequality] = []
    while len(claims) < count:
        function, start, end, supremum = _curve(random)
        if supremum is not None and _is_moderate(supremum.reached):
            bound = _beside(random, supremum.reached)
            claims.append(Inequality(function, random.choice(["<", "<="]), bound, start, end, supremum))
    for claim, result in zip(claims, program.check(list(map(str, claims))), strict=True):
        tally.add(str(claim), _judge_inequality(claim, result))
    return tally


def _judge_inequality(claim: Inequality, result: Json | Refusal) -> Finding:
    if isinstance(result, Refusal):
        return _judge_refusal(result, claim.supremum.bound.is_finite())
    if _truth(claim.supremum.bound, claim.relation, claim.bound):
        return _judge_verdict(result["verdict"], True)
    if result["verdict"] == "refuted" and len(result["witness"] or []) == 1:
        x = balls.value(result["witness"][0].get("x", str(claim.start)))
        if x < balls.ball(claim.start) or x > balls.ball(claim.end):
            return Contradiction(f"the witness {result['witness']} lies outside the region")
        truth = _truth(balls.value(claim.function, x=x), claim.relation, claim.bound)
        if truth is not None:
            return Contradiction(f"it holds at the witness {result['witness']}") if truth else Outcome.AGREED
    fails = _truth(claim.supremum.reached, claim.relation, claim.bound) is False
    return _judge_verdict(result["verdict"], False if fails else None)
