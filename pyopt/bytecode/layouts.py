"""How an op's properties lie in their blob. It has no names, so a reader must know the layout of each op.

Attributes come in the order of their names, then flags that are stored as a byte, and then segment sizes. A layout
is written as its fields: `required`, `optional?`, `flag!` and `operandSegmentSizes=3`.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.bytecode import wire
from pyopt.bytecode.cursor import Unreadable
from pyopt.bytecode.entries import AS_TEXT, Entries, Entry, encodings_of
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import RESULT_SEGMENT_SIZES, SEGMENT_SIZES
from pyopt.definitions.properties import I32_ARRAY, array_values, i32_array
from pyopt.ir.attributes import FALSE, UNIT, Attribute

REQUIRED: Final = ""
OPTIONAL: Final = "?"
FLAG: Final = "!"
SEGMENTS: Final = "="

BYTE_FLAGS: Final = {"affine.linearize_index": "disjoint"}
"""The properties that MLIR does not hold as attributes. It reads them only from a blob. Each is a mere promise, which
a version of the format without blobs leaves out."""

_ADDED: Final = {
    **dict.fromkeys(["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "math.fma"], "roundingmode"),
    **dict.fromkeys(["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"], "alignment"),
    **dict.fromkeys(["linalg.batch_matmul", "linalg.batch_reduce_matmul"], "indexing_maps, cast"),
    **dict.fromkeys(["memref.store", "vector.load", "vector.store"], "alignment"),
    "builtin.module": "dlti",
    "cf.cond_br": "branch_weights",
    "chlo.top_k": "is_stable",
    "func.call": "arg_attrs res_attrs, no_inline",
    "func.func": "no_inline, dlti",
    "linalg.matmul": "indexing_maps",
    "memref.load": "alignment, invariant",
    "scf.parallel": "unsignedCmp",
    "sdy.all_reduce": "reduction_op",
    "sdy.reduce_scatter": "reduction_op",
    "stablehlo.collective_broadcast": "has_dynamic_root",
    "stablehlo.custom_call": "result_tilings",
    "stablehlo.dot_general": "algorithm",
    "stablehlo.recv": "source_target_pairs",
    "stablehlo.send": "source_target_pairs",
    "tf_device.cluster_func": "arg_attrs res_attrs",
    "vector.contract": "fastmath",
    "vector.multi_reduction": "fastmath",
}
"""The optional properties that ops have gained since LLVM 19 and StableHLO 1.1, in the order of their coming."""
_APPENDED: Final = ("dlti",)
"""These were put after the others, and not in the order of names."""

_FUNCTION: Final = "arg_attrs? function_type res_attrs? sym_name sym_visibility?"
_UNRECORDED: Final = {
    "affine.dma_start": "dst_map src_map tag_map",
    "affine.dma_wait": "tag_map",
    "bufferization.alloc_tensor": "memory_space? operandSegmentSizes=3",
    "bufferization.dealloc": "operandSegmentSizes=3",
    "bufferization.to_buffer bufferization.to_memref": "read_only?",
    "bufferization.to_tensor bufferization.materialize_in_destination": "restrict? writable?",
    "ml_program.func ml_program.subgraph shape.func": _FUNCTION,
    "ml_program.global": "is_mutable? sym_name sym_visibility? type value?",
    "ml_program.global_load ml_program.global_load_const ml_program.global_load_graph": "global",
    "ml_program.global_store ml_program.global_store_graph": "global",
    "shape.broadcast shape.meet": "error?",
    "shape.const_shape": "shape",
    "shape.const_size": "value",
    "shape.const_witness": "passing",
    "shape.cstr_require": "msg",
    "shape.function_library": "mapping sym_name sym_visibility?",
    "tf_device.receive": "key src_host",
    "tf_device.remote_run": "callee host",
    "tf_device.send": "dst_host key",
    "tf_saved_model.asset": "filename sym_name sym_visibility?",
    "tf_saved_model.global_tensor": "is_mutable? sym_name sym_visibility? type value?",
    "tf_saved_model.session_initializer": "initializers",
    "util.initializer": "arg_attrs? function_type res_attrs? sym_name? sym_visibility?",
    "vector.compressstore vector.expandload vector.gather vector.scatter": "alignment?",
    "vector.maskedload vector.maskedstore": "alignment?",
    "vector.constant_mask": "mask_dim_sizes",
    "vector.contract": "indexing_maps iterator_types kind?",
    "vector.extract vector.insert": "static_position",
    "vector.extract_strided_slice": "offsets sizes strides",
    "vector.insert_strided_slice": "offsets strides",
    "vector.load vector.store": "nontemporal?",
    "vector.multi_reduction": "kind reduction_dims",
    "vector.outerproduct": "kind?",
    "vector.print": "punctuation? stringLiteral?",
    "vector.reduction": "fastmath? kind",
    "vector.scalable.extract vector.scalable.insert": "pos",
    "vector.scan": "inclusive kind reduction_dim",
    "vector.shuffle": "mask",
    "vector.transfer_read": "in_bounds operandSegmentSizes=4 permutation_map",
    "vector.transfer_write": "in_bounds operandSegmentSizes=4 permutation_map",
    "vector.transpose": "permutation",
}
"""Ops that often come with those that pyopt defines, and the few whose records do not give their layouts."""
_LISTED: Final = {name: layout for names, layout in _UNRECORDED.items() for name in names.split()}


class Field(NamedTuple):
    name: str
    kind: str
    segments: int = 0


Layout = tuple[Field, ...]


def _field(word: str) -> Field:
    name, sign, count = word.partition(SEGMENTS)
    if sign:
        return Field(name, SEGMENTS, int(count))
    return Field(word[:-1], word[-1]) if word[-1] in (OPTIONAL, FLAG) else Field(word, REQUIRED)


def _recorded_fields(definition: OpDef) -> list[Field]:
    fields = {
        name: Field(name, OPTIONAL if kind.optional else REQUIRED) for name, kind in definition.properties.items()
    }
    if definition.segmented:
        fields[SEGMENT_SIZES] = Field(SEGMENT_SIZES, SEGMENTS, len(definition.operands))
    if definition.has_result_segments:
        fields[RESULT_SEGMENT_SIZES] = Field(RESULT_SEGMENT_SIZES, SEGMENTS, len(definition.results))
    if flag := BYTE_FLAGS.get(definition.name):
        fields[flag] = Field(flag, FLAG)
    return list(fields.values())


def _known_fields(definition: OpDef) -> list[Field] | None:
    name = definition.name
    encodings = encodings_of(name.partition(".")[0])
    stated = encodings.layout_of(name) if encodings and encodings.layout_of else _LISTED.get(name)
    if stated is not None:
        return [_field(word) for word in stated.split()]
    return _recorded_fields(definition) if definition.defined else None


def _ordered(fields: list[Field], version: int) -> Layout:
    later = {FLAG: 1, SEGMENTS: 2 if version >= wire.NATIVE_SEGMENT_SIZES else 0}
    return tuple(sorted(fields, key=lambda field: (later.get(field.kind, 0), field.name in _APPENDED, field.name)))


def layouts_of(definition: OpDef, version: int) -> list[Layout]:
    """One for each release in which it differs, oldest first. None at all if pyopt does not know the op."""
    fields = _known_fields(definition)
    if fields is None:
        return []
    history = _ADDED.get(definition.name, "")
    steps = [step.split() for step in history.split(",")] if history else []
    fields = [field for field in fields if not any(field.name in step for step in steps)]
    layouts = [_ordered(fields, version)]
    for step in steps:
        fields += [Field(name, OPTIONAL) for name in step]
        layouts.append(_ordered(fields, version))
    return layouts


def read_properties(
    entries: Entries, span: tuple[int, int], definition: OpDef, layouts: list[Layout]
) -> dict[str, Attribute]:
    """The properties in the blob at `span`. Exactly one of the layouts must fill it."""
    name, readings, problem = definition.name, [], None
    dialect = name.partition(".")[0]
    if not layouts:
        hint = f"{AS_TEXT}, or bytecode with --emit-bytecode-version=4, which names them"
        raise Unreadable(
            f"pyopt does not know how the dialect '{dialect}' encodes the properties of '{name}'", span[0], hint
        )
    for layout in layouts:
        try:
            readings.append(_read_fields(Entry(entries, span[0], span[1]), layout))
        except Unreadable as misfit:
            problem = problem if problem and not span[0] <= problem.offset <= span[1] else misfit
    if len(readings) > 1:
        kinds = definition.properties
        readings = [found for found in readings if all(n not in kinds or kinds[n].accepts(found[n]) for n in found)]
    if readings and all(found == readings[0] for found in readings):
        return readings[0]
    if not readings and problem and not span[0] <= problem.offset <= span[1]:
        raise problem  # The fault is in one of the attributes.
    message = f"the properties of '{name}' fit no release of the dialect '{dialect}' that pyopt knows"
    raise Unreadable(message, span[0], f"if the file is sound, {AS_TEXT}")


def _read_fields(blob: Entry, layout: Layout) -> dict[str, Attribute]:
    found: dict[str, Attribute] = {}
    for name, kind, segments in layout:
        value: Attribute | None
        if kind == SEGMENTS:
            value = _segment_sizes(blob, segments)
        elif kind == FLAG:
            value = UNIT if blob.boolean() else FALSE
        else:
            value = blob.optional_attribute() if kind == OPTIONAL else blob.attribute()
        if value is not None:
            found[name] = value
    blob.finish("the properties")
    return found


def _segment_sizes(blob: Entry, segments: int) -> Attribute:
    """All the sizes up to some place, or else those that are not zero, each with its place in its low bits."""
    if blob.entries.container.version < wire.NATIVE_SEGMENT_SIZES:
        stated = blob.attribute()
        if not I32_ARRAY.accepts(stated) or len(array_values(stated)) != segments:
            blob.fail("expected segment sizes")
        return stated
    count, is_sparse = divmod(blob.varint(), 2)
    if count > segments:
        blob.fail("found too many segment sizes")
    sizes = [0] * segments
    width = blob.index(9, "index width") if is_sparse and count else 0
    for position in range(count):
        size, place = divmod(blob.varint(), 1 << width)
        sizes[blob.checked(place, segments, "segment") if is_sparse else position] = size
    if max(sizes) >> 31:
        blob.fail("a segment size has more than 31 bits")
    return i32_array(*sizes)
