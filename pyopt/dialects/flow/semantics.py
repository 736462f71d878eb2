"""What `flow` ops do. The workgroups of a dispatch run in order, each as one invocation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from pyopt.dialects.flow import dispatches, executables, tensors
from pyopt.dialects.iree_tensor_ext import COUNT_FROM_SLICE, DispatchTensorType
from pyopt.dialects.iree_tensor_ext.semantics import Storage, Window, actual_shape, bitcast, reinterpreted, window
from pyopt.dialects.shared.iree.dynamic_dims import dims_by_type
from pyopt.dialects.shared.iree.executables import exported_op
from pyopt.dialects.shared.iree.ties import UNTIED, padded_ties
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type, element_type
from pyopt.running.arrays import Array, splat, unspecified
from pyopt.running.errors import Unsupported, undefined_if
from pyopt.running.interpreter import Body
from pyopt.running.meanings import exact, updates, views
from pyopt.running.state import current, resolve, spend
from pyopt.running.values import from_attribute

# Tensors

for _constant in (tensors.CONSTANT, tensors.DYNAMIC_CONSTANT):
    _constant.evaluate(lambda value, result: from_attribute(value, result))
for _blank in (tensors.ALLOCA, tensors.EMPTY):
    _blank.evaluate(lambda result_dims, result: unspecified(actual_shape(result, result_dims), result.element))
for _identity in (tensors.CLONE, tensors.TRANSFER, tensors.BARRIER, tensors.TIE_SHAPE, tensors.ENCODE):
    _identity.evaluate(views(lambda operand: operand))
dispatches.TIE_SHAPE.evaluate(lambda operand: operand)
tensors.RESHAPE.evaluate(views(bitcast))
tensors.BITCAST.evaluate(exact(bitcast))
tensors.TRACE.evaluate(lambda: None)


@tensors.SPLAT.evaluate
@views
def splat_(value: Any, result_dims: Sequence[int], result: TensorType) -> Array:
    return splat(value, actual_shape(result, result_dims), result.element)


def _block(array: Array, starts: Sequence[int], lengths: Sequence[int]) -> Window:
    return window(array.shape, starts, lengths, [1] * array.ndim)


@tensors.SLICE.evaluate
@views
def slice_(source: Array, start_indices: Sequence[int], lengths: Sequence[int]) -> Array:
    return source[_block(source, start_indices, lengths)]


@tensors.LOAD.evaluate
@views
def load(source: Array, indices: Sequence[int]) -> Any:
    _block(source, indices, [1] * source.ndim)
    return source[tuple(indices)]


@tensors.UPDATE.evaluate
@exact
@updates("target")
def update(target: Array, start_indices: Sequence[int], update: Array) -> Array:
    target[_block(target, start_indices, update.shape)] = update
    return target


@tensors.STORE.evaluate
@exact
@updates("target")
def store(value: Any, target: Array, indices: Sequence[int]) -> Array:
    target[_block(target, indices, [1] * target.ndim)] = np.full([1] * target.ndim, value, target.dtype)
    return target


# Dispatches


_WORKGROUP: ContextVar[dict[str, Sequence[int]]] = ContextVar("workgroup")
"""The answer to each question that a kernel can ask."""


def _ask(what: str, dimension: int) -> int:
    if (workgroup := _WORKGROUP.get(None)) is None:
        raise Unsupported("it is outside any dispatch")
    return workgroup[what][dimension]


dispatches.WORKGROUP_ID.evaluate(lambda dimension: _ask("id", dimension))
dispatches.WORKGROUP_COUNT.evaluate(lambda dimension: _ask("count", dimension))
dispatches.WORKGROUP_SIZE.evaluate(lambda dimension: _ask("size", dimension))
dispatches.REGION.evaluate(lambda body: body())


def _grid(counter: Region, workload: Sequence[int], kernel: Operation) -> Sequence[int]:
    """The numbers of workgroups. A kernel that never asks which one it is does all its work in one."""
    is_tiled = any(op.definition is dispatches.WORKGROUP_ID for op in kernel.walk())
    if any(op.definition is COUNT_FROM_SLICE for op in counter.walk()) or not (counter.blocks or is_tiled):
        return 1, 1, 1
    if not counter.blocks and len(workload) > 3:
        raise Unsupported("it does not say how many workgroups its workload takes")
    machine: Any = current()
    counts = machine.enter(Body(counter), *workload) if counter.blocks else [*workload, 1, 1, 1][:3]
    undefined_if(min(counts) < 0, f"it has {min(counts)} workgroups")
    asks_count = any(op.definition is dispatches.WORKGROUP_COUNT for op in kernel.walk())
    return counts if is_tiled or asks_count else [min(count, 1) for count in counts]


def _run_grid(kernel: Callable[[], object], counts: Sequence[int]) -> None:
    spend(math.prod(counts))
    for place in product(*map(range, counts)) if all(counts) else ():
        token = _WORKGROUP.set({"id": place, "count": counts, "size": (1, 1, 1)})
        try:
            kernel()
        finally:
            _WORKGROUP.reset(token)


def _launch(op: Operation, body: Region, counts: Sequence[int], arguments: Sequence[Any], dims: Sequence[int]) -> Any:
    """Run a kernel that takes the arguments of `op`, and then its results that are not tied."""
    types, ties = body.entry.argument_types, padded_ties(op["tied_operands"], len(op.results))
    if len(types) != len(arguments) + ties.count(UNTIED):
        raise Unsupported(f"its kernel has {len(types)} arguments, not {len(arguments) + ties.count(UNTIED)}")
    given = [
        Storage.holding(value, type_) if isinstance(type_, DispatchTensorType) else value
        for value, type_ in zip(arguments, types, strict=False)
    ]
    shapes = [*map(actual_shape, op.result_types, dims_by_type(op.result_types, dims))]
    outputs = []
    for tie, shape in zip(ties, shapes, strict=True):
        place = len(given) if tie == UNTIED else tie
        if not isinstance(type_ := types[place], DispatchTensorType):
            raise Unsupported(f"its kernel takes a result as '{type_}'")
        if tie == UNTIED:
            given.append(Storage(_static_or(type_, shape), element_type(type_.bound)))
        outputs.append(given[place])
    machine: Any = current()
    _run_grid(partial(machine.enter, Body(body), *given), counts)
    return [*map(_result, outputs, shapes, op.result_types)]


def _static_or(type_: DispatchTensorType, shape: Sequence[int]) -> Sequence[int]:
    return shape if type_.shape is None or None in type_.shape else actual_shape(type_.bound, ())


def _result(storage: Storage, shape: Sequence[int], type_: Type) -> Any:
    array = reinterpreted(storage.read(), storage.element, shape, element_type(type_))
    return array if isinstance(type_, TensorType) else array[()]


@dispatches.WORKGROUPS.evaluate
def workgroups(op: Operation, workload: Sequence[int], arguments: Sequence[Any], result_dims: Sequence[int]) -> Any:
    return _launch(op, op["workgroup_body"], _grid(op["workgroup_count"], workload, op), arguments, result_dims)


@executables.DISPATCH.evaluate
def dispatch(
    op: Operation,
    entry_points: Sequence[SymbolRefAttr],
    workload: Sequence[int],
    arguments: Sequence[Any],
    result_dims: Sequence[int],
) -> Any:
    """Several entry points are variants of one computation, so the first will do."""
    export = resolve(op, entry_points[0])
    function = exported_op(export) if export.definition is executables.EXPORT else None
    if function is None or function.carried or not function.regions or not function.regions[0].blocks:
        raise Unsupported(f"{entry_points[0]} is no export of a function with a body")
    later = current().stand_ins.get(function)
    counts = _grid(export["workgroup_count"], workload, later or function.parent_op or function)
    return _launch(op, (later or function).regions[0], counts, arguments, result_dims)
