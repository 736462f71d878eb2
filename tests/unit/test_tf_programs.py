"""TensorFlow's variables, lists and control flow: what they compute, and that every pass keeps it."""

import every_tf_pass
import numpy as np
import pytest

import pyopt
from pyopt import Pass, Pipeline, PyoptError
from pyopt.dialects.tf.records import record
from pyopt.dialects.tf.state_ops import STATE_OPS
from pyopt.dialects.tf_executor.graphs import ISLAND
from pyopt.passes import ShapeInference, TFRDecompose, TFRefineArguments, TFRRaiseToTF, TFToStableHLO
from pyopt.workbench.checking.passes import PassChecker

F, V, I, L = "tensor<f32>", "tensor<2xf32>", "tensor<i32>", "tensor<*x!tf_type.variant>"  # noqa: E741
VARIABLE = f"tensor<!tf_type.resource<{V}>>"


def ran_and_lowered(text, *inputs):
    """The results, which must be the same in StableHLO."""
    module = pyopt.parse(text)
    results = pyopt.run(module, *inputs)
    Pipeline(TFToStableHLO()).run(module)
    assert '"tf.' not in str(module)
    for before, after in zip(results, pyopt.run(module, *inputs), strict=True):
        np.testing.assert_allclose(after, before, rtol=1e-5)
    return [result.tolist() for result in results]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 7, 21, 96])
def test_every_pass_keeps_the_results_of_a_random_program(seed):
    assert every_tf_pass.check(seed)


def test_the_check_sees_a_control_edge_that_is_lost():
    class DropControls(Pass):
        name = "drop-controls"

        def run(self, module):
            for op in module.walk():
                if op.definition is ISLAND:
                    op.set_operands(())
            return True

    module = pyopt.parse(f"""func.func @f(%v: {VARIABLE}, %x: {V}) -> {V} {{
      %g = tf_executor.graph {{
        %old, %read = tf_executor.island wraps "tf.ReadVariableOp"(%v) : ({VARIABLE}) -> {V}
        %written = tf_executor.island(%read) wraps "tf.AssignVariableOp"(%v, %x) : ({VARIABLE}, {V}) -> ()
        tf_executor.fetch %old, %written : {V}, !tf_executor.control
      }}
      return %g : {V}
    }}""")
    with pytest.raises(PyoptError, match="'drop-controls' changed the meaning of @f"):
        Pipeline(DropControls()).run(module, observers=[PassChecker(print)])


def test_a_composite_op_computes_what_it_did():
    """The ops of `tfr` that stand between the two passes do not run, so the two count as one."""
    module = pyopt.parse(f"""func.func @f(%x: {V}) -> {V} {{
      %y = "tf.Square"(%x) : ({V}) -> {V}
      return %y : {V}
    }}
    tfr.func @tf__square(%x: !tfr.tensor) -> !tfr.tensor {{
      %y = tfr.call @tf__mul(%x, %x) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
      tfr.return %y : !tfr.tensor
    }}
    tfr.func @tf__mul_(!tfr.tensor<T>, !tfr.tensor<T>) -> !tfr.tensor<T> attributes {{T}}""")
    checker, passes = PassChecker(lambda warning: None), [TFRDecompose(), TFRRaiseToTF()]
    checker.before(passes[0], module)
    Pipeline(*passes).run(module)
    checker.after(passes[0], module)
    assert ("f",) in checker.checked - checker.unchecked and '"tf.Mul"' in str(module)


def test_each_op_has_a_meaning_and_a_rule_for_its_results():
    definitions = [record(name) for names in STATE_OPS for name in names.split()]
    assert [op.name for op in definitions if not op.meaning or (op.results and not op.inference)] == []


STEPS = {
    "AdaMax": -0.808655,
    "Adadelta": 0.50604,
    "Adagrad": 0.423898,
    "AdagradDA": -0.134294,
    "AdagradV2": 0.625476,
    "Adam": 0.207737,
    "Adam use_nesterov": 0.351598,
    "AdamWithAmsgrad": 0.463671,
    "AddSign": 0.345633,
    "CenteredRMSProp": 0.176028,
    "Ftrl": -0.198016,
    "FtrlV2 multiply_linear_by_lr": -0.638971,
    "GradientDescent": 0.250938,
    "KerasMomentum": 0.892187,
    "KerasMomentum use_nesterov": 0.342734,
    "Momentum": -0.0740781,
    "Momentum use_nesterov": -0.285338,
    "PowerSign": 0.253463,
    "ProximalAdagrad": 0,
    "ProximalGradientDescent": 0,
    "RMSProp": 0.136626,
}
"""The first element of `var` after one step, as TensorFlow 2.22 computes it."""


@pytest.mark.parametrize("name", STEPS)
def test_an_optimizer_takes_the_step_that_tensorflow_does(name):
    mnemonic, _, flag = f"ResourceApply{name}".partition(" ")
    parts = list(record(mnemonic).operands)
    slots = parts.index(next(part for part in parts if part in ("lr", "grad", "beta1_power")))
    types = [VARIABLE] * slots + [{"grad": V, "global_step": "tensor<i64>"}.get(part, F) for part in parts[slots:]]
    numbers = [
        2 if part == "global_step" else -0.5 if part == "lr_power" else 0.9 - n / 16 for n, part in enumerate(parts)
    ]
    arguments, names = (
        ", ".join(f"%{part}{form.format(t)}" for part, t in zip(parts, types, strict=True)) for form in (": {}", "")
    )
    op = f'"tf.{mnemonic}"({names}) {{{flag and f"{flag} = true"}}} : ({", ".join(types)}) -> ()'
    assert ran_and_lowered(f"func.func @f({arguments}) {{ {op} return }}", *numbers)[0][0] == pytest.approx(
        STEPS[name], 1e-4
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Add", [8, 12]), ("Sub", [8, 0]), ("Mul", [8, 48]), ("Div", [8, 0.75]), ("Max", [8, 6]), ("Min", [8, 2])],
)
def test_a_scatter_counts_each_update_of_one_row(name, expected):
    op = f'"tf.ResourceScatter{name}"(%v, %i, %x) : ({VARIABLE}, tensor<2xi32>, {V}) -> ()'
    text = f"func.func @f(%v: {VARIABLE}, %i: tensor<2xi32>, %x: {V}) {{ {op} return }}"
    assert ran_and_lowered(text, [8, 6], [1, 1], [2, 4]) == [expected]


@pytest.mark.parametrize(
    ("name", "element", "start", "updates", "expected"),
    [
        ("Div", "i32", 100, [65537, 65535], 0),
        ("Div", "i32", -(2**31), [2, -4], 2**28),
        ("Div", "f32", 2.0**120, [2.0**70] * 2, 2.0**-20),
        ("Mul", "f32", 0, [2.0**70] * 2, 0),
        ("Mul", "f32", 3, [], 3),
    ],
)
def test_a_scatter_applies_its_updates_one_by_one(name, element, start, updates, expected):
    count = len(updates)
    types = f"tensor<!tf_type.resource<tensor<1x{element}>>>", f"tensor<{count}xi64>", f"tensor<{count}x{element}>"
    op = f'"tf.ResourceScatter{name}"(%v, %i, %x) : ({", ".join(types)}) -> ()'
    text = "func.func @f(%v: {}, %i: {}, %x: {}) ".format(*types) + f"{{ {op} return }}"
    assert ran_and_lowered(text, [start], [0] * count, updates) == [[expected]]


def test_a_scatter_may_ignore_points_outside_its_variable():
    types = f"({VARIABLE}, tensor<2x1xi32>, {V})"
    op = f'"tf.ResourceScatterNdAdd"(%v, %i, %x) {{bad_indices_policy = "IGNORE"}} : {types} -> ()'
    text = f"func.func @f(%v: {VARIABLE}, %i: tensor<2x1xi32>, %x: {V}) {{ {op} return }}"
    assert ran_and_lowered(text, [8, 6], [[-1], [0]], [2, 4]) == [[12, 6]]


@pytest.mark.parametrize(
    "read",
    [
        f'"tf.Gather"(%x, %i) : (tensor<0xf32>, {I})',
        '"tf.GatherNd"(%x, %point) : (tensor<0xf32>, tensor<1xi32>)',
        '"tf.StridedSlice"(%x, %point, %point, %point) {shrink_axis_mask = 1} : (tensor<0xf32>, '
        "tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)",
    ],
)
def test_a_branch_that_is_not_taken_may_index_an_empty_tensor(read):
    text = f"""func.func @f(%p: tensor<i1>, %x: tensor<0xf32>, %i: {I}, %point: tensor<1xi32>, %y: {F}) -> {F} {{
      %r = "tf.IfRegion"(%p) ({{ %z = {read} -> {F} "tf.Yield"(%z) : ({F}) -> () }}, {{ "tf.Yield"(%y) : ({F}) -> () }})
        : (tensor<i1>) -> {F}
      return %r : {F}
    }}"""
    assert ran_and_lowered(text, False, [], 0, [1], 7) == [7]


def test_a_slice_of_a_variable_is_assigned():
    bounds = [
        f'%{name} = "tf.Const"() {{value = dense<{n}> : tensor<1xi32>}} : () -> tensor<1xi32>'
        for name, n in [("one", 1), ("two", 2)]
    ]
    op = f'"tf.ResourceStridedSliceAssign"(%v, %one, %two, %one, %x) : ({VARIABLE}, {"tensor<1xi32>, " * 3}{F}) -> ()'
    assert ran_and_lowered(
        f"func.func @f(%v: {VARIABLE}, %x: {F}) {{ {' '.join(bounds)} {op} return }}", [8, 6], 3
    ) == [[8, 3]]


def list_program(steps, last):
    """The steps go on from `%l0`, the list of `%x`'s two rows. Each is an op, its other operands and any flag."""
    types = {"%x": "tensor<2x1xf32>", "%row": "tensor<1xf32>", "%picks": "tensor<2xi32>", "%l0": L}
    types |= {"%none": "tensor<0xi32>", "%rows": "tensor<1xi32>", "%any": "tensor<1xi32>", "%cuts": "tensor<3xi32>"}
    lines = [f'%{n} = "tf.Const"() {{value = dense<{n - 1}> : {I}}} : () -> {I}' for n in range(6)]
    for name, numbers in {"%picks": [3, 0], "%none": "", "%rows": [3], "%any": [-1], "%cuts": [1, 1, 2]}.items():
        lines.append(f'{name} = "tf.Const"() {{value = dense<{numbers}> : {types[name]}}} : () -> {types[name]}')
    lines.append(f'%l0 = "tf.TensorListFromTensor"(%x, %0) : (tensor<2x1xf32>, {I}) -> {L}')
    for n, step in enumerate([*steps, last], 1):
        name, *words = step.split()
        operands, flags = [word for word in words if word[0] == "%"], [f"{w} = true" for w in words if w[0] != "%"]
        others = {"PopBack": ["tensor<*xf32>"], "ConcatV2": ["tensor<*xi64>"]}.get(name, [])
        results = ["tensor<*xf32>" if n > len(steps) else L, *others]
        name = name if name in ("AddN", "ZerosLike") else f"TensorList{name}"
        given = ", ".join([L, *[types.get(operand, I) for operand in operands]])
        op = f'"tf.{name}"({", ".join([f"%l{n - 1}", *operands])}) {{{", ".join(flags)}}}'
        lines.append(f"%l{n}:{len(results)} = {op} : ({given}) -> ({', '.join(results)})")
    body = "\n".join([*lines, f"return %l{n} : tensor<*xf32>"])
    return f"func.func @f(%x: tensor<2x1xf32>, %row: tensor<1xf32>) -> tensor<*xf32> {{ {body} }}"


@pytest.mark.parametrize(
    ("steps", "last", "expected"),
    [
        (["PushBack %row"], "Stack %0", [[1], [2], [7]]),
        (["PopBack %0", "Resize %4"], "Stack %0", [[1], [0], [0]]),
        (["Resize %2", "SetItem %3 %row resize_if_index_out_of_bounds"], "Stack %0", [[1], [0], [7]]),
        (["ScatterIntoExistingList %x %picks"], "ConcatV2 %0 %none", [2, 2, 0, 1]),
        (["Resize %5"], "Gather %picks %0", [[0], [1]]),
        (["ZerosLike", "SetItem %1 %row", "AddN %l0"], "Stack %0", [[8], [2]]),
        (["Resize %4"], "GetItem %3 %0", [0]),
    ],
)
def test_lists(steps, last, expected):
    """`%n` is n - 1, and an element that is not set is zeros."""
    assert ran_and_lowered(list_program(steps, last), [[1], [2]], [7]) == [expected]


@pytest.mark.parametrize(("last", "expected"), [("GetItem %3 %rows", [0, 0, 0]), ("ConcatV2 %any %cuts", [1, 2, 0, 0])])
def test_an_element_that_is_not_set_has_the_shape_that_is_asked_for(last, expected):
    module = pyopt.parse(list_program(["Resize %4"], last))
    Pipeline(ShapeInference()).run(module)
    assert pyopt.run(module, [[1], [2]], [7])[0].tolist() == expected
    with pytest.raises(PyoptError, match=r"do not fit into one tensor|no static shape"):
        Pipeline(TFToStableHLO()).run(module)


@pytest.mark.parametrize(
    ("steps", "last", "message"),
    [
        ([], "GetItem %3 %0", "has the index 2 for 2 elements"),
        (["PopBack %0"] * 3, "Stack %0", "its list is empty"),
        (["Resize %1"], "Stack %0", "nothing tells that"),
        (["PushBack %row", "AddN %l0"], "Stack %0", "differ in length"),
    ],
)
def test_a_wrong_use_of_a_list_is_an_error(steps, last, message):
    with pytest.raises(PyoptError, match=message):
        pyopt.run(pyopt.parse(list_program(steps, last)), [[1], [2]], [7])


def test_a_function_with_a_caller_keeps_its_arguments():
    module = pyopt.parse("""func.func @main(%x: tensor<?xf32>) {
      func.call @main(%x) : (tensor<?xf32>) -> ()
      return
    }""")
    with pytest.raises(PyoptError, match="@main is used in the module"):
        Pipeline(TFRefineArguments(types=(V,))).run(module)
