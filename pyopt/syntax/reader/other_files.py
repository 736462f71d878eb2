"""Tells a file that is not MLIR text, or not only that, so that it is refused with the cause."""

from __future__ import annotations

import re

from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.strings import from_bytes

_HEAD = 4096
"""The characters that are searched, to get past a licence and an include guard."""
_RECODED = "this is MLIR bytecode that was saved as text, which damages it; write it again with -o, or in binary mode"
_WIDE = "this is UTF-16 or UTF-32 text; save it as UTF-8"
_LLVM = "this is LLVM IR, not MLIR; `mlir-translate --import-llvm` converts it"
_FROM_TORCH = "export the model with `torch_mlir.fx.export_and_import`"
_FROM_KERAS = "load the model, and convert a `tf.function` of it with `tf.mlir.experimental.convert_function`"
_GRAPH_DEF = "this is a TensorFlow GraphDef, not MLIR; `tf.mlir.experimental.convert_graph_def` converts it"
SAVED_MODEL = "this is a TensorFlow SavedModel, not MLIR; `tf.mlir.experimental.convert_saved_model` converts it"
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
    b"7z\xbc\xaf": "this is a 7z archive; unpack it first",
    b"BC\xc0\xde": "this is LLVM bitcode, not MLIR",
    b"; ModuleID": _LLVM,
    b"HloModule ": "this is XLA's HLO, not MLIR; have JAX or XLA write StableHLO",
    b"\x7fELF": "this is a compiled program, not MLIR",
    b"\x93NUMPY": "this is a NumPy array, not MLIR; give it to a run with --input=@FILE",
    b"version https://git-lfs.": "this is a Git LFS pointer; fetch the file with `git lfs pull`",
    b"\x89HDF": f"this is an HDF5 file, not MLIR; {_FROM_KERAS}",
}
_ARCHIVES = {
    ".npy": "this is an archive of NumPy arrays, not MLIR; give it to a run with --input=@FILE",
    **dict.fromkeys(["/data.pkl", "/data/", "/archive_format"], f"this is PyTorch's own file, not MLIR; {_FROM_TORCH}"),
    "metadata.json": f"this is Keras's own file, not MLIR; {_FROM_KERAS}",
    "": "this is a zip archive; unpack it first",
}
"""By a part of the name of the first member."""
_LOOKALIKES = {
    r"\x08\x01\x12|saved_model_schema_version:": SAVED_MODEL,
    r"\x08[\x03-\x1f][\x12\x3a]": "this is an ONNX model, not MLIR; `iree-import-onnx` converts it",
    r"(?s:\n.{1,3}\n.{2,200}?\x12)|(?>#.*\s+)*+node \{": _GRAPH_DEF,
    r"(?s:.{4})TFL3": "this is a TensorFlow Lite model, not MLIR; `tf.mlir.experimental` converts its source",
    r"\udc80[\x02-\x05]": f"this is a pickle, not MLIR; if it is PyTorch's, {_FROM_TORCH}",
    r"ExportedProgram:|graph\(.*\):|class \w+\(torch\.": f"this is PyTorch's own graph, not MLIR; {_FROM_TORCH}",
    r"\{ lambda |let \w+ = \{": "this is a jaxpr, not MLIR; save `jax.jit(f).lower(...).as_text()`",
    r"(?>(?:;.*)?\s+)*+(?:define |declare |target \w+ =|source_filename =|@\S+ = )": _LLVM,
    r"(?>#.*\s+)*+(?:import \w|from [\w.]+ import )": "this is Python, not MLIR; save the MLIR that it makes",
    r"""(?:Out\[\d+\]:\s*)?b?['"](?:module |func\.func |#|\\n).*\\n""": (
        "this is a quoted string, as Python or JSON shows one; `print` the text, or write it to a file"
    ),
}
"""Starts that are looked for only in a file that could not be read."""
_NO_IR = {
    r"```": "this line is a fence of Markdown",
    r"(?:Out|In )\[\d+\]:|>>> ": "this line starts with a prompt of Python",
    r"\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d": "this line starts with a time",
    r"[IWEF]\d{4} \d|(?:WARNING|INFO|ERROR):": "this line is a message of a log",
}


def is_compiled(data: bytes) -> bool:
    """Whether it starts as a library or a program for Linux, macOS or Windows does."""
    return data.startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"MZx\0"))


def why_not_text(text: str) -> str | None:
    for signature, cause in _NOT_TEXT.items():
        if text.startswith(from_bytes(signature)):
            return cause
    if text.startswith("PK\3\4"):
        return next(cause for name, cause in _ARCHIVES.items() if name in text[:200])
    if '\0\0\0{"' in text[:10]:
        return "this is a safetensors file, which has weights and no program"
    if (text[0:8:2] == "\0" * 4) != (text[1:8:2] == "\0" * 4):
        return _WIDE
    if "include" in text[:_HEAD] and re.search(r'(?m)^include "[^"\n]*\.td"', text[:_HEAD]):
        return "this is TableGen, not MLIR; --load-dialect=FILE takes a dialect from it"
    is_tar = "ustar" in text[:262] and "\0" * 8 in text[:257]
    return "this is a tar archive; unpack it first" if is_tar else None


def explain(error: Diagnostic) -> None:
    """Put the cause into an error of syntax, where that is not in the IR but in how the file came about."""
    if error.source is None or error.position is None:
        return
    text, line = error.source.text, error.source.line(error.position.line) or ""
    head = text[:_HEAD].removeprefix("\ufeff")
    if cause := next((cause for start, cause in _LOOKALIKES.items() if re.match(start, head)), None):
        error.message, error.hint = cause, None
    elif cause := next((cause for start, cause in _NO_IR.items() if re.match(start, line.lstrip("\ufeff"))), None):
        error.hint = f"{cause}; keep only the IR"
    elif not error.message.startswith("unexpected character") and _is_cut_off(text, line):
        error.hint = "the file ends with a '{' open, so it may have been cut off"


def _is_cut_off(text: str, line: str) -> bool:
    return text[-len(line) - _HEAD :].rstrip().endswith(line.rstrip()) and text.count("{") > text.count("}")
