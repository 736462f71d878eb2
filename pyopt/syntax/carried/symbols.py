"""Settles whether a carried op defines the symbol that its text starts with, or only names it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.attributes import DictionaryAttr, StringAttr, SymbolRefAttr
from pyopt.ir.carried_text import LEADING_SYMBOL
from pyopt.ir.symbols import SYMBOL_NAME, symbol_name
from pyopt.ir.traits import Trait
from pyopt.syntax.scopes import Frame


def is_table(frames: Sequence[Frame]) -> bool:
    """Whether the region of the last frame may hold symbols: it is in tables all the way up, and no function."""
    for frame in reversed(frames):
        if frame.op.definition.known:
            return frame.op.definition.is_symbol_table
        doubts = frame.template and frame.template.doubts
        if frame.op.bindings or frame.op.operands or (doubts and doubts.has_signature):
            return False
    return True


def settle_symbols(frames: Sequence[Frame]) -> None:
    """Turn the leading references in the last frame into definitions.

    A visibility makes one sure. Failing that, the op must be in a symbol table, be the first there to
    claim the name, and have a region unless the table is a known one: `acme.call @f()` defines nothing.
    """
    frame, in_table = frames[-1], is_table(frames)
    taken = {symbol_name(op) for op in frame.region.ops()}
    for op, is_sure in sorted(frame.symbol_candidates, key=lambda c: (not c[1], not c[0].regions)):
        reference = op.properties[LEADING_SYMBOL]
        assert isinstance(reference, SymbolRefAttr)
        is_likely = in_table and not op.operands and (op.regions or frame.op.definition.is_symbol_table)
        is_free = reference.root not in taken or op.definition.has(Trait.SYMBOL)
        if is_free and (is_sure or (is_likely and not op.definition.known)):
            taken.add(reference.root)
            properties = {**op.properties, SYMBOL_NAME: StringAttr(reference.root)}
            del properties[LEADING_SYMBOL]
            op.properties = DictionaryAttr.of(properties)
