"""The ways in which `--reduce` makes a module smaller. A cut may leave the IR invalid: it is then not used."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from pyopt.ir.branches import edges, is_branch
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, set_visibility
from pyopt.ir.traits import Trait
from pyopt.ir.types import UNKNOWN_TYPE
from pyopt.rewriting.regions import erase_unreachable
from pyopt.rewriting.rewriter import Rewriter
from pyopt.workbench.removal import Remover, is_function, may_end_block, update_signature

Site = tuple[Operation, Any]


class Cut(NamedTuple):
    sites: Callable[[Operation], list[Site]]
    apply: Callable[[Operation, Sequence[Site]], None]


def all_cuts(current: Callable[[], Operation]) -> Iterator[Cut]:
    """The coarse ones first. `current` gives the module as it stands."""
    for depth in count(1):
        if not _ops_at(depth, current()):
            break
        yield Cut(partial(_removable_at, depth), lambda module, sites: Remover(module).remove(op for op, _ in sites))
    yield Cut(_bodies, partial(_unwrap, may_end_block))
    yield Cut(_bodies, partial(_unwrap, lambda op: op.definition.is_terminator))
    yield _each(lambda op: range(len(op.successors)) if is_branch(op) and len(op.successors) > 1 else (), _take_edge)
    yield _each(
        lambda op: [i for i, r in enumerate(op.regions) if r.blocks and op.block and not op.carried], _empty_region
    )
    yield _each(lambda op: () if op.carried else range(len(op.operands)), _drop_operand)
    yield _each(_unused_results, lambda op, index: op.set_results(op.results[:index] + op.results[index + 1 :]))
    yield _each(_unused_arguments, _drop_argument)
    yield _each(_optional_attributes, lambda op, name: op.set_attr(name, None))


def _each(parts: Callable[[Operation], Sequence[Any]], edit: Callable[[Operation, Any], None]) -> Cut:
    """A cut of one part of one op at a time. Later parts go first, so that indices stay right."""

    def apply(module: Operation, sites: Sequence[Site]) -> None:
        for op, part in reversed(sites):
            if op is module or op.block is not None:
                edit(op, part)

    return Cut(lambda module: [(op, part) for op in module.walk() for part in parts(op)], apply)


def _ops_at(depth: int, module: Operation) -> list[Operation]:
    ops = [module]
    for _ in range(depth):
        ops = [inner for op in ops for region in op.regions for inner in region.ops()]
    return ops


def _removable_at(depth: int, module: Operation) -> list[Site]:
    return [(op, None) for op in _ops_at(depth, module) if not may_end_block(op)]


def _bodies(module: Operation) -> list[Site]:
    ops = [op for op in module.walk() if op.block and not op.definition.has(Trait.CALLABLE) and not may_end_block(op)]
    return [(op, region) for op in ops for region in op.regions if len(region.blocks) == 1]


def _unwrap(is_terminator: Callable[[Operation], bool], module: Operation, sites: Sequence[Site]) -> None:
    """Put the ops of one of its regions in the place of each op."""
    remover = Remover(module)
    for op, region in reversed(sites):
        if op.block is None:
            continue
        block, rewriter = region.entry, Rewriter.before(op)
        last = block.last if block.last and is_terminator(block.last) else None
        for value in (*block.arguments, *op.bindings):
            if value.uses and value.type is not UNKNOWN_TYPE:
                value.replace_all_uses_with(remover.stand_in(value.type, op))
        rewriter.splice([inner for inner in block if inner is not last])
        for result, value in zip(op.results, last.operands if last else (), strict=False):
            if result.type in (value.type, UNKNOWN_TYPE):
                result.replace_all_uses_with(value)
        remover.remove([op])


def _take_edge(op: Operation, index: int) -> None:
    target, values = edges(op)[index]
    rewriter = Rewriter.before(op)
    rewriter.create("cf.br", *values, successors=[target])
    rewriter.erase(op)
    if target.region:
        erase_unreachable(target.region, rewriter)


def _empty_region(op: Operation, index: int) -> None:
    if is_function(op):
        set_visibility(op, "private")
    op.regions[index].erase_blocks(op.regions[index].blocks)


def _drop_operand(op: Operation, index: int) -> None:
    """That of a terminator takes the matching result with it."""
    op.set_operands(op.operands[:index] + op.operands[index + 1 :])
    parent = op.parent_op
    if parent is not None and may_end_block(op):
        if is_function(parent):
            update_signature(parent)
        elif index < len(parent.results) and not parent.results[index].uses and parent.carried is None:
            parent.set_results(parent.results[:index] + parent.results[index + 1 :])


def _unused_results(op: Operation) -> list[int]:
    return [] if op.definition.defined or op.carried else [result.index for result in op.results if not result.uses]


def _unused_arguments(op: Operation) -> list[int]:
    return [argument.index for argument in op.body.arguments if not argument.uses] if is_function(op) else []


def _drop_argument(function: Operation, index: int) -> None:
    function.body.erase_arguments([index])
    update_signature(function)


def _optional_attributes(op: Operation) -> list[str]:
    required = {name for name, spec in op.definition.properties.items() if not spec.optional or spec.default}
    kept = required | ({SYMBOL_NAME} if op.block else set())
    return [] if op.carried else [name for name in (*op.properties, *op.attributes) if name not in kept]
