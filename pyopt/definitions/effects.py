"""What running an op does besides computing its results.

A record states `effects=[reads("source"), writes("target")]`. An empty list says that the op has none, but may
be undefined for some operands, so that it is not hoisted. An op that states nothing may do anything.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from pyopt.ir.values import Value

Action = Literal["read", "write", "allocate", "free"]


class Effect(NamedTuple):
    action: Action
    on: str | Value | None = None
    """The name of operands or results, one value, or None for anything."""


def reads(on: str | Value | None = None) -> Effect:
    return Effect("read", on)


def writes(on: str | Value | None = None) -> Effect:
    return Effect("write", on)


def allocates(on: str | Value | None = None) -> Effect:
    return Effect("allocate", on)


def frees(on: str | Value | None = None) -> Effect:
    return Effect("free", on)
