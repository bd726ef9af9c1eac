import pytest

from kowairo.config import Settings
from kowairo_plugins.whisper.recognizer import Whisper


@pytest.fixture(scope="package")
def whisper():
    """The default recogniser: Whisper small, for Japanese and English."""
    return Whisper(Settings())
