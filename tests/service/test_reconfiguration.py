import asyncio
import errno
from types import SimpleNamespace

import pytest

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.service.reconfiguration import Reconfiguration


@pytest.mark.parametrize("failing", ["the settings", "the workers"])
def test_an_error_of_the_system_refuses_a_reload_instead_of_ending_the_daemon(failing):
    def fail(*_):
        raise OSError(errno.ENOMEM, "Cannot allocate memory")

    engine = SimpleNamespace(live=SimpleNamespace(settings=Settings()), replace_workers=fail)
    load = fail if failing == "the settings" else Settings
    with pytest.raises(KowairoError, match="Cannot allocate memory"):
        asyncio.run(Reconfiguration(load, engine, None).reload())
