"""The syntax and rules that function-like ops share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from pyopt.analysis.verifier import check_symbol
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.interfaces import FunctionLike
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import DICTIONARIES, FUNCTION_TYPE, STRING, Property
from pyopt.ir.attributes import (
    NO_ATTRIBUTES,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.diagnostics import Malformed, VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.attributes import foreign_bodies
from pyopt.syntax.op_templates import OpTemplate, Parameter, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_IN_SIGNATURE = (SYMBOL_NAME, VISIBILITY, "function_type", "arg_attrs", "res_attrs")
REPLACEABLE_LINKAGES = ("weak", "linkonce", "extern_weak", "common")
"""With these, the linker may put a definition that does something else in a function's place."""


def _is_replaceable(function: Operation) -> bool:
    linkage = function.attributes.get("llvm.linkage")
    return linkage is not None and any(str(linkage) == f"#llvm.linkage<{word}>" for word in REPLACEABLE_LINKAGES)


def define_function(
    dialect: Dialect,
    mnemonic: str,
    summary: str,
    *,
    default_dialect: str = "",
    traits: Trait = Trait.NONE,
    **properties: Property,
) -> OpDef:
    """An op written like `func.func`, with further `properties` if it has any."""
    definition = dialect.define(
        mnemonic,
        summary,
        properties={
            SYMBOL_NAME: STRING,
            "function_type": FUNCTION_TYPE,
            VISIBILITY: STRING.or_none(),
            "arg_attrs": DICTIONARIES,
            "res_attrs": DICTIONARIES,
            **properties,
        },
        regions=["body"],
        traits=Trait.ISOLATED | Trait.SYMBOL | traits,
        interfaces=[FunctionLike(replaceable=_is_replaceable)],
        default_dialect=default_dialect,
    )
    definition.parser("function")(partial(parse_function, definition))
    definition.printer(_print)
    definition.verify(lambda op: verify_function(op, signature(op)))
    return definition


def signature(function: Operation) -> FunctionType:
    stated = function.properties["function_type"]
    assert isinstance(stated, TypeAttr) and isinstance(stated.value, FunctionType)
    return stated.value


def parameter_attributes(function: Operation, which: str, count: int) -> Sequence[DictionaryAttr]:
    """The dictionary of each argument (`which` is `arg_attrs`) or result (`res_attrs`)."""
    stated = function.properties.get(which)
    return stated.elements if isinstance(stated, ArrayAttr) else [NO_ATTRIBUTES] * count  # type: ignore[return-value]


def set_signature(
    function: Operation,
    inputs: Sequence[Type],
    results: Sequence[Type],
    arg_attrs: Sequence[DictionaryAttr] | None = None,
    res_attrs: Sequence[DictionaryAttr] | None = None,
) -> None:
    """Its type, and where they are given, the dictionaries of its arguments and results."""
    function.set_attr("function_type", TypeAttr(FunctionType(tuple(inputs), tuple(results))))
    for which, dictionaries in (("arg_attrs", arg_attrs), ("res_attrs", res_attrs)):
        if dictionaries is not None:
            function.set_attr(which, ArrayAttr(tuple(dictionaries)) if any(dictionaries) else None)


def parse_function(
    definition: OpDef,
    visibility: str | None,
    name: str,
    inputs: list[Parameter] | None,
    results: list[Parameter] | None,
    attributes: DictionaryAttr | None,
    body: Slot | None,
) -> OpTemplate:
    inputs, results = inputs or [], results or []
    named = [parameter for parameter in inputs if parameter.slot]
    if named and len(named) != len(inputs):
        raise Malformed("expected SSA identifier" if inputs[0].slot else "expected type instead of SSA identifier")
    for key in (SYMBOL_NAME, VISIBILITY, "function_type"):
        if attributes and key in attributes:
            raise Malformed(
                f"'{key}' is an inferred attribute and should not be specified in the explicit attribute dictionary"
            )
    type_ = FunctionType(tuple([p.type for p in inputs]), tuple([p.type for p in results]))
    properties: dict[str, Attribute] = {
        SYMBOL_NAME: StringAttr(foreign_bodies.symbol_name(name)),
        "function_type": TypeAttr(type_),
    }
    if visibility:
        properties[VISIBILITY] = StringAttr(visibility)
    for key, parameters in (("arg_attrs", inputs), ("res_attrs", results)):
        if any(parameter.attributes for parameter in parameters):
            properties[key] = ArrayAttr(tuple([p.attributes or NO_ATTRIBUTES for p in parameters]))
    region = RegionTemplate(body, named if body else (), if_empty="expected non-empty function body")
    return OpTemplate(definition, properties=properties, attributes=attributes, regions=[region])


def spell_signature(op: Operation, p: Printer, type_: FunctionType, *, is_variadic: bool = False) -> str:
    """` @name(%a: i32 {attributes}) -> i32`."""

    def annotated(types: Sequence[object], dictionaries: Sequence[DictionaryAttr]) -> str:
        pairs = zip(types, dictionaries, strict=True)
        return ", ".join([p.spell(type_) + (f" {p.spell(d)}" if d else "") for type_, d in pairs])  # type: ignore[arg-type]

    body, (inputs, results) = op.regions[0], _dictionaries(op, type_)
    listed = (
        ", ".join(map(p.argument, body.entry.arguments, inputs)) if body.blocks else annotated(type_.inputs, inputs)
    )
    more = "" if not is_variadic else ", ..." if listed else "..."
    arrow = f" -> ({annotated(type_.results, results)})" if any(results) else p.arrow_types(type_.results)
    return f" {p.spell(SymbolRefAttr(symbol_name(op) or ''))}({listed}{more}){arrow}"


def _dictionaries(op: Operation, type_: FunctionType) -> tuple[Sequence[DictionaryAttr], Sequence[DictionaryAttr]]:
    inputs = parameter_attributes(op, "arg_attrs", len(type_.inputs))
    return inputs, parameter_attributes(op, "res_attrs", len(type_.results))


def _print(op: Operation, p: Printer) -> None:
    type_, body, visibility = signature(op), op.regions[0], op.properties.get(VISIBILITY)
    if isinstance(visibility, StringAttr):
        p.write(f" {visibility.value}")
    p.write(spell_signature(op, p, type_) + p.attributes(op, _in_signature(op, type_), keyword=True))
    if body.blocks:
        p.write(" ")
        p.region(body, entry_arguments=False)


def _in_signature(op: Operation, type_: FunctionType) -> Sequence[str]:
    """A signature cannot show a list of empty dictionaries. MLIR drops it, but that of an artifact is kept."""
    if op.source is None or not op.source.is_artifact:
        return _IN_SIGNATURE
    inputs, results = _dictionaries(op, type_)
    unshown = [key for key, listed in (("arg_attrs", inputs), ("res_attrs", results)) if not any(listed)]
    return [key for key in _IN_SIGNATURE if key not in unshown]


def verify_function(op: Operation, type_: FunctionType) -> None:
    check_symbol(op)
    for key, noun, types in (("arg_attrs", "argument", type_.inputs), ("res_attrs", "result", type_.results)):
        if key not in op.properties:
            continue
        dictionaries = parameter_attributes(op, key, len(types))
        if len(dictionaries) != len(types):
            raise op.error(
                f"expects {noun} attribute array to have the same number of elements as the number of "
                f"function {noun}s, got {len(dictionaries)}, but expected {len(types)}"
            )
        if any("." not in name for dictionary in dictionaries for name in dictionary):
            raise op.error(f"{noun}s may only have dialect attributes")
    if not op.regions[0].blocks:
        return
    arguments = op.body.argument_types
    if arguments == type_.inputs:
        return
    if len(arguments) != len(type_.inputs):
        raise op.error(f"entry block must have {len(type_.inputs)} arguments to match function signature")
    for index, (actual, stated) in enumerate(zip(arguments, type_.inputs, strict=True)):
        if actual is not stated:
            raise op.error(
                f"type of entry block argument #{index}('{actual}') must match the type of the "
                f"corresponding argument in function signature('{stated}')"
            )


def verify_return(op: Operation) -> None:
    function = op.parent_op
    if function is None or not function.definition.is_function:  # One that is carried has no known type.
        return
    if op.operand_types == (expected := signature(function).results):
        return
    name = symbol_name(function)
    if len(op.operands) != len(expected):
        raise op.error(f"has {len(op.operands)} operands, but enclosing function (@{name}) returns {len(expected)}")
    index = next(i for i, type_ in enumerate(expected) if op.operands[i].type is not type_)
    raise VerifyError(
        f"type of return operand {index} ('{op.operands[index].type}') doesn't match function result type "
        f"('{expected[index]}') in function @{name}",
        op,
    )
