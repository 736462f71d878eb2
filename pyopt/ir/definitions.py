"""What pyopt knows of an op: one record, shared by the reader, printer, verifier and rewrite driver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Flag, auto
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictionaryAttr
from pyopt.ir.constraints import ANY_ATTRIBUTE, I32_ARRAY, Constraint, Property
from pyopt.ir.opaque import OpaqueAttr, OpaqueType
from pyopt.ir.types import Type

if TYPE_CHECKING:
    from pyopt.ir.inlining import Inlining
    from pyopt.ir.operations import Operation
    from pyopt.ir.values import Value

    Folded = Value | Attribute | Sequence[Value | Attribute] | None

T = TypeVar("T")
Hook = TypeVar("Hook", bound=Callable[..., Any])
SEGMENT_SIZES = "operandSegmentSizes"


class Trait(Flag):
    NONE = 0
    PURE = auto()
    """No side effects: the op may be erased when unused, and merged with an equal one."""
    RECURSIVELY_PURE = auto()
    """Pure if the ops in its regions are."""
    COMMUTATIVE = auto()
    CONSTANT = auto()
    """Its one result is its `value` property."""
    TERMINATOR = auto()
    RETURN = auto()
    """A terminator that hands its operands to the caller or the parent op."""
    ISOLATED = auto()
    """Its regions use no value from outside."""
    NO_TERMINATOR = auto()
    SINGLE_BLOCK = auto()
    GRAPH_REGIONS = auto()
    """A value in its regions may be used before it is defined."""
    SYMBOL = auto()
    SYMBOL_TABLE = auto()
    CALLABLE = auto()
    """A function: a symbol whose one region is its body."""
    CALL = auto()
    """Calls the symbol in the property that `callee` names, with all its operands."""
    OBJECT = auto()
    """A self-contained unit, such as an executable, that may be merged with an equivalent one."""
    EXPORT = auto()
    """An entry point of an object: a symbol that stands for a function of the object's inner module."""


class OpDef:
    """An op is *defined* if its operands and results are stated, *described* if only traits and
    property names are, and otherwise unknown: it then promises nothing.
    """

    def __init__(
        self,
        name: str,
        summary: str = "",
        *,
        dialect: Dialect | None = None,
        known: bool = False,
        defined: bool = False,
        operands: Mapping[str, Constraint] | None = None,
        results: Mapping[str, Constraint] | None = None,
        properties: Mapping[str, Property] | None = None,
        regions: Sequence[str] = (),
        successors: Sequence[str] = (),
        traits: Trait = Trait.NONE,
        syntax: str | None = None,
        parents: Sequence[str] = (),
        terminator: str | None = None,
        default_dialect: str = "",
        callee: str = "callee",
        states_visibility: bool = False,
    ) -> None:
        """A last region or successor whose name ends in `*` stands for any number.

        `parents` are the ops that may hold this one. `terminator` ends each of its regions, and custom
        syntax may leave it out. Ops of `default_dialect` need no prefix in its regions. With
        `states_visibility`, a symbol in custom form is written `public` where the input left that out.
        """
        self.name = name
        self.summary = summary
        self.dialect = dialect
        self.known = known or defined
        self.defined = defined
        self.operands = dict(operands or {})
        self.results = dict(results or {})
        self.properties = dict(properties or {})
        self.regions = tuple(regions)
        self.successors = tuple(successors)
        self.traits = traits
        self.syntax = syntax
        self.parents = tuple(parents)
        self.implicit_terminator = terminator
        self.default_dialect = default_dialect
        self.callee = callee
        self.states_visibility = states_visibility
        self.segmented = sum(c.variadic for c in self.operands.values()) > 1
        if self.segmented:
            self.properties[SEGMENT_SIZES] = I32_ARRAY
        self.defaults = {n: p.default for n, p in self.properties.items() if p.default is not None}

        # The traits that inner loops ask about, as plain booleans.
        self._traits: int = traits.value
        self.is_pure = self.has(Trait.PURE)
        self.is_constant = self.has(Trait.CONSTANT)
        self.is_commutative = self.has(Trait.COMMUTATIVE)
        self.is_terminator = self.has(Trait.TERMINATOR | Trait.RETURN)
        self.is_isolated = self.has(Trait.ISOLATED)
        self.is_symbol_table = self.has(Trait.SYMBOL_TABLE)

        self.signature_checks: list[Callable[[Operation], None]] = []
        self.checks: list[Callable[[Operation], None]] = []
        self.region_checks: list[Callable[[Operation], None]] = []
        self.symbol_checks: list[Callable[[Operation, Any], None]] = []
        self._folds: list[Callable[[Operation], Folded]] = []
        self._rewrites: list[Callable[[Operation, Any], Any]] = []
        self._lacks_rules = True
        self.rule: str | None = None
        self.parse: Callable[..., Any] | None = None
        self.print: Callable[[Operation, Any], None] | None = None
        self.fits_syntax: Callable[[Operation], bool] = lambda op: True
        """Whether the custom form can say all of the op's types and properties. If not, it is written generically."""
        self.name_hints: Callable[[Operation], Sequence[str | None]] | None = None
        self.edge_sizes: Callable[[Operation], Sequence[int]] | None = None
        """For a branch: how many operands it passes to each successor. Those are its last ones, in order."""
        self.set_edge_sizes: Callable[[Operation, Sequence[int]], None] | None = None

    def __repr__(self) -> str:
        return f"<OpDef {self.name}>"

    @property
    def folds(self) -> list[Callable[[Operation], Folded]]:
        if self._lacks_rules:
            self._load_rules()
        return self._folds

    @property
    def rewrites(self) -> list[Callable[[Operation, Any], Any]]:
        if self._lacks_rules:
            self._load_rules()
        return self._rewrites

    def _load_rules(self) -> None:
        if self.dialect and self.dialect.rules:
            import_module(self.dialect.rules)
        self._lacks_rules = False

    def has(self, trait: Trait) -> bool:
        """Whether the op has any of the given traits."""
        return bool(self._traits & trait._value_)

    def verify_signature(self, check: Hook) -> Hook:
        """Add a check that reads only types, properties and attributes. It runs once for all ops alike."""
        self.signature_checks.append(check)
        return check

    def verify(self, check: Hook) -> Hook:
        """Add a check that may look anywhere. It runs before the op's regions are verified."""
        self.checks.append(check)
        return check

    def verify_regions(self, check: Hook) -> Hook:
        """Add a check that runs once the ops in the regions are known to be valid."""
        self.region_checks.append(check)
        return check

    def verify_symbols(self, check: Hook) -> Hook:
        """Add a check `(op, symbols: SymbolTables)` that runs once all the IR is otherwise valid."""
        self.symbol_checks.append(check)
        return check

    def fold(self, rule: Hook) -> Hook:
        """Add a rule `(op)` that creates no ops. It returns a value or constant for each result, or None."""
        self._folds.append(rule)
        return rule

    def rewrite(self, rule: Hook) -> Hook:
        """Add a canonicalization `(op, rewriter)`: see `pyopt.rewriting.Pattern`."""
        self._rewrites.append(rule)
        return rule

    def parser(self, rule: str) -> Callable[[Hook], Hook]:
        """Read irregular syntax by `rule` of the dialect's grammar. The function gets the rule's
        children as arguments, and returns a `Draft`.
        """

        def attach(parse: Hook) -> Hook:
            self.rule, self.parse = rule, parse
            return parse

        return attach

    def printer(self, print_: Hook) -> Hook:
        """Write irregular syntax: `(op, printer)` writes all that follows the op's name."""
        self.print = print_
        return print_

    def result_names(self, hints: Hook) -> Hook:
        """Name results: for each one a name, "" for a number, or None to join the group before it."""
        self.name_hints = hints
        return hints

    def sort_attributes(
        self, properties: DictionaryAttr, attributes: DictionaryAttr
    ) -> tuple[DictionaryAttr, DictionaryAttr]:
        """Move inherent attributes to the properties, and fill in defaults."""
        if not self.properties:
            return properties, attributes
        given = {**properties, **{n: a for n, a in attributes.items() if n in self.properties}}
        normal = {n: self.properties.get(n, ANY_ATTRIBUTE).normalize(a) for n, a in given.items()}
        return DictionaryAttr.of(self.defaults | normal), attributes.without(*self.properties)

    def group_operands(self, items: Sequence[T], properties: DictionaryAttr) -> dict[str, Sequence[T]]:
        """Split operands, or anything parallel to them, by the names of the definition."""
        sizes = properties.get(SEGMENT_SIZES)
        return _group(self.operands, items, sizes.values if isinstance(sizes, DenseArrayAttr) else None)

    def group_results(self, items: Sequence[T]) -> dict[str, Sequence[T]]:
        return _group(self.results, items, None)

    def infer_results(self, operand_types: Sequence[Type], properties: DictionaryAttr) -> list[Type] | None:
        """The result types, if the constraints leave no choice."""
        known = self.property_types(properties)
        for name, types in self.group_operands(operand_types, properties).items():
            for type_ in types:
                self.operands[name].record(type_, known)
        inferred = [only for c in self.results.values() if not c.variadic and (only := c.infer(known))]
        return inferred if self.defined and len(inferred) == len(self.results) else None

    def property_types(self, properties: Mapping[str, Attribute]) -> dict[Constraint, Type]:
        """The type variables that typed properties settle."""
        return {
            spec.type: type_
            for name, spec in self.properties.items()
            if spec.type and (type_ := getattr(properties.get(name), "type", None))
        }


def _group(
    constraints: dict[str, Constraint], items: Sequence[T], sizes: Sequence[int] | None
) -> dict[str, Sequence[T]]:
    if sizes is None or len(sizes) != len(constraints):
        sizes = [len(items) - len(constraints) + 1 if c.variadic else 1 for c in constraints.values()]
    groups, start = {}, 0
    for name, size in zip(constraints, sizes, strict=True):
        groups[name] = items[start : start + size]
        start += size
    return groups


class Dialect:
    """A namespace of ops.

    In a `complete` dialect an op that is not listed is an error; in any other it is unknown, or carried.
    `grammar` is Lark text with the rules of irregular ops; pyopt's own dialects keep it in `grammar/`.
    `rules` names a module that adds folds and rewrites, imported only when something is to be optimized.
    """

    def __init__(
        self,
        name: str,
        *,
        complete: bool = False,
        grammar: str | None = None,
        rules: str | None = None,
        keeps_names: bool = False,
    ) -> None:
        self.name = name
        self.complete = complete
        self.grammar = grammar
        self.rules = rules
        self.inlining: Inlining | None = None
        self.keeps_names = keeps_names
        """Whether its ops with several results keep their names from the input, as its own tool would."""
        self.ops: dict[str, OpDef] = {}
        self.old_spellings: dict[str, OpDef] = {}
        """Custom forms that are read but never written. Their drafts are of the ops that they became."""
        self.materialize: Callable[[Attribute, Type], Operation | None] | None = None
        """Makes the detached constant op for the result of a fold. By default `arith.constant` is used."""
        self.read_type: Callable[[OpaqueType], Type] | None = None
        """Checks or normalizes a type of the dialect as it is read. It may raise `Malformed`."""
        self.read_attribute: Callable[[OpaqueAttr], Attribute] | None = None

    def define(self, mnemonic: str, summary: str = "", **facts: Any) -> OpDef:
        """Add an op with all its rules. `facts` are the keyword arguments of `OpDef`."""
        return self._add(OpDef(f"{self.name}.{mnemonic}", summary, dialect=self, defined=True, **facts))

    def describe(
        self, mnemonic: str, traits: Trait = Trait.NONE, properties: Iterable[str] = (), **facts: Any
    ) -> OpDef:
        """State an op's traits and the names of its inherent attributes. Its custom form is carried."""
        inherent = dict.fromkeys(properties, ANY_ATTRIBUTE.or_none())
        name = f"{self.name}.{mnemonic}"
        return self._add(OpDef(name, dialect=self, known=True, traits=traits, properties=inherent, **facts))

    def describe_pure(self, mnemonics: str) -> None:
        """Describe each op of a list, split at spaces, as having no side effects."""
        for mnemonic in mnemonics.split():
            self.describe(mnemonic, Trait.PURE)

    def _add(self, definition: OpDef) -> OpDef:
        self.ops[definition.name] = definition
        return definition
