"""2,000 mostly distinct LaTeX answers, beside Math-Verify."""

import csv
import io
from collections.abc import Sequence

import math_verify
from sympy.core.cache import clear_cache

import answers
from workload import Job, Json, require

STUDENTS = 400


class Grading:
    name = "grading"
    peer = "Math-Verify"
    target = 150.0
    megabytes: float | None = None

    def __init__(self) -> None:
        self.answers = _flat(STUDENTS)

    def job(self, scale: int) -> Job:
        files = {"assignment.toml": _assignment(), "answers.csv": _spreadsheet(STUDENTS * scale)}
        return Job([["grade", *files, "--json"]], files)

    def check(self, documents: Sequence[Json], scale: int) -> None:
        students = sorted(documents[0]["students"], key=lambda student: student["id"])
        results = [mark["result"] for student in students for mark in student["answers"]]
        for answer, result in zip(_flat(STUDENTS * scale), results, strict=True):
            require(result == ("correct" if answer.right else "incorrect"), f"{answer.text} is marked {result}")

    def solve(self) -> list[bool]:
        """Math-Verify also remembers its last 20 readings, which is too few to help a second run."""
        clear_cache()
        keys = {question: math_verify.parse(f"${question.latex_key}$") for question in answers.QUESTIONS}
        return [
            math_verify.verify(keys[answer.question], math_verify.parse(f"${answer.text}$")) for answer in self.answers
        ]

    def compare(self, documents: Sequence[Json], result: list[bool]) -> str:
        total, distinct = len(self.answers), len({answer.text for answer in self.answers})
        agreed = sum(mark == answer.right for mark, answer in zip(result, self.answers, strict=True))
        return f"of {total:,} answers, {distinct:,} distinct, pulsecheck marks all rightly and Math-Verify {agreed:,}"


def _flat(students: int) -> list[answers.Answer]:
    return [answer for row in answers.of_class(students) for answer in row]


def _assignment() -> str:
    tables = ['format = 1\ntitle = "Benchmark"\n']
    for question in answers.QUESTIONS:
        where = 'where = "w > 0 and delta > 0"\n' if "delta" in question.key else ""
        tables.append(
            f'[[question]]\nid = "{question.id}"\npoints = 1\nprompt = "Answer."\nkey = "{question.key}"\n{where}'
        )
    return "\n".join(tables)


def _spreadsheet(students: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["student", *(question.id for question in answers.QUESTIONS)])
    for number, row in enumerate(answers.of_class(students)):
        writer.writerow([f"s{number:06}", *(answer.text for answer in row)])
    return text.getvalue()
