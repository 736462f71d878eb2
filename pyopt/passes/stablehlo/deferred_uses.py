"""Replaces values one by one in linear time, for a pass that visits each op after those that it uses."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.replacer import WIDE


class DeferredUses:
    """A user with many operands keeps its old ones until it is settled, and then takes all the new ones at once."""

    def __init__(self) -> None:
        self.waiting: dict[Operation, dict[Value, Value]] = {}

    def replace(self, users: Iterable[Operation], old: Value, new: Value) -> None:
        for user in list(users):
            self.waiting.setdefault(user, {}).setdefault(old, new)
            if len(user.operands) <= WIDE or user.carried is not None:  # Its text states the type that `old` has now.
                self.settle(user)

    def settle(self, user: Operation) -> None:
        if replacements := self.waiting.pop(user, None):
            user.set_operands([replacements.get(operand, operand) for operand in user.operands])

    def settle_all_in(self, root: Operation) -> None:
        for op in root.walk() if self.waiting else ():
            self.settle(op)

    def is_used(self, op: Operation) -> bool:
        """Whether it still is once all its users are settled."""
        return any(result not in self.waiting.get(user, ()) for result in op.results for user in result.uses)
