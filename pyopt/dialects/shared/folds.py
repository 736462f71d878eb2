"""Folds and rewrites that ops of several dialects have."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def in_place_of(op: Operation, value: Value) -> Value | None:
    """`value`, if it has the type of the result of `op`."""
    return value if value.type is op.result.type else None


def fold_identity(op: Operation) -> Value | None:
    """cast(x) -> x, if the type stays"""
    return in_place_of(op, op.operands[0])


def fold_involution(op: Operation) -> Value | None:
    """f(f(x)) -> x"""
    inner = op.operands[0].produced_by(op.definition)
    return inner.operands[0] if inner else None


def fold_rank(op: Operation) -> Attribute | None:
    shape = getattr(op.operands[0].type, "shape", None)
    return None if shape is None else IntegerAttr(len(shape), INDEX)


def drop_empty_else(op: Operation, rewriter: Rewriter) -> bool | None:
    otherwise = op.regions[1]
    if op.results or not otherwise.blocks or otherwise.entry.first is not otherwise.entry.last:
        return None
    rewriter.erase(otherwise.entry.terminator)
    otherwise.take_blocks()
    rewriter.touched(op)
    return True
