"""Installing, finding and removing models."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kowairo import paths
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import load_plugin, plugins
from kowairo.models.download import check, fetch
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
        return folder(name)
    if (path := Path(name).expanduser()).exists():
        return path
    raise KowairoError(
        f"no model or folder is called {name!r}; name a folder, or see: kowairo models list"
    )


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


def pull(name: str, source: Path | None = None) -> Path:
    """Install a model from its origin, or from a folder with its files or an installed copy.

    The work happens in a hidden folder that is renamed at the end, so an interruption leaves
    nothing that could be mistaken for a model.
    """
    from filelock import FileLock

    recipe: Recipe = load_plugin("models", name)
    target = folder(name)
    work = target.with_name(f".{name}.work")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{name}.lock")):
            if installed(name) and source is None:
                return target
            shutil.rmtree(work, ignore_errors=True)
            try:
                _build(name, recipe, source, work)
                if target.exists():
                    target.rename(work / "old")
                (work / "new").rename(target)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise KowairoError(f"cannot install {name} in {target.parent}: {error}") from error
    return target


def remove(name: str) -> None:
    """Delete an installed model."""
    load_plugin("models", name)
    if not folder(name).is_dir():
        raise NotInstalled(name)
    shutil.rmtree(folder(name))


def _build(name: str, recipe: Recipe, source: Path | None, work: Path) -> None:
    new = work / "new"
    new.mkdir(parents=True)
    if source is None:
        for download in recipe.downloads:
            fetch(name, download, work / download.name)
        recipe.build(work, new)
        return
    for place in (source / name, source):
        if all((place / download.name).is_file() for download in recipe.downloads):
            for download in recipe.downloads:
                check(place / download.name, download)
            recipe.build(place, new)
            return
        if (place / recipe.marker).exists():
            shutil.copytree(place, new, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for copied in (new, *new.rglob("*/")):
                copied.chmod(0o755)  # the source may be read-only media
            return
    wanted = ", ".join(download.name for download in recipe.downloads)
    raise KowairoError(f"{source} does not hold {name}; it needs {wanted}, or an installed copy")
