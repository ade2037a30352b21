"""What joins the lessons into a site: the contents with the reader's progress, and the glossary."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote as url

from rocteach.teaching.glossary import anchor, linked
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.page_files import Links, page_of
from rocteach.views.blocks import Block

INDEX, GLOSSARY = "index.html", "glossary.html"
_TO_INDEX, _TO_GLOSSARY = ("Contents", INDEX), ("Glossary", GLOSSARY)
_WELCOME = """
A smoke alarm, a blood test and a spam filter all face one dilemma: catch more of what matters,
and you raise more false alarms. ROC analysis is the way to see that trade, measure it and choose
well.

You need a little Python and no statistics beyond a mean and a standard deviation. Each lesson
answers one question in about half an hour. Make each prediction before you read on, and try each
exercise before you unfold its solution.
"""
_LIVE = "You can change and run the code in the pages, with nothing to install."
_OFFLINE = "These pages work offline. To run and change the code, use the command `rocteach study`."


@dataclass(frozen=True)
class Lessons(Block):
    """The list of lessons. The page's script adds what the reader has done in each."""

    entries: list[dict[str, Any]]


def site_files(
    lessons: Sequence[LessonFile], folder: Path, built: Mapping[Path, bytes]
) -> dict[Path, bytes]:
    """The contents and the glossary, and the lessons' `built` pages with links to their terms."""
    pages = {lesson.name: built[folder / f"{lesson.name}.html"].decode() for lesson in lessons}
    homes = {term: lesson for lesson in lessons for term in lesson.module.terms}
    for term, lesson in homes.items():
        pages[lesson.name] = linked(pages[lesson.name], term, GLOSSARY)
    entries = [_entry(lesson, pages[lesson.name]) for lesson in lessons]
    welcome = _WELCOME + (_LIVE if any(entry["cells"] for entry in entries) else _OFFLINE)
    terms = "\n\n".join(_defined(term, homes[term]) for term in sorted(homes, key=str.casefold))
    title = f"ROC analysis in {len(lessons)} lessons"
    contents: list[str | Block] = [f"# {title}\n\n{welcome}", Lessons(entries)]
    index, glossary = folder / INDEX, folder / GLOSSARY
    return {
        **{folder / f"{name}.html": page.encode() for name, page in pages.items()},
        index: page_of(contents, index, title, (_TO_GLOSSARY,)),
        glossary: page_of([f"# Glossary\n\n{terms}"], glossary, "Glossary", (_TO_INDEX,)),
    }


def links_of(lessons: Sequence[LessonFile], index: int) -> Links:
    """The navigation bar of one lesson."""
    earlier = [(f"Previous: {lesson.title}", _address(lesson)) for lesson in lessons[:index]]
    later = [(f"Next: {lesson.title}", _address(lesson)) for lesson in lessons[index + 1 :]]
    return (*earlier[-1:], _TO_INDEX, _TO_GLOSSARY, *later[:1])


def _address(lesson: LessonFile) -> str:
    return url(f"{lesson.name}.html")


def _entry(lesson: LessonFile, page: str) -> dict[str, Any]:
    """A lesson's line of the contents. Its page says which exercises and cells it has."""

    def declared(attribute: str) -> list[Any]:
        return [json.loads(text) for text in re.findall(f" data-{attribute}='([^']*)'", page)]

    return {
        "number": lesson.number,
        "page": lesson.name,
        "address": _address(lesson),
        "title": re.sub(r"^\d+\. ", "", lesson.title),
        "question": lesson.question,
        "exercises": declared("exercise"),
        "cells": [cell["id"] for cell in declared("cell")],
    }


def _defined(term: str, lesson: LessonFile) -> str:
    name = f'<b class="term" id="{anchor(term)}">{html.escape(term)}.</b>'
    link = f"[lesson {lesson.number}]({_address(lesson)}#{anchor(term)})"
    return f"{name} {lesson.module.terms[term]} See {link}."
