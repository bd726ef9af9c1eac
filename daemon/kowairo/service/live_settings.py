"""Changing the settings of a running daemon. A change that fails leaves the old ones in force."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.service.input.listener import Listener
from kowairo.service.scheduling.engine import Engine
from kowairo.service.transport import systemd

log = logging.getLogger(__name__)

_FIXED = (
    *("input", "pcm_rate", "pcm_channels", "detector"),
    *("source", "endpoint", "control", "keys", "record", "record_limit_mb"),
)


class LiveSettings:
    """One at a time. What a client has set outlasts a reload, as flags do."""

    def __init__(
        self, load: Callable[[], Settings], engine: Engine, listener: Listener, private: Path
    ) -> None:
        self._load, self._engine, self._listener, self._private = load, engine, listener, private
        self._overrides: dict[str, Any] = {}
        self._turn = asyncio.Lock()

    async def reload(self) -> None:
        """Read the configuration, and every file that it names, again."""
        async with self._turn:
            systemd.notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
            try:
                old, new = self._engine.scheduler.settings, self._load().replace(**self._overrides)
                for name in _FIXED:
                    if getattr(old, name) != getattr(new, name):
                        raise KowairoError(f"{name} cannot change while running; restart instead")
                await self._engine.replace_pool(new)
                self._listener.configure(new)
                log.info("reloaded")
            except KowairoError as error:
                log.error("keeping the old settings: %s", error)
                raise
            finally:
                systemd.notify("READY=1")

    async def speaker(self, name: str | None) -> None:
        await self._override(speaker=name)

    async def phrases(self, lines: list[str]) -> None:
        """The list is kept in a file, from which a restarted worker can read it too."""
        file = self._private / f"phrases-{secrets.token_hex(4)}.txt"
        try:
            file.write_text("\n".join(lines), self._engine.scheduler.settings.encoding)
            await self._override(phrases=str(file) if lines else None)
        except (KowairoError, OSError, UnicodeError) as error:
            file.unlink(missing_ok=True)
            raise KowairoError(str(error).replace(str(file), "the phrase list")) from error
        if not lines:
            file.unlink()

    async def _override(self, **values: Any) -> None:
        async with self._turn:
            settings = self._engine.scheduler.settings.replace(**values)
            await self._engine.pool.configure(settings)
            if "phrases" in values and (previous := self._overrides.get("phrases")):
                Path(previous).unlink(missing_ok=True)
            self._engine.scheduler.settings = settings
            self._overrides.update(values)
