"""Tells by its start a file that is not MLIR text, so that it is refused with the cause."""

from __future__ import annotations

import re

from pyopt.ir.strings import from_bytes

_HEAD = 4096
"""The characters that are searched, to get past a licence and an include guard."""
_RECODED = "this is MLIR bytecode that was saved as text, which damages it; write it again with -o, or in binary mode"
_WIDE = "this is UTF-16 or UTF-32 text; save it as UTF-8"
_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"]\0\0": "lzma",
    b"(\xb5/\xfd": "zstd",
    b'\4"M\x18': "lz4",
    b"\x1f\x9d": "compress",
}
_NOT_TEXT = {
    b"ML\xefR": "this is MLIR bytecode, which must be read as bytes and not as text",
    **dict.fromkeys([b"ML\xc3\xafR", b"ML\xef\xbf\xbdR", b"b'ML\\xefR", b"\xff\xfeM\0L\0"], _RECODED),
    **dict.fromkeys([b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff"], _WIDE),
    **{start: f"this is compressed with {tool}; unpack it first" for start, tool in _COMPRESSIONS.items()},
    b"PK\3\4": "this is a zip archive; unpack it first",
    b"7z\xbc\xaf": "this is a 7z archive; unpack it first",
    b"BC\xc0\xde": "this is LLVM bitcode, not MLIR",
    b"; ModuleID": "this is LLVM IR, not MLIR; `mlir-translate --import-llvm` converts it",
    b"HloModule ": "this is XLA's HLO, not MLIR; have JAX or XLA write StableHLO",
    b"\x7fELF": "this is a compiled program, not MLIR",
    b"\x93NUMPY": "this is a NumPy array, not MLIR; give it to a run with --input=@FILE",
    b"version https://git-lfs.": "this is a Git LFS pointer; fetch the file with `git lfs pull`",
}


def is_compiled(data: bytes) -> bool:
    """Whether it starts as a library or a program for Linux, macOS or Windows does."""
    return data.startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"MZx\0"))


def why_not_text(text: str) -> str | None:
    for signature, cause in _NOT_TEXT.items():
        if text.startswith(from_bytes(signature)):
            return cause
    if (text[0:8:2] == "\0" * 4) != (text[1:8:2] == "\0" * 4):
        return _WIDE
    if "include" in text[:_HEAD] and re.search(r'(?m)^include "[^"\n]*\.td"', text[:_HEAD]):
        return "this is TableGen, not MLIR; --load-dialect=FILE takes a dialect from it"
    is_tar = "ustar" in text[:262] and "\0" * 8 in text[:257]
    return "this is a tar archive; unpack it first" if is_tar else None
