"""Finds and runs `llvm-tblgen`, and the files that it will read."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator, Sequence

from pyopt.ir.diagnostics import DefinitionError, Diagnostic
from pyopt.ir.source import Source

_PROGRAM = "llvm-tblgen"
_INCLUDE = rb'include(?>\s+|//.*|/\*(?s:.*?)\*/)*+"([^"\0\n]*)"'
_LINES_SHOWN = 20
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def refusal(path: str, message: str, hint: str) -> DefinitionError:
    diagnostic = Diagnostic("error", message, source=Source("", path))
    diagnostic.hint = hint
    return DefinitionError(diagnostic)


def included_by(text: bytes, folders: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file that `text` may include, at any depth, from where TableGen would take it."""
    texts, seen = [text], set()
    for including in texts:
        for name in map(os.fsdecode, re.findall(_INCLUDE, including)):
            paths = [] if name in seen else [os.path.join(folder, name) for folder in ("", *folders)]
            seen.add(name)
            if found := next(filter(os.path.isfile, paths), None):
                with open(found, "rb") as file:
                    texts.append(file.read())
                yield name, texts[-1]


def find_programs(path: str, named: str | None) -> list[str]:
    """The one that is `named`, or else those on the PATH: the highest version first, and one without a version last."""
    import shutil  # Not needed while the cache serves.

    if found := list(filter(None, map(shutil.which, [named] if named else [*_versioned_names(), _PROGRAM]))):
        return found
    if named:
        raise refusal(path, f"cannot run '{named}'", f"--tblgen takes the path or the name of LLVM's {_PROGRAM}")
    raise refusal(
        path,
        f"reading a .td file takes {_PROGRAM}, which is not on the PATH",
        f"install LLVM, name the program with --tblgen=PATH, or load the .json file that `{_PROGRAM} --dump-json` "
        "makes of it elsewhere",
    )


def _versioned_names() -> list[str]:
    import glob

    pattern = f"{_PROGRAM}-[0-9]*"
    names = {name for folder in os.get_exec_path() for name in glob.glob(pattern, root_dir=folder)}
    return sorted(names, key=lambda name: [*map(int, re.findall(r"\d+", name))], reverse=True)


def dump(path: str, text: bytes, folders: Sequence[str], programs: Sequence[str]) -> bytes:
    """The JSON of the file at `path`, which holds `text`, by the first program that can read it.

    Paths are made absolute, so that none passes for a flag.
    """
    import subprocess

    flags = [word for folder in folders for word in ("-I", os.path.abspath(folder))]
    failures = []
    for program in programs:
        command = [program, "--dump-json", *flags, os.path.abspath(path)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if not done.returncode:
            return done.stdout
        failures.append(done)
    program, done = programs[0], failures[0]
    said = "\n".join(done.stderr.decode(errors="replace").splitlines()[:_LINES_SHOWN])
    for name, held in [(path, text), *included_by(text, folders)]:
        if held.startswith(_MARKS):
            problem = "starts with a byte order mark" if held.startswith(codecs.BOM_UTF8) else "is UTF-16 or UTF-32"
            hint = "save it as UTF-8, without a byte order mark"
            raise refusal(path, f"'{name}' {problem}, which TableGen cannot read", hint)
    if missing := re.search(r"not find include file '(.*)'", said):
        raise refusal(path, f"cannot find the included file '{missing[1]}'", _where_to_look(missing[1], folders))
    hint = f"mend the file, or name the {_PROGRAM} of the release that it is for with --tblgen=PATH"
    raise refusal(path, f"{os.path.basename(program)} cannot read it:\n{said or f'exit code {done.returncode}'}", hint)


def _where_to_look(included: str, folders: Sequence[str]) -> str:
    hint = f"give the folder that holds '{included}' with -I FOLDER"
    if included.startswith("mlir/"):
        hint += "; that is `include` in an installation of MLIR, or `mlir/include` in LLVM's sources"
    return hint + "".join([f"; there is no folder '{folder}'" for folder in folders if not os.path.isdir(folder)])
