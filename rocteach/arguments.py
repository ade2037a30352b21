"""The command line's grammar and help."""

import argparse
import re
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from rocteach import __version__
from rocteach.errors import InputError
from rocteach.options import Options, flag
from rocteach.value_rules import COUNT, checked
from rocteach.wording import printable, quote, suggest

# The headings in the help of report and summary, in order. Each option names its topic.
_TOPICS = {
    "start": "to start (columns are found unaided where that is evident)",
    "threshold": "choose a threshold (Youden's, unless one of the first five is given)",
    "models": "check a model before and after release",
    "gates": "gate a release (the exit status is 3 unless all are passed)",
    "study": "report a diagnostic study",
    "columns": "read a file that is laid out otherwise",
    "sampling": "say which rows count, and how they were sampled (none overrules a guess)",
    "output": "change the output",
}

_EXAMPLES = {
    "rocteach": """
  rocteach report                              reports on the bundled examples
  rocteach report scores.csv --pdf             one on your own labels and scores
  rocteach report new.csv --baseline old.csv   gate a release
  rocteach report markers.xlsx --paper         write up a study for a journal
  rocteach course --students roster.csv        set the course for a class
  rocteach study                               work through it yourself

exit status: 0 done, 1 a notebook or the program failed, 2 bad input or usage,
3 a gate, --require-auc or --baseline, was not passed""",
    "report": """
  rocteach report scores.csv --pdf
  rocteach report scores.csv --by site --min-specificity 0.95
  rocteach report new.csv --baseline old.csv --margin 0.01
  rocteach report markers.xlsx --label died --score crp --lower albumin --paper
  rocteach report scores.csv --time date --every month --tune-on validation.csv
  rocteach report scores.csv --each-model --about model-card.md
  rocteach report --notebook reports/scores.report.ipynb
  rocteach report runs/ -o reports/today""",
    "summary": """
  rocteach summary scores.csv
  rocteach summary submission.csv --truth answers.csv --json
  rocteach summary scores.csv --min-sensitivity 0.95 --min-specificity 0.9
  rocteach summary scores.csv --require-auc 0.8
  rocteach summary new.csv --baseline old.csv --margin 0.01""",
    "plan": """
  rocteach plan --auc 0.73 --power 0.95 --ratio 1.7
  rocteach plan --auc 0.85 --against 0.75 --correlation 0.4
  rocteach plan --auc 0.8 --width 0.1""",
    "lesson": """
  rocteach lesson
  rocteach lesson 01-confusion-matrix -p tp=40 -p fp=10 --pdf
  rocteach lesson my-lesson.ipynb""",
    "course": """
  rocteach course
  rocteach course --live
  rocteach course --pdf --students roster.csv
  rocteach course --lessons my-lessons --figures""",
    "mark": """
  rocteach mark handed-in.zip --key course/teacher""",
    "study": """
  rocteach study my-notes""",
}


class _Once(argparse.Action):
    """Stores a value. argparse's own action would silently keep the last of two."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if self.dest in parser.seen and self.option_strings:
            parser.error(f"{option} is given twice, and takes one value")
        parser.seen.add(self.dest)
        setattr(namespace, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(
            prog,
            epilog=f"examples:{_EXAMPLES[prog.split()[-1]]}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            **settings,
        )
        self.seen: set[str] = set()
        self.register("action", None, _Once)
        # argparse takes "-1e-3" and "-inf" for options unless told that they are numbers.
        self._negative_number_matcher = re.compile(r"^-(\.?\d|inf$)")

    def error(self, message: str) -> NoReturn:
        stop = "" if message.endswith((".", "?")) else "."
        raise InputError(f"{self.prog}: {message}{stop} See {self.prog} --help.")


def _output(group: Any, default: str, pdf: bool = True) -> None:
    where = f"the folder to write to (default: {default})"
    group.add_argument("-o", "--out", metavar="DIR", type=Path, default=Path(default), help=where)
    if pdf:
        group.add_argument("--pdf", action="store_true", help="write PDF as well as HTML")


def _jobs(group: Any) -> None:
    about = "how many notebooks to run at once (default: one for each core)"
    group.add_argument("--jobs", metavar="N", help=about)


def _evaluation(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """Add the options of an evaluation, and return each topic's group for a command's own."""
    groups = {topic: parser.add_argument_group(title) for topic, title in _TOPICS.items()}
    for option in fields(Options):
        about, repeats = option.metadata, option.default == ()
        add = groups[about["topic"]].add_argument
        if option.default is False:  # None leaves a rerun notebook's own choice in force
            add(flag(option.name), action="store_true", default=None, help=about["help"])
            continue
        note = " (repeats)" if repeats else ""
        if isinstance(option.default, int | float):
            note = f" (default: {option.default})"
        add(
            flag(option.name),
            metavar=about["metavar"],
            action="append" if repeats else _Once,
            help=about["help"] + note,
        )
    return groups


def _report(parser: argparse.ArgumentParser) -> None:
    about = "files or folders, or - for standard input (default: the bundled examples)"
    parser.add_argument("data", nargs="*", metavar="DATA", help=about)
    groups = _evaluation(parser)
    _output(groups["start"], "reports")
    parser.set_defaults(out=None)  # a report's own notebook is rendered where it is
    add = groups["models"].add_argument
    add("--each-model", action="store_true", help="write a report for each model, and an index")
    add("--about", metavar="FILE", help="Markdown to add, such as intended use and owner")
    add = groups["study"].add_argument
    add("--paper", action="store_true", help="write a Word file for a journal, and its table")
    add(
        "--figures", action="store_true", help="save figures as SVG, PDF and PNG, and points as CSV"
    )
    add = groups["output"].add_argument
    add("--title", metavar="TEXT", help="the report's title")
    add("--template", metavar="DIR", help="a folder of templates that replace or add to ours")
    add("--notebook", metavar="FILE", help="run this notebook, with its own data and options")
    _jobs(groups["output"])


def _summary(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, or - for standard input")
    add = _evaluation(parser)["start"].add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the results as JSON")
    add(
        "--markdown", action="store_true", help="print the verdict, scorecard and findings to paste"
    )


def _plan(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--auc", metavar="X", required=True, help="the area that you expect")
    add("--power", metavar="P", help="the chance that the test succeeds (default: 0.8)")
    add("--ratio", metavar="R", help="negatives for each positive (default: 1)")
    add("--against", metavar="Y", help="another model's area on the same cases (default: chance)")
    add("--correlation", metavar="C", help="between the two areas (default: 0.5)")
    add("--width", metavar="W", help="plan for an interval this wide from end to end, not a test")
    add("--confidence", metavar="X", help="the level of the test or interval (default: 0.95)")
    add("--json", action="store_true", help="print the answer as JSON")


def _lesson(parser: argparse.ArgumentParser) -> None:
    about = "a lesson, or your own notebook (default: list the lessons)"
    parser.add_argument("name", nargs="?", metavar="NAME", help=about)
    repeated: Any = {"dest": "assignments", "action": "append", "default": []}
    parser.add_argument("-p", metavar="KEY=VALUE", help="set a parameter (repeats)", **repeated)
    _output(parser, "lessons")
    _figures(parser)


def _course(parser: argparse.ArgumentParser) -> None:
    about = "let the site run its code in the browser (adds 19 MB, and needs npm)"
    parser.add_argument("--live", action="store_true", help=about)
    about = "a roster: each student gets their own numbers"
    parser.add_argument("--students", metavar="FILE", type=Path, help=about)
    about = "draw the students' numbers afresh, from a new secret"
    parser.add_argument("--new-numbers", action="store_true", help=about)
    _own_lessons(parser)
    _output(parser, "course")
    _figures(parser)
    _jobs(parser)


def _figures(group: Any) -> None:
    group.add_argument("--figures", action="store_true", help="save figures as SVG, PDF and PNG")


def _own_lessons(parser: argparse.ArgumentParser) -> None:
    about = "a folder of your own lessons, to go with ours"
    parser.add_argument("--lessons", dest="own_lessons", metavar="DIR", type=Path, help=about)


def _mark(parser: argparse.ArgumentParser) -> None:
    about = "a folder or zip of the students' notebooks, which are never run"
    parser.add_argument("handed_in", metavar="HANDED_IN", type=Path, help=about)
    about = "the folder teacher, from rocteach course --students"
    parser.add_argument("--key", metavar="TEACHER_DIR", type=Path, required=True, help=about)
    about = "mark only this lesson (repeats; default: each that anyone has answered)"
    repeated: Any = {"dest": "lessons", "action": "append", "default": []}
    parser.add_argument("--lesson", metavar="NAME", help=about, **repeated)
    _output(parser, "marks", pdf=False)


def _study(parser: argparse.ArgumentParser) -> None:
    about = "where your copies are kept (default: study)"
    parser.add_argument(
        "folder", nargs="?", metavar="DIR", type=Path, default=Path("study"), help=about
    )
    _own_lessons(parser)
    about = "let JupyterLab start as the root user, as in a container"
    parser.add_argument("--allow-root", action="store_true", help=about)


_COMMANDS = {
    "report": (_report, "[DATA...] [options]", "Write a report for each dataset."),
    "summary": (_summary, "DATA [options]", "Print the same results in the terminal."),
    "plan": (_plan, "--auc X [options]", "Say how many cases a study needs."),
    "lesson": (_lesson, "[NAME] [options]", "Run and render one lesson."),
    "course": (_course, "[options]", "Build the course: a site, notebooks and the teacher's key."),
    "mark": (_mark, "HANDED_IN --key TEACHER_DIR [options]", "Mark handed-in notebooks."),
    "study": (_study, "[DIR] [options]", "Open the student notebooks in JupyterLab."),
}


def parse(words: list[str]) -> tuple[str, dict[str, Any]]:
    """The command, and its arguments under the names that Python uses."""
    top = _Parser("rocteach", description="ROC analysis, explained: reports and a course.")
    top.add_argument("--version", action="version", version=f"rocteach {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for name, (_, usage, purpose) in _COMMANDS.items():
        line = f"rocteach {name} {usage}"
        commands.add_parser(name, help=purpose, description=purpose, usage=line)
    name = words[0] if words else "--help"
    if name not in _COMMANDS and not name.startswith("-"):
        top.error(f"there is no command {quote(name)}.{suggest(name, _COMMANDS)}")
    top.parse_args([name])  # answers --help and --version, and refuses any other option
    parser = commands.choices[name]
    _COMMANDS[name][0](parser)
    # Options may come between file names, which subparsers do not allow.
    arguments, unknown = parser.parse_known_intermixed_args(words[1:])
    if unknown and unknown[0].startswith("-"):
        wrong = unknown[0].partition("=")[0]
        known = re.findall(r"--[a-z-]+", parser.format_help())
        parser.error(f"there is no option {printable(wrong)}.{suggest(wrong, known)}")
    if unknown:
        parser.error(f"{quote(unknown[0])} is one argument too many")
    if getattr(arguments, "jobs", None) is not None:
        vars(arguments).update(checked({"jobs": arguments.jobs}, {"jobs": COUNT}, "option", flag))
    return name, vars(arguments)
