"""Changing the settings of a running daemon. A change that fails leaves the old ones in force."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kowairo.commands.list_files import ListFile
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.pipeline.stage import Setup
from kowairo.service.input.listener import Listener
from kowairo.service.scheduling.engine import Engine
from kowairo.service.transport import systemd

log = logging.getLogger(__name__)

_FIXED = (
    *("input", "pcm_rate", "pcm_channels", "detector", "voiceprinter", "tracking"),
    *("source", "endpoint", "control", "keys", "record", "record_limit_mb"),
)


class Reconfiguration:
    """Makes one change at a time. What a client has set outlasts a reload, as flags do."""

    def __init__(self, load: Callable[[], Settings], engine: Engine, listener: Listener) -> None:
        self._load, self._engine, self._listener = load, engine, listener
        self._overrides: dict[str, Any] = {}
        self._sent_lists: dict[str, ListFile | None] = {}
        self._turn = asyncio.Lock()

    async def reload(self) -> None:
        """Read the configuration, and every file that it names, again."""
        async with self._turn:
            systemd.notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
            try:
                old, new = self._engine.live.settings, self._load().replace(**self._overrides)
                for name in _FIXED:
                    if getattr(old, name) != getattr(new, name):
                        raise KowairoError(f"{name} cannot change while running; restart instead")
                lists = replace(Setup.read(new).lists, **self._sent_lists)
                await self._engine.replace_workers(Setup(new, lists))
                self._listener.settings_changed(old)
                log.info("reloaded")
            except (KowairoError, OSError) as error:
                log.error("keeping the old settings: %s", error)
                raise KowairoError(str(error)) from error
            finally:
                systemd.notify("READY=1")

    async def use_speaker(self, name: str | None) -> None:
        """Load the profiles that `name` lists, or none."""
        await self._override({"speaker": name}, {})

    async def use_list(self, kind: str, lines: list[str]) -> None:
        """Put `lines` in the place of the file that the setting `kind` names."""
        sent = ListFile(f"the list of {kind}", "\n".join(lines)) if lines else None
        await self._override({kind: None}, {kind: sent})

    async def _override(self, values: dict[str, Any], lists: dict[str, ListFile | None]) -> None:
        async with self._turn:
            old = self._engine.live.setup
            new = Setup(old.settings.replace(**values), replace(old.lists, **lists))
            await self._engine.configure(new)
            self._overrides |= values
            self._sent_lists |= lists
