"""`--emit-llvm`, with LLVM's parser and `mlir-translate` as the judges."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import pyopt
from pyopt.conversions.llvm_ir.constants import CONSTANTS
from pyopt.conversions.llvm_ir.symbols import _RULES
from pyopt.dialects import llvm
from pyopt.dialects.llvm.kinds import CONVENTION

binding = pytest.importorskip("llvmlite.binding")
LIT = Path(__file__).parent.parent / "lit"
needs_translate = pytest.mark.skipif(not shutil.which("mlir-translate-22"), reason="needs mlir-translate-22")


def parsed(text):
    module = binding.parse_assembly(text, binding.create_context())
    module.verify()
    return module


def written(source):
    return parsed(pyopt.to_llvm_ir(pyopt.parse(source)))


def essence(module):
    """Its lines, without the names of values and blocks, the numbers of metadata, and what only MLIR adds."""
    text = re.sub(r"(?m) *;.*|^(source_filename|!|attributes|\w+:).*| #\d+|(?<=[%!])[vbd]?\d+", "", str(module))
    return sorted(filter(None, text.splitlines()))


def translated(source):
    run = subprocess.run(["mlir-translate-22", "--mlir-to-llvmir"], input=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return parsed(run.stdout)


def every_op():
    """The samples of the dialect, without those that MLIR allows and LLVM does not."""
    text = (LIT / "dialects/llvm/ops.mlir").read_text()
    text = re.sub(r'(?m)^.*(lifetime|@more|inalloca|"align"|"list"|^//).*\n', "", text)
    return text.replace("internal hidden", "hidden")


def test_every_defined_op_has_a_rule():
    defined = {definition for definition in llvm.llvm.ops.values() if definition.defined}
    assert defined == {*_RULES, *CONSTANTS, llvm.FUNC, llvm.GLOBAL}


@needs_translate
def test_ops_are_those_of_mlir_translate():
    source = re.sub(r"(?s)    llvm.switch.*?(    llvm.return\n)", r"\1", every_op(), count=1)
    assert essence(written(source)) == essence(translated(source))


@needs_translate
def test_constants_and_attributes_are_those_of_mlir_translate():
    source = (LIT / "conversions/llvm-ir/symbols.mlir").read_text()
    ours, theirs = written(source), translated(source)
    assert essence(ours) == essence(theirs)
    assert [sorted(f.attributes) for f in ours.functions] == [sorted(f.attributes) for f in theirs.functions]


def test_llvm_knows_every_calling_convention():
    source = "\n".join([f"llvm.func {word} @{word}()" for word in CONVENTION.words])
    module = binding.parse_assembly(pyopt.to_llvm_ir(pyopt.parse(source)), binding.create_context())
    assert len({str(function).split("void")[0] for function in module.functions}) == len(CONVENTION.words)


@pytest.mark.parametrize("name", ['a" }\ndefine void @evil() {', "0", "é\\5C", "; x", "a b"])
def test_names_and_strings_stay_text(name):
    quoted = str(pyopt.StringAttr(name))
    module = written(f"""
        llvm.mlir.global constant @g({quoted}) {{section = {quoted}}}
        llvm.func @{quoted}(%s: !llvm.struct<{quoted}, (i8)>)
            attributes {{passthrough = [{quoted}, ["k", {quoted}]]}} {{
          llvm.fence syncscope({quoted}) seq_cst
          llvm.call @{quoted}(%s) [{quoted}()] : (!llvm.struct<{quoted}, (i8)>) -> ()
          llvm.return
        }}""")
    assert [function.name for function in module.functions] == [name]
    assert [variable.name for variable in module.global_variables] == ["g"]


@pytest.mark.skipif(not shutil.which("opt-22"), reason="needs opt-22")
def test_a_function_with_the_name_of_one_of_c_keeps_its_meaning():
    text = pyopt.to_llvm_ir(
        pyopt.parse("""
        llvm.func @abs(%x: i32) -> i32 attributes {no_inline} { llvm.return %x : i32 }
        llvm.func @main() -> i32 {
          %c = llvm.mlir.constant(-5 : i32) : i32
          %own = llvm.mlir.addressof @abs : !llvm.ptr
          %x = llvm.call @abs(%c) : (i32) -> i32
          %y = llvm.call %own(%x) : !llvm.ptr, (i32) -> i32
          llvm.return %y : i32
        }""")
    )
    optimized = subprocess.run(["opt-22", "-O2", "-S"], input=text, capture_output=True, text=True)
    assert "ret i32 -5" in optimized.stdout
