"""`--reduce` and `--bisect`."""

import shlex
import signal

from command import ENVIRONMENT, EXAMPLES, PYOPT, failure, output, pyopt

from pyopt import parse

MODEL, SCALE = EXAMPLES / "model.mlir", EXAMPLES / "scale.mlir"


def test_reduction_leaves_only_what_the_command_needs():
    names = [op.name for op in parse(output(MODEL, "--reduce=grep -q tf.MatMul {}")).walk()]
    assert names == ["builtin.module", "func.func", "tf.MatMul", "func.return"]


def test_reduction_of_carried_ops_regions_and_attributes():
    text = """acme.kernel @k(%n: index) {
      %a = acme.load %n : f32
      acme.loop %i = 0 to %n {
        %b = acme.scale %a, %i : f32
        "acme.crash"(%b) {needed, spare = 1} : (f32) -> ()
      }
    }
    func.func private @unrelated()"""
    assert output("--reduce=grep -q needed {}", text=text) == 'module {\n  "acme.crash"() {needed} : () -> ()\n}\n'


def test_every_candidate_is_valid_even_in_a_folder_with_an_odd_name(tmp_path):
    folder, log = tmp_path / "it's $(here)", tmp_path / "log"
    folder.mkdir()
    command = f"--reduce=(cat {{}}; echo // -----) >> {log}; grep -q addi {{}}"
    assert "muli" not in output(SCALE, command, env=ENVIRONMENT | {"TMPDIR": str(folder)})
    assert len([parse(text) for text in log.read_text().split("// -----")]) > 3
    assert list(folder.iterdir()) == []


def test_an_input_that_is_not_interesting():
    assert "not interesting: the command must exit with 0 on it, but exited with 3" in failure(SCALE, "--reduce=exit 3")
    assert "ran for over 0.1 s" in failure(SCALE, "--reduce=sleep 60", "--command-timeout=0.1")
    assert "may need --keep-names" in failure(SCALE, "--reduce=grep -q eight {}")


def test_an_interrupt_writes_the_best_so_far(tmp_path, interruptible):
    once_smaller = f"if [ -e {tmp_path}/smaller ]; then kill -INT $PPID; sleep 60; fi"
    command = f"{once_smaller}; grep -q tf.MatMul {{}} && {{ grep -q @main {{}} || touch {tmp_path}/smaller; }}"
    done = pyopt(MODEL, f"--reduce={command}", "-o", tmp_path / "best.mlir")
    assert done.returncode == 128 + signal.SIGINT and "writing the smallest so far" in done.stderr
    best = (tmp_path / "best.mlir").read_text()
    assert "tf.MatMul" in best and "@main" not in best


def test_bisection():
    flags = [SCALE, "-p", "builtin.module(symbol-dce,func.func(cse,canonicalize))"]
    assert output(*flags, "--bisect=grep -q 'constant 4' {}").startswith("canonicalize (pass 3 of 3) is the first")
    assert "succeeds after every pass" in failure(*flags, f"--bisect={shlex.join(PYOPT)} {{}}")
    assert "fails before any pass" in failure(*flags, "--bisect=false")
    assert "needs passes" in failure(SCALE, "--bisect=true")


def test_nan_is_in_no_range():
    for flag in ("--command-timeout", "--check-tolerance", "--run-max-seconds"):
        assert "nan is not a number" in pyopt(SCALE, f"{flag}=nan").stderr
