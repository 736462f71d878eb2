"""Reads the text of a format, by `grammar/formats.lark`, into elements that know their parts and their spacing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal

from pyopt.definitions.namespaces import Directive, Namespace
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import OWN_SYMBOL, Property
from pyopt.definitions.records import Record
from pyopt.ir.diagnostics import DefinitionError, Mistyped
from pyopt.ir.symbols import SYMBOL_NAME
from pyopt.syntax.formats.directives import SHARED
from pyopt.syntax.lalr.tables import Table, Unexpected, grammar
from pyopt.syntax.print_templates import LINE_BREAK

Owner = OpDef | type[Record]
Kind = Literal[
    "literal", "space", "text", "operand", "result", "property", "region", "successor", "types", "function",
    "attributes", "properties", "custom", "ref", "group", "clauses", "struct",
]  # fmt: skip
BINDERS = ("operand", "property", "region", "successor", "types", "attributes", "properties")
"""The kinds of element that stand for a part of the op."""

_WORDS: dict[str, Kind] = {
    "operands": "operand",
    "results": "result",
    "regions": "region",
    "successors": "successor",
    "attr-dict": "attributes",
    "attr-dict-with-keyword": "attributes",
    "prop-dict": "properties",
}
EVERY = "*"
"""The name of `operands`, `results`, `regions` or `successors` as a whole."""
_Tree = tuple[Any, ...]


class Element:
    def __init__(self, kind: Kind, name: str = "", arguments: list[Element] | None = None) -> None:
        self.kind = kind
        self.name = name
        """That of a part or a directive, or the text of a literal."""
        self.arguments = arguments or []
        self.branches: list[list[Element]] = []
        """For a group, what it holds and its else-group. For `oilist`, each clause."""
        self.anchor: Element | None = None
        self.space = ""
        """What is written before it."""
        self.is_qualified = False
        self.may_be_absent = False
        """Whether it is an optional property that nothing else in the format announces."""
        self.is_announced = False
        """Whether it is an optional operand that must follow what comes before it."""

    @property
    def key(self) -> tuple[str, str]:
        """Equal for the elements that stand for one part."""
        if self.kind == "types":
            return f"{self.arguments[0].kind} types", self.name
        return self.kind, "" if self.kind == "attributes" else self.name

    def walk(self) -> Iterator[Element]:
        """This element and those inside it, but not what it only refers to."""
        yield self
        for inner in self.arguments if self.kind not in ("ref", "types") else ():
            yield from inner.walk()
        for branch in self.branches:
            for inner in branch:
                yield from inner.walk()


class Format:
    def __init__(self, owner: Owner) -> None:
        self.owner = owner
        self.namespace: Namespace | None
        self.properties: Mapping[str, Property]
        self._kinds: dict[str, Kind] = {}
        if isinstance(owner, OpDef):
            self.title, self.namespace, self.properties = owner.name, owner.dialect, owner.properties
            self._kinds |= dict.fromkeys(owner.results, "result")
            self._kinds |= dict.fromkeys(owner.operands, "operand")
            self._kinds |= dict.fromkeys([name.rstrip("*") for name in owner.regions], "region")
            self._kinds |= dict.fromkeys([name.rstrip("*") for name in owner.successors], "successor")
        else:
            self.title = f"{owner.sigil}{owner.dialect}.{owner.mnemonic}"
            self.namespace, self.properties = owner.namespace, owner.parameters
        self._kinds |= dict.fromkeys(self.properties, "property")
        self._anchors: list[list[Element]] = []
        try:
            self.elements = self._sequence(_trees(owner.syntax or ""))
        except Unexpected as problem:
            rest = (owner.syntax or "")[problem.position :]
            raise self.fault(f"is malformed at: {rest or 'its end'}", Mistyped) from None
        self.names_symbol = True
        """Whether the property `sym_name` is written as `@name`, whatever its notation."""
        if self.namespace:
            self.namespace.adapt_format(self)
        self._space(self.elements, (True, False))
        self.bound = [inner for element in self.elements for inner in element.walk() if inner.kind in BINDERS]
        self.keys = {element.key for element in self.bound}

    def fault(self, problem: str, kind: type[DefinitionError] = DefinitionError) -> DefinitionError:
        return kind(f"the syntax of '{self.title}' {problem}")

    def spec(self, name: str) -> Property:
        """The property of that name, as far as its notation goes."""
        return OWN_SYMBOL if name == SYMBOL_NAME and self.names_symbol else self.properties[name]

    def directive(self, name: str) -> Directive:
        found = (self.namespace and self.namespace.directives.get(name)) or SHARED.get(name)
        if found is None:
            raise self.fault(f"uses custom<{name}>, which its dialect lacks")
        return found

    def _sequence(self, trees: list[_Tree], *, is_announced: bool = False) -> list[Element]:
        elements: list[Element] = []
        for tree in trees:
            if tree == ("word", "params"):
                listed = [part for name in self.properties for part in (("literal", "`,`"), ("variable", f"${name}"))]
                elements += self._sequence(listed[1:])
                continue
            element = self._element(*tree)
            if element.kind in ("result", "ref", "text"):
                raise self.fault(f"has '{element.name}' where only the argument of a directive can be")
            if element.kind == "property" and tree[0] != "anchor" and not is_announced:
                spec = self.properties[element.name]
                element.may_be_absent = spec.optional and spec.usual is None and spec.notation != "flag"
            elements.append(element)
        return elements

    def _element(self, rule: str, *children: Any) -> Element:
        element: Element = getattr(self, f"_{rule}")(*children)
        return element

    def _literal(self, token: str) -> Element:
        text = token[1:-1].replace("\\n", "\n").replace("\n", LINE_BREAK if isinstance(self.owner, OpDef) else "\n")
        return Element("literal" if text.strip() else "space", text)

    def _text(self, token: str) -> Element:
        return Element("text", token[1:-1])

    def _variable(self, token: str) -> Element:
        if token[1:] not in self._kinds:
            raise self.fault(f"names '{token[1:]}', which the op lacks", Mistyped)
        return Element(self._kinds[token[1:]], token[1:])

    def _word(self, word: str) -> Element:
        if word not in _WORDS or not isinstance(self.owner, OpDef):
            raise self.fault(f"has the unknown directive '{word}'")
        return Element(_WORDS[word], word if word.startswith("attr") else EVERY)

    def _anchor(self, tree: _Tree) -> Element:
        if not self._anchors:
            raise self.fault("has an anchor '^' outside an optional group")
        self._anchors[-1].append(self._element(*tree))
        return self._anchors[-1][-1]

    def _group(self, present: list[_Tree], absent: list[_Tree] | None) -> Element:
        group = Element("group")
        self._anchors.append([])
        group.branches = [self._sequence(present), self._sequence(absent or [])]
        anchors = self._anchors.pop()
        if len(anchors) != 1 or anchors[0].kind in ("literal", "space"):
            raise self.fault("has an optional group without exactly one anchor '^' on a variable or directive")
        group.anchor = anchors[0]
        return group

    def _clauses(self, *clauses: list[_Tree]) -> Element:
        element = Element("clauses")
        element.branches = [self._sequence(clause, is_announced=True) for clause in clauses]
        if not all(clause and clause[0].kind == "literal" for clause in element.branches):
            raise self.fault("has a clause of `oilist` that does not start with a keyword")
        return element

    def _custom(self, name: str, trees: list[_Tree] | None) -> Element:
        return Element("custom", name, [self._element(*tree) for tree in trees or ()])

    def _call(self, function: str, trees: list[_Tree]) -> Element:
        if function == "struct" and trees == [("word", "params")]:
            trees = [("variable", f"${name}") for name in self.properties]
        arguments = [self._element(*tree) for tree in trees]
        if function == "struct":
            if any(argument.kind not in ("property", "custom") for argument in arguments):
                raise self.fault("has something in `struct` that is no parameter")
            return Element("struct", function, arguments)
        if len(arguments) != (2 if function == "functional-type" else 1):
            raise self.fault(f"gives `{function}` the wrong number of arguments")
        if function == "functional-type":
            return Element("function", function, [self._types(argument) for argument in arguments])
        if function == "type":
            return self._types(arguments[0])
        if function == "ref":
            return Element("ref", arguments[0].name, arguments)
        arguments[0].is_qualified = True
        return arguments[0]

    def _types(self, subject: Element) -> Element:
        if subject.kind not in ("operand", "result"):
            raise self.fault(f"asks for the type of '{subject.name}', which is no operand or result")
        return Element("types", subject.name, [subject])

    def _space(self, elements: list[Element], state: tuple[bool, bool]) -> tuple[bool, bool]:
        """Space the elements as MLIR does. `state` is whether a space is due, and whether punctuation came last."""
        for element in elements:
            (is_due, after_punctuation), text = state, element.name
            if element.branches:
                for branch in element.branches:
                    state = self._space(branch, state)
            elif element.kind == "space":
                state = state if text in ("\n", LINE_BREAK) else (False, not text)
            elif element.kind == "literal":
                is_tight = len(text) == 1 and text in (">)}]," if after_punctuation else "<>(){}[],")
                element.space = " " if is_due and not is_tight else ""
                state = text not in ("<", "(", "{", "["), not text[0].isidentifier()
            elif element.kind in ("attributes", "properties"):
                state = is_due, False
            elif element.kind != "property" or self.properties[text].notation != "flag":
                element.space = " " if is_due or not after_punctuation else ""
                state = True, False
        return state


_formats: dict[Owner, Format] = {}


def format_of(owner: Owner) -> Format:
    if owner not in _formats:
        _formats[owner] = Format(owner)
    return _formats[owner]


def _tagging(rule: str) -> Any:
    return lambda *children: (rule, *children)


@cache
def _table() -> Table:
    rules = ("anchor", "group", "clauses", "literal", "variable", "text", "word", "call", "custom")
    return Table(grammar("formats"), ["format"], {rule: _tagging(rule) for rule in rules})


@cache
def _trees(syntax: str) -> list[_Tree]:
    """The ops of a family share their text, so it is read once."""
    trees: list[_Tree] = _table().parse_text(syntax, "format")[0]
    return trees
