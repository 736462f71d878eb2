"""What the executables of IREE's `flow`, `stream` and `hal` dialects share."""

from __future__ import annotations

import re
from collections.abc import Hashable
from itertools import pairwise

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import IntegerAttr, SymbolRefAttr
from pyopt.ir.carried_text import LEADING_SYMBOL, CarriedText, Hole
from pyopt.ir.operations import Operation
from pyopt.ir.strings import unquote
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX

FUNCTION = "function_ref"
EXPORT_NAMES = (SYMBOL_NAME, VISIBILITY, FUNCTION, LEADING_SYMBOL)
"""The properties that `own_name`, `exported_function` and `export_form` account for."""
_ORDINAL = r"^(?:\s*ordinal\s*\([^)]*\)|(?=\s*layout\b))"
"""In the text that follows an export's name: its ordinal, or the place for one."""


def describe_container(dialect: Dialect, mnemonic: str, *properties: str, traits: Trait = Trait.OBJECT) -> OpDef:
    """An executable, or a part of one, that holds exports. IREE always writes its visibility."""
    traits |= Trait.SYMBOL | Trait.SYMBOL_TABLE | Trait.ISOLATED
    return dialect.describe(mnemonic, traits, [SYMBOL_NAME, VISIBILITY, *properties], states_visibility=True)


def describe_export(dialect: Dialect, *properties: str) -> OpDef:
    return dialect.describe(
        "executable.export", Trait.EXPORT, [SYMBOL_NAME, VISIBILITY, *properties], states_visibility=True
    )


def _alias_position(export: Operation) -> int | None:
    """In custom form an export is written `@function`, or `@function as("name")`: where that `as` is."""
    parts = export.carried.essence.parts if export.carried else ()
    position = parts.index(Hole.SYMBOL) + 1 if Hole.SYMBOL in parts else len(parts)
    return position if parts[position : position + 2] == ("as", "(") and str(parts[position + 2])[0] == '"' else None


def exported_function(export: Operation) -> str | None:
    """The name, in the inner module, of the function that an export stands for."""
    stated = export.attr(FUNCTION) or export.properties.get(LEADING_SYMBOL)
    return stated.root if isinstance(stated, SymbolRefAttr) else symbol_name(export)


def exported_op(export: Operation) -> Operation | None:
    """That function itself."""
    parent, name = export.parent_op, exported_function(export)
    siblings = [op for region in parent.regions for op in region.ops()] if parent else []
    inner = [op for module in siblings if module.definition.has(Trait.MODULE) for op in module.regions[0].ops()]
    return next((op for op in inner if symbol_name(op) == name), None)


def own_name(op: Operation) -> str | None:
    """As `symbol_name`, but right for an export in custom form too."""
    if op.carried is None or not op.definition.is_export:
        return symbol_name(op)
    position = _alias_position(op)
    return exported_function(op) if position is None else unquote(str(op.carried.essence.parts[position + 2]))


def export_form(export: Operation) -> Hashable:
    """An export's kind, its text without its name, and its visibility."""
    parts, position = export.carried.essence.parts if export.carried else (), _alias_position(export)
    text = parts if position is None else parts[:position] + parts[position + 4 :]
    return export.definition, text, visibility(export)


def links_objects(holder: Operation) -> bool:
    """Whether an executable or a variant takes code from files."""
    return bool(holder.attr("objects") or (holder.carried and "objects" in holder.carried.essence.parts))


def binds_by_name(symbol: Operation) -> bool:
    """A symbol without a body may stand for something outside, unless it is private and no function."""
    if symbol.definition.is_symbol_table or any(region.blocks for region in symbol.regions):
        return False
    words = symbol.carried.essence.parts if symbol.carried else ()
    is_function = symbol.attr("function_type") is not None or (Hole.SYMBOL, "(") in pairwise(words)
    return is_function or not (visibility(symbol) == "private" or '"private"' in words)


def set_ordinal(export: Operation, number: int) -> bool:
    """Returns whether that changed it."""
    before = export.carried, export.properties, export.attributes
    if export.carried is None:
        export.set_attr("ordinal", IntegerAttr(number, INDEX))
    elif Hole.SYMBOL in (parts := export.carried.parts):
        place = parts.index(Hole.SYMBOL) + 1
        if place < len(parts) and isinstance(following := parts[place], str):
            changed = re.sub(_ORDINAL, f" ordinal({number})", following)
            parts = (*parts[:place], changed, *parts[place + 1 :])
            export.carried = CarriedText(export.carried.name, parts, export.carried.others)
    return before != (export.carried, export.properties, export.attributes)
