"""Verdicts about networks and polynomials against Z3, and their witnesses against plain fractions."""

from fractions import Fraction
from random import Random

import piecewise
from exact import FRACTIONS, satisfiable
from program import Json, Program, Refusal
from tally import Contradiction, Finding, Outcome, Tally


def compare(program: Program, random: Random, count: int) -> list[Tally]:
    tallies, witnesses = [], Tally("rational witnesses", "fractions")
    for name, draw, inputs in [
        ("network claims", piecewise.network, 3),
        ("polynomial claims", piecewise.polynomial, 2),
    ]:
        tallies.append(Tally(name, "Z3"))
        claims = [piecewise.claim(random, draw, inputs) for _ in range(count)]
        for claim, result in zip(claims, program.check(list(map(str, claims))), strict=True):
            tallies[-1].add(str(claim), _judge(claim, result))
            if (point := _rational_witness(result)) is not None:
                witnesses.add(str(claim), _judge_witness(claim, point))
    return [*tallies, witnesses]


def _judge(claim: piecewise.Claim, result: Json | Refusal) -> Finding:
    if isinstance(result, Refusal):
        inhabited = satisfiable(claim.domain, claim.variables)
        return Contradiction(f"the region has a point, but: {result.message}") if inhabited else Outcome.REFUSED
    verdict = result["verdict"]
    if verdict == "undecided":
        return Outcome.UNDECIDED
    if verdict == "proved" and satisfiable(claim.domain, claim.variables) is False:
        return Contradiction("proved, but it speaks of no point")
    fails = satisfiable(claim.failure, claim.variables)
    if fails is None:
        return Outcome.UNCHECKED
    return (
        Outcome.AGREED if fails == (verdict == "refuted") else Contradiction(f"{verdict}, but Z3 finds it {not fails}")
    )


def _rational_witness(result: Json | Refusal) -> dict[str, Fraction] | None:
    if isinstance(result, Refusal) or len(result["witness"] or []) != 1:
        return None
    try:
        return {name: Fraction(text) for name, text in result["witness"][0].items()}
    except ValueError:
        return None


def _judge_witness(claim: piecewise.Claim, point: dict[str, Fraction]) -> Finding:
    if set(point) == set(claim.variables) and FRACTIONS.evaluate(claim.failure, point):
        return Outcome.AGREED
    return Contradiction(f"{point} is no counterexample")
