"""The ways to make a module smaller, in the order of trying. A cut may leave the IR invalid: it is then not used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.workbench.reduction import attributes, control, interfaces
from pyopt.workbench.reduction.removal import Remover, may_end_block

Site = tuple[Operation, Any]
"""An op, and which part of it is meant."""


class Cut(NamedTuple):
    sites: Callable[[Operation], list[Site]]
    apply: Callable[[Operation, Sequence[Site]], None]


def all_cuts(current: Callable[[], Operation], *, locations: bool = False) -> Iterator[Cut]:
    """Weights go first, since they slow every try, then the coarse cuts. `current` gives the module as it stands."""
    yield _each(attributes.weights, attributes.zero_constants)
    for depth in count(1):
        if not _ops_at(depth, current()):
            break
        yield _removal(partial(_ops_at, depth), Remover.stand_in)
        if depth > 1:
            yield from _branch_cuts(partial(_ops_at, depth))
    yield _each(control.bodies, partial(control.unwrap, may_end_block))
    yield _each(control.bodies, partial(control.unwrap, lambda op: op.definition.is_terminator))
    yield from _branch_cuts(Operation.walk)
    yield _each(control.filled_regions, control.empty_regions)
    yield _removal(lambda module: [op for op in module.walk() if op.operands and op.is_used], Remover.input_of)
    yield _removal(lambda module: [op for op in module.walk() if op.operands and op.is_used], Remover.zero)
    yield _each(control.calls, control.inline)
    yield _each(interfaces.function_results, interfaces.drop_function_results)
    yield _each(interfaces.yielded_results, interfaces.drop_yielded_results)
    yield _each(interfaces.block_arguments, interfaces.drop_block_arguments)
    yield _each(interfaces.spare_operands, interfaces.drop_operands)
    yield _each(interfaces.spare_results, interfaces.drop_results)
    yield _each(interfaces.function_arguments, interfaces.drop_function_arguments)
    yield _each(attributes.optional, attributes.drop)
    yield _each(attributes.constants, attributes.zero_constants)
    yield _each(attributes.constants, attributes.splat_constants)
    if locations:
        yield _each(attributes.located, attributes.forget_locations)


_Ops = Callable[[Operation], Iterable[Operation]]


def _branch_cuts(ops: _Ops) -> Iterator[Cut]:
    """Each is tried on one edge of every branch, so that all sites at once choose a path."""
    yield _each(partial(control.edge, -1), control.take_edge, ops)
    yield _each(partial(control.edge, 0), control.take_edge, ops)
    yield _each(control.inner_edges, control.take_edge, ops)
    yield _each(control.sole_edge, control.join_blocks, ops)


def _removal(ops: _Ops, replacement: Callable[[Remover, Value, Operation], Value]) -> Cut:
    return Cut(
        lambda module: [(op, None) for op in ops(module) if not may_end_block(op)],
        lambda module, sites: Remover(module).remove([op for op, _ in sites], replacement),
    )


def _each(
    parts: Callable[[Operation], Iterable[Any]],
    edit: Callable[[Remover, Operation, list[Any]], None],
    ops: _Ops = Operation.walk,
) -> Cut:
    """`edit` gets each op, in the order of the text, with those of its `parts` that are to go."""

    def apply(module: Operation, sites: Sequence[Site]) -> None:
        remover, chosen = Remover(module), dict[Operation, list[Any]]()
        for op, part in sites:
            chosen.setdefault(op, []).append(part)
        for op, spare in chosen.items():
            if op not in remover.gone:
                edit(remover, op, spare)
        remover.sweep()

    return Cut(lambda module: [(op, part) for op in ops(module) for part in parts(op)], apply)


def _ops_at(depth: int, module: Operation) -> list[Operation]:
    ops = [module]
    for _ in range(depth):
        ops = [inner for op in ops for region in op.regions for inner in region.ops()]
    return ops
