"""TorchScript's classes and modules, and the global slots that those become."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.inlining import Inlining
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import FLAG, FLAT_SYMBOL, OWN_SYMBOL, STRING, TYPE_ATTR, array_of
from pyopt.dialects.torch.dialect import torch
from pyopt.dialects.torch.kinds import ANY, MANY, MODULE, NONE, TENSOR
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.attributes.foreign_bodies import symbol_name
from pyopt.syntax.print_templates import LINE_BREAK

_NAMED = {"name": STRING}
_MEMBER = {"name": STRING, "isPrivate": FLAG}
_SLOT = {"slot": FLAT_SYMBOL}


def _holder(mnemonic: str, summary: str, syntax: str, traits: Trait = Trait.NONE, **facts: Any) -> OpDef:
    end = torch.define(
        f"{mnemonic}_terminator", traits=Trait.TERMINATOR, parents=[f"torch.{mnemonic}"], syntax="attr-dict"
    )
    traits |= Trait.ONE_BLOCK
    return torch.define(mnemonic, summary, regions=["body"], traits=traits, terminator=end.name, syntax=syntax, **facts)


CLASS_TYPE = _holder(
    "class_type", "A class.", "$sym_name $body attr-dict", Trait.SYMBOL, properties={"sym_name": OWN_SYMBOL}
)
torch.define(
    "attr",
    "Declares an attribute of a class.",
    properties=_MEMBER | {"type": TYPE_ATTR},
    parents=[CLASS_TYPE.name],
    syntax="(`private` $isPrivate^)? $name `:` $type attr-dict",
)
torch.define(
    "method",
    "Declares a method of a class.",
    properties=_MEMBER | {"function": FLAT_SYMBOL},
    parents=[CLASS_TYPE.name],
    syntax="(`private` $isPrivate^)? $name `,` $function attr-dict",
)
NN_MODULE = _holder(
    "nn_module", "An instance of a class.", "$body attr-dict `:` type($result)", results={"result": MODULE}
)
torch.define(
    "slot",
    "The value of an attribute of a module.",
    operands={"value": ANY},
    properties=_NAMED,
    parents=[NN_MODULE.name],
    syntax="$name `,` $value attr-dict `:` type($value)",
)
torch.define("prim.CreateObject", "A new instance.", results={"result": MODULE}, syntax="attr-dict type($result)")
torch.define(
    "prim.GetAttr",
    "Reads an attribute of a module.",
    operands={"receiver": MODULE},
    results={"result": ANY},
    properties=_NAMED,
    syntax="$receiver `[` $name `]` attr-dict `:` type($receiver) `->` type($result)",
)
torch.define(
    "prim.SetAttr",
    "Writes an attribute of a module.",
    operands={"receiver": MODULE, "value": ANY},
    properties=_NAMED,
    syntax="$receiver `[` $name `]` `=` $value attr-dict `:` type($receiver) `,` type($value)",
)
torch.define(
    "prim.CallMethod",
    "Calls a method of a module.",
    operands={"receiver": MODULE, "methodOperands": MANY},
    results={"result": ANY},
    properties=_NAMED,
    syntax="$receiver `[` $name `]` `(` $methodOperands `)` attr-dict `:` type($receiver) `,` "
    "functional-type($methodOperands, $result)",
)
torch.define(
    "prim.Enter",
    "Starts a `with` block.",
    operands={"inp": ANY},
    results={"result": NONE},
    syntax="$inp attr-dict `:` type($inp)",
)
torch.define(
    "prim.Exit",
    "Ends a `with` block.",
    operands={"inp": ANY},
    results={"result": TENSOR},
    syntax="$inp attr-dict `:` type($inp) `->` type($result)",
)
_LOAD = torch.define(
    "prim.Load",
    "Reads a local variable.",
    results={"result": ANY},
    properties=_NAMED,
    syntax="$name attr-dict `:` type($result)",
)
_STORE = torch.define(
    "prim.Store",
    "Writes a local variable.",
    operands={"value": ANY},
    properties=_NAMED,
    syntax="$name `,` $value attr-dict `:` type($value)",
)


class _Inlining(Inlining):
    def allows_op(self, op: Operation) -> bool:
        """The name of a local variable belongs to its function, and the caller may use it too."""
        return op.definition not in (_LOAD, _STORE)


torch.inlining = _Inlining()

torch.define(
    "global_slot",
    "A global variable.",
    properties={"sym_name": OWN_SYMBOL, "sym_visibility": STRING.or_none(), "typeBound": TYPE_ATTR},
    traits=Trait.SYMBOL,
    syntax="($sym_visibility^)? $sym_name attr-dict `:` $typeBound",
)
torch.define(
    "global_slot.get",
    "Reads a global.",
    results={"result": ANY},
    properties=_SLOT,
    syntax="$slot attr-dict `:` type($result)",
)
torch.define(
    "global_slot.set",
    "Writes a global.",
    operands={"value": ANY},
    properties=_SLOT,
    syntax="$slot `=` $value attr-dict `:` type($value)",
)
MODULE_INITIALIZER = torch.define(
    "global_slot.module_initializer",
    "Computes the first values of all globals.",
    regions=["initializer"],
    traits=Trait.ISOLATED | Trait.ONE_BLOCK,
    syntax="$initializer attr-dict",
)
INITIALIZE_SLOTS = torch.define(
    "initialize.global_slots",
    "Gives each global its first value.",
    operands={"initialValues": MANY},
    properties={"slotSymNames": array_of(FLAT_SYMBOL, "symbol ref array attribute")},
    traits=Trait.TERMINATOR,
    parents=[MODULE_INITIALIZER.name],
    syntax="attr-dict custom<SlotValues>($slotSymNames, $initialValues, type($initialValues))",
)


@INITIALIZE_SLOTS.constrain
def _check_slots(initialValues: Sequence[Type], slotSymNames: Sequence[SymbolRefAttr]) -> None:
    require(len(initialValues) == len(slotSymNames), "expected number of operands to match number of slots")


def _read_slots(items: list[list[Any]]) -> tuple[list[Any], ...]:
    return (
        [SymbolRefAttr(symbol_name(item[0])) for item in items],
        [item[1] for item in items],
        [item[2] for item in items],
    )


def _write_slots(p: Speller, names: Sequence[SymbolRefAttr], values: Sequence[str], types: Sequence[Type]) -> str:
    lines = [f"{LINE_BREAK}  {p(name)}({value} : {p(t)})" for name, value, t in zip(names, values, types, strict=True)]
    return f"[{''.join(lines)}{LINE_BREAK}]"


torch.directive("SlotValues", "slot_values", _read_slots, _write_slots)
