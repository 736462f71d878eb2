"""What an `evaluate` can ask of the run that it is part of: its limits, its globals and its functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, MutableMapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.running.choices import USUAL, Choices
from pyopt.running.errors import LimitReached, RunError, Undefined, Unsupported

Output = Callable[[str], object]
"""Gets each piece of text that a program prints."""


class Limits(NamedTuple):
    steps: int = 10_000_000
    """Work in code that runs more than once. An op on scalars is one step, and one on tensors more by their size."""
    elements: int = 2**28
    """Of one tensor or buffer."""
    depth: int = 1000
    """Of calls."""
    leaks: int | None = None
    """Buffers that the run allocates, and neither frees nor returns."""
    seconds: float = 60
    """By the clock, for the native engine, which counts neither steps nor depth."""


class Heap:
    """The buffers that a run has allocated, and that are its to free."""

    def __init__(self) -> None:
        self.live: dict[object, Operation] = {}
        """Each allocation, with the op that made it."""
        self.frees = 0

    def free(self, allocation: object) -> None:
        self.frees += self.live.pop(allocation, None) is not None


class Run:
    """The state of one run. A fold is one without `choices`: it declines where it would have to choose."""

    def __init__(self, limits: Limits, choices: Choices | None = None, output: Output | None = None) -> None:
        self.limits = limits
        self.is_fold = choices is None
        self.choices = choices or USUAL
        self.output = output
        self.has_chosen = self.has_printed = False
        self.printed_hash = 0
        """Of all that it has printed."""
        self.suspicion: RunError | None = None
        """The error to report if the results turn out to depend on `choices`."""
        self.doubts: dict[str, None] = {}
        """Reasons why a right program may give other results than this run, whatever its `choices`."""
        self.corners: dict[str, None] = {}
        """The rare cases that it has met, which a specification settles and many a compiler gets wrong."""
        self.random: Any = None
        """The source of its noise."""
        self.seed: int | None = None
        """With one, the constants that the file leaves out are made up."""
        self.weights: dict[Hashable, Any] = {}
        """Those that have been."""
        self.combiners: dict[Hashable, Callable[..., Any]] = {}
        """What the ops that it has reduced by compute, by their signatures."""
        self.steps_left = limits.steps
        self.heap = Heap()
        self.addressed: list[Any] = []
        """The allocations that have been given an address, in order."""
        self.stack: list[Any] = []
        """The memory that the functions which are running have reserved for themselves."""
        self.is_trial = False
        """Whether it is to be compared with another. Then memory that nobody wrote may be read, and no clock runs."""
        self.errors: Output | None = None
        """Gets what the program prints to standard error."""
        self.symbols = SymbolTables()
        self.stand_ins: Mapping[Operation, Operation] = {}
        """For some functions, others to run in their place."""
        self.globals: MutableMapping[Any, Any] = {}
        """The value of each global that has been used, by the op that defines it or by its name."""

    def call(self, function: Operation, arguments: Sequence[Any]) -> list[Any]:
        raise Unsupported("a fold calls no function")

    def unwind(self, depth: int) -> None:
        """Free all but so much of the `stack`."""
        while len(self.stack) > depth:
            self.stack.pop().release()

    def forbid_folding(self, reason: str) -> None:
        """For a result that another implementation need not give. A run goes on, and a fold declines."""
        if self.is_fold:
            raise Unsupported(reason)

    def choose(self) -> Choices:
        """For an op that makes what the program leaves unspecified."""
        self.forbid_folding("its result is unspecified")
        self.has_chosen = True
        return self.choices

    def turns_ties(self) -> bool:
        """Whether to take the reverse order where any is allowed."""
        return not self.is_fold and not (choices := self.choose()).is_usual and choices.integer % 2 == 1

    def suspect(self, error: RunError) -> None:
        self.suspicion = self.suspicion or error

    def doubt(self, reason: str) -> None:
        self.doubts[reason] = None

    def note_corner(self, case: str) -> None:
        self.corners[case] = None

    def out_of_steps(self) -> LimitReached:
        advice = "--run-max-steps raises the limit, and --engine=native has none"
        return LimitReached(f"does not end within {self.limits.steps} steps; {advice}")


CURRENT: ContextVar[Run] = ContextVar("run")


def current() -> Run:
    return CURRENT.get(None) or Run(Limits())


def spend(steps: int) -> None:
    """Count work that the sizes of an op's results do not show. A step is about half a microsecond."""
    run = current()
    run.steps_left -= steps
    if run.steps_left < 0:
        raise run.out_of_steps()


def expect(steps: int) -> None:
    """Stop at once if work that is counted as it is done will need more steps than are left."""
    if steps > (run := current()).steps_left:
        raise run.out_of_steps()


def reserve(shape: Sequence[int]) -> tuple[int, ...]:
    """Call this before making an array whose shape no result type states. Returns the shape, as plain numbers."""
    sizes, limit = tuple(map(int, shape)), current().limits.elements
    if sizes and min(sizes) < 0:
        raise Undefined(f"the size {min(sizes)} is negative")
    if (count := math.prod([size or 1 for size in sizes])) > limit:
        raise LimitReached(f"needs {count} elements, over the limit of {limit}; --run-max-elements raises it")
    return sizes


def write(text: str) -> None:
    """Print for the program. `--run` sends it to standard output, and `--check-passes` compares it."""
    run = current()
    run.forbid_folding("it prints")
    spend(1 + len(text) // 8)
    run.has_printed, run.printed_hash = True, hash((run.printed_hash, text))
    if run.output:
        run.output(text)


def write_error(text: str) -> None:
    """As `write`, to standard error. It is not compared."""
    spend(1 + len(text) // 8)
    if errors := current().errors:
        errors(text)


def resolve(user: Operation, symbol: SymbolRefAttr) -> Operation:
    found = current().symbols.resolve(user, symbol)
    if found is None:
        raise Unsupported(f"{symbol} is not defined")
    return found


def call(function: Operation, arguments: Sequence[Any]) -> list[Any]:
    """Run a function-like op."""
    return current().call(function, arguments)


def global_value(definition: Hashable, initial: Callable[[], Any]) -> Any:
    """What a global holds. `initial` is asked on its first use in a run."""
    held = current().globals
    if definition not in held:
        held[definition] = initial()
    return held[definition]


def set_global(definition: Operation, value: Any) -> None:
    current().globals[definition] = value
