"""`kowairo doctor`."""

import json
import sys
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import live_defaults, load_settings
from kowairo.text import printable

_COLORS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@click.option(
    "--seconds", type=click.FloatRange(0.5, 60), default=4, help="How long to listen [4]."
)
@options.once("--input", metavar="mic|FILE", help="Judge the levels of a recording.")
@options.device
@options.endpoint
@options.as_json
@options.pipeline
def command(seconds: float, as_json: bool, config: str | None, **flags: Any) -> None:
    """Check the microphone, models, port and speed, and say what to mend."""
    from kowairo.service.doctor import examine

    settings, failed = load_settings(config, flags, defaults=live_defaults()), False
    if settings.input == "mic":
        click.echo(
            f"Listening for {seconds:g} s: say something as you would to the robot.", err=True
        )
    for finding in examine(settings, seconds):
        failed |= finding.verdict == "fail"
        verdict = click.style(f"{finding.verdict:5}", fg=_COLORS[finding.verdict])
        line = f"{verdict}{finding.check:12} {printable(finding.detail)}"
        click.echo(json.dumps(vars(finding)) if as_json else line)
    sys.exit(failed)
