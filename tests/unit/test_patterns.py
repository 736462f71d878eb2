"""Every regular expression matches alike on each supported Python."""

import re
from pathlib import Path

import pytest

from pyopt.syntax.lalr.patterns import pattern_of

ROOT = Path(__file__).parents[2]
POSSESSIVE = r"(?:[*+?]|\{+[0-9,]*\}+)\+"
TOKEN = re.compile(rf"\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?>)?|\)(?:{POSSESSIVE})?")


def repeats_a_plain_group_possessively(text):
    """Python before 3.11.5 keeps what the last, failed try of such a group consumed."""
    opened = []
    for token in TOKEN.findall(text):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and (opened.pop() if opened else None) != "(?>" and token != ")":
            return True
    return False


def test_the_check_tells_the_two_forms_apart():
    assert all(map(repeats_a_plain_group_possessively, [r"(?:ab)*+", r"(?:(?>a)[(]\()++", r"(a){0,3}+"]))
    assert not any(map(repeats_a_plain_group_possessively, [r"(?>(?:a)b)*+", r"(?:ab)*", r"\)++"]))


def test_no_source_line_has_the_faulty_form():
    paths = [*ROOT.glob("pyopt/**/*.py"), *ROOT.glob("grammar/*.lark")]
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    repeats = [line for line in lines if re.search(rf"\){POSSESSIVE}", line)]
    assert repeats and [*filter(repeats_a_plain_group_possessively, repeats)] == []


@pytest.mark.parametrize("rule", re.findall(r"^(\w+):", (ROOT / "grammar/boundaries.lark").read_text(), re.MULTILINE))
def test_no_rule_becomes_the_faulty_form(rule):
    assert not repeats_a_plain_group_possessively(pattern_of(rule))
