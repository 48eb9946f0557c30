"""Reads the plain spelling of pulsecheck's language, so that one text can be evaluated in several arithmetics."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Generic, TypeVar

T = TypeVar("T")

OPERATORS: Mapping[str, Callable[..., object]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "Pow": operator.pow,
    "USub": operator.neg,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}


@dataclass(frozen=True)
class Call:
    """A function, or an operator under the name that `ast` gives it."""

    name: str
    arguments: tuple["Tree", ...]


Tree = Fraction | str | Call


@dataclass(frozen=True)
class Arithmetic(Generic[T]):
    """A meaning for numbers and functions. Operators that `functions` leaves out are Python's own."""

    number: Callable[[Fraction], T]
    functions: Mapping[str, Callable[..., T]]
    inspect: Callable[[T], T] = lambda value: value

    def evaluate(self, text: str, point: Mapping[str, T]) -> T:
        return self._fold(parse(text), point)

    def _fold(self, tree: Tree, point: Mapping[str, T]) -> T:
        if isinstance(tree, Call):
            function = self.functions.get(tree.name) or OPERATORS[tree.name]
            return self.inspect(function(*(self._fold(part, point) for part in tree.arguments)))  # type: ignore[arg-type]
        if isinstance(tree, str):
            return point[tree] if tree in point else self.functions[tree]()
        return self.number(tree)


@lru_cache(maxsize=256)
def parse(text: str) -> Tree:
    # Numbers become strings so that Python does not round them.
    source = re.sub(r"(?<![\w.])\d+(\.\d+)?(e-?\d+)?", r"'\g<0>'", text)
    source = re.sub(r"(?<![<>!])=", "==", source).replace("^", "**").replace("if(", "choose(")
    return _convert(ast.parse(source, mode="eval").body)


def _convert(node: ast.expr) -> Tree:
    def call(operation: ast.AST, *parts: ast.expr) -> Tree:
        return Call(type(operation).__name__, tuple(map(_convert, parts)))

    match node:
        case ast.Constant(str(digits)):
            return Fraction(digits)
        case ast.Name(name):
            return name
        case ast.Call(ast.Name(name), arguments):
            return Call(name, tuple(map(_convert, arguments)))
        case ast.UnaryOp(sign, operand):
            return call(sign, operand)
        case ast.BinOp(left, operation, right):
            return call(operation, left, right)
        case ast.BoolOp(connective, parts):
            return call(connective, *parts)
        case ast.Compare(first, relations, rest):
            links = map(call, relations, [first, *rest], rest)
            return reduce(lambda chain, link: Call("And", (chain, link)), links)
    raise ValueError(f"cannot read {ast.unparse(node)}")
