"""The loops that blank names agree with the grammar's tokens."""

import random
import re

from pyopt.syntax.lalr.patterns import rule_pattern
from pyopt.syntax.reader.line_shapes import blank_values, blank_words

PIECES = [*'%%%@^#-$._ ,é"', "0", "17", "a", "Zz", "x9"]


def lines():
    rng = random.Random(0)
    return ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(3000)]


def test_values_are_the_tokens_of_the_grammar():
    value = rule_pattern("VALUE")
    for line in lines():
        names = []
        assert blank_values(f"%x{line}1", 2, len(line) + 2, names) == value.sub("\n", line)
        assert names == [token[1:] for token in value.findall(line)]


def test_only_plain_symbols_are_blanked():
    symbol = re.compile(r"@[A-Za-z_][\w$.]*+(?!-)", re.ASCII)
    for line in lines():
        words = []
        assert blank_words(line, "@", words) == symbol.sub("\r@", line)
        assert words == symbol.findall(line)
