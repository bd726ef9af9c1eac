"""Deciding whether a recording is fit to enrol from."""

from dataclasses import dataclass, field, replace

import numpy as np

from kowairo.audio.utterances import Utterance
from kowairo.hmm import features, graph
from kowairo.hmm.adaptation import Reading
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.interfaces import RATE, Samples

_QUIETEST_DB = -60.0
_MOST_AT_PEAK = 0.005  # More of the samples than this are near the peak only in clipped speech.
_LONGEST_TEXT = 1000
_PAUSE_FRAMES = 45  # The lead and tail of an utterance have about this many frames.
_LEAST_RATIO = -2.3  # A frame's mean log likelihood ratio of the text against a free spelling.


class Rejected(Exception):
    """Why a recording cannot be used."""


@dataclass(frozen=True)
class Recording:
    """An accepted utterance of the speaker. It lives in memory only."""

    samples: Samples
    category: str = ""
    """The style or emotion in which it was said, if that is known."""
    text: str = ""
    reading: Reading | None = None
    """What the HMMs are adapted from. Only Japanese of known text has it."""
    spelling: list[str] = field(default_factory=list)
    """The kana that the unadapted model hears."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def accept(utterance: Utterance, category: str = "") -> Recording:
    """Accept `utterance` as a sample of the speaker's voice, or raise Rejected."""
    samples = utterance.samples
    if utterance.rejection or utterance.level_db < _QUIETEST_DB:
        raise Rejected("it is silent or too faint; speak closer to the microphone")
    if np.mean(np.abs(samples) > 0.95 * np.abs(samples).max()) > _MOST_AT_PEAK:
        raise Rejected("it is clipped; lower the microphone's gain or step back")
    return Recording(samples, category)


def inspect(unadapted: Spotter, utterance: Utterance, text: str, category: str) -> Recording:
    """Accept `utterance` as a reading of the Japanese `text`, or raise Rejected."""
    recording = accept(utterance, category)
    phones = unadapted.lexicon.sentence(text) if len(text) <= _LONGEST_TEXT else ()
    if not phones:
        raise Rejected("its text is empty or far too long")
    quiet, noisy = features.extract_with_noise(recording.samples)
    sentence = graph.sentence(unadapted.model, phones)
    evidence = Evidence(unadapted, unadapted.models.hear(quiet))
    if evidence.fit(sentence) < _LEAST_RATIO * max(len(quiet) - _PAUSE_FRAMES, _PAUSE_FRAMES):
        raise Rejected("it does not sound like the text; read all of it, without a break")
    reading = Reading(quiet, sentence, category, noisy)
    return replace(recording, text=text, reading=reading, spelling=evidence.spelling[1])
