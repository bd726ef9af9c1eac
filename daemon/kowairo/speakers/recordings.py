"""Deciding whether a recording is fit to enrol from."""

from dataclasses import dataclass

import numpy as np

from kowairo.audio.utterances import Utterance
from kowairo.hmm import features, graph
from kowairo.hmm.adaptation import Reading
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.interfaces import RATE, Samples

_QUIETEST_DB = -60.0
_MOST_AT_PEAK = 0.005  # of the samples; unclipped speech has about a twentieth of this
_LONGEST_TEXT = 1000
_PAUSE_FRAMES = 45  # the lead and tail of an utterance
_LEAST_RATIO = -2.3  # for each frame of speech


class Rejected(Exception):
    """Why a recording cannot be used."""


@dataclass(frozen=True)
class Recording:
    """An accepted take. It lives in memory only."""

    take: Reading
    text: str
    samples: Samples
    spelling: list[str]
    """The kana that the unadapted model hears."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def inspect(unadapted: Spotter, utterance: Utterance, text: str, category: str) -> Recording:
    """Accept `utterance` as a reading of `text`, or raise Rejected."""
    samples = utterance.samples
    if utterance.rejection or utterance.level_db < _QUIETEST_DB:
        raise Rejected("it is silent or too faint; speak closer to the microphone")
    if np.mean(np.abs(samples) > 0.95 * np.abs(samples).max()) > _MOST_AT_PEAK:
        raise Rejected("it is clipped; lower the microphone's gain or step back")
    phones = unadapted.lexicon.sentence(text) if len(text) <= _LONGEST_TEXT else ()
    if not phones:
        raise Rejected("its text is empty or far too long")
    quiet, noisy = features.extract_with_noise(samples)
    sentence = graph.sentence(unadapted.model, phones)
    evidence = Evidence(unadapted, unadapted.models.hear(quiet))
    if evidence.fit(sentence) < _LEAST_RATIO * max(len(quiet) - _PAUSE_FRAMES, _PAUSE_FRAMES):
        raise Rejected("it does not sound like the text; read all of it, without a break")
    return Recording(Reading(quiet, sentence, category, noisy), text, samples, evidence.spelling[1])
