"""Formats whose columns have types of their own: Parquet, SPSS, Stata and SAS."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

import polars as pl

from rocteach.labels import canonical
from rocteach.options import Options
from rocteach.resources import SIGNATURE
from rocteach.tables.files import parquet_parts
from rocteach.tables.origin import Origin
from rocteach.tables.read.memory import read_memory
from rocteach.tables.table import Table


def read_parquet(file: BinaryIO, origin: Origin, _: Options) -> Table:
    file = getattr(file, "raw", file)  # polars moves about the file unseen by Python's buffer
    file.seek(0)
    saved = pl.read_parquet_metadata(file).get(SIGNATURE)
    table = read_memory(_frame(file, origin), origin)
    return replace(table, saved=json.loads(saved)) if saved else table


def read_parquet_folder(folder: Path, origin: Origin) -> Table:
    """Only folders inside the dataset, such as site=north, name its columns."""
    parts = []
    for path in parquet_parts(folder):
        pairs = [unquote(name).partition("=") for name in path.relative_to(folder).parent.parts]
        named = (
            pl.lit(value.replace("__HIVE_DEFAULT_PARTITION__", "")).alias(key)
            for key, equals, value in pairs
            if equals
        )
        with path.open("rb") as file:
            parts.append(_frame(file, origin).with_columns(named))
    if not parts:
        raise origin.error("the folder holds no Parquet files.")
    return read_memory(pl.concat(parts, how="diagonal_relaxed"), origin)


def _frame(file: BinaryIO, origin: Origin) -> pl.DataFrame:
    file.seek(0)
    scan = pl.scan_parquet(file, hive_partitioning=False)
    origin.check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    return scan.collect()


def read_spss(file: BinaryIO, origin: Origin, _: Options) -> Table:
    return _labelled("read_sav", file, origin)


def read_stata(file: BinaryIO, origin: Origin, _: Options) -> Table:
    return _labelled("read_dta", file, origin)


def read_sas_transport(file: BinaryIO, origin: Origin, _: Options) -> Table:
    return _labelled("read_xport", file, origin)


def read_sas(file: BinaryIO, origin: Origin, _: Options) -> Table:
    """SAS keeps value labels in a second file, beside a table that is on disk."""
    stems = [Path(file.name).stem, "formats"] if hasattr(file, "name") else []
    beside = (Path(file.name).with_name(f"{stem}.sas7bcat") for stem in stems)
    catalog = next((str(path) for path in beside if path.is_file()), "")
    return _labelled("read_sas7bdat", file, origin, catalog)


def _labelled(reader: str, file: BinaryIO, origin: Origin, catalog: str = "") -> Table:
    """Codes stay numbers, since a labelled grade may be a score. Missing codes come back empty."""
    import pyreadstat

    cells, about = getattr(pyreadstat, reader)(file, output_format="dict")
    sets: Any = pyreadstat.read_sas7bcat(catalog, output_format="dict")[1] if catalog else about
    table = read_memory(cells, origin)
    columns = []
    for column in table.columns:
        labels = sets.value_labels.get(about.variable_to_label.get(column.name), {})
        spelled = {k if isinstance(k, str) else canonical(k): v for k, v in labels.items()}
        columns.append(replace(column, value_labels=spelled))
    return replace(table, columns=tuple(columns))
