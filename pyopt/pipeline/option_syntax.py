"""LLVM's conventions for the words of flags, pass options and pipelines."""

from __future__ import annotations

_CLOSERS = {"{": "}", "(": ")", "[": "]", '"': '"', "'": "'"}
_BOOLEANS = dict.fromkeys(["true", "True", "TRUE", "1", ""], True) | dict.fromkeys(
    ["false", "False", "FALSE", "0"], False
)


def boolean(text: str, option: str) -> bool:
    if text not in _BOOLEANS:
        raise ValueError(f"for the --{option} option: '{text}' is invalid value for boolean argument! Try 0 or 1")
    return _BOOLEANS[text]


def closing(text: str, start: int) -> int:
    """The index of what closes the bracket or quote at `start`, or -1."""
    expected = [_CLOSERS[text[start]]]
    for index in range(start + 1, len(text)):
        if text[index] == expected[-1]:
            expected.pop()
            if not expected:
                return index
        elif text[index] in _CLOSERS and expected[-1] not in "\"'":
            expected.append(_CLOSERS[text[index]])
    return -1


def split_outside_brackets(text: str, separators: str) -> list[str]:
    pieces: list[str] = []
    start = index = 0
    while index < len(text):
        if text[index] in _CLOSERS:
            index = max(closing(text, index), index)
        elif text[index] in separators:
            pieces.append(text[start:index])
            start = index + 1
        index += 1
    return [*pieces, text[start:]]


def unwrap(text: str) -> str:
    """Without the braces or quotes around all of it."""
    return text[1:-1] if text[:1] in ("{", '"', "'") and closing(text, 0) == len(text) - 1 else text
