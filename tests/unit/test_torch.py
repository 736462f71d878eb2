"""The `torch` dialect: every row of its table, and a sample of meanings whose results are those of PyTorch 2.13."""

import math
import subprocess
import sys
from math import inf

import numpy as np
import pytest

import pyopt
from pyopt.dialects.torch.op_table import mnemonics, row_of
from pyopt.passes import CSE, Canonicalize

SAMPLE_TYPES = {"Tensor": "vtensor<[2],f32>", "Scalar": "float", "any": "int"}
DTYPES = {"float16": "f16", "float32": "f32", "float64": "f64", "bool": "i1", "uint8": "ui8"}


def array(data, dtype="float32"):
    return np.array(data, dtype)


def ramp(*shape):
    """Distinct numbers of both signs, in no order."""
    return (np.arange(math.prod(shape), dtype="float32") * 7 % 17 - 8).reshape(shape) / 4


def ints(data):
    return array(data, "int64")


CASES = [
    ("multinomial", [array([[0, 3, 0], [1, 0, 0]]), 2, True, None], [ints([[1, 1], [0, 0]])]),
    ("multinomial", [array([1e-30, 0, 1e30]), 2, False, None], [ints([2, 0])]),
    ("random.from", [array([0, 0]), 4, 5, None], [array([4, 4])]),
    (
        "unique_consecutive",
        [ints([3, 3, 1, 3]), True, True, None],
        [ints([3, 1, 3]), ints([0, 0, 1, 2]), ints([2, 1, 1])],
    ),
    ("unique_dim", [ints([[2], [1], [2]]), 0, True, True, True], [ints([[1], [2]]), ints([1, 0, 1]), ints([1, 2])]),
    ("cosine_embedding_loss", [array([[3, 4]]), array([[0, 1]]), ints([-1]), 0.5, 0], [array([0.3])]),
    ("poisson_nll_loss", [array([0, 1]), array([2, 1]), True, False, 0.0, 0], [array([1, 1.71828])]),
    ("binary_cross_entropy_backward", [array(1), array([0.5, 0.25]), array([1, 0]), None, 2], [array([-2, 1.33333])]),
    ("upsample_nearest2d_backward", [array([[[[1, 2, 4]]]]), [1, 3], [1, 1, 1, 2], None, None], [array([[[[3, 4]]]])]),
    ("linalg_qr", [array([[3], [4]]), "reduced"], [array([[-0.6], [-0.8]]), array([[-5]])]),
    ("add.Tensor", [ramp(2), ints(3), 2], [array([4, 5.75])]),
    ("add.Tensor", [array([250], "uint8"), array([10], "int8"), 1], [array([260], "int16")]),
    ("add.Tensor", [array([1], "float16"), array(0.5, "float64"), 1], [array([1.5], "float16")]),
    ("add.Tensor", [array([1], "int32"), array(0.5, "float64"), 1], [array([1.5], "float64")]),
    ("mul.Scalar", [array([100], "int8"), 3], [array([44], "int8")]),
    ("mul.Scalar", [ints([3]), 0.5], [array([1.5])]),
    ("div.Tensor", [ints([7, -7]), ints([2, 2])], [array([3.5, -3.5])]),
    ("div.Tensor_mode", [ints([7, -7]), ints([2, 2]), "floor"], [ints([3, -4])]),
    ("div.Scalar_mode", [ints([7, -7]), 2, "trunc"], [ints([3, -3])]),
    ("remainder.Scalar", [array([5.5, -5.5]), -2], [array([-0.5, -1.5])]),
    ("fmod.Scalar", [ints([5, -5]), 3], [ints([2, -2])]),
    ("pow.Tensor_Tensor", [ints([2, -1, 3]), ints([-1, -3, 3])], [ints([0, -1, 27])]),
    ("eq.Scalar", [array([0.1], "float16"), 0.1], [array([True], "bool")]),
    ("round", [array([0.5, 1.5, -2.5])], [array([0, 2, -2])]),
    ("clamp", [ints([-3, 1, 9]), 0.5, None], [array([0.5, 1, 9])]),
    ("where.ScalarOther", [array([True, False], "bool"), ints([1, 2]), 0.5], [array([1, 0.5])]),
    ("sqrt", [ints([4, 2])], [array([2, 1.4142])]),
    ("nan_to_num", [array([-inf, 1], "float16"), None, None, None], [array([-65504, 1], "float16")]),
    ("gelu", [ramp(3), "none"], [array([-0.0455, -0.10032, 1.3998])]),
    ("gelu", [ramp(3), "tanh"], [array([-0.045402, -0.10032, 1.3996])]),
    ("hardswish", [ramp(3)], [array([-0.33333, -0.11458, 1.125])]),
    ("softmax.int", [ramp(2, 2), 0, 7], [array([[0.029312, 0.67918], [0.97069, 0.32082]], "float64")]),
    ("_safe_softmax", [array([[-inf, -inf], [0, -inf]]), -1, None], [array([[0, 0], [1, 0]])]),
    ("sum.dim_IntList", [array([[True, True], [False, True]], "bool"), [-1], False, None], [ints([2, 1])]),
    ("var_mean.correction", [ramp(2, 3), [1], 1, False], [array([3.0625, 1.6458]), array([-0.25, -0.66667])]),
    ("max.dim", [array([[1, 3, 3], [2, 0, 1]]), 1, False], [array([3, 2]), ints([1, 0])]),
    ("cumsum", [array([100, 100], "int8"), 0, None], [ints([100, 200])]),
    ("linalg_vector_norm", [ramp(2, 3), 3, [0], False, None], [array([2.0801, 0.75915, 2.0594])]),
    ("sort", [array([2, 5, 2, 1]), 0, True], [array([5, 2, 2, 1]), ints([1, 0, 2, 3])]),
    ("topk", [ramp(5), 2, -1, True, True], [array([1.5, 0.75]), ints([2, 4])]),
    ("arange.start_step", [5, 0, -2, None, None, None, None], [ints([5, 3, 1])]),
    ("full", [[2], 3, None, None, None, None], [ints([3, 3])]),
    ("expand", [ramp(2, 1), [-1, 2], False], [array([[-2, -2], [-0.25, -0.25]])]),
    ("slice.Tensor", [ramp(6), 0, -5, 2**63 - 1, 2], [array([-0.25, -1, -1.75])]),
    ("unfold", [ramp(5), 0, 2, 3], [array([[-2, -0.25], [-1, 0.75]])]),
    ("cat", [[ints([1]), array([0.5])], 0], [array([1, 0.5])]),
    ("pad", [ramp(1, 3), [2, 1], "reflect", None], [array([[1.5, -0.25, -2, -0.25, 1.5, -0.25]])]),
    ("constant_pad_nd", [ramp(3), [-1, 2], 9], [array([-0.25, 1.5, 9, 9])]),
    ("pixel_shuffle", [ramp(4, 1, 2), 2], [array([[[-2, 1.5, -0.25, -1], [0.75, 0, -1.75, 1.75]]])]),
    ("triu", [ramp(2, 3), 1], [array([[0, -0.25, 1.5], [0, 0, -1.75]])]),
    ("embedding", [ramp(3, 2), ints([2, 0]), -1, False, False], [array([[0.75, -1.75], [-2, -0.25]])]),
    ("gather", [ramp(2, 3), 1, ints([[2], [0]]), False], [array([[1.5], [-1]])]),
    ("index.Tensor", [ramp(2, 3), [None, ints([-1, 0])]], [array([[1.5, -2], [-1.75, -1]])]),
    ("index_put", [ramp(3), [ints([0, 0])], array([1, 2]), True], [array([1, -0.25, 1.5])]),
    ("scatter_reduce.two", [ramp(3), 0, ints([1, 1]), array([1, 2]), "mean", False], [array([-2, 1.5, 1.5])]),
    ("matmul", [ramp(2), ramp(2, 2, 3)], [array([[4.25, 0.3125, -2.5625], [-0.25, -3.125, 1.4375]])]),
    ("linear", [ramp(2, 3), ramp(2, 3), ramp(2)], [array([[4.3125, -1.0625], [-2.8125, 4.375]])]),
    ("einsum", ["...ij,jk->ki", [ramp(2, 2, 2), ramp(2, 1)], None], [array([[3, -3.1875]])]),
    (
        "scaled_dot_product_attention",
        [ramp(1, 2, 2), ramp(1, 2, 2), ramp(1, 2, 2), None, 0.0, True, None, False],
        [array([[[-2, -0.25], [1.4504, -0.98938]]])],
    ),
    (
        "convolution",
        [ramp(1, 2, 5), ramp(2, 1, 2), ramp(2), [2], [1], [2], False, [0], 2],
        [array([[[-1.9375, -1.25, 0], [-0.25, 0.5, -1.375]]])],
    ),
    (
        "convolution",
        [ramp(1, 2, 2), ramp(2, 1, 3), None, [2], [1], [1], True, [1], 2],
        [array([[[0.5, -2.5, 0.0625, -0.375], [1.125, -1.625, -0.75, 1.75]]])],
    ),
    (
        "max_pool2d_with_indices",
        [ramp(1, 3, 3), [2, 2], [], [0, 0], [1, 1], True],
        [array([[[0.75, 1.5], [1.75, -0.75]]]), ints([[[4, 2], [7, 8]]])],
    ),
    ("avg_pool1d", [ramp(1, 4), [3], [2], [1], True, False], [array([[-1.125, 0.083333, -1]])]),
    ("adaptive_avg_pool1d", [ramp(1, 5), [3]], [array([[-1.125, 0.083333, -0.125]])]),
    (
        "layer_norm",
        [ramp(2, 3), [3], ramp(3), None, 1e-5, False],
        [array([[2.4495, 0, 1.8371], [0.63644, -0.33811, -1.5513]])],
    ),
    (
        "group_norm",
        [ramp(1, 4, 2), 2, None, ramp(4), 1e-5, False],
        [array([[[-3.2213, -1.8534], [1.2644, -0.68968], [1.9397, -0.014444], [-1.1466, 0.22133]]])],
    ),
    (
        "batch_norm",
        [ramp(2, 2), None, None, ramp(2), array([1, 4]), False, 0.1, 1e-5, False],
        [array([[0, 0], [3.5, -0.375]])],
    ),
    (
        "upsample_bilinear2d.vec",
        [ramp(1, 1, 1, 3), None, False, [1.0, 1.5]],
        [array([[[[-2, -1.125, 0.041667, 1.2083]]]])],
    ),
    ("upsample_nearest1d", [ramp(1, 1, 3), [5], None], [array([[[-2, -2, -0.25, -0.25, 1.5]]])]),
    ("grid_sampler", [ramp(1, 1, 2, 2), ramp(1, 1, 3, 2), 0, 2, False], [array([[[[-0.78125, -0.25, -0.4375]]]])]),
    ("cross_entropy_loss", [ramp(3, 2), ints([1, -100, 0]), array([1, 2]), 1, -100, 0.1], [array(0.24426)]),
    ("gelu_backward", [ramp(3), ramp(3), "none"], [array([0.17046, -0.076157, 1.6912])]),
    ("fake_quantize_per_tensor_affine", [ramp(4), 0.5, 1, -2, 3], [array([-1.5, 0, 1, -1])]),
]


def tensor_type(x):
    return f"{','.join(map(str, x.shape))}", DTYPES.get(x.dtype.name) or f"s{x.dtype.name.replace('int', 'i')}"


def constant(value, lines):
    """Adds the ops that make it, and gives its name and type."""
    if isinstance(value, list):
        items = [constant(item, lines) for item in value]
        element = "optional<vtensor>" if any(v is None for v in value) else "int"
        element = {np.ndarray: "vtensor", float: "float"}.get(type(value[0]), element) if value else element
        names, types = (", ".join([item[n] for item in items]) for n in (0, 1))
        type_ = f"!torch.list<{element}>"
        text = f"prim.ListConstruct {names} : ({types}) -> {type_}"
    elif isinstance(value, np.ndarray):
        sizes, dtype = tensor_type(value)
        type_, own = f"!torch.vtensor<[{sizes}],{dtype}>", "x".join([*map(str, value.shape), dtype])
        data = str(value.tolist()).lower() if dtype == "i1" else f'"0x{value.tobytes().hex()}"'
        text = f"vtensor.literal(dense<{data}> : tensor<{own}>) : {type_}"
    else:
        word = "none" if value is None else type(value).__name__
        shown = {"none": "", "str": f'"{value}"', "float": f"{value:e}" if word == "float" else ""}
        type_, text = f"!torch.{word}", f"constant.{word} {shown.get(word, str(value).lower())}"
    lines.append(f"%{len(lines)} = torch.{text}")
    return f"%{len(lines) - 1}", type_


def calling(name, operands, result_types=("!torch.vtensor",)):
    lines = []
    names, types = map(", ".join, zip(*[constant(operand, lines) for operand in operands], strict=True))
    results, stated = ", ".join([f"%r{n}" for n in range(len(result_types))]), ", ".join(result_types)
    lines.append(f"{results} = torch.aten.{name} {names} : {types} -> {stated}")
    return pyopt.parse("\n".join([f"func.func @main() -> ({stated}) {{", *lines, f"return {results} : {stated}", "}"]))


def check(module, expected):
    for found, wanted in zip(pyopt.run(module), expected, strict=True):
        assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
        np.testing.assert_allclose(found, wanted, 1e-4, 1e-6)


@pytest.mark.parametrize(("name", "operands", "expected"), CASES, ids=[case[0] for case in CASES])
def test_a_meaning_and_its_fold(name, operands, expected):
    """First the types do not state the results' dtypes."""
    check(calling(name, operands, ["!torch.vtensor"] * len(expected)), expected)
    module = calling(name, operands, ["!torch.vtensor<[{}],{}>".format(*tensor_type(x)) for x in expected])
    pyopt.Pipeline(Canonicalize()).run(module)
    check(module, expected)


@pytest.mark.parametrize(
    ("name", "operands", "message"),
    [
        ("embedding", [ramp(3, 2), ints([-1]), -1, False, False], "the index -1 is outside a dimension of size 3"),
        ("mul.Tensor", [ramp(2), ramp(3)], r"the shapes \[2\] and \[3\] do not broadcast"),
        ("view", [ramp(6), [4, -1]], r"the shape \[4, -1\] does not fit 6 elements"),
        ("cumsum", [ramp(2), 1, None], "a tensor of rank 1 has no dimension 1"),
        ("floor_divide", [ints([1]), ints([0])], "it divides by zero"),
        ("mm", [ramp(2, 3), ramp(2, 3)], "it cannot multiply the shapes"),
        ("repeat", [ramp(2), [2**20, 2**20]], "over the limit"),
        ("multinomial", [array([0, 0]), 1, True, None], "its weights are no distribution"),
        ("int_repr", [ramp(2, 2)], "pyopt does not know what it computes"),
    ],
)
def test_what_cannot_run_is_an_error_at_the_op(name, operands, message):
    module = calling(name, operands, ["!torch.vtensor"] * len(row_of(f"aten.{name}").results))
    with pytest.raises(pyopt.PyoptError, match=f"'torch.aten.{name}' op .*{message}"):
        pyopt.run(module)


def sample_type(kind):
    kind = kind.rstrip("?")
    return f"list<{sample_type(kind[:-2])}>" if kind.endswith("[]") else SAMPLE_TYPES.get(kind, kind)


def test_every_row_is_read_written_cleaned_and_costed(capsys):
    functions, kept = [], set()
    for number, mnemonic in enumerate(mnemonics()):
        row = row_of(mnemonic)
        inputs, outputs = (
            [f"!torch.{sample_type(k)}" for k in parts.values()] for parts in (row.operands, row.results)
        )
        names = [f"%a{n}" for n in range(len(inputs))]
        op = f'"torch.{mnemonic}"({", ".join(names)}) : ({", ".join(inputs)}) -> ({", ".join(outputs)})'
        functions.append(f"func.func @f{number}({', '.join(map('{}: {}'.format, names, inputs))}) {{\n{op}\nreturn\n}}")
        kept |= {f"torch.{mnemonic}"} if row.mutates or row.draws or not outputs else set()
    module = pyopt.parse("\n".join(functions))
    assert '"torch.' not in (text := pyopt.to_text(module, custom=True))
    assert pyopt.to_text(pyopt.parse(text), generic=True) == pyopt.to_text(module, generic=True)
    pyopt.parse_pipeline("builtin.module(print-costs)").run(module)
    assert "torch.aten.tanh" in capsys.readouterr().err
    pyopt.Pipeline(Canonicalize(), CSE()).run(module)
    left = {op.name for op in module.walk() if op.name.startswith("torch.")}
    assert left == kept


def test_cleaning_scalars_needs_no_numpy():
    text = "%0 = torch.constant.int 2\n%1 = torch.aten.mul.int %0, %0 : !torch.int, !torch.int -> !torch.int"
    code = (
        f"import sys, pyopt; pyopt.parse_pipeline('any(canonicalize)').run(pyopt.parse({text!r})); print(*sys.modules)"
    )
    assert (
        "numpy"
        not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )


def test_training_moves_mutable_running_statistics():
    module = pyopt.parse("""
    !m = !torch.tensor<[2,2],f32>
    !v = !torch.tensor<[2],f32>
    func.func @main(%x: !m, %mean: !v, %variance: !v) {
      %none = torch.constant.none
      %true = torch.constant.bool true
      %half = torch.constant.float 0.5
      %0 = torch.aten.batch_norm %x, %none, %none, %mean, %variance, %true, %half, %half, %true
          : !m, !torch.none, !torch.none, !v, !v, !torch.bool, !torch.float, !torch.float, !torch.bool -> !m
      return
    }""")
    pyopt.Pipeline(Canonicalize()).run(module)
    mean, variance = array([0, 0]), array([1, 1])
    pyopt.run(module, array([[1, 2], [3, 8]]), mean, variance)
    assert (mean.tolist(), variance.tolist()) == ([1, 2.5], [1.5, 9.5])


def test_boxes_that_overlap_a_better_one_are_suppressed():
    boxes, scores = array([[0, 0, 2, 2], [0, 0, 2, 3], [0, 2, 2, 4], [0, 0, 2, 1]]), array([0.5, 0.9, 0.7, 0.1])
    text = """func.func @main(%b: !torch.vtensor<[4,4],f32>, %s: !torch.vtensor<[4],f32>) -> !torch.vtensor {
      %limit = torch.constant.float 0.5
      %0 = torch.torchvision.nms %b, %s, %limit
        : !torch.vtensor<[4,4],f32>, !torch.vtensor<[4],f32>, !torch.float -> !torch.vtensor
      return %0 : !torch.vtensor
    }"""
    assert pyopt.run(pyopt.parse(text), boxes, scores)[0].tolist() == [1, 2, 3]
