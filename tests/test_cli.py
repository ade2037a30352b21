import json
import os
import re
import subprocess
import sys
import time
from dataclasses import fields

import pytest

import rocteach
from rocteach.cli import run
from rocteach.options import Options, flag
from rocteach.publish.progress import progress

HANLEY = str(rocteach.dataset("hanley_mcneil_ratings"))


def test_summary_prints_the_answer_and_the_equations(capsys):
    assert run(["summary", HANLEY]) == 0
    out, err = capsys.readouterr()
    assert "0.893" in out
    counts = "rating ≥ 4 Hits (a) 44 Misses (b) 7 False alarms (c) 13 Correct rejections (d) 45"
    assert counts in " ".join(word for word in out.split() if word.strip("-"))
    assert "C.7 Precision" in out
    assert err == ""


def test_summary_json_is_the_python_result(capsys):
    assert run(["summary", "--min-specificity", "0.9", HANLEY, "--json"]) == 0
    expected = rocteach.evaluate(HANLEY, min_specificity=0.9).to_dict()
    assert json.loads(capsys.readouterr().out) == expected
    assert expected["models"][0]["auc"]["value"] == 2642 / 2958


@pytest.mark.parametrize(("least", "status"), [("0.8", 0), ("0.85", 3)])
def test_require_auc_looks_at_the_interval_not_the_value(capsys, least, status):
    assert run(["summary", HANLEY, "--require-auc", least]) == status
    assert ("required" in capsys.readouterr().err) == bool(status)


def test_an_unmet_requirement_still_writes_the_report(tmp_path):
    assert run(["report", HANLEY, "-o", str(tmp_path), "--require-auc", "0.85"]) == 3
    page = (tmp_path / "hanley_mcneil_ratings.report.html").read_text(encoding="utf-8")
    assert "Requirement not met" in page


@pytest.mark.parametrize("threshold", ["-1e-3", "-inf", "-2"])
def test_a_negative_threshold_is_a_number_not_an_option(capsys, threshold):
    assert run(["summary", HANLEY, "--json", "--threshold", threshold]) == 0
    assert json.loads(capsys.readouterr().out)["models"][0]["operating_point"]["fp"] == 58


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["reprot"], 'Did you mean "report"?'),
        (["summary", HANLEY, "--lable", "x"], 'Did you mean "--label"?'),
        (["summary", HANLEY, "--score", "ratin"], 'Did you mean "rating"?'),
        (["summary", HANLEY, "--confidence", "95"], "write 95% as 0.95"),
        (["summary", HANLEY, "--threshold", "3", "--cost-ratio", "2"], "Give only one"),
        (["summary", HANLEY, HANLEY], "one argument too many"),
        (["summary"], "required: DATA"),
        (["report", "absent.csv"], "absent.csv: there is no such file"),
        (["report", HANLEY, "--jobs", "0"], "1 or more"),
        (["report", HANLEY, "--template", "absent"], "absent is not a folder"),
        (["report", HANLEY, "-o", HANLEY], "as a folder"),
        (["report", HANLEY, "-"], "a command of its own"),
        (["report", HANLEY, "--truth", "/dev/stdin"], "--truth must be a file"),
        (["report", "x" * 300], "Check the path"),
        (["report", HANLEY, "--template", "x" * 300], "Check the path"),
        (["course", "-o", "x" * 300], "(File name too long). Choose another with -o"),
        (["lesson", "~absent.ipynb"], "Check the path"),
        (["lesson", "-p", "seed=1"], "needs a lesson's name"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(capsys, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    assert run(words) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert (out, err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])


@pytest.mark.parametrize("name", ["report", "summary"])
def test_help_lists_every_option_and_has_examples(capsys, name):
    with pytest.raises(SystemExit):
        run([name, "--help"])
    text = capsys.readouterr().out
    assert [option.name for option in fields(Options) if flag(option.name) not in text] == []
    assert "examples:" in text


def test_help_opens_with_the_five_options_that_a_first_report_may_need(capsys):
    with pytest.raises(SystemExit):
        run(["report", "--help"])
    listed = re.findall(r"^  (--?[a-z-]+)", capsys.readouterr().out, re.M)
    assert listed[:6] == ["-h", "--label", "--score", "--positive", "-o", "--pdf"]


def test_version(command):
    assert command("--version").stdout == f"rocteach {rocteach.__version__}\n"


def test_standard_input_reaches_a_report(command, scores_file, tmp_path):
    done = command("report", "-", input=scores_file.read_text(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    saved = json.loads((tmp_path / "reports" / "data.report.json").read_text())
    assert saved["models"][0]["auc"]["value"] == 0.75


posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX pipes and file names")


def in_shell(line, folder):
    """Run a line of sh, in which `rocteach` is this one and writes through Python's buffers."""
    script = (
        f'unset PYTHONUNBUFFERED; rocteach() {{ "{sys.executable}" -P -m rocteach "$@"; }}; {line}'
    )
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)


@posix
@pytest.mark.parametrize(
    ("words", "status"),
    [("summary --require-auc .99", 3), ("report --require-auc .99", 3), ("summary --by absent", 2)],
)
def test_the_exit_status_survives_a_closed_pipe(scores_file, words, status):
    done = in_shell(f"(rocteach {words} scores.csv 2>&1; echo $? >&2) | true", scores_file.parent)
    assert done.stderr == f"{status}\n"


@pytest.mark.skipif(not os.path.lexists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "cause", "status"),
    [
        ("summary scores.csv > /dev/full", "No space left on device", 1),
        ("--version > /dev/full", "No space left on device", 1),
        ("report scores.csv >&-", "It is closed", 1),
        ("summary scores.csv --require-auc .99 >&-", "It is closed", 3),
    ],
)
def test_output_that_cannot_be_written_is_reported(scores_file, line, cause, status):
    done = in_shell(f"rocteach {line}", scores_file.parent)
    assert done.stderr.endswith(f"Cannot write to standard output: {cause}.\n")
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)


@posix
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("cp scores.csv '~x.csv'; rocteach report '~x.csv' -o .", "~x"),
        ("f=$(printf 'caf\\351.csv'); cp scores.csv $f; rocteach report $f --pdf -o .", "caf "),
        ("cat scores.csv | rocteach report /dev/stdin -o .", "data"),
        ("rocteach report /dev/stdin -o . < scores.csv", "data"),
        ("mkfifo pipe.csv; cat scores.csv > pipe.csv & rocteach report pipe.csv -o .", "data"),
    ],
)
def test_awkward_file_names_and_pipes_reach_a_report(scores_file, tmp_path, line, name):
    done = in_shell(line, tmp_path)
    assert done.returncode == 0, done.stderr
    saved = json.loads((tmp_path / f"{name}.report.json").read_bytes())
    assert saved["models"][0]["auc"]["value"] == 0.75


def test_the_core_loads_numpy_only():
    code = (
        "import sys, rocteach; rocteach.roc([0, 1, 0, 1], [1, 2, 3, 4]).interval();"
        "print([m for m in ('matplotlib', 'polars', 'scipy', 'jinja2') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_console_that_lacks_a_symbol_gets_it_spelled_out(tmp_path):
    (tmp_path / "a.csv").write_text("label,点\n0,1\n1,3\n0,2\n1,4\n", "utf-8")
    command = [sys.executable, "-m", "rocteach", "summary", tmp_path / "a.csv"]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, env=settings, capture_output=True, check=True).stdout
    assert b">= 3" in printed
    assert set(re.findall(rb"\\u\w{4}", printed)) == {rb"\u70b9"}


def test_slow_work_shows_a_clock_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = ""
    with progress(1, "summary"):
        for _ in range(600):
            time.sleep(0.05)
            if "Working on the summary" in (shown := shown + capsys.readouterr().err):
                break
    assert "Working on the summary" in shown


def test_every_document_that_is_written_is_named(capsys, scores_file, tmp_path):
    assert run(["report", str(scores_file), "-o", str(tmp_path), "--paper"]) == 0
    endings = ["report.html", "paper.docx", "paper.tex", "paper.csv"]
    assert capsys.readouterr().out.splitlines() == [str(tmp_path / f"scores.{e}") for e in endings]
