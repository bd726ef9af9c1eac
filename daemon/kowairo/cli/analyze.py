"""`kowairo analyze`."""

import logging
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.errors import KowairoError

log = logging.getLogger(__name__)

_EXPORTS = {
    "csv": "Also write a row an utterance.",
    "plot": "Also draw a timeline (PNG, SVG or PDF).",
    "srt": "Also write SubRip subtitles.",
    "vtt": "Also write WebVTT subtitles.",
    "textgrid": "Also write tiers for Praat and ELAN.",
}
_TIMES = [f"%Y-%m-%d{gap}%H:%M{seconds}" for gap in " T" for seconds in ("", ":%S")]


@click.command("analyze")
@click.argument("files", nargs=-1, required=True)
@click.option("--whole", is_flag=True, help="Take each file as one utterance.")
@options.as_json
@options.together(
    *(options.once(f"--{name}", type=Path, metavar="FILE", help=h) for name, h in _EXPORTS.items())
)
@click.option(
    "--started",
    type=click.DateTime(_TIMES),
    multiple=True,
    metavar="TIME",
    help="When the recording began, as '2027-01-04 09:30'; once for each file.",
)
@options.channel
@options.silence
@options.pipeline
def command(
    files: tuple[str, ...],
    whole: bool,
    as_json: bool,
    started: tuple[datetime, ...],
    config: str | None,
    **flags: Any,
) -> None:
    """Give the daemon's events for audio files, as fast as possible."""
    import asyncio

    from kowairo.display.exports import Exports
    from kowairo.display.lines import Printer
    from kowairo.display.saving import check_outputs
    from kowairo.service.batch import analyze
    from kowairo.streams import Joiner

    paths = {f"--{name}": path for name in _EXPORTS if (path := flags.pop(name))}
    settings = load_settings(config, flags)
    if started and len(started) != len(files):
        raise KowairoError(f"give --started once for each of the {len(files)} files, in order")
    began = {file: when.timestamp() for file, when in zip(files, started, strict=False)}
    lists = settings.phrases, settings.intents, settings.words, settings.keywords
    check_outputs(paths, filter(None, (*files, *lists, config)))
    exports, show, joiner = Exports(paths, files, began), Printer(as_json), Joiner()
    failures = []

    def emit(event: dict[str, Any]) -> None:
        if event.get("file") in began:
            seconds = event["heard_at" if event["type"] == "keyword" else "start"]
            event["stamp"] = began[event["file"]] + seconds
        show(event)
        if row := joiner.add(event):
            exports.add(row)
            if row["dropped"] == "fault":
                fail(KowairoError(f"{row['file']}: an engine failed at {row['start']:.1f} s"))

    def fail(error: KowairoError) -> None:
        failures.append(error)
        log.error("%s", error)

    complete = False
    try:
        asyncio.run(analyze(files, settings, whole, emit, fail))
        complete = not failures
    finally:
        exports.write(complete, fail)  # Hours of results survive an interruption, too.
    sys.exit(bool(failures))
