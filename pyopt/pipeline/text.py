"""Reads the text of `--pass-pipeline`."""

from __future__ import annotations

import re
from typing import NoReturn

from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.ir.limits import MAX_REGION_DEPTH
from pyopt.pipeline.manager import ANY, Pipeline
from pyopt.pipeline.option_syntax import closing
from pyopt.pipeline.options import make_pass
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.registry import find_pass, pass_names


def parse_pipeline(text: str) -> Pipeline:
    """From text like `builtin.module(inline, func.func(canonicalize{top-down=false}, cse))`."""
    whole = re.fullmatch(r"\s*([^\s(){},]+)\s*\((.*)\)\s*", text, re.DOTALL)
    if whole is None:
        raise PassError(
            "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'"
        )
    return Pipeline(*parse_passes(whole[2], whole[1]), anchor=whole[1])


def parse_passes(text: str, anchor: str = ANY) -> list[Pass | Pipeline]:
    """From what is between the parentheses of a pipeline."""
    reader = _Reader(text)
    steps = reader.steps(anchor, 0)
    if reader.position < len(text):
        reader.fail("encountered extra closing ')' creating unbalanced parentheses while parsing pipeline")
    return steps


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def fail(self, message: str, position: int | None = None) -> NoReturn:
        column, line = self.position if position is None else position, " ".join(self.text.split("\n"))
        raise PassError(f"MLIR Textual PassPipeline Parser:1:{column + 1}: error: {message}\n{line}\n{' ' * column}^")

    def next_character(self) -> str:
        self.position = len(self.text) - len(self.text[self.position :].lstrip())
        return self.text[self.position : self.position + 1]

    def steps(self, anchor: str, depth: int) -> list[Pass | Pipeline]:
        if depth > MAX_REGION_DEPTH // 2:
            self.fail("the pipeline is nested too deeply")
        steps = [] if self.next_character() in ("", ")") else [self.step(anchor, depth)]
        while self.next_character() not in ("", ")"):
            if self.next_character() != ",":
                self.fail("expected ',' after parsing pipeline")
            self.position += 1
            steps.append(self.step(anchor, depth))
        return steps

    def step(self, anchor: str, depth: int) -> Pass | Pipeline:
        self.next_character()
        start = self.position
        name = re.split(r"[\s,(){]", self.text[start:], maxsplit=1)[0]
        self.position += len(name)
        if name and self.next_character() == "(":
            self.position += 1
            steps = self.steps(name, depth + 1)
            if self.next_character() != ")":
                self.fail("encountered unbalanced parentheses while parsing pipeline")
            self.position += 1
            return Pipeline(*steps, anchor=name)
        options = ""
        if self.next_character() == "{":
            if (end := closing(self.text, self.position)) < 0:
                self.fail("missing closing '}' while processing pass options")
            options, self.position = self.text[self.position + 1 : end], end + 1
        if (kind := find_pass(name)) is None:
            hint = did_you_mean(name, pass_names())
            self.fail(f"'{name}' does not refer to a registered pass or pass pipeline{hint}", start)
        if kind.anchor not in (None, anchor) and anchor != ANY:
            raise PassError(
                f"Can't add pass '{name}' restricted to '{kind.anchor}' on a PassManager intended to run on "
                f"'{anchor}', did you intend to nest?"
            )
        return make_pass(kind, options)
