"""`kowairo devices`."""

import json
from typing import Any

import click

from kowairo.cli import options
from kowairo.text import printable


@click.command("devices")
@options.as_json
def command(as_json: bool) -> None:
    """List the microphones. * marks the default."""
    from kowairo.interfaces import load_plugin

    microphone = load_plugin("sources", "mic")
    devices = microphone.devices()
    for device in devices:
        click.echo(json.dumps(device) if as_json else printable(_line(device)))
    # A card that the user's own sound server holds is listed as that server's source.
    served = any(device["index"] is None and not device["monitor"] for device in devices)
    obstacles = [] if served else microphone.obstacles()
    for obstacle in obstacles:
        click.echo(printable(obstacle), err=True)
    if not devices and not obstacles:
        click.echo("no microphone found; plug one in, or try `kowairo demo`", err=True)


def _line(device: dict[str, Any]) -> str:
    mark = "*" if device["default"] else " "
    index = "" if device["index"] is None else device["index"]
    detail = f"{device['description']}; " if device["description"] else ""
    detail += f"{device['channels']} channels, {device['rate']} Hz"
    return f"{mark} {index:>2}  {device['name']}  ({detail})"
