"""Where files live: systemd's folders under a unit, the XDG folders otherwise."""

import os
import tempfile
from pathlib import Path

import platformdirs

_NAME = "kowairo"


def _folder(systemd_variable: str, otherwise: Path) -> Path:
    return Path(os.environ.get(systemd_variable, "").split(":")[0] or otherwise)


def config_dir() -> Path:
    """Settings."""
    return _folder("CONFIGURATION_DIRECTORY", platformdirs.user_config_path(_NAME))


def data_dir() -> Path:
    """What cannot be rebuilt offline: models, profiles and keys."""
    return _folder("STATE_DIRECTORY", platformdirs.user_data_path(_NAME))


def cache_dir() -> Path:
    """What can be rebuilt: compiled kernels and training features."""
    return _folder("CACHE_DIRECTORY", platformdirs.user_cache_path(_NAME))


def runtime_dir() -> Path:
    """Where the daemon makes a private folder for its control socket."""
    session = Path(os.environ.get("XDG_RUNTIME_DIR") or "/")
    usable = session != Path("/") and os.access(session, os.W_OK)
    return _folder("RUNTIME_DIRECTORY", session if usable else Path(tempfile.gettempdir()))
