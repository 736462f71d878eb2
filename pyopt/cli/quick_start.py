"""Shortens the start of the command. Both ways change the whole process, so pyopt as a library takes neither."""

import marshal
import os
import re
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

_re: Any = re
_engine: Any = _re._compiler._sre
PATTERNS_FILE = f"patterns.{sys.implementation.cache_tag}.{_engine.MAGIC}"
"""Compiled regular expressions serve only the Python that made them."""
_DEFERRED = ("lark", "inspect", "traceback")
"""Lark's parser is needed at once, and what builds tables hardly ever. It imports the other two, and uses neither."""


def defer_modules() -> None:
    for name in _DEFERRED:
        if name not in sys.modules:
            _defer(name)


def _defer(name: str) -> None:
    """Let a module be imported, or those of a package, and run it only when one of its own names is asked for."""
    spec = PathFinder.find_spec(name)
    if spec is None or spec.loader is None:
        return
    module = sys.modules[name] = ModuleType(name)

    def finish(attribute: str) -> object:
        del vars(module)["__getattr__"]
        spec.loader.exec_module(module)  # type: ignore[union-attr]
        return getattr(module, attribute)

    vars(module).update(__file__=spec.origin, __package__=spec.parent, __spec__=spec, __getattr__=finish)
    if spec.submodule_search_locations:
        vars(module).update(__path__=spec.submodule_search_locations)


def use_stored_patterns() -> None:
    """Have `re` take the patterns that the wheel holds ready. Compiling them is a fifth of a short run."""
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "tables", PATTERNS_FILE)
    with suppress(OSError), open(path, "rb") as file:
        stored, compile_anew = marshal.loads(file.read()), _re._compiler.compile

        def compile_pattern(pattern: Any, flags: int = 0) -> Any:
            parts = stored.get((pattern, int(flags)))
            return compile_anew(pattern, flags) if parts is None else _engine.compile(pattern, *marshal.loads(parts))

        _re._compiler.compile = compile_pattern


def record_patterns() -> dict[tuple[Any, int], bytes]:
    """For building the wheel: from now on, the result gains what `use_stored_patterns` needs of each new pattern."""
    recorded: dict[tuple[Any, int], bytes] = {}
    compile_anew, build = _re._compiler.compile, _engine.compile

    def compile_pattern(pattern: Any, flags: int = 0) -> Any:
        def note(source: Any, all_flags: int, code: list[int], *groups: Any) -> Any:
            recorded[pattern, int(flags)] = marshal.dumps((int(all_flags), [*map(int, code)], *groups))
            return build(source, all_flags, code, *groups)

        _engine.compile = note
        try:
            return compile_anew(pattern, flags)
        finally:
            _engine.compile = build

    _re._compiler.compile = compile_pattern
    return recorded
