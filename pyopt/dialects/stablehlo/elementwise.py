"""The ops that work element by element, and constants. Those that convert are in `conversions`."""

from __future__ import annotations

from functools import lru_cache

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Constraint
from pyopt.definitions.interfaces import ConstantLike
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import ELEMENTS, I32_ATTR
from pyopt.dialects.quant import UniformType
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.stablehlo import kinds
from pyopt.dialects.stablehlo.attributes import COMPARISON_DIRECTION, COMPARISON_TYPE, RESULT_ACCURACY, ResultAccuracy
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define, define_pure, stated_element, takes_any_sizes
from pyopt.dialects.stablehlo.dialect import stablehlo
from pyopt.dialects.stablehlo.directives import same_type
from pyopt.dialects.stablehlo.kinds import (
    INEXACT_TENSOR,
    INT_TENSOR,
    NUMBER_TENSOR,
    PRED_TENSOR,
    REAL_TENSOR,
    TENSOR,
    tensors,
)
from pyopt.dialects.stablehlo.shapes import Tensor, common_dims, is_static, require_same_elements, tensor_of
from pyopt.ir.attributes import Attribute, DictionaryAttr
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, ComplexType, IntegerType, Type, element_type

CONSTANT = define(
    "constant",
    "A tensor that is given in full.",
    properties={"value": ELEMENTS},
    results={"output": tensors(*kinds.PLAIN, kinds.QUANT, kinds.PER_AXIS, static=True)},
    traits=Trait.PURE,
    interfaces=[ConstantLike()],
    syntax="`` custom<Constant>(attr-dict, $value, type($output))",
)
CONSTANT.result_names(lambda op: ["c" if isinstance(element_type(op.results[0].type), IntegerType) else "cst"])


@CONSTANT.infer
def constant_type(op: Operation, value: ElementsAttr) -> Type:
    """A quantized constant holds its storage integers."""
    stated, stored = stated_element(op, value.type.element), value.type.element
    if isinstance(stated, UniformType) and isinstance(stored, IntegerType):
        is_storage = stored.width == stated.width and (stored.signedness != "u") == stated.is_signed
        return value.type.with_element(stated) if is_storage else value.type
    return value.type


_may_be_constant = lru_cache(maxsize=256)(CONSTANT.results["output"].accepts)


def _materialize(value: Attribute, type_: Type) -> Operation | None:
    fits = isinstance(value, ElementsAttr) and value.type is type_ and _may_be_constant(type_)
    return Operation(CONSTANT, (), (type_,), DictionaryAttr((("value", value),))) if fits else None


stablehlo.materialize = _materialize


def common_type(*operands: Tensor) -> Type:
    """The type of operands that must all have one."""
    if operands.count(operands[0]) == len(operands):
        return operands[0]
    require_same_elements(operands)
    return tensor_of(common_dims(operands), operands[0].element)


def _uniform(mnemonic: str, summary: str, kind: Constraint, names: tuple[str, ...], **facts: object) -> OpDef:
    """An op whose operands and result have one type."""
    syntax = f"{' `,` '.join(['$' + name for name in names])} attr-dict `:` {same_type(*names)}"
    operands = dict.fromkeys(names, kind)
    return define_pure(
        mnemonic, summary, stablehlo, operands=operands, results={"result": kind}, syntax=syntax, **facts
    )


def _unary(mnemonic: str, summary: str, kind: Constraint, **facts: object) -> OpDef:
    definition = _uniform(mnemonic, summary, kind, ("operand",), **facts)
    definition.infer(common_type)
    return takes_any_sizes(definition)


def _binary(mnemonic: str, summary: str, kind: Constraint) -> OpDef:
    definition = _uniform(mnemonic, summary, kind, ("lhs", "rhs"))
    definition.infer(common_type)
    return definition


def _approximate(mnemonic: str, summary: str) -> OpDef:
    definition = _unary(mnemonic, summary, INEXACT_TENSOR, properties={"result_accuracy": RESULT_ACCURACY})
    definition.constrain(_check_accuracy)
    return definition


def _check_accuracy(result_accuracy: ResultAccuracy) -> None:
    tolerances = result_accuracy.atol.value, result_accuracy.rtol.value, result_accuracy.ulps
    require(
        not any(tolerance < 0 for tolerance in tolerances), "expects no tolerance of result_accuracy to be negative"
    )
    require(
        any(tolerances) == (result_accuracy.mode == "TOLERANCE"),
        "expects result_accuracy to state a tolerance if and only if its mode is TOLERANCE",
    )


CBRT = _approximate("cbrt", "Cube root.")
COSINE = _approximate("cosine", "Cosine.")
EXP2 = _approximate("exp2", "2 to the power of the operand.")
EXPONENTIAL = _approximate("exponential", "e to the power of the operand.")
EXPONENTIAL_MINUS_ONE = _approximate("exponential_minus_one", "exp(x) - 1, accurate near 0.")
LOG = _approximate("log", "Natural logarithm.")
LOG2 = _approximate("log2", "Logarithm to base 2.")
LOG_PLUS_ONE = _approximate("log_plus_one", "log(1 + x), accurate near 0.")
LOGISTIC = _approximate("logistic", "1 / (1 + exp(-x)).")
RSQRT = _approximate("rsqrt", "Reciprocal of the square root.")
SINE = _approximate("sine", "Sine.")
SQRT = _approximate("sqrt", "Square root.")
TAN = _approximate("tan", "Tangent.")
TANH = _approximate("tanh", "Hyperbolic tangent.")

_BITS = tensors(kinds.PRED, kinds.INT)
CEIL = _unary("ceil", "Rounds up to an integer.", REAL_TENSOR)
COUNT_LEADING_ZEROS = _unary("count_leading_zeros", "The number of zero bits above the highest one.", INT_TENSOR)
FLOOR = _unary("floor", "Rounds down to an integer.", REAL_TENSOR)
NEGATE = _unary("negate", "Negation. Integers wrap.", NUMBER_TENSOR)
NOT = _unary("not", "Inverts every bit.", _BITS)
POPCNT = _unary("popcnt", "The number of one bits.", INT_TENSOR)
ROUND_NEAREST_AFZ = _unary("round_nearest_afz", "Rounds to an integer, with ties away from zero.", REAL_TENSOR)
ROUND_NEAREST_EVEN = _unary("round_nearest_even", "Rounds to an integer, with ties to the even one.", REAL_TENSOR)
SIGN = _unary("sign", "-1, 0 or 1, or the direction of a complex number.", kinds.SIGNED_TENSOR)

ADD = _uniform("add", "Sum. Integers wrap, and for booleans it is `or`.", kinds.ANY_QUANT_TENSOR, ("lhs", "rhs"))
AND = _binary("and", "Bitwise and.", _BITS)
ATAN2 = _binary("atan2", "The angle of the point (rhs, lhs).", INEXACT_TENSOR)
DIVIDE = _binary("divide", "Quotient. For integers it is rounded towards zero.", NUMBER_TENSOR)
MAXIMUM = _binary("maximum", "The greater operand, or NaN if either is.", TENSOR)
MINIMUM = _binary("minimum", "The lesser operand, or NaN if either is.", TENSOR)
MULTIPLY = _binary("multiply", "Product. Integers wrap, and for booleans it is `and`.", TENSOR)
OR = _binary("or", "Bitwise or.", _BITS)
POWER = _binary("power", "lhs to the power of rhs.", NUMBER_TENSOR)
REMAINDER = _binary("remainder", "Remainder, with the sign of the dividend.", NUMBER_TENSOR)
SHIFT_LEFT = _binary("shift_left", "Shifts bits up.", INT_TENSOR)
SHIFT_RIGHT_ARITHMETIC = _binary("shift_right_arithmetic", "Shifts bits down, copying the highest.", INT_TENSOR)
SHIFT_RIGHT_LOGICAL = _binary("shift_right_logical", "Shifts bits down, filling with zeros.", INT_TENSOR)
SUBTRACT = _binary("subtract", "Difference. Integers wrap.", NUMBER_TENSOR)
XOR = _binary("xor", "Bitwise exclusive or.", _BITS)
FMA = _uniform("fma", "a * b + c, rounded once.", kinds.FLOAT_TENSOR, ("a", "b", "c"))
FMA.infer(common_type)

COMMUTATIVE = frozenset([ADD, AND, MAXIMUM, MINIMUM, MULTIPLY, OR, XOR])
"""They lack the trait, as upstream's do, so that `--canonicalize` leaves their operands in order."""


@DIVIDE.speculatable_if
@REMAINDER.speculatable_if
def _divides_floats(op: Operation) -> bool:
    return all(map(is_static, op.operand_types)) and not isinstance(element_type(op.result.type), IntegerType)


@ADD.infer
def sum_type(op: Operation, lhs: Tensor, rhs: Tensor) -> Type:
    """Quantized operands may differ in their ranges and in whether they are quantized per axis."""
    a, b = lhs.element, rhs.element
    if not (isinstance(a, UniformType) and isinstance(b, UniformType)):
        return common_type(lhs, rhs)
    result = stated_element(op, a if a.is_per_axis else b)
    require(isinstance(result, UniformType), "expects a quantized result for quantized operands")
    assert isinstance(result, UniformType)
    is_alike = a.width == b.width == result.width and a.is_signed == b.is_signed == result.is_signed
    require(is_alike, "expects one storage type for all operands and results")
    require(a.expressed is b.expressed is result.expressed, "expects one expressed type for all operands and results")
    require(
        {a.axis, b.axis} - {None} == {result.axis} - {None},
        "expects the result to be quantized along the dimension that its operands are, if any",
    )
    return tensor_of(common_dims([lhs, rhs]), result)


IS_FINITE = define_pure(
    "is_finite",
    "Whether a float is neither infinite nor NaN.",
    operands={"x": REAL_TENSOR},
    results={"y": PRED_TENSOR},
    syntax=f"$x {FUNCTIONAL}",
)
COMPARE = define_pure(
    "compare",
    "Compares two tensors.",
    operands={"lhs": TENSOR, "rhs": TENSOR},
    properties={"comparison_direction": COMPARISON_DIRECTION, "compare_type": COMPARISON_TYPE.or_none()},
    results={"result": PRED_TENSOR},
    syntax=f"$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)? {FUNCTIONAL}",
)


@IS_FINITE.infer
@COMPARE.infer
def boolean_type(*operands: Tensor) -> Type:
    require_same_elements(operands, "all operands")
    return tensor_of(common_dims(operands), I1)


COMPLEX = define_pure(
    "complex",
    "Makes complex numbers of real and imaginary parts.",
    operands=dict.fromkeys(("lhs", "rhs"), tensors(kinds.F32_OR_F64)),
    results={"result": tensors(kinds.COMPLEX)},
    syntax="$lhs `,` $rhs attr-dict `:` custom<ComplexOpType>(type($lhs), type($rhs), type($result))",
)


@COMPLEX.infer
def complex_type(lhs: Tensor, rhs: Tensor) -> Type:
    require_same_elements([lhs, rhs], "all operands")
    return tensor_of(common_dims([lhs, rhs]), ComplexType(lhs.element))


CLAMP = define_pure(
    "clamp",
    "Keeps the operand between two limits, each of which may be a scalar.",
    operands=dict.fromkeys(("min", "operand", "max"), TENSOR),
    results={"result": TENSOR},
    syntax=f"$min `,` $operand `,` $max attr-dict `:` {same_type('min', 'operand', 'max')}",
)


@CLAMP.infer
def clamped_type(min: Tensor, operand: Tensor, max: Tensor) -> Type:
    require_same_elements([min, operand, max])
    for name, limit in (("min", min), ("max", max)):
        fits = not limit.shape or shapes_agree(limit.shape, operand.shape)
        require(fits, f"expects {name} to be a scalar or to have the shape of the operand")
    return operand


SELECT = define_pure(
    "select",
    "Takes each element from one of two tensors. A scalar predicate takes a whole one.",
    operands={"pred": PRED_TENSOR, "on_true": TENSOR, "on_false": TENSOR},
    results={"result": TENSOR},
    syntax="$pred `,` $on_true `,` $on_false attr-dict `:` "
    "custom<SelectOpType>(type($pred), type($on_true), type($on_false), type($result))",
)


@SELECT.infer
def selected_type(pred: Tensor, on_true: Tensor, on_false: Tensor) -> Type:
    require(
        not pred.shape or shapes_agree(pred.shape, on_true.shape),
        "expects the predicate to be a scalar or to have the shape of the other operands",
    )
    return common_type(on_true, on_false)


REDUCE_PRECISION = define_pure(
    "reduce_precision",
    "Rounds to a float format with fewer bits, and back.",
    operands={"operand": REAL_TENSOR},
    properties={
        "exponent_bits": I32_ATTR.such_that("whose value is positive", lambda n: n > 0),
        "mantissa_bits": I32_ATTR.such_that("whose value is non-negative", lambda n: n >= 0),
    },
    results={"output": REAL_TENSOR},
    syntax="$operand `,` `format` `=` custom<ExponentMantissa>($exponent_bits, $mantissa_bits) attr-dict `:` "
    + same_type("operand", result="output"),
)
REDUCE_PRECISION.infer(common_type)
