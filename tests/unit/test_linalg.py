"""What `linalg` ops compute on whole arrays is what their loops compute one element at a time."""

import itertools
import json
import random
import shutil
import subprocess

import numpy as np
import pytest

import pyopt
from pyopt.dialects.linalg.bodies import count_arguments
from pyopt.dialects.linalg.semantics import accumulating
from pyopt.dialects.linalg.table import ROWS, row_nest
from pyopt.ir.affine import evaluate
from pyopt.running.errors import RunError
from pyopt.running.functions import run

MLIR_OPT = shutil.which("mlir-opt-22")


def shaped(shape, element="i32", kind="tensor"):
    return f"{kind}<{''.join([f'{size}x' for size in shape])}{element}>"


def numbers(shape, seed=0, dtype=np.int32):
    return np.random.default_rng(seed).integers(-5, 6, shape).astype(dtype)


def apply(text, *arrays, element="i32"):
    """Run one op on tensors. `{0}` is the type of `%0`, and so on, and the last is the result's too."""
    types = [shaped(array.shape, element) for array in arrays]
    parameters = ", ".join([f"%{index}: {type_}" for index, type_ in enumerate(types)])
    body = f"%r = {text.format(*types)}\n return %r : {types[-1]}"
    return run(pyopt.parse(f"func.func @f({parameters}) -> {types[-1]} {{ {body} }}"), *arrays)[0]


BODIES = {
    "%p = arith.muli %x, %y : i32\n %r = arith.addi %o, %p : i32": lambda x, y, o, i: o + x * y,
    "%p = arith.muli %x, %i : i32\n %r = arith.addi %p, %o : i32": lambda x, y, o, i: o + x * i,
    "%p = arith.subi %x, %y : i32\n %r = arith.maxsi %o, %p : i32": lambda x, y, o, i: max(o, x - y),
    "%r = arith.addi %o, %i : i32": lambda x, y, o, i: o + i,
    "%p = arith.addi %x, %i : i32\n %r = arith.subi %p, %o : i32": lambda x, y, o, i: x + i - o,
    "%r = arith.xori %x, %y : i32": lambda x, y, o, i: x ^ y,
}
SUBSCRIPTS = ["{0}", "{0}", "{0}", "{0} + {1}", "{0} * 2 + {1}", "{0} floordiv 2", "{0} mod 2", "3 - {0}", "1"]


def random_generic(rng, kind):
    """The text of a function, its arguments, and what the output should become."""
    loops = [f"d{index}" for index in range(rng.randint(1, 3))]
    sizes, (body, step) = [rng.randint(1, 4) for _ in loops], rng.choice(list(BODIES.items()))
    results = [rng.sample(loops, len(loops))]
    for _ in range(2):
        chosen = rng.sample(loops, rng.randint(0, len(loops)))
        results.append([rng.choice(SUBSCRIPTS).format(loop, rng.choice(loops)) for loop in chosen])
    maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(exprs)})>" for exprs in results]
    points = list(itertools.product(*map(range, sizes)))
    exprs = [pyopt.parse_attribute(text).results for text in maps]
    places = [[tuple([evaluate(expr, point) for expr in listed]) for point in points] for listed in exprs]
    arrays = [numbers([max(column) + 1 for column in zip(*at, strict=True)], rng.randrange(99)) for at in places]
    wanted, counted = arrays[2].copy(), rng.randrange(len(loops))
    for point, x, y, o in zip(points, *places, strict=True):
        wanted[o] = step(arrays[0][x], arrays[1][y], wanted[o], point[counted])
    a, b, c = (shaped(["?"] * array.ndim, kind=kind) for array in arrays)
    arrow = f"-> {c}" * (kind == "tensor")
    text = f"""func.func @f(%a: {a}, %b: {b}, %c: {c}) {arrow} {{
      {"%d =" if arrow else ""} linalg.generic {{indexing_maps = [{", ".join(maps)}],
          iterator_types = {json.dumps(["reduction"] * len(loops))}}} ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
      ^bb0(%x: i32, %y: i32, %o: i32):
        %n = linalg.index {counted} : index
        %i = arith.index_cast %n : index to i32
        {body}
        linalg.yield %r : i32
      }} {arrow}
      return {f"%d : {c}" if arrow else ""}
    }}"""
    return text, arrays, wanted


@pytest.mark.parametrize(("kind", "block"), [("tensor", 2**20), ("memref", 2**20), ("tensor", 3)])
def test_generic_runs_as_its_loops(kind, block, monkeypatch):
    monkeypatch.setattr(accumulating, "_BLOCK", block)
    rng = random.Random(kind + str(block))
    for _ in range(40):
        text, arrays, wanted = random_generic(rng, kind)
        results = run(pyopt.parse(text), *arrays)
        assert np.array_equal((results or arrays)[-1], wanted), text


def named_case(row, rng):
    count, attributes = count_arguments(row.function), ""
    shapes = [(2, 2)] * count
    if row.loops is not None:
        steps = [tuple([rng.randint(1, 2) for _ in row.window]) if "strides" in row.options else None for _ in "sd"]
        if steps[0]:
            pairs = zip(row.options, steps, strict=True)
            attributes = ", ".join([f"{n} = dense<{list(v)}> : {shaped([len(v)], 'i64')}" for n, v in pairs])
        last = [rng.randint(0, 1) for _ in row.loops]
        shapes = [[evaluate(expr, last) + 1 for expr in map_.results] for map_ in row_nest(row, *steps).maps]
    elements = {"select": ["i1", "f32", "f32", "f32"], "fill_rng_2d": ["f64", "f64", "i32", "f32"]}.get(row.name)
    elements = elements or ["i32" if "unsigned" in row.name or "quantized" in row.function else "f32"] * count
    shapes[0] = () if row.name == "fill" else shapes[0]
    types = [shaped(s, e, "memref") if s else e for s, e in zip(shapes[:-1], elements, strict=False)]
    output, names = shaped(shapes[-1], elements[-1], "memref"), [f"%{index}" for index in range(count - 1)]
    parameters = "".join([f"{name}: {type_}, " for name, type_ in zip(names, types, strict=True)])
    text = f"""func.func @{row.name}({parameters}%o: {output}) {{
      linalg.{row.name} {{{attributes}}} ins({", ".join(names)} : {", ".join(types)}) outs(%o : {output})
      return
    }}"""
    dtypes = {"i1": bool, "i32": np.int32, "f32": np.float32, "f64": np.float64}
    values = np.random.default_rng(rng.randrange(99))
    return text, [np.array(values.integers(1, 9, s), dtypes[e]) for s, e in zip(shapes, elements, strict=True)]


@pytest.mark.skipif(MLIR_OPT is None, reason="needs mlir-opt")
def test_named_ops_compute_what_their_lowerings_do():
    rng = random.Random(0)
    cases = {row.name: named_case(row, rng) for row in ROWS if "transpose" not in row.name}
    text = "\n".join([text for text, _ in cases.values()])
    command = [MLIR_OPT, "--convert-linalg-to-affine-loops"]
    lowered = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    assert "linalg." not in lowered
    ours, theirs = pyopt.parse(text), pyopt.parse(lowered)
    for name, (_, arrays) in cases.items():
        copies = [array.copy() for array in arrays]
        run(ours, *arrays, function=name)
        run(theirs, *copies, function=name)
        np.testing.assert_allclose(arrays[-1], copies[-1], rtol=1e-6, err_msg=name)


def test_large_product_is_one_array_call():
    a, b = numbers((700, 800), 1, np.float32), numbers((800, 900), 2, np.float32)
    text = "linalg.matmul ins(%0, %1 : {0}, {1}) outs(%2 : {2}) -> {2}"
    assert np.array_equal(apply(text, a, b, np.ones((700, 900), np.float32), element="f32"), a @ b + 1)


def test_overlapping_buffers_see_earlier_iterations():
    module = pyopt.parse("""func.func @f(%all: memref<5xi32>) {
      %from = memref.subview %all[0] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1]>>
      %to = memref.subview %all[1] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1], offset: 1>>
      linalg.add ins(%from, %to : memref<4xi32, strided<[1]>>, memref<4xi32, strided<[1], offset: 1>>)
        outs(%to : memref<4xi32, strided<[1], offset: 1>>)
      return
    }""")
    buffer = np.arange(1, 6, dtype=np.int32)
    run(module, buffer)
    assert buffer.tolist() == [1, 3, 6, 10, 15]


@pytest.mark.parametrize(
    ("op", "sizes", "message"),
    [("add", (2, 3, 2), "give loop 0 the sizes 2 and 3"), ("conv_1d", (3, 2, 3), "reaches index 3 in dimension 0")],
)
def test_sizes_that_do_not_fit_are_undefined(op, sizes, message):
    t = "tensor<?xi32>"
    module = pyopt.parse(f"""func.func @f(%a: {t}, %b: {t}, %c: {t}) -> {t} {{
      %r = linalg.{op} ins(%a, %b : {t}, {t}) outs(%c : {t}) -> {t}
      return %r : {t}
    }}""")
    with pytest.raises(RunError, match=message):
        run(module, *map(numbers, sizes))


def test_pack_and_unpack():
    plain, layout = numbers((5, 6)), "outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]"
    module = pyopt.parse(f"""func.func @f(%a: tensor<5x6xi32>, %pad: i32) -> tensor<2x3x3x2xi32> {{
      %empty = tensor.empty() : tensor<2x3x3x2xi32>
      %r = linalg.pack %a padding_value(%pad : i32) {layout} into %empty : tensor<5x6xi32> -> tensor<2x3x3x2xi32>
      return %r : tensor<2x3x3x2xi32>
    }}""")
    (packed,) = run(module, plain, 99)
    for column, row, across, down in np.ndindex(packed.shape):
        i, j = 2 * row + down, 3 * column + across
        assert packed[column, row, across, down] == (plain[i, j] if i < 5 else 99)
    assert np.array_equal(apply(f"linalg.unpack %0 {layout} into %1 : {{0}} -> {{1}}", packed, 0 * plain), plain)


def test_softmax():
    x = numbers((3, 4), dtype=np.float32) + 1000
    found = apply("linalg.softmax dimension(0) ins(%0 : {0}) outs(%1 : {1}) -> {1}", x, x, element="f32")
    np.testing.assert_allclose(found, np.exp(x - 1000) / np.exp(x - 1000).sum(0), rtol=1e-5)


@pytest.mark.parametrize("is_flat", [False, True])
@pytest.mark.parametrize(("m", "r"), [(2, 3), (4, 3), (2, 5)])
def test_winograd_steps_make_a_convolution(m, r, is_flat):
    def step(name, array, shape):
        text = f"linalg.winograd_{name}_transform fmr(F_{m}_{r}) ins(%0 : {{0}}) outs(%1 : {{1}}) -> {{1}}"
        return apply(text, array, np.zeros(shape), element="f64")

    side, (rows, height, tile) = m + r - 1, (1, 1, 1) if is_flat else (m, r, m + r - 1)
    image = numbers((2, 2 * rows + height - 1, 3 * m + r - 1, 3), 1, np.float64)
    kernel, shape = numbers((4, height, r, 3), 2, np.float64), (2, 2 * rows, 3 * m, 4)
    tiles, weights = step("input", image, (tile, side, 2, 3, 2, 3)), step("filter", kernel, (tile, side, 3, 4))
    found = step("output", np.einsum("xyhwnc,xycf->xyhwnf", tiles, weights), shape)
    text = "linalg.conv_2d_nhwc_fhwc ins(%0, %1 : {0}, {1}) outs(%2 : {2}) -> {2}"
    np.testing.assert_allclose(found, apply(text, image, kernel, np.zeros(shape), element="f64"), atol=1e-9)
