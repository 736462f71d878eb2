"""The signatures of the ops on variables, lists and optionals, of those that serve control flow, and of random ones."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.definitions.constraints import Constraint
from pyopt.definitions.properties import Property
from pyopt.dialects.tf.signatures import ANY_WORD, INT, MASKS, OFF, ON, UNCHECKED, ZERO, Signature, Table
from pyopt.dialects.tf_type import Resource, may_be_reference
from pyopt.dialects.tf_type.shapes import is_variant
from pyopt.ir.types import IntegerType, TensorType

SLOTS = ("var", "accum", "accum_update", "linear", "m", "mg", "mom", "ms", "squares", "v", "vhat")
"""The operands of optimizers that are variables. They come first, and all have the shape of `grad`."""


def _tensor(summary: str, test: Callable[[TensorType], bool]) -> Constraint:
    """A variable of TensorFlow 1, or a type of another release, may stand for anything."""
    return Constraint(summary, lambda t: isinstance(t, TensorType) and (may_be_reference(t) or test(t)))


def _holds_integers(type_: TensorType, ranks: tuple[int, ...]) -> bool:
    return isinstance(type_.element, IntegerType) and (type_.shape is None or len(type_.shape) in ranks)


_KINDS = {
    " ".join(("resource", *SLOTS)): _tensor("a tensor of resources", lambda t: isinstance(t.element, Resource)),
    "handle changed optional": _tensor("one variant", lambda t: is_variant(t) and not t.shape),
    "tensor values updates grad": _tensor(
        "a tensor of data", lambda t: not is_variant(t) and not isinstance(t.element, Resource)
    ),
    "index length max_num_elements num_elements size": _tensor("one integer", lambda t: _holds_integers(t, (0,))),
    "element_shape": _tensor("a shape, or -1", lambda t: _holds_integers(t, (0, 1))),
    "begin end strides lengths leading_dims start_indices size_indices": _tensor(
        "a vector of integers", lambda t: _holds_integers(t, (1,))
    ),
    "indices": _tensor("a tensor of integers", lambda t: isinstance(t.element, IntegerType)),
}


class _Op(Signature):
    constraints = {name: kind for names, kind in _KINDS.items() for name in names.split()}  # noqa: RUF012


ROW_SCATTERS = " ".join([f"ResourceScatter{how}" for how in ("Add", "Div", "Max", "Min", "Mul", "Sub", "Update")])
POINT_SCATTERS = " ".join([f"ResourceScatterNd{how}" for how in ("Add", "Max", "Min", "Sub", "Update")])

VARIABLES: Table = {
    "VarHandleOp": _Op("-> resource", "The variable of a name.", container=ANY_WORD, shared_name=ANY_WORD),
    "VarIsInitializedOp": _Op("resource -> is_initialized", "Whether a variable has a value."),
    "VariableShape": _Op("resource -> output", "The shape of a variable's value."),
    "ReadVariableOp": _Op("resource -> value", "The value of a variable."),
    "AssignVariableOp": _Op("resource value ->", "Gives a variable a value.", validate_shape=OFF),
    "AssignAddVariableOp AssignSubVariableOp": _Op("resource value ->", "Changes a variable by a value."),
    "DestroyResourceOp": _Op("resource ->", "Leaves a variable without a value.", ignore_lookup_error=ON),
    "DisableCopyOnRead": _Op("resource ->", "A hint for a variable, which changes no value."),
    "ResourceGather": _Op("resource indices -> output", "Some rows of a variable.", batch_dims=ZERO),
    "ResourceGatherNd": _Op("resource indices -> output", "The slices of a variable at some points."),
    ROW_SCATTERS: _Op("resource indices updates ->", "Changes rows of a variable."),
    POINT_SCATTERS: _Op(
        "resource indices updates ->", "Changes the slices of a variable at some points.", bad_indices_policy=ANY_WORD
    ),
    "ResourceStridedSliceAssign": _Op(
        "resource begin end strides value ->", "Python's `variable[...] = value`.", **MASKS
    ),
}


def _step(parts: str, **flags: Property) -> Signature:
    return _Op(f"{parts} ->", "One step of that optimizer, on a variable and its slots.", **flags)


OPTIMIZERS: Table = {
    "ResourceApplyAdaMax": _step("var m v beta1_power lr beta1 beta2 epsilon grad"),
    "ResourceApplyAdadelta": _step("var accum accum_update lr rho epsilon grad"),
    "ResourceApplyAdagrad": _step("var accum lr grad", update_slots=ON),
    "ResourceApplyAdagradDA": _step("var accum squares grad lr l1 l2 global_step"),
    "ResourceApplyAdagradV2": _step("var accum lr epsilon grad", update_slots=ON),
    "ResourceApplyAdam": _step("var m v beta1_power beta2_power lr beta1 beta2 epsilon grad", use_nesterov=OFF),
    "ResourceApplyAdamWithAmsgrad": _step("var m v vhat beta1_power beta2_power lr beta1 beta2 epsilon grad"),
    "ResourceApplyAddSign": _step("var m lr alpha sign_decay beta grad"),
    "ResourceApplyCenteredRMSProp": _step("var mg ms mom lr rho momentum epsilon grad"),
    "ResourceApplyFtrl": _step("var accum linear grad lr l1 l2 lr_power", multiply_linear_by_lr=OFF),
    "ResourceApplyFtrlV2": _step("var accum linear grad lr l1 l2 l2_shrinkage lr_power", multiply_linear_by_lr=OFF),
    "ResourceApplyGradientDescent": _step("var lr grad"),
    "ResourceApplyKerasMomentum ResourceApplyMomentum": _step("var accum lr grad momentum", use_nesterov=OFF),
    "ResourceApplyPowerSign": _step("var m lr logbase sign_decay beta grad"),
    "ResourceApplyProximalAdagrad": _step("var accum lr l1 l2 grad"),
    "ResourceApplyProximalGradientDescent": _step("var lr l1 l2 grad"),
    "ResourceApplyRMSProp": _step("var ms mom lr rho momentum epsilon grad"),
}

LISTS: Table = {
    "EmptyTensorList": _Op("element_shape max_num_elements -> handle", "A list that may grow to a length."),
    "TensorListReserve": _Op("element_shape num_elements -> handle", "A list whose elements are not set."),
    "TensorListFromTensor": _Op("tensor element_shape -> handle", "The list of a tensor's rows."),
    "TensorListScatter": _Op("tensor indices element_shape -> handle", "A list with rows at some indices."),
    "TensorListScatterV2": _Op(
        "tensor indices element_shape num_elements -> handle", "A list of a length, with rows at some indices."
    ),
    "TensorListSplit": _Op("tensor element_shape lengths -> handle", "The list of a tensor's parts."),
    "TensorListSetItem": _Op(
        "handle index item -> changed", "The list with another element.", resize_if_index_out_of_bounds=OFF
    ),
    "TensorListScatterIntoExistingList": _Op("handle tensor indices -> changed", "The list with other elements."),
    "TensorListPushBack": _Op("handle item -> changed", "The list with one more element."),
    "TensorListPopBack": _Op("handle element_shape -> changed item", "All but the last element, and that."),
    "TensorListResize": _Op("handle size -> changed", "The list at another length."),
    "TensorListLength": _Op("handle -> length", "The number of a list's elements."),
    "TensorListElementShape": _Op("handle -> element_shape", "The shape that a list was made with."),
    "TensorListGetItem": _Op("handle index element_shape -> item", "An element, or zeros if it is not set."),
    "TensorListGather": _Op("handle indices element_shape -> values", "Some elements, as the rows of a tensor."),
    "TensorListStack": _Op(
        "handle element_shape -> tensor", "All elements, as the rows of a tensor.", num_elements=INT.implying(-1)
    ),
    "TensorListConcatV2": _Op(
        "handle element_shape leading_dims -> tensor lengths", "All elements, joined along their first dimension."
    ),
}

OPTIONALS: Table = {
    "OptionalNone": _Op("-> optional", "An optional without a value."),
    "OptionalFromValue": _Op("components* -> optional", "An optional of some tensors."),
    "OptionalHasValue": _Op("optional -> has_value", "Whether an optional has a value."),
    "OptionalGetValue": _Op("optional -> components*", "The tensors of an optional."),
}

_SEEDS = dict.fromkeys(("seed", "seed2"), ZERO)
OTHERS: Table = {
    "NoOp": _Op("->", "Does nothing, and so only joins control edges."),
    "Assert": _Op("condition data* ->", "Fails unless a condition holds.", summarize=INT.implying(3)),
    "ToBool": _Op("input -> output", "Whether a scalar is not zero, or any other tensor is not empty."),
    "FakeParam": _Op("-> output", "Stands for a result of the other branch, and is never read.", shape=UNCHECKED),
    "RandomUniform RandomStandardNormal": _Op("shape -> output", "Random numbers, which differ each time.", **_SEEDS),
    "RandomUniformInt": _Op("shape minval maxval -> output", "Random integers, which differ each time.", **_SEEDS),
    "Multinomial": _Op("logits num_samples -> output", "Random classes for each row, by its softmax.", **_SEEDS),
    "XlaDynamicSlice": _Op("input start_indices size_indices -> output", "A box, moved inside the tensor."),
    "XlaDynamicUpdateSlice": _Op("input update indices -> output", "Replaces a box, moved inside the tensor."),
}

STATE_OPS = VARIABLES | OPTIMIZERS | LISTS | OPTIONALS | OTHERS
