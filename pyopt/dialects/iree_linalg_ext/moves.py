"""The ops that move elements to or from places which indices give, or which a region computes."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import INTEGER_OR_INDEX
from pyopt.definitions.properties import BOOL_ATTR, I64_ARRAY
from pyopt.dialects.iree_linalg_ext.common import define, yielded
from pyopt.dialects.shared.inits import MAYBE_SHAPED, RESULTS, SHAPED, group
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import is_permutation, shapes_agree
from pyopt.ir.blocks import Region
from pyopt.ir.types import I1, I8, INDEX, ComplexType, FloatType, IndexType, IntegerType, ShapedType, Type

_MAPPED = "attr-dict `dimension_map` `=` $dimension_map"

SCATTER = define(
    "scatter",
    "Combines slices of updates with those of `original` that indices name, unless a mask leaves them out.",
    "original",
    operands={"updates": SHAPED, "indices": SHAPED, "mask": MAYBE_SHAPED, "original": SHAPED},
    properties={"dimension_map": I64_ARRAY, "unique_indices": BOOL_ATTR.defaulting(True)},
    regions=["region"],
    syntax=f"{_MAPPED} `unique_indices` `(` $unique_indices `)` {group('ins', 'updates indices mask?')}"
    f" {group('outs', 'original')} $region {RESULTS}",
)
GATHER = define(
    "gather",
    "The slices of `source` that indices name. Where a mask leaves one out, the output stays.",
    "output",
    operands={"source": SHAPED, "indices": SHAPED, "mask": MAYBE_SHAPED, "output": SHAPED},
    properties={"dimension_map": I64_ARRAY},
    syntax=f"{_MAPPED} {group('ins', 'source indices mask?')} {group('outs', 'output')} {RESULTS}",
)


def _check_slices(
    whole: ShapedType, slices: ShapedType, indices: ShapedType, mask: ShapedType | None, axes: Sequence[int], nouns: str
) -> None:
    """`slices` has the dimensions of a batch, and then those of `whole` that are not indexed."""
    of_whole, of_slices = nouns.split()
    require(INTEGER_OR_INDEX.accepts(indices.element), "expected indices to be of integer element type")
    require(axes, "dimension map must have at least one element")
    require(is_permutation(axes), "dimension map is invalid.")
    shape, listed, starts = sizes(whole), sizes(slices), sizes(indices)
    batch = len(listed) - len(shape) + len(axes)
    is_sliced = 0 <= batch <= len(listed)
    require(is_sliced, f"expected {of_slices} to be at least the rank of non indexed {of_whole} dims")
    require(len(starts) in (batch, batch + 1), "expected indices to be equal to batch rank or batch rank + 1")
    depth = starts[batch:] or (1,)
    require(shapes_agree(depth, (len(axes),)), "size of dimension map must match the last dimension of indices")
    for axis, size in enumerate(listed):
        if axis < batch:
            complaint = f"mismatch in shape of indices and {of_slices} value at dim#{axis}"
            require(shapes_agree((size,), (starts[axis],)), complaint)
        else:
            other = axis - batch + len(axes)
            complaint = f"shape of {of_slices} value dim#{axis} must match {of_whole} value at dim#{other}"
            require(shapes_agree((size,), (shape[other],)), complaint)
    if mask is not None:
        require(mask.element in (I1, I8), "expected mask to have i1 or storage-legalized i8 element type")
        require(len(sizes(mask)) == batch, "expected mask rank to match batch rank")
        for axis, size in enumerate(sizes(mask)):
            require(shapes_agree((size,), (listed[axis],)), f"mask shape must match batch dimensions at dim#{axis}")


@SCATTER.constrain
def scatter_rules(
    updates: ShapedType,
    indices: ShapedType,
    mask: ShapedType | None,
    original: ShapedType,
    dimension_map: Sequence[int],
) -> None:
    _check_slices(original, updates, indices, mask, dimension_map, "original update")


@GATHER.constrain
def gather_rules(
    source: ShapedType, indices: ShapedType, mask: ShapedType | None, output: ShapedType, dimension_map: Sequence[int]
) -> None:
    _check_slices(source, output, indices, mask, dimension_map, "source output")
    require(source.element is output.element, "expected source and output element types to match")


@SCATTER.constrain
def combiner_rules(updates: ShapedType, original: ShapedType, region: Region) -> None:
    taken = region.entry.argument_types
    require(len(taken) == 2, "expected region to have two arguments")
    are_numbers = all(isinstance(type_, IntegerType | IndexType | FloatType | ComplexType) for type_ in taken)
    is_fit = are_numbers and (INDEX not in taken or original.element is INDEX)
    require(is_fit, "expected region to have scalar argument of integer or float types")
    for index, (noun, whole) in enumerate([("update", updates), ("original", original)]):
        require(
            taken[index] is whole.element,
            f"mismatch in argument {index} of region '{taken[index]}' and element type of {noun} value "
            f"'{whole.element}'",
        )
    require(taken[0] is taken[1], f"mismatch in region argument types '{taken[0]}' and '{taken[1]}'")
    require(len(results := yielded(region)) == 1, "expected region to yield a single value")
    require(
        results[0] is taken[0],
        f"mismatch in type of yielded value '{results[0]}' and argument of the region '{taken[0]}'",
    )


def _into(source: str) -> str:
    return f"attr-dict ${source} `into` $output $region `:` type(${source}) `into` type($output) {RESULTS}"


MAP_LOAD = define(
    "map_load",
    "For each index of the output, the element at the index that the region gives, or its padding if there is none.",
    "output",
    operands={"source": SHAPED, "output": SHAPED},
    regions=["region"],
    syntax=_into("source"),
)
MAP_STORE = define(
    "map_store",
    "Stores each element of the input at the index that the region gives for its own, if it also gives true.",
    "output",
    operands={"input": SHAPED, "output": SHAPED},
    regions=["region"],
    syntax=_into("input"),
)


def _last_yielded(region: Region, walked: ShapedType, indexed: ShapedType, nouns: tuple[str, str, str]) -> Type:
    """The region takes an index of `walked`, and gives one of `indexed` and something more."""
    taken, results = region.entry.argument_types, yielded(region)
    is_whole = len(taken) == len(sizes(walked))
    require(is_whole, f"expected number of block arguments to be equal to the {nouns[0]} rank")
    require(set(taken) <= {INDEX}, "expected block arguments to be index types")
    require(
        len(results) == len(sizes(indexed)) + 1,
        f"expected transformation_region to yield a value for each {nouns[1]} dimension and a {nouns[2]}",
    )
    require(set(results[:-1]) <= {INDEX}, "expected yielded indices to be index types")
    return results[-1]


@MAP_LOAD.constrain
def map_load_rules(source: ShapedType, output: ShapedType, region: Region) -> None:
    require(source.element is output.element, "expected source and output element types to match")
    padding = _last_yielded(region, output, source, ("output", "source", "padding value"))
    require(padding is source.element, "expected yielded padding value type to match source element type")


@MAP_STORE.constrain
def map_store_rules(input: ShapedType, output: ShapedType, region: Region) -> None:
    require(input.element is output.element, "expected input and output element types to match")
    require(input.shape, "expected input type to have non-zero rank")
    mask = _last_yielded(region, input, output, ("input", "output", "mask"))
    require(mask is I1, "expected yielded mask to be i1 type")
