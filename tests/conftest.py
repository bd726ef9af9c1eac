"""Every test runs with empty XDG folders, but shares downloaded models and compiled kernels."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from kowairo import paths
from kowairo.models import store

os.environ.setdefault("NUMBA_CACHE_DIR", str(paths.cache_dir() / "numba"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders():
    names = ("whisper-small", "whisper-base", "whisper-blocks")
    models = {name: store.pull(name) for name in names}
    # Short, because the path of a Unix socket is limited to about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="kw") as home, pytest.MonkeyPatch.context() as patch:
        for name in ("CONFIG", "DATA", "CACHE", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", f"{home}/{name.lower()}")
        for name in [name for name in os.environ if name.startswith("KOWAIRO_")]:
            patch.delenv(name)
        store.folder("").mkdir(parents=True)
        for name, installed in models.items():
            store.folder(name).symlink_to(installed)
        yield


@pytest.fixture(scope="session")
def test_data():
    """The folder of real speech that TEST_DATA names, with corpora/ and models/ in it."""
    folder = Path(os.environ.get("TEST_DATA", "/nonexistent"))
    if not (folder / "corpora").is_dir():
        pytest.skip("needs real speech: set TEST_DATA")
    return folder.resolve()
