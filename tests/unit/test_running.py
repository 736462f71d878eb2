"""`--run` and `pyopt.run`: arguments, results, limits and faults."""

import subprocess
import sys
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from command import EXAMPLES, failure, in_process, output

import pyopt
from pyopt import Limits, RunError, parse, run
from pyopt.running.arrays import broadcast


def identity(type_):
    return f"func.func @main(%x: {type_}) -> {type_} {{\nreturn %x : {type_}\n}}"


@pytest.mark.parametrize("dtype", [np.float32, bool, np.complex64, ml_dtypes.bfloat16, object])
@pytest.mark.parametrize(
    ("source", "shape"), [((), ()), ((), (2, 3)), ((2, 1), (2, 3)), ((1, 1), (1, 0)), ((0,), (0,))]
)
def test_broadcast_gives_the_view_that_numpy_does(dtype, source, shape):
    array = np.arange(np.prod(source)).astype(dtype).reshape(source)
    ours, theirs = broadcast(array, shape), np.broadcast_to(array, shape)
    assert (ours.tolist(), ours.dtype, ours.strides) == (theirs.tolist(), theirs.dtype, theirs.strides)
    assert not ours.flags.writeable


def refusal(text, *arguments, **options):
    with pytest.raises(RunError) as caught:
        run(parse(text), *arguments, **options)
    return str(caught.value).removeprefix("<string>:")


def test_npy_files_go_in_and_out(tmp_path):
    arrays = {
        "tensor<2x?xi32>": np.asfortranarray(np.arange(6, dtype=">i4").reshape(2, 3)),
        "tensor<2xbf16>": np.array([1.5, -2], ml_dtypes.bfloat16),
        "memref<2xi1>": np.array([True, False]),
        "f64": np.array(0.1),
    }
    declared, names = ", ".join(f"%a{n}: {t}" for n, t in enumerate(arrays)), ", ".join(arrays)
    text = f"func.func @f({declared}) -> ({names}) {{\nreturn %a0, %a1, %a2, %a3 : {names}\n}}"
    for number, array in enumerate(arrays.values()):
        np.save(tmp_path / f"é {number}.npy", array)
    inputs = [f"--input=@{tmp_path}/é {n}.npy" for n in range(4)]
    outputs = [f"--output=@{tmp_path}/out{n}" for n in range(3)]
    assert output("--run", *inputs, *outputs, "--output=-", text=text) == "1.000000e-01 : f64\n"
    assert np.load(tmp_path / "out0").tolist() == [[0, 1, 2], [3, 4, 5]]
    assert np.load(tmp_path / "out1").view(ml_dtypes.bfloat16).tolist() == [1.5, -2]
    assert np.load(tmp_path / "out2").tolist() == [True, False]


def test_a_npy_file_is_never_unpickled(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    np.save(tmp_path / "x.npy", np.array([Touch()]), allow_pickle=True)
    assert "pickled" in failure("--run", f"--input=@{tmp_path}/x.npy", text=identity("tensor<1xf32>"))
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    ("resave", "cause"),
    [
        (lambda data: data.replace(b"\n", b"\r\n"), "bytes follow its array"),
        (lambda data: data * 2, "bytes follow its array"),
        (lambda data: b"PK\3\4" + data, "it is an archive"),
    ],
)
def test_a_npy_file_holds_one_array_and_nothing_else(resave, cause, tmp_path):
    np.save(path := tmp_path / "x.npy", np.ones(1, np.float32))
    path.write_bytes(resave(path.read_bytes()))
    assert cause in failure("--run", f"--input=@{path}", text=identity("tensor<1xf32>"))


def test_an_array_comes_from_an_archive(tmp_path, capfd):
    (model := tmp_path / "model.mlir").write_text(identity("tensor<i8>"))
    np.savez(tmp_path / "one.npz", np.int8(1))
    np.savez_compressed(tmp_path / "two.npz", x=np.int8(2), y=np.int8(3))
    one, named, unnamed = (
        in_process(capfd, model, "--run", f"--input=@{tmp_path}/{name}") for name in ("one.npz", "two.npz:y", "two.npz")
    )
    assert (one.stdout, named.stdout) == ("dense<1> : tensor<i8>\n", "dense<3> : tensor<i8>\n")
    assert "it holds x, y; name one of them" in unnamed.stderr


@pytest.mark.parametrize(
    "shown",
    [
        "<tf.Tensor: shape=(2,), dtype=int8, numpy=array([1, 2], dtype=int8)>",
        "tf.constant([1, 2])",
        "[np.int8(1), np.int8(2)]",
    ],
)
def test_an_array_as_a_prompt_shows_it(shown, tmp_path, capfd):
    (model := tmp_path / "model.mlir").write_text(identity("tensor<2xi8>"))
    assert in_process(capfd, model, "--run", f"--input={shown}").stdout == "dense<[1, 2]> : tensor<2xi8>\n"


def test_a_npy_file_named_without_its_sign():
    assert "--input=@x.npy" in failure("--run", "--input=x.npy", text=identity("tensor<1xf32>"))


def test_a_failed_run_leaves_the_output_files_alone(tmp_path):
    (tmp_path / "a.npy").write_text("old")
    text = "func.func @main(%x: i8) -> (i8, i8) {\nreturn %x, %x : i8, i8\n}"
    message = failure("--run", "--input=1", f"--output=@{tmp_path}/a.npy", f"--output=@{tmp_path}/no/b.npy", text=text)
    assert "cannot open output file" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "type_, given, complaint",
    [
        ("tensor<2xf32>", np.zeros(2), "got 'tensor<2xf64>'"),
        ("tensor<2x?xf32>", np.zeros((3, 1), np.float32), "got 'tensor<3x1xf32>'"),
        ("tensor<2xi8>", [1, 128], "out of its range"),
        ("tensor<2xi8>", [1, 2.5], "got [1, 2.5]"),
        ("tensor<2xi8>", [[1], [2, 3]], "got [[1], [2, 3]]"),
        ("tensor<1xi3>", np.int8([4]), "out of its range"),
        ("i32", np.array(["a"]), "an array of <U1"),
        ("f32", pyopt.parse_attribute("1 : i32"), "got 'i32'"),
        ("tuple<i1>", 1, "no tuple"),
    ],
)
def test_a_wrong_argument_is_named(type_, given, complaint):
    message = refusal(identity(type_), given)
    assert message.startswith(f"1:1: error: argument 0 of @main must be '{type_}'") and complaint in message


def test_python_numbers_and_lists_take_the_argument_s_type():
    [result] = run(parse(identity("tensor<?xf16>")), [1, 2.5])
    assert result.dtype == np.float16 and result.tolist() == [1, 2.5] and result.flags.writeable
    assert run(parse(identity("tensor<2xui8>")), 255)[0].tolist() == [255, 255]
    assert run(parse(identity("i128")), -(2**100)) == [-(2**100)]


def test_an_array_for_a_memref_is_written_to():
    text = """func.func @main(%m: memref<2xi32, strided<[3], offset: 1>>, %i: index, %v: i32) {
      memref.store %v, %m[%i] : memref<2xi32, strided<[3], offset: 1>>
      return }"""
    array = np.int32([1, 2])
    assert run(parse(text), array, 1, 7) == [] and array.tolist() == [1, 7]


def test_the_function_to_run():
    def module(*names):
        body = "() -> i8 {{\n%c = arith.constant {} : i8\nreturn %c : i8 }}"
        return "\n".join(f"func.func {name}{body.format(number)}" for number, name in enumerate(names))

    assert run(parse(module("@a", "@main"))) == [1]
    assert run(parse(module("private @a", "@b"))) == [1]
    assert run(parse(f"module @m {{ module @n {{ {module('@a', '@b')} }} }}"), function="@n::@b") == [1]
    assert "name one of @a, @b" in refusal(module("@a", "@b"))
    assert "did you mean 'first'" in refusal(module("@first"), function="frist")
    assert "no function to run" in refusal("func.func private @main()")


ENDLESS = """func.func @branches() { cf.br ^again
^again: cf.br ^again }
func.func @repeats(%yes: i1) { scf.while : () -> () { scf.condition(%yes) } do { scf.yield }
  return }
func.func @counts(%n: index) { %one = arith.constant 1 : index
  scf.for %i = %one to %n step %one { }
  return }
func.func @recurses() { call @recurses() : () -> ()
  return }
func.func @grows(%n: tensor<1xi64>) -> tensor<?xi8> {
  %x = stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi64>) -> tensor<?xi8>
  return %x : tensor<?xi8> }"""


@pytest.mark.parametrize(
    "function, arguments, limits, start",
    [
        ("branches", [], Limits(steps=1000), "2:9: error: 'cf.br' op does not end within 1000 steps"),
        ("repeats", [True], Limits(steps=1000), "3:32: error: 'scf.while' op does not end"),
        ("counts", [2**62], None, "6:3: error: 'scf.for' op does not end"),
        ("recurses", [], None, "8:25: error: 'func.call' op nests calls more than 1000 deep"),
        ("recurses", [], Limits(depth=10**9), "8:25: error: 'func.call' op needs more stack"),
        ("grows", [[2**50]], None, "11:8: error: 'stablehlo.dynamic_iota' op needs 1125899906842624 elements"),
        ("grows", [[-1]], None, "11:8: error: 'stablehlo.dynamic_iota' op has undefined behaviour"),
    ],
)
def test_limits_stop_a_run_at_the_op(function, arguments, limits, start):
    assert refusal(ENDLESS, *arguments, function=function, limits=limits).startswith(start)


def test_poison_is_an_error_only_where_a_result_depends_on_it():
    text = """func.func @main(%x: i8, %n: i8, %c: i1) -> i8 {
      %s = arith.shli %x, %n : i8
      %t = arith.addi %s, %x : i8
      %r = arith.select %c, %t, %x : i8
      return %r : i8 }"""
    assert run(parse(text), 3, 8, False) == [3] and run(parse(text), 3, 1, True) == [9]
    assert refusal(text, 3, 8, True).startswith("2:12: error: 'arith.shli' op gives poison")


def test_poison_spoils_only_its_own_element():
    text = """func.func @main(%x: tensor<2xi8>, %n: tensor<2xi8>, %i: index) -> i8 {
      %s = arith.shli %x, %n : tensor<2xi8>
      %r = tensor.extract %s[%i] : tensor<2xi8>
      return %r : i8 }"""
    assert run(parse(text), 3, [1, 8], 0) == [6]
    assert refusal(text, 3, [1, 8], 1).startswith("2:12: error: 'arith.shli' op gives poison")


def test_poison_may_be_stored_where_no_caller_sees_it():
    text = """func.func @main(%m: memref<i8>) { %p = ub.poison : i8
      %own = memref.alloca() : memref<i8>
      memref.store %p, %own[] : memref<i8>
      return }"""
    assert run(parse(text), 0) == [] and "gives poison" in refusal(text.replace("%own[]", "%m[]"), 0)


def test_a_quotient_by_zero_may_be_selected_away():
    text = """func.func @main(%x: tensor<2xi32>, %y: tensor<2xi32>, %keep: tensor<2xi1>) -> tensor<2xi32> {
      %q = stablehlo.divide %x, %y : tensor<2xi32>
      %r = stablehlo.select %keep, %q, %x : tensor<2xi1>, tensor<2xi32>
      return %r : tensor<2xi32> }"""
    assert run(parse(text), [7, -7], [0, 2], [False, True])[0].tolist() == [7, -3]
    assert "2:12: error: 'stablehlo.divide' op has undefined behaviour" in refusal(text, [7, -7], [0, 2], True)


def test_a_guarded_division_runs_in_a_region_on_whole_arrays():
    text = """func.func @main(%x: tensor<3xi32>) -> tensor<3xi32> {
      %zero = arith.constant 0 : i32
      %twelve = arith.constant 12 : i32
      %r = linalg.map ins(%x : tensor<3xi32>) outs(%x : tensor<3xi32>) (%a: i32, %b: i32) {
        %safe = arith.cmpi ne, %a, %zero : i32
        %v = scf.if %safe -> i32 { %q = arith.divsi %twelve, %a : i32
          scf.yield %q : i32 } else { scf.yield %a : i32 }
        linalg.yield %v : i32 }
      return %r : tensor<3xi32> }"""
    assert run(parse(text), [5, 0, -4])[0].tolist() == [2, 0, -3]


def test_a_value_is_freed_after_its_last_use():
    type_ = "tensor<250000xf32>"
    steps = "\n".join(f"%v{n + 1} = stablehlo.add %v{n}, %v0 : {type_}" for n in range(40))
    module = parse(f"func.func @main(%v0: {type_}) -> {type_} {{\n{steps}\nreturn %v40 : {type_}\n}}")
    ones = np.ones(250_000, np.float32)
    run(module, ones)
    tracemalloc.start()
    [result] = run(module, ones)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result == 41).all() and peak < 4 * ones.nbytes


def test_a_plugin_s_op_runs_and_folds():
    text = """func.func @main(%x: tensor<2xf32>) -> (tensor<2xf32>, f32) { %c = arith.constant 3.0 : f32
      %y = acme.softsign %x : tensor<2xf32>
      %z = acme.softsign %c : f32
      return %y, %z : tensor<2xf32>, f32 }"""
    flags = [f"--load-pass-plugin={EXAMPLES}/acme_running.py", "--canonicalize", "--mlir-print-ir-after-all"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pyopt", *flags, "--run", "--input=[1, -3]"],
        input=text,
        capture_output=True,
        text=True,
    )
    assert done.stdout == "dense<[5.000000e-01, -7.500000e-01]> : tensor<2xf32>\n7.500000e-01 : f32\n"
    assert "arith.constant 7.500000e-01 : f32" in done.stderr


def test_folding_scalars_and_splats_does_not_import_numpy():
    script = """import sys, pyopt.passes
module = pyopt.parse('''func.func @f() -> (i1, tensor<999x999xf32>) {
  %a = arith.constant 7 : i32
  %b = arith.sitofp %a : i32 to bf16
  %c = arith.cmpf olt, %b, %b : bf16
  %d = arith.constant dense<2.0> : tensor<999x999xf32>
  %e = arith.divf %d, %d : tensor<999x999xf32>
  return %c, %e : i1, tensor<999x999xf32> }''')
pyopt.passes.Canonicalize().run(module)
print([str(value.constant) for value in module.body.first.body.last.operands], 'numpy' in sys.modules)"""
    shown = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True).stdout
    assert shown == "['false', 'dense<1.000000e+00> : tensor<999x999xf32>'] False\n"


def test_a_run_on_numpy_s_own_types_does_not_import_ml_dtypes():
    script = f"""import sys, pyopt, pyopt.running.arrays as arrays
(sums,) = pyopt.run(pyopt.parse_file({str(EXAMPLES / "running.mlir")!r}), 1, 2)
print(sums, arrays.element_of(sums.dtype), 'ml_dtypes' in sys.modules)"""
    shown = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True).stdout
    assert shown == "[6. 6.] f32 False\n"


def test_a_long_result_must_go_to_a_file():
    text = """func.func @main() -> tensor<5000000xi8> { %x = stablehlo.iota dim = 0 : tensor<5000000xi8>
      return %x : tensor<5000000xi8> }"""
    assert "too long to print; save it with --output" in failure("--run", text=text)
