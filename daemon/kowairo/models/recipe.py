"""How a plugin describes a model that `kowairo models pull` can install."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Download:
    """One file at a model's origin."""

    url: str
    checksum: str
    """Such as "sha256:<hex>"."""
    spans: tuple[tuple[int, int], ...] = ()
    """Ascending half-open ranges of bytes, if only they are needed. The checksum is of them."""

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Recipe:
    """A model's origin, and how its files become an installed model."""

    description: str
    downloads: tuple[Download, ...]
    build: Callable[[Path, Path], None]
    """Given a folder with the downloads, fill an empty folder with the installed model."""
    marker: str
    """A file that every installed copy has, by which `--from` knows one."""
    check_copy: Callable[[Path], None] | None = None
    """Raises KowairoError if a folder of unknown origin has the marker, but another model."""
