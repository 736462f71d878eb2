"""Warns where an op shows that the wrong `.td` file was loaded, or one with a mistake."""

from __future__ import annotations

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import bundled_names
from pyopt.ir.diagnostics import DefinitionError, Diagnostic, Mistyped, did_you_mean, emit
from pyopt.syntax.attributes.file_scope import FileScope
from pyopt.syntax.formats.elements import format_of


def warn_of_faulty_files(definition: OpDef, scope: FileScope, offset: int) -> None:
    """Of the ops that the files lack, only the first of each dialect is named: the wrong file lacks them all."""
    dialect = definition.dialect
    assert isinstance(dialect, Dialect)
    if not definition.known and dialect.name not in bundled_names() and scope.is_first_warning(dialect.name):
        near = did_you_mean(definition.name, [f"{dialect.name}.{mnemonic}" for mnemonic in dialect.mnemonics()])
        problem = f"'{definition.name}' is in no .td file that was loaded, so nothing is assumed of it{near}"
        hint = "give --load-dialect each file that has ops of the dialect, such as its Ops.td"
    elif definition.is_loaded and (mistake := _mistake_in(definition)) and scope.is_first_warning(definition.name):
        problem, hint = f"{mistake}, so it is not used", "mend the op's assemblyFormat in its .td file"
    else:
        return
    warning = Diagnostic("warning", problem, source=scope.source, offset=offset)
    warning.hint = hint
    emit(warning)


def _mistake_in(definition: OpDef) -> str | None:
    if definition.syntax is None:
        return None
    try:
        format_of(definition)
    except DefinitionError as fault:
        return fault.message if isinstance(fault, Mistyped) else None
    return None
