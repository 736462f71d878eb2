"""Large blobs are written from the input's own text where that is how they print."""

import random

import pytest

from pyopt import parse

DIGITS = [random.Random(seed).randbytes(1 << 15).hex().upper() for seed in range(2)]


def constant(digits, encoding=""):
    return f'"t.c"() {{value = dense<"0x{digits}"> : tensor<{len(digits) // 2}xi8{encoding}>}} : () -> ()'


@pytest.mark.parametrize("respell", [str, str.lower, lambda digits: digits[:-9] + digits[-9:].lower()])
def test_each_blob_prints_as_its_own_digits_in_upper_case(respell):
    printed = str(parse("// größe\r\n" + "\r\n".join([constant(respell(digits)) for digits in DIGITS])))
    assert printed.splitlines()[1:3] == ["  " + constant(digits) for digits in DIGITS]


def test_a_blob_with_another_in_its_type():
    text = constant(DIGITS[0], f', dense<"0x{DIGITS[1]}"> : tensor<{1 << 15}xi8>')
    assert text in str(parse(text))


def test_a_blob_that_moves_to_another_module():
    first, second = (parse(constant(digits)) for digits in DIGITS)
    first.body.append(second.body.first)
    assert all(constant(digits) in str(first) for digits in DIGITS)
