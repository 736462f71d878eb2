"""`--check-passes` on a log names the pass that changed a result, and no other."""

import gc
import re
import shlex
import subprocess

import numpy as np
import pytest
from command import in_process, tool

from pyopt.ir.operations import Operation
from pyopt.workbench.checking import comparer, dumps

RIGHT = "1 of 1 functions ran and kept their results through every pass"


def function(name, body, visibility="", type_="i32"):
    """`body` computes `%y` from `%x`, and `$` is their type."""
    lines = [f"func.func {visibility}@{name}(%x: $) -> $ {{", *[f"  {line}" for line in body], "  return %y : $", "}"]
    return "\n".join(lines).replace("$", type_) + "\n"


def times(factor, name="main", visibility="", op="muli"):
    return function(name, [f"%c = arith.constant {factor} : $", f"%y = arith.{op} %x, %c : $"], visibility)


def doubled(name="main", visibility=""):
    return function(name, ["%y = arith.addi %x, %x : $"], visibility)


def calling(*callees, argument="%x"):
    names = [argument, *[f"%v{n}" for n in range(len(callees) - 1)], "%y"]
    calls = [f"{names[n + 1]} = call @{callee}({names[n]}) : ($) -> $" for n, callee in enumerate(callees)]
    return function("main", ["%one = arith.constant 1 : $", *calls])


def unknown(name="main", op="acme.twice"):
    return function(name, [f'%y = "{op}"(%x) : ($) -> $'])


def module(*ops, name=""):
    return f"module {name}{{\n" + re.sub(r"(?m)^(?=.)", "  ", "".join(ops)) + "}\n"


def log(*texts, moment="After"):
    """The passes are named p1, p2 and so on."""
    banners = [f"// -----// IR Dump {moment} P{n} (p{n}) //----- //\n" for n in range(1, len(texts) + 1)]
    return "".join([banner + text + "\n" for banner, text in zip(banners, texts, strict=True)])


@pytest.fixture
def check(tmp_path, monkeypatch, capfd):
    """Gives what the check of a log says, without places and quoted lines."""
    monkeypatch.chdir(tmp_path)

    def run(text, *flags):
        (tmp_path / "log").write_bytes(text.encode())
        done = in_process(capfd, "log", "--check-passes", "--check-runs=3", *flags)
        said = "\n".join(re.findall(r"(?m)(?:^--check-passes|error|warning|note): .*", done.stderr))
        assert (done.returncode, done.stdout) == ("error: " in said, "")
        return said

    return run


@pytest.fixture
def runs(monkeypatch):
    """The function of each run that is made."""
    made, observe = [], comparer.observe

    def counted(version, trial, *rest, **settings):
        made.append(trial.calls[0].path[-1])
        return observe(version, trial, *rest, **settings)

    monkeypatch.setattr(comparer, "observe", counted)
    return made


def repeated(said, capfd):
    return [in_process(capfd, *shlex.split(line)).stdout for line in re.findall(r"the pass: pyopt (.*)", said)]


@pytest.mark.parametrize("form", [module, str], ids=["modules", "functions"])
def test_the_first_wrong_dump_is_named(check, capfd, form):
    assert RIGHT in check(log(form(times(2)), form(doubled())))
    said = check(log(*map(form, [times(2), doubled(), times(3), times(4)])), "--input=5")
    assert "error: the pass 'p3' (dump 3) changed the meaning of @main: result 0 was 10, and is now 15" in said
    assert repeated(said, capfd) == ["10 : i32\n", "15 : i32\n"]


def test_a_log_as_it_is_saved(check):
    text = log(times(2), doubled(), times(3))
    stamped = "".join([f"12:00:{n:02} {line}" for n, line in enumerate(text.splitlines(True))])
    for saved in ("\ufeff" + text.replace("\n", "\r\n"), stamped, "warning: noise\n" + text + "Segmentation fault\n"):
        assert "'p3' (dump 3) changed" in check(saved)


def test_a_folder(tmp_path, capfd):
    for number, text in enumerate([times(2), doubled(), times(3)]):
        (tmp_path / f"{number}_p.mlir").write_text(log(text).replace("p1", f"q{number}"))
    assert "the pass 'q2' (dump 3) changed" in in_process(capfd, tmp_path, "--check-passes").stderr


def test_a_dump_before_a_pass_shows_the_work_of_the_last(check):
    texts = [times(2), doubled(), times(3, "g"), times(3, "g"), module(times(3), times(3, "g"))]
    assert "the pass 'p2' (dump 2) changed the meaning of @main" in check(log(*texts, moment="Before"))
    text = log(times(2)) + log(times(3), moment="Before")
    assert "a pass that left no dump, between dump 1 and dump 2, changed" in check(text)


BROKEN = times(2).replace("%x, %c", "%x, %d")


@pytest.mark.parametrize("gap", [unknown(), BROKEN, module(BROKEN), times(2)[:-12]])
def test_a_dump_that_cannot_run_is_stepped_over(check, gap):
    said = check(log(module(times(2)), gap, doubled()))
    assert re.search(r"warning: .*dump 2 \(after 'p2'\)", said) and RIGHT in said and "1 not checked" in said
    assert RIGHT in check(log(module(times(2)), gap, times(2)))
    said = check(log(module(times(2)), gap, times(3)))
    assert "error: between dump 1 and dump 3, the pass 'p2' (dump 2) or 'p3' (dump 3) changed" in said


def test_an_empty_dump_names_its_likely_cause(check):
    assert "dump 2 (after 'p2') is stepped over: it is empty; if threads" in check(log(times(2), "", doubled()))


def test_a_row_of_such_dumps_is_named_in_two_warnings(check):
    row = [unknown().replace("(%x) :", f"(%x) {{n = {n}}} :") for n in range(8)]
    said = check(log(times(2), *row, times(3)))
    assert said.count("warning") == 2 and "be run in dump 3, 4, 5, 6, 2 more or 9" in said
    assert "'p5' (dump 5), 4 more or 'p10' (dump 10) changed" in said


def test_what_did_not_run_is_no_success(check):
    assert "error: --check-passes has shown nothing" in check(log(times(2), unknown()))
    assert "error: --check-passes has shown nothing" in check(log(unknown(), times(2)))
    assert "error: --check-passes needs two dumps" in check(log(times(2)))
    assert "error: found no dump" in check(times(2))
    for texts in ([times(2), doubled(), unknown()], [unknown(), times(2), doubled()]):
        assert "0 of 1 functions ran and kept their results through every pass, and 1 through some" in check(
            log(*texts)
        )


def test_the_dump_of_a_failed_pass_is_not_judged(check):
    said = check(log(times(2), doubled(), times(3)).replace("P3 (", "P3 Failed ("))
    assert "dump 3 (after 'p3') is stepped over: its pass failed" in said and "error" not in said


def test_a_check_goes_on_after_a_change_of_type(check):
    narrow = [text.replace("i32", "i16") for text in (times(2), doubled(), times(3))]
    said = check(log(times(2), *narrow), "--input=5")
    assert "is not checked across 'p2' (dump 2): the pass changed its type" in said
    assert "'p4' (dump 4) changed the meaning of @main: result 0 was 10, and is now 15" in said


def test_a_function_runs_among_the_others(check, capfd):
    first = module(calling("g"), times(2, "g", "private "))
    said = check(log(first, doubled("g", "private "), times(3, "g", "private ")), "--check-only=main", "--input=1")
    assert "'p3' (dump 3) changed the meaning of @main" in said and repeated(said, capfd) == ["2 : i32\n", "3 : i32\n"]
    said = check(log(calling("g"), calling("g", "g"), first), "--input=1")
    assert "'p2' (dump 2) changed the meaning of @main" in said and repeated(said, capfd) == ["2 : i32\n", "4 : i32\n"]
    said = check(log(calling("g"), times(2, "g"), calling("g"), times(3, "g")), "--input=1")
    assert "'p4' (dump 4) changed the meaning of @main" in said


def test_a_private_function_may_be_fitted_to_its_callers(check):
    first, fitted = module(calling("g", argument="%one"), times(2, "g", "private ")), times(1, "g", "private ", "addi")
    said = check(log(first, module(calling("g", argument="%one"), fitted)))
    assert "may have fitted it to its callers" in said and "error" not in said
    assert "'p2' (dump 2) changed the meaning of @g" in check(log(first, fitted))


def test_functions_that_a_pass_changed_together_are_judged_together(check):
    first = module(calling("g"), times(2, "g", "private "))
    texts = [first, calling("g", "g"), function("g", ["%y = arith.addi %x, %x : $"], "private ")]
    assert "the pass 'p1' (dump 1) changed the meaning of @main" in check(log(*texts, moment="Before"))
    first = module(calling("g"), times(4, "g", "private "))
    assert "error" not in check(log(first, *texts[1:], moment="Before"))


def test_a_function_that_no_longer_fits_its_module_is_not_accused(check):
    later = calling("g").replace("(%x) : (i32)", "(%x, %x) : (i32, i32)")
    said = check(log(module(calling("g"), times(2, "g"), times(2, "h")), later, doubled("h")))
    assert "does not fit the last module of the log" in said and "error" not in said


def test_functions_of_one_name_are_not_mixed_up(check):
    first = module(module(times(2, "f"), name="@a "), module(times(3, "f"), name="@b "))
    said = check(log(first, times(3, "f"), doubled("f"), first.replace("constant 3", "constant 4")))
    assert "which of 2 such ops" in said and "changed the meaning of @b::@f" in said
    said = check(log(first, module(doubled("f"), name="@a "), module(doubled("f"), name="@b ")))
    assert "the pass 'p3' (dump 3) changed the meaning of @b::@f" in said


def test_an_initializer_shows_in_the_functions(check):
    def setting(name, number):
        return f"util.initializer {{\n  %c = arith.constant {number} : i32\n  util.global.store %c, @{name} : i32\n  util.return\n}}\n"  # fmt: skip  # noqa: E501

    load = function("main", ["%y = util.global.load @b : $"])
    first = module(
        "util.global private @a : i32\nutil.global private @b : i32\n", setting("a", 1), setting("b", 2), load
    )
    said = check(log(first, setting("a", 5), setting("b", 3)))
    assert "'p3' (dump 3) changed the meaning of @main: result 0 was 2, and is now 3" in said


def test_a_function_that_an_initializer_calls_shows_in_the_others(check):
    start = ["%c = arith.constant 5 : i32", "%v = func.call @h(%c) : (i32) -> i32", "util.global.store %v, @g : i32"]
    first = module(
        "util.global private @g : i32\nutil.initializer {\n  " + "\n  ".join([*start, "util.return"]) + "\n}\n",
        times(2, "h"),
        function("main", ["%y = util.global.load @g : $"]),
    )
    assert RIGHT in check(log(first, doubled("h")), "--check-only=main")
    assert "'p2' (dump 2) changed the meaning of @main" in check(log(first, times(3, "h")), "--check-only=main")


def test_a_dump_of_a_kernel_shows_in_what_dispatches_it(check):
    place = "!iree_tensor_ext.dispatch.tensor<readwrite:tensor<i32>>"
    kernel = f"""func.func @k(%out: {place}) {{
  %t = arith.constant dense<2> : tensor<i32>
  iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [], sizes = [], strides = [] : tensor<i32> -> {place}
  return
}}
"""
    executable = module("flow.executable.export public @k\nbuiltin." + module(kernel), name="@e ")
    main = function("main", ["%y = flow.dispatch @e::@k(%x) : ($) -> %x"], type_="tensor<i32>")
    first = module(executable.replace("module @e", "flow.executable private @e"), main)
    said = check(log(first, kernel.replace("<2>", "<3>")))
    assert "'p2' (dump 2) changed the meaning of @main: result 0 was 2, and is now 3" in said


def test_a_function_that_the_log_shows_once_is_not_checked(check):
    assert "error: --check-passes needs two dumps of one function" in check(log(times(2, "f"), times(2, "g")))
    assert "error: --check-passes has shown nothing" in check(log(BROKEN, times(2)))
    assert RIGHT in check(log(times(2), times(2, "g"), doubled()))


def test_choosing_a_dump_from_before_a_pass_checks_that_pass(check):
    text = log(times(2), doubled(), times(3), moment="Before")
    assert RIGHT in check(text, "--dump=p1")
    assert "'p2' (dump 2) changed the meaning of @main" in check(text, "--dump=p2")
    assert "error: --check-passes needs two dumps" in check(text, "--dump=p3")


def test_a_lost_function_is_told(check):
    said = check(log(module(times(2), times(2, "g")), module(doubled())))
    assert "warning: @g is gone in dump 2" in said and "1 of 2 functions" in said


def test_choosing_functions_and_dumps(check):
    text = log(module(times(2), times(2, "other")), module(doubled(), times(3, "other")), times(3))
    assert "changed the meaning of @other" in check(text)
    assert "'p3' (dump 3) changed the meaning of @main" in check(text, "--check-only=@main")
    assert "'p3' (dump 3) changed the meaning of @main" in check(text, "--dump=p3")
    assert RIGHT in check(text, "--dump=2", "--check-only=main")
    assert "error: there is no function @othr with a body; did you mean 'other'?" in check(text, "--check-only=othr")


def test_real_inputs(check):
    lookup = ["%k = arith.constant dense<123456> : $", "%y = arith.maxsi %x, %k : $"]
    text = log(*[function("main", body, type_="tensor<?xi32>") for body in (lookup, ["%y = arith.ori %x, %x : $"])])
    text = text.replace("%k = arith.constant dense<123456> : tensor<?xi32>", "%k = arith.muli %x, %x : tensor<?xi32>")
    np.save("x.npy", np.array([0, 1, 1, 0, 1], np.int32))
    assert RIGHT in check(text, "--input=@x.npy")
    assert "element [2] of result 0 was 9, and is now 3" in check(text, "--input=[0, 1, 3]")
    assert "--input='tensor<7xi32>' --input-seed=0" in check(text, "--input=tensor<7xi32>", "--input-seed=0")
    assert "error: @main has 1 argument, but 2 are given" in check(text, "--input=@x.npy", "--input=1")
    np.save("x.npy", np.zeros(2))
    assert "error: argument 0 of @main must be 'tensor<?xi32>'" in check(text, "--input=@x.npy")


def weighted(*body, data=None):
    text = function("main", ["%w = arith.constant dense_resource<w> : $", *body], type_="tensor<1xf32>")
    blob = f'\n{{-#\n  dialect_resources: {{\n    builtin: {{\n      w: "0x04000000{data}"\n    }}\n  }}\n#-}}\n'
    return module(text) + blob if data else text


def test_weights_come_from_the_last_module(check):
    product, twice = "%y = arith.mulf %x, %w : $", "%y = arith.addf %x, %x : $"
    assert RIGHT in check(log(weighted(product, data="00000040"), weighted(twice), weighted(product)))
    assert "'p2' (dump 2) changed" in check(log(weighted(product, data="00000040"), weighted(product, data="00004040")))
    said = check(log(weighted(product, data="00000040"), weighted(product).replace("<w>", "<new>"), weighted(twice)))
    assert "but so may the weights that are left out" in said and RIGHT in said


def test_an_unchanged_dump_is_not_run(check, runs):
    check(log(weighted("%y = arith.mulf %x, %w : $", data="00000040"), weighted("%y = arith.mulf %w, %x : $")))
    count, text = len(runs), weighted("%y = arith.mulf %w, %x : $", data="00000040")
    same = [text, text, weighted("%y = arith.mulf %w, %x : $").replace("%y", "%z")]
    said = check(log(weighted("%y = arith.mulf %x, %w : $", data="00000040"), *same))
    assert len(runs) == 2 * count and "1 checked, 2 unchanged" in said


def test_a_caller_is_not_run_for_each_callee(check, runs):
    names = [f"g{n}" for n in range(24)]
    first = module(calling(*names), *[times(2, name, "private ") for name in names])
    later = [doubled(name, "private ") for name in names]
    assert "25 of 25" in check(log(first, *later), "--check-runs=1") and runs.count("main") < 20
    rare = ["%k = arith.constant 640 : $", "%is = arith.cmpi eq, %x, %k : $", "%d = arith.addi %x, %x : $"]
    later[7] = function("g7", [*rare, "%y = arith.select %is, %x, %d : $"], "private ")
    first = first.replace("@g0(%x) :", "@g0(%one) :").replace("%one = arith.constant 1", "%one = arith.constant 5")
    assert "the pass 'p9' (dump 9) changed the meaning of @main" in check(log(first, *later), "--check-only=main")


def test_old_dumps_are_let_go(check, monkeypatch):
    alive, summary = [], dumps.LogChecker.summary

    def counting(self):
        gc.collect()
        alive.append(sum([type(op) is Operation for op in gc.get_objects()]))
        return summary(self)

    monkeypatch.setattr(dumps.LogChecker, "summary", counting)
    for rounds in (2, 12):
        check(log(*[module(times(2)), doubled(), unknown(), times(1, op="shli")] * rounds), "--input=1")
    assert alive[1] <= alive[0]


@pytest.mark.parametrize("flags", ["before-all", "after-all", "after-all --mlir-print-ir-module-scope"])
def test_logs_of_mlir_opt(check, flags):
    loop = ["%n = arith.constant 3 : $", "%z = arith.constant 0 : $", "%s = arith.constant 1 : $"]
    loop += ["%y = scf.for %i = %z to %n step %s iter_args(%a = %x) -> $ : $ {", "%b = arith.addi %a, %x : $"]
    text = calling("g") + function("g", [*loop, "scf.yield %b : $", "}"], "private ")
    pipeline = "builtin.module(func.func(canonicalize,convert-scf-to-cf),sccp,convert-to-llvm,cse)"
    command = [tool("mlir-opt-22"), "-p", pipeline, "--mlir-disable-threading", *f"--mlir-print-ir-{flags}".split()]
    shown = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr
    assert check(shown).startswith("--check-passes: 2 of 2 functions")
    assert re.search(r"error: the pass 'convert-scf-to-cf' \(dump \d\) changed", check(shown.replace("slt", "sle")))


@pytest.mark.parametrize("factor", [2, 3])
def test_a_program_that_a_pass_compiles_for_itself_is_stepped_over(check, factor):
    inner = module(times(5, "constant")), unknown("constant"), module(times(7, "constant"))
    for flags in ([], ["--dump=p5"]):
        said = check(log(module(doubled()), *inner, module(times(factor))), *flags)
        assert "warning: dumps 2 to 4 are stepped over" in said
        assert (RIGHT if factor == 2 else "error: the pass 'p5' (dump 5) changed the meaning of @main") in said


def test_a_program_between_two_others_is_checked(check):
    first = log(module(doubled()))
    said = check(first + log(module(doubled("other")), module(times(3, "other"))) + first)
    assert "changed the meaning of @other" in said


def looking_up(op):
    table = "%t = stablehlo.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : tensor<9xi32>"
    return module(function("main", [table, f"%y = {op} : (tensor<9xi32>, $) -> $"], type_="tensor<i32>"))


CLAMPING = looking_up(
    '"stablehlo.gather"(%t, %x) <{slice_sizes = array<i64: 1>, dimension_numbers ='
    " #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 0>}>"
)
UNCHECKED = looking_up('"stablehlo.torch_index_select"(%t, %x) <{dim = 0, batch_dims = 0}>')


def test_a_change_in_a_rare_case_does_not_end_the_check(check):
    said = check(log(CLAMPING, UNCHECKED, UNCHECKED.replace("[1, 2, 3, 4, 5, 6, 7, 8, 9]", "0")))
    assert "warning: the pass 'p2' (dump 2) changed the meaning of @main where an index of a gather is out" in said
    assert "error: the pass 'p3'" in said


def test_a_rare_case_is_no_excuse_for_a_real_input_or_for_another_fault(check):
    assert "error: the pass 'p2'" in check(log(CLAMPING, UNCHECKED), "--input=9")
    assert "error: the pass 'p2'" in check(log(CLAMPING, UNCHECKED.replace("[1, 2, 3, 4, 5, 6, 7, 8, 9]", "0")))
