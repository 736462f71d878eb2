"""The ops in which each element along a dimension depends on others of it: scans and Fourier transforms."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import INTEGER_OR_INDEX
from pyopt.definitions.properties import BOOL_ATTR, I64_ATTR
from pyopt.dialects.iree_linalg_ext.common import define, yielded
from pyopt.dialects.shared.inits import MAYBE_SHAPED, RESULTS, SHAPED, group
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.blocks import Region
from pyopt.ir.types import ShapedType

SCAN = define(
    "scan",
    "The running totals along a dimension, and the last of them. An exclusive scan starts from the accumulator.",
    "output accumulator",
    operands={"input": SHAPED, "output": SHAPED, "accumulator": SHAPED},
    properties={"dimension": I64_ATTR, "inclusive": BOOL_ATTR},
    regions=["region"],
    syntax="attr-dict `dimension` `(` $dimension `)` `inclusive` `(` $inclusive `)`"
    f" {group('ins', 'input')} {group('outs', 'output accumulator')} $region {RESULTS}",
)
FFT = define(
    "fft",
    "One stage of butterflies along the last dimension, whose elements are in bit-reversed order before stage 1.",
    "real imag",
    operands={
        "stage": INTEGER_OR_INDEX,
        "real_coeff": MAYBE_SHAPED,
        "imag_coeff": MAYBE_SHAPED,
        "real": SHAPED,
        "imag": SHAPED,
    },
    syntax="attr-dict `ins` `(` $stage (`,` $real_coeff^ `,` $imag_coeff)? `:` type($stage)"
    f" (`,` type($real_coeff)^ `,` type($imag_coeff))? `)` {group('outs', 'real imag')} (`:` type($results)^)?",
)


@SCAN.constrain
def scan_rules(input: ShapedType, output: ShapedType, accumulator: ShapedType, dimension: int, region: Region) -> None:
    shape, element = sizes(input), input.element
    require(0 <= dimension < len(shape), f"dimension must be within [0, {len(shape)})")
    require(accumulator.element is element, "expected input/accumulator element types to be identical")
    require(len(sizes(accumulator)) == len(shape) - 1, "expected accumulator rank to be equal to input rank - 1")
    rest = shape[:dimension] + shape[dimension + 1 :]
    require(shapes_agree(accumulator.shape, rest), "incompatible input/accumulator shapes")
    require(output.element is element, "expected input/output element types to be identical")
    require(shapes_agree(output.shape, shape), "incompatible input/output shapes")
    is_combiner = region.entry.argument_types == (element, element) and yielded(region) == (element,)
    require(is_combiner, f"expected region to take two values of type '{element}' and to yield one")


@FFT.constrain
def fft_rules(real_coeff: ShapedType | None, imag_coeff: ShapedType | None, real: ShapedType, imag: ShapedType) -> None:
    require((real_coeff is None) == (imag_coeff is None), "expected both real and imaginary coefficients, or neither")
    is_pair = real.shape and shapes_agree(real.shape, imag.shape) and real.element is imag.element
    require(is_pair, "expected real and imaginary parts of one type, with at least one dimension")
    length = sizes(real)[-1]
    require(length is None or length & (length - 1) == 0, "only powers of 2 are handled currently")
