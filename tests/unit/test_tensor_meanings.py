"""What single ops of `math`, `complex`, `index`, `tensor` and `memref` compute, and what they report as undefined."""

import cmath
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from pyopt import parse
from pyopt.running.errors import RunError
from pyopt.running.functions import run


def compute(body, types, result, *arguments, before=""):
    """`body` gives `%r` from `%a`, `%b` and `%c`."""
    parameters = ", ".join([f"%{name}: {type_}" for name, type_ in zip("abc", types, strict=False)])
    text = f"{before}\nfunc.func @main({parameters}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"
    return np.asarray(run(parse(text), *arguments)[0]).tolist()


REAL = "acos asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log log10 log1p log2 sin sinh sqrt"
REFERENCES = {name: getattr(math, name) for name in [*REAL.split(), "tan", "tanh", "trunc"]}
REFERENCES |= {"absf": abs, "rsqrt": lambda x: x**-0.5, "round": lambda x: math.floor(x + 0.5), "roundeven": round}


@pytest.mark.parametrize("name", REFERENCES)
def test_real_functions(name):
    numbers, type_ = [0.125, 0.5, 0.75], "tensor<3xf32>"
    expected = [float(np.float32(REFERENCES[name](x))) for x in numbers]
    assert compute(f"%r = math.{name} %a : {type_}", [type_], type_, np.float32(numbers)) == expected


@pytest.mark.parametrize(
    ("op", "type_", "operands", "expected"),
    [
        ("math.acosh %a", "f64", [2.0], pytest.approx(math.acosh(2))),
        ("math.absf %a", "bf16", [-2.5], 2.5),
        ("math.copysign %a, %b", "f16", [2.5, -0.0], -2.5),
        ("math.powf %a, %b", "f32", [-2.0, 3.0], -8),
        ("math.clampf %a to [%b, %c]", "f32", [7.0, -1.0, 2.0], 2),
        ("math.absi %a", "i8", [-128], -128),
        ("math.ctlz %a", "i128", [1], 127),
        ("math.cttz %a", "tensor<3xi4>", [[0, -8, 6]], [4, 3, 1]),
        ("math.ipowi %a, %b", "tensor<3xi8>", [[2, -1, 5], [9, -3, -1]], [0, -1, 0]),
    ],
)
def test_other_functions(op, type_, operands, expected):
    assert compute(f"%r = {op} : {type_}", [type_] * len(operands), type_, *operands) == expected


def test_classes_follow_the_type():
    numbers = np.float16([1, 2**-15, 0, np.inf, np.nan])
    for name, expected in {"normal": "10000", "finite": "11100", "inf": "00010", "nan": "00001"}.items():
        found = compute(f"%r = math.is{name} %a : tensor<5xf16>", ["tensor<5xf16>"], "tensor<5xi1>", numbers)
        assert found == [digit == "1" for digit in expected], name


def test_odd_power_keeps_the_sign():
    assert compute("%r = math.fpowi %a, %b : f32, i64", ["f32", "i64"], "f32", -1.0, 2**60 + 1) == -1


def test_fma_rounds_once():
    # The product is half an ulp above a float, and the addend, too small for a double to hold, breaks the tie.
    a, b, c = 1 + 2.0**-12, 1 + 2.0**-12, 2.0**-80
    assert compute("%r = math.fma %a, %b, %c : f32", ["f32"] * 3, "f32", a, b, c) == 1 + 2.0**-11 + 2.0**-23
    a, b = random.Random(0).random(), random.Random(1).random()
    error = float(Fraction(a) * Fraction(b) - Fraction(a * b))
    assert compute("%r = math.fma %a, %b, %c : f64", ["f64"] * 3, "f64", a, b, -(a * b)) == error != 0


COMPLEX = {name: getattr(cmath, name) for name in ("cos", "sin", "tan", "tanh", "exp", "log", "sqrt")} | {
    "neg": lambda z: -z,
    "conj": complex.conjugate,
    "sign": lambda z: z / abs(z),
    "expm1": lambda z: cmath.exp(z) - 1,
    "log1p": lambda z: cmath.log(1 + z),
    "rsqrt": lambda z: z**-0.5,
}


@pytest.mark.parametrize("name", COMPLEX)
def test_complex_functions(name):
    found = compute(f"%r = complex.{name} %a : complex<f64>", ["complex<f64>"], "complex<f64>", 0.25 - 0.125j)
    assert found == pytest.approx(COMPLEX[name](0.25 - 0.125j), rel=1e-14)


def test_complex_parts():
    z = "complex<f32>"
    assert compute(f"%r = complex.create %a, %b : {z}", ["f32"] * 2, z, 1.0, math.inf) == complex(1, math.inf)
    assert compute(f"%r = complex.bitcast %a : {z} to i64", [z], "i64", 1 + 2j) == 0x40000000_3F800000
    assert compute(f"%r = complex.bitcast %a : i64 to {z}", ["i64"], z, 0x40000000_3F800000) == 1 + 2j
    assert compute(f"%r = complex.powi %a, %b : {z}, i32", [z, "i32"], z, 1 + 1j, 4) == -4
    assert compute(f"%r = complex.atan2 %a, %b : {z}", [z, z], z, 1, -1) == pytest.approx(math.atan2(1, -1))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("divs", -3), ("floordivs", -4), ("ceildivs", -3), ("rems", -1), ("remu", 1), ("shru", 2**62 - 2), ("maxu", -7)],
)
def test_index_arithmetic(name, expected):
    assert compute(f"%r = index.{name} %a, %b", ["index"] * 2, "index", -7, 2) == expected


GRID = np.arange(6, dtype=np.int32).reshape(2, 3)
T, AT = "tensor<2x3xi32>", "tensor<2x1xi8>"


def test_gather_and_scatter():
    body = f"%r = tensor.gather %a[%b] gather_dims([1]) : ({T}, {AT}) -> tensor<2x2x1xi32>"
    assert compute(body, [T, AT], "tensor<2x2x1xi32>", GRID, [[2], [0]]) == [[[2], [5]], [[0], [3]]]
    body = f"%r = tensor.scatter %c into %a[%b] scatter_dims([1]) unique : (tensor<2x2xi32>, {T}, {AT}) -> {T}"
    types, slices = [T, AT, "tensor<2x2xi32>"], [[7, 8], [9, 10]]
    assert compute(body, types, T, GRID, [[2], [0]], slices) == [[9, 1, 7], [10, 4, 8]]
    with pytest.raises(RunError, match="a coordinate repeats"):
        compute(body, types, T, GRID, [[1], [1]], slices)


@pytest.mark.parametrize("element", ["i1", "i4", "bf16", "f8E5M2", "i128"])
def test_slice_runs_backward(element):
    whole, part = f"tensor<4x{element}>", f"tensor<3x{element}>"
    body = f"%r = tensor.extract_slice %a[3] [3] [-1] : {whole} to {part}"
    assert compute(body, [whole], part, [0, 1, 0, 0]) == [0, 0, 1]


def test_iterations_write_their_rows():
    body = f"""%r = scf.forall (%i) in (2) shared_outs(%out = %a) -> ({T}) {{ scf.forall.in_parallel {{
        tensor.parallel_insert_slice %b into %out[%i, %i] [1, 2] [1, 1] : tensor<2xi32> into {T} }} }}"""
    assert compute(body, [T, "tensor<2xi32>"], T, GRID, [8, 9]) == [[8, 9, 2], [3, 8, 9]]


def test_bits_are_reread():
    body = "%r = tensor.bitcast %a : tensor<1xf32> to tensor<1xui32>"
    assert compute(body, ["tensor<1xf32>"], "tensor<1xui32>", np.float32([-1])) == [0xBF800000]
    body = "%r = memref.view %a[%b][] : memref<4xi8> to memref<1xi16>"
    assert compute(body, ["memref<4xi8>", "index"], "memref<1xi16>", np.int8([1, 2, 3, 4]), 2) == [0x0403]


def test_global_is_updated_in_place():
    body = """%g = memref.get_global @g : memref<2xi8>
        %old = memref.atomic_rmw maxu %b, %g[%a] : (i8, memref<2xi8>) -> i8
        %new = memref.generic_atomic_rmw %g[%a] : memref<2xi8> { ^bb0(%x: i8):
          %sum = arith.addi %x, %old : i8
          memref.atomic_yield %sum : i8 }
        %r = memref.get_global @g : memref<2xi8>"""
    before = "memref.global @g : memref<2xi8> = dense<[1, 5]>"
    assert compute(body, ["index", "i8"], "memref<2xi8>", 1, -9, before=before) == [1, -4]


def test_realloc_keeps_elements_and_frees():
    body = "%r = memref.realloc %a : memref<3xi8> to memref<2xi8>"
    assert compute(body, ["memref<3xi8>"], "memref<2xi8>", np.int8([1, 2, 3])) == [1, 2]
    with pytest.raises(RunError, match="has been freed"):
        compute(f"{body} memref.dealloc %a : memref<3xi8>", ["memref<3xi8>"], "memref<2xi8>", np.int8([1, 2, 3]))


@pytest.mark.parametrize(
    ("body", "result", "message"),
    [
        ("tensor.extract %a[%b] : tensor<?xi32>", "i32", "the index 4 is outside dimension 0, of size 3"),
        ("tensor.dim %a, %b : tensor<?xi32>", "index", "there is no dimension 4"),
        ("tensor.cast %a : tensor<?xi32> to tensor<4xi32>", "tensor<4xi32>", "has the shape .3."),
        ("tensor.extract_slice %a[0] [%b] [1] : tensor<?xi32> to tensor<?xi32>", "tensor<?xi32>", "reaches outside"),
        (
            "tensor.expand_shape %a [[0, 1]] output_shape [%b, 1] : tensor<?xi32> into tensor<?x1xi32>",
            "tensor<?x1xi32>",
            "does not split",
        ),
        ("ub.poison : i32", "i32", "gives poison"),
    ],
)
def test_undefined_is_reported(body, result, message):
    with pytest.raises(RunError, match=message):
        compute(f"%r = {body}", ["tensor<?xi32>", "index"], result, GRID[0], 4)
