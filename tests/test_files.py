"""Files are written whole, and are no more public than the user's other files."""

import os

import pytest

from kowairo.files import atomic_write


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o022, 0o644)])
def test_a_new_file_follows_the_umask(tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        with atomic_write(tmp_path / "transcripts.csv") as file:
            file.write(b"text")
    finally:
        os.umask(before)
    assert (tmp_path / "transcripts.csv").stat().st_mode & 0o777 == mode
