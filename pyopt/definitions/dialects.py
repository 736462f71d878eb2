"""A dialect: the records of its ops."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyopt.definitions.mistakes import check_facts
from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import ANY_ATTRIBUTE
from pyopt.ir.diagnostics import DefinitionError, did_you_mean
from pyopt.ir.services import service
from pyopt.ir.traits import Trait

_INHERENT = ANY_ATTRIBUTE.or_none()
_HOOKS = (
    "find_op",
    "find_record",
    "inlining",
    "materialize",
    "retype_constant",
    "mend",
    "watch",
    "shapes",
    "read_type",
    "advise",
)


class Dialect(Namespace):
    """A namespace of ops, types and attributes. `settings` are those of `Namespace`."""

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.ops: dict[str, OpDef] = {}

    def define(self, mnemonic: str, summary: str = "", **facts: Any) -> OpDef:
        """Add an op with all its rules. `facts` are the keyword arguments of `OpDef`."""
        name = f"{self.name}.{mnemonic}"
        if not self.is_bundled:
            check_facts(name, facts)
        definition = OpDef(name, summary, dialect=self, defined=True, **facts)
        if definition.syntax is not None and not self.lazy:
            service("check_format")(definition, may_infer=True)  # `infer` can only be attached afterwards.
        return self._add(definition)

    def describe(
        self, mnemonic: str, traits: Trait = Trait.NONE, properties: Iterable[str] = (), **facts: Any
    ) -> OpDef:
        """State an op's traits and the names of its inherent attributes. Its custom form is carried."""
        inherent = dict.fromkeys(properties, _INHERENT)
        name = f"{self.name}.{mnemonic}"
        if not self.is_bundled:
            check_facts(name, {"traits": traits, **facts})
        return self._add(OpDef(name, dialect=self, known=True, traits=traits, properties=inherent, **facts))

    def op(self, mnemonic: str) -> OpDef:
        """The record of one of its ops, to attach more to."""
        name = f"{self.name}.{mnemonic}"
        found: OpDef | None = self.ops.get(name) or (self.find_op(mnemonic) if self.find_op else None)
        if found is None:
            raise DefinitionError(f"'{self.name}' has no op '{mnemonic}'{did_you_mean(mnemonic, self.mnemonics())}")
        return found

    def mnemonics(self) -> list[str]:
        """Those of its ops, in order."""
        return sorted(name.partition(".")[2] for name in self.ops)

    def _add(self, definition: OpDef) -> OpDef:
        self.ops[definition.name] = definition
        return definition

    def check_formats(self) -> None:
        for definition in self.ops.values():
            if definition.syntax is not None:
                service("check_format")(definition)

    def inherit(self, base: Dialect) -> None:
        """Take over all that `base` knows and this dialect does not. A definition outranks a description."""
        for name, theirs in base.ops.items():
            mine = self.ops.get(name)
            if mine is theirs:
                continue
            if mine is None or (theirs.defined and not mine.defined):
                self.ops[name] = theirs
                if mine is not None:
                    theirs.folds.extend(mine.folds)
                    theirs.rewrites.extend(mine.rewrites)
        self.base = base
        self.records = base.records | self.records
        self.directives = base.directives | self.directives
        self.keeps_names |= base.keeps_names
        self.generic_only |= base.generic_only
        for hook in _HOOKS:
            setattr(self, hook, getattr(self, hook) or getattr(base, hook))

    def take_in(self, addition: Dialect) -> None:
        """As `addition.inherit(self)`, but in place, so that the ops of this dialect get its directives and hooks."""
        for name, theirs in addition.ops.items():
            mine = self.ops.get(name) or (self.find_op and self.find_op(name.partition(".")[2]))
            if not mine or theirs.defined or not mine.has_parts:
                self.ops[name] = theirs
            elif mine is not theirs:
                mine.folds.extend(theirs.folds)
                mine.rewrites.extend(theirs.rewrites)
        self.records |= addition.records
        self.directives |= addition.directives
        self.grammar = "\n".join(filter(None, [self.grammar, addition.grammar]))
        if addition.package:
            self.package, self._modules = addition.package, {}
        for hook in _HOOKS[2:]:
            setattr(self, hook, getattr(addition, hook) or getattr(self, hook))
