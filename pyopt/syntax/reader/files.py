"""Reads MLIR text into IR."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from pyopt.analysis import verifier
from pyopt.definitions.registry import bundled_names, loaded_dialects
from pyopt.ir.attributes import Attribute, TypeAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import Diagnostic, ParseError, PyoptError, VerifyError, emit
from pyopt.ir.limits import deep_recursion
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.types import Type
from pyopt.syntax.attributes.file_scope import LOADED, FileScope, OutdatedDialect, current_file
from pyopt.syntax.carried.spellings import read_types_alike
from pyopt.syntax.reader.ir_builder import IRBuilder
from pyopt.syntax.reader.op_names import carry_hint
from pyopt.syntax.reader.other_files import why_not_text
from pyopt.syntax.reader.statement_parser import StatementParser
from pyopt.syntax.reader.upgrades import upgrade
from pyopt.syntax.scanning.scanner import Scanner


def parse_attribute(text: str) -> Attribute:
    """The attribute that `text` spells, such as `dense<[1, 2]> : tensor<2xi8>`."""
    return read_attribute(FileScope(Source(text)))


def read_attribute(scope: FileScope) -> Attribute:
    """The attribute that is the whole text of the scope's source."""
    scanner = Scanner(scope)
    with reading(scope):
        attribute: Attribute | None = scanner.attribute()
    if attribute is None or scanner.position < len(scanner.text):
        scanner.fail("expected one type or attribute, and nothing else")
    return attribute


def parse_type(text: str) -> Type:
    """The type that `text` spells, such as `tensor<?xf32>`."""
    attribute = parse_attribute(text)
    if not isinstance(attribute, TypeAttr):
        raise ParseError(Diagnostic("error", "expected a type", source=Source(text), offset=0))
    return attribute.value


@contextmanager
def reading(scope: FileScope) -> Iterator[None]:
    token = current_file.set(scope)
    try:
        with deep_recursion():
            yield
    finally:
        current_file.reset(token)


def read(
    source: Source,
    *,
    verify: bool = True,
    implicit_module: bool = True,
    allow_unregistered: bool = True,
    carry_dialects: Collection[str] = (),
    memo: bool = True,
) -> Operation:
    """The root op: a lone top-level module, or else a new one around everything.

    Without `implicit_module` there must be exactly one top-level op, which is the root.
    """
    scope = FileScope(source, frozenset(carry_dialects) - {"builtin"})
    if cause := why_not_text(source.text):
        Scanner(scope).fail(cause, 0)

    def read_root(scope: FileScope) -> Operation:
        scanner, module = Scanner(scope), new_module(source)
        with reading(scope):
            statements = StatementParser(scanner, memo=memo, allow_unregistered=allow_unregistered).file()
            scope.has_valid_uses = IRBuilder(scanner).fill(module, statements)
        return root_of(module, scope, verify=verify, implicit_module=implicit_module)

    misfit: Diagnostic | None = None
    while True:
        scope.can_start_over = True
        try:
            root = read_types_alike(scope, read_root)
            break
        except OutdatedDialect as outdated:
            scope = FileScope(source, {*scope.carried_dialects, str(outdated)})
        except (ParseError, VerifyError) as error:
            if misfit or not (suspects := _loaded_suspects(error, source)):
                raise
            misfit, scope = error.diagnostic, scope.carrying({LOADED, *(suspects - bundled_names())})
    if misfit:
        misfit.severity, misfit.hint = "warning", None
        misfit.message = f"the file is read without the loaded dialects, since it does not fit them: {misfit.message}"
        emit(misfit)
    return root


def _loaded_suspects(error: PyoptError, source: Source) -> set[str]:
    """The loaded dialects that may be to blame, as their syntax is partly in C++. A broken rule is the file's fault."""
    if isinstance(error, VerifyError):
        around = [] if (op := error.diagnostic.op) is None else [op, *op.ancestors()]
        if not any(near.carried is not None and near.definition.is_loaded for near in around):
            return set()
    return {dialect.name for dialect in loaded_dialects() if dialect.is_loaded and dialect.name in source.text}


def new_module(source: Source) -> Operation:
    """The module that takes the top-level ops of a file."""
    module = Operation.create("builtin.module", regions=[Region([Block()])])
    module.source = source
    return module


def root_of(module: Operation, scope: FileScope, *, verify: bool, implicit_module: bool) -> Operation:
    """The root of a file whose top-level ops are in `module`: see `read`."""
    if scope.has_old_names:
        upgrade(module, scope)
    root, only = module, module.body.first if module.body.first is module.body.last else None
    if only is not None and (only.name == "builtin.module" or not implicit_module):
        root = only
        root.detach()
    elif not implicit_module:
        message = f"source must contain a single top-level operation, found: {len(list(module.body))}"
        raise ParseError(Diagnostic("error", message, source=module.source))
    if verify:
        _verify_input(root, scope)
    return root


def _verify_input(root: Operation, scope: FileScope) -> None:
    """Verify what was just read, where a broken rule may only be one that another release does not have."""
    if not scope.has_old_names:
        with suppress(VerifyError):
            return (verifier.verify_resolved if scope.has_valid_uses else verifier.verify)(root)
        upgrade(root, scope)
    try:
        verifier.verify(root)
    except VerifyError as error:
        if error.diagnostic.op is not None:
            error.diagnostic.hint = carry_hint(error.diagnostic.op.definition)
        raise
