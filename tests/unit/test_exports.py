"""Models in the forms that the frameworks export get down to LLVM, or the message says what to do."""

import numpy as np
import pytest
from command import EXAMPLES, in_process

import pyopt

VARIABLE = "tensor<!tf_type.resource<tensor<2xf32>>>"
SAVED_MODEL = f"""
"tf_saved_model.global_tensor"() {{is_mutable, sym_name = "w", type = tensor<2xf32>,
  value = dense<[1.0, 2.0]> : tensor<2xf32>, tf_saved_model.exported_names = ["w"]}} : () -> ()
"tf_saved_model.session_initializer"() {{initializers = [@NoOp]}} : () -> ()
func.func @NoOp() {{ return }}
func.func @step(%x: tensor<?xf32>, %w: {VARIABLE} {{tf_saved_model.bound_input = @w}}) -> tensor<2xf32> {{
  %old = "tf.ReadVariableOp"(%w) : ({VARIABLE}) -> tensor<2xf32>
  "tf.AssignAddVariableOp"(%w, %x) : ({VARIABLE}, tensor<?xf32>) -> ()
  %new = "tf.ReadVariableOp"(%w) : ({VARIABLE}) -> tensor<2xf32>
  %0 = "tf.Mul"(%old, %new) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}}"""


@pytest.fixture
def command(tmp_path, capfd):
    def run(text, *flags):
        (path := tmp_path / "model.mlir").write_text(text)
        return in_process(capfd, path, *flags)

    return run


def lowered(text, pipeline="lower-to-loops"):
    pyopt.parse_pipeline(f"builtin.module({pipeline})").run(module := pyopt.parse(text))
    return module


def test_a_saved_model_keeps_its_variables_between_calls(command):
    flags = ["--tf-refine-arguments=types=tensor<2xf32>", "--lower-to-llvm", "--check-passes", "--check-runs=1"]
    done = command(SAVED_MODEL, *flags, "--run", "--input=[2, 3]")
    assert done.stdout == "dense<[3.000000e+00, 1.000000e+01]> : tensor<2xf32>\n"
    assert "2 of 2 functions ran and kept their results" in done.stderr


def test_an_open_shape_gives_the_flag_that_closes_it(command):
    message = command(SAVED_MODEL, "--lower-to-llvm").stderr
    assert "argument 0 of @step is 'tensor<?xf32>', and StableHLO needs its shape" in message
    assert "--tf-refine-arguments='types=tensor<?xf32>'" in message and "warning" not in message


def test_the_initializer_of_a_saved_model_runs_first():
    handle = f'%v = "tf.VarHandleOp"() {{container = "", shared_name = "v"}} : () -> {VARIABLE}'
    text = f"""
    "tf_saved_model.session_initializer"() {{initializers = [@init]}} : () -> ()
    func.func @init() {{
      {handle}
      %0 = arith.constant dense<7.0> : tensor<2xf32>
      "tf.AssignVariableOp"(%v, %0) : ({VARIABLE}, tensor<2xf32>) -> ()
      return
    }}
    func.func @serve() -> tensor<2xf32> {{
      {handle}
      %0 = "tf.ReadVariableOp"(%v) : ({VARIABLE}) -> tensor<2xf32>
      return %0 : tensor<2xf32>
    }}"""
    assert pyopt.run(pyopt.parse(text))[0].tolist() == [7, 7]
    with pytest.raises(pyopt.PyoptError, match="lift_variables=True"):
        lowered(text)


def crop(scale, length):
    """As Keras's `RandomCrop` takes a window from 8 elements."""

    def constant(number, type_):
        return f'"tf.Const"() {{value = dense<{number}> : tensor<{type_}>}} : () -> tensor<{type_}>'

    return f"""func.func @main(%x: tensor<8xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {{
      %none = {constant("", "0xi32")}
      %scale = {constant(scale, "f32")}
      %length = {constant(length, "i32")}
      %step = {constant(1, "1xi32")}
      %u = "tf.StatelessRandomUniform"(%none, %seed) : (tensor<0xi32>, tensor<2xi32>) -> tensor<f32>
      %place = "tf.Mul"(%u, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %t = "tf.Cast"(%place) : (tensor<f32>) -> tensor<i32>
      %after = "tf.AddV2"(%t, %length) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %begin = "tf.Pack"(%t) : (tensor<i32>) -> tensor<1xi32>
      %end = "tf.Pack"(%after) : (tensor<i32>) -> tensor<1xi32>
      %0 = "tf.StridedSlice"(%x, %begin, %end, %step)
        : (tensor<8xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
      return %0 : tensor<?xf32>
    }}"""


def test_a_random_crop_that_always_fits_is_lowered():
    modules, x = (pyopt.parse(crop(5.0, 4)), lowered(crop(5.0, 4), "tf-to-stablehlo")), np.arange(8, dtype="f")
    found = [[pyopt.run(module, x, [seed, 0])[0].tolist() for seed in range(20)] for module in modules]
    assert found[0] == found[1] and {window[0] for window in found[1]} == {0, 1, 2, 3, 4}


@pytest.mark.parametrize(("scale", "length"), [(5.5, 4), (5.0, 5), (-2.0, 4)])
def test_a_crop_that_may_be_cut_short_keeps_its_open_size(scale, length):
    assert "-> tensor<?xf32> {" in str(lowered(crop(scale, length), "tf-shape-inference"))


@pytest.mark.parametrize("pipeline", ["cse", "tf-to-stablehlo", "lower-to-loops"])
def test_random_ops_with_state_draw_anew_from_their_distributions(pipeline):
    text = """func.func @main() -> (tensor<400xf32>, tensor<400xf32>, tensor<400xf32>, tensor<400xi32>) {
      %n = "tf.Const"() {value = dense<400> : tensor<1xi32>} : () -> tensor<1xi32>
      %low = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
      %high = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
      %0 = "tf.RandomUniform"(%n) : (tensor<1xi32>) -> tensor<400xf32>
      %1 = "tf.RandomUniform"(%n) : (tensor<1xi32>) -> tensor<400xf32>
      %2 = "tf.RandomStandardNormal"(%n) : (tensor<1xi32>) -> tensor<400xf32>
      %3 = "tf.RandomUniformInt"(%n, %low, %high) : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<400xi32>
      return %0, %1, %2, %3 : tensor<400xf32>, tensor<400xf32>, tensor<400xf32>, tensor<400xi32>
    }"""
    first, second, normal, whole = pyopt.run(lowered(text, pipeline))
    assert 0 <= first.min() < 0.05 and 0.95 < first.max() < 1 and (first != second).all()
    assert abs(normal.mean()) < 0.2 and abs(normal.std() - 1) < 0.2 and set(whole.tolist()) == {-1, 0, 1}


@pytest.mark.parametrize("pipeline", ["cse", "lower-to-loops"])
def test_classes_are_drawn_by_their_softmax(pipeline):
    text = """func.func @main(%logits: tensor<1x3xf32>) -> tensor<1x400xi64> {
      %n = "tf.Const"() {value = dense<400> : tensor<i32>} : () -> tensor<i32>
      %0 = "tf.Multinomial"(%logits, %n) : (tensor<1x3xf32>, tensor<i32>) -> tensor<1x400xi64>
      return %0 : tensor<1x400xi64>
    }"""
    (drawn,) = pyopt.run(lowered(text, pipeline), [[0, -np.inf, np.log(3)]])
    assert set(drawn[0].tolist()) == {0, 2} and 70 < (drawn == 0).sum() < 130


def test_a_global_tensor_lasts_between_native_calls(command):
    pytest.importorskip("llvmlite")
    text = """ml_program.global private mutable @seed(dense<5> : tensor<i64>) : tensor<i64>
    func.func private @double() -> tensor<i64> {
      %0 = ml_program.global_load @seed : tensor<i64>
      %1 = arith.addi %0, %0 : tensor<i64>
      ml_program.global_store @seed = %1 : tensor<i64>
      return %0 : tensor<i64>
    }
    func.func @main() -> (tensor<i64>, tensor<i64>) {
      %0 = call @double() : () -> tensor<i64>
      %1 = call @double() : () -> tensor<i64>
      return %0, %1 : tensor<i64>, tensor<i64>
    }"""
    assert [x.item() for x in pyopt.run(pyopt.parse(text), engine="native")] == [5, 10]
    flags = "--convert-mlprogram-to-memref", "--check-passes", "--check-runs=1", "--engine=native"
    assert "2 of 2 functions ran and kept" in command(text.replace("private mutable", "public mutable"), *flags).stderr


def test_a_lowered_function_is_run_with_the_arguments_that_it_had(command, tmp_path):
    text = """func.func @main(%key: tensor<2xui32>) -> (tensor<2xui32>, tensor<2xf32>) {
      %0 = mhlo.copy %key : tensor<2xui32>
      %1 = stablehlo.convert %0 : (tensor<2xui32>) -> tensor<2xf32>
      return %0, %1 : tensor<2xui32>, tensor<2xf32>
    }"""
    np.save(path := tmp_path / "key.npy", np.array([1, 2**31], np.uint32))
    done = command(text, "--lower-to-llvm", "--run", f"--input=@{path}")
    assert done.stdout.splitlines()[1] == "dense<[1.000000e+00, 2.14748365E+9]> : tensor<2xf32>"
    assert "a pointer cannot be given" in command(command(text, "--lower-to-llvm").stdout, "--run", "--input=1").stderr


def test_what_is_not_lowered_names_the_step_before(command):
    assert (
        "output_type='linalg-on-tensors'"
        in command((EXAMPLES / "torch_layer.mlir").read_text(), "--lower-to-llvm").stderr
    )
    graph = 'func.func @main() {\n%0 = "tf.Placeholder"() : () -> tensor<f32>\nreturn\n}'
    assert "`prune` that" in command(graph, "--lower-to-llvm").stderr


def region(element, op, result=None, count=1):
    others = "".join([f", %p{n}: i32" for n in range(2 * count - 2)])
    return f"""{{ ^bb0(%l: {element}, %r: {element}{others}):
      %y = {op} %l, %r : {element}
      tm_tensor.yield %y : {result or element}
    }}"""


ATTENTION = ["2x3x4xf32", "2x5x4xf32", "2x5x2xf32"]
TM_TENSOR = [
    *[
        (f"scan dimension({axis}) inclusive({flag})", [shape], [shape, rest], region("f32", "arith.subf"))
        for axis, shape, rest in [(0, "3x2xf32", "2xf32"), (1, "2x1xf32", "2xf32"), (0, "?xf32", "f32")]
        for flag in ("true", "false")
    ],
    ("sort dimension(1)", [], ["2x5xf32", "2x5xi32"], region("f32", "arith.cmpf oge,", "i1", 2)),
    ("sort dimension(0)", [], ["?xi32"], region("i32", "arith.cmpi slt,", "i1")),
    ("topk dimension(1)", ["2x5xf32"], ["2x3xf32", "2x3xi32"], region("f32", "arith.cmpf ogt,", "i1")),
    ("topk dimension(0)", ["5xf32", "5xi32"], ["2xf32", "2xi32"], region("f32", "arith.cmpf olt,", "i1")),
    *[
        (
            f"scatter {{dimension_map = array<i64: {axes}>}} unique_indices(false)",
            ins,
            ["3x4xf32"],
            region("f32", "arith.subf"),
        )
        for axes, ins in [
            ("1, 0", ["6xf32", "6x2xi32"]),
            ("0", ["6x1x4xf32", "6x1xi32"]),
            ("0", ["6x3xf32", "6x1xi32"]),
        ]
    ],
    *[("attention", ATTENTION + mask, ["2x3x2xf32"], "") for mask in ([], ["2x3x5xi1"], ["2x3x5xf32"])],
    ("attention {scale = 0.25 : f64}", ["3x?xf32", "5x?xf32", "5x2xf32"], ["3x2xf32"], ""),
]


@pytest.mark.parametrize(("head", "inputs", "outputs", "body"), TM_TENSOR, ids=[case[0] for case in TM_TENSOR])
def test_an_op_of_tm_tensor_keeps_its_meaning_as_loops(head, inputs, outputs, body):
    def group(word, shapes, start):
        names = ", ".join([f"%a{start + n}" for n in range(len(shapes))])
        return f"{word}({names} : {', '.join([f'tensor<{shape}>' for shape in shapes])})" if shapes else ""

    def numbers(shape):
        *sizes, element = shape.replace("?", "4").split("x")
        found = rng.integers(3, size=list(map(int, sizes))).astype({"f32": "f", "i32": "i", "i1": "?"}[element])
        if element == "i1":
            found[0, 0] = False  # A query that sees no key.
        return found

    rng, results = np.random.default_rng(0), ", ".join([f"tensor<{shape}>" for shape in outputs])
    parameters = ", ".join([f"%a{n}: tensor<{shape}>" for n, shape in enumerate(inputs + outputs)])
    names = ", ".join([f"%r{n}" for n in range(len(outputs))])
    text = f"""func.func @main({parameters}) -> ({results}) {{
      {names} = tm_tensor.{head} {group("ins", inputs, 0)} {group("outs", outputs, len(inputs))} {body} -> {results}
      return {names} : {results}
    }}"""
    arguments = list(map(numbers, inputs + outputs))
    for found, wanted in zip(
        pyopt.run(lowered(text), *arguments), pyopt.run(pyopt.parse(text), *arguments), strict=True
    ):
        np.testing.assert_allclose(found, wanted, 1e-5)
