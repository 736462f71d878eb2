"""Uses of each of TensorFlow's tensor ops. It needs only NumPy, so that a Python with TensorFlow can import it too.

An operand that is an array is an argument of the function. One that is a list or an `int` is a constant of `i32`, and
one in `Fixed` a constant of its own type.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from ml_dtypes import bfloat16

f16, f32, f64, c64 = np.float16, np.float32, np.float64, np.complex64
i8, i32, i64, u8, u32, u64 = np.int8, np.int32, np.int64, np.uint8, np.uint32, np.uint64
EDGES = f32([0, -0.0, 1, -1, 0.5, -2.5, 6, 7.5, 100, -100, np.inf, -np.inf, np.nan])
DEPEND_ON_DATA = {"ListDiff", "Where", "Unique"}


class Fixed(NamedTuple):
    array: np.ndarray


class Case(NamedTuple):
    name: str
    operands: list
    is_constant: list
    results: list
    """Their dtypes."""
    attributes: dict

    def __str__(self):
        pairs = zip(self.operands, self.is_constant, strict=True)
        shown = [x.tolist() if is_constant else f"{x.dtype}{list(x.shape)}" for x, is_constant in pairs]
        return f"{self.name}({', '.join(map(str, shown))}) {self.attributes or ''}"

    @property
    def arguments(self):
        return [x for x, is_constant in zip(self.operands, self.is_constant, strict=True) if not is_constant]


def cases_of(names, *operands, out=None, **attributes):
    """The results are by default one, of the dtype of the first argument."""
    fixed = [not isinstance(x, np.ndarray | np.generic) for x in operands]
    arrays = [x.array if isinstance(x, Fixed) else i32(x) if isinstance(x, list | int) else x for x in operands]
    arrays = list(map(np.asarray, arrays))
    out = out or arrays[fixed.index(False)].dtype
    results = list(map(np.dtype, out if isinstance(out, list) else [out]))
    return [Case(name, arrays, fixed, results, attributes) for name in names.split()]


class Cases(list):
    """The methods named after families add to the list. Another seed gives other numbers, windows and slices."""

    def __init__(self, seed=0):
        self.rng = np.random.default_rng(seed)
        for family in (self.elementwise, self.shapes, self.layout, self.indexing, self.slices, self.diagonals):
            family()
        for family in (self.reductions, self.products, self.convolutions, self.pools, self.layers, self.images):
            family()
        self.random()

    def __call__(self, *arguments, **settings):
        self.extend(cases_of(*arguments, **settings))

    def f(self, *shape, dtype=f32):
        numbers = self.rng.standard_normal((2, *shape))
        return np.asarray(numbers[0] + 1j * numbers[1] if dtype is c64 else numbers[0]).astype(dtype)

    def i(self, low, high, *shape, dtype=i32):
        return np.asarray(self.rng.integers(low, high, shape)).astype(dtype)

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def elementwise(self):
        f, i, column = self.f, self.i, EDGES[:, None]
        self("Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Elu Erf Erfc Exp Expm1 Floor Inv Lgamma", EDGES)
        self("Log Log1p Neg OnesLike Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus", EDGES)
        self("LeakyRelu Softsign Sqrt Square Tan Tanh ZerosLike", EDGES)
        self("Digamma", EDGES[2:])
        self("LeakyRelu", f(5), alpha=1.5)
        self("Elu Exp Relu Sigmoid Softplus Square", f(5, dtype=self.pick(f16, bfloat16, f64)))
        self("IsFinite IsInf IsNan", EDGES, out=bool)
        self("Abs Invert Neg Relu Round Sign Square", i32([0, 5, -7, 2**31 - 1]))
        self("Conj Exp Neg Reciprocal Square", f(4, dtype=c64))
        self("Angle ComplexAbs Imag Real", f(4, dtype=c64), out=f32)
        self("Complex", f(3), f(3), out=c64)
        self("Add AddV2 Atan2 Div Maximum Minimum Mod Mul MulNoNan Pow RealDiv SquaredDifference Sub", column, EDGES)
        self("DivNoNan FloorDiv FloorMod TruncateDiv TruncateMod Xdivy Xlog1py Xlogy", column[:-3], EDGES[:-3])
        self("DivNoNan Xdivy Xlog1py Xlogy", f32([0, np.nan, 0]), f32([np.nan, 0, -1]))
        self("Equal Greater GreaterEqual Less LessEqual NotEqual", column, EDGES, out=bool)
        self("Equal NotEqual", f(2), f(3), out=bool, incompatible_shape_error=False)
        self("Equal", i(0, 2, 2, 1), i(0, 2, 3), out=bool, incompatible_shape_error=False)
        self(
            "Div FloorDiv FloorMod Maximum Mod Mul TruncateDiv TruncateMod", i32([[7], [-7], [6], [0]]), i32([2, -2, 3])
        )
        self("FloorDiv FloorMod Sub", u8([7, 200]), u8(3))
        self("Pow", i32([[2], [-3], [0]]), i32([0, 1, 5, 31]))
        self("AddV2 Mul", f(0, 3), f(3))
        self("Mul RealDiv SquaredDifference", f(3, dtype=c64), f(dtype=c64))
        for dtype in (i32, u8):
            self(
                "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift", i(-99, 99, 4, 1, dtype=dtype), dtype([0, 3, 40])
            )
        self("LogicalAnd LogicalOr", np.array([[True], [False]]), np.array([True, False]))
        self("LogicalNot", np.array([True, False]))
        self("EluGrad LeakyReluGrad Relu6Grad ReluGrad SeluGrad SoftplusGrad SoftsignGrad", f(10), EDGES[:10])
        for dtype in (f32, c64):
            self("ReciprocalGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad", f(4, dtype=dtype), f(4, dtype=dtype))
        self("AddN", f(2, 3), f(2, 3), f(2, 3))
        for shape in ((), (2,), (2, 3)):
            self("Select", i(0, 2, *shape, dtype=bool), f(2, 3), f(2, 3), out=f32)
        self("SelectV2", i(0, 2, 3, dtype=bool), f(2, 1), f(), out=f32)
        self("ClipByValue", EDGES, f32(-1), f32(2))
        self("ClipByValue", i(-9, 9, 5), i(-4, 0, 5), i32(3))
        for source, target in [
            (f32, i32),
            (f32, bool),
            (f32, bfloat16),
            (f64, f16),
            (i64, f32),
            (i32, u8),
            (i32, bool),
        ]:
            self("Cast", np.array([0, 0.5, -1.7, 300.9, -2]).astype(source), out=target)
        self("Cast", np.array([True, False]), out=self.pick(f32, i32))
        self("Cast", f(3, dtype=c64), out=f32)
        self("Cast", f(3), out=c64)
        self("Cast", f(8), out=f16, Truncate=True)
        for source, target in [(f32, i32), (i64, u32), (u8, f32)]:
            self("Bitcast", i(1, 60, 3, 4, dtype=source), out=target)
        self("Bucketize", EDGES, out=i32, boundaries=[-1.0, 0.0, 0.5, 7.0])

    def shapes(self):
        f = self.f
        self("Identity PreventGradient Snapshot StopGradient", f(2, 3))
        self("IdentityN", f(2), i32(1), out=[f32, i32])
        self("EnsureShape", f(2, 3), shape=(None, 3))
        self("CheckNumerics", f(3), message="x")
        self("Rank Shape Size", f(2, 0, 3), out=i32)
        self("Shape Size", f(), out=i64)
        self("ShapeN", f(2, 3), f(), out=[i32, i32])
        self("BroadcastArgs", [2, 1, 3], [4, 1], out=i32)
        for pair in [([2, 1, 3], [4, 1]), ([1, 3], [1, 3]), ([1, 3], [3]), ([], [2, 1]), ([1], [1, 1]), ([], [])]:
            self("BroadcastGradientArgs", *pair, out=[i32, i32])
        self("ConcatOffset", -1, [2, 3], [2, 1], [2, 4], out=[i32] * 3)
        self("InvertPermutation", i32([2, 0, 3, 1]))
        for bounds in [(2, 11, 3), (5, -1, -2), (3, 3, 1)]:
            self("Range", *bounds, out=i32)
        for bounds in [(0, 1, 0.1), (0.3, -1, -0.25), (0, 0.3, 0.1)]:
            self("Range", *[Fixed(f32(number)) for number in bounds], out=f32)
        self("LinSpace", f(), f(), 5)
        self("LinSpace", f(), f(), 1)
        self("Fill", [2, 3], f())
        self("Fill", [], i64(7))
        self("Empty", [2, 3], out=f32, init=True)

    def layout(self):
        f, x = self.f, self.f(2, 3, 4)
        for tensor, shape in [(x, [4, -1]), (f(1, 1), []), (f(0, 6), [-1, 2]), (f(0, 5), [0, 2, -1])]:
            self("Reshape", tensor, shape)
        for axis in (0, -1, 1):
            self("ExpandDims Cumsum", x, axis)
            self("ConcatV2", x, np.take(x, [], axis), np.take(x, [1], axis), axis)
            self("Pack", x, -x, axis=axis)
            self("Unpack", x, out=[f32] * x.shape[axis], axis=axis)
        self("Unpack", f(2), out=[f32] * 2)
        self("Squeeze", f(1, 2, 1))
        self("Squeeze", f(1, 2, 1), squeeze_dims=[-1])
        self("Transpose", x, [2, 0, 1])
        self("ConjugateTranspose", f(2, 3, dtype=c64), [1, 0])
        self("BroadcastTo", f(3, 1), [2, 3, 4])
        self("Tile", x, [2, 1, 3])
        self("Tile", x, [1, 0, 1])
        self("ReverseV2", x, [0, -1])
        self("ReverseV2", x, [])
        self("Roll", x, [1, -6, 2], [1, -1, 1])
        self("Roll", x, i32(-7), 2)
        self("Split", -1, x, out=[f32] * 2)
        self("SplitV", x, [1, -1, 0], 2, out=[f32] * 3)
        self("Pad", x, [[0, 0], [1, 2], [3, 0]])
        self("PadV2", f(0, 2), [[1, 1], [0, 1]], f())
        for mode in ("REFLECT", "SYMMETRIC"):
            self("MirrorPad", x, [[0, 1], [2, 2], [3, 0]], mode=mode)
            self("MirrorPadGrad", f(7, 5), [[2, 2], [0, 1]], mode=mode)
        self("SpaceToBatchND", f(2, 3, 5, 2), [2, 3], [[1, 0], [0, 1]])
        self("BatchToSpaceND", f(12, 2, 2, 2), [2, 3], [[1, 0], [0, 1]])
        for layout in ("NHWC", "NCHW"):
            self("DepthToSpace SpaceToDepth", f(1, 8, 2, 8), block_size=2, data_format=layout)

    def indexing(self):
        f, i, x = self.f, self.i, self.f(2, 3, 4)
        self("Gather", x, i(0, 2, 3, 2))
        for axis, batch, shape in [
            (0, 0, ()),
            (-1, 0, (2, 2)),
            (1, 1, (2, 5)),
            (2, 1, (2,)),
            (2, -1, (2, 3, 2)),
            (1, 0, (0,)),
        ]:
            self("GatherV2", x, i(0, 2, *shape, dtype=self.pick(i32, i64)), axis, batch_dims=batch)
        self("GatherV2", [5, 6, 7], [2, 0], 0, out=i32)
        for shape in [(5, 1), (2, 2, 3), (2,), (2, 0)]:
            self("GatherNd", x, i(0, 2, *shape))
        self("GatherNd", x, i32([[1, 3], [0, 1], [-1, 0]]), bad_indices_policy="IGNORE")
        self("ScatterNd", i(0, 2, 5, 2), f(5, 4), [2, 3, 4], out=f32)
        self("ScatterNd", i32([[4], [1], [-1]]), f(3), [3], out=f32, bad_indices_policy="IGNORE")
        self("TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub", x, i(0, 2, 2, 3, 2), f(2, 3, 4))
        self("TensorScatterUpdate", x, i32([[1, 2, 3], [0, 0, 1]]), f(2))
        self("DynamicStitch", [[0, 2], [3, 1]], 2, f(2, 2, 3), f(3))
        self("DynamicStitch", [0, 1, 2], [1], [4, 5, 6], [1], out=i32)
        for axis, dtype in [(-1, i32), (0, i64), (1, u8)]:
            self("OneHot", i(-1, 5, 2, 3, dtype=dtype), 4, f(), f(), out=f32, axis=axis)
        self("ReverseSequence", x, i32([0, 4, 3]), seq_dim=2, batch_dim=1)
        self("ReverseSequence", x, i64([2, 0, 1, 2]), seq_dim=0, batch_dim=2)
        self("Where", i(0, 2, 3, 4, dtype=bool), out=i64)
        self("Where", EDGES, out=i64)
        self("Unique", i(0, 5, 9), out=[i32, i32])
        self("ListDiff", i(0, 5, 9), i(0, 5, 3), out=[i32, i32])

    def slices(self):
        f, x = self.f, self.f(4, 1, 5)
        self("Slice", x, [1, 0, 2], [2, -1, -1])
        self("Slice", x, i32([2, 0, 1]), [2, 1, 3])
        self("Slice", [4, 5, 6], [1], [2], out=i32)
        self("StridedSlice", [4, 5, 6], [-1], [0], [-1], out=i32)
        for index in (2, -1):
            moving = i32([0, index]), i32([0, index + 1]), [1, 1]
            self("StridedSlice", x, *moving, ellipsis_mask=1, shrink_axis_mask=2)
            self("StridedSliceGrad", list(x.shape), *moving, f(4, 1), out=f32, ellipsis_mask=1, shrink_axis_mask=2)
        for _ in range(12):
            index = [self.pick(-1, 0, *[self.span()] * 3) for _ in range(self.pick(1, 2, 3))]
            for extra in self.pick([], [None], [...], [None, ...]):
                index.insert(self.rng.integers(len(index) + 1), extra)
            parts = [each if isinstance(each, slice) else slice(each if type(each) is int else 0, 0) for each in index]
            bounds = [[p.start or 0 for p in parts], [p.stop or 0 for p in parts], [p.step or 1 for p in parts]]
            flags = {
                "begin_mask": [part.start is None for part in parts],
                "end_mask": [part.stop is None for part in parts],
                "ellipsis_mask": [each is ... for each in index],
                "new_axis_mask": [each is None for each in index],
                "shrink_axis_mask": [type(each) is int for each in index],
            }
            masks = {name: sum(bit << place for place, bit in enumerate(bits)) for name, bits in flags.items()}
            self("StridedSlice", x, *bounds, **masks)
            self("StridedSliceGrad", list(x.shape), *bounds, f(*x[tuple(index)].shape), **masks)

    def span(self):
        step = self.pick(1, 1, 2, -1, -3)
        return slice(*[self.pick(None, 0, 1, -3, -9), self.pick(None, None, 3, -1, 9)][:: 1 if step > 0 else -1], step)

    def diagonals(self):
        f = self.f
        for lower, upper in [(-1, 0), (1, -1), (0, 2)]:
            self("MatrixBandPart", f(2, 3, 4), i64(lower), i64(upper))
        for k in (0, -1, [-1, 2], [1, 2], [-2, 0]):
            align, (low, high) = self.pick("RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"), np.resize(k, 2)
            packed = f(2, *[high - low + 1] * int(high > low), min(3 + min(high, 0), 4 - max(low, 0)))
            self("MatrixDiagPartV3", f(2, 3, 4), k, f(), align=align)
            self("MatrixSetDiagV3", f(2, 3, 4), packed, k, align=align)
            self("MatrixDiagV3", packed, k, *self.pick((3, 4), (-1, -1), (-1, 4)), f(), align=align)

    def reductions(self):
        f, i, x = self.f, self.i, self.f(2, 3, 4)
        for axes, keep in [([0, -1], False), (1, True), ([], False)]:
            self("Max Mean Min Prod Sum", x, axes, keep_dims=keep)
            self("All Any", x > -0.5, axes, keep_dims=keep)
        self("Max Mean Min Prod Sum", f(0, 2), 0)
        self("Max Mean Min Prod Sum", i(-99, 99, 3, 5, dtype=self.pick(i8, i32)), 1)
        self("Prod", [2, 3, 4], [0], out=i32)
        self("Max Min", EDGES, 0)
        self("Mean Sum", f(4, 5, dtype=f16), 1)
        self("ArgMax ArgMin", i(0, 3, 4, 5), self.pick(0, -1), out=i64)
        self("ArgMax ArgMin", EDGES, 0, out=i32)
        for exclusive, reverse in product([False, True], repeat=2):
            self("Cumprod Cumsum", x, self.pick(1, -1), exclusive=exclusive, reverse=reverse)
        unsorted = "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum"
        self(unsorted, x, i(-1, 3, 2, 3), 4)
        self(unsorted, i(-9, 9, 5), i(0, 2, 5, dtype=i64), 3)
        self("SegmentSum", f(4, 2), [0, 0, 2, 2])
        self("DenseBincount", i(0, 6, 2, 7), 5, f(2, 7), out=f32)
        for is_binary in (False, True):
            self("DenseBincount", i(0, 6, 9), 5, f(0), out=f32, binary_output=is_binary)
        self("TopKV2", i(0, 4, 2, 7, dtype=f32), 4, out=[f32, i32])
        self("TopKV2", i(-9, 9, 5), 5, out=[i32, i32])
        self("InTopKV2", i(0, 3, 8, 4, dtype=f32), i(-1, 5, 8), i32(2), out=bool)
        self("InTopKV2", f32([[1, np.nan], [1, 0]]), i64([0, 0]), i64(2), out=bool)
        self("L2Loss", x)

    def products(self):
        f = self.f
        for first, second in product([False, True], repeat=2):
            a, b = (2, 3)[:: -1 if first else 1], (3, 4)[:: -1 if second else 1]
            self("MatMul", f(*a), f(*b), transpose_a=first, transpose_b=second)
            self("BatchMatMulV2", f(2, 1, *a), f(*self.pick((), (3,)), *b), adj_x=first, adj_y=second)
            self("BatchMatMul", f(2, *a, dtype=c64), f(2, *b, dtype=c64), adj_x=first, adj_y=second)
        self("MatMul", f(2, 0), f(0, 3))
        self("MatMul", self.i(-(2**30), 2**30, 2, 3), self.i(-9, 9, 3, 2))
        self("BatchMatMulV3", self.i(-99, 99, 2, 3, dtype=i8), self.i(-99, 99, 2, 3, 2, dtype=i8), out=i32)
        for equation, *shapes in [
            ("abc,cde->abde", (2, 3, 4), (4, 2, 3)),
            ("aecd,abcd->acbe", (2, 3, 2, 4), (2, 5, 2, 4)),
            ("...ij,j...k->...ki", (2, 1, 3, 4), (4, 5, 2)),
            ("ab,cd->da", (2, 3), (4, 5)),
            ("iij,jk->ik", (3, 3, 2), (2, 4)),
            ("ijk->ki", (2, 3, 4)),
            ("ii->", (3, 3)),
            ("ij->iji", (2, 3)),
        ]:
            self("Einsum", *[f(*shape) for shape in shapes], equation=equation)
        self("MatrixInverse", f(2, 3, 3, dtype=f64))
        self("MatrixInverse", c64([[0, 1j], [2, 1]]), adjoint=True)
        self("MatrixDeterminant", f(4, 3, 3, dtype=f64))
        self("MatrixDeterminant", f32([[[0, 2], [3, 1]], [[0, 1], [0, 2]]]))
        self("MatrixSolve", f(2, 3, 3, dtype=f64), f(2, 3, 2, dtype=f64))
        self("MatrixSolve", c64([[0, 1j], [2, 1]]), f(2, 1, dtype=c64), adjoint=True)
        self("MatrixTriangularSolve", f32([[2, 9], [1, 4]]), f(3, 2, 2))
        self("MatrixTriangularSolve", c64([[[2, 1j], [9, 1]]]), f(2, 3, dtype=c64), adjoint=True, lower=False)
        self("Cholesky", f32([[[4, 99], [2, 10]], [[1, 0], [0, 9]]]))
        self("LowerBound UpperBound", f32([[0, 1, 1, 3], [2, 2, 2, 2]]), self.i(-1, 5, 2, 6, dtype=f32), out=i32)
        self("FFT IFFT", f(2, 6, dtype=c64))
        for length in (8, 5):
            self("RFFT", f(2, 8), [length], out=c64)
            self("IRFFT", f(2, 5, dtype=c64), [length], out=f32)

    def window(self, rank, may_be_explicit, **factors):
        """The attributes of a window with those `factors` in space, and the shapes of an image and of the result."""
        is_last, padding = self.pick(True, True, False), self.pick("SAME", "VALID", *["EXPLICIT"] * may_be_explicit)

        def laid_out(batch, space, channels):
            return [batch, *space, channels] if is_last else [batch, channels, *space]

        space, sizes = "DHW"[-rank:], [self.pick(5, 6, 7) for _ in range(rank)]
        attributes = {name: laid_out(1, numbers, 1) for name, numbers in factors.items()}
        attributes |= {"padding": padding, "data_format": "".join(laid_out("N", space, "C"))}
        widths = factors.get("ksize") or factors["reach"]
        edges = [[int(self.rng.integers(width)) * (padding == "EXPLICIT") for _ in "ab"] for width in widths]
        if padding == "EXPLICIT":
            attributes["explicit_paddings"] = [n for pair in laid_out([0, 0], edges, [0, 0]) for n in pair]
        rooms = [
            n - 1 if padding == "SAME" else n + sum(pair) - w for n, pair, w in zip(sizes, edges, widths, strict=True)
        ]
        places = [room // stride + 1 for room, stride in zip(rooms, factors["strides"], strict=True)]
        attributes.pop("reach", None)
        return attributes, lambda channels: laid_out(2, sizes, channels), lambda channels: laid_out(2, places, channels)

    def convolutions(self):
        kinds = [("Conv2D", "", 2)] * 5 + [("DepthwiseConv2dNative", "", 2)] * 3 + [("Conv3D", "V2", 3)] * 2
        for name, version, rank in kinds:
            widths, strides, dilations = ([self.pick(1, 2, most) for _ in range(rank)] for most in (3, 3, 1))
            inputs, groups = 2, self.pick(1, 2) if name == "Conv2D" else 1
            kernel, outputs = [*widths, inputs, 3 * groups], 3 * groups
            if name.startswith("Depthwise"):  # TensorFlow's kernels have one stride, and its graphs dilate otherwise.
                strides, dilations, outputs = strides[:1] * 2, [1, 1], 6
            reach = [(width - 1) * factor + 1 for width, factor in zip(widths, dilations, strict=True)]
            attributes, image, output = self.window(rank, rank == 2, strides=strides, dilations=dilations, reach=reach)
            x, weights, gradient = self.f(*image(inputs * groups)), self.f(*kernel), self.f(*output(outputs))
            self(name, x, weights, **attributes)
            self(f"{name}BackpropInput{version}", list(x.shape), weights, gradient, **attributes)
            self(f"{name}BackpropFilter{version}", x, kernel, gradient, **attributes)
        plain = {"strides": [1, 2, 2, 1], "padding": "SAME"}
        self("Conv2DBackpropInput", [4, 3], self.f(2, 2, 3, 2), self.f(1, 2, 2, 2), **plain)
        for padding, rate in (("SAME", 2), ("VALID", 1), ("VALID", 2)):
            window = {"ksizes": [1, 2, 3, 1], "strides": [1, 3, 2, 1], "rates": [1, 1, rate, 1], "padding": padding}
            self("ExtractImagePatches", self.f(2, 5, 8, 2), **window)
        self("Conv2D", self.f(0, 4, 4, 1), self.f(2, 2, 1, 3), **plain)
        self("Conv2DBackpropFilter", self.f(0, 4, 4, 1), [2, 2, 1, 3], self.f(0, 2, 2, 3), **plain)

    def pools(self):
        for kind, rank in product(["Max", "Avg"], [2, 2, 2, 3]):
            name, factors = f"{kind}Pool{'3D' * (rank == 3)}", [[self.pick(1, 2, 3) for _ in range(rank)] for _ in "ab"]
            attributes, image, output = self.window(rank, name == "MaxPool", ksize=factors[0], strides=factors[1])
            x, gradient = self.f(*image(2)), self.f(*output(2))
            self(name, x, **attributes)
            if kind == "Avg":
                self(f"{name}Grad", list(x.shape), gradient, **attributes)
            else:
                self(f"{name}Grad", x, 0 * gradient, gradient, **attributes)
        tied = {"ksize": [1, 1, 3, 1], "strides": [1, 1, 1, 1], "padding": "SAME"}
        self("MaxPoolGrad", self.i(-1, 1, 1, 3, 3, 1, dtype=f32), self.f(1, 3, 3, 1), self.f(1, 3, 3, 1), **tied)
        self("MaxPool", self.f(1, 2, 2, 4), ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")

    def layers(self):
        f, x = self.f, self.f(2, 3, 4, 3)
        for layout, is_training in product(["NHWC", "NCHW"], [True, False]):
            self("BiasAdd", x if is_training else f(2, 3), f(3), data_format=layout)
            self("BiasAddGrad", x if is_training else f(2, 3, 3), data_format=layout)
            common, moments = {"data_format": layout, "is_training": is_training}, [f(3), f(3) ** 2]
            self("FusedBatchNormV3", x, f(3), f(3), *moments, out=[f32] * 6, exponential_avg_factor=0.25, **common)
            if is_training:
                moments = [each((0, 1, 2) if layout == "NHWC" else (0, 2, 3)) for each in (x.mean, x.var)]
            self("FusedBatchNormGradV3", f(*x.shape), x, f(3), *moments, f(), out=[f32] * 5, epsilon=0.01, **common)
        self("FusedBatchNorm FusedBatchNormV2", x, f(3), f(3), f(0), f(0), out=[f32] * 5)
        self("FusedBatchNormGrad FusedBatchNormGradV2", -x, x, f(3), f(3), f(3) ** 2, out=[f32] * 5, is_training=False)
        self("LogSoftmax Softmax", 50 * f(2, 3, 4))
        self("LogSoftmax Softmax", f32([0, -np.inf, 1]))
        self("SoftmaxCrossEntropyWithLogits", f(3, 4), f(self.pick(1, 3), 4) ** 2, out=[f32] * 2)
        self("SparseSoftmaxCrossEntropyWithLogits", 9 * f(3, 4), self.i(0, 4, 3, dtype=i64), out=[f32] * 2)

    def images(self):
        f, x = self.f, self.f(2, 4, 5, 2)
        for corners in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
            size = [self.pick(1, 3, 7, 8), self.pick(2, 5, 9)]
            self("ResizeBicubic ResizeBilinear ResizeNearestNeighbor", x, size, **corners)
            self("ResizeBicubicGrad ResizeBilinearGrad", f(2, *size, 2), x, **corners)
            self("ResizeNearestNeighborGrad", f(2, *size, 2), [4, 5], **corners)
        self("ResizeBilinear", self.i(0, 255, 1, 2, 3, 1, dtype=u8), [3, 4], out=f32)
        for kernel in ("lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"):
            transform = Fixed(f32([self.pick(1.5, 0.7), self.pick(0.6, 1.3)])), Fixed(f(2))
            settings = {"kernel_type": kernel, "antialias": self.pick(True, False)}
            self("ScaleAndTranslate", x, [6, 3], *transform, **settings)
        for original in (x, x[:, :1]):
            self("ScaleAndTranslateGrad", f(2, 6, 3, 2), original, *transform, **settings)
        for mode, method in product(["CONSTANT", "NEAREST", "REFLECT", "WRAP"], ["BILINEAR", "NEAREST"]):
            transforms = f(self.pick(1, 2), 8) * f32([1, 1, 3, 1, 1, 3, 0.02, 0.02])
            self("ImageProjectiveTransformV3", x, transforms, [3, 6], f(), interpolation=method, fill_mode=mode)
        self("HSVToRGB RGBToHSV", self.i(0, 5, 12, 3, dtype=f32) / 4)

    def random(self):
        seed, state = self.i(-(2**31), 2**31, 2), [self.i(0, 2**63, 1, dtype=u64), u64([2**64 - 2, 5]), 1]
        self("StatelessRandomGetAlg", out=i32)
        self("StatelessRandomGetKeyCounter", seed, out=[u64, u64])
        self("StatelessRandomGetKeyCounter", self.i(-(2**63), 2**63, 2, dtype=i64), out=[u64, u64])
        self("StatelessRandomNormal StatelessRandomUniform", [3, 3], seed, out=f32)
        for dtype in (f32, f64, self.pick(f16, bfloat16)):
            self("StatelessRandomNormalV2 StatelessRandomUniformV2", [3, 5], *state, out=dtype)
        self("StatelessTruncatedNormalV2", [7, 9], *state, out=self.pick(f32, f64))
        self("StatelessRandomUniformFullIntV2", [7], *state, out=self.pick(i32, u32, i64, u64))
        for dtype in (i32, i64):
            self("StatelessRandomUniformIntV2", [7], *state, dtype(-(2**31)), dtype(999), out=dtype)
