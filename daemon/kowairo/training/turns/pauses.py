"""The pauses inside recorded sentences, and their ends, as the daemon would ask about them."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kowairo.audio.segmenter import Segmenter, TailComplete
from kowairo.interfaces import FRAME, RATE, Samples
from kowairo.language.pronunciation import letters
from kowairo.training.turns.scenes import in_its_room, judged_frames, room_sound

_SEVERAL_SENTENCES = re.compile(r"[。.!?！？;:]\W*\w")
_QUIET_DB = 25.0
"""A frame is quiet if it is this far below the loud frames, or if the gate hears no speech."""
_SHORTEST_WORDS = 6
"""Fewer frames of speech than this at a recording's edge may be a click or a breath."""
_STRETCHED = round(0.8 * RATE)


@dataclass(frozen=True)
class Silence:
    """A silence at which the daemon asks whether the turn is over."""

    samples: Samples
    """The analysed span: all the speech so far, with its lead and tail."""
    final: bool
    """The sentence is over."""
    speech_s: float
    """How long the speech so far has lasted."""


def silences(recording: Samples, text: str, shortest: int, kept: int = 25) -> list[Silence]:
    """The end of a recording of `text`, and each of its pauses of `shortest` frames or more.

    Up to `kept` frames of each silence stay as they are, and the room's own sound follows. A
    text of several sentences gives only its end, since a pause in it may be an end as well.
    """
    samples = in_its_room(recording)
    frames = [activity for _, activity in judged_frames(samples)]
    levels = np.array([frame.level_db for frame in frames])
    holds = np.array([frame.holds for frame in frames])
    if not holds.any():
        return []
    spoken = np.flatnonzero(holds & (levels > np.percentile(levels[holds], 90) - _QUIET_DB))
    gaps = []
    if not _SEVERAL_SENTENCES.search(text):
        inside = spoken[_SHORTEST_WORDS - 1 : 1 - _SHORTEST_WORDS]
        gaps = [(a + 1, b) for a, b in pairwise(inside) if b - a > shortest]
    sound, found = room_sound(recording, _STRETCHED), []
    for start, end in (*gaps, (spoken[-1] + 1, len(frames))):
        # The last two frames of a pause may hold the soft beginning of the next word.
        heard = samples[: min(end - 2, start + kept) * FRAME]
        found += _last_silence(np.concatenate([heard, sound]), final=bool(end == len(frames)))
    return found


def words_follow(at_pause: str, at_end: str) -> bool:
    """From the two transcripts, whether a pause is inside the sentence, and not before a noise."""
    return len(letters(at_end)) > len(letters(at_pause))


def _last_silence(samples: Samples, final: bool) -> list[Silence]:
    segmenter = Segmenter(math.inf, math.inf)
    changes = (c for _, activity in judged_frames(samples) for c in segmenter.step(activity))
    spans = [change.span for change in changes if isinstance(change, TailComplete)]
    return [
        Silence(samples[s.first * FRAME : s.last * FRAME], final, (s.end - s.start) * FRAME / RATE)
        for s in spans[-1:]
    ]
