"""Settles what only its surroundings can tell about a carried op: which of its `%names` it introduces,
and whether it defines the symbol that its text starts with.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.ir.attributes import DictionaryAttr, StringAttr, SymbolRefAttr
from pyopt.ir.carried_text import LEADING_SYMBOL, CarriedText, Hole
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import UNKNOWN_TYPE
from pyopt.ir.values import Binding, Value
from pyopt.syntax.carried.op_reader import Doubts, Mention
from pyopt.syntax.op_templates import Label, OpTemplate
from pyopt.syntax.reader.statement_parser import Statements

if TYPE_CHECKING:
    from pyopt.syntax.reader.ir_builder import Frame, IRBuilder


class CarriedScopes:
    def __init__(self, builder: IRBuilder) -> None:
        self.builder = builder
        self.scopes = builder.scopes

    def complete(self, op: Operation, template: OpTemplate, names: list[str], bodies: Sequence[Statements]) -> None:
        """Give `op` its carried text, bindings and regions, and its operands if those were in question."""
        assert template.doubts is not None
        op.carried = template.carried
        if template.may_define:
            self.builder.frames[-1].symbol_candidates.append((op, template.doubts.surely_defines))
        introduced = self._sort_mentions(op, template.doubts, names, bodies) if template.may_bind else []
        mark = len(self.scopes.defined)
        for index in range(len(op.regions) + 1):
            for mention, binding in introduced:
                if mention.regions_before == index:
                    self.builder.name_argument(binding, names[mention.slot.index], mention.location, op.offset)
            if index < len(op.regions):
                self.scopes.carried.append(op.regions[index])
                self.builder.region(op, op.regions[index], template, template.regions[index], names, bodies)
                self.scopes.carried.pop()
        self.scopes.leave(mark)

    def _sort_mentions(
        self, op: Operation, doubts: Doubts, names: list[str], bodies: Sequence[Statements]
    ) -> list[tuple[Mention, Binding]]:
        """Make each mention an operand, a binding or both. Returns the bindings that bring a name into scope."""
        holes: list[Hole] = []
        operands: list[Value] = []
        bindings: list[Binding] = []
        introduced: list[tuple[Mention, Binding]] = []
        latest: dict[str, tuple[Mention, Binding]] = {}
        mentioned = [names[mention.slot.index] for mention in doubts.mentions]
        # Arguments are named either in the op's text or in the entry block's label.
        if bodies and all(b and isinstance(b[0][0], Label) and b[0][0].parameters for b in bodies):
            op.set_operands([self.scopes.use(name, UNKNOWN_TYPE, op.offset) for name in mentioned])
            op.carried = _variant(doubts, (Hole.OPERAND,) * len(mentioned))
            return []
        counts = Counter(mentioned)
        for mention, name in zip(doubts.mentions, mentioned, strict=True):
            is_late = bool(op.regions) and mention.regions_before == len(op.regions)
            hole = Hole.OPERAND if is_late else self._classify(op, doubts, mention, name, counts[name])
            if name in latest and name not in self.scopes.visible and not is_late:
                hole = Hole.BINDING
            holes.append(hole)
            if hole is not Hole.BINDING:
                operands.append(self.scopes.use(name, UNKNOWN_TYPE, op.offset))
            if hole is Hole.OPERAND:
                continue
            earlier = latest.get(name)
            if earlier and (earlier[0].regions_before == mention.regions_before or not mention.looks_introduced):
                bindings.append(earlier[1])
                continue
            bindings.append(Binding(UNKNOWN_TYPE, op, len(operands) - 1 if hole is Hole.TIED else None))
            latest[name] = mention, bindings[-1]
            introduced.append(latest[name])
        op.set_operands(operands)
        op.bindings = tuple(bindings)
        op.carried = _variant(doubts, tuple(holes))
        return introduced

    def _classify(self, op: Operation, doubts: Doubts, mention: Mention, name: str, count: int) -> Hole:
        if "#" in name:
            return Hole.OPERAND
        if name in self.scopes.visible:
            may_shadow = mention.looks_introduced or (mention.is_typed and (count > 1 or doubts.has_signature))
            return Hole.TIED if may_shadow and op.regions else Hole.OPERAND
        if not op.regions:
            in_table = self._is_table(len(self.builder.frames) - 1)
            is_declared = LEADING_SYMBOL in op.properties and mention.is_typed and (in_table or doubts.surely_defines)
            return Hole.BINDING if is_declared or mention.is_assigned else Hole.OPERAND
        if mention.is_assigned or doubts.surely_defines:
            return Hole.BINDING
        for frame in reversed(self.builder.frames):
            parent = frame.region.op
            assert parent is not None
            homes = _homes(frame)
            if name in homes:
                in_this_block = homes[name] == frame.region.blocks[-1].name
                is_ordered = parent.definition.defined and not parent.definition.has(Trait.GRAPH_REGIONS)
                if in_this_block and (is_ordered or mention.looks_introduced):
                    return Hole.BINDING
                return Hole.TIED if mention.looks_introduced else Hole.OPERAND
            if parent.definition.is_isolated:
                break
        return Hole.BINDING

    def _is_table(self, depth: int) -> bool:
        """Whether the region of that frame may hold symbols: it is in tables all the way up, and no function."""
        frame = self.builder.frames[depth]
        return self._holds_symbols(frame) and (depth == 0 or _is_known_table(frame) or self._is_table(depth - 1))

    def _holds_symbols(self, frame: Frame) -> bool:
        parent = frame.region.op
        assert parent is not None
        if parent.definition.known:
            return parent.definition.is_symbol_table
        doubts = frame.template and frame.template.doubts
        return not (parent.bindings or parent.operands or (isinstance(doubts, Doubts) and doubts.has_signature))

    def settle_symbols(self, frame: Frame) -> None:
        """Turn leading references into definitions.

        A visibility makes one sure. Failing that, the op must be in a symbol table, be the first there to
        claim the name, and have a region unless the table is a known one: `util.call @f()` defines nothing.
        """
        frames = self.builder.frames
        frames.append(frame)
        in_table = self._is_table(len(frames) - 1)
        frames.pop()
        taken = {symbol_name(op) for op in frame.region.ops()}
        for op, is_sure in sorted(frame.symbol_candidates, key=lambda c: (not c[1], not c[0].regions)):
            reference = op.properties[LEADING_SYMBOL]
            assert isinstance(reference, SymbolRefAttr)
            is_likely = in_table and not op.operands and (op.regions or _is_known_table(frame))
            is_free = reference.root not in taken or op.definition.has(Trait.SYMBOL)
            if is_free and (is_sure or (is_likely and not op.definition.known)):
                taken.add(reference.root)
                properties = {**op.properties, SYMBOL_NAME: StringAttr(reference.root)}
                del properties[LEADING_SYMBOL]
                op.properties = DictionaryAttr.of(properties)


def _is_known_table(frame: Frame) -> bool:
    return frame.region.op is not None and frame.region.op.definition.is_symbol_table


def _homes(frame: Frame) -> dict[str, str | None]:
    if frame.homes is None:
        frame.homes, block = {}, None
        for entry, names, *_ in frame.statements:
            if isinstance(entry, Label):
                block = entry.name[1:]
            frame.homes.update(
                dict.fromkeys(names if isinstance(entry, Label) else names[: len(entry.result_groups)], block)
            )
    return frame.homes


def _variant(doubts: Doubts, holes: tuple[Hole, ...]) -> CarriedText:
    """The template's carried text with each mention's hole as given. A location stays only after a binding."""
    if holes not in doubts.variants:
        remaining, last = iter(holes), Hole.OPERAND
        parts: list[str | Hole] = []
        for part in doubts.carried.parts:
            if part is Hole.OPERAND:
                part = last = next(remaining)
            if part is not Hole.LOCATION or last is not Hole.OPERAND:
                parts.append(part)
        doubts.variants[holes] = CarriedText(doubts.carried.name, tuple(parts))
    return doubts.variants[holes]
