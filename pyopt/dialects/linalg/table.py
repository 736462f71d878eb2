"""The named ops. Each row gives an op's loops and indexing maps, and the function that its body computes.

A row spells each loop as a letter, and each operand as the loops that index it, with the output last. A loop
that does not index the output is a reduction. The capitals `D`, `H` and `W` run over a window: in the first
operand, `h` then stands for `h * stride + H * dilation`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pyopt.dialects.linalg.common import LoopNest
from pyopt.ir.affine import AffineExpr, AffineMapAttr, Constant, Dim, add, multiply


class Row(NamedTuple):
    name: str
    summary: str
    function: str
    """What the body computes: see `pyopt.dialects.linalg.bodies`."""
    loops: str | None = None
    """None for an op that goes over the elements of operands of any one shape."""
    operands: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Its properties."""

    @property
    def window(self) -> str:
        return "".join([letter for letter in "DHW" if letter in (self.loops or "")])


@cache
def row_nest(row: Row, strides: Sequence[int] | None = None, dilations: Sequence[int] | None = None) -> LoopNest:
    loops, window = row.loops or "", row.window
    plain: dict[str, AffineExpr] = {letter: Dim(position) for position, letter in enumerate(loops)}
    sliding, ones = dict(plain), [1] * len(window)
    for offset, stride, dilation in zip(window, strides or ones, dilations or ones, strict=True):
        start = multiply(plain[offset.lower()], Constant(stride))
        sliding[offset.lower()] = add(start, multiply(plain[offset], Constant(dilation)))
    maps = [
        AffineMapAttr(len(loops), 0, tuple([(plain if index else sliding)[letter] for letter in letters]))
        for index, letters in enumerate(row.operands)
    ]
    iterators = ["parallel" if letter in row.operands[-1] else "reduction" for letter in loops]
    return LoopNest(tuple(maps), tuple(iterators))


_CAST, _STRIDED, _REMAPPED = ("cast",), ("strides", "dilations"), ("indexing_maps", "cast")


def _product(name: str, summary: str, letters: str, options: tuple[str, ...] = ()) -> Row:
    loops, *operands = letters.split(" ")
    return Row(name, summary, "multiply_add", loops, tuple(operands), options)


def _quantized(name: str, row: Row) -> Row:
    """The same product, with a zero point to subtract from each factor."""
    lhs, rhs, output = row.operands
    summary = f"As `linalg.{row.name}`, less a zero point for each factor."
    options = row.options if row.window else ()
    return Row(name, summary, "quantized_multiply_add", row.loops, (lhs, rhs, "", "", output), options)


def _convolution(name: str, letters: str) -> Row:
    kind = "depthwise convolution" if name.startswith("depthwise") else "convolution"
    *_, rank, image, kernel = name.upper().split("_")
    summary = f"Adds a {rank[0]}-D {kind} of an {image} input and a kernel in {kernel} order to the output."
    return _product(name, summary, letters, _STRIDED)


def _poolings(layout: str, loops: str, reductions: str) -> list[Row]:
    window = "".join([letter for letter in loops if letter.isupper()])
    rows = []
    for word in reductions.split():
        function = {"sum": "add", "max": "max_signed", "min": "min_signed"}.get(word, word)
        noun = " ".join(reversed(word.replace("max", "maximum").replace("min", "minimum").split("_")))
        summary = f"The {noun} of the output and each window of an {layout.upper()} input."
        rows.append(
            Row(f"pooling_{layout}_{word}", summary, f"pool_{function}", loops, (layout, window, layout), _STRIDED)
        )
    return rows


_ELEMENTWISE = [
    Row("exp", "e to the power of each element.", "exp"),
    Row("log", "The natural logarithm of each element.", "log"),
    Row("abs", "The magnitude of each element.", "abs"),
    Row("ceil", "Each element, rounded up.", "ceil"),
    Row("floor", "Each element, rounded down.", "floor"),
    Row("negf", "Each element, negated.", "negf"),
    Row("reciprocal", "One over each element.", "reciprocal"),
    Row("round", "Each element, rounded to the nearest integer, with ties away from zero.", "round"),
    Row("sqrt", "The square root of each element.", "sqrt"),
    Row("rsqrt", "One over the square root of each element.", "rsqrt"),
    Row("square", "Each element times itself.", "square"),
    Row("tanh", "The hyperbolic tangent of each element.", "tanh"),
    Row("erf", "The error function of each element.", "erf"),
    Row("add", "Sums, element by element.", "add"),
    Row("sub", "Differences, element by element.", "sub"),
    Row("mul", "Products, element by element.", "mul"),
    Row("div", "Quotients, element by element. Integers count as signed.", "div"),
    Row("div_unsigned", "Quotients of unsigned integers, element by element.", "div_unsigned"),
    Row("max", "The greater of each two elements. Integers count as signed.", "max_signed"),
    Row("min", "The lesser of each two elements. Integers count as signed.", "min_signed"),
    Row("powf", "Powers, element by element.", "powf"),
    Row("select", "The element of the second input where the first is true, and else that of the third.", "select"),
    Row("copy", "Each element, converted to the output's type.", "convert", options=_CAST),
    Row("fill", "Sets every element to one value.", "convert"),
    Row("fill_rng_2d", "Fills a matrix with pseudo-random numbers in a range.", "random", "mn", ("", "", "", "mn")),
]

_PRODUCTS = [
    _product("dot", "Adds the dot product of two vectors to a scalar.", "k k k "),
    _product("matvec", "Adds a matrix times a vector to the output.", "mk mk k m"),
    _product("vecmat", "Adds a vector times a matrix to the output.", "nk k kn n"),
    _product("matmul", "Adds the product of two matrices to the output.", "mnk mk kn mn", _REMAPPED),
    _product("batch_matvec", "`linalg.matvec` for each of a batch.", "bmk bmk bk bm"),
    _product("batch_vecmat", "`linalg.vecmat` for each of a batch.", "bnk bk bkn bn"),
    _product("batch_matmul", "`linalg.matmul` for each of a batch.", "bmnk bmk bkn bmn", _REMAPPED),
    _product("batch_reduce_matmul", "Adds a whole batch of products to one matrix.", "bmnk bmk bkn mn", _REMAPPED),
    _product("mmt4d", "Adds a tiled matrix times the transpose of another to the output.", "mnkxyz mkxz nkyz mnxy"),
    _product("batch_mmt4d", "`linalg.mmt4d` for each of a batch.", "bmnkxyz bmkxz bnkyz bmnxy"),
    _product("matmul_transpose_a", "LLVM 21's `linalg.matmul` of a transposed left side.", "mnk km kn mn", _CAST),
    _product("matmul_transpose_b", "LLVM 21's `linalg.matmul` of a transposed right side.", "mnk mk nk mn", _CAST),
    _product("batch_matmul_transpose_a", "`linalg.matmul_transpose_a` for each of a batch.", "bmnk bkm bkn bmn"),
    _product("batch_matmul_transpose_b", "`linalg.matmul_transpose_b` for each of a batch.", "bmnk bmk bnk bmn"),
    _product("conv_1d", "Adds a 1-D convolution without channels to the output.", "wW w W w"),
    _product("conv_2d", "Adds a 2-D convolution without channels to the output.", "hwHW hw HW hw"),
    _product("conv_3d", "Adds a 3-D convolution without channels to the output.", "dhwDHW dhw DHW dhw"),
    _convolution("conv_1d_nwc_wcf", "nwfWc nwc Wcf nwf"),
    _convolution("conv_1d_ncw_fcw", "nfwcW ncw fcW nfw"),
    _convolution("conv_2d_nhwc_hwcf", "nhwfHWc nhwc HWcf nhwf"),
    _convolution("conv_2d_nhwc_fhwc", "nhwfHWc nhwc fHWc nhwf"),
    _convolution("conv_2d_nchw_fchw", "nfhwcHW nchw fcHW nfhw"),
    _convolution("conv_2d_ngchw_fgchw", "ngfhwcHW ngchw fgcHW ngfhw"),
    _convolution("conv_2d_ngchw_gfchw", "ngfhwcHW ngchw gfcHW ngfhw"),
    _convolution("conv_2d_nhwgc_gfhwc", "nhwgfHWc nhwgc gfHWc nhwgf"),
    _convolution("conv_3d_ndhwc_dhwcf", "ndhwfDHWc ndhwc DHWcf ndhwf"),
    _convolution("conv_3d_ncdhw_fcdhw", "nfdhwcDHW ncdhw fcDHW nfdhw"),
    _convolution("depthwise_conv_1d_nwc_wc", "nwcW nwc Wc nwc"),
    _convolution("depthwise_conv_1d_ncw_cw", "nwcW ncw cW ncw"),
    _convolution("depthwise_conv_1d_nwc_wcm", "nwcmW nwc Wcm nwcm"),
    _convolution("depthwise_conv_2d_nhwc_hwc", "nhwcHW nhwc HWc nhwc"),
    _convolution("depthwise_conv_2d_nchw_chw", "nhwcHW nchw cHW nchw"),
    _convolution("depthwise_conv_2d_nhwc_hwcm", "nhwcmHW nhwc HWcm nhwcm"),
    _convolution("depthwise_conv_3d_ndhwc_dhwc", "ndhwDHWc ndhwc DHWc ndhwc"),
    _convolution("depthwise_conv_3d_ncdhw_cdhw", "ndhwDHWc ncdhw cDHW ncdhw"),
    _convolution("depthwise_conv_3d_ndhwc_dhwcm", "ndhwmDHWc ndhwc DHWcm ndhwcm"),
]

_WITH_ZERO_POINTS = (
    *("conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw", "conv_2d_ngchw_gfchw", "conv_2d_nhwgc_gfhwc"),
    *("conv_3d_ndhwc_dhwcf", "depthwise_conv_2d_nhwc_hwc", "depthwise_conv_2d_nhwc_hwcm"),
)

ROWS = [
    *_ELEMENTWISE,
    *_PRODUCTS,
    *[_quantized(f"quantized_{row.name}", row) for row in _PRODUCTS if row.name in ("matmul", "batch_matmul")],
    *[_quantized(f"{row.name}_q", row) for row in _PRODUCTS if row.name in _WITH_ZERO_POINTS],
    *_poolings("nwc", "nwcW", "sum max max_unsigned min min_unsigned"),
    *_poolings("ncw", "ncwW", "sum max"),
    *_poolings("nhwc", "nhwcHW", "sum max max_unsigned min min_unsigned"),
    *_poolings("nchw", "nchwHW", "sum max"),
    *_poolings("ndhwc", "ndhwcDHW", "sum max min"),
]
