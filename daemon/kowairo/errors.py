"""The one exception that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class KowairoError(Exception):
    """A fault that the user can mend. The message is one line: the cause, then the remedy."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into advice on which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KowairoError(
            f"{error.name} is not installed; it comes with the '{extra}' extra: "
            f"run pip install '.[{extra}]' in Kowairo's source folder"
        ) from error


class PluginError(KowairoError):
    """A plugin returned something that its protocol forbids. The message never quotes speech."""
