"""The verifier skips what reading has shown, and what it has seen in a like op, but no broken rule."""

import pytest

import pyopt
from pyopt.analysis import verifier

SOUND = """func.func @f(%n: index, %x: i32) -> i32 {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (i32) {
    %1 = arith.addi %a, %x : i32
    scf.yield %1 : i32
  }
  return %0 : i32
}
"""


def test_text_in_order_has_no_use_checked_again(monkeypatch):
    seen = []
    monkeypatch.setattr(verifier, "verify_resolved", seen.append)
    assert [pyopt.parse(SOUND)] == seen


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%0 = arith.addi %1, %1 : i32\n%1 = arith.addi %x, %x : i32", "does not dominate"),
        ("%0 = arith.addi %0, %x : i32", "does not dominate"),
        ("%0 = scf.execute_region -> i32 {\nscf.yield %0 : i32\n}", "does not dominate"),
        (
            "cf.cond_br %c, ^a, ^b\n^a:\n%0 = arith.addi %x, %x : i32\ncf.br ^b\n^b:\n%1 = arith.addi %0, %x : i32",
            "does not dominate",
        ),
        ("builtin.module {\n%0 = arith.addi %x, %x : i32\n}", "defined outside the region"),
        ("%0#1 = arith.addi %x, %x : i32", "result number not allowed"),
        ("%x = arith.addi %x, %x : i32", "redefinition"),
    ],
)
def test_a_misplaced_use_or_name_is_refused(body, message):
    with pytest.raises(pyopt.PyoptError, match=message):
        pyopt.parse(f"{SOUND}func.func @g(%x: i32, %c: i1) {{\n%y = arith.addi %x, %x : i32\n{body}\nreturn\n}}")


@pytest.mark.parametrize(
    ("value", "type_", "message"),
    [("2 : i32", "i64", "same type"), ("2 : ui32", "ui32", "signless"), ("2.0 : f32", "i32", "same type")],
)
def test_a_constant_is_not_taken_for_one_with_other_types(value, type_, message):
    constant = '"arith.constant"() <{{value = {}}}> : () -> {}\n'.format
    with pytest.raises(pyopt.VerifyError, match=message):
        pyopt.parse(constant("1 : i32", "i32") + constant("3 : i32", "i32") + constant(value, type_))


def test_a_loop_is_not_taken_for_one_that_yields_other_types():
    other = SOUND.replace("@f", "@g").replace("scf.yield %1 : i32", "scf.yield %i : index")
    with pytest.raises(pyopt.VerifyError, match="0-th yielded value have different type"):
        pyopt.parse(SOUND + other)
