"""pyopt reads, transforms and writes MLIR text. docs/api.md describes the names in `__all__`.

Each is imported when it is first used, which keeps the start of the command short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
    from pyopt.ir.constraints import ANY_ATTRIBUTE, ANY_TYPE, Constraint, Property, SameType, Variadic
    from pyopt.ir.definitions import Dialect, OpDef, Trait
    from pyopt.ir.diagnostics import Diagnostic, ParseError, PassError, PrintError, PyoptError, VerifyError, listening
    from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr
    from pyopt.ir.inlining import Inlining
    from pyopt.ir.locations import FileLocation, Location
    from pyopt.ir.opaque import OpaqueAttr, OpaqueType
    from pyopt.ir.operations import Operation
    from pyopt.ir.registry import lookup, register_dialect
    from pyopt.ir.symbols import SymbolTable, replace_symbol_refs, symbol_name, symbol_refs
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
    from pyopt.passes.base import Pass, option
    from pyopt.passes.pipeline import Pipeline
    from pyopt.passes.pipeline_text import parse_pipeline
    from pyopt.passes.plugins import load_installed_plugins, load_plugin
    from pyopt.rewriting.builder import Builder
    from pyopt.rewriting.equivalence import structure
    from pyopt.rewriting.greedy import rewrite_greedily
    from pyopt.rewriting.inliner import can_inline, inline_call
    from pyopt.rewriting.rewriter import Rewriter
    from pyopt.syntax.printer import to_text
    from pyopt.syntax.reader import parse, parse_attribute, parse_file, parse_type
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
    "ir.constraints",
    "ir.definitions",
    "ir.diagnostics",
    "ir.elements",
    "ir.inlining",
    "ir.locations",
    "ir.opaque",
    "ir.operations",
    "ir.registry",
    "ir.symbols",
    "ir.types",
    "ir.values",
    "ir.verifier",
    "passes.base",
    "passes.pipeline",
    "passes.pipeline_text",
    "passes.plugins",
    "rewriting.builder",
    "rewriting.equivalence",
    "rewriting.greedy",
    "rewriting.inliner",
    "rewriting.rewriter",
    "syntax.printer",
    "syntax.reader",
    "version",
]
"""The modules that define them, lower layers first."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"pyopt.{home}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'pyopt' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
