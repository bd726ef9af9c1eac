"""`kowairo analyze`."""

import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.errors import KowairoError, needs_extra

log = logging.getLogger(__name__)


@click.command("analyze")
@click.argument("files", nargs=-1, required=True)
@click.option("--whole", is_flag=True, help="Take each file as one utterance.")
@options.as_json
@click.option("--csv", "table", type=Path, metavar="FILE", help="Also write a row an utterance.")
@click.option("--plot", type=Path, metavar="FILE", help="Also draw a timeline (PNG, SVG or PDF).")
@options.channel
@options.silence
@options.pipeline
def command(
    files: tuple[str, ...],
    whole: bool,
    as_json: bool,
    table: Path | None,
    plot: Path | None,
    config: str | None,
    **flags: Any,
) -> None:
    """Give the daemon's events for audio files, as fast as possible."""
    import asyncio

    from kowairo.display.lines import print_event
    from kowairo.display.table import Rows, csv_table
    from kowairo.service.batch import analyze

    settings = load_settings(config, flags)
    rows, failures = Rows(), []
    sinks: list[Callable[[dict[str, Any]], None]] = []

    def emit(event: dict[str, Any]) -> None:
        print_event(event, as_json)
        if row := rows.add(event):
            for sink in sinks:
                sink(row)
            if row["dropped"] == "fault":
                fail(KowairoError(f"{row['file']}: an engine failed at {row['start']:.1f} s"))

    def fail(error: KowairoError) -> None:
        failures.append(error)
        log.error("%s", error)

    with ExitStack() as stack:
        if plot:
            with needs_extra("plot"):
                from kowairo.display.timeline import timeline
            sinks.append(stack.enter_context(timeline(plot, files)))
        if table:
            sinks.append(stack.enter_context(csv_table(table)))
        asyncio.run(analyze(files, settings, whole, emit, fail))
    sys.exit(bool(failures))
