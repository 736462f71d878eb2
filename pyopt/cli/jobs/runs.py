"""What `--run` does with the values of the flags."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from pyopt.cli.console import write_error
from pyopt.cli.files import Output
from pyopt.cli.options import Options
from pyopt.ir.operations import Operation
from pyopt.ir.types import FunctionType, MemRefType, Type
from pyopt.pipeline.manager import Observer
from pyopt.pipeline.passes import Pass
from pyopt.running.choices import USUAL, for_seed
from pyopt.running.errors import RunError, Undefined
from pyopt.running.functions import (
    Path,
    argument_types,
    arguments_for,
    check_count,
    entry_points,
    execute_strictly,
    machine_of,
    result_types,
    working_for,
)
from pyopt.running.literals import read_input, spell_result
from pyopt.running.npy import to_npy
from pyopt.running.state import Limits
from pyopt.running.steps import Watcher
from pyopt.workbench.checking.versions import facade_of, functions_of, path_of


def limits_of(options: Options) -> Limits:
    return Limits(**{name: n for name in Limits._fields if (n := options.values[f"run_max_{name}"]) is not None})


class BufferSignatures(Observer):
    """Remembers those of functions that have memrefs, since a lowering to pointers loses their shapes and elements."""

    def __init__(self) -> None:
        self.signatures: dict[Path, FunctionType] = {}

    def before(self, pass_: Pass, op: Operation) -> None:
        for path, function in functions_of(op).items():
            signature = function.attr("function_type")
            if isinstance(type_ := getattr(signature, "value", None), FunctionType) and any(
                isinstance(each, MemRefType) for each in type_.inputs + type_.results
            ):
                self.signatures[path] = type_

    def as_before(self, function: Operation) -> Operation:
        signature = self.signatures.get(path_of(function))
        return (signature and facade_of(function, signature)) or function


def run_entry(root: Operation, options: Options, earlier: BufferSignatures, usual: str | None = None) -> list[str]:
    """Run what `--run` names, save the results that have an `--output`, and return a line for each other one.

    If it names nothing, it runs the `usual` function, or else the entry point.
    """
    if options.split_input_file and not any(True for region in root.regions for _ in region.ops()):
        return []
    functions, watchers = map(earlier.as_before, entry_points(root, options.run or usual)), list[Watcher]()
    with ExitStack() as files:
        printed = files.enter_context(Output("-"))
        if options.save_values is not None:
            from pyopt.cli.jobs.saved_values import SavedValues

            watchers.append(files.enter_context(SavedValues(options.save_values)))
        return [line for op in functions for line in _run(op, options, lambda text: printed.write([text]), watchers)]


def _run(function: Operation, options: Options, output: Callable[[str], object], watchers: list[Watcher]) -> list[str]:
    texts = options.input
    if options.output:
        check_count(function, len(options.output), "result")
    if options.input_seed is None or len(texts) > len(argument_types(function)):
        _check_inputs(function, len(texts))
    choices = USUAL if options.input_seed is None else for_seed(options.input_seed)._replace(is_usual=True)
    machine = machine_of(options.values["engine"], limits_of(options), choices, output)
    machine.errors, machine.seed, machine.watchers = write_error, options.input_seed, [*watchers]
    with working_for(function, machine):
        arguments = _arguments(function, texts, options.input_seed)
        if options.stop_at_nan:
            from pyopt.running.watching import stop_at_nan

            stop_at_nan(machine, arguments_for(function, arguments))
    try:
        results, _ = execute_strictly(machine, function, arguments)
    except RunError as error:
        if error.cause is Undefined and any(map(_is_open, argument_types(function)[len(texts) :])):
            error.advising("the sizes of the arguments were made up; state them as in --input='tensor<2x3xf32>'")
        raise
    with working_for(function, machine):
        return _hand_out(results, function, options)


def _is_open(type_: Type) -> bool:
    return getattr(type_, "element_count", 0) is None


def _check_inputs(function: Operation, given: int) -> None:
    try:
        check_count(function, given)
    except RunError as error:
        raise error.advising(error.diagnostic.hint or _advice_on_inputs(argument_types(function), given)) from None


def _advice_on_inputs(types: Sequence[Type], given: int) -> str | None:
    if any(str(type_).startswith("!llvm.ptr") for type_ in types):
        return "a pointer cannot be given; run the file from before its lowering, with the passes and --run"
    return "give each with an --input, or have them made up with --input-seed=N" if given < len(types) else None


def _arguments(function: Operation, texts: Sequence[str], seed: int | None) -> list[Any]:
    """With a seed, those that `--input` does not give are made up."""
    given = [read_input(*pair, seed is not None) for pair in zip(texts, argument_types(function), strict=False)]
    if seed is None:
        return given
    from pyopt.running.samples import made_up_arguments

    return made_up_arguments(function, seed, given)


def _hand_out(results: Sequence[Any], function: Operation, options: Options) -> list[str]:
    """No file is replaced until all are written."""
    lines, saved, places = [], [], options.output or ["-"] * len(results)
    with ExitStack() as files:
        for value, type_, place in zip(results, result_types(function), places, strict=True):
            if place == "-":
                lines.append(spell_result(value, type_, options.mlir_elide_elementsattrs_if_larger) + "\n")
            else:
                saved.append(files.enter_context(Output(place[1:])))
                saved[-1].write([to_npy(value, type_)])
        for output in saved:
            output.commit()
    return lines
