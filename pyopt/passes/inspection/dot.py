"""Text in a Graphviz file."""

from __future__ import annotations

import re

from pyopt.ir.strings import to_bytes

_PIECE = 2000
"""`dot` refuses a long run of text, and skips a line break after a backslash."""


def escaped(text: str) -> str:
    """So that Graphviz shows the text as it is: it gives meaning to backslashes, quotes and entities."""
    shown = "".join([c if c.isprintable() else "".join(f"\\{b:02X}" for b in to_bytes(c)) for c in text])
    pieces = [shown[start : start + _PIECE] for start in range(0, len(shown), _PIECE)]
    return "\\\n".join([piece.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for piece in pieces])


def field(text: str) -> str:
    """As `escaped`, for a record, whose brackets and bars have meaning too."""
    return re.sub(r"[{}<>|]", r"\\\g<0>", escaped(text))
