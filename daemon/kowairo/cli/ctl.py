"""`kowairo ctl`."""

import json
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.files import read_text
from kowairo.text import printable

_ACTIONS = ("status", "mute", "unmute", "speaker", "phrases", "reload")


@click.command("ctl")
@click.argument("action", type=click.Choice(_ACTIONS), metavar="ACTION")
@click.argument("value", required=False)
@options.endpoint
@options.control
@options.as_json
@options.config
def command(
    action: str, value: str | None, as_json: bool, config: str | None, **flags: Any
) -> None:
    """Control a running daemon.

    \b
    status          its state and counters
    mute [SECONDS]  stop listening, for that long or until unmute
    unmute          listen again, once the echo has died away
    speaker [NAME]  use that profile, or none
    phrases [FILE]  spot those commands, or none
    reload          read the configuration again
    """
    from kowairo.client import Controller

    settings = load_settings(config, flags)
    values: dict[str, Any] = {}
    if value and action == "mute":
        values["seconds"] = click.FloatRange(0, 86_400, min_open=True)(value)
    elif value and action == "speaker":
        values["name"] = value
    elif value and action == "phrases":
        values["lines"] = read_text(Path(value), settings.encoding, 1 << 20).split("\n")
    elif value:
        raise click.UsageError(f"{action} takes no value.")
    controller = Controller(settings.endpoint, settings.keys, settings.control)
    status = controller.request(action, 5 if action in _ACTIONS[:3] else 300, **values)
    if as_json:
        click.echo(json.dumps(status))
    elif action != "status":
        click.echo(printable(status["state"]))
    else:
        counters = status.pop("counters")
        for name, item in {**status, **counters}.items():
            if item is not None:
                click.echo(
                    printable(f"{name:20} {round(item, 1) if type(item) is float else item}")
                )
