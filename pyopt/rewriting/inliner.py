"""Replaces a call by a copy of the callee's body. The hooks are those of `pyopt.definitions.inlining.Inlining`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.inlining import Inlining
from pyopt.definitions.interfaces import CallLike
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.blocks import Block
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import UNKNOWN_LOCATION, CallSiteLocation
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.traits import NO_BRANCHES, Trait
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.rewriter import Rewriter

_NO_HOOKS = Inlining()


def _hooks(op: Operation) -> Inlining:
    dialect = op.definition.dialect
    return (dialect and dialect.inlining) or _NO_HOOKS


def callee_reference(op: Operation) -> SymbolRefAttr | None:
    """What `op` calls, if it is known to be a call."""
    call = CallLike.of(op)
    return call.callee(op) if call else None


def is_portable(op: Operation) -> bool:
    """Whether `op` is known not to depend on the kind of op around it."""
    return op.definition.defined or op.definition.is_pure or _hooks(op) is not _NO_HOOKS


def holds_several_blocks(host: Operation | None) -> bool:
    """Whether the regions of `host` are known to allow branches."""
    return host is not None and host.definition.defined and not host.definition.has(NO_BRANCHES)


def can_inline(call: Operation, callee: Operation) -> bool:
    hooks, blocks = _hooks(call), callee.regions[0].blocks if callee.definition.has(Trait.CALLABLE) else []
    if not blocks or callee.carried or callee in call.ancestors() or not hooks.allows_call(call, callee):
        return False
    exits = [block.terminator for block in blocks if not block.successors]
    if not all(op.definition.has(Trait.RETURN) for op in exits):
        return False
    if (len(blocks) > 1 or not exits) and not holds_several_blocks(call.parent_op):
        return False
    handovers = [(call.operands, blocks[0].argument_types), *[(op.operands, call.result_types) for op in exits]]
    if not all(_convertible(hooks, values, types) for values, types in handovers):
        return False
    return all(_hooks(op).allows_op(op) and _hooks(op).allows_at(op, call, callee) for op in callee.regions[0].walk())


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
    """Inline a call that `can_inline`, and return the new ops, nested ones too, in order."""
    rewriter, hooks, site = Rewriter.before(call), _hooks(call), call.location
    body = clone_region(callee.regions[0])
    ops = list(body.walk())
    for op in ops:
        own = op.location
        if site is not UNKNOWN_LOCATION and max(site.depth, own.depth) < MAX_NESTING:
            op.location = site if own is UNKNOWN_LOCATION else CallSiteLocation(own, site)
        hooks.adapt(call, op)
    arguments = _converted(call, rewriter, call.operands, body.entry.argument_types)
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
                rewriter.create("cf.br", *last.operands, successors=[after]).locate_at(last)
            rewriter.erase(last)
    position = region.blocks.index(after)
    for block in reversed(blocks[1:]):
        region.insert(position, block)
    with rewriter.at(before):
        rewriter.inline_block(blocks[0], arguments)
    rewriter.replace(op, after.arguments)
