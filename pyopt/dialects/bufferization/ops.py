"""The ops of `bufferization`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_MEMREF,
    ANY_SHAPED,
    ANY_TENSOR,
    BOOL,
    INDICES,
    Constraint,
    Variadic,
)
from pyopt.definitions.effects import Effect, allocates, frees, reads, writes
from pyopt.definitions.properties import ANY_ATTRIBUTE, FLAG
from pyopt.definitions.records import DialectType
from pyopt.dialects.bufferization.dialect import bufferization
from pyopt.dialects.shared.releases import listed_or_dictionary
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, MemRefType, ShapedType, TensorType, Type

_TENSOR_LIKE = Constraint("tensor-like type", lambda t: isinstance(t, TensorType | OpaqueType | DialectType))
_BUFFER_LIKE = Constraint("buffer-like type", lambda t: isinstance(t, MemRefType | OpaqueType | DialectType))

_SPACE = {"memory_space": ANY_ATTRIBUTE.or_none()}
_SPACE_SYNTAX = listed_or_dictionary(bufferization, "MemorySpace", _SPACE, "listed_properties", "<{{{}}}>")
bufferization.directive(
    "AllocatedType",
    "TYPE",
    lambda type_, copy: (type_, type_ if copy else None),
    lambda p, type_, copied, copy: p(type_),
)
ALLOC_TENSOR = bufferization.define(
    "alloc_tensor",
    "A tensor that gets a buffer of its own. Its elements are those of `copy`, or else are not specified.",
    operands={
        "dynamic_sizes": INDICES,
        "copy": Variadic(ANY_TENSOR, optional=True),
        "size_hint": Variadic(AN_INDEX, optional=True),
    },
    properties=_SPACE,
    results={"result": ANY_TENSOR},
    effects=[allocates("result")],
    syntax="`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? "
    f"{_SPACE_SYNTAX} `:` custom<AllocatedType>(type($result), type($copy), ref($copy))",
)


@ALLOC_TENSOR.constrain
def check_allocation(dynamic_sizes: Sequence[Type], copy: Type | None, result: TensorType) -> None:
    if copy is not None:
        require(not dynamic_sizes, "dynamic sizes not needed when copying a tensor")
        require(copy is result, "expected that `copy` and return type match")
        return
    require(result.shape is not None, "expected a ranked result, or a tensor to copy")
    wanted = (result.shape or ()).count(None)
    require(len(dynamic_sizes) == wanted, f"expected {wanted} dynamic sizes")


DEALLOC_TENSOR = bufferization.define(
    "dealloc_tensor",
    "Frees the buffer that a tensor gets.",
    operands={"tensor": ANY_TENSOR},
    effects=[frees("tensor")],
    syntax="$tensor attr-dict `:` type($tensor)",
)

TO_TENSOR = bufferization.define(
    "to_tensor",
    "The elements that a buffer has at this moment.",
    operands={"buffer": _BUFFER_LIKE},
    properties={"restrict": FLAG, "writable": FLAG},
    results={"result": _TENSOR_LIKE},
    effects=[reads("buffer")],
    syntax="$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
)
TO_BUFFER = bufferization.define(
    "to_buffer",
    "A buffer that holds the elements of a tensor, and that nobody frees.",
    operands={"tensor": _TENSOR_LIKE},
    properties={"read_only": FLAG},
    results={"buffer": _BUFFER_LIKE},
    syntax="$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
)
TO_BUFFER.speculatable_if(lambda op: op["read_only"])


@TO_BUFFER.compute_effects
def buffer_effects(op: Operation) -> list[Effect]:
    """Two buffers that may be written must not become one, though MLIR merges them."""
    return [] if op["read_only"] else [allocates("buffer")]


def _check_counterparts(tensor: Type, buffer: Type) -> None:
    if isinstance(tensor, ShapedType) and isinstance(buffer, ShapedType):
        require(shapes_agree(tensor.shape, buffer.shape), "requires the same shape for all operands and results")
        require(tensor.element is buffer.element, "requires the same element type for all operands and results")


TO_TENSOR.constrain(lambda buffer, result: _check_counterparts(result, buffer))
TO_BUFFER.constrain(_check_counterparts)

MATERIALIZE = bufferization.define(
    "materialize_in_destination",
    "Puts the elements of a tensor into a buffer, or into the buffer that another tensor gets.",
    operands={"source": ANY_TENSOR, "dest": ANY_SHAPED},
    properties={"restrict": FLAG, "writable": FLAG},
    results={"result": Variadic(ANY_TENSOR, optional=True)},
    syntax="$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict "
    "`:` functional-type(operands, results)",
)
MATERIALIZE.compute_effects(lambda op: [] if op.results else [writes("dest")])


@MATERIALIZE.constrain
def check_destination(
    source: TensorType, dest: ShapedType, restrict: bool, writable: bool, result: Type | None
) -> None:
    require(source.element is dest.element, "failed to verify that all of {source, dest} have same element type")
    require(isinstance(dest, TensorType | MemRefType), "'dest' must be a tensor or a memref")
    if isinstance(dest, TensorType):
        require(result is not None, "tensor 'dest' implies exactly one tensor result")
        require(result is dest, "result and 'dest' types must match")
        require(not restrict, "'restrict' is valid only for memref destinations")
    else:
        require(result is None, "memref 'dest' implies zero results")
    require(
        writable == isinstance(dest, MemRefType),
        "'writable' must be specified if and only if the destination is of memref type",
    )
    require((source.shape is None) == (dest.shape is None), "source/destination shapes are incompatible")
    require(len(source.shape or ()) == len(dest.shape or ()), "rank mismatch between source and destination shape")
    require(shapes_agree(source.shape, dest.shape), "source/destination shapes are incompatible")


CLONE = bufferization.define(
    "clone",
    "A new buffer on the heap, with the elements of another.",
    operands={"input": ANY_MEMREF},
    results={"output": ANY_MEMREF},
    effects=[reads("input"), allocates("output")],
    syntax="$input attr-dict `:` type($input) `to` type($output)",
)

DEALLOC = bufferization.define(
    "dealloc",
    "Frees, once, each buffer whose condition holds, unless a retained memref is a view of it. "
    "Each result tells whether that memref kept one from being freed.",
    operands={"memrefs": Variadic(ANY_MEMREF), "conditions": Variadic(BOOL), "retained": Variadic(ANY_MEMREF)},
    results={"updatedConditions": Variadic(BOOL)},
    effects=[frees("memrefs")],
    syntax="(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? "
    "(`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
)


@DEALLOC.infer
def condition_types(memrefs: Sequence[Type], conditions: Sequence[Type], retained: Sequence[Type]) -> list[Type]:
    require(len(memrefs) == len(conditions), "must have the same number of conditions as memrefs to deallocate")
    return [I1] * len(retained)
