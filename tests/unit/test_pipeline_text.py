"""Pipeline text and pass options."""

from dataclasses import dataclass

import pytest

import pyopt
from pyopt.pipeline.options import make_pass, spell_pass


@dataclass(frozen=True, kw_only=True)
class Sample(pyopt.Pass):
    name = "sample"
    word: str = ""
    words: tuple[str, ...] = ()
    on: bool = False


@pytest.mark.parametrize(
    "text, values",
    [
        ("  on\tword=a=b ", {"on": True, "word": "a=b"}),
        ("word= on=0", {}),
        ("word='a b' words=x,,y words={p q, {r,s}}", {"word": "a b", "words": ("x", "y", "p q", "r,s")}),
        ("word={cse, f.f(x{a=1 b=2})}", {"word": "cse, f.f(x{a=1 b=2})"}),
        ("word={a}{b} words=f(a, b),[c, d]", {"word": "{a}{b}", "words": ("f(a, b)", "[c, d]")}),
        ('word=it\'s) words="a,{",é', {"word": "it's)", "words": ("a,{", "é")}),
    ],
)
def test_options(text, values):
    assert make_pass(Sample, text) == Sample(**values)


def test_options_read_back():
    sample = Sample(word="a b", words=("c,d", "e"), on=True)
    assert make_pass(Sample, spell_pass(sample).removeprefix("sample{")[:-1]) == sample


@pytest.mark.parametrize(
    "text, message",
    [
        ("any(cse,)", ":1:5: error: '' does not refer"),
        ("any(any(cse)", ":1:8: error: encountered unbalanced parentheses"),
        ("any(any()", "encountered unbalanced parentheses"),
        ("any(cse{}{})", ":1:6: error: expected ','"),
        ("any(any( cse, csee))", ":1:11: error: 'csee' does not refer"),
        ("any(symbol-dce{keep=a(})", "a bracket is never closed in 'keep=a\\('"),
        ("any(symbol-dce{=a})", "unexpected '='"),
        ("any(" * 2000 + ")" * 2000, "nested too deeply"),
    ],
    ids=range(8),
)
def test_errors(text, message):
    with pytest.raises(pyopt.PassError, match=message):
        pyopt.parse_pipeline(text)


def test_spaces_and_line_breaks():
    text = " builtin.module (\r\n  symbol-dce {keep={a, b}} ,\n func.func ( ) )\n"
    assert str(pyopt.parse_pipeline(text)) == "builtin.module(symbol-dce{keep={a,b}},func.func())"
