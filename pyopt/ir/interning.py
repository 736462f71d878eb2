"""The table of all interned values. It is apart from their classes so that it can be compiled."""

from __future__ import annotations

from functools import partial
from typing import Any, Final
from weakref import ref

_instances: Final[dict[object, Any]] = {}
"""Weak, so that a value lives no longer than its users. `WeakValueDictionary` costs three times as much."""


class _Measure:
    """What the parts of a value add up to."""

    def __init__(self, flags: int) -> None:
        self.flags = flags
        self.depth = 0
        self.weight = 4

    def add(self, fields: tuple[Any, ...]) -> None:
        for field in fields:
            if isinstance(field, str):
                self.weight += min(len(field), 1000)
            elif isinstance(field, tuple):
                self.add(field)
            elif not isinstance(field, int) and (weight := getattr(field, "weight", None)) is not None:
                flags: int = field.flags
                depth: int = field.depth
                self.flags |= flags
                self.depth = max(self.depth, depth)
                self.weight += int(weight)


def intern(kind: Any, fields: tuple[Any, ...], like: Any = None) -> Any:
    """The one value of that class with these fields, which must be in normal form.

    A value that it is `like`, in all but the spelling of names, spares the measuring of a new one.
    """
    key: object = (kind, fields)
    known = _instances.get(key)
    if known is not None and (found := known()) is not None:
        return found
    value = kind._allocate(fields)
    members: dict[str, Any] = value.__dict__
    names: tuple[str, ...] = kind._names
    for index in range(len(names)):
        members[names[index]] = fields[index]
    members["fields"] = fields
    if like is None:
        measure = _Measure(kind.own_flags)
        measure.add(fields)
        members["flags"], members["depth"], members["weight"] = measure.flags, measure.depth + 1, measure.weight
    else:
        members["flags"], members["depth"], members["weight"] = like.flags, like.depth, like.weight
        members["model"] = like if like.model is None else like.model
    mine = ref(value, partial(_instances.pop, key))
    first = _instances.setdefault(key, mine)()  # Another thread may have been quicker.
    if first is None:
        _instances[key] = mine
    return value if first is None else first
