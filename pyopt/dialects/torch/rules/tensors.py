"""Ops that give a value tensor as it is, and those on small constant ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from pyopt.dialects import torch
from pyopt.dialects.torch.effects import is_frozen
from pyopt.dialects.torch.records import record
from pyopt.dialects.torch.rules.common import constant_of, folds, items_of, known, made_by, new_list, rewrites
from pyopt.dialects.torch.types import ValueTensorType
from pyopt.ir.attributes import Attribute, FloatAttr
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import ComplexType, FloatType, IntegerType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import evaluate_constants

_MOST_FOLDED = 64
"""Elements of an operand or a result that is no splat. Beyond that, the op is shorter than its constant."""
_END = 2**63 - 1

Test = Callable[[Operation, ValueTensorType], object]


def _is_static(op: Operation, type_: ValueTensorType) -> bool:
    return type_.static_shape is not None


def _has_one_unknown_size(op: Operation, type_: ValueTensorType) -> bool:
    """The number of elements then settles that size."""
    return type_.shape is not None and type_.shape.count(None) <= 1 and 0 not in type_.shape


def _has_rank(op: Operation, type_: ValueTensorType) -> bool:
    return type_.shape is not None


def _keeps_dtype(op: Operation, type_: ValueTensorType) -> bool:
    names = op.definition.operands.keys() & {"device", "layout", "pin_memory"}
    stays = all(known(op[name]) in (None, False) for name in names if name != "layout")
    return type_.dtype is not None and stays and ("layout" not in names or known(op["layout"]) in (None, 0))


def _keeps_order(op: Operation, type_: ValueTensorType) -> bool:
    """The items come first, since seeing that the list never changes takes a look at all its users."""
    listed, rank = made_by(op["dims"], "prim.ListConstruct"), len(type_.shape or ())
    if listed is None or len(listed.operands) != rank:
        return False
    return all(known(dim) in (n, n - rank) for n, dim in enumerate(listed.operands)) and is_frozen(listed.result)


def _is_whole_slice(op: Operation, type_: ValueTensorType) -> bool:
    start, end, step = map(known, op.operands[2:])
    return step == 1 and (type_.static_shape is not None or (start in (None, 0) and end in (None, _END)))


def _adds_nothing(op: Operation, type_: ValueTensorType) -> bool:
    """Not for floats, as -0 + 0 is +0."""
    return isinstance(type_.dtype, IntegerType) and known(op["other"]) == 0


def _scales_by_one(op: Operation, type_: ValueTensorType) -> bool:
    return type_.dtype is not None and not isinstance(type_.dtype, ComplexType) and known(op.operands[1]) == 1


_UNCHANGED_IF: dict[str, Test] = {
    "alias detach clone contiguous lift_fresh_copy prims::view_of": lambda op, type_: True,
    "view reshape _unsafe_view view_copy": _has_one_unknown_size,
    "flatten.using_ints unflatten.int squeeze squeeze.dim": _has_rank,
    "expand expand_as broadcast_to repeat narrow": _is_static,
    "to.dtype to.dtype_layout _to_copy type_as prims::convert_element_type": _keeps_dtype,
    "permute": _keeps_order,
    "transpose.int": lambda op, type_: known(op["dim0"]) == known(op["dim1"]),
    "slice.Tensor": _is_whole_slice,
    "dropout": lambda op, type_: known(op["train"]) is False,
    "add.Scalar sub.Scalar": _adds_nothing,
    "mul.Scalar div.Scalar pow.Tensor_Scalar": _scales_by_one,
    "ceil floor round trunc": lambda op, type_: isinstance(type_.dtype, IntegerType),
}
"""Each is asked only of an op whose first operand and result are value tensors of one type."""


def _fold_unchanged(test: Test, op: Operation) -> Value | None:
    tensor = op.operands[0]
    type_ = tensor.type
    return tensor if type_ is op.result.type and isinstance(type_, ValueTensorType) and test(op, type_) else None


for _names, _test in _UNCHANGED_IF.items():
    folds(_names)(partial(_fold_unchanged, _test))


@folds("cat")
def _fold_single_part(op: Operation) -> Value | None:
    parts = items_of(op.operands[0]) or ()
    is_same = len(parts) == 1 and parts[0].type is op.result.type and isinstance(parts[0].type, ValueTensorType)
    return parts[0] if is_same else None


@rewrites("cat")
def _drop_empty_parts(op: Operation, rewriter: Rewriter) -> bool | None:
    """Not one of another dtype, which has a say in that of the result."""
    type_, dim, parts = op.result.type, known(op["dim"]), items_of(op["tensors"]) or ()
    if not isinstance(type_, ValueTensorType) or type_.dtype is None or not isinstance(dim, int):
        return None

    def is_empty(part: Type) -> bool:
        shape = part.shape or () if isinstance(part, ValueTensorType) and part.dtype is type_.dtype else ()
        return shape == (0,) or (-len(shape) <= dim < len(shape) and shape[dim] == 0)

    kept = [part for part in parts if not is_empty(part.type)]
    if len(kept) in (0, len(parts)) or all(getattr(part.type, "dtype", None) is not type_.dtype for part in kept):
        return None
    rewriter.set_operands(op, [new_list(rewriter, kept, op["tensors"].type), op["dim"]])
    return True


@folds("where.self")
def _fold_known_choice(op: Operation) -> Value | None:
    condition, type_ = op.operands[0].constant, op.result.type
    if not (isinstance(condition, DenseElementsAttr) and condition.is_splat and isinstance(type_, ValueTensorType)):
        return None
    chosen = op.operands[1 if condition.numbers()[0] else 2]
    return chosen if chosen.type is type_ and type_.static_shape is not None and type_.dtype is not None else None


def _splat_type(op: Operation) -> TensorType | None:
    """That of a constant for its result, if that has elements."""
    type_ = op.result.type.stands_for() if isinstance(op.result.type, ValueTensorType) else None
    return type_ if isinstance(type_, TensorType) and type_.element_count else None


@folds("view reshape unsqueeze squeeze squeeze.dim flatten.using_ints unflatten.int permute transpose.int")
def _fold_rearranged_splat(op: Operation) -> Attribute | None:
    """Whatever the other operands are. This and the next rule spare most exports the import of NumPy."""
    splat = op.operands[0].constant
    if not (isinstance(splat, DenseElementsAttr) and splat.is_splat) or (type_ := _splat_type(op)) is None:
        return None
    is_same = (type_.element, type_.element_count) == (splat.type.element, splat.type.element_count)
    return DenseElementsAttr(type_, splat.data) if is_same else None


@folds("scalar_tensor full")
def _fold_exact_fill(op: Operation) -> Attribute | None:
    fill = op["s" if "s" in op.definition.operands else "fill_value"].constant
    type_ = _splat_type(op) if known(op["device"]) in (None, "cpu") else None
    if not isinstance(fill, FloatAttr) or type_ is None or not isinstance(type_.element, FloatType):
        return None
    stored = FloatAttr.of(fill.value, type_.element)
    return DenseElementsAttr.from_scalars(type_, [stored]) if stored.value == fill.value else None


def _is_small(constant: ElementsAttr) -> bool:
    is_short = (constant.type.element_count or 0) <= _MOST_FOLDED
    return isinstance(constant, DenseElementsAttr) and (is_short or constant.is_splat)


@folds(
    "zeros ones full scalar_tensor tensor.int tensor.float tensor.bool prim::NumToTensor.Scalar "
    "view reshape unsqueeze squeeze squeeze.dim flatten.using_ints unflatten.int expand broadcast_to permute "
    "transpose.int slice.Tensor select.int index_select to.dtype prims::convert_element_type "
    "add.Tensor add.Scalar sub.Tensor sub.Scalar rsub.Scalar mul.Tensor mul.Scalar div.Tensor div.Scalar "
    "div.Tensor_mode div.Scalar_mode remainder.Scalar neg abs sqrt log floor ceil bitwise_not logical_not where.self "
    "where.Scalar where.ScalarOther where.ScalarSelf eq.Tensor eq.Scalar ne.Scalar lt.Scalar le.Scalar gt.Scalar "
    "ge.Scalar item Int.Tensor IntImplicit Float.Tensor FloatImplicit Bool.Tensor"
)
def _fold_constants(op: Operation) -> Sequence[Attribute] | None:
    """Weights stay as they are, and so does a tensor that is made on another device."""
    type_, constants = op.result.type, []
    if isinstance(type_, torch.BaseTensorType) and (type_.static_shape is None or type_.stands_for() is type_):
        return None
    for operand in op.operands:
        constant = constant_of(operand)
        if constant is None or (isinstance(constant, ElementsAttr) and not _is_small(constant)):
            return None
        if operand.type is torch.DEVICE and known(operand) != "cpu":
            return None
        constants.append(constant)
    return evaluate_constants(op, constants, _MOST_FOLDED)


@rewrites("max_pool1d_with_indices max_pool2d_with_indices max_pool3d_with_indices")
def _drop_indices(op: Operation, rewriter: Rewriter) -> bool | None:
    values, indices = op.results
    if indices.is_used:
        return None
    plain = record(op.name.removeprefix("torch.").removesuffix("_with_indices"))
    rewriter.replace_uses(values, rewriter.create(plain, *op.operands, result_types=[values.type]).result)
    rewriter.erase(op)
    return True
