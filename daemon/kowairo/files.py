"""Reading the text files that users type, and writing files that are whole or absent."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kowairo import sandbox
from kowairo.errors import KowairoError

TEXT_LIMIT = 256 << 20


def expanded(name: str | Path) -> Path:
    """A typed path, with `~` as a home folder. A `~name` that is no user's stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111  # Path.expanduser would raise.


def read_text(path: Path, encoding: str = "utf-8", limit: int = TEXT_LIMIT) -> str:
    """The text of a file of at most `limit` bytes, with plain newlines and no byte-order mark."""
    try:
        if path.stat().st_size > limit:
            raise KowairoError(f"{path} is larger than {limit >> 10} KiB; is it the right file?")
        return path.read_text(encoding).removeprefix("\ufeff")
    except OSError as error:
        remedy = sandbox.obstacle(path) or "check the path"
        raise KowairoError(f"cannot read {path}: {error.strerror}; {remedy}") from error
    except LookupError as error:
        raise KowairoError(f"unknown --encoding {encoding!r}; try utf-8 or cp932") from error
    except UnicodeError as error:
        raise KowairoError(
            f"{path} is not {encoding} text; save it as UTF-8 or name its encoding with "
            "--encoding (Japanese Excel writes cp932, Notepad's 'Unicode' is utf-16)"
        ) from error


@contextmanager
def atomic_write(path: Path, mode: int | None = None) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only when the block ends without an error.

    Without a `mode`, it gets the permissions that a plain `open` would leave.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        draft.chmod(mode or _usual_mode(path))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _usual_mode(path: Path) -> int:
    if path.exists():
        return stat.S_IMODE(path.stat().st_mode)
    umask = os.umask(0o077)
    os.umask(umask)
    return 0o666 & ~umask
