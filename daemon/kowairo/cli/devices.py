"""`kowairo devices`."""

import json

import click

from kowairo.cli import options
from kowairo.text import printable


@click.command("devices")
@options.as_json
def command(as_json: bool) -> None:
    """List the microphones. * marks the default."""
    from kowairo.interfaces import load_plugin

    devices = load_plugin("sources", "mic").devices()
    if not devices:
        click.echo("no microphone found; plug one in, or try `kowairo demo`", err=True)
    for device in devices:
        mark = "*" if device["default"] else " "
        line = "{} {index:2}  {name}  ({channels} channels, {rate} Hz)".format(mark, **device)
        click.echo(json.dumps(device) if as_json else printable(line))
