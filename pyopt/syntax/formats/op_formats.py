"""Op formats: one string, in the style of MLIR's `assemblyFormat`, gives both the Lark rule and the printer.

$name                       an operand, property, region or successor
`word`, `,`                 a keyword or punctuation; `` removes the space that would follow
type($name)                 the types of operands or results; also type(operands), type(results)
functional-type(a, b)       `(types of a) -> types of b`
attr-dict                   the remaining attributes; or attr-dict-with-keyword
( ... $name^ ... )?         an optional group, printed when the anchor `^` is present and no default
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from pyopt.definitions.constraints import Constraint
from pyopt.definitions.enums import Flags
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import SEGMENT_SIZES
from pyopt.definitions.properties import FLAG, FLAT_SYMBOL, STRING, Keyword
from pyopt.ir.attributes import UNIT, Attribute, DenseArrayAttr, StringAttr, SymbolRefAttr
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.interned import Speller
from pyopt.ir.opaque import OpaqueAttr
from pyopt.ir.operations import Operation
from pyopt.ir.strings import unquote
from pyopt.ir.types import I32, FunctionType, Type
from pyopt.syntax.attributes.foreign_bodies import key_name, symbol_name
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot, function_type
from pyopt.syntax.print_templates import Piece, RegionPiece, spell_attributes

_ELEMENT = (
    r"\s*(?:`(?P<literal>[^`]*)`|\$(?P<variable>\w+)|type\((?P<types>[$\w]+)\)|(?P<attributes>attr-dict[\w-]*)"
    r"|functional-type\((?P<function>[$\w]+,\s*[$\w]+)\)|(?P<open>\()|(?P<close>\)\?))(?P<anchor>\^)?"
)
_KINDS = ("literal", "variable", "types", "attributes", "function", "open", "close")


class Element:
    """`kind` is literal, operand, property, region, successor, types, function, attributes or group."""

    def __init__(self, kind: str, text: str = "") -> None:
        self.kind = kind
        self.text = text
        self.space = ""
        """What is printed before it."""
        self.children: list[Element] = []
        self.anchor: Element | None = None


class Found:
    """The parts of an op that have been read so far, by name."""

    def __init__(self) -> None:
        self.parts: dict[str, Any] = {}
        self.types: dict[str, Sequence[Type]] = {}
        self.properties: dict[str, Attribute] = {}
        self.attributes: dict[str, Attribute] | None = None


@cache
def format_of(definition: OpDef) -> Format:
    return Format(definition)


class Format:
    def __init__(self, definition: OpDef) -> None:
        self.definition = definition
        self.mentioned = {SEGMENT_SIZES}
        """The properties that the attribute dictionary leaves out."""
        self.elements = self._read_format(definition.syntax or "")

    def _read_format(self, syntax: str) -> list[Element]:
        groups = [Element("group")]
        position, wants_space, after_punctuation = 0, True, False
        while position < len(syntax.rstrip()):
            match = re.compile(_ELEMENT).match(syntax, position)
            if match is None or (match["close"] and (len(groups) == 1 or groups[-1].anchor is None)):
                raise Malformed(f"the syntax of '{self.definition.name}' is malformed at: {syntax[position:]}")
            position = match.end()
            kind = next(kind for kind in _KINDS if match[kind] is not None)
            text = match[kind]
            if kind == "close":
                groups.pop()
                continue
            if kind == "literal" and not text:
                wants_space, after_punctuation = False, True
                continue
            element = Element({"open": "group"}.get(kind, kind), text if kind == "literal" else text.replace("$", ""))
            groups[-1].children.append(element)
            if match["anchor"]:
                groups[-1].anchor = element
            if kind == "open":
                groups.append(element)
            elif kind == "literal":
                tight = len(text) == 1 and text in (">)}]," if after_punctuation else "<>(){}[],")
                element.space = " " * (wants_space and not tight)
                wants_space, after_punctuation = text not in tuple("<({["), not text[0].isidentifier()
            elif kind == "attributes":
                after_punctuation = False
            else:
                element.space = " " * (wants_space or not after_punctuation)
                wants_space, after_punctuation = True, False
                self._resolve(element)
        return groups[0].children

    def _resolve(self, element: Element) -> None:
        definition, names = self.definition, element.text.replace(",", " ").split()
        kinds: dict[str, Any] = {
            "operand": definition.operands,
            "property": definition.properties,
            "region": definition.regions,
            "successor": definition.successors,
        }
        if element.kind == "variable":
            element.kind = next((kind for kind, known in kinds.items() if element.text in known), "")
            self.mentioned.add(element.text)
        elif not {*definition.operands, *definition.results, "operands", "results"}.issuperset(names):
            element.kind = ""
        if not element.kind:
            raise Malformed(f"the syntax of '{definition.name}' names '{element.text}', which the op lacks")

    def _is_variadic(self, name: str) -> bool:
        constraint = self.definition.operands.get(name) or self.definition.results.get(name)
        return constraint is None or (constraint.variadic and not constraint.optional)

    def _is_optional(self, name: str) -> bool:
        constraint = self.definition.operands.get(name) or self.definition.results.get(name)
        return constraint is None or constraint.variadic

    # The Lark rule

    def rule(self, define: Callable[[str], str], keyword: Callable[[str], str]) -> str:
        """The rule's name. `define` names the rule with a given body, and `keyword` a terminal."""

        def body(elements: list[Element], in_group: bool) -> str:
            return " ".join([fragment(element, in_group) for element in elements])

        def fragment(element: Element, in_group: bool) -> str:
            match element.kind:
                case "literal":
                    return keyword(element.text)
                case "group":
                    return f"maybe{{{define(body(element.children, True))}}}"
                case "operand" | "types":
                    item = "VALUE" if element.kind == "operand" else "TYPE"
                    item = f"list{{{item}}}" if self._is_variadic(element.text) else item
                    return f"maybe{{{item}}}" if self._is_optional(element.text) and not in_group else item
                case "attributes":
                    return "maybe{DICTIONARY}" if element.text == "attr-dict" else "maybe{keyword_attributes}"
                case "property":
                    return self._property_fragment(element.text)
            return {"function": "TYPE", "region": "REGION", "successor": "LABEL"}[element.kind]

        return define(body(self.elements, False))

    def _property_fragment(self, name: str) -> str:
        spec = self.definition.properties[name]
        if isinstance(spec, Flags):
            return '("<" list{NAME} ">" | ATTRIBUTE)'
        if isinstance(spec, Keyword):
            return "(NAME | STRING)"
        if name == "sym_name" or spec.accepts is FLAT_SYMBOL.accepts:
            return "SYMBOL"
        return {FLAG.accepts: "", STRING.accepts: "STRING"}.get(spec.accepts, "ATTRIBUTE")

    # Reading

    def read(self, children: list[Any]) -> OpTemplate:
        definition, found = self.definition, Found()
        self._collect(self.elements, iter(children), found)
        groups: dict[str, list[Slot]] = {name: found.parts.get(name, []) for name in definition.operands}
        operands = [slot for group in groups.values() for slot in group]
        if definition.segmented:
            found.properties[SEGMENT_SIZES] = DenseArrayAttr(I32, tuple(map(len, groups.values())))
        types = found.types
        if "operands" in types:
            sizes: Any = found.properties
            types |= definition.group_operands(types["operands"], sizes)
        if "results" in types:
            types |= definition.group_results(types["results"])
        known = definition.property_types(found.properties)
        for name, constraint in (definition.operands | definition.results).items():
            for type_ in types.get(name, ()):
                constraint.record(type_, known)
        implicit = definition.implicit_terminator is not None
        return OpTemplate(
            definition,
            operands,
            types.get("operands") or self._types(definition.operands, types, known, groups),
            types.get("results") or self._types(definition.results, types, known, {}),
            properties=found.properties,
            attributes=found.attributes,
            regions=[RegionTemplate(found.parts.get(n), implicit_terminator=implicit) for n in definition.regions],
            successors=[found.parts[name] for name in definition.successors if name in found.parts],
        )

    def _types(
        self,
        constraints: dict[str, Constraint],
        stated: dict[str, Sequence[Type]],
        known: dict[Constraint, Type],
        operands: dict[str, list[Slot]],
    ) -> list[Type]:
        types: list[Type] = []
        for name, constraint in constraints.items():
            count = len(operands[name]) if name in operands else int(not constraint.variadic)
            if name in stated:
                if name in operands and len(stated[name]) != count:
                    raise Malformed(f"{count} operands present, but expected {len(stated[name])}")
                types += stated[name]
            elif count:
                if (inferred := constraint.infer(known)) is None:
                    raise Malformed(f"cannot infer the type of '{name}'")
                types += [inferred] * count
        return types

    def _collect(self, elements: list[Element], children: Iterator[Any], found: Found) -> None:
        for element in elements:
            kind, name = element.kind, element.text
            if kind == "literal":
                continue
            if kind == "property":
                found.properties[name] = self._read_property(name, children)
                continue
            child = next(children)
            if kind in ("operand", "types"):
                items = child if isinstance(child, list) else [] if child is None else [child]
                (found.parts if kind == "operand" else found.types)[name] = items
            elif kind == "attributes":
                found.attributes = child
            elif kind == "function":
                inputs, results = name.replace(",", " ").split()
                found.types[inputs], found.types[results] = function_type(child).inputs, child.results
            elif kind != "group":
                found.parts[name] = child
            elif child is not None:
                self._collect(element.children, iter(child), found)

    def _read_property(self, name: str, children: Iterator[Any]) -> Attribute:
        spec = self.definition.properties[name]
        if spec.accepts is FLAG.accepts:
            return UNIT
        child = next(children)
        if isinstance(child, Attribute):
            return child
        if isinstance(spec, Flags):
            flags = OpaqueAttr(spec.dialect, (f"{spec.mnemonic}<{','.join(child)}>",))
            if not spec.accepts(flags):
                raise Malformed(f"expected '{name}' to be among: none, {', '.join(spec.words)}")
            return flags
        if isinstance(spec, Keyword):
            if key_name(child) not in spec.cases:
                raise Malformed(f"expected string or keyword containing one of the following enum values "
                                f"for attribute '{name}' [{', '.join(spec.cases)}]")  # fmt: skip
            return spec.cases[key_name(child)]
        if child[0] == "@":
            return StringAttr(symbol_name(child)) if name == "sym_name" else SymbolRefAttr(symbol_name(child))
        return StringAttr(unquote(child))

    # Printing

    def pieces(self, op: Operation, p: Speller, elements: list[Element] | None = None) -> list[Piece]:
        definition = self.definition
        pieces: list[Piece] = []
        for element in self.elements if elements is None else elements:
            name = element.text
            pieces.append(element.space)
            match element.kind:
                case "literal":
                    pieces.append(name)
                case "group":
                    if element.anchor and self._is_present(element.anchor, op):
                        pieces += self.pieces(op, p, element.children)
                case "operand":
                    indices = definition.group_operands(range(len(op.operands)), op.properties)[name]
                    pieces += [piece for index in indices for piece in (", ", index)][1:]
                case "types":
                    pieces.append(p.join(_types_of(op, name)))
                case "function":
                    inputs, results = name.replace(",", " ").split()
                    pieces.append(p(FunctionType(_types_of(op, inputs), _types_of(op, results))))
                case "attributes":
                    pieces.append(spell_attributes(op, p, self.mentioned, keyword=name != "attr-dict"))
                case "property" if definition.properties[name].accepts is FLAG.accepts:
                    pieces.pop()
                case "property":
                    pieces.append(self._spell_property(name, op, p))
                case "region":
                    pieces.append(RegionPiece(definition.regions.index(name)))
                case "successor":
                    pieces.append(len(op.operands) + definition.successors.index(name))
        return pieces

    def _is_present(self, anchor: Element, op: Operation) -> bool:
        if anchor.kind == "property":
            value = op.properties.get(anchor.text)
            return value is not None and value is not self.definition.defaults.get(anchor.text)
        return anchor.kind not in ("operand", "types") or bool(_types_of(op, anchor.text))

    def _spell_property(self, name: str, op: Operation, p: Speller) -> str:
        spec, value = self.definition.properties[name], op.properties[name]
        if isinstance(spec, Keyword):
            return spec.words[value]
        if isinstance(spec, Flags) and isinstance(value, OpaqueAttr):
            return value.text.removeprefix(spec.mnemonic)
        return p(SymbolRefAttr(value.value) if name == "sym_name" and isinstance(value, StringAttr) else value)


def _types_of(op: Operation, name: str) -> tuple[Type, ...]:
    definition = op.definition
    if name in definition.operands:
        return tuple(definition.group_operands(op.operand_types, op.properties)[name])
    if name in definition.results:
        return tuple(definition.group_results(op.result_types)[name])
    return op.operand_types if name == "operands" else op.result_types
