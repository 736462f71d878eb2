"""TensorFlow's `tf` dialect, whose ops are written in generic form: constants, calls and control flow."""

from __future__ import annotations

from pyopt.definitions.constraints import ANY_TYPE
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining
from pyopt.definitions.properties import ANY_ATTRIBUTE
from pyopt.dialects.tf.devices import parse_device, spell_device
from pyopt.ir.attributes import FALSE, TRUE, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType, TensorType, Type
from pyopt.ir.values import Value

tf = Dialect("tf", lazy=True, keeps_names=True)

CONST = tf.define(
    "Const", results={"output": ANY_TYPE}, properties={"value": ANY_ATTRIBUTE}, traits=Trait.PURE | Trait.CONSTANT
)
CONST.result_names(lambda op: ["cst"])
CAST = tf.describe("Cast", properties=["Truncate"])
ENSURE_SHAPE = tf.describe("EnsureShape", properties=["shape"])

IF = tf.describe("If", properties=["then_branch", "else_branch", "is_stateless"])
tf.describe("Case", properties=["branches", "is_stateless"])
tf.describe("While", properties=["cond", "body", "parallel_iterations", "is_stateless", "shape_invariant"])

_CALL_PROPERTIES = ["f", "config", "config_proto", "executor_type", "arg_attrs", "res_attrs"]
PARTITIONED_CALL, STATEFUL_PARTITIONED_CALL = (
    tf.describe(name, Trait.CALL, _CALL_PROPERTIES, callee="f")
    for name in ("PartitionedCall", "StatefulPartitionedCall")
)
LEGACY_CALL = tf.describe(
    "LegacyCall", Trait.CALL, ["f", "_disable_call_shape_inference", "arg_attrs", "res_attrs"], callee="f"
)


@PARTITIONED_CALL.verify_symbols
@STATEFUL_PARTITIONED_CALL.verify_symbols
@LEGACY_CALL.verify_symbols
def verify_call(op: Operation, symbols: SymbolTables) -> None:
    reference = op.attr("f")
    if not isinstance(reference, SymbolRefAttr):
        raise op.error("requires attribute 'f'")
    callee = symbols.resolve(op, reference)
    if callee is None or (reference.nested and visibility(callee) == "private"):
        raise op.error(f"'f' attribute refers to an undefined function: {reference}")
    stated = callee.attr("function_type")
    type_ = stated.value if isinstance(stated, TypeAttr) else None
    if isinstance(type_, FunctionType) and len(type_.inputs) != len(op.operands):
        raise op.error(
            f"argument count mismatch: 'args' has {len(op.operands)} argument(s), "
            f"but '{reference}' expects {len(type_.inputs)}"
        )


def cast(value: Value, type_: Type) -> Operation:
    """A detached `tf.Cast`."""
    return Operation.create(CAST, value, result_types=[type_], properties={"Truncate": FALSE})


class _Inlining(Inlining):
    def allows_call(self, call: Operation, callee: Operation) -> bool:
        return callee.attr("tf._noinline") is not TRUE or callee.attr("tf._XlaMustCompile") is not None

    def convert(self, value: Value, type_: Type) -> Operation | None:
        return cast(value, type_) if isinstance(value.type, TensorType) and isinstance(type_, TensorType) else None

    def adapt(self, call: Operation, op: Operation) -> None:
        """The call's device fills in what the op's leaves unset."""
        outer, own = call.attr("device"), op.attr("device")
        inherited = parse_device(outer.value) if isinstance(outer, StringAttr) else None
        if inherited is None or op.definition.dialect is not tf or op.carried is not None:
            return
        if not isinstance(own, StringAttr) or not own.value:
            op.set_attr("device", outer)
        elif (parts := parse_device(own.value)) is not None:
            op.set_attr("device", StringAttr(spell_device(inherited | parts)))


tf.inlining = _Inlining()
