"""`kowairo monitor`."""

import contextlib
import sys
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.errors import KowairoError


@click.command("monitor")
@options.endpoint
@options.config
def command(config: str | None, **flags: Any) -> None:
    """Watch the daemon live in the terminal. Ctrl-C leaves."""
    from kowairo.display.monitor import monitor

    settings = load_settings(config, flags)
    if not sys.stdout.isatty():
        raise KowairoError("monitor needs a terminal; use ssh -t, or kowairo tail")
    with contextlib.suppress(KeyboardInterrupt):
        monitor(settings.endpoint, settings.keys)
