"""The ops that look at a buffer in another way, or ask about its shape and layout. None touches an element."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_MEMREF,
    INDICES,
    RANKED_MEMREF,
    Constraint,
    Integers,
    SameType,
    Shaped,
    Variadic,
)
from pyopt.definitions.properties import I32_ATTR
from pyopt.dialects.memref import layouts
from pyopt.dialects.memref.dialect import memref
from pyopt.dialects.memref.kinds import STRIDED, check_same_element, check_same_space, may_be_strided
from pyopt.dialects.memref.layouts import is_foreign, is_plain, strided, strides_of
from pyopt.dialects.shared.shaped import shapes as _shapes
from pyopt.dialects.shared.shaped.shapes import named, sizes
from pyopt.dialects.shared.shaped.slices import (
    SLICE_OPERANDS,
    SLICE_PROPERTIES,
    SLICE_SYNTAX,
    Slice,
    check_bounds,
    check_slice,
    kept_axes,
    shape_of,
)
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.attributes import StridedLayoutAttr
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, MemRefType, Type

_WITH_AXES = Constraint(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    lambda type_: isinstance(type_, MemRefType) and type_.shape != (),
)
DIM = memref.define(
    "dim",
    "The size of one axis of a memref.",
    operands={"source": _WITH_AXES, "index": AN_INDEX},
    results={"result": AN_INDEX},
    effects=(),
    syntax="attr-dict $source `,` $index `:` type($source)",
)
named("dim", DIM).speculatable_if(lambda op: _shapes.queried_axis(op) is not None)

RANK = memref.define(
    "rank",
    "The number of axes of a memref.",
    operands={"memref": ANY_MEMREF},
    results={"result": AN_INDEX},
    traits=Trait.PURE,
    syntax="$memref attr-dict `:` type($memref)",
)

_QUERY_SYNTAX = "$source `:` type($source) `->` type(results) attr-dict"
EXTRACT_ALIGNED_POINTER_AS_INDEX = memref.define(
    "extract_aligned_pointer_as_index",
    "The address of a memref's buffer, before its offset is added.",
    operands={"source": ANY_MEMREF},
    results={"aligned_pointer": AN_INDEX},
    traits=Trait.PURE,
    syntax=_QUERY_SYNTAX,
)
named("intptr", EXTRACT_ALIGNED_POINTER_AS_INDEX)

EXTRACT_STRIDED_METADATA = memref.define(
    "extract_strided_metadata",
    "The buffer, offset, sizes and strides of a memref.",
    operands={"source": STRIDED},
    results={"base_buffer": STRIDED, "offset": AN_INDEX, "sizes": INDICES, "strides": INDICES},
    same_size=True,
    traits=Trait.PURE,
    syntax=_QUERY_SYNTAX,
)


@EXTRACT_STRIDED_METADATA.infer
def metadata_types(source: MemRefType) -> list[Type]:
    return [layouts.view_type(source, (), None), *[INDEX] * (1 + 2 * len(sizes(source)))]


@EXTRACT_STRIDED_METADATA.result_names
def name_metadata(op: Operation) -> list[str | None]:
    rest: list[str | None] = [None] * (len(op["sizes"]) - 1)
    return ["base_buffer", "offset", *(["sizes", *rest, "strides", *rest] if op["sizes"] else [])]


_SAME = SameType(RANKED_MEMREF)
ASSUME_ALIGNMENT = memref.define(
    "assume_alignment",
    "The same memref, with the promise that its address is a multiple of a number.",
    operands={"memref": _SAME},
    properties={"alignment": I32_ATTR.such_that("whose value is positive", lambda n: n > 0)},
    results={"result": _SAME},
    effects=(),
    syntax="$memref `,` $alignment attr-dict `:` type($memref)",
)
named("assume_align", ASSUME_ALIGNMENT)
ASSUME_ALIGNMENT.constrain(lambda alignment: require(alignment.bit_count() == 1, "alignment must be power of 2"))

DISTINCT_OBJECTS = memref.define(
    "distinct_objects",
    "The same memrefs, with the promise that no two overlap.",
    operands={"memrefs": Variadic(RANKED_MEMREF)},
    results={"distinct": Variadic(RANKED_MEMREF)},
    effects=(),
    syntax="$memrefs attr-dict `:` type($memrefs)",
)


@DISTINCT_OBJECTS.infer
def distinct_types(memrefs: Sequence[Type]) -> Sequence[Type]:
    require(memrefs, "expected at least one operand")
    return memrefs


CAST, MEMORY_SPACE_CAST = (
    memref.define(
        name,
        summary,
        operands={"source": ANY_MEMREF},
        results={"dest": ANY_MEMREF},
        traits=Trait.PURE,
        syntax=_shapes.CAST_SYNTAX,
    )
    for name, summary in (
        ("cast", "The same memref, with a type that says more or less about its shape and layout."),
        ("memory_space_cast", "The same buffer, addressed in another memory space."),
    )
)


def is_castable(source: MemRefType, dest: MemRefType, *, any_unit_stride: bool = False) -> bool:
    """LLVM 24 allows `any_unit_stride`: that of an axis of size 1 may differ. LLVM 22 does not."""
    if source.element is not dest.element or source.memory_space is not dest.memory_space:
        return False
    if source.shape is None or dest.shape is None or source.layout is dest.layout:
        return shapes_agree(source.shape, dest.shape)
    first, second = strided(source), strided(dest)
    if first is None or second is None or not shapes_agree(source.shape, dest.shape):
        return False
    axes = [
        a for a, pair in enumerate(zip(source.shape, dest.shape, strict=True)) if not any_unit_stride or 1 not in pair
    ]
    return shapes_agree(*[(*[layout.strides[a] for a in axes], layout.offset) for layout in (first, second)])


def is_as_static(source: MemRefType, dest: MemRefType) -> bool:
    """Whether every memref of the first type also has the second."""
    if dest.shape is None or source.layout is dest.layout is None:
        return _shapes.says_as_much(source.shape, dest.shape)
    first, second = strided(source), strided(dest)
    if first is None or second is None:
        return source is dest
    if None in second.strides and not isinstance(dest.layout, StridedLayoutAttr):
        return False  # A row-major layout or a map ties its dynamic strides to other numbers.
    return _shapes.says_as_much(*[(*sizes(t), *s.strides, s.offset) for t, s in ((source, first), (dest, second))])


def surely_is(given: MemRefType, wanted: MemRefType) -> bool:
    """Whether every buffer of the first type may be cast to the second."""
    return given is wanted or (is_castable(given, wanted) and is_as_static(given, wanted))


@named("cast", CAST).constrain
def check_cast(source: MemRefType, dest: MemRefType) -> None:
    require(shapes_agree(source.shape, dest.shape), "requires the same shape for all operands and results")
    is_allowed = is_foreign(source) or is_foreign(dest) or is_castable(source, dest, any_unit_stride=True)
    _shapes.check_cast(is_allowed, source, dest)


CAST.speculatable_if(lambda op: is_as_static(op["source"].type, op["dest"].type))


@named("memspacecast", MEMORY_SPACE_CAST).constrain
def check_space_cast(source: MemRefType, dest: MemRefType) -> None:
    require(source.element is dest.element, "requires the same element type for all operands and results")
    require(shapes_agree(source.shape, dest.shape), "requires the same shape for all operands and results")
    _shapes.check_cast(source.shape == dest.shape and source.layout is dest.layout, source, dest)


REINTERPRET_CAST = memref.define(
    "reinterpret_cast",
    "The buffer of a memref, with a new offset, new sizes and new strides.",
    operands={"source": ANY_MEMREF, **SLICE_OPERANDS},
    properties=SLICE_PROPERTIES,
    results={"result": STRIDED},
    traits=Trait.PURE,
    syntax="$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) `` `,` "
    "`sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) `` `,` "
    "`strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) "
    "attr-dict `:` type($source) `to` type($result)",
)


def _check_stated(noun: str, given: int | None, stated: int | None, where: str = "") -> None:
    shown = "dynamic" if given is None else given
    require(stated in (None, given), f"expected result type with {noun} = {shown} instead of {stated}{where}")


@named("reinterpret_cast", REINTERPRET_CAST).constrain
def check_reinterpretation(op: Operation, source: MemRefType, result: MemRefType) -> None:
    check_slice(op, len(sizes(result)), offset_count=1)
    check_same_space(source, result, ("source", "result memref"))
    check_same_element(source, result, ("source", "result memref"))
    (offset,), shape, strides = map(shape_of, Slice.of(op))
    for axis, size in enumerate(shape):
        _check_stated("size", size, sizes(result)[axis], f" in dim = {axis}")
    if layout := strided(result):
        _check_stated("offset", offset, layout.offset)
        for axis, stride in enumerate(strides):
            _check_stated("stride", stride, layout.strides[axis], f" in dim = {axis}")


SUBVIEW = memref.define(
    "subview",
    "A view of a strided block of a memref, perhaps without some axes of size 1.",
    operands={"source": RANKED_MEMREF, **SLICE_OPERANDS},
    properties=SLICE_PROPERTIES,
    results={"result": RANKED_MEMREF},
    traits=Trait.PURE,
    syntax=f"$source `` {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)",
)
SUBVIEW.speculatable_if(lambda op: Slice.of(op).is_inside(sizes(op["source"])))


def subview_axes(source: MemRefType, part: Slice, result: MemRefType) -> list[int] | None:
    """The axes that the result keeps: the last ones that have its sizes and strides. None if there are none."""
    layout = strided(result)
    if layout is None or strided(source) is None:
        return None
    full = layouts.subview_type(source, part)
    (strides, offset), shape = strides_of(full), sizes(full)
    given, wanted = [*zip(shape, strides, strict=True)], [*zip(sizes(result), layout.strides, strict=True)]
    from_end = kept_axes(shape[::-1], wanted[::-1], given[::-1]) if offset == layout.offset else None
    return None if from_end is None else [len(shape) - 1 - axis for axis in reversed(from_end)]


@named("subview", SUBVIEW).constrain
def check_subview(op: Operation, source: MemRefType, result: MemRefType) -> None:
    check_slice(op, len(sizes(source)))
    if is_foreign(source) or is_foreign(result):
        return
    check_same_space(source, result, ("base memref", "subview memref"))
    require(may_be_strided(source), f"base type '{source}' is not strided")
    full = layouts.subview_type(source, Slice.of(op))
    mismatch = f"expected result type to be '{full}' or a rank-reduced version. (mismatch of result "
    require(
        len(sizes(result)) <= len(sizes(full)),
        f"expected result rank to be smaller or equal to the source rank, but got '{result}'",
    )
    require(kept_axes(sizes(full), sizes(result)) is not None, f"{mismatch}sizes), but got '{result}'")
    require(
        result.element is source.element, f"expected result element type to be '{source.element}', but got '{result}'"
    )
    require(subview_axes(source, Slice.of(op), result) is not None, f"{mismatch}layout), but got '{result}'")
    check_bounds(op, sizes(source))


VIEW = memref.define(
    "view",
    "Bytes of a buffer, read as a row-major memref of another element type.",
    operands={"source": Shaped(MemRefType, Integers("", [8]), ranks=[1]), "byte_shift": AN_INDEX, "sizes": INDICES},
    results={"result": RANKED_MEMREF},
    effects=(),
    syntax="$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
)


@named("view", VIEW).constrain
def check_view(source: MemRefType, sizes: Sequence[Type], result: MemRefType) -> None:
    require(is_plain(source), f"unsupported map for base memref type '{source}'")
    require(is_plain(result), f"unsupported map for result memref type '{result}'")
    check_same_space(source, result, ("base memref", "view memref"))
    _shapes.check_dynamic_sizes(result, sizes)
