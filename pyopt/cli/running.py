"""The flags that run the IR. Every run loads this module, so it imports the interpreter only when that is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyopt.cli.console import Console
from pyopt.cli.flags import FlagGroup
from pyopt.ir.operations import Operation

if TYPE_CHECKING:
    from pyopt.pipeline.manager import Observer


class RunningFlags(FlagGroup):
    def watch_passes(self, console: Console) -> list[Observer]:
        """Those who are told of each run of a pass. Asked once, and only if there is a pipeline."""
        return []

    def run_output(self, root: Operation, console: Console) -> Iterable[str] | None:
        """What to write in place of the IR, once the passes are done with a chunk of the input, or None."""
        return None
