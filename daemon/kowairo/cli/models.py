"""`kowairo models`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.config import load_settings

_source = click.option(
    "--from",
    "source",
    type=click.Path(exists=True, file_okay=False, readable=False, path_type=Path),
    help="A folder with the model's downloads, unpacked or not, or with an installed copy.",
)


@click.group("models", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, install and remove pretrained models."""
    if not context.invoked_subcommand:
        context.invoke(show)


@command.command("list")
def show() -> None:
    """Show which models there are, and which are installed."""
    from kowairo.interfaces import load_plugin, plugins
    from kowairo.models import inventory, store

    for name in sorted(plugins("models")):
        state = "installed" if store.installed(name) else "-"
        state = "damaged" if inventory.damaged_file(store.folder(name)) else state
        click.echo(f"{name:14} {state:10} {load_plugin('models', name).description}")
    click.echo(f"\nThey are kept in {store.folder('')}")


@command.command()
@click.argument("names", nargs=-1, required=True)
@_source
def pull(names: tuple[str, ...], source: Path | None) -> None:
    """Install models, or check installed ones and repair them."""
    from kowairo.models import store

    for name in names:
        click.echo(f"{name} is in {store.pull(name, source, thorough=True)}")


@command.command()
@_source
@options.pipeline
def prepare(source: Path | None, config: str | None, **flags: Any) -> None:
    """Install what these settings need, and compile the kernels."""
    from kowairo.models.store import with_models
    from kowairo.pipeline.runner import Pipeline
    from kowairo.pipeline.stages import WORKERS
    from kowairo.service.workers.lifecycle import warm_up

    settings = load_settings(config, flags)
    pipeline = Pipeline(settings, fetch=False)
    for worker in WORKERS:
        warm_up(worker, with_models(partial(pipeline.engines, worker), settings, source))
    click.echo("ready: the daemon will start without a network")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete an installed model."""
    from kowairo.models import store

    store.remove(name)
