"""`kowairo tail`."""

import contextlib
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings
from kowairo.errors import KowairoError
from kowairo.events import TYPES


@click.command("tail")
@options.endpoint
@options.once("--topic", metavar="PREFIX", help="Only types that begin so.")
@options.as_json
@options.config
def command(config: str | None, topic: str | None, as_json: bool, **flags: Any) -> None:
    """Print the event stream."""
    from kowairo.display.tail import tail

    settings = load_settings(config, flags)
    topic = topic or ""
    if not any(name.startswith(topic) for name in TYPES):
        raise KowairoError(f"no event type begins with {topic!r}; choose from {', '.join(TYPES)}")
    with contextlib.suppress(KeyboardInterrupt):
        tail(settings.endpoint, settings.keys, topic, as_json)
