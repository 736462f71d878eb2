"""The control-flow primitives of a graph. Each takes control inputs after its data, and most give a control result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_TENSOR, ANY_TYPE, ANY_TYPES, BOOL, Constraint, Exactly, Shaped
from pyopt.definitions.interfaces import Flow
from pyopt.definitions.ops import OpDef
from pyopt.definitions.passing import Passing
from pyopt.definitions.properties import BOOL_ATTR, I64_ATTR, STRING
from pyopt.dialects.tf_executor.dialect import tf_executor
from pyopt.dialects.tf_executor.graphs import (
    A_CONTROL,
    A_TOKEN,
    CONTROL,
    CONTROLS,
    IN_GRAPH,
    check_controls_last,
    name_results,
)
from pyopt.dialects.tf_type import are_broadcastable, is_reference
from pyopt.ir.attributes import FALSE, TRUE, DictionaryAttr, IntegerAttr, StringAttr
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.limits import MAX_RESULTS
from pyopt.ir.operations import Operation
from pyopt.ir.strings import unquote
from pyopt.ir.types import I1, I32, UNKNOWN_TYPE, FunctionType, TensorType, Type
from pyopt.syntax.op_templates import OpTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_FLAG, _COUNT = TensorType((), I1), TensorType((), I32)
_FLAGS, _COUNTS = Shaped(TensorType, BOOL), Shaped(TensorType, Exactly(I32, "32-bit signless integer"))

_Short = Callable[[Type], tuple[Sequence[Type], Sequence[Type]]]
"""The types of the data operands and data results that a single type stands for."""


def _node(
    name: str, summary: str, operands: dict[str, Constraint], results: dict[str, Constraint], **facts: Any
) -> OpDef:
    inputs = operands if any(c.variadic for c in operands.values()) else {**operands, "controlInputs": CONTROLS}
    outputs = {**results, "control": A_CONTROL}
    return name_results(tf_executor.define(name, summary, operands=inputs, results=outputs, parents=IN_GRAPH, **facts))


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


def _is_short(op: Operation, short: _Short) -> bool:
    """Whether the type of the first result stands for all the op's types."""
    inputs, outputs = short(op.results[0].type)
    data = [type_ for type_ in op.operand_types if type_ is not CONTROL]
    return list(inputs) == data and tuple(outputs) == op.result_types[:-1]


def _spell_types(op: Operation, short: _Short, p: Printer) -> str:
    return p.spell(op.results[0].type if _is_short(op, short) else FunctionType(op.operand_types, op.result_types))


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


def _one_to_many(count: int) -> _Short:
    return lambda type_: ([type_, _COUNT], [type_] * count)


def _require_flow(source: Type, target: Type, rule: str) -> None:
    got = f"but got '{source}' vs '{target}'"
    require(is_reference(source) or not is_reference(target), f"expects same operand and output element type {got}")
    require(are_broadcastable(source, target), f"expects {rule} {got}")


SWITCH = _node(
    "Switch",
    "Hands its data to the output that the predicate selects. The other is dead.",
    {"data": ANY_TYPE, "predicate": _FLAGS},
    {"falseOutput": ANY_TYPE, "trueOutput": ANY_TYPE},
)
_plain_syntax(SWITCH, lambda type_: ([type_, _FLAG], [type_, type_]))
_passes_data(SWITCH, "true result", "false result")

SWITCH_N = _node(
    "_SwitchN",
    "Hands its data to the output that the index selects. The others are dead.",
    {"data": ANY_TYPE, "index": _COUNTS},
    {"outputs": ANY_TYPES},
    properties={"num_outs": I64_ATTR},
)
SWITCH_N.fits_syntax = lambda op: _is_short(op, _one_to_many(op["num_outs"]))  # TensorFlow reads only one type.


@SWITCH_N.parser("switch_n")
def parse_switch_n(data: Slot, index: Slot, count: int, controls: list[Slot] | None, *rest: Any) -> OpTemplate:
    """TensorFlow writes the type of the outputs alone, whatever those of the data and the index are."""
    if not 0 < count <= MAX_RESULTS:
        raise Malformed("expects a positive number of outputs")
    operands, properties = [data, index, *(controls or ())], {"num_outs": IntegerAttr(count)}
    return _read(SWITCH_N, lambda type_: ([UNKNOWN_TYPE] * 2, [type_] * count), operands, *rest, properties=properties)


@SWITCH_N.printer
def print_switch_n(op: Operation, p: Printer) -> None:
    controls, types = op["controlInputs"], p.spell(op["data"].type)
    listed = f" ({p.values(controls)})" if controls else ""
    p.write(f" {p.values(op.operands[:2])} of {op['num_outs']}{listed} : {types}{p.attributes(op, ['num_outs'])}")


@SWITCH_N.constrain
def outputs_take_the_data(data: Type, outputs: Sequence[Type], num_outs: int) -> None:
    require(0 < num_outs == len(outputs), f"expect `num_outs` ({num_outs}) results but got {len(outputs)}")
    require(isinstance(data, TensorType), f"expects data operand to have tensor type but got '{data}'")
    for output in dict.fromkeys(outputs):
        require(isinstance(output, TensorType), f"expects outputs to have tensor type but got '{output}'")
        _require_flow(data, output, "data operand to be broadcastable with all output types")


MERGE = _node(
    "Merge",
    "Hands on whichever data input is not dead, and its position.",
    {"inputs_and_control": ANY_TYPES},
    {"output": ANY_TENSOR, "value_index": _COUNTS},
)
_plain_syntax(MERGE, lambda type_: ([type_, type_], [type_, _COUNT]))
MERGE.verify_signature(check_controls_last)


@MERGE.constrain
def output_takes_any_input(inputs_and_control: Sequence[Type], output: Type) -> None:
    require(inputs_and_control, "expects at least one operand")
    require(inputs_and_control[0] is not CONTROL, "expects a non-control input")
    for type_ in [type_ for type_ in dict.fromkeys(inputs_and_control) if type_ is not CONTROL]:
        require(isinstance(type_, TensorType), f"expects data operands to have tensor type but got '{type_}'")
        _require_flow(type_, output, "all operands to be broadcastable with output type")


ENTER = _node(
    "Enter",
    "Brings a value into the frame of a loop: for the first iteration, or if it is constant for all.",
    {"data": ANY_TYPE},
    {"output": ANY_TYPE},
    properties={
        "frame_name": STRING,
        "is_constant": BOOL_ATTR.defaulting(False),
        "parallel_iterations": I64_ATTR.defaulting(10),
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
    p.write(f" {p.values(op.operands)} frame {p.spell(op.properties['frame_name'])}")
    if op.properties["parallel_iterations"] is not ENTER.defaults["parallel_iterations"]:
        p.write(f" parallel_iterations {op['parallel_iterations']}")
    p.write(" constant" if op["is_constant"] else "")
    p.write(f" : {_spell_types(op, _one_to_one, p)}{p.attributes(op, ENTER.properties)}")


EXIT = _node("Exit", "Takes a value out of the frame of a loop.", {"data": ANY_TYPE}, {"output": ANY_TYPE})
_plain_syntax(EXIT, _one_to_one)
_passes_data(EXIT, "result")
EXIT.fits_syntax = lambda op: _is_short(op, _one_to_one)  # TensorFlow reads only one type.

LOOP_COND = _node("LoopCond", "Marks the predicate that keeps a loop going.", {"input": _FLAGS}, {"output": _FLAGS})
_plain_syntax(LOOP_COND, _one_to_one)

CONTROL_TRIGGER = tf_executor.define(
    "ControlTrigger",
    "Runs once its inputs have run or are dead.",
    operands={"controlInputs": CONTROLS},
    results={"control": A_CONTROL},
    parents=IN_GRAPH,
    syntax="$controlInputs attr-dict",
)


@CONTROL_TRIGGER.printer
def print_control_trigger(op: Operation, p: Printer) -> None:
    """With nothing after its name, TensorFlow would take the next node's result for an operand."""
    text = (f" {p.values(op.operands)}" if op.operands else "") + p.attributes(op)
    p.write(text or " {}")


SOURCE = name_results(
    tf_executor.define(
        "NextIteration.Source",
        "Gives what its sink was handed in the iteration before.",
        results={"output": ANY_TYPE, "token": A_TOKEN, "control": A_CONTROL},
        parents=IN_GRAPH,
        syntax="`:` type($output) attr-dict",
    )
)
SINK = tf_executor.define(
    "NextIteration.Sink",
    "Hands a value to the next iteration of a loop.",
    operands={"token": A_TOKEN, "input": ANY_TYPE, "controlInputs": CONTROLS},
    parents=IN_GRAPH,
    syntax="`[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict",
)


@SOURCE.verify
def verify_source(op: Operation) -> None:
    token = op["token"]
    if not token.has_one_use:
        raise op.error("expects a single user for produced token")
    if token.users[0].definition is not SINK:
        raise op.error("token should be consumed by a sink op")


@SINK.verify
def verify_sink(op: Operation) -> None:
    source, type_ = op["token"].defining_op, op["input"].type
    if source is None or source.definition is not SOURCE:
        raise op.error(f"expects a token {'' if source else 'directly '}produced by a {SOURCE.name} op")
    if source.results and type_ is not source.results[0].type:
        raise op.error(f"input type '{type_}' mismatch the {SOURCE.name} output type: '{source.results[0].type}'")


def _fan_out(op: Operation, blocks: object) -> list[Flow]:
    return [Flow(op, None, op.operands[:1], [output]) for output in op.results[:-1]]


def _fan_in(op: Operation, blocks: object) -> list[Flow]:
    return [Flow(op, None, [value], op.results[:1]) for value in op.operands if value.type is not CONTROL]


def _back_edge(op: Operation, blocks: object) -> list[Flow]:
    source = op["token"].defining_op
    return [Flow(op, None, [op["input"]], source.results[:1])]


for _definition in (SWITCH, SWITCH_N, ENTER, EXIT, LOOP_COND):
    _definition.implement(Passing(_fan_out))
MERGE.implement(Passing(_fan_in))
SINK.implement(Passing(_back_edge))
