"""The control-flow primitives of a graph. Each takes control inputs after its data, and most give a control result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pyopt.definitions.constraints import ANY_TYPE, ANY_TYPES, Constraint
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import STRING, Property
from pyopt.dialects.tf.types import are_broadcastable, is_reference
from pyopt.dialects.tf_executor.graphs import (
    A_CONTROL,
    A_TOKEN,
    CONTROL,
    CONTROLS,
    IN_GRAPH,
    check_controls_last,
    name_results,
    tf_executor,
)
from pyopt.ir.attributes import FALSE, TRUE, Attribute, DictionaryAttr, IntegerAttr, StringAttr
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.limits import MAX_RESULTS
from pyopt.ir.operations import Operation
from pyopt.ir.strings import unquote
from pyopt.ir.types import I1, I32, I64, FunctionType, TensorType, Type
from pyopt.syntax.op_templates import OpTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_FLAG, _COUNT = TensorType((), I1), TensorType((), I32)
_TENSOR = Constraint("tensor of any type values", lambda t: isinstance(t, TensorType))
_FLAGS = Constraint("tensor of 1-bit signless integer values", lambda t: isinstance(t, TensorType) and t.element is I1)
_COUNTS = Constraint(
    "tensor of 32-bit signless integer values", lambda t: isinstance(t, TensorType) and t.element is I32
)

_Short = Callable[[Type], tuple[Sequence[Type], Sequence[Type]]]
"""The types of the data operands and data results that a single type stands for."""


def _integer(default: Attribute | None = None) -> Property:
    return Property(
        "64-bit signless integer attribute", lambda a: isinstance(a, IntegerAttr) and a.type is I64, default=default
    )


def _node(name: str, operands: dict[str, Constraint], results: dict[str, Constraint], **facts: Any) -> OpDef:
    inputs = operands if any(c.variadic for c in operands.values()) else {**operands, "controlInputs": CONTROLS}
    outputs = {**results, "control": A_CONTROL}
    return name_results(tf_executor.define(name, operands=inputs, results=outputs, parents=IN_GRAPH, **facts))


def _read(
    definition: OpDef,
    short: _Short,
    operands: list[Slot],
    types: list[Type],
    attributes: DictionaryAttr | None,
    **rest: Any,
) -> OpTemplate:
    if len(types) != 1:
        raise Malformed(" expects only a single data type")
    if isinstance(types[0], FunctionType):
        inputs, results = types[0].inputs, types[0].results
    else:
        data, outputs = short(types[0])
        if len(operands) < len(data):
            raise Malformed(
                " expects a single data type and a predicate" if definition is SWITCH else " expects more operands"
            )
        inputs, results = (*data, *[CONTROL] * (len(operands) - len(data))), (*outputs, CONTROL)
    return OpTemplate(definition, operands, inputs, results, attributes=attributes, **rest)


def _spell_types(op: Operation, short: _Short, p: Printer) -> str:
    """The single type if that stands for the op's types, and else all of them."""
    type_ = op.results[0].type
    inputs, outputs = short(type_)
    is_short = tuple(inputs) == tuple([t for t in op.operand_types if t is not CONTROL]) and op.result_types[
        :-1
    ] == tuple(outputs)
    return p.spell(type_ if is_short else FunctionType(op.operand_types, op.result_types))


def _plain_syntax(definition: OpDef, short: _Short) -> None:
    """`operands : types attributes`."""
    definition.parser("node")(partial(_read, definition, short))
    definition.printer(
        lambda op, p: p.write(f" {p.values(op.operands)} : {_spell_types(op, short, p)}{p.attributes(op)}")
    )


def _passes_data(definition: OpDef, *results: str) -> None:
    """The first operand goes to each of the first results."""

    @definition.verify_signature
    def verify(op: Operation) -> None:
        for result, noun in zip(op.results, results, strict=False):
            if not are_broadcastable(op.operands[0].type, result.type):
                raise op.error(f"failed to verify that data operand must be broadcastable to {noun}")


def _one_to_one(type_: Type) -> tuple[Sequence[Type], Sequence[Type]]:
    return [type_], [type_]


def _check_tensors(op: Operation, source: Type, target: Type, rule: str) -> None:
    if is_reference(target) and not is_reference(source):
        raise op.error(f"expects same operand and output element type but got '{source}' vs '{target}'")
    if not are_broadcastable(source, target):
        raise op.error(f"expects {rule} but got '{source}' vs '{target}'")


SWITCH = _node("Switch", {"data": ANY_TYPE, "predicate": _FLAGS}, {"falseOutput": ANY_TYPE, "trueOutput": ANY_TYPE})
_plain_syntax(SWITCH, lambda type_: ([type_, _FLAG], [type_, type_]))
_passes_data(SWITCH, "true result", "false result")

SWITCH_N = _node(
    "_SwitchN", {"data": ANY_TYPE, "index": _COUNTS}, {"outputs": ANY_TYPES}, properties={"num_outs": _integer()}
)


@SWITCH_N.parser("switch_n")
def parse_switch_n(data: Slot, index: Slot, count: int, controls: list[Slot] | None, *rest: Any) -> OpTemplate:
    if not 0 < count <= MAX_RESULTS:
        raise Malformed("expects a positive number of outputs")
    operands, properties = [data, index, *(controls or ())], {"num_outs": IntegerAttr(count)}
    return _read(SWITCH_N, lambda type_: ([type_, _COUNT], [type_] * count), operands, *rest, properties=properties)


@SWITCH_N.printer
def print_switch_n(op: Operation, p: Printer) -> None:
    count, controls = len(op.results) - 1, op.operands[2:]
    types = _spell_types(op, lambda type_: ([type_, _COUNT], [type_] * count), p)
    listed = f" ({p.values(controls)})" if controls else ""
    p.write(f" {p.values(op.operands[:2])} of {count}{listed} : {types}{p.attributes(op, ['num_outs'])}")


@SWITCH_N.verify_signature
def verify_switch_n(op: Operation) -> None:
    stated, data = op.properties["num_outs"], op.operands[0].type
    if stated is not IntegerAttr(len(op.results) - 1) or len(op.results) < 2:
        raise op.error(f"expect `num_outs` ({getattr(stated, 'value', '')}) results but got {len(op.results) - 1}")
    if not isinstance(data, TensorType):
        raise op.error(f"expects data operand to have tensor type but got '{data}'")
    for output in op.result_types[:-1]:
        if not isinstance(output, TensorType):
            raise op.error(f"expects outputs to have tensor type but got '{output}'")
        _check_tensors(op, data, output, "data operand to be broadcastable with all output types")


MERGE = _node("Merge", {"inputs_and_control": ANY_TYPES}, {"output": _TENSOR, "value_index": _COUNTS})
_plain_syntax(MERGE, lambda type_: ([type_, type_], [type_, _COUNT]))


@MERGE.verify_signature
def verify_merge(op: Operation) -> None:
    check_controls_last(op)
    if not op.operands or op.operands[0].type is CONTROL:
        raise op.error("expects a non-control input" if op.operands else "expects at least one operand")
    for type_ in [type_ for type_ in op.operand_types if type_ is not CONTROL]:
        if not isinstance(type_, TensorType):
            raise op.error(f"expects data operands to have tensor type but got '{type_}'")
        _check_tensors(op, type_, op.results[0].type, "all operands to be broadcastable with output type")


ENTER = _node(
    "Enter",
    {"data": ANY_TYPE},
    {"output": ANY_TYPE},
    properties={
        "frame_name": STRING,
        "is_constant": Property("bool attribute", lambda a: a in (TRUE, FALSE), default=FALSE),
        "parallel_iterations": _integer(IntegerAttr(10)),
    },
)
_passes_data(ENTER, "result")


@ENTER.parser("enter")
def parse_enter(
    operands: list[Slot], frame: str, iterations: int | None, constant: str | None, *rest: Any
) -> OpTemplate:
    properties = {
        "frame_name": StringAttr(unquote(frame)),
        "is_constant": TRUE if constant else FALSE,
        "parallel_iterations": IntegerAttr(10 if iterations is None else iterations),
    }
    return _read(ENTER, _one_to_one, operands, *rest, properties=properties)


@ENTER.printer
def print_enter(op: Operation, p: Printer) -> None:
    iterations = op.properties["parallel_iterations"]
    p.write(f" {p.values(op.operands)} frame {p.spell(op.properties['frame_name'])}")
    if iterations is not ENTER.defaults["parallel_iterations"]:
        p.write(f" parallel_iterations {iterations.spell_short(p.spell)}")
    p.write(" constant" * (op.properties["is_constant"] is TRUE))
    p.write(f" : {_spell_types(op, _one_to_one, p)}{p.attributes(op, ENTER.properties)}")


EXIT = _node("Exit", {"data": ANY_TYPE}, {"output": ANY_TYPE})
_plain_syntax(EXIT, _one_to_one)
_passes_data(EXIT, "result")

LOOP_COND = _node("LoopCond", {"input": _FLAGS}, {"output": _FLAGS})
_plain_syntax(LOOP_COND, _one_to_one)

CONTROL_TRIGGER = tf_executor.define(
    "ControlTrigger",
    operands={"controlInputs": CONTROLS},
    results={"control": A_CONTROL},
    parents=IN_GRAPH,
    syntax="$controlInputs attr-dict",
)

SOURCE = name_results(
    tf_executor.define(
        "NextIteration.Source",
        results={"output": ANY_TYPE, "token": A_TOKEN, "control": A_CONTROL},
        parents=IN_GRAPH,
        syntax="`:` type($output) attr-dict",
    )
)
SINK = tf_executor.define(
    "NextIteration.Sink",
    operands={"token": A_TOKEN, "input": ANY_TYPE, "controlInputs": CONTROLS},
    parents=IN_GRAPH,
    syntax="`[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict",
)


@SOURCE.verify
def verify_source(op: Operation) -> None:
    token = op.results[1]
    if not token.has_one_use:
        raise op.error("expects a single user for produced token")
    if token.users[0].definition is not SINK:
        raise op.error("token should be consumed by a sink op")


@SINK.verify
def verify_sink(op: Operation) -> None:
    source, type_ = op.operands[0].defining_op, op.operands[1].type
    if source is None or source.definition is not SOURCE:
        raise op.error(f"expects a token {'' if source else 'directly '}produced by a {SOURCE.name} op")
    if source.results and type_ is not source.results[0].type:
        raise op.error(f"input type '{type_}' mismatch the {SOURCE.name} output type: '{source.results[0].type}'")
