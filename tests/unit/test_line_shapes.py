"""The loops that blank names agree with the grammar's tokens."""

import random
import re

from pyopt.syntax.carried.boundaries import IN_CARRIED, next_start, next_statement, starts_plainly
from pyopt.syntax.lalr.patterns import rule_pattern
from pyopt.syntax.memo.line_shapes import Blanker, blank_words

PIECES = [*'%%%@^#-$._ ,é"', "0", "17", "a", "Zz", "x9"]


def lines():
    rng = random.Random(0)
    return ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(3000)]


def test_values_are_the_tokens_of_the_grammar():
    value = rule_pattern("VALUE")
    for line in lines():
        shape, names = Blanker(f"%x{line}1").blank(2, len(line) + 2)
        assert shape == value.sub("\n", line)
        assert names == tuple(token[1:] for token in value.findall(line))


def test_a_line_is_blanked_alike_when_new_when_it_recurs_and_once_few_do():
    given = [line for line in lines()[:200] for _ in range(3)] + lines()
    text, start = "".join(given), 0
    blanker = Blanker(text)
    for line in given:
        assert blanker.blank(start, start + len(line)) == Blanker(line).blank(0, len(line))
        start += len(line)


def test_numbers_that_are_spelled_apart_are_different_names():
    line = "%7, %07, %0, %00, %7#0, %99999, %100000, %7"
    assert Blanker(line).blank(0, len(line))[1] == ("7", "07", "0", "00", "7#0", "99999", "100000", "7")


def starts(text):
    return starts_plainly(text, 0, len(text))


def test_a_plain_start_is_one_by_the_grammar():
    rng = random.Random(0)
    pieces = [*'%^"(:. $-,=@#{}\n', "%0", "%a", ", %b", " = ", '"a.b"(', "a.b", "a", "2", " %", "^bb1", "return"]
    plain = [text for _ in range(20_000) if starts(text := "".join(rng.choices(pieces, k=rng.randrange(1, 7))))]
    assert len(plain) > 500 and all(
        map(starts, ("%0:2 = a.b", "%a, %b:2 = a.b", "a.b {", "a.b %0", '"a"()', "^a:", "a.b ^a", "return\n }"))
    )
    assert [text for text in plain if not all(next_statement(d)(text, 0) for d in (IN_CARRIED, "func"))] == []


def test_the_next_start_is_where_the_grammar_has_it():
    rng, pieces = random.Random(0), [*" \n\n\t/}=", "//", "%0 = ", "a.b", "call", " @f", "^a:", "#a = ", "loc("]
    for _ in range(10_000):
        text = "".join(rng.choices(pieces, k=rng.randrange(7)))
        match = next_statement("func")(text, 0)
        assert next_start(text, 0, "func") == (match.end() if match else -1)


def test_a_bare_name_starts_plainly_only_by_what_its_own_line_holds():
    assert not starts_plainly("a.b\n}", 0, 3)


def test_only_plain_symbols_are_blanked():
    symbol = re.compile(r"@[A-Za-z_][\w$.]*+(?!-)", re.ASCII)
    for line in lines():
        words = []
        assert blank_words(line, "@", words) == symbol.sub("\r@", line)
        assert words == symbol.findall(line)
