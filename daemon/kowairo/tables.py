"""Tables as spreadsheets save them and as people type them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kowairo.errors import KowairoError
from kowairo.files import read_text

_DELIMITERS = "\t,;|"
_TITLE_LINES = 50
_NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")


def column_name(typed: str) -> str:
    """A header in lower case and half-width letters, with underscores between its words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", typed).strip().lower())


def number(typed: str, where: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if the cell says "no value"."""
    text = unicodedata.normalize("NFKC", typed).strip().lstrip("'").lower()
    text = text.replace("\u2212", "-").replace("\u2013", "-")
    if text in _NOTHING:
        return None
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise KowairoError(f"{where}: {typed[:40]!r} is not a number; write one like -0.25")
    return value


def read_table(path: Path, encoding: str, key: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that is not blank: where it stands, and its cells by `column_name`.

    The header is the first line with a column called `key`. It also decides the delimiter.
    """
    lines = io.StringIO(read_text(path, encoding)).readlines()
    if not (found := find_header(lines, lambda names: key in names)):
        raise KowairoError(
            f"{path} has no header with a column called {key!r}; add one, "
            "with tabs, commas or semicolons between the columns"
        )
    first, delimiter = found
    try:
        (_, cells), *rows = _records(lines[first:], delimiter, first)
    except ValueError as error:
        raise KowairoError(f"{path}, {error}") from error
    header = [column_name(cell) for cell in cells]
    names = [name or f"column_{place}" for place, name in enumerate(header, 1)]
    if len(set(names)) < len(names):
        raise KowairoError(f"{path} has two columns of the same name; rename one")
    for line, cells in rows:
        where = f"{path}, line {line}"
        if any(cells[len(names) :]):
            raise KowairoError(
                f"{where} has more cells than the header; quote text that holds {delimiter!r}"
            )
        if any(cells) and [column_name(cell) for cell in cells] != header:
            cells += [""] * (len(names) - len(cells))
            yield where, dict(zip(names, cells, strict=False))


def find_header(
    lines: Sequence[str], is_header: Callable[[list[str]], bool]
) -> tuple[int, str] | None:
    """The index and the delimiter of the first line whose `column_name`s make a header."""
    for index, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            if is_header([column_name(cell.strip().strip('"')) for cell in line.split(delimiter)]):
                return index, delimiter
    return None


def split_row(line: str, delimiter: str) -> list[str]:
    """The cells of a row that is one line. Faulty quotation marks raise ValueError."""
    try:
        return _records([line], delimiter, 0)[0][1]
    except ValueError as error:
        raise ValueError(str(error).partition(": ")[2]) from error


def _records(lines: list[str], delimiter: str, before: int) -> list[tuple[int, list[str]]]:
    # Spreadsheets quote cells. Files typed with tabs do not, and their quotes are plain text.
    for quote in ('"', None) if delimiter == "\t" else ('"',):
        reader = csv.reader(
            lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
        )
        try:
            records = [(before + reader.line_num, [c.strip() for c in row]) for row in reader]
        except csv.Error as error:
            problem = f"line {before + reader.line_num}: {error}"
            continue
        for line, cells in records:
            if any(delimiter in cell.partition("\n")[2] for cell in cells):
                problem = f"line {line}: a quoted cell runs over several rows, up to here"
                break
        else:
            return records
    raise ValueError(f"{problem}; check its quotation marks")
