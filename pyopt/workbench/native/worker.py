"""The child process. It is started as a script, and imports nothing of pyopt.

A message is a line of JSON, whose last item is the number of bytes that follow. It names a method, and the answer
starts with `done`, `error`, or `ask` when the program wants something of pyopt. Each run has a fork of its own, so
that a program which ruins its memory harms no later one.
"""

from __future__ import annotations

import ctypes
import faulthandler
import json
import os
import select
import signal
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

OUT_OF_TIME, BROKEN = 1, 2
"""Exit codes. A run that a signal ends gives `SIGNALLED` and its number."""
SIGNALLED = 128
_LLVM = 22
_FLUSHING_FEATURES = ("avx512bf16", "avxneconvert", "avx10.1", "avx10.2", "amx-bf16")
"""Their rounding to bf16 makes subnormal numbers zero."""
_EXPORTS = "ring frees aligned_alloc malloc calloc realloc free assert"
Answer = tuple[Any, Any]
"""What JSON can say, and bytes."""


def send(stream: IO[bytes], words: list[Any], payload: Any = b"") -> None:
    stream.write(json.dumps([*words, len(payload)]).encode() + b"\n")
    stream.write(payload)
    stream.flush()


def _bytes_at(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B") if size else memoryview(bytearray())


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """The watchdog is a thread of C's, so it ends the process even if pyopt is gone."""
    faulthandler.dump_traceback_later(min(seconds, 1e9), exit=True, file=_NOWHERE)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _end_with_pyopt(requests: IO[bytes]) -> None:
    """Its pipe closes however it ends. This waits in a thread, since a program may go on and on."""
    watch = select.poll()
    watch.register(requests, select.POLLHUP)
    watch.poll()
    os._exit(BROKEN)


class _Server:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self.requests, self.answers = requests, answers

    def serve(self) -> None:
        """Until `resume`. When pyopt closes the pipe, the process ends."""
        while line := self.requests.readline():
            name, *arguments, size = json.loads(line)
            if name == "resume":
                return
            try:
                found, payload = getattr(self, name)(size, *arguments)
                send(self.answers, ["done", found], payload)
            except (RuntimeError, ImportError, OSError) as error:
                send(self.answers, ["error", str(error)])
        os._exit(0)


class _Compiler(_Server):
    def start(self, size: int, path: list[str]) -> Answer:
        runtime, sys.path[:] = self.requests.read(size), path
        from llvmlite import binding as llvm

        if llvm.llvm_version_info[0] < _LLVM:
            raise RuntimeError(f"llvmlite has LLVM {llvm.llvm_version_info[0]}, and {_LLVM} is needed")
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        for library in ("libm.so.6", "libgcc_s.so.1") if sys.platform == "linux" else ():
            with suppress(RuntimeError):
                llvm.load_library_permanently(library)
        self.llvm = llvm
        self.run = _Run(self, self._compiled(runtime, self._target(0), 0))
        self.target = self._target(2)
        return None, b""

    def _target(self, level: int) -> Any:
        llvm = self.llvm
        features = llvm.get_host_cpu_features()
        features.update({name: False for name in _FLUSHING_FEATURES if name in features})
        return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            llvm.get_host_cpu_name(), features.flatten(), level, "pic", "small", jit=True
        )

    def _compiled(self, text: bytes, target: Any, level: int) -> Any:
        llvm = self.llvm
        heading = f'target datalayout = "{target.target_data}"\ntarget triple = "{target.triple}"\n'
        with llvm.create_context() as context, llvm.parse_assembly(heading + text.decode(), context) as module:
            module.verify()
            if level:
                tuning = llvm.create_pipeline_tuning_options(level)
                tuning.loop_unrolling = False  # On nests of short loops it multiplies the time to compile by five.
                builder = llvm.create_pass_builder(target, tuning)
                builder.getModulePassManager().run(module, builder)
            return target.emit_object(module)

    def compile(self, size: int, seconds: float) -> Answer:
        text = self.requests.read(size)
        with _within(seconds):
            return None, self._compiled(text, self.target, 2)

    def begin(self, size: int, fill: int, most_bytes: int) -> Answer:
        """The run answers as it begins, and this does after its `resume`. Without `fork`, that ends the process."""
        if not hasattr(os, "fork") or not (child := os.fork()):
            if hasattr(select, "poll"):
                threading.Thread(target=_end_with_pyopt, args=[self.requests], daemon=True).start()
            self.run.fill.value, self.run.most_bytes.value = fill, most_bytes
            send(self.answers, ["done", os.getpid()])
            self.run.serve()
            os._exit(0)
        if code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            os._exit(code if code > 0 else SIGNALLED - code)
        return None, b""


class _Run(_Server):
    """It is set up once, and serves only in forks."""

    def __init__(self, compiler: _Compiler, runtime: bytes) -> None:
        super().__init__(compiler.requests, compiler.answers)
        self.llvm, self.libraries = compiler.llvm, list[Any]()
        self.jit = self.llvm.create_lljit_compiler(use_jit_link=sys.platform != "win32")
        self.fill, self.most_bytes = ctypes.c_uint8(), ctypes.c_uint64()
        self.given: dict[str, Any] = {
            "pyopt.fill": ctypes.pointer(self.fill),
            "pyopt.most_bytes": ctypes.pointer(self.most_bytes),
            "pyopt.ask": ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(self._ask),
        }
        self.symbols: dict[str, Any] = {name: ctypes.cast(to, ctypes.c_void_p).value for name, to in self.given.items()}
        exports = [f"pyopt.{name}" for name in _EXPORTS.split()]
        self.symbols |= self._link(runtime, {}, [*exports, "__truncsfbf2", "__truncdfbf2"])
        self._allocate = ctypes.CFUNCTYPE(ctypes.c_void_p, *[ctypes.c_int64] * 3)(self.symbols["pyopt.aligned_alloc"])

    def _link(self, code: bytes, imports: dict[str, int], exports: list[str]) -> dict[str, int]:
        builder = self.llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name, address in (self.symbols | imports).items():
            builder.import_symbol(name, address)
        for name in exports:
            builder.export_symbol(name)
        self.libraries.append(library := builder.link(self.jit, str(len(self.libraries))))
        return {name: library[name] for name in exports}

    def _ask(self, site: int, reason: int) -> None:
        try:
            send(self.answers, ["ask", [site, reason]])
            self.serve()
        except BaseException:
            os._exit(BROKEN)  # An exception cannot pass through the program.

    def link(self, size: int, imports: dict[str, int], exports: list[str]) -> Answer:
        return self._link(self.requests.read(size), imports, exports), b""

    def allocate(self, size: int, alignment: int, length: int, site: int) -> Answer:
        return self._allocate(alignment, length, site), b""

    def write(self, size: int, address: int) -> Answer:
        self.requests.readinto(_bytes_at(address, size))  # type: ignore[attr-defined]
        return None, b""

    def read(self, size: int, address: int, length: int) -> Answer:
        """A copy, so that a wrong address is a crash, and no error in the midst of an answer."""
        return None, bytes(_bytes_at(address, length))

    def measure(self, size: int, address: int) -> Answer:
        return len(ctypes.string_at(address)), b""

    def call(self, size: int, address: int, seconds: float) -> Answer:
        """Gives the number of its frees, and the address, size and site of each block that lives."""
        frees = ctypes.c_int64.from_address(self.symbols["pyopt.frees"])
        frees.value = 0
        with _within(seconds):
            ctypes.CFUNCTYPE(None)(address)()
            ring, blocks = self.symbols["pyopt.ring"], []
            header = ctypes.c_uint64.from_address(ring).value
            while header != ring:
                header, _, length, site, _, block = struct.unpack("QQqqQQ", _bytes_at(header, 48))
                blocks.append((block, length, site))
        return [frees.value, blocks], b""


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _NOWHERE = os.open(os.devnull, os.O_WRONLY)
    try:
        _Compiler(sys.stdin.buffer, sys.stdout.buffer).serve()
    except Exception as fault:
        print(repr(fault), file=sys.stderr, flush=True)
    os._exit(BROKEN)
