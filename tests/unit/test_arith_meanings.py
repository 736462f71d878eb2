"""Each `arith` op gives the same when it is folded, run on scalars, and run on whole arrays."""

import itertools

import numpy as np
import pytest
import reference

from pyopt import parse
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import FloatType, TensorType
from pyopt.running.errors import Poisoned, RunError
from pyopt.running.folding import evaluate_constants
from pyopt.running.interpreter import Machine
from pyopt.running.values import from_attribute, to_attribute


def function(text, sources, results):
    arguments = ", ".join(f"%{name}: {type_}" for name, type_ in zip("abc", sources, strict=False))
    returned, types = ", ".join(f"%r#{n}" for n in range(len(results))), ", ".join(results)
    body = f"%r:{len(results)} = arith.{text}\nreturn {returned} : {types}"
    return parse(f"func.func @f({arguments}) -> ({types}) {{\n{body}\n}}").body.first


def run(machine, f, constants):
    try:
        values = machine.call(f, [from_attribute(c, c.type) for c in constants])
    except RunError:
        return None
    if any(type(value) is Poisoned for value in values):
        return None
    return [to_attribute(v, t) for v, t in zip(values, f.body.first.result_types, strict=True)]


def edges(type_):
    if not isinstance(type_, FloatType):
        half = 1 << type_.width >> 1
        return list({IntegerAttr(n, type_): None for n in (0, 1, 2, -1, -3, half, half - 1, type_.width - 1)})
    format_ = type_.format
    bits = [format_.from_float(x) for x in (0.0, -0.0, 1.0, -2.5, 0.3, 128.0, -np.inf, np.nan)] + [1, format_.largest()]
    return [FloatAttr(pattern, type_) for pattern in dict.fromkeys(bits)]


def plain(constants):
    return [("nan" if c.type.format.is_nan(c.bits) else c) if isinstance(c, FloatAttr) else c for c in constants]


def check(template, sources, results):
    """`template` names types as `{0}`, `{1}`: those of the operands, then those of the results."""
    scalar, machine = function(template.format(*sources, *results), sources, results), Machine()
    op, defined = scalar.body.first, {}
    with machine.active():
        for case in itertools.product(*map(edges, op.operand_types)):
            folded, computed = evaluate_constants(op, case), run(machine, scalar, case)
            if folded is not None:
                assert computed and plain(computed) == plain(folded), (template, case)
                defined[case] = folded
            elif "FN" not in str(op.result_types):  # Those overflow to NaN, which is not folded.
                assert computed is None, (template, case)
        shaped = [f"tensor<{len(defined)}x{type_}>" for type_ in (*sources, *results)]
        whole = function(template.format(*shaped), shaped[: len(sources)], shaped[len(sources) :])
        columns = [
            DenseElementsAttr.from_scalars(TensorType((len(c),), c[0].type), c) for c in zip(*defined, strict=True)
        ]
        for found, wanted in zip(run(machine, whole, columns), zip(*defined.values(), strict=True), strict=True):
            assert plain(found.scalars() * (len(wanted) if found.is_splat else 1)) == plain(wanted), template


@pytest.mark.parametrize("t", ["i1", "i4", "i7", "i8", "i24", "i64", "i65"])
def test_integers(t):
    for name in reference.INTEGER_OPS:
        check(f"{name} %a, %b : {{0}}", [t, t], [t])
    for name, flag in itertools.product(["addi", "subi", "muli", "shli"], ["nsw", "nuw"]):
        check(f"{name} %a, %b overflow<{flag}> : {{0}}", [t, t], [t])
    for name in ("divsi", "divui", "shrsi", "shrui"):
        check(f"{name} %a, %b exact : {{0}}", [t, t], [t])
    for word in ("eq", "slt", "uge"):
        check(f"cmpi {word}, %a, %b : {{0}}", [t, t], ["i1"])
    for name in ("mulsi", "mului"):
        check(f"{name}_extended %a, %b : {{0}}", [t, t], [t, t])
    check("addui_extended %a, %b : {0}, {3}", [t, t], [t, "i1"])
    for name, target in (("extsi", "i70"), ("extui", "i70"), ("index_cast", "index"), ("index_castui", "index")):
        check(f"{name} %a : {{0}} to {{1}}", [t], [target])
    check("trunci %a : {0} to {1}", ["i72"], [t])
    for name, other in itertools.product(["si", "ui"], ["f32", "bf16", "f80"]):
        check(f"{name}tofp %a : {{0}} to {{1}}", [t], [other])
        check(f"fpto{name} %a : {{0}} to {{1}}", [other], [t])


@pytest.mark.parametrize("t", ["f8E4M3FN", "f8E5M2", "bf16", "f16", "tf32", "f32", "f64"])
def test_floats(t):
    for name in reference.FLOAT_OPS:
        check(f"{name} %a, %b : {{0}}", [t, t], [t])
    for word in ("oeq", "one", "ult", "uno", "true"):
        check(f"cmpf {word}, %a, %b : {{0}}", [t, t], ["i1"])
    for name in ("negf", "flush_denormals"):
        check(f"{name} %a : {{0}}", [t], [t])
    check("extf %a : {0} to {1}", [t], ["f128"])
    check("truncf %a : {0} to {1}", ["f80"], [t])
    bits = f"i{FloatType(t).width}"
    check("bitcast %a : {0} to {1}", [bits], [t])
    check("bitcast %a : {0} to {1}", [t], [bits])
    check("select %a, %b, %c : {0}, {1}", ["i1", t, t], [t])


@pytest.mark.parametrize("name, flag", [*itertools.product(["addi", "subi", "muli", "shli"], ["nsw", "nuw"])])
def test_a_broken_promise_not_to_wrap_is_poison(name, flag):
    op = function(f"{name} %a, %b overflow<{flag}> : i3", ["i3", "i3"], ["i3"]).body.first
    for a, b in itertools.product(range(8), repeat=2):
        found = evaluate_constants(op, [IntegerAttr(n, op.result.type) for n in (a, b)])
        exact = [reference.signed(a, 3), reference.signed(b, 3)] if flag == "nsw" else [a, b]
        value = {"addi": sum(exact), "subi": exact[0] - exact[1], "muli": exact[0] * exact[1], "shli": exact[0] << b}[
            name
        ]
        fits = value in (range(-4, 4) if flag == "nsw" else range(8)) and (name != "shli" or b < 3)
        assert (found and found[0].unsigned) == (value % 8 if fits else None), (a, b)


@pytest.mark.parametrize(
    "mode, wanted",
    [
        ("to_nearest_even", [2048, -2052, np.inf]),
        ("to_nearest_away", [2050, -2052, np.inf]),
        ("upward", [2050, -2050, np.inf]),
        ("downward", [2048, -2052, 65504]),
        ("toward_zero", [2048, -2050, 65504]),
    ],
)
def test_rounding_modes(mode, wanted):
    f, machine = (
        function(f"truncf %a {mode} : tensor<3xf32> to tensor<3xf16>", ["tensor<3xf32>"], ["tensor<3xf16>"]),
        Machine(),
    )
    with machine.active():
        assert machine.call(f, [np.float32([2049, -2051, 1e9])])[0].tolist() == wanted


def test_a_bitcast_keeps_the_payload_of_a_nan():
    f = function("bitcast %a : tensor<2xbf16> to tensor<2xi16>", ["tensor<2xbf16>"], ["tensor<2xi16>"])
    with (machine := Machine()).active():
        [result] = run(machine, f, [DenseElementsAttr.of(f.body.arguments[0].type, [0x7F81, 0xFFFF])])
    assert result.numbers() == [0x7F81, -1]
