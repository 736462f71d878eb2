"""`--convert-mlprogram-to-memref`."""

from __future__ import annotations

from typing import Any

from pyopt.definitions.binding import require
from pyopt.dialects import bufferization, memref, ml_program
from pyopt.ir.attributes import UNIT
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY
from pyopt.ir.types import MemRefType, TensorType
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion

_ACCESSES = ml_program.LOAD, ml_program.LOAD_CONST, ml_program.STORE
TO_MEMREF = Conversion(removes=[ml_program.GLOBAL, *_ACCESSES])


class ConvertMLProgramToMemRef(Pass):
    """Keep each global tensor of a static shape in a `memref.global`."""

    name = "convert-mlprogram-to-memref"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        ops = [op for op in module.walk() if op.name.startswith("ml_program.")]
        found = {op: _buffer_type(op) for op in ops if op.definition is ml_program.GLOBAL and op.parent_op is module}
        buffers = {op[SYMBOL_NAME]: type_ for op, type_ in found.items() if type_}
        for op in ops:
            is_access = op.definition in _ACCESSES and _module_of(op) is module and not op["global"].nested
            if op.definition is ml_program.GLOBAL and op not in found:
                buffers.pop(op[SYMBOL_NAME], None)  # The rules know a global by its name alone.
            elif not is_access and "global" in op.definition.properties:
                buffers.pop(op["global"].path[-1], None)
        return TO_MEMREF.run(module, buffers)


def _module_of(op: Operation) -> Operation | None:
    return next((each for each in op.ancestors() if each.definition.is_symbol_table), None)


def _buffer_type(op: Operation) -> MemRefType | None:
    type_, value = op["type"], op["value"]
    is_plain = isinstance(type_, TensorType) and type_.element_count is not None and type_.encoding is None
    is_stated = value is None or getattr(value, "type", None) is type_
    return MemRefType(type_.shape, type_.element) if is_plain and is_stated else None


@TO_MEMREF.on(ml_program.GLOBAL)
def define(b: Converter, op: Operation, settings: dict[str, MemRefType]) -> tuple[()]:
    name = op[SYMBOL_NAME]
    require(name in settings, "it is no tensor of a static shape that only this module loads and stores in order")
    parts: dict[str, Any] = {SYMBOL_NAME: name, VISIBILITY: op[VISIBILITY], "constant": not op["is_mutable"]}
    b.create(memref.GLOBAL, type=settings[name], initial_value=UNIT if op["value"] is None else op["value"], **parts)
    return ()


def _buffer(b: Builder, op: Operation, buffers: dict[str, MemRefType]) -> Value:
    require((name := op["global"].path[-1]) in buffers, "its global stays")
    return b.create(memref.GET_GLOBAL, name=name, result_types=[buffers[name]]).result


@TO_MEMREF.on(ml_program.LOAD, ml_program.LOAD_CONST)
def load(b: Converter, op: Operation, settings: dict[str, MemRefType]) -> Value:
    """The tensor of a variable is a copy, since it must outlast the next store."""
    types = op.result_types
    held = b.create(bufferization.TO_TENSOR, _buffer(b, op, settings), result_types=types).result
    if op.definition is ml_program.LOAD_CONST:
        return held
    return b.create(bufferization.ALLOC_TENSOR, dynamic_sizes=(), copy=held, result_types=types).result


@TO_MEMREF.on(ml_program.STORE)
def store(b: Converter, value: Value, op: Operation, settings: dict[str, MemRefType]) -> tuple[()]:
    b.create(bufferization.MATERIALIZE, value, _buffer(b, op, settings), writable=True, result_types=[])
    return ()
