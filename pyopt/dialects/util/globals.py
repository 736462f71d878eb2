"""Globals, and the ops that load, store and point at them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyopt.analysis.verifier import check_symbol
from pyopt.definitions.constraints import ANY_TYPE, Kind
from pyopt.definitions.effects import reads, writes
from pyopt.definitions.properties import ANY_ATTRIBUTE, FLAG, FLAT_SYMBOL, STRING, TYPE_ATTR
from pyopt.definitions.records import DialectType, ForeignType, parameter
from pyopt.dialects.shared.iree.ties import read_properties, spell_properties
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.util.dialect import util
from pyopt.dialects.util.functions import POLICY
from pyopt.ir.attributes import UNIT, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.types import NONE, ShapedType, Type
from pyopt.syntax.attributes.foreign_bodies import symbol_name
from pyopt.syntax.op_templates import OpTemplate

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer


class PointerType(DialectType, dialect=util, mnemonic="ptr", syntax="`<` $target `>`"):
    """The address of a global."""

    target: Type = parameter(TYPE_ATTR)


POINTER = Kind(PointerType, "a pointer-like reference")

GLOBAL = util.define(
    "global",
    "A variable that keeps its value between calls.",
    properties={
        VISIBILITY: STRING.or_none(),
        SYMBOL_NAME: STRING,
        "type": TYPE_ATTR,
        "is_mutable": FLAG,
        "initial_value": ANY_ATTRIBUTE.or_none(),
        POLICY: ANY_ATTRIBUTE.or_none(),
    },
    traits=Trait.SYMBOL,
    states_visibility=True,
)


def _type_of(value: Attribute | None) -> Type | None:
    return (value.type or NONE) if isinstance(value, StringAttr) else getattr(value, "type", None)


@GLOBAL.parser("global")
def parse_global(
    stated_visibility: str | None,
    mutable: Any,
    name: str,
    listed: list[Any] | None,
    attributes: DictionaryAttr | None,
    stated_type: Type | None,
    initial: Attribute | None,
) -> OpTemplate:
    if (type_ := stated_type or _type_of(initial)) is None:
        raise Malformed("expected type") if initial is None else Unfit("states no type, and nor does its value")
    given = {
        VISIBILITY: StringAttr(stated_visibility) if stated_visibility else None,
        SYMBOL_NAME: StringAttr(symbol_name(name)),
        "type": TypeAttr(type_),
        "is_mutable": UNIT if mutable else None,
        "initial_value": initial,
        POLICY: read_properties(listed, POLICY)[0],
    }
    properties = {key: value for key, value in given.items() if value is not None}
    template = OpTemplate(GLOBAL, properties=properties, attributes=attributes)
    if attributes and POLICY in attributes:  # The releases that write it there read it nowhere else, so it stays.
        template.properties = template.properties.without(POLICY)
        template.attributes = template.attributes.updated({POLICY: attributes[POLICY]})
    return template


@GLOBAL.printer
def print_global(op: Operation, p: Printer) -> None:
    p.write(f" {visibility(op)}{' mutable' if op['is_mutable'] else ''} {p.spell(SymbolRefAttr(op[SYMBOL_NAME]))}")
    p.write(spell_properties(p.spell, inlining_policy=op[POLICY]))
    if op.attributes:
        p.write(f" {p.spell(op.attributes)}")
    if _type_of(initial := op["initial_value"]) is not op["type"]:
        p.write(f" : {p.spell(op['type'])}")
    if initial is not None:
        p.write(f" = {p.spell(initial)}")


def _may_hold(held: Type, accessed: Type) -> bool:
    """Which references may stand for which is up to their dialects."""
    if isinstance(held, ShapedType) and isinstance(accessed, ShapedType):
        return shapes_agree(held.shape, accessed.shape)
    return held is accessed or (isinstance(held, ForeignType) and isinstance(accessed, ForeignType))


@GLOBAL.verify
def verify_global(op: Operation) -> None:
    check_symbol(op)
    given = _type_of(op["initial_value"])
    if given is not None and not _may_hold(op["type"], given):
        raise op.error(
            f"initial value type mismatch; global {op.attr(SYMBOL_NAME)} is '{op['type']}' "
            f"but initial value provided is '{given}'"
        )


_IMMUTABLE = "(`immutable` $is_immutable^)?"
_NAMED = {"global": FLAT_SYMBOL, "is_immutable": FLAG}

ADDRESS = util.define(
    "global.address",
    "A pointer to a global.",
    results={"result": POINTER},
    properties=_NAMED,
    traits=Trait.PURE,
    syntax=f"{_IMMUTABLE} $global attr-dict `:` qualified(type($result))",
)
LOAD = util.define(
    "global.load",
    "The value of a global.",
    results={"result": ANY_TYPE},
    properties=_NAMED,
    effects=[reads()],  # Even an immutable one is stored to while the module is initialized.
    syntax=f"{_IMMUTABLE} $global attr-dict `:` type($result)",
)
STORE = util.define(
    "global.store",
    "Sets a global.",
    operands={"value": ANY_TYPE},
    properties={"global": FLAT_SYMBOL},
    effects=[writes()],
    syntax="$value `,` $global attr-dict `:` type($value)",
)
LOAD_INDIRECT = util.define(
    "global.load.indirect",
    "The value of the global that a pointer names.",
    operands={"global": POINTER},
    results={"result": ANY_TYPE},
    properties={"is_immutable": FLAG},
    effects=[reads()],
    syntax=f"{_IMMUTABLE} $global attr-dict `:` qualified(type($global)) `->` type($result)",
)
STORE_INDIRECT = util.define(
    "global.store.indirect",
    "Sets the global that a pointer names.",
    operands={"value": ANY_TYPE, "global": POINTER},
    effects=[writes()],
    syntax="$value `,` $global attr-dict `:` type($value) `->` qualified(type($global))",
)
ADDRESS.result_names(lambda op: [f"ptr_{op['global'].root}"])
LOAD.result_names(lambda op: [op["global"].root])


def _access(op: Operation) -> tuple[str, Type]:
    if op.definition is ADDRESS:
        return "address", op["result"].type.target
    return ("load", op.result.type) if op.results else ("store", op["value"].type)


@LOAD.verify_symbols
@STORE.verify_symbols
@ADDRESS.verify_symbols
def verify_access(op: Operation, symbols: SymbolTables) -> None:
    target = symbols.resolve(op, op["global"])
    if target is None or (target.definition.defined and target.definition is not GLOBAL):
        raise op.error(f"undefined global: {op['global']}")
    if target.definition is not GLOBAL:
        return
    verb, type_ = _access(op)
    if not _may_hold(target["type"], type_):
        raise op.error(
            f"global type mismatch; global {target.attr(SYMBOL_NAME)} is '{target['type']}' but {verb} is '{type_}'"
        )
    if op.definition is LOAD and op["is_immutable"] and target["is_mutable"]:
        raise op.error("is marked as immutable but the global is mutable")


@LOAD_INDIRECT.verify_signature
@STORE_INDIRECT.verify_signature
def verify_indirect_access(op: Operation) -> None:
    held, (verb, type_) = op["global"].type.target, _access(op)
    if not _may_hold(held, type_):
        raise op.error(f"global type mismatch; global pointer is '{held}' but {verb} is '{type_}'")
