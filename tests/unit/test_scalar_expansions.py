"""`--arith-expand`, `--convert-complex-to-standard` and `--convert-math-to-libm` keep what the ops compute.

The ops are put into a `linalg.map`, so that one run tries all combinations of edge values.
"""

import itertools
import math

import numpy as np
import pytest

import pyopt
from pyopt.conversions.arith_expand.expansions import ArithExpand
from pyopt.conversions.complex_to_standard.decomposition import ConvertComplexToStandard
from pyopt.conversions.float_emulation import ArithEmulateUnsupportedFloats
from pyopt.conversions.math_to_libm import ConvertMathToLibm
from pyopt.running.arrays import dtype_of

INF, NAN = math.inf, math.nan
SMALL_FLOATS = """bf16 f4E2M1FN f6E2M3FN f6E3M2FN f8E3M4 f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E5M2 f8E5M2FNUZ
    f8E8M0FNU"""
EVERYTHING = ArithExpand(include_bf16=True, include_small_floats=True, include_flush_denormals=True)


def dtype(name):
    return dtype_of(pyopt.parse_type(name))


def before_and_after(pass_, text, inputs, result, rows):
    """`text` is an op on `%a` and `%b`, and each row has a value for each."""
    tensors = [f"tensor<{len(rows)}x{type_}>" for type_ in (*inputs, result)]
    names = "abc"[: len(inputs)]
    scalars = [f"%{name}: {type_}" for name, type_ in zip(names, inputs, strict=True)]
    arguments = [f"%{name}s: {type_}" for name, type_ in zip(names, tensors, strict=False)]
    module = pyopt.parse(f"""
        func.func @main({", ".join(arguments)}) -> {tensors[-1]} {{
          %empty = tensor.empty() : {tensors[-1]}
          %all = linalg.map ins({", ".join([f"%{name}s" for name in names])} : {", ".join(tensors[:-1])})
            outs(%empty : {tensors[-1]}) ({", ".join(scalars)}, %out: {result}) {{
              %one = {text}
              linalg.yield %one : {result}
            }}
          return %all : {tensors[-1]}
        }}""")
    with np.errstate(all="ignore"):
        columns = [np.array(column).astype(dtype(t)) for column, t in zip(zip(*rows, strict=True), inputs, strict=True)]
    (before,) = pyopt.run(module, *columns)
    pyopt.Pipeline(pass_).run(module)
    kind = text.split()[0], tuple(inputs), (result,)
    assert kind not in [
        (op.name, *[tuple(map(str, t)) for t in (op.operand_types, op.result_types)]) for op in module.walk()
    ]
    return before, pyopt.run(module, *columns)[0]


def assert_same(rows, before, after, tolerance=0.0, has_signs=True):
    """Parts agree as numbers, as NaN and in the sign of a zero. The tolerance is relative to the larger finite part."""
    with np.errstate(all="ignore"):
        old, new = [np.stack([a.real, a.imag]) for a in (before.astype(complex), after.astype(complex))]
        size = np.where(np.isfinite(old), abs(old), 0).max(axis=0)
        agree = (
            (old == new)
            | (np.isnan(old) & np.isnan(new))
            | (abs(old - new) <= tolerance * size + (tolerance and 1e-322))
        )
        agree |= np.isinf(old) & np.isinf(new) & np.isnan(old).any(axis=0)  # Beside a NaN, C leaves a sign open.
        if has_signs:
            agree &= (old != 0) | (new != 0) | (np.signbit(old) == np.signbit(new)) | np.isnan(old).any(axis=0)
    wrong = [(rows[n], before[n], after[n]) for n in np.flatnonzero(~agree.all(axis=0))]
    assert not wrong, f"{len(wrong)} differ, such as {wrong[:: len(wrong) // 4 + 1]}"


@pytest.mark.parametrize("type_", ["i1", "i4", "index"])
@pytest.mark.parametrize("name", ["ceildivsi", "floordivsi", "ceildivui", "maxsi", "maxui", "minsi", "minui"])
def test_integers(name, type_):
    least = {"i1": -1, "i4": -8, "index": -(2**63)}[type_]
    numbers = [n for n in {least, least + 1, -least - 1, *range(-8, 8)} if least <= n < -least]
    rows = list(itertools.product(numbers, repeat=2))
    if "div" in name:
        rows = [(a, b) for a, b in rows if b != 0 and (name.endswith("ui") or (a, b) != (least, -1))]
    before, after = before_and_after(EVERYTHING, f"arith.{name} %a, %b : {type_}", [type_] * 2, type_, rows)
    assert before.tolist() == after.tolist()


@pytest.mark.parametrize("name", ["maximumf", "minimumf", "maxnumf", "minnumf", "maximumnumf", "minimumnumf"])
def test_extremes(name):
    rows = list(itertools.product([0.0, -0.0, 1.0, -2.0, INF, -INF, NAN], repeat=2))
    assert_same(rows, *before_and_after(EVERYTHING, f"arith.{name} %a, %b : f32", ["f32"] * 2, "f32", rows))


def all_of(name):
    width = pyopt.parse_type(name).width
    patterns = np.arange(2**width, dtype=np.uint16 if width > 8 else np.uint8).view(dtype(name))
    with np.errstate(all="ignore"):
        return patterns.astype(np.float64)[:: 1 + 60 * (width > 8)]


@pytest.mark.parametrize("name", SMALL_FLOATS.split())
def test_small_floats(name):
    """Every value, and the numbers at and around every tie."""
    values = all_of(name)
    rows = [(value,) for value in values]
    assert_same(rows, *before_and_after(EVERYTHING, f"arith.extf %a : {name} to f64", [name], "f64", rows))
    assert_same(rows, *before_and_after(EVERYTHING, f"arith.flush_denormals %a : {name}", [name], name, rows))
    finite = np.unique(values[np.isfinite(values)])
    ties = np.append((finite[1:] + finite[:-1]) / 2, [finite[-1] * (1 + 2.0**-n) for n in range(10)])
    for wide, step in (("f32", 2**-23), ("f64", 2**-52)):
        numbers = [*values, *ties, *ties * (1 + step), *ties * (1 - step), 0.0, -0.0, -1.0, 1e-45, 3.4e38, INF, -INF]
        rows = [(number,) for number in numbers + [NAN] * bool(np.isnan(values).any())]
        assert_same(rows, *before_and_after(EVERYTHING, f"arith.truncf %a : {wide} to {name}", [wide], name, rows))


@pytest.mark.parametrize(
    ("name", "source", "scale", "target"),
    [("extf", "f4E2M1FN", "f8E8M0FNU", "f32"), ("extf", "f16", "f32", "f32"), ("truncf", "f32", "bf16", "f8E5M2")],
)
def test_scalings(name, source, scale, target):
    rows = list(itertools.product([0.0, -0.0, 1.5, -6.0], [1.0, 3.0, 2.0**-127, 2.0**127, NAN]))
    text = f"arith.scaling_{name} %a, %b : {source}, {scale} to {target}"
    assert_same(rows, *before_and_after(EVERYTHING, text, [source, scale], target, rows))


def complex_numbers(part, are_pairs):
    info = np.finfo(dtype(part))
    sizes = [0.0, 0.75, 3.0, INF] + [1e-10, 40.0, math.log(info.max) + 0.2, info.max, info.smallest_subnormal] * (
        not are_pairs
    )
    return [complex(*pair) for pair in itertools.product([NAN, *sizes, *[-size for size in sizes]], repeat=2)]


@pytest.mark.parametrize("part", ["f32", "f64"])
@pytest.mark.parametrize("name", "abs angle neg conj sign sqrt rsqrt exp expm1 log log1p sin cos tan tanh".split())  # noqa: SIM905
def test_complex_functions(name, part):
    type_, rows = f"complex<{part}>", [(z,) for z in complex_numbers(part, False)]
    result = part if name in ("abs", "angle") else type_
    found = before_and_after(ConvertComplexToStandard(), f"complex.{name} %a : {type_}", [type_], result, rows)
    assert_same(rows, *found, tolerance=8 * np.finfo(dtype(part)).eps)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "div", "eq", "neq", "pow", "atan2"])
def test_complex_pairs(name):
    type_, rows = "complex<f32>", list(itertools.product(complex_numbers("f32", True), repeat=2))
    is_open = name in ("pow", "atan2")  # C settles nothing about their infinities and the signs of their zeros.
    rows = [row for row in rows if not is_open or np.isfinite(row).all()]
    result = "i1" if name.endswith("eq") else type_
    found = before_and_after(ConvertComplexToStandard(), f"complex.{name} %a, %b : {type_}", [type_] * 2, result, rows)
    if name == "atan2":  # On its cut, rounding chooses the side.
        found = [np.where(np.isclose(angles.real, -math.pi), angles + 2 * math.pi, angles) for angles in found]
    assert_same(rows, *found, tolerance=1e-6, has_signs=not is_open)


@pytest.mark.parametrize(("a", "b", "quotient"), [(1e308 + 1e308j, 1e308 + 1e308j, 1), (1e-320j, 1e-320, 1j)])
def test_a_quotient_neither_overflows_nor_vanishes(a, b, quotient):
    type_ = "complex<f64>"
    found = before_and_after(ConvertComplexToStandard(), f"complex.div %a, %b : {type_}", [type_] * 2, type_, [(a, b)])
    assert np.allclose(found, quotient, rtol=1e-15, atol=0)


@pytest.mark.parametrize("type_", ["f16", "f32", "f64"])
@pytest.mark.parametrize("name", ["absf", "erf", "log1p", "roundeven", "rsqrt"])
def test_calls(name, type_):
    rows = [(x,) for x in (0.0, -0.0, 0.5, 2.5, -1.0, INF, -INF, NAN)]
    found = before_and_after(ConvertMathToLibm(), f"math.{name} %a : {type_}", [type_], type_, rows)
    assert_same(rows, *found, tolerance=np.finfo(dtype(type_)).eps)


@pytest.mark.parametrize(("op", "width"), [("sitofp", 32), ("sitofp", 64), ("uitofp", 64), ("sitofp", 128)])
def test_an_emulated_cast_from_an_integer_rounds_once(op, width):
    """A number just beside a tie becomes that tie if it is first rounded to a double."""
    ties = [(2**8 + odd) << shift for odd in (1, 3) for shift in (0, 22, width - 19, width - 10)]
    near = [sign * (tie + step) for tie in ties for step in (-1, 0, 1) for sign in (1, -1)]
    rows = [(n,) for n in (0, 1, -1, -(2 ** (width - 1)), 2 ** (width - 1) - 1, *near)]
    text = f"arith.{op} %a : i{width} to bf16"
    assert_same(rows, *before_and_after(ArithEmulateUnsupportedFloats(), text, [f"i{width}"], "bf16", rows))


@pytest.mark.parametrize("type_", ["bf16", "f8E5M2"])
def test_an_emulated_fma_rounds_once(type_):
    """Some products are ties, which a tiny addend settles."""
    factors = [0.0, -0.0, 1.0625, -1.0625, 1.1875, 1.5, 3e38, 1e-38, INF, NAN]
    rows = list(itertools.product(factors, factors, [0.0, -0.0, 1e-30, -1e-30, -1.125, 3e38, -INF, NAN]))
    text = f"math.fma %a, %b, %c : {type_}"
    assert_same(rows, *before_and_after(ArithEmulateUnsupportedFloats(), text, [type_] * 3, type_, rows))
