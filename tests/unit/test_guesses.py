"""A guess never licenses a change: whatever the passes do to carried text, it means what it meant."""

import random

import pytest
from invented import events, program, reflowed

import pyopt
from pyopt import Pass, PassError, PyoptError, parse, parse_pipeline

PASSES = [
    "canonicalize",
    "cse",
    "inline",
    "sccp",
    "duplicate-function-elimination",
    "iree-guarantee-all-funcs-one-use",
    "symbol-dce",
]


class Careless(Pass):
    """A user's pass that knows nothing of doubts: it merges equal constants, and erases what is unused and pure."""

    name = "careless"

    def run(self, module):
        firsts = {}
        for op in list(module.walk()):
            if op.name == "arith.constant":
                op.result.replace_all_uses_with(firsts.setdefault((op.block, op.result.constant), op).result)
        for op in list(module.walk()):
            if op.definition.has(pyopt.Trait.PURE) and op.results and not op.is_used:
                op.erase()


def optimized(text, rng):
    with pyopt.listening(lambda warning: None):
        module = parse(text)
        if rng.random() < 0.3:
            pyopt.Pipeline(Careless()).run(module)
        parse_pipeline(f"builtin.module({','.join(rng.sample(PASSES, 3))})").run(module)
    return str(module)


@pytest.mark.parametrize("batch", range(4))
def test_passes_keep_the_true_meaning(batch):
    opened = 0
    for seed in range(12 * batch, 12 * batch + 12):
        rng = random.Random(seed)
        text = program(rng)
        expected = events(text)
        assert events(optimized(text, rng)) == expected, seed
        moved = reflowed(text, rng)
        try:
            output = optimized(moved, rng)
        except PyoptError:
            continue
        opened += 1
        assert events(output) == expected, seed
    assert opened >= 9


def run(text, passes="canonicalize,cse"):
    module = parse(f"func.func @f(%a: i32, %b: i64) {{\n{text}\n  return\n}}")
    parse_pipeline(f"builtin.module({passes})").run(module)
    return module


def names(module):
    return [op.name for op in module.walk() if op.name.startswith("guess")]


@pytest.mark.parametrize("following", ["guess.emit %a : i32", 'cf.assert %p, "no"', '"guess.emit"(%a) : (i32) -> ()'])
def test_an_op_on_its_own_line_is_erased_if_dead_and_one_that_shares_it_is_not(following):
    first = '  %p = "t.flag"() : () -> i1\n  %0 = guess.mix %a, %a : i32'
    assert "guess.mix" not in names(run(f"{first}\n  {following}"))
    assert "guess.mix" in names(run(f"{first} {following}"))
    assert "guess.mix" in names(run(f"{first}\n      {following}"))


def test_the_same_line_is_judged_again_where_something_else_follows():
    line = "  %{} = guess.mix %a, %a : i32\n"
    module = run(f"{line.format(0)}  guess.emit\n{line.format(1)}     guess.more\n{line.format(2)}  guess.emit")
    assert names(module) == ["guess.emit", "guess.mix", "guess.more", "guess.emit"]


def test_the_second_half_of_a_wrapped_line_stays():
    assert names(run("  %0 = guess.bare %a applies\n  guess.mix across : i32")) == ["guess.bare", "guess.mix"]


def test_an_op_that_may_hold_another_cannot_be_erased():
    op = run("  %0 = guess.bare %a fast guess.emit %a : i32").body.first.body.first
    with pytest.raises(PassError, match=r"'guess\.emit' in its text may be another op"):
        op.erase()


def test_two_ops_that_cannot_be_read_as_one_are_refused():
    with pytest.raises(pyopt.ParseError, match=r"cannot tell where 'guess\.bare' ends"):
        run("  %0 = guess.bare %a fast guess.kernel(%0) = (%p: i32) {\n    guess.emit %p\n  }")


def test_an_operand_keeps_its_type():
    function = run('  guess.emit %a : i32\n  "t.use"(%a) : (i32) -> ()').body.first
    a, b = function.body.arguments
    assert not a.can_be_replaced_by(b)
    for edit in (lambda: a.replace_all_uses_with(b), lambda: function.body.first.set_operand(0, b)):
        with pytest.raises(PassError, match="of type 'i32' cannot be replaced by one of 'i64'"):
            edit()
    assert len(a.uses) == 2


def test_two_operands_never_get_one_name():
    module = run('  %c = "t.make"() : () -> i32\n  %0 = guess.tie(%a, %c) : i32 -> %c')
    made, tie = list(module.body.first.body)[:2]
    with pytest.raises(PassError, match="must be replaced in both places"):
        tie.set_operand(2, tie.operands[0])
    made.result.replace_all_uses_with(tie.operands[0])
    assert "%1 = builtin.unrealized_conversion_cast %arg0 : i32 to i32" in str(module)
    assert "guess.tie(%arg0, %1) : i32 -> %1" in str(module)


def test_a_name_is_surely_a_use_if_the_region_uses_other_outer_values():
    nest = "%k = arith.constant 2 : i32\nguess.loop %k {{\n  %s = arith.addi %k, %k : i32\n  guess.emit %s, {}\n}}"
    assert "arith.constant 4" in str(run(nest.format("%a")))
    assert "arith.constant 4" not in str(run(nest.format("%s")))


def test_a_name_that_may_be_a_later_value_keeps_its_region_as_it_is():
    nest = "guess.graph {\n  guess.node(%n: i32) {\n    guess.emit %n\n  }\n  %n = arith.andi %a, %a : i32\n  end\n}"
    module = run(nest, "canonicalize,cse,sccp")
    assert "guess.node(%0: i32)" in str(module) and "%0 = arith.andi" in str(module)
    later = next(op for op in module.clone().walk() if op.name == "arith.andi")
    with pytest.raises(PassError, match="may be the name of an argument"):
        later.result.replace_all_uses_with(later.operands[0])


def test_a_region_that_ends_in_a_value_is_left_alone():
    nest = "  guess.match {{\n    %0 = arith.subi %a, %a : i32\n    %1 = arith.muli %0, %0 : i32\n{}  }}"
    assert "arith.subi" in str(run(nest.format(""), "canonicalize,cse,sccp"))
    assert "arith" not in str(run(nest.format("    guess.yield\n")))


def test_a_region_that_could_come_to_look_like_a_dictionary_is_left_alone():
    assert "arith.addi" in str(run("  acme.kernel(%n: i32) {\n    %0 = arith.addi %n, %n : i32\n    size = 4\n  }"))


def test_a_rule_that_cannot_fire_is_reported_once():
    idle = pyopt.Dialect("idle")
    idle.describe("op").fold(lambda op: None)
    pyopt.register_dialect(idle)
    warnings = []
    with pyopt.listening(warnings.append):
        module = run("  idle.op 1\n  idle.op 2\n  idle.other", "canonicalize,canonicalize")
        pyopt.rewrite_greedily(module, lambda definition: [lambda op, rewriter: None])
    assert [warning.message for warning in warnings] == [
        "the folds and rewrites of 'idle.op' cannot fire, since it is carried"
    ]
