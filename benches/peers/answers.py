"""A seeded class's LaTeX answers to five questions, each known to be right or wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Question:
    id: str
    key: str
    latex_key: str
    spell: Callable[[int, int, int], list[str]]
    """Ways to write the key with two arbitrary whole numbers. They are wrong unless the third number is 0."""


@dataclass(frozen=True)
class Answer:
    question: Question
    text: str
    right: bool


def _fraction(m: int, n: int, slip: int) -> list[str]:
    return [
        rf"\frac{{{23 * m + slip}}}{{{300 * m}}}",
        rf"\frac{{{23 + n + slip}}}{{300}} - \frac{{{n}}}{{300}}",
        rf"\dfrac{{{23 * n}}}{{{m}}} \cdot \frac{{{m + slip}}}{{{300 * n}}}",
    ]


def _root(m: int, n: int, slip: int) -> list[str]:
    return [
        rf"\frac{{{3 * m + slip} - {m}\sqrt{{5}}}}{{{8 * m}}}",
        rf"\frac{{{3 * n + slip}}}{{{8 * n}}} - \frac{{\sqrt{{{5 * m * m}}}}}{{{8 * m}}}",
    ]


def _count(m: int, n: int, slip: int) -> list[str]:
    return [rf"{m} \cdot {n} + {9801 - m * n + slip}", rf"\frac{{{9 * m + slip} \times 33^{{2}}}}{{{m}}}"]


def _bump(m: int, n: int, slip: int) -> list[str]:
    return [
        rf"2 w \delta - \frac{{{2 * m + slip}\delta^2}}{{{3 * m}}}",
        rf"\frac{{\delta}}{{{3 * m}}} \cdot \left({6 * m + slip} w - {2 * m}\delta\right)",
        rf"{n + 2 + slip} w \delta - \frac{{2}}{{3}}\delta^{{2}} - {n}\delta w",
    ]


def _pulse(m: int, n: int, slip: int) -> list[str]:
    return [
        rf"\frac{{{2 * m + slip} w \delta - {m} w^2}}{{{m}\delta}}",
        rf"{n + 2 + slip} w - \frac{{w^{{2}} + {n} w \delta}}{{\delta}}",
    ]


# The width of a ramp is delta here, because Math-Verify can read gamma as the gamma function.
QUESTIONS = [
    Question("fraction", "23/300", r"\frac{23}{300}", _fraction),
    Question("root", "(3 - sqrt(5))/8", r"\frac{3 - \sqrt{5}}{8}", _root),
    Question("count", "9801", "9801", _count),
    Question("bump", "2*w*delta - 2*delta^2/3", r"2 w \delta - \frac{2\delta^2}{3}", _bump),
    Question("pulse", "2*w - w^2/delta", r"2 w - \frac{w^2}{\delta}", _pulse),
]


def of_class(students: int) -> list[list[Answer]]:
    """One row for each student. Two answers in three are right."""
    random = Random(1)

    def answer(question: Question) -> Answer:
        slip = random.choice([0, 0, random.randint(1, 9)])
        spellings = question.spell(random.randint(2, 5 * students), random.randint(2, students), slip)
        return Answer(question, random.choice(spellings).replace("+ -", "- "), right=slip == 0)

    return [[answer(question) for question in QUESTIONS] for _ in range(students)]
