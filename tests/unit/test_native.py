"""The native engine gives what the interpreter does, and a program that goes wrong there is an error."""

import os

import ml_dtypes
import numpy as np
import pytest

import pyopt
from pyopt.running.errors import Failed, LimitReached, Undefined, Unsupported
from pyopt.workbench.checking.comparer import Comparer
from pyopt.workbench.checking.versions import Version
from pyopt.workbench.native import images, process, worker

pytest.importorskip("llvmlite")


def native(text, *arguments, **options):
    return pyopt.run(pyopt.parse(text), *arguments, engine="native", **options)


def assert_identical(got, wanted):
    assert type(got) is type(wanted)
    if isinstance(wanted, list | tuple):
        for pair in zip(got, wanted, strict=True):
            assert_identical(*pair)
    else:
        assert (np.shape(got), np.asarray(got).dtype) == (np.shape(wanted), np.asarray(wanted).dtype)
        assert np.asarray(got).tobytes() == np.asarray(wanted).tobytes()


def agree(text, *arguments):
    """Also on what they leave in the buffers that they are given."""
    ours, theirs = [[np.copy(a) if isinstance(a, np.ndarray) else a for a in arguments] for _ in range(2)]
    assert_identical([native(text, *ours), ours], [pyopt.run(pyopt.parse(text), *theirs), theirs])


def failure(text, *arguments, **options):
    with pytest.raises(pyopt.RunError) as caught:
        native(text, *arguments, **options)
    return caught.value


def test_scalars():
    types = "i1, i5, index, i128, f16, bf16, f64, complex<f32>, vector<2x3xi16>"
    text = f"""func.func @main(%a: i1, %b: i5, %c: index, %d: i128, %e: f16, %f: bf16, %g: f64, %h: complex<f32>,
                               %v: vector<2x3xi16>) -> ({types}, bf16) {{
      %B = arith.muli %b, %b : i5
      %D = arith.divsi %d, %d : i128
      %E = arith.mulf %e, %e : f16
      %F = arith.mulf %f, %f : bf16
      %H = complex.mul %h, %h : complex<f32>
      %V = arith.addi %v, %v : vector<2x3xi16>
      %T = arith.truncf %g : f64 to bf16
      return %a, %B, %c, %D, %E, %F, %g, %H, %V, %T : {types}, bf16
    }}"""
    agree(text, True, -5, -(2**40), 2**100, 0.1, 1e-20, 1 + 2**-8 + 2**-40, 1 + 2j, [[1, 2, 3], [4, 5, -6]])


@pytest.mark.parametrize(
    ("element", "dtype"),
    [("ui8", np.uint8), ("i1", bool), ("i4", ml_dtypes.int4), ("bf16", ml_dtypes.bfloat16), ("complex<f64>", complex)],
)
def test_tensors_of_any_size(element, dtype):
    type_ = f"tensor<?x2x{element}>"
    text = f"""func.func @main(%x: {type_}) -> ({type_}, {type_}) {{
      %y = stablehlo.multiply %x, %x : {type_}
      return %y, %x : {type_}, {type_}
    }}"""
    agree(text, np.array([[0, 3], [-7, 200], [1, 5]]).astype(dtype))
    agree(text, np.zeros((0, 2), dtype))


def test_tuples_and_tokens():
    pair = "tuple<tensor<ui32>, tensor<2xf32>>"
    text = f"""func.func @main(%t: !stablehlo.token, %p: {pair}) -> ({pair}, !stablehlo.token) {{
      %u = stablehlo.after_all %t : !stablehlo.token
      return %p, %u : {pair}, !stablehlo.token
    }}"""
    agree(text, "token", (2**32 - 1, [1, 2]))


def test_buffers_are_written_and_may_be_returned():
    view = "memref<2x?xf32, strided<[?, 2], offset: 3>>"
    text = f"""memref.global constant @table : memref<2xi8> = dense<[4, 5]>
    func.func @main(%m: {view}, %x: f32) -> ({view}, memref<*xf32>, memref<2xi8>) {{
      %c1 = arith.constant 1 : index
      memref.store %x, %m[%c1, %c1] : {view}
      %any = memref.cast %m : {view} to memref<*xf32>
      %table = memref.get_global @table : memref<2xi8>
      return %m, %any, %table : {view}, memref<*xf32>, memref<2xi8>
    }}"""
    agree(text, np.arange(6, dtype=np.float32).reshape(2, 3), -1.5)


def test_weights_are_no_text(monkeypatch):
    texts, write = [], images.to_llvm_ir
    monkeypatch.setattr(images, "to_llvm_ir", lambda module: texts.append(write(module)) or texts[-1])
    weights = np.arange(50_000, dtype=np.float32)
    type_ = "tensor<50000xf32>"
    text = f"""func.func @main() -> {type_} {{
      %w = stablehlo.constant dense<"0x{weights.tobytes().hex()}"> : {type_}
      return %w : {type_}
    }}"""
    assert_identical(native(text), [weights])
    assert len(texts[0]) < 10_000


def test_variables():
    handle = "tensor<!tf_type.resource<tensor<*xf32>>>"
    named = "tensor<!tf_type.resource<tensor<2xf32>>>"
    bound = "{tf_saved_model.bound_input = @w}"
    text = f"""module attributes {{tf_saved_model.semantics}} {{
      "tf_saved_model.global_tensor"() <{{is_mutable, sym_name = "w", type = tensor<2xf32>,
                                          value = dense<[10.0, 20.0]> : tensor<2xf32>}}> : () -> ()
      func.func @main(%x: tensor<*xf32> {{tf_saved_model.index_path = [0]}},
                      %v: {handle} {{tf_saved_model.index_path = [1]}}, %w: {named} {bound})
          -> (tensor<*xf32> {{tf_saved_model.index_path = []}}) attributes {{tf_saved_model.exported_names = ["f"]}} {{
        %n = "tf.VarHandleOp"() <{{container = "", shared_name = "n"}}> : () -> {named}
        %start = "tf.ReadVariableOp"(%w) : ({named}) -> tensor<2xf32>
        "tf.AssignVariableOp"(%n, %start) : ({named}, tensor<2xf32>) -> ()
        "tf.AssignAddVariableOp"(%v, %x) : ({handle}, tensor<*xf32>) -> ()
        %a = "tf.ReadVariableOp"(%v) : ({handle}) -> tensor<*xf32>
        %b = "tf.ReadVariableOp"(%n) : ({named}) -> tensor<2xf32>
        %y = "tf.Mul"(%a, %b) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
        return %y : tensor<*xf32>
      }}
    }}"""
    agree(text, np.float32([1, 2]), np.float32([3, 4]))


def test_printing(capsys):
    text = """llvm.mlir.global private constant @form("%s %d %.1f\\n\\00")
    llvm.func @printf(!llvm.ptr, ...) -> i32
    func.func private @printMemrefF32(memref<*xf32>)
    func.func private @stdSortF32(i64, memref<?xf32>) attributes {llvm.emit_c_interface}
    func.func @main(%given: memref<3xf32>, %n: i32, %x: f64) {
      %own = memref.alloca() : memref<3xf32>
      memref.copy %given, %own : memref<3xf32> to memref<3xf32>
      %c3 = arith.constant 3 : i64
      %list = memref.cast %own : memref<3xf32> to memref<?xf32>
      call @stdSortF32(%c3, %list) : (i64, memref<?xf32>) -> ()
      %any = memref.cast %own : memref<3xf32> to memref<*xf32>
      call @printMemrefF32(%any) : (memref<*xf32>) -> ()
      vector.print %n : i32
      %form = llvm.mlir.addressof @form : !llvm.ptr
      llvm.call @printf(%form, %form, %n, %x) vararg(!llvm.func<i32 (ptr, ...)>)
        : (!llvm.ptr, !llvm.ptr, i32, f64) -> i32
      return
    }"""
    native(text, [3, 1, 2], -7, 0.25)
    assert capsys.readouterr().out.endswith("strides = [1] data = \n[1,  2,  3]\n-7\n%s %d %.1f\n -7 0.2\n")


def test_a_librarys_object_lives_in_pyopt():
    agree(
        """func.func private @rtsrand(index) -> !llvm.ptr
    func.func private @rtrand(!llvm.ptr, index) -> index
    func.func private @rtdrand(!llvm.ptr)
    func.func @main(%n: index) -> index {
      %generator = call @rtsrand(%n) : (index) -> !llvm.ptr
      %number = call @rtrand(%generator, %n) : (!llvm.ptr, index) -> index
      call @rtdrand(%generator) : (!llvm.ptr) -> ()
      return %number : index
    }""",
        1000,
    )


def test_a_function_may_have_the_name_of_a_librarys():
    agree(
        """func.func @exp(%x: f64) -> f64 {
          %y = math.exp %x : f64
          return %y : f64
        }""",
        0.0,
    )


def test_only_the_functions_that_pyopt_knows_are_reached():
    error = failure("""func.func private @getpid() -> i32
    func.func @main() -> i32 {
      %id = call @getpid() : () -> i32
      return %id : i32
    }""")
    assert (error.cause, error.location.line) == (Unsupported, 3)
    assert "@getpid has no body" in error.message


def test_an_assertion_is_an_error_at_it(capsys):
    error = failure('func.func @main(%ok: i1) {\n cf.assert %ok, "too late"\n return\n}', False)
    assert (error.message, error.cause, error.location.line) == ("'cf.assert' op failed: too late", Failed, 2)
    assert not capsys.readouterr().out


def test_a_crash_names_the_function_and_harms_no_later_run():
    text = """func.func @peek(%m: memref<1xi8>, %i: index) -> i8 {
      %x = memref.load %m[%i] : memref<1xi8>
      return %x : i8
    }"""
    error = failure(text, [7], 2**62)
    assert error.message.startswith("@peek crashed with SIG") and error.cause is Undefined
    assert native(text, [7], 0) == [7]


SPIN = "func.func @spin() {\n cf.br ^a\n^a:\n cf.br ^a\n}"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs poll")
def test_a_run_ends_when_pyopt_is_gone(monkeypatch):
    def hang_up_after_a_call(stream, words, payload=b"", send=worker.send):
        send(stream, words, payload)
        if words[0] == "call":
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())

    monkeypatch.setattr(worker, "send", hang_up_after_a_call)
    assert f"exit code {worker.BROKEN}" in failure(SPIN, limits=pyopt.Limits(seconds=30)).message


def test_the_time_limit_names_the_function():
    error = failure(SPIN, limits=pyopt.Limits(seconds=0.05))
    assert error.message == "@spin does not end within 0.05 s; --run-max-seconds raises the limit"


HEAP = """func.func @main(%n: index) {{
  %m = memref.alloc(%n) : memref<?xf64>
  {}
  return
}}"""
FREE = "memref.dealloc %m : memref<?xf64>\n"


@pytest.mark.parametrize(
    ("frees", "size", "cause", "line"), [(0, 1, LimitReached, 2), (2, 1, Undefined, 4), (1, 2**40, LimitReached, 2)]
)
def test_the_heap_is_watched(frees, size, cause, line):
    error = failure(HEAP.format(FREE * frees), size, limits=pyopt.Limits(leaks=0))
    assert (error.cause, error.location.line) == (cause, line)


def test_what_cannot_be_lowered_is_an_error_at_it():
    error = failure('func.func @main() {\n "acme.op"() : () -> ()\n return\n}')
    assert error.message.startswith("@main cannot be compiled: 'acme.op'") and error.location.line == 2


def test_without_llvmlite_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(process, "_processes", [])
    monkeypatch.setattr(process, "find_spec", lambda name: None)
    assert "pip install 'pyopt-mlir[native]'" in failure("func.func @main() {\n return\n}").message


COUNTER = """memref.global "private" @count : memref<i32> = dense<0>
func.func @next(%step: i32) -> i32 {
  %count = memref.get_global @count : memref<i32>
  %old = memref.load %count[] : memref<i32>
  %new = arith.addi %old, %step : i32
  memref.store %new, %count[] : memref<i32>
  return %old : i32
}"""
SHIFT = """func.func @next(%x: i8, %n: i8) -> i8 {
  %y = arith.shli %x, %n : i8
  return %y : i8
}"""
GUARDED = "%c7 = arith.constant 7 : i8\n %m = arith.minui %n, %c7 : i8\n %y = arith.shli %x, %m"


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        (COUNTER, COUNTER.replace("%old, %step", "%step, %old"), False),
        (COUNTER, COUNTER.replace("store %new", "store %old"), True),
        (SHIFT, SHIFT.replace("%y = arith.shli %x, %n", GUARDED), False),
    ],
    ids=["same", "state", "poison"],
)
def test_comparing(old, new, differs):
    versions = [Version.of(pyopt.parse(text)) for text in (old, new)]
    assert bool(Comparer(runs=6, engine="native").compare(*versions, ("next",))) == differs


@pytest.mark.parametrize("size", [4, 100])
def test_each_trial_makes_up_the_weights_that_the_interpreter_does(size):
    text = f"""func.func @f(%x: i8) -> tensor<{size}xf32> {{
      %w = arith.constant dense_resource<__elided__> : tensor<{size}xf32>
      return %w : tensor<{size}xf32> }}"""

    def weights(engine):
        comparer = Comparer(runs=2, engine=engine)
        assert comparer.compare(Version.of(pyopt.parse(text)), Version.of(pyopt.parse(text)), ("f",)) is None
        return [outcome.seen["result 0"].array.tobytes() for outcome in comparer.kept["f",].values()]

    assert weights("native") == weights("interpreter")


def test_without_fork_each_run_has_a_process_of_its_own(tmp_path, monkeypatch):
    script = tmp_path / "forkless.py"
    script.write_text(f"import os, runpy\ndel os.fork\nrunpy.run_path({worker.__file__!r}, run_name='__main__')\n")
    monkeypatch.setattr(worker, "__file__", str(script))
    monkeypatch.setattr(process, "_processes", [])
    monkeypatch.delattr(os, "fork", raising=False)
    children = []
    for _ in range(2):
        assert native(COUNTER, 5) == [0]
        children.append(process.shared_process().child)
    assert failure(HEAP.format(FREE * 2), 1).cause is Undefined
    assert children[0] is not children[1] and None not in [child.poll() for child in children]
    assert not process._processes[0].is_open
