"""Chains and ops that are long or wide enough for the shortcuts that keep passes linear."""

import numpy as np
import pytest

import pyopt
from pyopt.pipeline.text import parse_passes
from pyopt.running.functions import run

LONG = 130


def after(text, passes):
    module = pyopt.parse(text)
    pyopt.Pipeline(*parse_passes(passes)).run(module)
    return module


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
    assert run(module, "main", [np.array([7, 8, 9])])[0].tolist() == [3, 8, 9]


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
