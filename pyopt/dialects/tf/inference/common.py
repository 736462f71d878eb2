"""Attaches rules that see only shapes. A result keeps the element type that its op states."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.attaching import Rule, for_each
from pyopt.dialects.tf.adapters import Function, asking_for, keywords_of
from pyopt.dialects.tf.records import records
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType


def shape_rule(mnemonics: str) -> Callable[[Rule], Rule]:
    """The rule takes the shapes of the operands in order, and by keyword all else that `infer` may take.

    It returns the shape of every result, or a list with one for each.
    """

    def attach(rule: Rule) -> Rule:
        on_types = _on_types(rule)
        for definition in records(mnemonics):
            definition.infer(on_types, verifies=False)
        return rule

    return attach


def integer_rule(mnemonics: str) -> Callable[[Rule], Rule]:
    """As `infer_integers`. For several results, the rule returns a list."""
    return for_each(records(mnemonics), OpDef.infer_integers)


def _on_types(rule: Function) -> Function:
    def infer(*operands: TensorType, op: Operation, **parts: Any) -> list[TensorType]:
        try:
            found = rule(*[type_.shape for type_ in operands], **parts, **({"op": op} if takes_op else {}))
        except BrokenRule as broken:
            raise BrokenRule(f"{broken}, given {', '.join([f'{str(type_)!r}' for type_ in operands])}") from None
        stated: Any = op.result_types
        shapes = found if type(found) is list else [found] * len(stated)
        require(len(shapes) == len(stated), f"has {len(stated)} results where its operands call for {len(shapes)}")
        return [TensorType(shape, type_.element) for shape, type_ in zip(shapes, stated, strict=True)]

    takes_op = "op" in (names := keywords_of(rule))
    return asking_for(infer, names)
