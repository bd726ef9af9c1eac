"""`kowairo run`."""

from typing import Any

import click

from kowairo.cli import options
from kowairo.config import live_defaults, load_settings


@click.command("run")
@options.once("--input", metavar="mic|FILE|-", help="A file plays in real time; - is raw PCM.")
@options.device
@click.option("--wait-for-device", flag_value=True, default=None, help="Start without it.")
@options.once("--pcm-rate", type=int, help="Of the 16-bit PCM on a pipe [16000].")
@options.once("--pcm-channels", type=int, help="Of the 16-bit PCM on a pipe [1].")
@options.once("--source", metavar="NAME", help="This microphone's name in events [mic].")
@options.endpoint
@options.control
@click.option("--barge-in", flag_value=True, default=None, help="Listen while the robot talks.")
@options.once("--record", metavar="FOLDER", help="Keep each utterance's audio and text.")
@options.silence
@options.pipeline
def command(config: str | None, **flags: Any) -> None:
    """Listen, and publish events."""
    import asyncio

    from kowairo.service.daemon import serve

    asyncio.run(serve(lambda: load_settings(config, flags, defaults=live_defaults())))
