import contextlib
import ctypes.util
import shutil
import tempfile

import pytest

from support.daemon import need
from support.sound_servers import PulseAudio


@pytest.fixture
def server(request):
    """A sound server that has not been started: PulseAudio, or the class given as a parameter."""
    kind = getattr(request, "param", PulseAudio)
    need(all(map(shutil.which, kind.programs)), kind.__name__)
    need(ctypes.util.find_library("portaudio"), "PortAudio")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        server = kind(folder)
        stack.callback(server.kill)
        yield server
