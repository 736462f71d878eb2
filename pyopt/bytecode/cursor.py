"""Reads the numbers and bytes of one stretch of a file, and never past its end."""

from __future__ import annotations

from typing import Final, NoReturn

from pyopt.bytecode import wire

_WINDOW: Final = 2048


class Unreadable(Exception):
    """The file is damaged at `offset`, or has something there that pyopt does not know."""

    def __init__(self, message: str, offset: int, hint: str | None = None) -> None:
        super().__init__(message)
        self.offset = offset
        self.hint = hint


class Cursor:
    """It copies a small window at a time, so that the weights of a mapped file are passed over unread."""

    def __init__(self, file: memoryview, start: int, end: int) -> None:
        self.file = file
        self.end = end
        self._start = start
        self._window = file[start : min(end, start + _WINDOW)].tobytes()
        self._at = 0

    @property
    def offset(self) -> int:
        return self._start + self._at

    @property
    def remaining(self) -> int:
        return self.end - self._start - self._at

    def fail(self, message: str) -> NoReturn:
        raise Unreadable(message, self.offset)

    def finish(self, what: str) -> None:
        if self._start + self._at != self.end:
            self.fail(f"{self.remaining} bytes are left over after {what}")

    def _slide(self) -> None:
        if not self.remaining:
            self.fail("the file ends too soon" if self.end == len(self.file) else "the data ends too soon")
        start = self.offset
        self._start, self._at = start, 0
        self._window = self.file[start : min(self.end, start + _WINDOW)].tobytes()

    def byte(self) -> int:
        if self._at >= len(self._window):
            self._slide()
        at = self._at
        self._at = at + 1
        return self._window[at]

    def boolean(self) -> bool:
        value = self.byte()
        if value > 1:
            self.fail(f"expected a boolean, but found {value}")
        return value == 1

    def varint(self) -> int:
        """The trailing zeros of the first byte say how many more follow."""
        at, window = self._at, self._window
        size = len(window)
        if at < size:
            first = window[at]
            if first & 1:
                self._at = at + 1
                return first >> 1
            if first & 2 and at + 1 < size:
                self._at = at + 2
                return first >> 2 | window[at + 1] << 6
        first = self.byte()
        if first & 1:
            return first >> 1
        if not first:
            return int.from_bytes(self.take(8), "little")
        more = (first & -first).bit_length() - 1
        return (int.from_bytes(self.take(more), "little") << 8 | first) >> (more + 1)

    def signed(self) -> int:
        zigzag = self.varint()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def signeds(self) -> tuple[int, ...]:
        return tuple([self.signed() for _ in range(self.count())])

    def bits(self, width: int) -> int:
        """An integer or the pattern of a float, as an unsigned number."""
        if width <= 64:
            return (self.byte() if width <= 8 else self.signed()) & ((1 << width) - 1)
        words = b"".join([(self.signed() & (2**64 - 1)).to_bytes(8, "little") for _ in range(self.count())])
        value = int.from_bytes(words, "little")
        return value if value.bit_length() <= width else value & ((1 << width) - 1)

    def count(self) -> int:
        """A number of items, each of which takes at least a byte."""
        return self.bounded(self.varint())

    def bounded(self, count: int) -> int:
        if count > self.end - self._start - self._at:
            self.fail(f"found a count of {count}, but only {self.remaining} bytes remain")
        return count

    def index(self, limit: int, noun: str) -> int:
        return self.checked(self.varint(), limit, noun)

    def checked(self, index: int, limit: int, noun: str) -> int:
        if index >= limit:
            self.fail(f"there is no {noun} {index}, only {limit} of them")
        return index

    def skip(self, size: int) -> int:
        """Pass over that many bytes, and give the offset of the first."""
        if size > self.remaining:
            cause = "the file ends too soon: " if self.end == len(self.file) else ""
            self.fail(f"{cause}expected {size} bytes, but only {self.remaining} remain")
        start = self.offset
        self._at += size
        return start

    def take(self, size: int) -> memoryview:
        start = self.skip(size)
        return self.file[start : start + size]

    def blob(self) -> memoryview:
        return self.take(self.varint())

    def terminated(self) -> bytes:
        """The bytes up to a NUL."""
        found = bytearray()
        while byte := self.byte():
            found.append(byte)
        return bytes(found)

    def align(self, alignment: int) -> None:
        if not alignment or alignment & (alignment - 1) or alignment >= 2**32:
            self.fail(f"the alignment {alignment} is not a power of two of 32 bits")
        for _ in range(-self.offset % alignment):
            if self.byte() != wire.PADDING:
                self.fail("expected padding")

    def section(self) -> tuple[int, Cursor]:
        """The next section's kind and content."""
        kind = self.byte()
        size = self.varint()
        if kind & wire.IS_ALIGNED:
            self.align(self.varint())
        start = self.skip(size)
        return kind & ~wire.IS_ALIGNED, Cursor(self.file, start, start + size)

    def section_of(self, kind: int) -> Cursor:
        offset = self.offset
        found, content = self.section()
        if found != kind:
            raise Unreadable(f"expected section {kind}, but found {found}", offset)
        return content
