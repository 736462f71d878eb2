"""Replaces a call by a copy of the callee's body. The hooks are those of `pyopt.definitions.inlining.Inlining`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.calls import has_final_body
from pyopt.analysis.copies import has_own_state
from pyopt.analysis.effects import only_reads
from pyopt.analysis.placement import own_placement, placement_around, places_values
from pyopt.definitions.inlining import Inlining
from pyopt.definitions.interfaces import CallLike
from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import lookup
from pyopt.ir.blocks import Block
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import UNKNOWN_LOCATION, CallSiteLocation
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.symbols import has_symbol_refs
from pyopt.ir.traits import NO_BRANCHES, Trait
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.rewriter import Rewriter

_NO_HOOKS = Inlining()


def _hooks(op: Operation) -> Inlining:
    dialect = op.definition.dialect
    return (dialect and dialect.inlining) or _NO_HOOKS


def _arguments(call: Operation) -> Sequence[Value]:
    interface = CallLike.of(call)
    return interface.arguments(call) if interface else call.operands


def _is_portable(definition: OpDef) -> bool:
    """Whether an op of this kind is known not to depend on the function around it, nor to leave it."""
    dialect = definition.dialect
    if definition.is_loaded and definition.is_terminator and not definition.has(Trait.RETURN):
        return bool(dialect and dialect.inlining)  # It may return from a region further out.
    return definition.defined or definition.effects is not None or bool(dialect and dialect.inlining)


def holds_several_blocks(host: Operation | None) -> bool:
    """Whether the regions of `host` are known to allow branches."""
    return host is not None and host.definition.defined and not host.definition.has(NO_BRANCHES)


def _serves_as_terminator(call: Operation) -> bool:
    """An op without a definition may end a block that needs a terminator. What is inlined for it may not."""
    host = call.parent_op
    return call.next is None and not call.definition.defined and host is not None and host.definition.needs_terminators


class Callee:
    """What holds of a function's body wherever it is called, until it changes."""

    def __init__(self, function: Operation) -> None:
        self.function = function
        self.blocks = function.regions[0].blocks if has_final_body(function) else []
        self.exits = [block.terminator for block in self.blocks if not block.successors]
        self.ops = ops = list(function.regions[0].walk()) if self.blocks else []
        self.size = len(ops)
        self.may_be_copied = not any(map(has_own_state, ops))
        self.placement = list(own_placement(function))
        self.places_values = places_values(function)
        self.names_symbols = any(map(has_symbol_refs, ops))
        self.choosy = [op for op in ops if type(_hooks(op)).allows_at is not Inlining.allows_at]
        """The ops that are valid only in some places."""
        returns = all(op.definition.has(Trait.RETURN) for op in self.exits)
        self.is_inlinable = (
            bool(self.blocks)
            and returns
            and not function.regions[0].in_doubt
            and all(_hooks(op).allows_op(op) for op in ops)
        )
        hidden = [lookup(name) for op in ops if op.carried for name in op.carried.others]
        kinds = {*[lookup(op.name) if op.definition.is_stand_in else op.definition for op in ops], *hidden}
        self.is_portable = all(map(_is_portable, kinds)) and not any(kind.is_terminator for kind in hidden)

    def fits(self, call: Operation, *, allow_unknown_ops: bool = False) -> bool:
        """Whether the body would be valid in place of `call`."""
        hooks, function, host = _hooks(call), self.function, call.parent_op
        is_pinned = any(result.is_pinned_by(user) for result in call.results for user in result.users)
        if not self.is_inlinable or call.carried is not None or is_pinned or _serves_as_terminator(call):
            return False
        if not self.is_portable and not allow_unknown_ops:
            return False
        if any(outer is function for outer in call.ancestors()) or not hooks.allows_call(call, function):
            return False
        if (len(self.blocks) > 1 or not self.exits) and not holds_several_blocks(host):
            return False
        if host is not None and host.definition.has(Trait.GRAPH_REGIONS) and not self._is_unordered():
            return False
        handovers = [(op.operands, call.result_types) for op in self.exits]
        handovers.append((tuple(_arguments(call)), self.blocks[0].argument_types))
        if not all(_convertible(hooks, values, types) for values, types in handovers):
            return False
        return all(_hooks(op).allows_at(op, call, function) for op in self.choosy)

    def _is_unordered(self) -> bool:
        """Whether the ops may run in any order that their operands allow, as those of a graph do."""
        return all(map(only_reads, self.function.regions[0].ops()))

    def keeps_placement(self, call: Operation) -> bool:
        """Whether the body, in place of `call`, would run where it does and on values that are laid out as they are."""
        if self.places_values or places_values(call):
            return False
        if any(value is not placement_around(call, name) for name, value in self.placement):
            return False
        lost = [name for name, value in own_placement(call) if value is not placement_around(call, name)]
        return all(_hooks(call).hands_on(name, call, op) for name in lost for op in self.ops)


def can_inline(call: Operation, callee: Operation, *, allow_unknown_ops: bool = False) -> bool:
    """Whether a copy of the body may take the place of `call`, even if `callee` has other callers.

    An unknown op may belong to its function, or leave it, so it moves only if its dialect or the caller says so.
    """
    body = Callee(callee)
    return body.may_be_copied and body.fits(call, allow_unknown_ops=allow_unknown_ops) and body.keeps_placement(call)


def _convertible(hooks: Inlining, values: Sequence[Value], types: Sequence[Type]) -> bool:
    return len(values) == len(types) and all(
        value.type is type_ or hooks.convert(Value(value.type), type_)
        for value, type_ in zip(values, types, strict=True)
    )


def _converted(call: Operation, builder: Builder, values: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    def convert(value: Value, type_: Type) -> Value:
        cast = _hooks(call).convert(value, type_)
        assert cast is not None
        cast.locate_at(call)
        return builder.insert(cast).result

    return [value if value.type is type_ else convert(value, type_) for value, type_ in zip(values, types, strict=True)]


def inline_call(call: Operation, callee: Operation) -> list[Operation]:
    """Inline a call that the callee `fits`, and return the new ops, nested ones too, in order."""
    rewriter, hooks, site = Rewriter.before(call), _hooks(call), call.location
    body = clone_region(callee.regions[0])
    ops = list(body.walk())
    for op in ops:
        own = op.location
        if site is not UNKNOWN_LOCATION and max(site.depth, own.depth) < MAX_NESTING:
            op.location = site if own is UNKNOWN_LOCATION else CallSiteLocation(own, site)
        hooks.adapt(call, op)
    arguments = _converted(call, rewriter, _arguments(call), body.entry.argument_types)
    blocks = body.take_blocks()
    for last in [block.terminator for block in blocks if not block.successors]:
        last.set_operands(_converted(call, Builder.before(last), last.operands, call.result_types))
    if len(blocks) == 1 and not blocks[0].successors:
        rewriter.replace(call, rewriter.inline_body(blocks[0], arguments))
    else:
        replace_with_blocks(call, blocks, arguments, rewriter)
    return [op for op in ops if op.block is not None]


def replace_with_blocks(op: Operation, blocks: Sequence[Block], arguments: Sequence[Value], rewriter: Rewriter) -> None:
    """Split the block at `op`, and run `blocks` in between. What they return stands for the results."""
    before = op.block
    assert before is not None and before.region is not None
    region, after = before.region, before.split_before(op)
    for result in op.results:
        after.add_argument(result.type, op.location)
    for block in blocks:
        if (last := block.terminator).definition.has(Trait.RETURN):
            with rewriter.at(block):
                rewriter.create(_hooks(last).branch, *last.operands, successors=[after]).locate_at(last)
            rewriter.erase(last)
    position = region.blocks.index(after)
    for block in reversed(blocks[1:]):
        region.insert(position, block)
    with rewriter.at(before):
        rewriter.inline_block(blocks[0], arguments)
    rewriter.replace(op, after.arguments)
