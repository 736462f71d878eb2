"""The signatures of the ops that compute tensors from tensors, by family. Names and defaults are TensorFlow's."""

from __future__ import annotations

from functools import partial

from pyopt.definitions.properties import ANY_ATTRIBUTE, STRING
from pyopt.dialects.tf.signatures import ANY_WORD, FLOAT, FLOATS, INT, INTS, MASKS, OFF, ON, ZERO, Signature, Table

_NO_INTS = INTS.implying(())
_NHWC, _NDHWC = STRING.implying("NHWC"), STRING.implying("NDHWC")
_ALPHA = FLOAT.implying(0.2)

ELEMENTWISE: Table = {
    "Abs Ceil Floor Inv Neg Reciprocal Rint Round Sign Square": Signature("x -> y", "Arithmetic on each element."),
    "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Digamma Erf Erfc Exp Expm1 Lgamma Log Log1p Rsqrt Sigmoid Sin Sinh Sqrt "
    "Tan Tanh": Signature("x -> y", "The function of each element."),
    "Invert LogicalNot": Signature("x -> y", "Flips each bit."),
    "IsFinite IsInf IsNan": Signature("x -> y", "Tests each element."),
    "ZerosLike OnesLike": Signature("x -> y", "That number, in the operand's shape."),
    "ComplexAbs": Signature("x -> y", "The magnitude of each complex number."),
    "Angle Conj Imag Real": Signature("input -> output", "That of each complex number."),
    "Complex": Signature("real imag -> out", "Complex numbers from their parts."),
    "Elu Relu Relu6 Selu Softplus Softsign": Signature("features -> activations", "An activation."),
    "LeakyRelu": Signature("features -> activations", "Scales what is negative.", alpha=_ALPHA),
    "Relu6Grad ReluGrad SoftplusGrad SoftsignGrad": Signature(
        "gradients features -> backprops", "The gradient of an activation, from its operand."
    ),
    "LeakyReluGrad": Signature("gradients features -> backprops", "The gradient of `LeakyRelu`.", alpha=_ALPHA),
    "EluGrad SeluGrad": Signature("gradients outputs -> backprops", "The gradient of an activation, from its result."),
    "ReciprocalGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad": Signature(
        "y dy -> z", "The gradient of a function, from its result."
    ),
    "Add AddV2 Div FloorDiv FloorMod Maximum Minimum Mod Mul Pow RealDiv SquaredDifference Sub TruncateDiv "
    "TruncateMod": Signature("x y -> z", "Arithmetic on tensors that broadcast together."),
    "DivNoNan MulNoNan": Signature("x y -> z", "As `Div` or `Mul`, but 0 where `y` is."),
    "Xdivy Xlog1py Xlogy": Signature("x y -> z", "As its name spells, but 0 where `x` is."),
    "Atan2": Signature("y x -> z", "The angle of each point."),
    "BitwiseAnd BitwiseOr BitwiseXor LeftShift LogicalAnd LogicalOr RightShift": Signature(
        "x y -> z", "Combines the bits of tensors that broadcast together."
    ),
    "Equal NotEqual": Signature("x y -> z", "Compares elements.", incompatible_shape_error=ON),
    "Greater GreaterEqual Less LessEqual": Signature("x y -> z", "Compares elements."),
    "AddN": Signature("inputs* -> sum", "The sum of tensors of one shape."),
    "Select": Signature("condition t e -> output", "Picks elements, or by a vector whole rows."),
    "SelectV2": Signature("condition t e -> output", "Picks elements of tensors that broadcast together."),
    "ClipByValue": Signature("t clip_value_min clip_value_max -> output", "Keeps each element between two bounds."),
    "Cast": Signature("x -> y", "Converts to another element type.", Truncate=OFF),
    "Bitcast": Signature("input -> output", "Reads the same bytes as another element type."),
    "Bucketize": Signature("input -> output", "How many boundaries each element reaches.", boundaries=FLOATS),
}

SHAPES: Table = {
    "Identity Snapshot StopGradient": Signature("input -> output", "Its operand."),
    "PreventGradient": Signature("input -> output", "Its operand.", message=ANY_WORD),
    "IdentityN": Signature("input* -> output*", "Its operands."),
    "EnsureShape": Signature("input -> output", "Its operand, which must have the given shape.", shape=ANY_ATTRIBUTE),
    "CheckNumerics": Signature("tensor -> output", "Its operand, which must be finite.", message=ANY_WORD),
    "Rank Shape Size": Signature("input -> output", "That of a tensor."),
    "ShapeN": Signature("input* -> output*", "The shape of each tensor."),
    "BroadcastArgs": Signature("s0 s1 -> r0", "The shape that two broadcast to."),
    "BroadcastGradientArgs": Signature("s0 s1 -> r0 r1", "The dimensions along which each of two shapes broadcasts."),
    "ConcatOffset": Signature("concat_dim shape* -> offset*", "Where each operand of a `ConcatV2` starts."),
    "InvertPermutation": Signature("x -> y", "The permutation that undoes another."),
    "Range": Signature("start limit delta -> output", "Numbers a step apart, up to a limit."),
    "LinSpace": Signature("start stop num -> output", "So many numbers, evenly spaced."),
    "Fill": Signature("dims value -> output", "One value, in a shape."),
    "Empty": Signature("shape -> output", "Zeros with `init`, and otherwise anything.", init=OFF),
}

LAYOUT: Table = {
    "Reshape": Signature("tensor shape -> output", "The same elements in another shape. One size may be -1."),
    "ExpandDims": Signature("input dim -> output", "Adds a dimension of size 1."),
    "Squeeze": Signature("input -> output", "Drops dimensions of size 1: those listed, or all.", squeeze_dims=_NO_INTS),
    "Transpose": Signature("x perm -> y", "Reorders dimensions."),
    "ConjugateTranspose": Signature("x perm -> y", "Reorders dimensions, and conjugates."),
    "BroadcastTo": Signature("input shape -> output", "Repeats a tensor to fill a shape."),
    "Tile": Signature("input multiples -> output", "Repeats a tensor along each dimension."),
    "ReverseV2": Signature("tensor axis -> output", "Reverses dimensions."),
    "Roll": Signature("input shift axis -> output", "Shifts elements round along dimensions."),
    "ConcatV2": Signature("values* axis -> output", "Joins tensors along a dimension."),
    "Pack": Signature("values* -> output", "Joins tensors along a new dimension.", axis=ZERO),
    "Unpack": Signature("value -> output*", "Undoes `Pack`.", axis=ZERO),
    "Split": Signature("split_dim value -> output*", "Cuts a tensor into equal parts."),
    "SplitV": Signature("value size_splits split_dim -> output*", "Cuts a tensor into parts. One size may be -1."),
    "Pad": Signature("input paddings -> output", "Surrounds a tensor with zeros."),
    "PadV2": Signature("input paddings constant_values -> output", "Surrounds a tensor with a value."),
    "MirrorPad": Signature("input paddings -> output", "Surrounds a tensor with its reflections.", mode=STRING),
    "MirrorPadGrad": Signature("input paddings -> output", "The gradient of `MirrorPad`.", mode=STRING),
    "SpaceToBatchND": Signature("input block_shape paddings -> output", "Pads, and deals blocks out to the batch."),
    "BatchToSpaceND": Signature("input block_shape crops -> output", "Undoes `SpaceToBatchND`."),
    "DepthToSpace SpaceToDepth": Signature(
        "input -> output", "Moves between square blocks and channels.", block_size=INT, data_format=_NHWC
    ),
}

_ALIGN = STRING.implying("RIGHT_LEFT")

INDEXING: Table = {
    "Slice": Signature("input begin size -> output", "A box of elements. A size of -1 goes to the end."),
    "StridedSlice": Signature("input begin end strides -> output", "Python's `input[...]`.", **MASKS),
    "StridedSliceGrad": Signature("shape begin end strides dy -> output", "Zeros, but `dy` in a slice.", **MASKS),
    "Gather": Signature("params indices -> output", "The rows at some indices.", validate_indices=ON),
    "GatherV2": Signature("params indices axis -> output", "The slices at some indices.", batch_dims=ZERO),
    "GatherNd": Signature("params indices -> output", "The slices at some points.", bad_indices_policy=ANY_WORD),
    "ScatterNd": Signature(
        "indices updates shape -> output", "Adds slices to zeros, at some points.", bad_indices_policy=ANY_WORD
    ),
    "TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate": Signature(
        "tensor indices updates -> output", "Changes the slices at some points.", bad_indices_policy=ANY_WORD
    ),
    "DynamicStitch": Signature("indices* data* -> merged", "Puts rows at their indices. The last one wins."),
    "OneHot": Signature("indices depth on_value off_value -> output", "Marks each index.", axis=INT.implying(-1)),
    "ReverseSequence": Signature(
        "input seq_lengths -> output", "Reverses the start of each sequence.", seq_dim=INT, batch_dim=ZERO
    ),
    "MatrixBandPart": Signature("input num_lower num_upper -> band", "Zeros all but a band of each matrix."),
    "MatrixDiagV3": Signature(
        "diagonal k num_rows num_cols padding_value -> output", "Matrices with these diagonals.", align=_ALIGN
    ),
    "MatrixDiagPartV3": Signature("input k padding_value -> diagonal", "Diagonals of each matrix.", align=_ALIGN),
    "MatrixSetDiagV3": Signature("input diagonal k -> output", "Replaces diagonals of each matrix.", align=_ALIGN),
    "Where": Signature("input -> index", "The places of the elements that are not zero."),
    "ListDiff": Signature("x y -> out idx", "The elements of `x` that `y` lacks, and their places."),
    "Unique": Signature("x -> y idx", "The distinct elements, and which of them each one is."),
}

REDUCTIONS: Table = {
    "All Any Max Mean Min Prod Sum": Signature(
        "input reduction_indices -> output", "Combines the elements along dimensions.", keep_dims=OFF
    ),
    "ArgMax ArgMin": Signature("input dimension -> output", "The index of the first extreme along a dimension."),
    "Cumprod Cumsum": Signature("x axis -> out", "The running totals along a dimension.", exclusive=OFF, reverse=OFF),
    "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum": Signature(
        "data segment_ids num_segments -> output", "Combines the slices of each segment. A negative one is dropped."
    ),
    "SegmentSum": Signature("data segment_ids -> output", "Adds the rows of each segment. They are in order."),
    "DenseBincount": Signature("input size weights -> output", "Counts each number, in each row.", binary_output=OFF),
    "TopKV2": Signature("input k -> values indices", "The largest elements of each row.", sorted=ON),
    "InTopKV2": Signature("predictions targets k -> precision", "Whether each target is among its row's largest."),
    "LowerBound UpperBound": Signature("sorted_inputs values -> output", "Where each value belongs in its sorted row."),
    "L2Loss": Signature("t -> output", "Half the sum of the squares."),
}

LINEAR_ALGEBRA: Table = {
    "MatMul": Signature("a b -> product", "The product of two matrices.", transpose_a=OFF, transpose_b=OFF),
    "BatchMatMul BatchMatMulV2 BatchMatMulV3": Signature("x y -> output", "Matrix products.", adj_x=OFF, adj_y=OFF),
    "Einsum": Signature("inputs* -> output", "A sum of products, in Einstein's notation.", equation=STRING),
    "MatrixInverse": Signature("input -> output", "The inverse of each matrix.", adjoint=OFF),
    "MatrixDeterminant": Signature("input -> output", "The determinant of each matrix."),
    "MatrixSolve": Signature("matrix rhs -> output", "Solves each linear system.", adjoint=OFF),
    "MatrixTriangularSolve": Signature("matrix rhs -> output", "Solves by one triangle.", adjoint=OFF, lower=ON),
    "Cholesky": Signature("input -> output", "The lower Cholesky factor of each matrix."),
    "FFT IFFT": Signature("input -> output", "The Fourier transform of each row, or its inverse."),
    "IRFFT RFFT": Signature("input fft_length -> output", "The Fourier transform of real rows, or its inverse."),
}

_WINDOW_2D = {"strides": INTS, "padding": STRING, "data_format": _NHWC}
_WINDOW_3D = {"strides": INTS, "padding": STRING, "data_format": _NDHWC}
_CONV_2D = {**_WINDOW_2D, "explicit_paddings": _NO_INTS, "dilations": INTS.implying((1,) * 4)}
_CONV_3D = {**_WINDOW_3D, "dilations": INTS.implying((1,) * 5)}
_MAX_POOL_2D = {**_WINDOW_2D, "explicit_paddings": _NO_INTS}
_FORWARD = partial(Signature, "input filter -> output", "A convolution.")
_TO_INPUT = partial(
    Signature, "input_sizes filter out_backprop -> output", "The gradient of a convolution for its input."
)
_TO_FILTER = partial(
    Signature, "input filter_sizes out_backprop -> output", "The gradient of a convolution for its filter."
)
_MAXIMA = partial(Signature, "input -> output", "The largest element of each window.")
_TO_MAXIMA = partial(
    Signature,
    "orig_input orig_output grad -> output",
    "Hands each gradient to the first largest element of its window.",
)
_TO_MEANS = partial(Signature, "orig_input_shape grad -> output", "Shares each gradient out over its window.")

WINDOWS: Table = {
    "Conv2D DepthwiseConv2dNative": _FORWARD(**_CONV_2D),
    "Conv2DBackpropInput DepthwiseConv2dNativeBackpropInput": _TO_INPUT(**_CONV_2D),
    "Conv2DBackpropFilter DepthwiseConv2dNativeBackpropFilter": _TO_FILTER(**_CONV_2D),
    "Conv3D": _FORWARD(**_CONV_3D),
    "Conv3DBackpropInputV2": _TO_INPUT(**_CONV_3D),
    "Conv3DBackpropFilterV2": _TO_FILTER(**_CONV_3D),
    "MaxPool": _MAXIMA(ksize=INTS, **_MAX_POOL_2D),
    "MaxPool3D": _MAXIMA(ksize=INTS, **_WINDOW_3D),
    "MaxPoolGrad": _TO_MAXIMA(ksize=INTS, **_MAX_POOL_2D),
    "MaxPool3DGrad": _TO_MAXIMA(ksize=INTS, **_WINDOW_3D),
    "AvgPool": Signature("value -> output", "The mean of each window, without padding.", ksize=INTS, **_WINDOW_2D),
    "AvgPool3D": Signature("input -> output", "The mean of each window, without padding.", ksize=INTS, **_WINDOW_3D),
    "AvgPoolGrad": _TO_MEANS(ksize=INTS, **_WINDOW_2D),
    "ExtractImagePatches": Signature(
        "images -> patches",
        "Each window, laid along the channels.",
        ksizes=INTS,
        strides=INTS,
        rates=INTS,
        padding=STRING,
    ),
    "AvgPool3DGrad": _TO_MEANS(ksize=INTS, **_WINDOW_3D),
}

_NORM = {"epsilon": FLOAT.implying(1e-4), "data_format": _NHWC, "is_training": ON}
_AVERAGING_NORM = {**_NORM, "exponential_avg_factor": FLOAT.implying(1.0)}
_NORMALIZES = "x scale offset mean variance -> y batch_mean batch_variance reserve_space_1 reserve_space_2"
_FROM, _TO = "y_backprop x scale reserve_space_1 reserve_space_2", "x_backprop scale_backprop offset_backprop"

LAYERS: Table = {
    "BiasAdd": Signature("value bias -> output", "Adds a number to each channel.", data_format=_NHWC),
    "BiasAddGrad": Signature("out_backprop -> output", "The sum of each channel.", data_format=_NHWC),
    "FusedBatchNorm FusedBatchNormV2": Signature(_NORMALIZES, "Normalizes each channel.", **_AVERAGING_NORM),
    "FusedBatchNormV3": Signature(f"{_NORMALIZES} reserve_space_3", "Normalizes each channel.", **_AVERAGING_NORM),
    "FusedBatchNormGrad FusedBatchNormGradV2": Signature(
        f"{_FROM} -> {_TO} reserve_space_3 reserve_space_4", "The gradients of a batch norm.", **_NORM
    ),
    "FusedBatchNormGradV3": Signature(
        f"{_FROM} reserve_space_3 -> {_TO} reserve_space_4 reserve_space_5", "The gradients of a batch norm.", **_NORM
    ),
    "Softmax": Signature("logits -> softmax", "Probabilities along the last dimension."),
    "LogSoftmax": Signature("logits -> logsoftmax", "The logarithm of `Softmax`."),
    "SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits": Signature(
        "features labels -> loss backprop", "The cross entropy of each row, and its gradient."
    ),
}

_CORNERS = {"align_corners": OFF, "half_pixel_centers": OFF}
_KERNEL = {"kernel_type": STRING.implying("lanczos3"), "antialias": ON}

IMAGES: Table = {
    "ResizeBicubic ResizeBilinear ResizeNearestNeighbor": Signature(
        "images size -> resized_images", "Resizes images.", **_CORNERS
    ),
    "ResizeBicubicGrad ResizeBilinearGrad": Signature(
        "grads original_image -> output", "The gradient of resizing.", **_CORNERS
    ),
    "ResizeNearestNeighborGrad": Signature("grads size -> output", "The gradient of resizing.", **_CORNERS),
    "ScaleAndTranslate": Signature("images size scale translation -> resized_images", "Resamples images.", **_KERNEL),
    "ScaleAndTranslateGrad": Signature(
        "grads original_image scale translation -> output", "The gradient of resampling.", **_KERNEL
    ),
    "ImageProjectiveTransformV3": Signature(
        "images transforms output_shape fill_value -> transformed_images",
        "Warps images.",
        interpolation=STRING,
        fill_mode=STRING.implying("CONSTANT"),
    ),
    "HSVToRGB RGBToHSV": Signature("images -> output", "Converts colours."),
}

RANDOM: Table = {
    "StatelessRandomGetKeyCounter": Signature("seed -> key counter", "The state of Philox for a seed."),
    "StatelessRandomGetAlg": Signature("-> alg", "The number of the algorithm to use: Philox."),
    "StatelessRandomNormalV2 StatelessRandomUniformFullIntV2 StatelessRandomUniformV2 StatelessTruncatedNormalV2": (
        Signature("shape key counter alg -> output", "Random numbers, from a state.")
    ),
    "StatelessRandomUniformIntV2": Signature("shape key counter alg minval maxval -> output", "Random integers."),
    "StatelessRandomNormal StatelessRandomUniform": Signature("shape seed -> output", "Random numbers, from a seed."),
}

TENSOR_OPS = ELEMENTWISE | SHAPES | LAYOUT | INDEXING | REDUCTIONS | LINEAR_ALGEBRA | WINDOWS | LAYERS | IMAGES | RANDOM
