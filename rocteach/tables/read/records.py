"""Text that names its own fields: JSON, JSON Lines and Weka's ARFF."""

import csv
import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

import polars as pl

from rocteach.options import Options
from rocteach.tables.origin import Origin
from rocteach.tables.read.content import decode
from rocteach.tables.read.grid import table_of_grid
from rocteach.tables.read.memory import PLAIN_TYPES, fields, table_from
from rocteach.tables.table import Table

# A record and then a second, each on one line or indented over several.
_TWO_RECORDS = re.compile(r"\s*{[^\n]*}\s*\n\s*{|\s*{\n.*?\n}\s*{", re.S)


def read_json(file: BinaryIO, origin: Origin, _: Options) -> Table:
    """Records, JSON Lines, a dict of columns, or the shapes that pandas writes."""
    text = decode(file, origin)
    origin = replace(origin, where=lambda row: f"record {row + 1}")
    if _TWO_RECORDS.match(text, endpos=10**6):
        if table := _regular_lines(text, origin):
            return table
        # Commas at the ends of lines make one array of JSON Lines, and move no line.
        text = "[" + re.sub(r"}[ \t]*\n(?=\s*{)", "},\n", text) + "]"
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise origin.error(f"line {error.lineno} is not valid JSON: {error.msg}.") from None
    return _from_object(data, origin) if isinstance(data, dict) else _from_array(data, origin)


def _regular_lines(text: str, origin: Origin) -> Table | None:
    """JSON Lines whose records all have the fields and types of the first, read quickly."""
    with suppress(pl.exceptions.PolarsError, ValueError, KeyError):
        first = json.loads(text[: text.index("\n")])
        schema = {name: PLAIN_TYPES[type(value)] for name, value in first.items()}
        origin.check_size(text.count("\n"), len(schema))
        frame = pl.read_ndjson(text.encode(), schema=schema)
        # polars passes over other fields, so count the names in the text.
        holed = (json.dumps(cells.name) + ":" for cells in frame if cells.has_nulls())
        whole = all(text.count(name) == frame.height for name in holed)
        if whole and text.count('":') == frame.height * frame.width:
            return table_from(frame.to_dict().items(), origin)
    return None


def _from_object(data: dict[str, Any], origin: Origin) -> Table:
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    records = {key: rows for key, rows in lists.items() if set(map(type, rows)) == {dict}}
    lengths = [len(rows) for key, rows in lists.items() if key not in records]
    if {"columns", "data"} <= lists.keys():  # pandas' "split"
        return table_of_grid([lists["columns"], *lists["data"]], origin)
    if records and all(len(rows) not in lengths for rows in records.values()):
        # Several lists, such as train and test, are the parts of a split until shown otherwise.
        marks = {key: {"split": key} if len(records) > 1 else {} for key in records}
        return _from_array([marks[key] | row for key in records for row in records[key]], origin)
    if len(lists) == 1:
        return _from_array(next(iter(lists.values())), origin)
    if lists:
        return table_from(lists.items(), origin)
    inner = list(data.values())
    if set(map(type, inner)) != {dict}:  # one record
        return _from_array([data], origin)
    if len(inner) > len(inner[0]):  # pandas' "index"
        return table_from([("id", list(data)), *fields(inner, origin)], origin)
    index = list(dict.fromkeys(key for cells in inner for key in cells))  # pandas' "columns"
    return table_from(((name, list(map(cells.get, index))) for name, cells in data.items()), origin)


def _from_array(data: Any, origin: Origin) -> Table:
    """Records, rows or the cells of one column."""
    kinds = set(map(type, data)) if isinstance(data, list) else {dict, list}
    if kinds <= {dict}:
        return table_from(fields(data, origin), origin)
    if kinds == {list}:
        return table_of_grid(data, origin)
    if kinds.isdisjoint({dict, list}):
        return table_from([("", data)], origin)
    raise origin.error('it is not a table. Give records such as [{"label": 1, "score": 0.9}, …].')


def read_arff(file: BinaryIO, origin: Origin, _: Options) -> Table:
    """scipy's reader refuses any file with a string attribute, such as an identifier."""
    head, body = re.split(r"(?im)^\s*@data\b", decode(file, origin), maxsplit=1)
    declared = re.findall(r"""(?im)^\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", head)
    lines = [line for line in map(str.strip, body.split("\n")) if line and line[0] != "%"]
    rows = list(csv.reader(lines, quotechar="'", escapechar="\\", skipinitialspace=True))
    for number, row in enumerate(rows, start=1):
        if len(row) != len(declared) or row[0].startswith("{"):
            raise origin.error(
                f"instance {number} does not hold one value for each attribute. "
                "Save it as dense ARFF without weights, or as CSV."
            )
    columns = ([None if text == "?" else text for text in col] for col in zip(*rows, strict=True))
    origin = replace(origin, where=lambda row: f"instance {row + 1}")
    return table_from(zip(map("".join, declared), columns, strict=False), origin)
