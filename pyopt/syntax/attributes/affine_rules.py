"""The callbacks of `grammar/affine.lark`.

An expression arrives as a word, or as a list of operands with operators between them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pyopt.ir import affine
from pyopt.ir.affine import AffineExpr, AffineMapAttr, AffineSetAttr, Constant, Dim, Symbol
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.limits import MAX_NESTING
from pyopt.syntax.attributes.numbers import read_bounded
from pyopt.syntax.lalr.callbacks import Rules

rule = RULES = Rules()
Variables = tuple[int, int, dict[str, AffineExpr]]


@rule
def variables(dims: list[str] | None, symbols: list[str] | None) -> Variables:
    names: dict[str, AffineExpr] = {}
    for kind, words in ((Dim, dims), (Symbol, symbols)):
        for position, word in enumerate(words or ()):
            if word in names:
                raise Malformed(f"redefinition of identifier '{word}'")
            names[word] = kind(position)
    return len(dims or ()), len(symbols or ()), names


@rule
def negation(operand: Any) -> list[Any]:
    return [operand, "*", "-1"]


@rule
def affine_map(scope: Variables, results: list[Any] | None) -> AffineMapAttr:
    dims, symbols, names = scope
    return AffineMapAttr(dims, symbols, tuple([build_expression(result, names) for result in results or ()]))


@rule
def affine_set(scope: Variables, comparisons: list[Any] | None) -> AffineSetAttr:
    dims, symbols, names = scope
    constraints = [
        (build_expression([rhs, "-", lhs] if sign == "<" else [lhs, "-", rhs], names), sign == "=")
        for lhs, (sign, _), rhs in comparisons or [("0", "==", "0")]
    ]
    return AffineSetAttr(dims, symbols, tuple(constraints))


def build_expression(tree: str | list[Any], names: Mapping[str, AffineExpr]) -> AffineExpr:
    if isinstance(tree, str):
        if tree[0] in "-0123456789":
            return Constant(read_bounded(tree, 63, "constant too large for index"))
        if tree not in names:
            raise Malformed(f"use of undeclared identifier '{tree}'")
        return names[tree]
    result = build_expression(tree[0], names)
    for operator, operand in zip(tree[1::2], tree[2::2], strict=True):
        result = _apply(operator, result, build_expression(operand, names))
        if result.depth > MAX_NESTING:
            raise Malformed(f"affine expression is nested more than {MAX_NESTING} deep")
    return result


def _apply(operator: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if operator in ("+", "-"):
        return affine.add(lhs, rhs if operator == "+" else affine.negate(rhs))
    if operator == "*":
        if not lhs.is_symbolic and not rhs.is_symbolic:
            raise Malformed(
                "non-affine expression: at least one of the multiply operands has to be either a constant or symbolic"
            )
        return affine.multiply(lhs, rhs)
    if not rhs.is_symbolic:
        raise Malformed(f"non-affine expression: right operand of {operator} has to be either a constant or symbolic")
    return affine.combine(operator, lhs, rhs)
