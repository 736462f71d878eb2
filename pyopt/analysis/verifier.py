"""Checks IR: structure, dominance, isolation, symbols, and the rules of each defined op."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Final, TypeVar

from pyopt.analysis.dominance import dominator_tree
from pyopt.ir.attributes import FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.carried_text import EMBEDDED, LEADING_SYMBOL
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.limits import MAX_REGION_DEPTH, deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import has_signature, quick_key, signature_key
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables, symbol_name
from pyopt.ir.traits import NO_BRANCHES, Trait
from pyopt.ir.values import Binding, Value

_GRAPH: Final = Trait.GRAPH_REGIONS
_NUMBERS: Final = (IntegerAttr, FloatAttr)
_CARRIED_PROPERTIES = {SYMBOL_NAME, VISIBILITY, EMBEDDED, LEADING_SYMBOL}
_MEMORY: ContextVar[dict[object, Any]] = ContextVar("memory")
_VALID: ContextVar[set[Hashable]] = ContextVar("valid")
T = TypeVar("T")


def verify(op: Operation, *, symbol_uses: bool = True) -> None:
    """Raise `VerifyError` for the first broken rule in `op` or inside it.

    Checking `symbol_uses` takes an index of the module, which is too much work to do for each function.
    """
    verify_each([op], symbol_uses=symbol_uses)


def verify_resolved(root: Operation) -> None:
    """As `verify`, for IR just read from text in which each value is defined where its uses can see it."""
    verify_each([root], is_resolved=True)


def verify_each(ops: Sequence[Operation], *, symbol_uses: bool = True, is_resolved: bool = False) -> None:
    """As `verify`, with one index of the module for all."""
    token, symbols, checked = _MEMORY.set({}), SymbolTables(), _VALID.get(set())
    try:
        with deep_recursion():
            for op in ops:
                is_excerpt = op.source is not None and op.source.is_excerpt
                _Verifier(checked, is_resolved).run(op, symbols if symbol_uses and not is_excerpt else None)
    finally:
        _MEMORY.reset(token)


@contextmanager
def checking_signatures_once() -> Iterator[None]:
    """Verifications inside skip the signatures that an earlier one found valid. No rule may be added meanwhile."""
    token = _VALID.set(set())
    try:
        yield
    finally:
        _VALID.reset(token)


def remembered(make: Callable[[], T]) -> T:
    """What `make` gives, made once in a verification: for checks that would else search the same IR from each op."""
    memory = _MEMORY.get({})
    if make not in memory:
        memory[make] = make()
    found: T = memory[make]
    return found


class _Verifier:
    def __init__(self, checked: set[Hashable], is_resolved: bool) -> None:
        self.is_resolved = is_resolved
        """Whether all uses are known to be in their places, and each op to have the `Signature` that it holds."""
        self.checked = checked
        """The signatures found valid so far."""
        self.visible: set[Value] = set()
        """The values that dominate the current op."""
        self.symbol_users: list[Operation] = []
        self.misplaced_use: VerifyError | None = None
        """Reported only if the structure is otherwise sound, as it may follow from another fault."""
        self.depth = 0

    def run(self, root: Operation, symbols: SymbolTables | None) -> None:
        """Without `symbols`, their uses are not checked."""
        if root.block is not None:
            self.visible.update(root.operands, _values_from_around(root))
        self.ops(root, root.next)
        if self.misplaced_use:
            raise self.misplaced_use
        for op in self.symbol_users if symbols is not None else ():
            for check in op.definition.symbol_checks:
                check(op, symbols)

    def ops(self, op: Operation | None, stop: Operation | None) -> list[Value]:
        """Verify a run of ops, and return their results, which are now visible."""
        visible = self.visible
        defined: list[Value] = []
        while op is not stop and op is not None:
            if op.carried is not None and op.carried.others:
                visible.update(op.results)  # Its text may be several ops, and a later one may use the first.
            for operand in op.operands:
                if operand not in visible and self.misplaced_use is None:
                    self.misplaced_use = _misplaced_use(op, visible)
            self.op(op)
            for result in op.results:
                visible.add(result)
                defined.append(result)
            op = op.next
        return defined

    def op(self, op: Operation) -> None:
        definition = op.definition
        key = self.key(op) if definition.has_parts or op.carried is not None else None
        if key is not None and key not in self.checked:
            self.signature(op, key)
        if op.successors or (definition.is_terminator and op.next):
            _check_terminator(op)
        if definition.parents:
            _check_parent(op)
        if definition.checks:
            for check in definition.checks:
                check(op)
        if definition.symbol_checks and op.carried is None:
            self.symbol_users.append(op)
        if op.regions:
            self.regions(op)
        if (op.regions or definition.regions) and op.carried is None and not ends_in_stand_in(op):
            self.region_rules(op, key)

    def key(self, op: Operation) -> object:
        """Equal only for ops whose signatures are valid alike."""
        signature = op.signature
        if signature is not None and (self.is_resolved or has_signature(op)):
            return signature
        return signature_key(op, _valid_alike(op))

    def signature(self, op: Operation, key: object) -> None:
        alike = _valid_alike(op) if key is op.signature else None
        shared = key if alike is None else signature_key(op, alike)
        if shared not in self.checked:
            (_check_carried if op.carried else op.definition.check_signature)(op)
            self.checked.add(shared)
        self.checked.add(key)

    def region_rules(self, op: Operation, key: object) -> None:
        definition = op.definition
        for check in definition.region_checks:
            check(op)
        if definition.outline_checks and (outline := self.outline(op, key)) not in self.checked:
            definition.check_outline(op)
            self.checked.add(outline)

    def outline(self, op: Operation, key: object) -> object:
        """The op's `key`, with what goes into each of its blocks and what comes out."""
        parts = [self.key(op) if key is None else key]
        for region in op.regions:
            for block in region.blocks:
                for argument in block.arguments:
                    parts.append(argument.type)
                parts.append(() if block.last is None else quick_key(block.last))
            parts.append(None)
        return tuple(parts)

    def regions(self, op: Operation) -> None:
        definition, outer = op.definition, self.visible
        self.depth += 1
        if self.depth > MAX_REGION_DEPTH + 1:
            raise op.error(f"has regions nested more than {MAX_REGION_DEPTH} deep")
        if definition.is_isolated:
            self.visible = set()
        if op.bindings:
            self.visible.update(op.bindings)
        for index, region in enumerate(op.regions):
            if region.blocks:
                needs_terminators = _check_blocks(op, region, index)
                self.region(op, region)
                if needs_terminators:
                    _check_block_ends(region)
            elif definition.has(Trait.ONE_BLOCK):
                name = definition.regions[min(index, len(definition.regions) - 1)].rstrip("*")
                raise op.error(f"region #{index} ('{name}') failed to verify constraint: region with 1 blocks")
        if op.bindings:
            outer.difference_update(op.bindings)
        self.visible = outer
        self.depth -= 1
        if definition.is_symbol_table:
            _check_symbol_table(op)

    def region(self, op: Operation, region: Region) -> None:
        definition, visible = op.definition, self.visible
        if len(region.blocks) > 1:
            self.control_flow(region)
            return
        block = region.blocks[0]
        inner = block.first
        if self.is_resolved:
            while inner is not None:
                self.op(inner)
                inner = inner.next
            return
        if not definition.has_parts or definition.has(_GRAPH):
            while inner is not None:
                if inner.results:
                    visible.update(inner.results)
                inner = inner.next
        for value in self.block(block):
            visible.discard(value)

    def block(self, block: Block) -> list[Value]:
        for argument in block.arguments:
            self.visible.add(argument)
        defined = self.ops(block.first, None)
        defined += block.arguments
        return defined

    def control_flow(self, region: Region) -> None:
        """Walk down the dominator tree. In a block that is never reached, any order of values will do."""
        tree = dominator_tree(region)
        stack: list[Block | list[Value]] = [region.entry]
        while stack:
            item = stack.pop()
            if isinstance(item, Block):
                stack.append(self.block(item))
                stack += reversed(tree[item])
            else:
                self.visible.difference_update(item)
        if unreachable := [block for block in region.blocks if block not in tree]:
            values = _values_in(region)
            self.visible.update(values)
            for block in unreachable:
                self.block(block)
            self.visible.difference_update(values)


def _valid_alike(op: Operation) -> object:
    """What stands for its properties and for others that are valid alike, if there are such.

    No rule of a bundled dialect depends on how a symbol is spelt, or on which number a constant is.
    """
    properties = op.properties
    alike: object = properties.model if properties else None
    if op.definition.is_constant and len(properties) == 1:
        name, value = properties.entries[0]
        alike = (name, type(value), value.type) if isinstance(value, _NUMBERS) else alike
    return alike if alike is not None and op.definition.is_bundled else None


def ends_in_stand_in(op: Operation) -> bool:
    """Whether a terminator did not fit its definition, so that the rules of `op` cannot read it."""
    for region in op.regions:
        for block in region.blocks:
            if block.last is not None and block.last.definition.is_stand_in:
                return not op.definition.has(Trait.NO_TERMINATOR)
    return False


def _values_in(region: Region) -> list[Value]:
    arguments = [argument for block in region.blocks for argument in block.arguments]
    return [*arguments, *[result for op in region.ops() for result in op.results]]


def _values_from_around(op: Operation) -> list[Value]:
    """What the ops in `op` use of the values that it can see, when it is verified without its surroundings."""
    if not op.regions or op.definition.is_isolated:
        return []
    around: set[Operation | Region | None] = set()
    outer = op
    while not outer.definition.is_isolated and outer.block and outer.block.region and outer.block.region.op:
        around.update((outer.block.region, outer.block.region.op))
        outer = outer.block.region.op
    used = [value for inner in op.walk() for value in inner.operands]
    return [v for v in used if (v.op if isinstance(v, Binding) else v.parent_block and v.parent_block.region) in around]


def _misplaced_use(op: Operation, visible: set[Value]) -> VerifyError:
    index, value = next((i, value) for i, value in enumerate(op.operands) if value not in visible)
    block = value.parent_block
    if block is None or block.region is None:
        return op.error(f"operand #{index} is a value that was erased, or is in no block")
    homes = value.op.regions if isinstance(value, Binding) else (block.region,)
    for outer in op.ancestors():
        if not any(region.contains(outer) for region in homes):
            break
        if outer.definition.is_isolated:
            error = op.error("using value defined outside the region")
            return error.note("required by region isolation constraints", outer)
    error = VerifyError(f"operand #{index} does not dominate this use", op)
    return error.note(*_describe_definition(value, block, op))


def _describe_definition(value: Value, block: Block, user: Operation) -> tuple[str, Operation | None]:
    assert block.region is not None and user.block is not None and user.block.region is not None
    if block.region is user.block.region:
        relation = "in the same block" if block is user.block else "in the same region"
    elif block.region.contains(user):
        relation = "in a parent region"
    elif block.last and user.block.region.contains(block.last):
        relation = "in a child region"
    else:
        relation = "neither in a parent nor in a child region"
    if value.defining_op:
        return f"operand defined here (op {relation})", value.defining_op
    return (
        f"operand defined as a block argument (block #{block.region.blocks.index(block)} {relation})",
        block.first,
    )


def _check_carried(op: Operation) -> None:
    """A carried op's text has no room for anything new."""
    assert op.carried is not None
    extra = [*op.attributes, *(op.properties.keys() - _CARRIED_PROPERTIES)]
    if extra:
        raise op.error(f"is carried in its custom syntax, so it cannot be given the attribute '{extra[0]}'")
    if len(op.operands) != len(op.carried.operand_holes):
        raise op.error("is carried in its custom syntax, so its number of operands cannot change")


def _check_terminator(op: Operation) -> None:
    if op.next is not None:
        if op.successors:
            raise VerifyError("operation with block successors must terminate its parent block", op)
        raise op.error("must be the last operation in the parent block")
    for successor in op.successors:
        if op.block is not None and successor.region is not op.block.region:
            raise op.error("branching to block of a different region")


def _check_parent(op: Operation) -> None:
    parent, wanted = op.parent_op, op.definition.parents
    if parent is not None and parent.name not in wanted:
        raise op.error(f"expects parent op {'to be one of ' if len(wanted) > 1 else ''}'{', '.join(wanted)}'")


def _check_blocks(op: Operation, region: Region, index: int) -> bool:
    """Returns whether each block must end in a terminator."""
    definition = op.definition
    if region.blocks[0].uses:
        raise VerifyError("entry block of region may not have predecessors", op)
    if len(region.blocks) > 1 and definition.has(NO_BRANCHES):
        raise op.error(f"expects region #{index} to have 0 or 1 blocks")
    if not definition.needs_terminators and (len(region.blocks) == 1 or op.carried is not None):
        return False
    for block in region.blocks:
        if block.last is None:
            if definition.has(Trait.SINGLE_BLOCK | Trait.ONE_BLOCK):
                raise op.error("expects a non-empty block")
            raise VerifyError("empty block: expect at least a terminator", op)
    return True


def _check_block_ends(region: Region) -> None:
    for block in region.blocks:
        last = block.terminator
        definition = last.definition
        is_understood = definition.has_parts or definition.effects is not None or definition.find_effects is not None
        if is_understood and not definition.is_terminator:
            raise VerifyError(f"block with no terminator, has '{last.name}' as its last operation", last)


def _check_symbol_table(op: Operation) -> None:
    seen: dict[str, Operation] = {}
    for region in op.regions:
        for inner in region.ops():
            name = symbol_name(inner)
            if name is not None and seen.setdefault(name, inner) is not inner:
                error = VerifyError(f"redefinition of symbol named '{name}'", inner)
                raise error.note("see existing symbol definition here", seen[name])


def check_symbol(op: Operation) -> None:
    """The rules for every defined op that is a symbol."""
    stated = op.attr(VISIBILITY)
    if stated is not None and (
        not isinstance(stated, StringAttr) or stated.value not in ("public", "private", "nested")
    ):
        raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {stated}')
    parent = op.parent_op
    if parent is not None and parent.definition.defined and not parent.definition.is_symbol_table:
        raise op.error("symbol's parent must have the SymbolTable trait")
