"""Writing results without harming an input, an earlier result or a device."""

import errno
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kowairo.errors import KowairoError
from kowairo.files import atomic_write

PICTURES = (".png", ".svg", ".pdf")
_SUFFIXES = {
    "--csv": (".csv",),
    "--plot": PICTURES,
    "--srt": (".srt",),
    "--vtt": (".vtt",),
    "--textgrid": (".TextGrid",),
}


def check_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work is done, a path that cannot or should not be written.

    `outputs` maps each option, such as "--csv", to its path if it was given.
    """
    taken = {os.path.realpath(path) for path in inputs}
    for option, path in outputs.items():
        if path is None:
            continue
        suffixes, real = _SUFFIXES[option], os.path.realpath(path)
        try:
            _check_writable(path)
        except OSError as error:
            raise write_error(path, error) from error
        if path.suffix.lower() not in map(str.lower, suffixes):
            advice = f"name a file that ends in {' or '.join(suffixes)}"
            if path.is_file():  # The option has probably swallowed the first recording's name.
                raise KowairoError(f"{option} would overwrite {path}; {advice}")
            if option == "--plot":
                raise KowairoError(f"cannot draw {path}; {advice}")
        if real in taken:
            raise KowairoError(f"{option} would overwrite {path}, which is in use; name another")
        taken.add(real)


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if path.is_file() or not path.exists():
        folder = next(folder for folder in path.resolve().parents if folder.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, f"{folder} is not a folder that you can write to")


def beside(path: Path) -> Path:
    """A path for incomplete results: `path` if it is free, or else a free name next to it."""
    names = (f"{path.stem}.partial{n if n > 1 else ''}{path.suffix}" for n in itertools.count(1))
    paths = itertools.chain([path], map(path.with_name, names))
    return next(free for free in paths if not free.is_file())


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only once it is whole. A pipe or device is written to."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
        else:
            with atomic_write(path.resolve()) as file:
                yield file
    except OSError as error:
        raise write_error(path, error) from error


def write_error(target: Path | str, error: OSError) -> KowairoError:
    """The message for a write that failed."""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    remedy = "free some space or write to another disk" if full else "check the path"
    return KowairoError(f"cannot write {target}: {error.strerror}; {remedy}")
