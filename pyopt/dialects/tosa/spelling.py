"""The syntax that nearly all ops share: operands, properties, and a function type.

Up to the LLVM 24 that torch-mlir has, the properties are in a dictionary: `{axis = 1 : i32, nan_mode = IGNORE}`. In
IREE's they are clauses: `axis(1) nan_mode<IGNORE>`. Neither tool reads the other's, so they are written as the input
had them, and in generic form if it did not show that.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import Property
from pyopt.dialects.shared.releases import WITH_CLAUSES, WITH_DICTIONARY
from pyopt.dialects.tosa.dialect import tosa
from pyopt.dialects.tosa.kinds import Mode, Quoted, ShapeKind, ShapeType
from pyopt.ir.attributes import NO_ATTRIBUTES, UNIT, ArrayAttr, Attribute, DictionaryAttr, IntegerAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import bare_or_quoted, unquote
from pyopt.ir.traits import Trait
from pyopt.ir.types import I64, IntegerType, TensorType
from pyopt.syntax.attributes.file_scope import current_file

WITH_BARE_CONDITION = 21
"""The release whose `cond_if` states no type for its condition."""

Properties = Mapping[str, Property]
Entries = Sequence[tuple[str, Attribute | str | None]]


def _sizes_surely_fit(op: Operation) -> bool:
    """Dynamic sizes that do not fit one another, or the result's, make it undefined."""
    tensors = [type_ for type_ in op.operand_types if isinstance(type_, TensorType)]
    return op.operand_types == op.result_types or all(type_.element_count is not None for type_ in tensors)


def define(
    mnemonic: str, summary: str, *, bare_modes: bool = True, dictionary_form: bool = True, **facts: Any
) -> OpDef:
    """It is pure, unless it states its `effects`. With `[]` it has none, but may be undefined, and is not hoisted.

    With `bare_modes`, the dictionary has only the word of an enum. Without a `dictionary_form`, it has none at all.
    """
    if "effects" not in facts:
        facts["traits"] = facts.get("traits", Trait.NONE) | Trait.PURE
    kinds: Properties = facts.get("properties", {})
    middle = "attr-dict"
    if kinds:
        name = mnemonic.title().replace("_", "")
        has_modes = any(isinstance(kind, Mode) for kind in kinds.values())
        rule = f"clauses maybe{{{'modal_dictionary' if has_modes else 'DICTIONARY'}}}"
        write = partial(_write, kinds, has_modes and bare_modes, dictionary_form)
        tosa.directive(name, rule, partial(_read, kinds), write)
        middle = f"`` custom<{name}>({', '.join([f'${key}' for key in kinds])}, attr-dict)"
    op = tosa.define(mnemonic, summary, syntax=f"operands {middle} `:` functional-type(operands, results)", **facts)
    if op.has(Trait.PURE):
        op.speculatable_if(_sizes_surely_fit)
    if any(isinstance(getattr(kind, "each", kind), ShapeKind) for kind in op.operands.values()):
        op.verify(_check_shapes_resolve)
    return op


def _check_shapes_resolve(op: Operation) -> None:
    if any(type(value.type) is ShapeType and value.defining_op is None for value in op.operands):
        raise op.error("shape operand is not compile time resolvable")


def _read(kinds: Properties, clauses: Entries, dictionary: DictionaryAttr | Entries | None) -> tuple[Any, ...]:
    stated = {name: _from_clause(name, kinds.get(name), value) for name, value in clauses}
    if len(stated) < len(clauses):
        raise Malformed("states a property twice")
    attributes = _with_modes(kinds, dictionary) if isinstance(dictionary, list) else dictionary or NO_ATTRIBUTES
    assert isinstance(attributes, DictionaryAttr)
    source = current_file.get().source
    if stated:
        source.llvm_release = source.dialect_releases[tosa.name] = WITH_CLAUSES
    elif not attributes.keys().isdisjoint(kinds):
        source.dialect_releases.setdefault(tosa.name, WITH_DICTIONARY)
    return *[stated.get(name, attributes.get(name)) for name in kinds], attributes.without(*kinds)


def _case(name: str, kind: Property | None, word: str) -> Attribute:
    if not isinstance(kind, Mode) or word not in kind.words:
        raise Unfit(f"has no case '{word}' for '{name}'")
    return kind.of(word)


def _is_integer(value: object) -> bool:
    return isinstance(value, IntegerAttr) and value.type is I64


def _from_clause(name: str, kind: Property | None, value: Any) -> Attribute:
    """A clause leaves out the type of a number, or of the numbers of an array."""
    if kind is None:
        raise Unfit(f"has no property '{name}'")
    if isinstance(value, str):
        return _case(name, kind, value)
    is_list = kind.notation == "list" and isinstance(value, ArrayAttr) and all(map(_is_integer, value.elements))
    if not is_list and not (kind.notation == "number" and _is_integer(value)):
        return value  # type: ignore[no-any-return]
    type_: IntegerType = kind.detail.detail if is_list else kind.detail
    numbers = [item.value for item in (value.elements if is_list else [value])]
    if any(IntegerAttr(number, type_).value != number for number in numbers):
        raise Malformed(f"has a number in '{name}' that does not fit {type_}")
    attribute: Attribute = kind.encode(numbers if is_list else numbers[0])
    return attribute


def _with_modes(kinds: Properties, entries: Entries) -> DictionaryAttr:
    found: dict[str, Attribute] = {}
    for key, value in entries:
        name = unquote(key) if key.startswith('"') else key
        if name in found:
            raise Malformed(f"duplicate key '{name}' in dictionary attribute")
        found[name] = _case(name, kinds.get(name), value) if isinstance(value, str) else value or UNIT
    return DictionaryAttr.of(found)


def _write(kinds: Properties, bare_modes: bool, dictionary_form: bool, p: Speller, *given: Any) -> str | None:
    *values, attributes = given
    stated = {name: value for name, value in zip(kinds, values, strict=True) if value != kinds[name].value(None)}
    release, has_strings = p.release_of(tosa.name), any(isinstance(value, Quoted) for value in stated.values())
    if release == WITH_CLAUSES and not has_strings:
        clauses = "".join([f" {name}{_clause(p, kinds[name], value)}" for name, value in stated.items()])
        return f"{clauses} {p(attributes)}" if attributes else clauses
    if stated and (release not in (WITH_BARE_CONDITION, WITH_DICTIONARY) or not dictionary_form):
        return None
    entries = DictionaryAttr.of(dict(attributes or {}) | {name: kinds[name].encode(v) for name, v in stated.items()})
    if not entries or not bare_modes or has_strings:
        return f" {p(entries)}" if entries else ""
    words = {name: value for name, value in stated.items() if isinstance(kinds[name], Mode)}
    return f" {{{', '.join([f'{bare_or_quoted(k)} = {words.get(k) or p(v)}' for k, v in entries.items()])}}}"


def _clause(p: Speller, kind: Property, value: Any) -> str:
    if isinstance(kind, Mode):
        return f"<{value}>"
    if kind.notation in ("list", "number"):
        return f"({list(value) if kind.notation == 'list' else value})"
    return f"({p(kind.encode(value))})"
