"""Chains and ops that are long or wide enough for the shortcuts that keep passes linear."""

import re

import numpy as np
import pytest
from command import after

import pyopt
from pyopt.dialects.affine import scopes
from pyopt.running.functions import run

LONG = 130


def named(module, name):
    return [op for op in module.walk() if op.name == name]


def in_loop(start, step, end):
    links = "".join(f"%s{n + 1} = {step.replace('%s', f'%s{n}')}\n" for n in range(LONG))
    head = "func.func @f(%m: memref<?xindex>, %n: index, %k: i32) {\naffine.for %i = 0 to 4 {\n"
    return f"{head}{start}\n{links}{end.replace('%s', f'%s{LONG}')}\n}}\nreturn\n}}"


def test_a_symbol_is_judged_by_the_far_end_of_its_chain():
    step, use = "arith.addi %s, %n : index", "affine.store %n, %m[symbol(%s)] : memref<?xindex>"
    assert "symbol(" in str(after(in_loop("%s0 = arith.muli %n, %n : index", step, use), "canonicalize"))
    with pytest.raises(pyopt.PyoptError, match="cannot be used as a symbol"):
        pyopt.parse(in_loop("%s0 = arith.muli %n, %i : index", step, use))


def test_a_symbol_that_becomes_a_dimension_far_away_is_mended():
    start = "%x = arith.index_cast %k : i32 to index\n%s0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%x]"
    use = "%y = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%s]\nmemref.store %y, %m[%n] : memref<?xindex>"
    module = after(in_loop(start, "affine.apply affine_map<(d0) -> (d0 + 1)>(%s)", use), "loop-invariant-code-motion")
    assert str(named(module, "affine.apply")[-1]["map"]) == "affine_map<(d0) -> (d0 * 2)>"


def test_sizes_along_a_long_chain_are_asked_of_its_start():
    t = "tensor<?xindex>"
    body = "".join(
        f"%n{n} = tensor.dim %v{n}, %zero : {t}\n%v{n + 1} = tensor.insert %n{n} into %v{n}[%zero] : {t}\n"
        for n in range(20)
    )
    text = f"func.func @main(%v0: {t}) -> {t} {{\n%zero = arith.constant 0 : index\n{body}return %v20 : {t}\n}}"
    module = after(text, "canonicalize{top-down=false}")
    assert {op["source"] for op in named(module, "tensor.dim")} == {module.body.first.body.arguments[0]}
    assert run(module, np.array([7, 8, 9]))[0].tolist() == [3, 8, 9]


@pytest.mark.parametrize("user", ["acme.use {} : {}", '"acme.use"({}) : ({}) -> ()'])
def test_a_wide_foreign_user_keeps_the_types_of_what_is_refined(user):
    t = "tensor<?xf32>"
    body = "".join(f"%v{n} = stablehlo.tanh %x : {t}\n" for n in range(LONG))
    values, types = ", ".join(f"%v{n}" for n in range(LONG)), ", ".join([t] * LONG)
    use = user.format(f"%x, {values}", f"{t}, {types}")
    text = f"func.func @main(%x: {t}) -> ({types}) {{\n{body}{use}\nreturn {values} : {types}\n}}"
    module = after(text, "stablehlo-refine-arguments{types=tensor<4xf32>},stablehlo-refine-shapes")
    assert {str(type_) for type_ in named(module, "acme.use")[0].operand_types} == {t}
    assert {str(type_) for type_ in named(module, "func.return")[0].operand_types} == {"tensor<4xf32>"}


def test_a_chain_of_symbols_is_searched_once_in_a_verification_and_anew_in_the_next(monkeypatch):
    step = "arith.addi %s, %n : index\naffine.store %n, %m[symbol(%s)] : memref<?xindex>"
    module = pyopt.parse(in_loop("%s0 = arith.muli %n, %n : index", step, ""))
    asked = []
    monkeypatch.setattr(scopes, "is_pure", lambda op: asked.append(op) or True)
    pyopt.verify(module)
    assert len(asked) == LONG
    first = named(module, "arith.muli")[0]
    first.set_operand(0, first.block.arguments[0])
    with pytest.raises(pyopt.PyoptError, match="cannot be used as a symbol"):
        pyopt.verify(module)


def test_slices_of_a_wide_concatenation_take_their_own_inputs():
    t, whole, ranges = "tensor<2xi32>", f"tensor<{2 * LONG}xi32>", [(0, 2), (7, 8), (9, 11)]
    types = [f"tensor<{limit - start}xi32>" for start, limit in ranges]
    inputs = ", ".join(f"%{'ab'[n % 2]}" for n in range(LONG))
    body = f"%all = stablehlo.concatenate {inputs}, dim = 0 : ({', '.join([t] * LONG)}) -> {whole}\n"
    for n, (start, limit) in enumerate(ranges):
        body += f"%s{n} = stablehlo.slice %all [{start}:{limit}] : ({whole}) -> {types[n]}\n"
    results = ", ".join(types)
    text = f"func.func @main(%a: {t}, %b: {t}) -> ({results}) {{\n{body}return %s0, %s1, %s2 : {results}\n}}"
    module = after(text, "stablehlo-aggressive-simplification")
    assert [len(op.operands) for op in named(module, "stablehlo.concatenate")] == [2]
    assert [each.tolist() for each in run(module, np.int32([1, 2]), np.int32([3, 4]))] == [[1, 2], [4], [2, 3]]


def test_an_op_within_the_line_of_another_prints_alike_wherever_the_text_is_joined():
    masked = "vector.mask %arg0 { vector.reduction <add>, %arg1 : vector<4xi32> into i32 } : vector<4xi1> -> i32"
    lines = "".join(f"    %{n} = {masked}\n" for n in range(3000))
    text = f"module {{\n  func.func @f(%arg0: vector<4xi1>, %arg1: vector<4xi32>) {{\n{lines}    return\n  }}\n}}\n"
    assert str(pyopt.parse(text)) == text


def test_the_names_in_a_function_go_on_from_those_around_it():
    body = '%c = arith.constant 1 : i32\n %r:2 = "t.two"(%c) : (i32) -> (i32, i32)\n'
    module = pyopt.parse(f"{body} func.func @f() {{ {body.replace('%', '%f')} return }}")
    assert '%c1_i32_0 = arith.constant 1 : i32\n    %1:2 = "t.two"(%c1_i32_0)' in str(module)


def test_generic_form_numbers_a_function_past_those_after_it():
    body = """(%x: i1) {
      %r:2 = "t.two"(%x) ({ ^a(%y: i1): "t.br"(%y)[^b] : (i1) -> ()  ^b(%z: i1): %n = "t.end"() : () -> i1 })
        : (i1) -> (i1, i1)
      return
    }"""
    text = pyopt.to_text(pyopt.parse(f"func.func @f{body} func.func @g{body}"), generic=True)
    first, second = "%arg2 %3 %arg2 %arg3 %arg3 %4 %5", "%arg0 %0 %arg0 %arg1 %arg1 %1 %2"
    assert re.findall(r"%\w+", text) == f"{first} {second}".split()


def returning_all(step, start="", arguments="%x: tensor<f32>"):
    """`step` makes `%v$n`, and the function returns all of those."""
    body = "\n".join(step.replace("$n", str(n)) for n in range(LONG))
    values, types = ", ".join(f"%v{n}" for n in range(LONG)), ", ".join(["tensor<f32>"] * LONG)
    return f"{start}\nfunc.func @main({arguments}) -> ({types}) {{\n{body}\nreturn {values} : {types}\n}}"


def test_composites_with_a_wide_user_become_calls():
    start = "func.func private @same(%x: tensor<f32>) -> tensor<f32> { return %x : tensor<f32> }"
    step = '%v$n = stablehlo.composite "t.same" %x {decomposition = @same, n = $n} : (tensor<f32>) -> tensor<f32>'
    module = after(returning_all(step, start), "stablehlo-legalize-composite-to-call")
    calls = [value.defining_op for value in named(module, "func.return")[-1].operands]
    assert calls == named(module, "func.call") and not named(module, "stablehlo.composite")
    assert [call.attr("n").value for call in calls] == list(range(LONG))


def test_variables_with_a_wide_user_become_arguments():
    resource = "tensor<!tf_type.resource<tensor<f32>>>"
    step = f"""%r$n = "tf.VarHandleOp"() <{{container = "", shared_name = "v$n"}}> : () -> {resource}
      %v$n = "tf.ReadVariableOp"(%r$n) : ({resource}) -> tensor<f32>"""
    passes = "tf-promote-var-handles-to-args,tf-promote-resources-to-args"
    body = after(returning_all(step, arguments=""), passes).body.first.body
    assert list(body) == [body.terminator] and list(body.terminator.operands) == 2 * body.arguments
