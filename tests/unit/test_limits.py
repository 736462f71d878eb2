"""Input past a limit is refused, and input well within the limits works."""

import bz2
import lzma
import sys
import tarfile
from contextlib import suppress

import pytest

from pyopt import parse
from pyopt.ir import limits
from pyopt.ir.diagnostics import ParseError, PassError
from pyopt.pipeline.manager import Pipeline
from pyopt.pipeline.registry import BUNDLED, find_pass

DEEP = 100_000


def with_attribute(text):
    return f'"t.op"() {{a = {text}}} : () -> ()'


def doubling(sigil, first, pair, times=80, uses=1):
    aliases = [f"{sigil}a{n + 1} = {pair.format(f'{sigil}a{n}')}" for n in range(times)]
    return "\n".join([f"{sigil}a0 = {first}", *aliases, *[with_attribute(f"{sigil}a{times}")] * uses])


REFUSED = {
    "regions": ('"t.op"() ({' * DEEP, "regions are nested"),
    "carried regions": ("t.op {\n" * DEEP, "regions are nested"),
    "arrays": (with_attribute("[" * DEEP), "nested more than"),
    "dictionaries": (with_attribute("{a = " * DEEP), "nested more than"),
    "types": (with_attribute("tuple<" * DEEP), "nested more than"),
    "function types": (with_attribute("(" * DEEP), "nested more than"),
    "dense": (with_attribute("dense<" + "[" * DEEP), "nested more than"),
    "locations": ('"t.op"() : () -> () loc(' + '"a"(' * DEEP, "nested more than"),
    "affine brackets": (with_attribute("affine_map<(i) -> (" + "(" * DEEP), "nested more than"),
    "affine chain": (with_attribute(f"affine_map<(i)[n] -> (i{' floordiv n' * 5000})>"), "nested more than"),
    "foreign brackets": (with_attribute("#t.a<" + "[" * DEEP), "nested more than"),
    "carried brackets": ("t.op " + "(" * DEEP, "nested more than"),
    "alias chain": ("#a0 = 0\n" + "".join(f"#a{n + 1} = [#a{n}]\n" for n in range(5000)), "nested more than"),
    "attribute doubling": (doubling("#", "1", "[{0}, {0}]"), "aliases written out"),
    "type doubling": (doubling("!", "i1", "tuple<{0}, {0}>"), "aliases written out"),
    "foreign doubling": (doubling("!", "i1", "!t.pair<{0}, {0}>"), "aliases written out"),
    "many long arrays": (doubling("#", "1", "[{0}, {0}]", 16, 2000), "aliases written out"),
    "many long references": (doubling("#", "@f", "#t.pair<{0}, {0}>", 15, 2000), "aliases written out"),
    "results": ("%0:99999999999 = t.op", "at most 1000000 results"),
    "digits": (with_attribute("9" * DEEP + " : i1000000"), "digits"),
    "float digits": (with_attribute("1." + "3" * DEEP + " : f128"), "digits"),
    "dimension": (with_attribute(f"tensor<{'9' * 30}xi1>"), "invalid dimension"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    text, cause = REFUSED[name]
    with pytest.raises(ParseError, match=cause):
        parse(text)


def test_long_foreign_aliases_stay_aliases_however_often_they_are_used():
    printed = str(parse(doubling("!", "i1", "!t.pair<{0}, {0}>", 18, 2000)))
    assert printed.count("{a = !a18}") == 2000
    assert "!a18 = !t.pair<!a17, !a17>" in printed


def nest(opening, closing, depth):
    body = f'{opening * depth}"t.use"(%c) : (i1) -> ()\n{closing * depth}'
    return f"func.func @f(%c: i1) {{\n{body}return\n}}\nfunc.func @g(%c: i1) {{\ncall @f(%c) : (i1) -> ()\nreturn\n}}"


@pytest.mark.parametrize(
    "opening, closing",
    [('"t.op"() ({\n', "}) : () -> ()\n"), ("t.op {\n", "}\n"), ("scf.if %c {\nt.op\n", "}\n")],
)
def test_deep_regions_go_through_every_pass(opening, closing):
    before = sys.getrecursionlimit()
    module = parse(nest(opening, closing, 480))
    for name in sorted(BUNDLED.keys() - {"symbol-privatize"}):
        with suppress(PassError):  # A pass for TensorFlow's graphs or StableHLO's `main` finds none here.
            Pipeline(find_pass(name)()).run(module)
    assert '"t.use"' in str(module)
    assert sys.getrecursionlimit() == before


@pytest.mark.parametrize("opening, inner, closing", [("[", "@f", "]"), ("{a = ", "1 : i8", "}"), ("tuple<", "i1", ">")])
def test_deep_attributes_print_back(opening, inner, closing):
    depth = limits.MAX_NESTING - 5
    text = with_attribute(opening * depth + inner + closing * depth)
    assert text in str(parse(text))


def test_the_widest_integers_print():
    assert "a = -1 : i16777215" in str(parse(with_attribute("-1 : i16777215")))
    digits = "7" * limits.MAX_DIGITS
    assert digits in str(parse(with_attribute(digits + " : i20000")))


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"\x1b[1mmodule {}", "colour code"),
        ("module\xa0{}", "no-break space"),
        (b"ML\xefR\x0b\0", "bytecode"),
        *[("module {}".encode(code), "UTF-16") for code in ("utf-16", "utf-16-le", "utf-16-be")],
        (lzma.compress(b"module {}"), "compressed with xz"),
        (lzma.compress(b"module {}", lzma.FORMAT_ALONE), "compressed with lzma"),
        (bz2.compress(b"module {}"), "compressed with bzip2"),
        (b"\x28\xb5\x2f\xfd\x20\x0a\x51\0\0module {}\n", "compressed with zstd"),
        (tarfile.TarInfo("model.mlir").tobuf(), "a tar archive"),
        (b"; ModuleID = 'a'\n", "LLVM IR"),
        (b"\x89PNG", "character"),
        (b"; a comment\n\ndefine i32 @f() {", "LLVM IR"),
        (b"PK\3\4" + bytes(26) + b"model/data.pkl", "PyTorch's own file"),
        (b"PK\3\4" + bytes(26) + b"metadata.json", "Keras's own file"),
        (b"\x08\x01\x12\xe5\x91\x02\n", "SavedModel"),
        (b"\n;\n\x01x\x12\x0bPlaceholder", "GraphDef"),
        (b'node {\n  name: "x"', "GraphDef"),
        (b"\x08\x08\x12\x07pytorch", "ONNX"),
        (b"\x1c\0\0\0TFL3\x14\0", "TensorFlow Lite"),
        (b'(\0\0\0\0\0\0\0{"w":', "safetensors"),
        ("{ lambda ; a:f32[2]. let", "jaxpr"),
        ("# A model\nimport jax", "this is Python"),
        *[(f"{start}'module {{\\n}}\\n'", "quoted string") for start in ("", "b", "Out[3]: ")],
        ('"module {\\n}"', "quoted string"),
        ("```mlir\nmodule {}\n```", "fence of Markdown"),
        ("2026-01-02T10:11:12.5Z module {}", "starts with a time"),
        ("module {}\nWARNING:tensorflow: slow", "message of a log"),
        ("func.func @f() {\n  %0 = arith.consta", "may have been cut off"),
        ("func.func @f() {\n  return\n", "may have been cut off"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(ParseError, match=cause):
        parse(data)
