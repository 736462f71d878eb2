"""The order of a value's uses, which a file states wherever it is not that of the ops.

MLIR lists uses newest first, and `Value.uses` oldest first. An order gives, for each use from the last in the file
to the first, its place in MLIR's list.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.bytecode.cursor import Cursor, Unreadable
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value


class UseOrder(NamedTuple):
    value: Value
    numbers: list[int]
    is_pairs: bool
    """Whether `numbers` are pairs of a place and the use that goes there, for those that move."""
    offset: int


def read_orders(cursor: Cursor, values: Sequence[Value]) -> list[UseOrder]:
    """Those of an op's results, or of a block's arguments."""
    orders = []
    for _ in range(cursor.count() if len(values) > 1 else 1):
        value = values[cursor.checked(cursor.varint() if len(values) > 1 else 0, len(values), "value")]
        offset, flagged = cursor.offset, cursor.varint()
        numbers = [cursor.varint() for _ in range(cursor.bounded(flagged >> 1))]
        orders.append(UseOrder(value, numbers, bool(flagged & 1), offset))
    return orders


def apply_order(order: UseOrder) -> None:
    """The value's uses must all be there, in the order of the file."""
    uses, places = order.value.uses, order.numbers
    users = [user for user, count in reversed(uses.items()) for _ in range(count)]
    if len(users) < 2:
        return
    if order.is_pairs:
        moved = dict(zip(places[1::2], places[::2], strict=False))
        places = [] if len(places) % 2 else [moved.pop(use, use) for use in range(len(users))] + list(moved)
    if sorted(places) != list(range(len(users))):
        raise Unreadable("the order of a value's uses does not fit them", order.offset)
    placed = dict(zip(places, users, strict=True))
    ordered = {placed[place]: uses[placed[place]] for place in reversed(range(len(users)))}
    uses.clear()
    uses.update(ordered)


def order_of(value: Value, positions: Mapping[Operation, int]) -> list[int] | None:
    """None if the uses are in the order of `positions`, which has the ops that are written."""
    found = [positions[user] for user, count in value.uses.items() if user in positions for _ in range(count)]
    if found == sorted(found):
        return None
    last = len(found) - 1
    return [last - age for age in sorted(range(len(found)), key=found.__getitem__)[::-1]]
