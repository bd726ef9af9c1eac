"""Where speaker profiles are kept, and opening and saving them."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import msgspec
from safetensors import SafetensorError

from kowairo import paths
from kowairo.errors import KowairoError
from kowairo.files import atomic_write
from kowairo.speakers.profile_format import Profile, decode, encode

FINISHED, DRAFT = ".profile", ".draft"
EVERYONE = "all"
"""The name that stands for every profile."""

_LARGEST = 96 << 20


def folder() -> Path:
    return paths.data_dir() / "profiles"


def location(name: str, suffix: str = FINISHED) -> Path:
    """The file of the speaker called `name` in any letter case, whether or not it exists."""
    if not re.fullmatch(r"\w[\w. -]{0,59}", name := unicodedata.normalize("NFKC", name).strip()):
        raise KowairoError(
            f"{name[:70]!r} cannot name a speaker; use up to 60 letters, digits, spaces and .-_"
        )
    stored = sorted(file.stem for end in (FINISHED, DRAFT) for file in folder().glob(f"*{end}"))
    if name not in stored:
        name = next((stem for stem in stored if stem.casefold() == name.casefold()), name)
    return folder() / f"{name}{suffix}"


def load_named(names: Sequence[str]) -> dict[Path, Profile]:
    """The profiles of these speakers, by their files. The name "all" stands for every one."""
    files: list[Path] = []
    for name in names:
        everyone = name.lower() == EVERYONE
        files += sorted(folder().glob(f"[!.]*{FINISHED}")) if everyone else [location(name)]
    return {file: load(file) for file in dict.fromkeys(files)}


def save(path: Path, profile: Profile) -> None:
    """Write a profile whole or not at all, so that only its owner can read it."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with atomic_write(path, 0o600) as file:
            file.write(encode(profile))
    except OSError as error:
        raise KowairoError(f"cannot write {path}: {error.strerror}; check the folder") from error


def load(path: Path) -> Profile:
    """Read a profile of any format so far."""
    try:
        if path.stat().st_size > _LARGEST:
            raise damaged(path)
        path.open("rb").close()  # The safetensors library would call a forbidden file missing.
        return decode(path)
    except FileNotFoundError as error:
        raise KowairoError(
            f"there is no profile called {path.stem!r}; see kowairo profiles, or run kowairo enroll"
        ) from error
    except OSError as error:
        raise KowairoError(f"cannot read {path}: {error.strerror}; check its owner") from error
    except (SafetensorError, msgspec.MsgspecError, LookupError, TypeError, ValueError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> KowairoError:
    """The error for a file that cannot be trusted."""
    return KowairoError(
        f"{path} is damaged or not a profile; delete it with kowairo profiles and enroll again"
    )
