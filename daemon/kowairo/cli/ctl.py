"""`kowairo ctl`."""

import json
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.commands.list_files import LARGEST
from kowairo.config import load_settings
from kowairo.files import read_text
from kowairo.text import printable

_QUICK = ("status", "mute", "unmute", "speaking")
_ACTIONS = (*_QUICK, "speaker", "phrases", "intents", "reload")


@click.command("ctl")
@click.argument("action", type=click.Choice(_ACTIONS), metavar="ACTION")
@click.argument("value", required=False)
@click.argument("text", required=False)
@options.endpoint
@options.control
@options.as_json
@options.config
def command(
    action: str,
    value: str | None,
    text: str | None,
    as_json: bool,
    config: str | None,
    **flags: Any,
) -> None:
    """Control a running daemon.

    \b
    status                   its state and counters
    mute [SECONDS]           stop listening, for that long or until unmute
    unmute                   listen again, once the echo has died away
    speaking SECONDS [TEXT]  the robot talks for that long; 0 ends it
    speaker [NAME,...]       use those profiles, or none
    phrases [FILE]           spot those phrases, or none
    intents [FILE]           spot those intents, or none
    reload                   read the configuration again
    """
    from kowairo.client import Controller

    settings = load_settings(config, flags)
    values: dict[str, Any] = {}
    if action == "speaking":
        if not value:
            raise click.UsageError("speaking needs a number of seconds.")
        values = {"seconds": click.FloatRange(0, 86_400)(value), "text": text}
    elif text:
        raise click.UsageError(f"{action} takes no second value.")
    elif value and action == "mute":
        values["seconds"] = click.FloatRange(0, 86_400, min_open=True)(value)
    elif value and action == "speaker":
        values["name"] = value
    elif value and action in ("phrases", "intents"):
        values["lines"] = read_text(Path(value), settings.encoding, LARGEST).split("\n")
    elif value:
        raise click.UsageError(f"{action} takes no value.")
    controller = Controller(settings.endpoint, settings.keys, settings.control)
    status = controller.request(action, 5 if action in _QUICK else 300, **values)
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
