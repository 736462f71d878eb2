"""Canonicalizations of `util`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.util import functions, globals, hints
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.values import Value
from pyopt.rewriting.builder import constant_op
from pyopt.rewriting.rewriter import Rewriter


@functions.INITIALIZER.rewrite
def erase_idle_initializer(op: Operation, rewriter: Rewriter) -> tuple[()] | None:
    blocks = op["body"].blocks
    is_idle = not blocks or (blocks[0].first is not None and blocks[0].first.definition is functions.RETURN)
    return () if is_idle and symbol_name(op) is None else None


def _pointed_at(op: Operation, accessed: Value) -> Operation | None:
    """The `address` op of an indirect access, if it points at just the accessed type."""
    pointer = op["global"]
    return pointer.produced_by(globals.ADDRESS) if pointer.type.target is accessed.type else None


@globals.LOAD_INDIRECT.rewrite
def load_directly(op: Operation, rewriter: Rewriter) -> Value | None:
    """load.indirect(address @g) -> load @g"""
    if (address := _pointed_at(op, op.result)) is None:
        return None
    parts = {"result_types": op.result_types, "attributes": op.attributes}
    return rewriter.create(globals.LOAD, global_=address["global"], **parts).result


@globals.STORE_INDIRECT.rewrite
def store_directly(op: Operation, rewriter: Rewriter) -> tuple[()] | None:
    """store.indirect(x, address @g) -> store x, @g"""
    if (address := _pointed_at(op, op["value"])) is None:
        return None
    rewriter.create(globals.STORE, op["value"], global_=address["global"], attributes=op.attributes)
    return ()


@globals.STORE.rewrite
def erase_store_of_load(op: Operation, rewriter: Rewriter) -> tuple[()] | None:
    """Storing what was loaded just before changes nothing."""
    load: Operation | None = op["value"].produced_by(globals.LOAD)
    return () if load and load["global"] is op["global"] and load.next is op else None


@hints.UNFOLDABLE_CONSTANT.rewrite
def expand_unfoldable_constant(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """unfoldable_constant c -> optimization_barrier(constant c)"""
    if op["value"].type is not op.result.type or constant_op(op["value"], op.result.type) is None:
        return None
    return rewriter.create(hints.BARRIER, rewriter.constant(op["value"]), attributes=op.attributes).results
