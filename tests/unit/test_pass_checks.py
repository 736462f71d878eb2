"""`--check-passes` finds each kind of change of meaning, and takes nothing else for one."""

import cProfile
import subprocess
import tracemalloc

import every_pass
import pytest
from command import ENVIRONMENT, EXAMPLES, failure, in_process

import pyopt
from pyopt import PassError, Pipeline, parse
from pyopt.passes import CSE, Canonicalize
from pyopt.workbench.checking.passes import PassChecker


def checked(text, old, new, **settings):
    """What the checker says of a pass that makes one replacement in the text."""
    warnings = []
    checker = PassChecker(warnings.append, **settings)

    class Edit(pyopt.Pass):
        name = "edit"

        def run(self, root):
            for op in root.body:
                op.erase()
            for op in parse(text.replace(old, new)).body:
                root.body.append(op)

    assert old in text
    try:
        Pipeline(Edit()).run(parse(text), observers=[checker])
    except PassError as error:
        return error.message.removeprefix("the pass 'edit' changed the meaning of ")
    return " ".join([*[warning.message for warning in warnings], score(checker)])


def score(checker):
    try:
        return checker.summary()[:6]
    except PassError as error:
        return error.message.removeprefix("--check-passes has shown nothing: ")[:6]


SCALED = """func.func @f(%x: tensor<?xf32>, %y: f32) -> tensor<?xf32> { %c = arith.constant 0 : index
  %k = arith.constant 1.0 : f32
  %p = arith.mulf %y, %k : f32
  %r = tensor.insert %p into %x[%c] : tensor<?xf32>
  return %r : tensor<?xf32> }"""


def test_floats_have_a_tolerance():
    assert checked(SCALED, "1.0 :", "0.99999 :") == "1 of 1"
    assert checked(SCALED, "1.0 :", "0.99 :").startswith("@f: element [0] of result 0 was ")
    assert checked(SCALED, "1.0 :", "0.99999 :", tolerance=0).startswith("@f: element [0]")


def test_edge_values_are_tried():
    text = """func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> { %z = stablehlo.constant dense<0.0> : tensor<8xf32>
      %d = stablehlo.subtract %x, %x : tensor<8xf32>
      %s = stablehlo.add %x, %z : tensor<8xf32>
      return %d : tensor<8xf32> }"""
    assert checked(text, "return %d", "return %z").endswith("and is now 0.000000e+00")
    signed = text.replace("return %d", "return %s")
    assert checked(signed, "return %s", "return %x") == "1 of 1"
    assert checked(signed, "return %s", "return %x", tolerance=0).endswith("is now -0.000000e+00")


def test_writes_to_arguments_count():
    text = """func.func @f(%m: memref<2xi32>, %v: i32) { %c = arith.constant 1 : index
      memref.store %v, %m[%c] : memref<2xi32>
      return }"""
    assert checked(text, "constant 1", "constant 0").startswith("@f: element [0] of argument 0 was ")


DIVIDES = """func.func @f(%x: i32) -> i32 { %k = arith.constant 0 : i32
  %d = arith.ori %x, %x : i32
  %q = arith.divui %x, %d : i32
  return %x : i32 }"""


def test_undefined_behaviour_may_go_but_not_come():
    assert checked(DIVIDES, "divui", "addi") == "1 of 1"
    assert checked(DIVIDES, "%x, %d", "%x, %k").endswith(
        "now 'arith.divui' op has undefined behaviour: division by zero"
    )
    always = DIVIDES.replace("%x, %d", "%x, %k")
    assert checked(always, "ori", "andi").endswith("division by zero 0 of 1")


def test_a_failing_assertion_must_stay():
    text = 'func.func @f(%c: i1) { %t = arith.constant true\ncf.assert %c, "no"\nreturn }'
    assert checked(text, "assert %c", "assert %t") == "@f: 'cf.assert' op failed: no, and now nothing fails"


def test_unspecified_contents_are_not_compared():
    text = """func.func @f(%v: i8) -> tensor<2xi8> { %c = arith.constant 1 : index
      %e = tensor.empty() : tensor<2xi8>
      %r = tensor.insert %v into %e[%c] : tensor<2xi8>
      return %r : tensor<2xi8> }"""
    assert checked(text, "tensor.empty()", "arith.constant dense<5>") == "1 of 1"
    assert checked(text, "constant 1", "constant 0").startswith("@f: element [1]")


def test_what_cannot_be_compared_is_not_counted_as_right():
    assert checked(DIVIDES, "arith.divui", "acme.divide").endswith("a plugin can define it 0 of 1")
    assert checked(DIVIDES, "%x: i32", "%x: i32, %y: i1").endswith("the pass changed its type 0 of 1")
    assert checked(SCALED, "?", "5") == "1 of 1"


def test_a_check_of_nothing_fails():
    with pytest.raises(PassError, match="has shown nothing: 0 of 0"):
        PassChecker(print).summary()


def test_a_public_function_must_stay():
    assert checked(DIVIDES, "@f", "@g") == "the pass 'edit' lost the public function @f"
    assert checked(DIVIDES, DIVIDES, "func.func private @f(i32) -> i32").endswith("a function with a body 0 of 1")
    assert checked(DIVIDES.replace("@f", "private @f"), "@f", "@g") == "0 of 0"


class Bump(pyopt.Pass):
    """Makes 3 of each constant 2."""

    name = "bump"

    def run(self, root):
        for op in [op for op in root.walk() if str(op.attr("value")) == "2 : i32"]:
            op.set_attr("value", pyopt.parse_attribute("3 : i32"))


def nested(text, anchor, *passes, **settings):
    checker = PassChecker(lambda warning: None, runs=2, **settings)
    Pipeline(Pipeline(*passes, anchor=anchor)).run(parse(text), observers=[checker])
    return checker.summary()


INITIALIZED = """util.global private @g : i32
util.initializer { %c = arith.constant 2 : i32
  util.global.store %c, @g : i32
  util.return }
util.func public @f() -> i32 { %g = util.global.load @g : i32
  util.return %g : i32 }"""
BY_A_REGION = """llvm.mlir.global internal constant @g() : i32 { %c = llvm.mlir.constant(2 : i32) : i32
  llvm.return %c : i32 }
llvm.func @f() -> i32 { %p = llvm.mlir.addressof @g : !llvm.ptr
  %y = llvm.load %p : !llvm.ptr -> i32
  llvm.return %y : i32 }"""
BY_A_POINTER = """func.func private @put(%p: !llvm.ptr) { %c = arith.constant 2 : i32
  %unused = arith.addi %c, %c : i32
  %again = arith.addi %c, %c : i32
  llvm.store %c, %p : i32, !llvm.ptr
  return }
func.func @f() -> i32 { %n = arith.constant 1 : i64
  %p = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
  call @put(%p) : (!llvm.ptr) -> ()
  %y = llvm.load %p : !llvm.ptr -> i32
  return %y : i32 }"""


@pytest.mark.parametrize("text", [INITIALIZED, BY_A_REGION, BY_A_POINTER], ids=["initializer", "global", "callee"])
def test_what_cannot_run_by_itself_is_checked_by_its_users(text):
    assert nested(text, "any", CSE()).startswith("1 of ")
    for passes in ([Bump()], [CSE(), Bump(), Canonicalize()]):
        with pytest.raises(PassError, match="'bump' changed the meaning of @f: result 0 was 2, and is now 3"):
            nested(text, "any", *passes)


def giving(name, number):
    return f"func.func @{name}() -> i32 {{ %c = arith.constant {number} : i32\nreturn %c : i32 }}\n"


def test_a_pass_on_a_function_may_not_rename_it():
    class Rename(pyopt.Pass):
        name = "rename"

        def run(self, root):
            root.set_attr("sym_name", pyopt.parse_attribute('"g"'))

    with pytest.raises(PassError, match="lost the public function @f"):
        nested(giving("f", 1), "func.func", Rename())


@pytest.mark.parametrize("anchor", [None, "builtin.module"])
def test_modules_without_names_may_have_the_same_functions(anchor):
    def summary(*numbers):
        checker = PassChecker(print)
        text = "".join([f"module {{ {giving('f', number)} }}" for number in numbers])
        Pipeline(Pipeline(Bump(), anchor=anchor) if anchor else Bump()).run(parse(text), observers=[checker])
        return checker.summary()

    assert summary(4, 5).startswith("2 of 2")
    for numbers in ((2, 5), (5, 2)):
        with pytest.raises(PassError, match="@f: result 0 was 2, and is now 3"):
            summary(*numbers)


def test_each_part_of_split_input_has_its_own_entry_and_reads_the_inputs(tmp_path, capfd):
    parts = [f"func.func @{name}(%x: {t}) -> {t} {{ return %x : {t} }}\n" for name, t in (("f", "i32"), ("g", "i8"))]
    (tmp_path / "in").write_text("// -----\n".join([*parts, parts[1].replace("@g", "@f")]))
    flags = tmp_path / "in", "--split-input-file", "--cse", "--check-passes"
    assert in_process(capfd, *flags, "--input=3").stderr.count("1 of 1 functions") == 3
    assert in_process(capfd, *flags, "--input=3 : i32").stderr.count("must be 'i8'") == 2


def test_an_assertion_must_stay_though_what_it_guards_fails_too():
    text = """func.func @f(%x: i8, %y: i8) -> i8 { %z = arith.constant 0 : i8
      %ok = arith.cmpi ne, %y, %z : i8
      cf.assert %ok, "zero"
      %q = arith.divui %x, %y : i8
      return %q : i8 }"""
    assert "failed: zero, and now 'arith.divui' op has undefined" in checked(text, 'cf.assert %ok, "zero"', "")


@pytest.mark.parametrize("pipeline", ["cse", "func.func(cse)"])
def test_no_run_looks_through_the_whole_module(pipeline):
    def calls(count):
        body = "(%x: i8) -> i8 { %y = call @g(%x) : (i8) -> i8\n%z = arith.addi %x, %x : i8\nreturn %y : i8 }\n"
        module = parse(
            "".join(f"func.func @f{n}{body}" for n in range(count)) + "func.func @g(%x: i8) -> i8 { return %x : i8 }"
        )
        with cProfile.Profile() as profile:
            pyopt.parse_pipeline(f"builtin.module({pipeline})").run(module, observers=[PassChecker(print, runs=1)])
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)
    assert calls(120) < 4.2 * calls(30)


def test_memory_does_not_grow_with_the_results_of_other_functions():
    type_ = "tensor<1000000xf32>"
    body = f"""(%x: f32) -> {type_} {{ %i = stablehlo.iota dim = 0 : {type_}
      %j = stablehlo.iota dim = 0 : {type_}
      return %j : {type_} }}\n"""
    module = parse("".join(f"func.func @f{n}{body}" for n in range(30)))
    tracemalloc.start()
    pyopt.parse_pipeline("builtin.module(cse)").run(module, observers=[PassChecker(print, runs=1)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 4_000_000


def test_a_private_function_may_be_fitted_to_its_callers():
    text = """func.func private @g(%x: i32) -> i32 { %y = arith.addi %x, %x : i32
      return %y : i32 }
    func.func @f() -> i32 { %c = arith.constant 4 : i32
      %r = call @g(%c) : (i32) -> i32
      return %r : i32 }"""
    checker = PassChecker((warnings := []).append)
    pyopt.parse_pipeline("builtin.module(sccp)").run(parse(text), observers=[checker])
    assert checker.checked == {("f",)} and "fitted it to its callers" in warnings[0].message


@pytest.mark.parametrize(
    "between", ["", "func.func private @f() -> i16 { %c = arith.constant 1 : i16 return %c : i16 }"]
)
def test_a_function_is_not_compared_with_an_earlier_one_of_its_name(between):
    def giving(number):
        return f"func.func private @f() -> i8 {{ %c = arith.constant {number} : i8 return %c : i8 }}"

    class Become(pyopt.Pass):
        name = "become"
        text: str = pyopt.option("", help="The new module.")

        def run(self, root):
            for op in root.body:
                op.erase()
            for op in parse(self.text).body:
                root.body.append(op)

    texts = [giving(1), between, giving(2), giving(2).replace("return", "%d = arith.constant 0 : i8 return")]
    checker = PassChecker(lambda warning: None)
    Pipeline(*[Become(text=text) for text in texts]).run(parse(giving(1)), observers=[checker])
    assert score(checker) == ("0 of 1" if between else "1 of 1")


def test_the_commands_in_the_notes_repeat_both_runs(tmp_path):
    (tmp_path / "a $b.mlir").write_text((EXAMPLES / "running.mlir").read_text())
    pipeline = "--pass-pipeline=builtin.module(cse,func.func(div-to-shift))"
    message = failure(
        f"{tmp_path}/a $b.mlir", f"--load-pass-plugin={EXAMPLES}/div_to_shift.py", pipeline, "--check-passes"
    )
    commands = [line.partition(" the pass: ")[2] for line in message.splitlines() if "note: to run it" in line]
    before, after = (
        subprocess.check_output(line, shell=True, env=ENVIRONMENT, text=True).split()[0] for line in commands
    )
    assert f"@eighth: result 0 was {before}, and is now {after}\n" in message


@pytest.mark.parametrize("seed", range(12))
def test_every_pass_keeps_the_meaning_of_a_random_tensor_program(seed):
    assert every_pass.check(seed)
