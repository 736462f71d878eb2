"""The meanings of the `torch` dialect against PyTorch, on the samples that PyTorch tests its own ops with.

It needs `torch` and `expecttest`, and takes minutes. `-k NAME` picks ops. Every call that reaches PyTorch's dispatcher
is compared: the op as it was called, and then the ops that PyTorch takes it apart into.
"""

import itertools
import warnings
from contextlib import suppress

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("expecttest")

import ml_dtypes
import torch
import torch.ao.quantization.fx._decomposed
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.opinfo.core import BinaryUfuncInfo, UnaryUfuncInfo
from torch.utils._python_dispatch import TorchDispatchMode

from pyopt.dialects.torch.dtypes import NUMBERS
from pyopt.dialects.torch.records import qualified
from pyopt.dialects.torch.semantics.common import KERNELS
from pyopt.running.arrays import element_of
from pyopt.running.errors import Unsupported
from pyopt.running.interpreter import Machine

DTYPES = [torch.float32, torch.int32, torch.bool, torch.bfloat16]
MOST_SAMPLES = {torch.float32: 40}
TOLERANCES = {"float64": 1e-7, "complex128": 1e-7, "float16": 1e-2, "bfloat16": 6e-2}
ONLY_FIRST_RESULT = ("aten._embedding_bag", "aten.embedding_bag.padding_idx", "aten._linalg_det")
"""The others depend on the device."""
OTHERWISE = {("einsum", torch.int32), ("nn.functional.grid_sample", torch.bfloat16)}
OTHERWISE |= {("grid_sampler_2d", torch.bfloat16), ("grid_sampler_3d", torch.bfloat16)}
"""PyTorch widens integers for some equations only, and rounds the places in a grid to the dtype of the image."""
EDGES = [0.0, -0.0, 0.5, -0.5, 1, -1, 2.5, -3, 7, 1e-30, 30, -1e20, float("inf"), float("-inf"), float("nan")]
TIES_ARE_OPEN = ("aten.topk", "aten.kthvalue", "aten.sort", "aten.argsort")


class Skip(Exception):
    pass


def ours(value):
    """As a meaning takes it."""
    if isinstance(value, torch.Tensor):
        if value.layout != torch.strided or value.is_meta or value.dtype == torch.complex32:
            raise Skip
        value = value.detach().resolve_conj().resolve_neg()
        if value.dtype == torch.bfloat16:
            return value.float().numpy().astype(ml_dtypes.bfloat16)
        return value.numpy().copy()
    if isinstance(value, list | tuple):
        return list(map(ours, value))
    if isinstance(value, torch.dtype):
        return NUMBERS[element_of(ours(torch.zeros((), dtype=value)).dtype)]
    if isinstance(value, torch.layout | torch.memory_format):
        return 0
    return str(value) if isinstance(value, torch.device) else value


def operands_of(op, arguments, keywords):
    formal = op._schema.arguments
    return [*arguments, *[keywords.get(part.name, part.default_value) for part in formal[len(arguments) :]]]


def check(found, expected, is_exact=True):
    if isinstance(expected, list):
        for part, wanted in zip(found, expected, strict=True):
            if wanted is not None:  # A gradient that nothing asked for.
                check(part, wanted, is_exact)
    elif not isinstance(expected, np.ndarray):
        assert found == expected or (found != found and expected != expected)
    else:
        found = np.asarray(found)
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
        if is_exact and expected.dtype.kind in "biu":
            np.testing.assert_array_equal(found, expected)
        elif is_exact:
            tolerance, wide = TOLERANCES.get(expected.dtype.name, 2e-4), expected.astype(complex)
            scale = abs(wide[np.isfinite(wide)]).max(initial=1)
            np.testing.assert_allclose(found.astype(complex), wide, tolerance, tolerance * min(scale, 100))


class Comparing(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.faults = {}

    def __torch_dispatch__(self, op, types, arguments=(), keywords=None):
        name, given = str(op).removesuffix(".default"), operands_of(op, arguments, keywords or {})
        is_view_of_storage = "as_strided" in name and (given[0].storage_offset() or not given[0].is_contiguous())
        try:
            operands = ours(given) if name in KERNELS and not is_view_of_storage else None
        except Skip:
            operands = None
        result = op(*arguments, **keywords or {})
        if operands is not None:
            try:
                with suppress(Skip, Unsupported):
                    self.compare(name, operands, ours(result))
            except Exception as fault:
                shown = [(x.shape, x.dtype.name) if isinstance(x, np.ndarray) and x.ndim else x for x in operands]
                self.faults.setdefault(name, f"{shown!r:.300}: {' '.join(repr(fault).split()):.300}")
        return result

    def report(self):
        assert not self.faults, "\n".join([f"{name} on {fault}" for name, fault in self.faults.items()])

    def compare(self, name, operands, expected):
        with (machine := Machine()).active():
            found = KERNELS[name].function(*operands)
        is_open = machine.has_chosen or bool(machine.doubts)
        if name in ONLY_FIRST_RESULT:
            found, expected = found[0], expected[0]
        if name == "aten.topk" and not operands[-1]:
            is_open = True
        if name in TIES_ARE_OPEN and np.unique(operands[0].astype(float)).size < operands[0].size:
            is_open = True
        check(found, expected, not is_open)


def is_of_interest(info):
    names = {name.split(".")[1].strip("_") for name in KERNELS}
    return info.name.startswith("nn.functional") or info.name.replace(".", "_").strip("_") in names


def has_own_gradient(info):
    words = "norm conv pool loss softmax elu tanh sigmoid softplus threshold embedding"
    return is_of_interest(info) and info.supports_autograd and any(word in info.name for word in words.split())


@pytest.mark.parametrize("info", filter(is_of_interest, op_db), ids=lambda info: info.full_name)
def test_a_meaning_is_pytorchs(info):
    mode = Comparing()
    torch.manual_seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for dtype in [d for d in DTYPES if info.supports_dtype(d, "cpu") and (info.name, d) not in OTHERWISE]:
            for sample in itertools.islice(info.sample_inputs("cpu", dtype), MOST_SAMPLES.get(dtype, 8)):
                for is_whole in (True, False):
                    with torch.inference_mode(is_whole), mode:
                        info(sample.input, *sample.args, **sample.kwargs)
    mode.report()


@pytest.mark.parametrize("info", filter(has_own_gradient, op_db), ids=lambda info: info.full_name)
def test_a_backward_pass(info):
    mode = Comparing()
    for sample in itertools.islice(info.sample_inputs("cpu", torch.float32, requires_grad=True), 20):
        result = info(sample.input, *sample.args, **sample.kwargs)
        result = result[0] if isinstance(result, tuple) else result
        if result.requires_grad:
            with mode:
                result.backward(torch.randn_like(result))
    mode.report()


def unsampled_calls():
    """Of the ops that no sample reaches."""
    x, image, whole, f64 = torch.randn(2, 4), torch.randn(1, 2, 3, 4), torch.tensor([5, -3, 2]), torch.float64
    index, mask, one = torch.tensor([1, 0]), x > 0, torch.tensor(2.0)
    convolution = image, torch.randn(2, 1, 2, 2), None, [1, 1], [1, 0], [1, 1], False, [0, 0], 2, False, False, False
    return {
        "zero absolute fix special_expm1 numpy_T _shape_as_tensor prims::sqrt prims::view_of": [x],
        "fill.Tensor copy type_as to.other": [whole, one],
        "_cast_Float _cast_Long": [x, False],
        "floor_divide.Scalar __and__.Scalar __lshift__.Scalar __rshift__.Scalar": [whole, 2],
        "__and__.Tensor __or__.Tensor": [whole, whole.flip(0)],
        "pow.Scalar": [2, x],
        "div.Scalar_mode": [whole, 2, "floor"],
        "clamp": [whole, -0.5, 3],
        "where.Scalar": [mask, 1, 2.5],
        "where.ScalarOther": [mask, x, 2],
        "where.ScalarSelf": [mask, 2, x],
        "resize": [x, [3, 2], None],
        "_reshape_alias": [x, [4, 2], [2, 1]],
        "split.sizes": [x, [1, 3], 1],
        "meshgrid": [[whole, index]],
        "view.dtype": [x, torch.int32],
        "movedim.int": [image, 1, -1],
        "imag": [torch.complex(x, -x)],
        "one_hot": [index, 3],
        "index.Tensor_hacked_twin": [x, [index]],
        "index_put.hacked_twin": [x, [index, index], one, True],
        "hann_window.periodic": [6, True],
        "prims::iota": [3, 5, -2, torch.int32, torch.device("cpu"), False],
        "prims::convert_element_type": [x, f64],
        "prims::collapse": [image, 1, 2],
        "prims::split_dim": [x, 1, 2],
        "prims::squeeze": [image, [0]],
        "prims::sum prims::prod": [x, [1]],
        "prims::var": [x, [1], 1.0],
        "norm.Scalar": [x, 3],
        "frobenius_norm.dim": [image, [1, 2], True],
        "_cdist_forward": [x, x.flip(1), 1.5, None],
        "_weight_norm_interface": [x, torch.randn(2, 1), 0],
        "_native_batch_norm_legit_no_training": [image, None, None, x[:, 0], x[:, 1].exp(), 0.1, 1e-5],
        "_embedding_bag": [x, index.repeat(2), torch.tensor([0, 3]), False, 1, False, None, False, -1],
        "stft.center": [torch.randn(2, 20), 8, 3, 5, torch.randn(5), True, "reflect", True, None, True],
        "_int_mm": [whole.to(torch.int8).repeat(2, 1) * 20, whole.to(torch.int8)[:, None] * 20],
        "fake_quantize_per_tensor_affine_cachemask": [x, 0.25, 1, -2, 3],
        "fake_quantize_per_channel_affine_cachemask": [x, x[:, 0].exp(), index.int(), 0, -2, 3],
        "_fake_quantize_per_tensor_affine_cachemask_tensor_qparams": [x, one / 8, index[:1].int(), index[:1], -2, 3],
        "conv_tbc": [image[0], torch.randn(2, 4, 3), torch.randn(3), 1],
        "upsample_nearest2d_backward": [image, [3, 4], [1, 2, 2, 3]],
        "rrelu_with_noise_functional": [x, x * 0, 0.1, 0.3, False],
        "rrelu_with_noise_backward": [x.flip(0), x, x * 2, 0.1, 0.3, False, False],
        "unique_dim": [torch.tensor([[2, 1, 2, 1], [0, 5, 0, 3]]), 1, True, False, False],
        "_convolution": [*convolution, False],
        "_convolution.deprecated": convolution,
        "col2im": [torch.randn(1, 8, 8), [3, 4], [2, 2], [1, 2], [0, 1], [1, 1]],
    }


def test_the_ops_without_samples():
    mode = Comparing()
    for names, given in unsampled_calls().items():
        for name in qualified(names):
            namespace, packet, overload = [*name.split("."), "default"][:3]
            op = getattr(getattr(getattr(torch.ops, namespace), packet), overload)
            parts = list(zip(op._schema.arguments, given, strict=False))
            keywords = {part.name: value for part, value in parts if part.kwarg_only}
            mode.__torch_dispatch__(op, (), [value for part, value in parts if not part.kwarg_only], keywords)
    mode.report()


def test_quantization():
    x, scales, zeros = (
        torch.arange(-60, 60).reshape(2, 3, 20) / 20,
        torch.tensor([0.1, 0.02, 0.5]),
        torch.tensor([0, 3, -9]),
    )
    ops = torch.ops.quantized_decomposed
    with torch.inference_mode(), Comparing() as mode:
        ops.dequantize_per_tensor(ops.quantize_per_tensor(x, 0.1, 3, 0, 255, torch.uint8), 0.1, 3, 0, 255, torch.uint8)
        settings = scales, zeros, 1, -128, 127, torch.int8
        ops.dequantize_per_channel(ops.quantize_per_channel(x, *settings), *settings)
        settings = scales.repeat(2, 1)[:, :2], zeros.repeat(2, 1)[:, :2], -128, 127, torch.int8, 10
        ops.dequantize_per_channel_group(ops.quantize_per_channel_group(x[:, 0], *settings), *settings, torch.float32)
        torch.fake_quantize_per_tensor_affine(x, 0.1, 3, 0, 15)
        torch.fake_quantize_per_channel_affine(x, scales, zeros.int(), 1, -128, 127)
    mode.report()


@pytest.mark.parametrize("info", [i for i in op_db if isinstance(i, UnaryUfuncInfo)], ids=lambda info: info.full_name)
def test_a_function_of_special_floats(info):
    mode, x = Comparing(), torch.tensor(EDGES)
    if info.supports_dtype(torch.float32, "cpu") and is_of_interest(info):
        for sample in itertools.islice(info.sample_inputs("cpu", torch.float32), 1):
            with suppress(IndexError), torch.inference_mode(), mode:
                for number in x:
                    info(number, *sample.args, **sample.kwargs)
    mode.report()


@pytest.mark.parametrize("info", [i for i in op_db if isinstance(i, BinaryUfuncInfo)], ids=lambda info: info.full_name)
def test_special_floats_and_mixed_dtypes(info):
    mode, x = Comparing(), torch.tensor(EDGES)
    dtypes = [torch.bool, torch.uint8, torch.int8, torch.int64, torch.float16, torch.bfloat16, torch.float64]
    tensors = [torch.tensor(data).to(dtype) for dtype in dtypes for data in (3, [1, 2, 5])]
    pairs = [*itertools.product(x, x), *itertools.product(tensors, [*tensors, True, 2, 1.5])]
    for pair in pairs if is_of_interest(info) else ():
        with suppress(RuntimeError, TypeError, IndexError), torch.inference_mode(), mode:
            info(*pair)
    mode.report()
