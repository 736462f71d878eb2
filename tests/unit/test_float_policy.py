"""Every pass that computes constants takes the same view of which floats it may put in place."""

import random

import numpy as np
import pytest

import pyopt
from pyopt.dialects.stablehlo.rules.plain_floats import fold_plain_floats
from pyopt.running.folding import evaluate_constants

INF, NAN = "0x7F800000", "0x7FC00000"
DOT = "stablehlo.dot %a, %a : (T, T) -> tensor<E>"
TOTAL = """stablehlo.reduce(%a init: %z) applies stablehlo.add across dimensions = [0] : (T, tensor<E>) -> tensor<E>"""
MAP = """ "stablehlo.map"(%a) <{dimensions = array<i64: 0>}> ({ ^bb0(%x: tensor<E>):
  %y = stablehlo.log %x : tensor<E>
  stablehlo.return %y : tensor<E> }) : (T) -> T"""


def is_folded(pass_, text, number, element="f32"):
    text = f"""func.func @f() {{ %a = stablehlo.constant dense<{number}> : T
      %z = stablehlo.constant dense<{number}> : tensor<E>
      %r = {text}
      "t.use"(%r) : ({text.split()[-1]}) -> ()
      return }}"""
    module = pyopt.parse(text.replace("T", "tensor<2xE>").replace("E", element))
    pyopt.parse_pipeline(f"builtin.module({pass_})").run(module)
    return next(op for op in module.walk() if op.name == "t.use").operands[0].constant is not None


@pytest.mark.parametrize("pass_", ["sccp", "stablehlo-aggressive-folder"])
@pytest.mark.parametrize(
    "text, number, element, folds",
    [
        (DOT, "3", "i32", True),
        (DOT, "3.0", "f32", False),
        (TOTAL, "3.0", "f32", False),
        ("stablehlo.add %a, %a : T", INF, "f32", True),
        ("stablehlo.multiply %a, %a : T", "(1.0, 2.0)", "complex<f32>", True),
        ("stablehlo.multiply %a, %a : T", f"({INF}, 0.0)", "complex<f32>", False),
        ("stablehlo.log %a : T", "2.0", "f32", True),
        ("stablehlo.log %a : T", "0.0", "f32", False),
        ("stablehlo.tanh %a : T", NAN, "f32", False),
        ("stablehlo.sqrt %a : T", "-1.0", "bf16", False),
        ("stablehlo.concatenate %a, %a, dim = 0 : (T, T) -> tensor<4xE>", NAN, "f32", True),
    ],
)
def test_both_passes_fold_the_same(pass_, text, number, element, folds):
    assert is_folded(pass_, text, number, element) == folds


def test_the_user_may_allow_any_order():
    assert is_folded("stablehlo-aggressive-folder{optimize-float}", DOT, "3.0")
    assert is_folded("stablehlo-aggressive-folder{optimize-float}", TOTAL, "3.0")


def test_an_op_is_as_portable_as_the_weakest_inside_it():
    assert is_folded("stablehlo-aggressive-folder", MAP, "2.0")
    assert not is_folded("stablehlo-aggressive-folder", MAP, "-2.0")


@pytest.mark.parametrize("number, folds", [("2.0", True), ("0.0", True), (INF, True), ("-1.0", False)])
def test_math_folds_to_all_but_nan(number, folds):
    assert is_folded("canonicalize", "math.log %a : T", number) == folds


def test_a_meaning_that_does_not_say_folds_no_floats():
    parts = {"operands": {"x": pyopt.ANY_TYPE}, "results": {"y": pyopt.ANY_TYPE}, "traits": pyopt.Trait.PURE}
    dialect = pyopt.Dialect("policy")
    total, first = dialect.define("total", "", **parts), dialect.define("first", "", **parts)
    total.evaluate(lambda x: np.sum(x))
    first.evaluate(pyopt.exact(lambda x: x[0]))

    def evaluated(definition, text):
        constant = pyopt.parse_attribute(text)
        op = pyopt.Operation.create(definition, pyopt.Value(constant.type), result_types=[constant.type.element])
        return [str(found) for found in evaluate_constants(op, [constant]) or ()]

    assert evaluated(total, "dense<[1, 2]> : tensor<2xi8>") == ["3 : i8"]
    assert evaluated(total, "dense<[1.0, 2.0]> : tensor<2xf32>") == []
    assert evaluated(first, "dense<[1.0, 2.0]> : tensor<2xf32>") == ["1.000000e+00 : f32"]


def some_number(rng, element):
    """Among floats: zeros, denormals, the largest, infinities, NaNs, and exponents that are close or far apart."""
    if element == "i32":
        return rng.choice([0, -1, 2**24 + 1, -(2**31), rng.randrange(-(2**31), 2**31)])
    width, digits = (32, 23) if element == "f32" else (64, 52)
    top = (1 << width - digits - 1) - 1
    exponent = rng.choice([0, 1, top - 1, top, top // 2, top // 2 - digits - 1, rng.randrange(top)])
    fraction = rng.choice([0, 1, (1 << digits) - 1, rng.getrandbits(digits)])
    return hex(rng.getrandbits(1) << width - 1 | exponent << digits | fraction)


@pytest.mark.parametrize("element", ["f32", "f64", "i32"])
def test_the_folds_without_numpy_give_what_the_meanings_give(element):
    rng, type_, folded = random.Random(element), f"tensor<2x{element}>", 0
    lines = [f"stablehlo.{name} %a, %b : {type_}" for name in ("add", "subtract", "multiply", "divide")]
    lines += [f"stablehlo.convert %a : ({type_}) -> tensor<2x{to}>" for to in ("f32", "f64", "i32", "f16")]
    for order in ["SIGNED"] if element == "i32" else ["FLOAT", "TOTALORDER"]:
        signature = f"({type_}, {type_}) -> tensor<2xi1>"
        lines += [f"stablehlo.compare {test}, %a, %b, {order} : {signature}" for test in ("EQ", "NE", "LT", "GE")]
    for _ in range(150):
        given = [f"%{name} = stablehlo.constant dense<{some_number(rng, element)}> : {type_}" for name in "ab"]
        for op in list(pyopt.parse("\n".join([*given, *lines])).body)[2:]:
            if (found := fold_plain_floats(op)) is not None:
                assert [found] == evaluate_constants(op, [operand.constant for operand in op.operands]), (given, op)
                folded += 1
    assert folded > 900
