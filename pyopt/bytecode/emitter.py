"""Collects the bytes of a file, or of a part of one, without copying large data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.bytecode import wire

_SHARED_FROM: Final = 1 << 12


class Emitter:
    def __init__(self) -> None:
        self._done: list[bytes | memoryview] = []
        self._done_size = 0
        self._open = bytearray()
        self.alignment = 1
        """What the offset of the whole must be a multiple of."""

    @property
    def size(self) -> int:
        return self._done_size + len(self._open)

    def pieces(self) -> list[bytes | memoryview]:
        return [*self._done, bytes(self._open)]

    def byte(self, value: int) -> None:
        self._open.append(value)

    def varint(self, value: int) -> None:
        if value < 0x80:
            self._open.append(value << 1 | 1)
        elif value < 1 << 56:
            size = (value.bit_length() + 6) // 7
            self._open += ((value << 1 | 1) << (size - 1)).to_bytes(size, "little")
        else:
            self._open += b"\0" + value.to_bytes(8, "little")

    def flagged(self, value: int, flag: bool) -> None:
        self.varint(value << 1 | int(flag))

    def varints(self, values: Sequence[int]) -> None:
        self.varint(len(values))
        for value in values:
            self.varint(value)

    def signed(self, value: int) -> None:
        self.varint(value << 1 if value >= 0 else ~value << 1 | 1)

    def bits(self, value: int, width: int) -> None:
        """An integer or the pattern of a float, given as an unsigned number."""
        if width <= 8:
            self.byte(value)
            return
        count = max((value.bit_length() + 63) // 64, 1)
        if width > 64:
            self.varint(count)
        words = value.to_bytes(8 * count, "little")
        for start in range(0, len(words), 8):
            self.signed(int.from_bytes(words[start : start + 8], "little", signed=True))

    def raw(self, data: bytes | memoryview) -> None:
        if len(data) < _SHARED_FROM:
            self._open += data
            return
        self._done += (bytes(self._open), data)
        self._done_size += len(self._open) + len(data)
        self._open = bytearray()

    def blob(self, data: bytes | memoryview) -> None:
        self.varint(len(data))
        self.raw(data)

    def align(self, alignment: int) -> None:
        self.raw(bytes([wire.PADDING]) * (-self.size % alignment))
        self.alignment = max(self.alignment, alignment)

    def extend(self, other: Emitter) -> None:
        for piece in other.pieces():
            self.raw(piece)

    def section(self, kind: int, content: Emitter) -> None:
        """It states its alignment only if it needs padding, as a reader may then insist on an aligned buffer."""
        size = Emitter()
        size.varint(content.size)
        needs_padding = (self.size + 1 + size.size) % content.alignment != 0
        self.byte(kind | wire.IS_ALIGNED if needs_padding else kind)
        self.extend(size)
        if needs_padding:
            self.varint(content.alignment)
            self.align(content.alignment)
        self.extend(content)
