"""What Lark calls as it reduces by a rule."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any


def reducer(
    callback: Callable[..., Any] | None, is_inlined: bool, plan: list[int | None]
) -> Callable[[list[Any]], Any]:
    """The function from the values of a rule's symbols to the value of the rule."""
    if is_inlined and len(plan) == 1 and plan[0] is not None and plan[0] >= 0:
        return itemgetter(plan[0])

    def reduce(values: list[Any]) -> Any:
        children: list[Any] = []
        for index in plan:
            if index is None:
                children.append(None)
            elif index >= 0:
                children.append(values[index])
            elif children:
                children += values[~index]
            else:
                children = values[~index]  # Growing a left-recursive list in place keeps it linear.
        if is_inlined and len(children) == 1:
            return children[0]
        return callback(*children) if callback else children

    return reduce
