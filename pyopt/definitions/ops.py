"""What pyopt knows of an op: one record, shared by the reader, printer, verifier and rewrite driver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from pyopt.definitions.binding import check_by_name, parameters_of, seen_operands
from pyopt.definitions.conformance import check_constraints
from pyopt.definitions.constraints import Constraint
from pyopt.definitions.effects import Effect
from pyopt.definitions.integers import IntegersOf, few_integers, nothing_known
from pyopt.definitions.interfaces import CallLike, ConstantLike, FunctionLike, Interface
from pyopt.definitions.mistakes import checked_rule
from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.parts import OpParts, as_list
from pyopt.definitions.properties import Property
from pyopt.definitions.storage import Storage
from pyopt.ir.attributes import Attribute
from pyopt.ir.blocks import Block, Region
from pyopt.ir.interned import Interned
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.ir.values import Value

Folded = Value | Attribute | Sequence[Value | Attribute] | None
Test = Callable[[Operation], object]
"""Only the truth of its result counts. Compiled code would refuse a plugin's `op["flag"] and ...` as a `bool`."""
Check = Callable[[Operation], None]
FindEffects = Callable[[Operation], Iterable[Effect] | None]
Names = Sequence[str | None]

Hook = TypeVar("Hook", bound=Callable[..., Any])
"""A function that takes the parts of an op by name, or the children of a grammar's rule."""
Fold = TypeVar("Fold", bound=Callable[[Operation], Folded])
Rewrite = TypeVar("Rewrite", bound=Callable[[Operation, Any], Value | Sequence[Value] | bool | None])
Print = TypeVar("Print", bound=Callable[[Operation, Any], bool | None])

_STRUCTURE = (
    Trait.ISOLATED | Trait.SYMBOL | Trait.SYMBOL_TABLE | Trait.MODULE | Trait.OBJECT | Trait.EXPORT | Trait.SEALED
)
"""What still holds of an op whose text pyopt cannot take apart."""
_CONDUCT = Trait.PURE | Trait.RECURSIVE_EFFECTS | Trait.COMMUTATIVE
_ENDS_BLOCK = Trait.TERMINATOR | Trait.RETURN


class OpDef(OpParts):
    """An op is *defined* if its operands and results are stated, *described* if only traits and
    property names are, and otherwise unknown: it then promises nothing.

    One from TableGen `has_parts`, as a defined op has, and is read, written and verified by them. But it may have rules
    and roles that only its C++ states, so passes assume no more of it than of a described op.
    """

    def __init__(
        self,
        name: str,
        summary: str = "",
        *,
        dialect: Namespace | None = None,
        known: bool = False,
        defined: bool = False,
        has_parts: bool = False,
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
        states_visibility: bool = False,
        same_size: bool = False,
        effects: Sequence[Effect] | None = None,
        interfaces: Sequence[Interface] = (),
        storage: Storage | None = None,
    ) -> None:
        """A last region or successor whose name ends in `*` stands for any number.

        `parents` are the ops that may hold this one. `terminator` ends each of its regions, and custom
        syntax may leave it out. Ops of `default_dialect` need no prefix in its regions. With
        `states_visibility`, a symbol in custom form is written `public` where the input left that out.
        With `same_size`, all variadic operands are equally many, so no property has to give their numbers.
        """
        super().__init__(name, operands, results, properties, regions, successors, same_size)
        self.summary = summary
        self.dialect = dialect
        self.has_parts = has_parts or defined
        self.known = known or self.has_parts
        self.defined = defined
        self.is_loaded = known and not defined and dialect is not None and dialect.is_loaded
        self.is_bundled = dialect is not None and dialect.is_bundled
        self.traits = traits
        self.syntax = syntax
        self.parents = tuple(parents)
        self.implicit_terminator = terminator
        self.default_dialect = default_dialect
        self.states_visibility = states_visibility
        self.storage = storage
        """How bytecode stores its properties, where that does not follow from them."""
        self.is_stand_in = False
        self._stand_in: OpDef | None = None
        self._description: OpDef | None = None

        # The traits that inner loops ask about, as plain booleans.
        self._traits: int = traits._value_
        self.is_constant = self.is_function = self.is_call = False
        self.is_commutative = self.has(Trait.COMMUTATIVE)
        self.is_terminator = self.has(_ENDS_BLOCK)
        self.is_isolated = self.has(Trait.ISOLATED)
        self.needs_terminators = self.has_parts and not self.has(Trait.NO_TERMINATOR)
        self.is_symbol_table = self.has(Trait.SYMBOL_TABLE)
        self.is_export = self.has(Trait.EXPORT)
        self.is_sealed = self.has(Trait.SEALED)

        self.is_recursive = self.has(Trait.RECURSIVE_EFFECTS)
        if effects is None and (self.is_recursive or self.has(Trait.PURE)):
            effects = ()
        self.effects = None if effects is None else tuple(effects)
        """Its own effects, or None if it may do anything."""
        self.is_pure = self.effects == () and not self.is_recursive
        """Whether no op of this kind has an effect."""
        self.find_effects: FindEffects | None = None
        self.speculation_test: Test | None = None

        self.constant_name = "value"
        self.interfaces: dict[type, Interface] = {}
        for interface in interfaces:
            self.implement(interface)

        self._rules: list[Check] = []
        self._inference: Callable[..., Any] | None = None
        self.argument_inference: Callable[..., Any] | None = None
        self.integer_inference: Callable[..., Any] | None = None
        self.seen_operands: Sequence[str] = ()
        """Those whose values the types of its results depend on."""
        self._meaning: Callable[..., Any] | None = None
        self.cost_rule: Callable[..., Any] | None = None
        self.signature_checks: list[Check] = []
        self.checks: list[Check] = []
        self.region_checks: list[Check] = []
        self.outline_checks: list[Check] = []
        self.symbol_checks: list[Callable[[Operation, Any], None]] = []
        self._folds: list[Callable[[Operation], Folded]] = []
        self._rewrites: list[Callable[[Operation, Any], Any]] = []
        self._lacks_rules = True
        self.rule: str | None = None
        self.parse: Callable[..., Any] | None = None
        self.print: Callable[[Operation, Any], object] | None = None
        self.shown: Callable[[Operation], Iterable[Interned | Region] | None] | None = None
        """For a custom form that hides attributes or regions: what it does spell, in order. Only that gets aliases."""
        self.fits_syntax: Test = lambda op: True
        """Whether the custom form can say all of the op's types and properties. If not, it is written generically."""
        self.fits_operands: Test | None = None
        """As `fits_syntax`, but asked of each op, for a custom form that depends on which operands are the same."""
        self.name_hints: Callable[[Operation], Names] | None = None
        self.argument_hints: Callable[[Block], Names] | None = None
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

    @property
    def meaning(self) -> Callable[..., Any] | None:
        """The function that `evaluate` attached."""
        if self._meaning is None and self.dialect:
            self.dialect.load("semantics")
        return self._meaning

    @property
    def inference(self) -> Callable[..., Any] | None:
        """The function that `infer` attached."""
        if self._inference is None and self.dialect:
            self.dialect.load("inference")
        return self._inference

    def _load_rules(self) -> None:
        if self.dialect:
            self.dialect.load("rules")
        self._lacks_rules = False

    def has(self, trait: Trait) -> bool:
        """Whether the op has any of the given traits."""
        return bool(self._traits & trait._value_)

    def implement(self, interface: Interface) -> None:
        """Have the op play a role: see `pyopt.definitions.interfaces`."""
        self.interfaces[type(interface)] = interface
        self.is_function |= isinstance(interface, FunctionLike)
        self.is_call |= isinstance(interface, CallLike)
        if isinstance(interface, ConstantLike):
            self.is_constant, self.constant_name = True, interface.value_name

    def compute_effects(self, find: FindEffects) -> FindEffects:
        """For effects that differ from op to op: `(op)` gives them, or None if it may do anything."""
        self.find_effects, self.is_pure = find, False
        return find

    def speculatable_if(self, test: Callable[[Operation], bool]) -> Callable[[Operation], bool]:
        """`(op)` tells whether it is defined, and ends, whatever its operands are, so that it may be hoisted."""
        self.speculation_test = test
        return test

    def constrain(self, rule: Hook) -> Hook:
        """Add a function that states rules with `require`. It takes parts by name: see `pyopt.definitions.binding`.

        It runs once for all ops alike, so it must not look beyond the op's types and properties, the argument types
        of its blocks, and the types and properties of their last ops.
        """
        reads_regions = any(name.rstrip("*") in parameters_of(rule) for name in self.regions)
        (self.outline_checks if reads_regions else self._rules).append(partial(self._check_rule, rule))
        return rule

    def infer(self, rule: Hook, verifies: bool = True) -> Hook:
        """As `constrain`, but it returns the result types, or None where it cannot tell. It takes no result.

        It verifies, builds and refines. It may take `<operand>_value`, and is then also asked of each op that has a
        constant there. A rule in a dialect's module `inference` comes too late to verify, and says so with `verifies`.
        """
        self._inference = self.constrain(rule) if verifies else rule
        self.seen_operands = seen_operands(rule, self.operands)
        if verifies and self.seen_operands:
            self.checks.append(self._check_with_constants)
        return rule

    def infer_arguments(self, rule: Hook) -> Hook:
        """For refining: as `infer`, but it returns the types of the arguments that each of the regions takes."""
        self.argument_inference = rule
        return rule

    def infer_integers(self, rule: Hook) -> Hook:
        """For refining: as `infer`, but it returns the `Integers` that the op's one result is known to hold."""
        self.integer_inference = rule
        return rule

    def evaluate(self, meaning: Hook) -> Hook:
        """Give the op its meaning: a function from the values of operands to those of results, with parts by name."""
        self._meaning = meaning
        return meaning

    def cost(self, rule: Hook) -> Hook:
        """Say what one run costs: a function from its parts by name, as for `constrain`, to a `Work` or a `Control`."""
        self.cost_rule = rule
        return rule

    def verify_signature(self, check: Check) -> Check:
        """Add a check that reads only types, properties and attributes. It runs once for all ops alike."""
        self.signature_checks.append(check)
        return check

    def verify(self, check: Check) -> Check:
        """Add a check that may look anywhere. It runs before the op's regions are verified."""
        self.checks.append(check)
        return check

    def verify_regions(self, check: Check) -> Check:
        """Add a check that runs once the ops in the regions are known to be valid."""
        self.region_checks.append(check)
        return check

    def verify_outline(self, check: Check) -> Check:
        """As `verify_regions`, for one that reads no more than `constrain` allows. It runs once for all ops alike."""
        self.outline_checks.append(check)
        return check

    def verify_symbols(self, check: Callable[[Operation, Any], None]) -> Callable[[Operation, Any], None]:
        """Add a check `(op, symbols: SymbolTables)` that runs once all the IR is otherwise valid."""
        self.symbol_checks.append(check)
        return check

    def fold(self, rule: Fold) -> Fold:
        """Add a rule `(op)` that creates no ops. It returns a value or constant for each result, or None."""
        self._folds.append(checked_rule(rule, is_fold=True))
        return rule

    def rewrite(self, rule: Rewrite) -> Rewrite:
        """Add a canonicalization `(op, rewriter)`: see `pyopt.rewriting.Pattern`."""
        self._rewrites.append(checked_rule(rule, is_fold=False))
        return rule

    def parser(self, rule: str) -> Callable[[Hook], Hook]:
        """Read irregular syntax by `rule` of the dialect's grammar. The function gets the rule's
        children as arguments, and returns a `OpTemplate`.
        """

        def attach(parse: Hook) -> Hook:
            self.rule, self.parse = rule, parse
            return parse

        return attach

    def printer(self, print_: Print) -> Print:
        """Write irregular syntax: `(op, printer)` writes all that follows the op's name.

        It may instead return False, having written nothing, to have this op written in generic form.
        """
        self.print = print_
        return print_

    def result_names(self, hints: Callable[[Operation], Names]) -> Callable[[Operation], Names]:
        """Name results: for each one a name, "" for a number, or None to join the group before it."""
        self.name_hints = hints
        return hints

    def argument_names(self, hints: Callable[[Block], Names]) -> Callable[[Block], Names]:
        """Name the arguments of entry blocks: `(block)` gives a name for each, or None for the usual one."""
        self.argument_hints = hints
        return hints

    # What the hooks and constraints add up to

    def check_signature(self, op: Operation) -> None:
        """Check all that depends only on the op's types, properties, and numbers of parts."""
        check_constraints(op)
        for check in self.signature_checks:
            check(op)
        for check in self._rules:
            check(op)

    def check_outline(self, op: Operation) -> None:
        for check in self.outline_checks:
            check(op)

    def _check_with_constants(self, op: Operation) -> None:
        seen = [value for name in self.seen_operands for value in op.operand_group(name)]
        if self._inference is not None and op.carried is None and any(value.constant is not None for value in seen):
            self._check_rule(self._inference, op, few_integers)

    def _check_rule(self, rule: Callable[..., Any], op: Operation, integers: IntegersOf = nothing_known) -> None:
        outcome = check_by_name(rule, op, integers)
        if rule is not self._inference or outcome is None:
            return
        inferred, stated = as_list(outcome), op.result_types
        shapes = self.dialect.shapes if self.dialect else None
        if len(inferred) != len(stated) or not all(
            a is b or (shapes and shapes.agree(a, b)) for a, b in zip(inferred, stated, strict=True)
        ):
            raise op.error(
                f"inferred type(s) {_quoted(inferred)} are incompatible with return type(s) of operation "
                f"{_quoted(stated)}"
            )

    def infer_results(self, op: Operation, integers: IntegersOf = few_integers) -> list[Type] | None:
        """The result types that the operands, properties and regions of `op` call for, if they leave no choice."""
        if (rule := self.inference) is not None:
            check_constraints(op, with_results=False)
            if (inferred := check_by_name(rule, op, integers)) is not None:
                return as_list(inferred)
        known = self.property_types(op.properties)
        for name, types in self.group_operands(op.operand_types, op.properties).items():
            for type_ in types:
                self.operands[name].record(type_, known)
        settled = [only for c in self.results.values() if not c.variadic and (only := c.infer(known))]
        return settled if self.has_parts and len(settled) == len(self.results) else None

    def description(self) -> OpDef:
        """The record for this op where it is carried for want of a syntax: it keeps the traits that need no parts."""
        if not self.has_parts:
            return self
        if self._description is None:
            traits = self.traits & (_STRUCTURE | _CONDUCT) | (Trait.TERMINATOR if self.is_terminator else Trait.NONE)
            twin = OpDef(self.name, dialect=self.dialect, known=True, traits=traits, effects=self.effects)
            if self.find_effects is not None:
                twin.compute_effects(self.find_effects)
            twin.speculation_test, twin._folds, twin._rewrites = self.speculation_test, self._folds, self._rewrites
            self._description = twin
        return self._description

    def stand_in(self) -> OpDef:
        """What is left of this definition for an op that does not fit it, or when its dialect is to be carried."""
        if self._stand_in is None:
            kept = self.traits & _STRUCTURE
            self._stand_in = OpDef(
                self.name, dialect=self.dialect, known=bool(kept), traits=kept, states_visibility=self.states_visibility
            )
            self._stand_in.is_stand_in = True
        return self._stand_in


def _quoted(types: Sequence[Type]) -> str:
    return ", ".join([f"'{type_}'" for type_ in types])
