"""Keys under which ops are equal exactly if they are alike in all but locations and the names of values.

Comparing by key, rather than pair by pair, is what keeps a search for duplicates near linear.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from pyopt.ir.attributes import DictionaryAttr, StringAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.dominance import reverse_post_order
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY
from pyopt.ir.values import Value, type_of

_PUBLIC = StringAttr("public")


def head(op: Operation) -> Hashable:
    """All of an op but its operands, successors and regions."""
    if op.spine is None:
        return op.definition, op.properties, op.attributes, *map(type_of, op.results)
    declared = () if op.regions else [binding.name for binding in op.bindings]
    return op.spine.essence, op.properties, len(op.results), *declared


def nameless(attributes: DictionaryAttr) -> DictionaryAttr:
    """Without the name of a symbol, or a visibility that only states the default."""
    return attributes.without(SYMBOL_NAME, *[VISIBILITY] * (attributes.get(VISIBILITY) is _PUBLIC))


def _ordered(region: Region) -> list[Block]:
    """In an order that does not depend on that of the text, as far as they can be reached."""
    if len(region.blocks) <= 1:
        return region.blocks
    return list(dict.fromkeys([*reverse_post_order(region), *region.blocks]))


def walk_in_order(root: Operation) -> Iterator[Operation]:
    """The ops of `root` in the order in which `structure` pairs them."""
    pending = [root]
    while pending:
        op = pending.pop()
        yield op
        for region in op.regions[::-1]:
            for block in _ordered(region)[::-1]:
                pending += reversed(block)


def structure(root: Operation, describe: Callable[[Operation], Hashable] = head) -> Hashable:
    """The key of `root` and all inside it. Values from outside count by identity, and ops by `describe`."""
    numbers: dict[Value | Block, int] = {}
    defined: list[Value | Block] = []
    key: list[Hashable] = []
    number = numbers.setdefault
    for op in walk_in_order(root):
        own: list[Value | Block] = [*op.results, *op.bindings]
        for region in op.regions:
            blocks = _ordered(region)
            key.append(tuple([block.argument_types for block in blocks]))
            for block in blocks:
                own += (block, *block.arguments)
        defined += own
        mentions = [number(part, len(numbers)) for part in (*op.operands, *op.successors, *own)]
        key.append((describe(op), op.next is None or op is root, len(op.operands), len(op.successors), *mentions))
        if op.regions:
            key.append(tuple([block.first is None for region in op.regions for block in region.blocks]))
    for part in defined:
        numbers.pop(part, None)
    return (*key, *numbers.items())


def function_key(function: Operation, *ignored: str) -> Hashable:
    """The key of a symbol apart from its own name and the `ignored` attributes."""
    own = (
        function.definition,
        *[nameless(part).without(*ignored) for part in (function.properties, function.attributes)],
    )
    return structure(function, lambda op: own if op is function and op.spine is None else head(op))
