"""The command line follows mlir-opt's conventions."""

import re
import string

import pytest
from command import EXAMPLES, failure, in_process, output, pyopt

from pyopt.cli.jobs.expectations import _from_posix
from pyopt.cli.options import FLAGS
from pyopt.cli.options.spellings import respelled

SCALE = EXAMPLES / "scale.mlir"


@pytest.mark.parametrize(
    "words",
    [
        ["-canonicalize", "-cse", SCALE],
        [SCALE, "--canonicalize=max-iterations=3 top-down", "--cse", "--verify-each=0", "--mlir-disable-threading"],
        [SCALE, "--pass-pipeline", "builtin.module( func.func(canonicalize{top-down=false} , cse) )"],
        ["-p=builtin.module(cse)", "-p=builtin.module(any(canonicalize,cse))", "--o", "-", "--", SCALE],
    ],
)
def test_spellings_of_one_pipeline(words):
    assert output(*words).count("arith.muli") == 1


def test_flags_from_a_file(tmp_path):
    (tmp_path / "flags").write_bytes(b"\xef\xbb\xbf--canonicalize\r\n--cse")
    assert output(SCALE, f"@{tmp_path}/flags").count("arith.muli") == 1


@pytest.mark.parametrize(
    "words, message",
    [
        (["--canonicalise"], "Unknown command line argument '--canonicalise'.  Try: 'pyopt --help'\npyopt: Did you"),
        (["a", "b"], "Too many positional arguments specified!"),
        (["--verify-each=yes"], "'yes' is invalid value for boolean argument! Try 0 or 1"),
        (["-o"], "pyopt: Option '-o' requires an argument"),
        (["--pass=cse"], "Unknown command line argument '--pass=cse'"),
        (["--verify-diagnostics=some"], "'some' is not one of 'all', 'only-expected'"),
        (["no-such.mlir"], "cannot open input file 'no-such.mlir': No such file or directory"),
        (["--canonicalize=top-dwn"], "no such option top-dwn; did you mean 'top-down'?"),
        (["--canonicalize=max-iterations=x"], "'x' value invalid"),
        (["--canonicalize=region-simplify=all"], "is not one of disabled, normal, aggressive"),
        (["-p", "cse"], "expected pass pipeline to be wrapped with the anchor operation type"),
        (["-p", "builtin.module(cse)", "--cse"], "can't be used with individual pass options"),
        (["-p", "builtin.module(cse,,cse)"], ":1:5: error: '' does not refer to a registered pass"),
        (["-p", "builtin.module(cse{)"], "missing closing '}'"),
        (["-p", "builtin.module(cse cse)"], "expected ',' after parsing pipeline"),
        (["-p", "builtin.module(cse))"], "encountered extra closing ')'"),
        (["-p", "func.func(cse)"], "can't run 'func.func' pass manager on 'builtin.module' op"),
        (["-p", "builtin.module(func.func(inline))"], "did you intend to nest?"),
        (["--emit-bytecode-version=1"], "needs --emit-bytecode"),
        (["--emit-bytecode", "--emit-bytecode-version=7"], "7 is not in the range"),
        (["--reduce=true", "--emit-filecheck"], "cannot be used together"),
        (["--cse", "--mlir-print-ir-after=cs"], "did you mean 'cse'?"),
        (["--run-reproducer"], "needs an input with an 'mlir_reproducer' resource"),
    ],
)
def test_refusals(words, message):
    assert message in failure(*words)


@pytest.mark.parametrize(
    "words, expected",
    [
        ("-diff-with=f --o g", [("--diff-with", "f"), ("-o", "g")]),
        (
            "--diff a -diff=0 --run= -h",
            [("--diff", "true"), ("a",), ("--diff", "0"), ("--run", ""), ("--help", "true")],
        ),
        ("-cse --inline=a=1 - -- --x", [("--pass", "-cse"), ("--pass", "--inline=a=1"), ("-",), ("--",), ("--x",)]),
        ("--dump -1 -p @f --output", [("--dump", "-1"), ("--pass-pipeline", "a b"), ("c",), ("--output",)]),
        ("--input @f --output @f --dump @f", [("--input", "@f"), ("--output", "@f"), ("--dump", "@f")]),
        ("@f @none @f", [("a b",), ("c",), ("@none",), ("a b",), ("c",)]),
    ],
)
def test_llvm_s_spellings_become_click_s(words, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f").write_text("'a b' c")
    assert list(respelled(words.split())) == expected


@pytest.mark.parametrize(
    "content, cause",
    [(b"@f @f @f", "does one name itself?"), ("--cse".encode("utf-16"), "not UTF-8"), (b"'", "No closing quotation")],
)
def test_a_file_of_flags_that_cannot_be_read(content, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f").write_bytes(content)
    done = in_process(capfd, "@f")
    assert done.returncode == 1 and "cannot read flags from 'f'" in done.stderr and cause in done.stderr


def test_every_flag_is_listed_with_a_sentence(capfd):
    listing = " ".join(in_process(capfd, "--help-hidden").stdout.split())
    for flag in FLAGS.values():
        assert flag.help.endswith(".") and " ".join(f"{flag.spelling} {flag.metavar} {flag.help}".split()) in listing


def test_a_far_name_gets_no_suggestion():
    assert "Did you mean" not in failure("--frobnicate")


def test_a_pipeline_that_runs_on_nothing_warns():
    done = pyopt(SCALE, "-p", "builtin.module(builtin.module(cse))")
    assert done.returncode == 0 and "warning: 'builtin.module(...)' ran on nothing" in done.stderr


def test_listings():
    lines = output("-h").splitlines()
    assert len(lines) <= 45 and max(map(len, lines)) <= 120
    assert {"--list-dumps", "--symbol-dce", "--iree-hal-prune-executables"} <= set(" ".join(lines).split())
    assert "--mlir-print-ir-before PASS" in (everything := output("--help-hidden"))
    assert {word for line in lines for word in line.split() if word.startswith("--")} <= set(everything.split())
    listed = " ".join(output("--list-passes").split())
    assert "max-clones=1001" in listed and "One of disabled, normal, aggressive." in listed
    assert ",tf_executor," in output("--show-dialects")
    assert output("--version").startswith("pyopt 0.")


def test_empty_input_and_the_implicit_module():
    assert output() == "module {\n}\n\n"
    assert output("--no-implicit-module", SCALE).startswith("func.func @scale")
    assert "single top-level operation, found: 2" in failure("--no-implicit-module", text="module {}\nmodule {}")


def test_unregistered_dialects_can_be_refused():
    text = '"acme.op"() : () -> ()'
    assert text in output("--allow-unregistered-dialect", text=text)
    assert "unregistered dialect" in failure("--allow-unregistered-dialect=false", text=text)


def test_a_dialect_can_be_carried():
    text = "func.func @f(%x: f32) {\n  %0 = arith.addi %x, %x : f32\n  return\n}"
    assert "note: if this is valid in your release, --carry-dialects=arith" in failure(text=text).splitlines()[-1]
    assert "arith.addi" in output("--carry-dialects=scf, arith", text=text)
    assert output("--verify-diagnostics", text=text.replace("f32\n", "f32 // expected-error {{must be}}\n")) == ""


def test_an_error_shows_its_line_and_a_caret():
    said = failure(text='module {\n\t"é.op"(%x) : (i1) -> ()\n}')
    assert said.splitlines() == [
        "<stdin>:2:10: error: use of undeclared SSA value name '%x'",
        '        "é.op"(%x) : (i1) -> ()',
        "               ^",
    ]


def test_an_error_with_a_location_also_gives_the_place_in_the_input():
    said = failure(text='func.func @f() -> i1 {\n  return loc("model.py":7:3)\n}')
    assert said.startswith("model.py:7:3: error: 'func.return' op")
    assert "<stdin>:2:3: note: here in the input" in said and "note: see current operation" in said


def test_a_failed_chunk_keeps_its_separator_and_its_line_numbers():
    done = pyopt("--split-input-file", text="module @a {}\n// -----\n\nbad\n// -----\nmodule @c {}\n")
    assert done.returncode == 1 and done.stderr.startswith("<stdin>:4:1: error:")
    assert done.stdout == "module @a {\n}\n\n// -----\n// -----\nmodule @c {\n}\n\n"


BAD_RETURN = "func.func @f() -> i1 {\n  // %s\n  return\n}"


@pytest.mark.parametrize(
    "comment, complaint",
    [
        ("expected-error @+1 {{has 0 operands}}", None),
        ("expected-error-re @below {{has {{[[:digit:]]+}} operands}}", None),
        ("expected-error @+1 {{h.s 0 operands}}", "was not produced"),
        ("expected-warning @+1 {{has 0 operands}}", "'error' diagnostic emitted when expecting a 'warning'"),
        ("expected-error {{has 0 operands}}", "unexpected error: 'func.return' op"),
        ("expected-error-re @+1 {{{{(}}}}", "invalid regex"),
        ("expected-error-re @+1 {{{{[[:word:]]}}}}", "there is no class [:word:]"),
        ("expected-error-re @+1 {{{{a{99999999999}b}}}}", "invalid regex"),
    ],
)
def test_verify_diagnostics(comment, complaint):
    done = pyopt("--verify-diagnostics", text=BAD_RETURN % comment)
    assert done.returncode == bool(complaint)
    assert complaint in done.stderr if complaint else done.stderr == ""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "members, expected",
    [
        ("[:punct:]", string.punctuation),
        ("[:space:]", string.whitespace),
        ("[:graph:]", string.ascii_letters + string.digits + string.punctuation),
        ("^[:print:]", [*map(chr, range(32)), "\x7f"]),
        ("^[:cntrl:][:graph:]", " "),
        ("[:upper:][:blank:]_", string.ascii_uppercase + " \t_"),
        ("[:lower:]", string.ascii_lowercase),
        ("][&&", "][&"),
    ],
)
def test_the_sets_of_posix(members, expected):
    pattern = re.compile(_from_posix(f"[{members}]"))
    assert {chr(code) for code in range(128) if pattern.fullmatch(chr(code))} == set(expected)


@pytest.mark.parametrize(
    "text",
    [
        'func.func @f() -> i1 {\n  return loc("a\\1B[2J\\0A.py":1:1)\n}',
        'func.func private @"\\1B[2J"()\nfunc.func private @"\\1B[2J"()',
        '"arith.\\1B[2J"() : () -> ()',
    ],
)
def test_control_characters_do_not_reach_the_terminal(text, tmp_path, capfd):
    (tmp_path / "a").write_text(text)
    said = in_process(capfd, tmp_path / "a").stderr
    assert "\x1b" not in said and "\\1B[2J" in said.splitlines()[0] and "error" in said.splitlines()[0]


def test_control_characters_stay_escaped_in_a_count_of_ops(tmp_path, capfd):
    (tmp_path / "a").write_text('"acme.\\1B[2J"() : () -> ()')
    assert "acme.\\1B[2J , 1" in in_process(capfd, tmp_path / "a", "--print-op-stats").stderr


def test_the_completion_script():
    assert "_PYOPT_COMPLETE" in output("--completion=bash")


@pytest.mark.parametrize(
    "line, offers",
    [
        ("a.mlir --symbol-", "plain,--symbol-dce plain,--symbol-privatize"),
        ("--load-pass-plugin=none.py --cse --keep", "plain,--keep-names"),
        ("--mlir-diagnostic-verbosity-level w", "plain,warnings"),
        ("--diff ex", "file,ex"),
        ("--cse ex", "file,ex"),
    ],
)
def test_completion(line, offers, monkeypatch, capfd):
    monkeypatch.setenv("_PYOPT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"pyopt {line}")
    monkeypatch.setenv("COMP_CWORD", str(len(line.split())))
    assert in_process(capfd).stdout.split() == offers.split()
