"""`kowairo replay`."""

import contextlib
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings


@click.command("replay")
@click.argument("file", type=Path)
@click.option("--speed", type=click.FloatRange(0.01), default=1.0, help="2 is twice as fast.")
@click.option("--loop", is_flag=True, help="Begin again at the end.")
@options.endpoint
@options.config
def command(file: Path, speed: float, loop: bool, config: str | None, **flags: Any) -> None:
    """Publish what `tail --json` recorded, at its own pace."""
    import asyncio

    from kowairo.service.transport.replay import replay

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(replay(file, load_settings(config, flags), speed, loop))
