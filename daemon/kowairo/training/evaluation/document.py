"""A report's parts, and writing them out."""

import base64
import io
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from rich.cells import cell_len

from kowairo.files import atomic_write
from kowairo.text import printable

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
h2 { font-size: 1.1em; margin-top: 2em } img { max-width: 100% }
"""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""

    def cells(self) -> list[list[str]]:
        return [[_shown(value) for value in row] for row in (self.header, *self.rows)]


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    return "-" if value is None else printable(str(value))


def counts_table(counts: Mapping[str, Any]) -> Table:
    """What was used and what was skipped."""
    rows = [(f"used, from {counts['speakers']} speaker(s)", counts["used"])]
    notes = {"without_reference": "with no reference", "not_heard": "that the daemon would drop"}
    rows += [(f"  of these, {note}", counts[key]) for key, note in notes.items() if counts.get(key)]
    rows += [(f"skipped: {reason}", count) for reason, count in counts["skipped"].items()]
    return Table("Utterances", ("", "count"), rows)


def as_text(tables: Sequence[Table]) -> str:
    """For a terminal, in columns that line up in Japanese too."""
    lines = []
    for table in tables:
        cells = table.cells()
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        lines.append(table.title)
        for row in cells:
            gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
            rest = [gap + text for gap, text in zip(gaps[1:], row[1:], strict=True)]
            lines.append("  " + "  ".join([row[0] + gaps[0], *rest]))
        lines += [table.note, ""] if table.note else [""]
    return "\n".join(lines).rstrip()


def write_report(
    path: Path,
    title: str,
    results: Mapping[str, Any],
    tables: Sequence[Table],
    figures: Mapping[str, Figure],
) -> None:
    """Write one HTML file that needs no other, and `results` beside it as JSON."""
    setup = [
        (key, json.dumps(value, ensure_ascii=False)) for key, value in results["setup"].items()
    ]
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>',
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1>",
        *map(_html, tables[:2]),
        *(_image(caption, figure) for caption, figure in figures.items()),
        *map(_html, [*tables[2:], Table("Set-up", ("", ""), setup)]),
    ]
    with atomic_write(path) as file:
        file.write("\n".join(parts).encode())
    with atomic_write(path.with_suffix(".json")) as file:
        file.write(json.dumps(results, indent=1).encode())


def _html(table: Table) -> str:
    rows = [
        "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row)
        for index, row in enumerate(table.cells())
        for tag in ["td" if index else "th"]
    ]
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<h2>{escape(table.title)}</h2><table>{body}</table><p>{escape(table.note)}</p>"


def _image(caption: str, figure: Figure) -> str:
    buffer = io.BytesIO()
    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser has fonts for any language.
        figure.savefig(buffer, format="svg", dpi=150, metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    return f'<h2>{escape(caption)}</h2><img alt="{escape(caption)}" src="{source}">'
