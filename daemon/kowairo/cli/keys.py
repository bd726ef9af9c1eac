"""`kowairo keys`."""

from pathlib import Path

import click


@click.command("keys")
@click.argument("folder", type=Path)
def command(folder: Path) -> None:
    """Make CURVE keys, for events that cross a network."""
    from kowairo.client import keys

    keys.create(folder)
    click.echo(
        f"Start the daemon with --keys {folder}\n"
        "Copy server.key and client.key_secret to each subscriber, and name that folder with --keys"
    )
