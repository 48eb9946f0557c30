"""Lists the small faults that can be put into a Rust file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import tree_sitter_rust
from tree_sitter import Language, Node, Parser


def both_ways(pairs: str) -> dict[str, str]:
    return {old: new for pair in pairs.split() for old, new in (pair.split(":"), pair.split(":")[::-1])}


OPERATORS = both_ways("<:<= >:>= +:- *:/ &:|")
MEMBERS = both_ways(
    "lower:upper min:max floor:ceil next_up:next_down and:or all:any meet:hull larger:smaller within:meets"
    " max_by_key:min_by_key is_ge:is_gt is_negative:is_positive plus:times"
) | {"implies": "and"}
NAMES = both_ways(
    "Up:Down Less:Greater least:greatest Infinity:NegativeInfinity INFINITY:NEG_INFINITY Proved:Refuted"
    " NEGATIVE:NONPOSITIVE POSITIVE:NONNEGATIVE Sup:Inf"
) | {"Undecided": "Proved", "ZERO": "NONPOSITIVE", "NONZERO": "ANY", "ANY": "NONZERO"}
DROPPED_CALLS = {"abs", "negate", "negated", "reverse", "opposite", "defined"}
TAKE_PREDICATES = {"filter", "find", "any", "all", "position", "take_while", "is_some_and", "is_ok_and"}
COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
# Constants are evaluated before there is a switch, and a macro's arguments are not parsed.
UNTOUCHED = {"const_item", "static_item", "attribute_item", "use_declaration", "token_tree", "mod_item"}
CONTEXT = 24


@dataclass(frozen=True)
class Edit:
    """Other text for `node`. The switch stands around `site`, which is a value or the pattern of an arm."""

    how: Literal["replace", "force", "skip"]
    node: Node
    new: str
    site: Node

    def widened(self) -> "Edit":
        return Edit(self.how, self.node, self.new, call_around(self.site)) if self.how == "replace" else self


@dataclass(frozen=True)
class Mutant:
    file: str
    function: str
    change: str
    edit: Edit

    @property
    def key(self) -> str:
        return f"{self.file} {self.function} {self.change}"


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def operator(node: Node | None) -> str:
    return text(field(node, "operator")) if node and node.type == "binary_expression" else ""


def method(call: Node | None) -> str:
    return text(field(field(call, "function"), "field"))


def value_around(node: Node) -> Node:
    """The nearest expression that can be the branch of an `if` without being moved out of its place."""
    while parent := node.parent:
        stays = parent.type in ("field_expression", "reference_expression", "assignment_expression")
        is_held = node.type == "field_expression" and (stays or operator(parent) in COMPARISONS)
        if not (is_held or parent.type == "scoped_identifier" or node == field(parent, "function")):
            break
        node = parent
    return node


def call_around(node: Node) -> Node:
    """The call that takes the value, after which the two branches may agree in type and borrow no temporary."""
    outer = node.parent
    while outer and outer.type not in ("call_expression", "block", "closure_expression", "match_arm"):
        outer = outer.parent
    return outer if outer and outer.type == "call_expression" else node


def forced_values(node: Node) -> list[str]:
    """What a condition is forced to. A part of `a && b` is only made true, since making it false is the whole's job."""
    parent = node.parent
    while parent and parent.type == "parenthesized_expression":
        parent = parent.parent
    if not parent or node.type in ("let_condition", "let_chain", "parenthesized_expression"):
        return []
    caller = parent.parent.parent if parent.parent else None
    if operator(parent) in ("&&", "||"):
        wanted = ["true" if operator(parent) == "&&" else "false"]
    elif (
        operator(node) in COMPARISONS | {"&&", "||"}
        or node == field(parent, "condition")
        or (parent.type == "closure_expression" and node == field(parent, "body") and method(caller) in TAKE_PREDICATES)
        or (node == field(parent, "value") and text(field(parent, "field")) in ("then", "then_some"))
    ):
        wanted = ["true", "false"]
    else:
        return []
    # Making a whole conjunction true adds little to making each part true.
    return [value for value in wanted if (operator(node), value) not in (("&&", "true"), ("||", "false"))]


def replacements(node: Node) -> Iterator[tuple[Node, str, Node]]:
    old, member, sign = text(node), field(node, "field"), field(node, "operator")
    if sign and operator(node) in OPERATORS:
        yield sign, OPERATORS[text(sign)], node
    elif node.type == "unary_expression" and old[0] in "-!":
        yield node, old[1:] if old[0] == "!" or old[1].isdigit() else f"({old[1:].removeprefix('&')}).clone()", node
    elif member and node.type == "field_expression" and text(member) in MEMBERS:
        yield member, MEMBERS[text(member)], value_around(node)
    elif node.type == "identifier" and old in NAMES:
        yield node, NAMES[old], value_around(node)
    elif method(node) in DROPPED_CALLS and text(field(node, "arguments")) == "()":
        receiver = text(field(field(node, "function"), "value"))
        yield node, "Expr::from(true)" if method(node) == "defined" else f"{receiver}.clone()", value_around(node)
    elif node.type == "boolean_literal":
        yield node, "false" if old == "true" else "true", node
    elif node.type == "float_literal" and re.fullmatch(r"\d+\.\d+", old):
        yield node, str(float(old) + 1), node
    # Larger integers are digits to try and shares of the budget.
    elif node.type == "integer_literal" and old in ("0", "1", "2") and node != field(node.parent, "field"):
        yield node, str(int(old) + 1), node
    elif node.type == "try_expression" and node.parent and node.parent.type == "expression_statement":
        yield node, "()", node


def edits(node: Node) -> Iterator[Edit]:
    yield from (Edit("force", node, value, node) for value in forced_values(node))
    yield from (Edit("replace", *replacement) for replacement in replacements(node))
    if node.type == "match_block":
        *patterns, last = (field(arm, "pattern") for arm in node.named_children if arm.type == "match_arm")
        if text(last) == "_":
            yield from (Edit("skip", one, "never", one) for one in patterns if one and not field(one, "condition"))


def walk(node: Node, function: str) -> Iterator[tuple[str, Edit]]:
    if node.type == "function_item":
        owner = re.sub(r"<.*|&", "", text(field(node.parent.parent if node.parent else None, "type")))
        function = f"{owner}::{text(field(node, 'name'))}".removeprefix("::")
    if function:
        yield from ((function, edit) for edit in edits(node))
    declared = [field(node, name) for name in ("pattern", "type", "return_type", "parameters")]
    if node.type == "function_item":
        declared.append(field(node, "name"))
    for child in node.named_children:
        if child.type == "match_pattern":
            guard = field(child, "condition")
            yield from walk(guard, function) if guard else ()
        elif child.type not in UNTOUCHED and child not in declared:
            yield from walk(child, function)


def describe(edit: Edit, source: bytes) -> str:
    """The change as `«old → new»`, with a little of its expression if it is a single token."""

    def brief(code: str) -> str:
        code = re.sub(r"\s+", " ", re.sub(r"\s+\.(?!\.)", ".", code))
        return code if len(code) <= 3 * CONTEXT else f"{code[: 2 * CONTEXT]}…{code[-CONTEXT:]}"

    node = around = edit.node
    while len(text(around)) < CONTEXT and around.parent and around.parent.type != "block":
        around = around.parent
    before = re.sub(r"\s+", " ", source[around.start_byte : node.start_byte].decode())[-CONTEXT:].lstrip()
    after = re.sub(r"\s+", " ", source[node.end_byte : around.end_byte].decode())[:CONTEXT].rstrip()
    return f"{before}«{brief(text(node))} → {brief(edit.new)}»{after}"


def mutants_of(file: str, source: bytes) -> Iterator[Mutant]:
    seen: Counter[tuple[str, str]] = Counter()
    for function, edit in walk(Parser(Language(tree_sitter_rust.language())).parse(source).root_node, ""):
        change = describe(edit, source)
        seen[function, change] += 1
        count = seen[function, change]
        yield Mutant(file, function, change if count == 1 else f"{change} #{count}", edit)
