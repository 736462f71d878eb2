"""The command."""

import gc
import sys

from pyopt.ir.diagnostics import PyoptError
from pyopt.ir.limits import deep_recursion
from pyopt.ir.source import Source
from pyopt.ir.strings import from_bytes, to_bytes
from pyopt.ir.verifier import verify
from pyopt.syntax.printer import render
from pyopt.syntax.reader import read
from pyopt.syntax.spelling import PrintOptions


def main() -> None:
    gc.disable()
    flags = [word.lstrip("-") for word in sys.argv[1:] if word.startswith("-") and word != "-"]
    name = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    with open(name or 0, "rb") as file:
        text = from_bytes(file.read())
    options = PrintOptions(
        generic="mlir-print-op-generic" in flags,
        debug_info="mlir-print-debuginfo" in flags,
        local_scope="mlir-print-local-scope" in flags,
    )
    failed, line = False, 1
    for index, chunk in enumerate(text.split("// -----") if "split-input-file" in flags else [text]):
        sys.stdout.buffer.write(b"// -----\n" * (index > 0))
        try:
            module = read(Source(chunk, name or "<stdin>", line))
            for flag in flags:
                if not flag.startswith(("mlir-", "split-", "allow-")):
                    from pyopt.passes.registry import find_pass

                    kind = find_pass(flag)
                    assert kind is not None, flag
                    with deep_recursion():
                        kind().run(module)
                    verify(module)
            sys.stdout.buffer.writelines([*map(to_bytes, render(module, options)), b"\n"])
        except PyoptError as error:
            print(error, file=sys.stderr)
            failed = True
        line += chunk.count("\n")
    sys.exit(failed)
