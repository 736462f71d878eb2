"""Two versions of a function, at the same level or at different ones: each kind of fault shows, and nothing else."""

from itertools import count

import pytest
from command import in_process

import pyopt
from pyopt.running.state import write
from pyopt.workbench.checking.comparer import Comparer
from pyopt.workbench.checking.repeating import run_options
from pyopt.workbench.checking.trials import NotChecked
from pyopt.workbench.checking.versions import Version

probe = pyopt.Dialect("probe")
SHOW = probe.define("show", "Prints a number.", operands={"x": pyopt.ANY_TYPE})
SHOW.evaluate(lambda x: write(f"x = {x}\n"))


class Meters(pyopt.DialectType, dialect=probe, mnemonic="meters"):
    def stands_for(self):
        return pyopt.FloatType("f32")


T = pyopt.SameType(pyopt.ANY_TYPE)
TWICE = probe.define("twice", "Doubles.", operands={"x": T}, results={"y": T}, traits=pyopt.Trait.PURE)
TWICE.evaluate(pyopt.elementwise(lambda x: x + x))


@pytest.fixture(autouse=True, scope="module")
def registered():
    pyopt.register_dialect(probe)


def found(old, new, runs=6):
    return Comparer(runs=runs).compare(Version.of(pyopt.parse(old)), Version.of(pyopt.parse(new)), ("f",))


def verdict(old, new, runs=6):
    try:
        finding = found(old, new, runs)
    except NotChecked as missed:
        return f"not checked: {missed.reason}"
    return finding.change if finding else "same"


def edited(text, old, new, runs=6):
    assert old in text
    return verdict(text, text.replace(old, new), runs)


# One value at several levels

ON_TENSORS = """func.func @f(%x: tensor<?xui8>) -> tensor<?xui8> { %y = stablehlo.add %x, %x : tensor<?xui8>
  return %y : tensor<?xui8> }"""
IN_PLACE = """func.func @f(%x: M) -> M { linalg.add ins(%x, %x : M, M) outs(%x : M)
  return %x : M }"""
ON_VIEWS = """util.func public @f(%v: !hal.buffer_view) -> !hal.buffer_view {
  %x = hal.tensor.import %v : !hal.buffer_view -> tensor<3xi8>
  %y = arith.addi %x, %x : tensor<3xi8>
  %w = hal.tensor.export %y : tensor<3xi8> -> !hal.buffer_view
  util.return %w : !hal.buffer_view }"""
LAYOUTS = ["", ", strided<[?], offset: ?>", ", strided<[2], offset: 3>", ", affine_map<(i) -> (2 * i + 1)>"]


@pytest.mark.parametrize("lowered", [ON_VIEWS, *[IN_PLACE.replace("M", f"memref<?xi8{part}>") for part in LAYOUTS]])
def test_tensors_buffers_and_views_of_either_sign_are_one_value(lowered):
    assert verdict(ON_TENSORS, lowered) == "same"
    assert verdict(ON_TENSORS.replace(".add", ".multiply"), lowered).startswith("element [")


def test_a_type_of_a_dialect_is_what_it_stands_for():
    own = """func.func @f(%x: !probe.meters) -> !probe.meters {
      %y = "probe.twice"(%x) : (!probe.meters) -> !probe.meters
      return %y : !probe.meters }"""
    plain = "func.func @f(%x: f32) -> f32 { %y = arith.addf %x, %x : f32\nreturn %y : f32 }"
    assert pyopt.run(pyopt.parse(own), 1.5) == [3]
    assert verdict(own, plain) == "same" and verdict(own, plain.replace("addf", "mulf")).startswith("result 0 was")
    assert verdict(own, plain.replace("f32", "f64")) == "not checked: the pass changed its type"


def test_a_caller_s_buffer_must_be_written_and_freed_as_before():
    text = IN_PLACE.replace("M", "memref<?xi8>")
    assert "of argument 0 was" in verdict(text, ON_TENSORS)
    keeps = "func.func @f(%x: memref<2xi8>) {\nreturn }"
    assert edited(keeps, "return", "memref.dealloc %x : memref<2xi8>\nreturn").startswith("whether argument 0 is freed")


def test_a_write_to_a_constant_buffer_is_a_fault():
    text = """memref.global "private" @g : memref<i8> = dense<1>
    func.func @f(%x: i8) { %g = memref.get_global @g : memref<i8>
      memref.store %x, %g[] : memref<i8>
      return }"""
    assert edited(text, '"private"', '"private" constant').endswith("it writes to a constant buffer")


def test_what_is_printed_is_compared(capsys):
    text = """func.func @f(%x: N) { %k = arith.constant K : N
      %y = arith.mulO %x, %k : N
      "probe.show"(%y) : (N) -> ()
      return }"""
    floats = text.replace("N", "f32").replace("O", "f").replace("K", "1.0")
    integers = text.replace("N", "i64").replace("O", "i").replace("K", "100000")
    assert edited(floats, "1.0", "0.99999") == "same"
    assert edited(floats, "1.0", "0.9").startswith("word 3 of what it prints was")
    assert edited(integers, "100000", "100001").startswith("word 3 of what it prints was")
    assert edited(integers, '"probe.show"(%y) : (i64) -> ()', "").endswith("was 'x', and is now missing")
    assert pyopt.run(pyopt.parse(integers), 2) == [] and capsys.readouterr().out == "x = 200000\n"


# What is unspecified

FILLED = """func.func @f(%a: tensor<3xE>) -> tensor<E> { %start = arith.constant START : E
  %empty = tensor.empty() : tensor<E>
  %filled = linalg.fill ins(%start : E) outs(%empty : tensor<E>) -> tensor<E>
  %r = linalg.reduce { OP } ins(%a : tensor<3xE>) outs(%filled : tensor<E>) dimensions = [0]
  return %r : tensor<E> }"""


@pytest.mark.parametrize(
    "op, start, element",
    [
        ("addf", "0.0", "f32"),
        ("maxnumf", "0xFF800000", "f32"),
        ("minnumf", "0x7F800000", "f32"),
        ("minsi", "127", "i8"),
        ("maxui", "0", "i8"),
        ("andi", "1", "i1"),
        ("ori", "0", "i1"),
    ],
)
def test_no_initial_value_can_be_dropped(op, start, element):
    text = FILLED.replace("START", start).replace("OP", f"arith.{op}").replace("E", element)
    assert edited(text, "outs(%filled", "outs(%empty", runs=None).startswith("result 0 was")
    assert verdict(text.replace("outs(%filled", "outs(%empty"), text) == "same"


def test_unspecified_contents_may_become_any_number():
    text = """func.func @f(%a: tensor<4xf32>) -> tensor<4xi1> { %e = tensor.empty() : tensor<4xf32>
      %r = arith.cmpf olt, %a, %e : tensor<4xf32>
      return %r : tensor<4xi1> }"""
    for number in ("0.0", "1.0e30", "-1.0e30"):
        assert edited(text, "tensor.empty()", f"arith.constant dense<{number}>") == "same"


def test_only_a_stable_sort_has_an_order_of_ties():
    text = """func.func @f(%k: tensor<9xi1>, %v: tensor<9xi32>) -> tensor<9xi32> {
      %r:2 = "stablehlo.sort"(%k, %v) <{dimension = 0 : i64, is_stable = true}> ({
        ^bb0(%a: tensor<i1>, %b: tensor<i1>, %c: tensor<i32>, %d: tensor<i32>):
          %less = stablehlo.compare LT, %a, %b : (tensor<i1>, tensor<i1>) -> tensor<i1>
          stablehlo.return %less : tensor<i1> }) : (tensor<9xi1>, tensor<9xi32>) -> (tensor<9xi1>, tensor<9xi32>)
      return %r#1 : tensor<9xi32> }"""
    assert edited(text, "true", "false").endswith("is now unspecified")
    assert verdict(text.replace("true", "false"), text) == "same"


def test_an_element_that_is_poison_may_be_selected_away():
    text = """func.func @f(%x: T, %n: T) -> T { %eight = arith.constant dense<8> : T
      %seven = arith.constant dense<7> : T
      %low = arith.andi %n, %seven : T
      %s = arith.shli %x, %low : T
      %fits = arith.cmpi ult, %n, %eight : T
      %r = arith.select %fits, %s, %x : tensor<40xi1>, T
      return %r : T }""".replace("T", "tensor<40xi8>")
    assert edited(text, "shli %x, %low", "shli %x, %n") == "same"
    assert "gives poison" in edited(text, "%low : tensor<40xi8>", "%low overflow<nsw> : tensor<40xi8>")


# State

STATE = """util.global private mutable @g = 5 : i32
util.func public @f(%x: i32) { util.global.store %x, @g : i32
  util.return }
util.func public @get() -> i32 { %v = util.global.load @g : i32
  util.return %v : i32 }"""
STORE = "util.global.store %x, @g : i32"


def test_a_write_that_another_function_reads_must_stay():
    assert edited(STATE, STORE, "").startswith("result 0 of @get in call")
    assert edited(STATE, STORE, f"{STORE}\n{STORE}") == "same"


def test_a_write_to_a_global_must_stay_only_if_it_can_be_seen():
    alone = STATE.partition("util.func public @get")[0]
    assert edited(alone, STORE, "") == "same"
    assert edited(alone.replace("private", "public"), STORE, "").endswith("and is now 5")


def test_a_pass_may_not_add_state():
    text = """memref.global "private" @g : memref<i32> = dense<1>
    func.func @f(%x: i32) -> i32 { %g = memref.get_global @g : memref<i32>
      %v = memref.load %g[] : memref<i32>
      return %v : i32 }"""
    assert "in call 2 was 1" in edited(text, "return", "memref.store %x, %g[] : memref<i32>\nreturn")


# Sizes

MATMUL = """func.func @f(%a: T, %b: T, %c: T) -> (T, index) { %axis = arith.constant 0 : index
  %r = linalg.matmul ins(%a, %b : T, T) outs(%c : T) -> T
  %n = tensor.dim %a, %axis : T
  return %r, %n : T, index }""".replace("T", "tensor<?x?xf32>")


def test_dynamic_sizes_differ_wherever_they_may():
    assert edited(MATMUL, "dim %a", "dim %c") == "same"
    assert edited(MATMUL, "dim %a", "dim %b").startswith("result 1 was")
    assert edited(MATMUL, "constant 0", "constant 1").startswith("result 1 was")


def test_the_flags_of_a_finding_repeat_it(tmp_path, capfd):
    old = MATMUL.replace("%c: tensor<?x?xf32>", "%c: tensor<?x?xf32>, %large: tensor<99xi8>")
    finding, sizes = found(old, new := old.replace("dim %a", "dim %b")), []
    for text in (old, new):
        (tmp_path / "f.mlir").write_text(text)
        flags = [f"--{name}={value}" for name, value in run_options(finding, Version.of(pyopt.parse(text)))]
        sizes.append(in_process(capfd, str(tmp_path / "f.mlir"), *flags).stdout.split()[-3])
    assert finding.change == "result 1 was {}, and is now {}".format(*sizes)


# Rounding

SUM = """func.func @f(%x: tensor<99xE>) -> (tensor<E>, tensor<99xE>) { %z = stablehlo.constant dense<0.0> : tensor<E>
  %n = stablehlo.negate %x : tensor<99xE>
  %both = stablehlo.concatenate %x, SECOND, dim = 0 : (tensor<99xE>, tensor<99xE>) -> tensor<198xE>
  %back = stablehlo.reverse %both, dims = [0] : tensor<198xE>
  %s = stablehlo.reduce(%both init: %z) applies stablehlo.add across dimensions = [0] : (tensor<198xE>, tensor<E>) -> tensor<E>
  return %s, %n : tensor<E>, tensor<99xE> }"""  # noqa: E501


@pytest.mark.parametrize("element", ["f32", "f16", "bf16"])
@pytest.mark.parametrize("second", ["%x", "%n"])
def test_a_sum_may_change_its_order_even_if_it_cancels_or_overflows(element, second):
    text = SUM.replace("SECOND", second).replace("E", element)
    assert edited(text, "reduce(%both", "reduce(%back", runs=18) == "same"
    assert edited(text, "dense<0.0>", "dense<9.0>").startswith("result 0 was")


@pytest.mark.parametrize("scale", ["1.0e-20", "1.0e20"])
def test_the_tolerance_follows_the_size_of_a_result(scale):
    text = f"""func.func @f(%x: f32) -> f32 {{ %k = arith.constant {scale} : f32
      %t = math.tanh %x : f32
      %y = arith.mulf %t, %k : f32
      return %y : f32 }}"""
    assert edited(text, "1.0e", "1.00001e") == "same" and edited(text, "1.0e", "1.01e").startswith("result 0 was")


def test_random_numbers_that_differ_show_nothing():
    text = """func.func @f(%a: tensor<f32>) -> tensor<2xf32> { %n = stablehlo.constant dense<2> : tensor<1xi64>
      %s = stablehlo.abs %a : tensor<f32>
      %x = stablehlo.rng %a, %s, %n, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
      %y = stablehlo.reverse %x, dims = [0] : tensor<2xf32>
      return %x : tensor<2xf32> }"""
    assert verdict(text, text) == "same"
    assert edited(text, "return %x", "return %y").endswith("as they may: it draws random numbers")


# Vectors

ON_VECTORS = """func.func @f(%rows: memref<2xvector<2xf32>>, %v: vector<2xf32>, %k: vector<2xi1>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %v, %rows[%c1] : memref<2xvector<2xf32>>
  %r = vector.mask %k { vector.reduction <add>, %v : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %r : f32 }"""


def test_vectors_are_arguments_and_elements():
    assert verdict(ON_VECTORS, ON_VECTORS) == "same"
    assert edited(ON_VECTORS, "%rows[%c1]", "%rows[%c0]").startswith("element [0, 0] of argument 0")
    assert edited(ON_VECTORS, "<add>", "<mul>").startswith("result 0")


def test_only_an_unspecified_result_may_become_poison():
    poison = "func.func @f(%v: vector<2xf32>) -> f32 { %r = ub.poison : f32 return %r : f32 }"
    lane = "%p = ub.poison : vector<2xf32> %r = vector.extract %p[0] : f32 from vector<2xf32>"
    unspecified = poison.replace("%r = ub.poison : f32", lane)
    assert verdict(unspecified, poison).startswith("not checked")
    assert "gives poison" in verdict(unspecified.replace("%p[0]", "%v[0]"), poison)


def test_large_printed_numbers_do_not_hide_a_small_one():
    text = """func.func @f() { %many = arith.constant 1000000 : i32
      %share = arith.constant 0.5 : f32
      "probe.show"(%many) : (i32) -> ()
      "probe.show"(%share) : (f32) -> ()
      return }"""
    assert edited(text, "0.5", "0.75") == "word 6 of what it prints was '0.5', and is now '0.75'"


# Results that are no numbers

OBJECTS = """func.func @f() -> (!torch.list<int>, !torch.str, !torch.optional<int>) { %a = torch.constant.int 2
  %s = torch.constant.str "a"
  %b = torch.constant.int 9
  %l = torch.prim.ListConstruct %a : (!torch.int) -> !torch.list<int>
  %o = torch.derefine %b : !torch.int to !torch.optional<int>
  return %l, %s, %o : !torch.list<int>, !torch.str, !torch.optional<int> }"""


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("int 2", "int  2", "same"),
        ("int 2", "int 3", "result 0.0 was 2, and is now 3"),
        ("%a : (!torch.int)", ": ()", "result 0 was 'a list of 1', and is now 'a list of 0'"),
        ('"a"', '"b"', "result 1 was 'a', and is now 'b'"),
        ("int 9", "int 3", "result 2 was 9, and is now 3"),
    ],
)
def test_lists_strings_and_optionals_are_compared(old, new, change):
    assert edited(OBJECTS, old, new) == change


def test_a_result_that_cannot_be_compared_is_not_taken_to_be_the_same():
    text = """llvm.func @malloc(i64) -> !llvm.ptr
    func.func @f() -> (!llvm.ptr, i64) { %n = arith.constant 8 : i64
      %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
      llvm.store %n, %p : i64, !llvm.ptr
      return %p, %n : !llvm.ptr, i64 }"""
    assert edited(text, "llvm.store", "//") == "not checked: pyopt cannot look into result 0"
    assert edited(text, "constant 8", "constant 9") == "result 1 was 8, and is now 9"


def test_a_variable_with_a_name_outlasts_the_call():
    text = """func.func @f(%x: tensor<f32>, %y: tensor<f32>) {
      %h = "tf.VarHandleOp"() {container = "c", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
      "tf.AssignVariableOp"(%h, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      return }"""
    assert edited(text, '"tf.Assign', "//") == "a variable that it assigns was 'c/v', and is now missing"
    assert edited(text, "(%h, %x)", "(%h, %y)").startswith("the variable 'c/v' was ")


# What the runs of one comparison share


def test_each_run_makes_up_its_own_weights():
    weights = "arith.constant dense_resource<__elided__> : tensor<4xf32>"
    head, tail = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {", "return %y : tensor<4xf32> }"
    version = Version.of(pyopt.parse(f"{head} %y = {weights}\n{tail}"))
    comparer = Comparer(runs=3)
    assert comparer.compare(version, Version.of(version.index.root.clone()), ("f",)) is None
    results = [outcome.seen["result 0"].array.tobytes() for outcome in comparer.kept["f",].values()]
    assert len(set(results)) == 3


def test_a_staged_meaning_starts_afresh_in_each_run():
    counter = probe.define("count", "Counts its runs.", results={"n": pyopt.AN_INDEX})
    counter.evaluate(pyopt.staged(lambda: count().__next__))
    head, tail = "func.func @f(%x: i32) -> index {", "return %n : index }"
    counting, zero = '%n = "probe.count"() : () -> index', "%n = arith.constant 0 : index"
    assert verdict(f"{head} {counting}\n{tail}", f"{head} {zero}\n{tail}") == "same"


def test_a_shared_region_serves_each_run():
    text = """func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      %y = scf.execute_region -> tensor<4xf32> { %w = arith.constant dense_resource<__elided__> : tensor<4xf32>
        scf.yield %w : tensor<4xf32> }
      return %y : tensor<4xf32> }"""
    comparer = Comparer(runs=3)
    assert comparer.compare(Version.of(pyopt.parse(text)), Version.of(pyopt.parse(text)), ("f",)) is None
    assert len({outcome.seen["result 0"].array.tobytes() for outcome in comparer.kept["f",].values()}) == 3


def test_ops_that_are_alike_take_their_own_operands():
    text = """func.func @f(%x: i32, %y: i32) -> (i32, i32, i32) { %a = arith.subi %x, %x : i32
      %b = arith.subi %x, %y : i32
      %c = arith.subi %y, %x : i32
      return %a, %b, %c : i32, i32, i32 }"""
    assert edited(text, "%c = arith.subi %y, %x", "%c = arith.subi %x, %y").startswith("result 2 was")
