"""Makes the record of one of PyTorch's own ops when it is first met, from its row of `op_table`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from pyopt.definitions.costs import Work
from pyopt.definitions.effects import Effect
from pyopt.definitions.interfaces import Interface
from pyopt.definitions.ops import OpDef
from pyopt.dialects.torch.dialect import torch
from pyopt.dialects.torch.effects import LEAVES_LISTS, MAKES_LIST, on_values
from pyopt.dialects.torch.kinds import MANY, constraint_for
from pyopt.dialects.torch.op_table import Row, row_of
from pyopt.ir.operations import Operation

_OPEN_NAMESPACES = ("aten.", "prims.")
"""An op of these that has no row is of another release, and has the syntax that the others have."""
_SEEING_IDENTITY = ("aten.__is__", "aten.__isnot__")
"""These tell equal lists apart, so those that they are given must not be merged."""
_ANY_OPERANDS = "$inputs attr-dict `:` type($inputs) (`->` type($outputs)^)?"


class Kernel(Interface):
    """One of PyTorch's own ops. `row` is None if the table lacks it."""

    def __init__(self, row: Row | None) -> None:
        self.row = row


def record(mnemonic: str) -> OpDef:
    """That of an op which the table has."""
    found = find_op(mnemonic)
    assert found is not None and row_of(mnemonic), mnemonic
    return found


def aten(names: str) -> list[OpDef]:
    """The records of the ops of `aten` with these names. One of another namespace is named with `::`."""
    return list(map(record, qualified(names)))


def qualified(names: str) -> list[str]:
    return [name.replace("::", ".") if "::" in name else f"aten.{name}" for name in names.split()]


def functional_name(mnemonic: str) -> str:
    """The op that computes the same: `add.Tensor` for `add_.Tensor`, `view` for `view_copy`, `atan2` for `.out`."""
    return re.sub(r"(?<=[a-z\d])_(copy)?(?=\.|$)", "", mnemonic).removesuffix(".out")


def usual_syntax(operands: Collection[str], results: Collection[str]) -> str:
    listed = " `,` ".join([f"${name}" for name in operands])
    types = ["type(operands)"] * bool(operands) + ["type(results)"] * bool(results)
    return f"{listed} attr-dict `:` {' `->` '.join(types)}"


def find_op(mnemonic: str) -> OpDef | None:
    """A plugin that adds to this dialect asks again each time."""
    if (made := torch.ops.get(f"torch.{mnemonic}")) is not None:
        return made
    if (row := row_of(mnemonic)) is not None:
        return _define(mnemonic, row)
    if not mnemonic.startswith(_OPEN_NAMESPACES):
        return None
    parts: dict[str, Any] = {"operands": {"inputs": MANY}, "results": {"outputs": MANY}}
    definition = torch.define(mnemonic, syntax=_ANY_OPERANDS, interfaces=[Kernel(None)], **parts)
    definition.cost(unknown_work)
    return definition


def unknown_work(op: Operation) -> Work:
    return Work(None, None)


def _define(mnemonic: str, row: Row) -> OpDef:
    """A tensor that nothing needs is exported as None, so any result that is a tensor may be that."""
    definition = torch.define(
        mnemonic,
        operands={name: constraint_for(kind) for name, kind in row.operands.items()},
        results={name: constraint_for(kind + "?" * (kind == "Tensor")) for name, kind in row.results.items()},
        syntax=usual_syntax(row.operands, row.results),
        interfaces=[Kernel(row)],
    )
    if len(row.results) > 1:
        definition.result_names(lambda op: list(row.results))
    takes_any, gives_any = (not {"any", "any?"}.isdisjoint(parts.values()) for parts in (row.operands, row.results))
    if not row.mutates and not (takes_any and gives_any) and mnemonic not in _SEEING_IDENTITY:
        definition.implement(LEAVES_LISTS)
    if not row.mutates and not gives_any:
        definition.implement(MAKES_LIST)
    if row.results and not row.mutates:
        definition.compute_effects(partial(_effects, row))
    return definition


def _effects(row: Row, op: Operation) -> Sequence[Effect] | None:
    is_off = row.switch is not None and getattr(op[row.switch].constant, "value", None) == 0
    return None if row.draws and not is_off else on_values(op)
