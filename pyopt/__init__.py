"""pyopt reads, transforms and writes MLIR text. docs/api.md describes the names in `__all__`.

Each is imported when it is first used, which keeps the start of the command short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pyopt.ir.services import PROVIDERS

if TYPE_CHECKING:
    from pyopt.definitions.constraints import ANY_TYPE, Constraint, SameType, Variadic
    from pyopt.definitions.dialects import Dialect
    from pyopt.definitions.inlining import Inlining
    from pyopt.definitions.ops import OpDef
    from pyopt.definitions.properties import ANY_ATTRIBUTE, Property
    from pyopt.definitions.registry import lookup, register_dialect
    from pyopt.ir.attributes import (
        ArrayAttr,
        Attribute,
        DenseArrayAttr,
        DictionaryAttr,
        FloatAttr,
        IntegerAttr,
        StringAttr,
        SymbolRefAttr,
        TypeAttr,
        UnitAttr,
    )
    from pyopt.ir.blocks import Block, Region
    from pyopt.ir.diagnostics import Diagnostic, ParseError, PassError, PrintError, PyoptError, VerifyError, listening
    from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr
    from pyopt.ir.locations import FileLocation, Location
    from pyopt.ir.opaque import OpaqueAttr, OpaqueType
    from pyopt.ir.operations import Operation
    from pyopt.ir.symbols import SymbolTable, replace_symbol_refs, symbol_name, symbol_refs
    from pyopt.ir.traits import Trait
    from pyopt.ir.types import (
        FloatType,
        FunctionType,
        IndexType,
        IntegerType,
        MemRefType,
        ShapedType,
        TensorType,
        Type,
        VectorType,
    )
    from pyopt.ir.values import BlockArgument, OpResult, Value
    from pyopt.ir.verifier import verify
    from pyopt.pipeline.manager import Pipeline
    from pyopt.pipeline.passes import Pass, option
    from pyopt.pipeline.plugins import load_installed_plugins, load_plugin
    from pyopt.pipeline.text import parse_pipeline
    from pyopt.rewriting.builder import Builder
    from pyopt.rewriting.equivalence import structure
    from pyopt.rewriting.greedy import rewrite_greedily
    from pyopt.rewriting.inliner import can_inline, inline_call
    from pyopt.rewriting.rewriter import Rewriter
    from pyopt.syntax.printer.op_printer import to_text
    from pyopt.syntax.reader.files import parse, parse_attribute, parse_file, parse_type
    from pyopt.version import __version__

__all__ = [
    "ANY_ATTRIBUTE",
    "ANY_TYPE",
    "ArrayAttr",
    "Attribute",
    "Block",
    "BlockArgument",
    "Builder",
    "Constraint",
    "DenseArrayAttr",
    "DenseElementsAttr",
    "DenseResourceAttr",
    "Diagnostic",
    "Dialect",
    "DictionaryAttr",
    "FileLocation",
    "FloatAttr",
    "FloatType",
    "FunctionType",
    "IndexType",
    "Inlining",
    "IntegerAttr",
    "IntegerType",
    "Location",
    "MemRefType",
    "OpDef",
    "OpResult",
    "OpaqueAttr",
    "OpaqueType",
    "Operation",
    "ParseError",
    "Pass",
    "PassError",
    "Pipeline",
    "PrintError",
    "Property",
    "PyoptError",
    "Region",
    "Rewriter",
    "SameType",
    "ShapedType",
    "StringAttr",
    "SymbolRefAttr",
    "SymbolTable",
    "TensorType",
    "Trait",
    "Type",
    "TypeAttr",
    "UnitAttr",
    "Value",
    "Variadic",
    "VectorType",
    "VerifyError",
    "__version__",
    "can_inline",
    "inline_call",
    "listening",
    "load_installed_plugins",
    "load_plugin",
    "lookup",
    "option",
    "parse",
    "parse_attribute",
    "parse_file",
    "parse_pipeline",
    "parse_type",
    "register_dialect",
    "replace_symbol_refs",
    "rewrite_greedily",
    "structure",
    "symbol_name",
    "symbol_refs",
    "to_text",
    "verify",
]

_HOMES = [
    "ir.attributes",
    "ir.blocks",
    "definitions.constraints",
    "ir.traits",
    "definitions.properties",
    "definitions.ops",
    "definitions.dialects",
    "ir.diagnostics",
    "ir.elements",
    "definitions.inlining",
    "ir.locations",
    "ir.opaque",
    "ir.operations",
    "definitions.registry",
    "ir.symbols",
    "ir.types",
    "ir.values",
    "ir.verifier",
    "pipeline.passes",
    "pipeline.manager",
    "pipeline.text",
    "pipeline.plugins",
    "rewriting.builder",
    "rewriting.equivalence",
    "rewriting.greedy",
    "rewriting.inliner",
    "rewriting.rewriter",
    "syntax.printer.op_printer",
    "syntax.reader.files",
    "version",
]
"""The modules that define them, lower layers first."""

PROVIDERS.update(
    lookup="pyopt.definitions.registry",
    check_format="pyopt.syntax.formats.checks",
    read_record="pyopt.syntax.formats.record_formats",
    spell_record="pyopt.syntax.formats.record_formats",
    to_text="pyopt.syntax.printer.op_printer",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"pyopt.{home}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'pyopt' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
