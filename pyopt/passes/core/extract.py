"""`--extract`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pyopt.analysis.calls import is_declaration
from pyopt.analysis.effects import READS, conduct
from pyopt.analysis.references import label_refs, possible_targets, stated_refs
from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, doubtful_refs, set_visibility, symbol_name, symbol_refs, visibility
from pyopt.ir.traits import Trait
from pyopt.pipeline.passes import Pass, option

_ONLY_EXPORTS_ARE_PUBLIC = "tf_saved_model.semantics"
_OUTSIDE = ""
"""Stands for the state of all functions that are only declared."""


@dataclass(frozen=True, kw_only=True)
class Extract(Pass):
    """Keep only the given symbols, made public, and all that they need."""

    name = "extract"
    keeps_public_symbols = False
    anchor = "builtin.module"
    symbols: tuple[str, ...] = option((), help="Their names. A nested one may be given as outer::inner.")

    def run(self, module: Operation) -> bool:
        if not self.symbols:
            raise PassError("`extract` needs the symbols to keep, as in --extract=symbols=main,helper")
        paths = dict(_paths(module))
        wanted = [_find(name, paths, module) for name in self.symbols]
        needs = _Needs(module)
        kept = needs.with_initializers([unit for op in wanted for unit in needs.units_of(op)])
        doomed = [unit for unit in needs.units if unit not in kept]
        for unit in reversed(doomed):
            unit.erase()
        hidden = [op for op in map(needs.unit_around, wanted) if visibility(op) != "public" and _may_be_public(op)]
        for op in hidden:
            set_visibility(op, "public")
        self.count("ops erased", len(doomed))
        return bool(doomed or hidden)


def _paths(module: Operation) -> Iterator[tuple[Operation, str]]:
    """Each symbol, with the names of those around it and its own."""
    for op in module.walk():
        if op is not module and symbol_name(op) is not None:
            chain = [op, *op.ancestors()]
            yield op, "::".join(filter(None, map(symbol_name, reversed(chain[: chain.index(module)]))))


def _find(given: str, paths: dict[Operation, str], module: Operation) -> Operation:
    """A whole path counts first, and then the end of one."""
    name = given.removeprefix("@").replace("::@", "::")
    found = [op for op, path in paths.items() if path in (given, name)]
    found = found or [op for op, path in paths.items() if path.endswith(f"::{name}")]
    choices = list(dict.fromkeys([paths[op] for op in found]))
    if len(choices) > 1:
        raise PassError(f"several symbols are called '{name}'; say which, as in '{choices[0]}' or '{choices[1]}'")
    if not found:
        known = [*paths.values(), *filter(None, map(symbol_name, paths))]
        raise PassError(f"there is no symbol '{name}' to extract{did_you_mean(name, known)}")
    return found[0]


def _is_module(op: Operation) -> bool:
    return op.definition.defined and op.definition.has(Trait.MODULE)


def _is_code(op: Operation) -> bool:
    """Regions are only a sign of it where the op is not defined: a global may have one for its first value."""
    kind = op.definition
    is_holder = bool(op.regions) and (kind.is_symbol_table or not kind.defined)
    return kind.is_function or kind.has(Trait.OBJECT | Trait.EXPORT) or is_holder


def _may_be_public(op: Operation) -> bool:
    """A declaration may not, and a carried op without a body may be one."""
    if any(outer.attr(_ONLY_EXPORTS_ARE_PUBLIC) is not None for outer in op.ancestors()):
        return False
    return any(region.blocks for region in op.regions) or (op.definition.defined and not op.definition.is_function)


def _is_setting(op: Operation) -> bool:
    """Whether an op without a name only states something of its module, such as which functions run as it loads."""
    return op.definition.is_terminator or not (op.operands or op.results or op.regions or op.definition.is_call)


class _Needs:
    """What stays or goes is a *unit*: an op directly in the module, or in a module that is itself a unit."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.symbols = SymbolTables()
        self.units: dict[Operation, None] = {}
        pending = [module]
        while pending:
            inside = list(pending.pop().body)
            self.units.update(dict.fromkeys(inside))
            pending += filter(_is_module, inside)
        self._code = {symbol_name(op) for op in module.walk() if _is_code(op)}
        self._code -= {symbol_name(unit) for unit in self.units if not _is_code(unit)}
        self._defined = {symbol_name(unit) for unit in self.units if unit.definition.defined}
        self._direct: dict[Operation, list[Operation]] = {}

    def unit_around(self, op: Operation) -> Operation:
        return next((outer for outer in (op, *op.ancestors()) if outer in self.units), self.module)

    def units_of(self, op: Operation) -> list[Operation]:
        """A module that is itself named stays whole."""
        return [self.unit_around(op), *[inner for inner in op.walk() if inner in self.units]]

    def with_initializers(self, wanted: list[Operation]) -> set[Operation]:
        """An op without a name stays if it may set, or define, some state that a kept op uses."""
        nameless = [unit for unit in self.units if symbol_name(unit) is None and not _is_module(unit)]
        setters: defaultdict[str | None, list[Operation]] = defaultdict(list)
        for unit in nameless:
            ops = [op for part in _closure([unit], self._needed_by) if not _is_module(part) for op in part.walk()]
            for name in {name for op in ops for name in self._may_set(op)}:
                setters[name].append(unit)

        def needed(unit: Operation) -> list[Operation]:
            names = [symbol_name(unit), *_names(_own_ops(unit)), *[_OUTSIDE] * is_declaration(unit)]
            return self._needed_by(unit) + [setter for name in names for setter in setters.pop(name, ())]

        return _closure([self.module, *wanted, *filter(_is_setting, nameless)], needed)

    def _may_set(self, op: Operation) -> set[str]:
        """Any op that does more than read may set what it names, or take its address. It cannot set code, nor a
        defined global that it names only inside an attribute, as it does the device that it runs on.
        """
        if is_declaration(op):
            return {_OUTSIDE}
        if conduct(op) == READS:
            return set()
        refs = Counter(symbol_refs(op))
        labels = {name for ref, count in Counter(label_refs(op)).items() if count == refs[ref] for name in ref.path}
        return _names([op]) - self._code - (labels & self._defined)

    def _needed_by(self, unit: Operation) -> list[Operation]:
        if unit not in self._direct:
            needed = [] if unit is self.module else [unit.parent_op]
            for op in _own_ops(unit):
                for target in possible_targets(op, self.symbols):
                    is_whole = _is_module(target) and symbol_name(target) in [ref.path[-1] for ref in symbol_refs(op)]
                    needed += self.units_of(target) if is_whole else [target]
                needed += [operand.defining_op for operand in op.operands]
            self._direct[unit] = [self.unit_around(op) for op in dict.fromkeys(needed) if op is not None]
        return self._direct[unit]


def _own_ops(unit: Operation) -> Iterable[Operation]:
    return [unit] if _is_module(unit) else unit.walk()


def _names(ops: Iterable[Operation]) -> set[str]:
    """Those of the symbols that the ops may refer to, and of the tables around those."""
    return {name for op in ops for ref in (*stated_refs(op), *doubtful_refs(op)) for name in ref.path}


def _closure(starts: list[Operation], needed_by: Callable[[Operation], list[Operation]]) -> set[Operation]:
    reached, pending = set(starts), list(starts)
    while pending:
        new = set(needed_by(pending.pop())) - reached
        reached |= new
        pending += new
    return reached
