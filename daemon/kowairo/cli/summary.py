"""`kowairo summary`."""

import os
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.errors import KowairoError, needs_extra


@click.command("summary")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--each-voice", is_flag=True, help="List every unnamed voice, however many.")
@options.as_json
@options.once("--csv", "table", type=Path, metavar="FILE", help="Also write the table.")
@options.once("--plot", type=Path, metavar="FILE", help="Also draw it (PNG, SVG or PDF).")
@options.config
def command(
    files: tuple[Path, ...],
    each_voice: bool,
    as_json: bool,
    table: Path | None,
    plot: Path | None,
    config: str | None,
    **flags: Any,
) -> None:
    """Show mood by person and day, from what `tail --json` saved."""
    from kowairo.display.lines import echo, print_json
    from kowairo.display.saving import check_outputs
    from kowairo.display.summary import DailyMoods, as_text, write_summary
    from kowairo.streams import Joiner, read_events

    settings = load_settings(config, flags)
    check_outputs({"--csv": table, "--plot": plot}, files)
    if plot:
        with needs_extra("plot"):
            from kowairo.display.summary_plot import draw_summary
    summary, joiner = DailyMoods(each_voice), Joiner()
    for file in {os.path.realpath(file): file for file in files}.values():
        for event in read_events(file, settings.encoding, containing='.final"'):
            if row := joiner.add(event):
                summary.add(row)
    lines = list(summary.lines())
    if not lines:
        raise KowairoError(
            "the events hold no utterance with an emotion; save them with kowairo tail --json, "
            "without --topic or with --topic utterance.final"
        )
    if table:
        write_summary(table, lines)
    if plot:
        draw_summary(plot, lines)
    if as_json:
        for line in lines:
            print_json(line)
    else:
        echo("\n".join(as_text(lines)))
