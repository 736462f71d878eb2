"""What helps when a run fails: reproducers, fewer diagnostics, and input that is not verified."""

import subprocess

import pytest
from command import EXAMPLES, failure, in_process, tool

SCALE = str(EXAMPLES / "scale.mlir")
CRASH, LOCAL = "--mlir-pass-pipeline-crash-reproducer=again.mlir", "--mlir-pass-pipeline-local-reproducer"
UNSAFE = "--mlir-very-unsafe-disable-verifier-on-parsing"
FAILING = "canonicalize{max-iterations=1 test-convergence=true}"
PIPELINE = f"--pass-pipeline=builtin.module(inline{{default-pipeline=cse}},func.func(cse,{FAILING}),symbol-dce)"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "twice.mlir").write_text("func.func private @f()\nfunc.func private @f()")
    (tmp_path / "bad.mlir").write_text('%0 = "arith.addi"() : () -> i8\n"t.use"(%0) : (i8) -> ()')
    return lambda *words: in_process(capfd, *words)


@pytest.mark.parametrize(
    "flags, pipeline, products",
    [([], PIPELINE.partition("=")[2], 3), ([LOCAL], f"builtin.module(func.func({FAILING}))", 2)],
    ids=["whole", "local"],
)
def test_a_failure_replays_in_both_tools(flags, pipeline, products, run, tmp_path):
    done = run(SCALE, PIPELINE, CRASH, *flags)
    assert done.returncode == 1 and "did not converge" in done.stderr
    assert "`Canonicalizer` on 'func.func' operation: @scale: reproducer generated at `again.mlir`" in done.stderr
    text = (tmp_path / "again.mlir").read_text()
    assert f'pipeline: "{pipeline}"' in text and text.count("arith.muli") == products
    assert "did not converge" in run("again.mlir", "--run-reproducer").stderr
    command = [tool("mlir-opt-22"), "again.mlir", "--run-reproducer", "--mlir-print-ir-after-failure"]
    assert b"After Canonicalizer Failed" in subprocess.run(command, capture_output=True).stderr


def test_success_writes_no_reproducer(run, tmp_path):
    assert run(SCALE, "--cse", CRASH, LOCAL).returncode == 0 and not (tmp_path / "again.mlir").exists()


def test_a_reproducer_that_cannot_be_written_hides_no_error(run):
    said = run(SCALE, PIPELINE, CRASH.replace("=", "=nowhere/")).stderr
    assert "did not converge" in said and "cannot open output file 'nowhere/again.mlir'" in said


def test_a_plugin_that_crashes_half_way_leaves_the_ir_that_it_found(run, tmp_path):
    (tmp_path / "boom.py").write_text(
        "import pyopt\nclass Boom(pyopt.Pass):\n    name = 'boom'\n"
        "    def run(self, op):\n        op.body.last.erase()\n        raise KeyError(1)"
    )
    said = failure(SCALE, "--load-pass-plugin=boom.py", "-p", "builtin.module(func.func(boom))", CRASH, LOCAL)
    assert "KeyError: 1" in said and "reproducer generated" in said
    assert "return %" in run("again.mlir").stdout


def test_a_reproducer_of_mlir_opt_replays_and_pass_flags_follow_it(run):
    command = [tool("mlir-opt-22"), SCALE, "--inline", "--canonicalize", "--mlir-generate-reproducer=again.mlir"]
    subprocess.run(command, capture_output=True, check=True)
    assert run("again.mlir", "--run-reproducer", "--cse").stdout == run(SCALE, "--canonicalize", "--cse").stdout


def test_notes_and_warnings_can_be_left_out(run):
    assert "note: see existing" in run("twice.mlir").stderr
    said = run("twice.mlir", "--mlir-disable-diagnostic-notes").stderr
    assert "error: redefinition" in said and "note:" not in said
    idle = [SCALE, "-p", "builtin.module(acme.op(cse))"]
    assert "warning" in run(*idle).stderr and run(*idle, "--mlir-diagnostic-verbosity-level=errors").stderr == ""


def test_invalid_input_comes_back_in_generic_form(run):
    assert run("twice.mlir", UNSAFE).stdout.count('"func.func"()') == 2
    assert run(SCALE, UNSAFE).stdout == run(SCALE).stdout
    done = run("bad.mlir", UNSAFE, "--symbol-dce", "--mlir-print-ir-before-all", "--diff")
    assert '"arith.addi"()' in done.stdout and '"arith.addi"()' in done.stderr


@pytest.mark.parametrize("flag, note", [("--canonicalize", "in the pass 'canonicalize'"), ("--run", "needs valid IR")])
def test_what_cannot_work_on_invalid_input_names_its_flaw(flag, note, run):
    done = run("bad.mlir", UNSAFE, flag)
    assert done.returncode == 1 and done.stderr.startswith("bad.mlir:1:6: error:") and note in done.stderr
