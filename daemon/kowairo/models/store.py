"""Installing, finding and removing models."""

import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kowairo import paths, sandbox
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.files import expanded
from kowairo.interfaces import load_plugin, plugins
from kowairo.models import inventory
from kowairo.models.copies import build_from
from kowairo.models.download import fetch
from kowairo.models.recipe import Recipe

log = logging.getLogger(__name__)
_Loaded = TypeVar("_Loaded")


class NotInstalled(KowairoError):
    """A model is missing, and could be pulled."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"model {self.name} is not installed; run: kowairo models pull {self.name}"


def folder(name: str) -> Path:
    """Where the model called `name` is, or would be, installed."""
    return paths.data_dir() / "models" / name


def installed(name: str) -> bool:
    """Whether the model is there, in the form that this release of its plugin reads."""
    return (folder(name) / load_plugin("models", name).marker).exists()


def locate(name: str) -> Path:
    """The folder of an installed model, or `name` itself if that is the path of a folder.

    This never downloads: it raises NotInstalled, and the command that owns the terminal pulls.
    """
    if name in plugins("models"):
        if not installed(name):
            raise NotInstalled(name)
        path, remedy = folder(name), f"run: kowairo models pull {name}"
    elif os.path.exists(path := expanded(name)):  # noqa: PTH110  # it never raises
        remedy = "copy the model again"
    else:
        remedy = sandbox.obstacle(path) or "name a folder, or see: kowairo models list"
        raise KowairoError(f"no model or folder is called {name!r}; {remedy}")
    if file := inventory.damaged_file(path):
        raise KowairoError(f"{path / file} is damaged or missing; {remedy}")
    return path


def announce_pull(missing: NotInstalled, settings: Settings) -> None:
    """Say that a model is about to be fetched on first use, or raise if that is forbidden."""
    if settings.offline:
        raise missing
    log.info("fetching %s; this happens once", missing.name)


def with_models(
    load: Callable[[], _Loaded], settings: Settings, source: Path | None = None
) -> _Loaded:
    """Call `load`, fetching the models that it finds missing, or taking them from `source`."""
    while True:
        try:
            return load()
        except NotInstalled as missing:
            if source is None:
                announce_pull(missing, settings)
            pull(missing.name, source)


def pull(name: str, source: Path | None = None, thorough: bool = False) -> Path:
    """Install a model from its origin, or from a folder with its files or an installed copy.

    Without `source`, a model that is installed and undamaged is left alone; `thorough` reads all
    of it to know that. The work happens in hidden folders, so an interruption leaves nothing
    that could be mistaken for a model. Downloads are kept until the model is installed.
    """
    from filelock import FileLock

    recipe: Recipe = load_plugin("models", name)
    target, work, downloads = folder(name), _hidden(name, "work"), _hidden(name, "downloads")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_hidden(name, "lock")):
            if source is None and installed(name):
                if not (file := inventory.damaged_file(target, thorough)):
                    return target
                log.warning("%s is damaged or missing; installing %s again", target / file, name)
            shutil.rmtree(work, ignore_errors=True)
            try:
                _build(name, recipe, source, work / "new")
                if target.exists():
                    target.rename(work / "old")
                (work / "new").rename(target)
                shutil.rmtree(downloads, ignore_errors=True)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise KowairoError(f"cannot install {name} in {target.parent}: {error}") from error
    return target


def remove(name: str) -> None:
    """Delete an installed model, and any unfinished download of it."""
    load_plugin("models", name)
    found = [place for place in (folder(name), _hidden(name, "downloads")) if place.is_dir()]
    if not found:
        raise NotInstalled(name)
    for place in found:
        shutil.rmtree(place)


def _hidden(name: str, purpose: str) -> Path:
    return folder(f".{name}.{purpose}")


def _build(name: str, recipe: Recipe, source: Path | None, new: Path) -> None:
    new.mkdir(parents=True)
    if source is None:
        downloads = _hidden(name, "downloads")
        downloads.mkdir(exist_ok=True)
        for download in recipe.downloads:
            fetch(name, download, downloads / download.name)
        recipe.build(downloads, new)
    else:
        build_from(source, name, recipe, new)
    inventory.write(new, name)
