"""The pauses inside recorded sentences, and their ends, as the daemon would ask about them."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kowairo.audio.segmenter import Segmenter, Span
from kowairo.interfaces import FRAME, RATE, Samples
from kowairo.language.pronunciation import letters
from kowairo.training.turns.scenes import in_its_room, judged_frames

TRUE_PAUSE = 7
"""A silence of fewer frames (224 ms) may lie inside a word, as in 待って."""

_SEVERAL_SENTENCES = re.compile(r"[。.!?！？;:]\W*\w")
_QUIET_DB = 25.0
"""A frame is quiet if it is this far below the loud frames, or if the gate hears no speech."""
_SHORTEST_WORDS = 6
"""Fewer frames of speech than this at a recording's edge may be a click or a breath."""
_STRETCHED_S = 0.8


@dataclass(frozen=True)
class SpokenPause:
    """A silence at which the daemon asks whether the turn is over."""

    samples: Samples
    """The analysed span: all the speech so far, with its lead and tail."""
    final: bool
    """The sentence is over."""
    long: bool
    """It lasted at least TRUE_PAUSE."""


def silences(
    recording: Samples, text: str, shortest: int = TRUE_PAUSE, kept: int = 25, with_end: bool = True
) -> list[SpokenPause]:
    """The end of a recording of `text`, and each of its pauses of `shortest` frames or more.

    Up to `kept` frames of each silence stay as they are, and the room's own sound follows. A
    text of several sentences gives only its end, since a pause in it may be an end as well.
    """
    samples = in_its_room(recording, after_s=_STRETCHED_S)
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
    if with_end and not text.endswith(("、", ",", "，")):  # Some recordings are of a clause only.
        gaps.append((spoken[-1] + 1, len(frames)))
    sound, found = samples[-round(_STRETCHED_S * RATE) :], []
    for start, end in gaps:
        # The last two frames of a pause may hold the soft beginning of the next word.
        heard = np.concatenate([samples[: min(end - 2, start + kept) * FRAME], sound])
        if span := _last_span(heard):
            audio, final = heard[span.first * FRAME : span.last * FRAME], bool(end == len(frames))
            found.append(SpokenPause(audio, final, bool(end - start >= TRUE_PAUSE)))
    return found


def words_follow(at_pause: str, at_end: str) -> bool:
    """From the two transcripts, whether a pause is inside the sentence, and not before a noise."""
    return len(letters(at_end)) > len(letters(at_pause))


def _last_span(samples: Samples) -> Span | None:
    segmenter = Segmenter(math.inf, math.inf)
    for _, activity in judged_frames(samples):
        segmenter.step(activity)
    return segmenter.span
