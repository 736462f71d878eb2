"""`--mlir-timing`, `--mlir-pass-statistics` and `--mlir-debug-counter`."""

from __future__ import annotations

import re
import time
from collections import Counter, defaultdict

from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.pipeline.manager import Observer
from pyopt.pipeline.passes import Pass, statistics


def _banner(title: str) -> str:
    rule = f"==={'-' * 73}===\n"
    return f"{rule}{f'... {title} report ...':^80}".rstrip() + f"\n{rule}"


class Timing(Observer):
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._phase, self._since = "Rest", time.perf_counter()

    def begin(self, phase: str) -> None:
        """End the phase under way, and start another."""
        now = time.perf_counter()
        self.seconds[self._phase] += now - self._since
        self._phase, self._since = phase, now

    def before(self, pass_: Pass, op: Operation) -> None:
        self.begin(pass_.title())

    def after(self, pass_: Pass, op: Operation) -> None:
        self.begin("Rest")

    def report(self) -> str:
        self.begin("Rest")
        total = sum(self.seconds.values())
        rows = [*sorted(self.seconds.items(), key=lambda row: row[0] == "Rest"), ("Total", total)]
        lines = [f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}\n" for name, seconds in rows]
        head = f"  Total Execution Time: {total:.4f} seconds\n\n  ----Wall Time----  ----Name----\n"
        return _banner("Execution time") + head + "".join(lines)


class Statistics(Observer):
    def __init__(self) -> None:
        self.counters: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def before(self, pass_: Pass, op: Operation) -> None:
        statistics.set(self.counters[pass_.title()])

    def after(self, pass_: Pass, op: Operation) -> None:
        statistics.set(None)

    failed = after

    def report(self) -> str:
        lines = [_banner("Pass statistics")]
        for title, counters in self.counters.items():
            width = len(str(max(counters.values(), default=0)))
            lines += [f"{title}\n", *[f"  (S) {count:{width}} {what}\n" for what, count in sorted(counters.items())]]
        return "".join(lines) + "\n"


class PassCounter(Observer):
    """Skips some runs of passes, lets some more happen, and skips the rest."""

    def __init__(self, text: str) -> None:
        settings = {"skip": 0, "count": -1}
        for word in text.split(","):
            if not (match := re.fullmatch(r"pass-execution-(skip|count)=(-?[0-9]{1,18})", word.strip())):
                raise PassError(f"expected pass-execution-skip=N or pass-execution-count=N, but got '{word}'")
            settings[match[1]] = int(match[2])
        self.skip, self.count, self.seen = settings["skip"], settings["count"], 0

    def wants(self, pass_: Pass, op: Operation) -> bool:
        self.seen += 1
        return self.seen > self.skip and (self.count < 0 or self.seen <= self.skip + self.count)
