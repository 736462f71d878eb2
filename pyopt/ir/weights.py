"""Large constant data, which may lie in a mapped file and is then read only where it is needed."""

from __future__ import annotations

from collections.abc import Iterator

Buffer = bytes | memoryview
_PIECE = 1 << 18
_SAMPLES, _SAMPLE_SIZE = 8, 64


def pieces(data: Buffer) -> Iterator[memoryview]:
    """`data` in parts that are small enough to copy."""
    view = memoryview(data)
    return (view[start : start + _PIECE] for start in range(0, len(view), _PIECE))


def same_bytes(first: Buffer, second: Buffer) -> bool:
    """Much quicker than `==` on views, and it stops reading at the first difference."""
    return len(first) == len(second) and all(
        a.tobytes() == b.tobytes() for a, b in zip(pieces(first), pieces(second), strict=True)
    )


class Weights:
    """Stands for its buffer in the key of an interned value. It is hashed by a few samples."""

    __slots__ = ("_hash", "buffer")

    def __init__(self, buffer: Buffer) -> None:
        self.buffer = buffer
        starts = [(len(buffer) - _SAMPLE_SIZE) * n // (_SAMPLES - 1) for n in range(_SAMPLES)]
        self._hash = hash(b"".join([buffer[start : start + _SAMPLE_SIZE] for start in starts]))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and same_bytes(self.buffer, other.buffer)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Weights, (bytes(self.buffer),)
