"""Deciding which listed phrase was said, if any."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kowairo.interfaces import Entry, Transcript
from kowairo.pipeline.sounds import Sounds

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence


class Phrases:
    def __init__(self, entries: Sequence[Entry], sounds: Sounds) -> None:
        self.entries, self._sounds = entries, sounds
        self._by_sound = {sounds.of(entry.spoken): entry for entry in reversed(entries)}

    def match(
        self, transcript: Transcript, heard: Entry, evidence: "Evidence | None"
    ) -> Entry | None:
        return self._by_sound.get(self._sounds.of(heard.spoken))
