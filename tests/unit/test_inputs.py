"""Arguments of `--run` as people type or save them, and results that go to files."""

import ml_dtypes
import numpy as np
import pytest
from command import in_process

from pyopt import RunError, parse_type
from pyopt.running.functions import as_argument
from pyopt.running.literals import read_input

INF, SQUARE = float("inf"), [[1, 2], [3, 4]]


def value_of(text, type_):
    return np.asarray(as_argument(read_input(text, parse_type(type_)), parse_type(type_)))


@pytest.mark.parametrize(
    "type_, expected, texts",
    [
        ("f32", 0.5, [".5", "+0.5", "5e-1", " 0.5\r\n", "0.5 : f32", "0x3F000000", "f32=.5", "array(0.5)"]),
        ("f32", -2, ["-2", "-2.", "\N{MINUS SIGN}2", "-2 : f32"]),
        ("f16", -INF, ["-inf", "-Infinity", "-inf : f16"]),
        ("i32", 16, ["16", "+16", "016", "0x10", "0X10", "0b10000", "1_6", "i32=16"]),
        ("i32", 0xF32, ["0xf32"]),
        ("i1", True, ["true", "True", "1"]),
        ("tensor<2xi8>", [16, -3], ["[0x10, -3]", "16 -3", "16,-3", "(16, -3)", "[16, -3,]"]),
        ("tensor<2xf32>", [0, 0], ["2xf32", "2xf32=0", "dense<0>"]),
        ("tensor<0xf32>", [], ["[]"]),
        ("tensor<2xi1>", [True, False], ["[ True False]", "2xi1=1 0"]),
        ("memref<2xf64>", [1, INF], ["[ 1. inf]", "dense<[1, inf]> : tensor<2xf64>"]),
        ("tensor<2xcomplex<f32>>", [1 + 2j, 3 - 0.5j], ["[1.+2.j  3. -0.5j]", "[(1+2j), (3 - .5j)]"]),
        ("complex<f64>", 1 + 2j, ["1+2j", "1 + 2j"]),
        (
            "tensor<?x2xf32>",
            SQUARE,
            [
                str(np.float32(SQUARE)),
                repr(np.float32(SQUARE)),
                "tensor([[1., 2.],\n [3., 4.]], device='cuda:0', grad_fn=<AddBackward0>)",
                "Array([[1., 2.], [3., 4.]], dtype=float32)",
                "dense<[[1, 2], [3, 4]]> : tensor<2x2xf32>",
                "2x2xf32=[1 2][3 4]",
                "2x2xf32=1,2,3,4",
            ],
        ),
    ],
)
def test_spellings_of_one_value(type_, expected, texts):
    assert {text: value_of(text, type_).tolist() for text in texts} == dict.fromkeys(texts, expected)


def test_nan_is_a_number():
    assert np.isnan(value_of("[nan, NaN, -nan]", "tensor<3xbf16>").astype(float)).all()


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[1, 2", "a bracket is not closed"),
        ("1, 2]", "never opened"),
        ("[" * 10_000, "nest too deeply"),
        ("", "it holds no number"),
        ("[1; 2]", "'1;' is no integer"),
        ("1.5", "'1.5' is no integer"),
        ("[1 ... 2]", "elements that are left out"),
        ("2xi8=1 2 3", "2xi8 has 2 elements, but 3 are given"),
        ("2xi8=1 300", "out of its range"),
        ("[1, 2, 3] : tensor<2xi8>", "it states 'tensor<2xi8>', but holds 'tensor<3xi8>'"),
        ("1 2 : none", "no type of numbers"),
    ],
)
def test_what_is_no_value_names_the_cause(text, cause):
    with pytest.raises(RunError, match="cannot read --input=") as caught:
        value_of(text, "tensor<2xi8>")
    assert cause in caught.value.message


@pytest.mark.parametrize("element", ["f8E5M2", "f8E4M3FN", "f8E5M2FNUZ", "f8E8M0FNU", "f6E2M3FN", "f4E2M1FN", "i4"])
def test_what_numpy_saves_of_a_narrow_type_is_read(element, tmp_path):
    name = "int4" if element == "i4" else f"float{element[1]}_{element[2:].lower()}"
    np.save(tmp_path / "x.npy", np.array([1, 2], getattr(ml_dtypes, name)))
    assert value_of(f"@{tmp_path}/x.npy", f"tensor<2x{element}>").tolist() == [1, 2]


@pytest.mark.parametrize(
    "flags",
    [
        ["--output=@a.npy", "--output=@./a.npy"],
        ["--output=@a.npy", "--output=-", "-o", "a.npy"],
        ["-o", "a.npy"],
        ["--output=@a.npy", "--output=@b.npy", "--split-input-file"],
    ],
)
def test_no_result_replaces_another(flags, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.mlir").write_text("func.func @main(%x: i8) -> (i8, i8) { return %x, %x : i8, i8 }")
    done = in_process(capfd, "two.mlir", "--run", "--input=1", *flags)
    assert done.returncode == 1 and "a.npy'" in done.stderr and not (tmp_path / "a.npy").exists()
    assert in_process(capfd, "two.mlir", "--run", "--input=1", *["--output=@/dev/null"] * 2).returncode == 0
