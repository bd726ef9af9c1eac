"""The print that a profile keeps of some recordings: their voice, without their surroundings.

A sound that the voice printer never learned to ignore, such as a hum or clattering plates, moves
everyone's print the same way. Visitors would then resemble whoever enrolled in it. So each
recording's background is heard alone and behind a synthetic stranger, and whatever that does to
a print is taken out of the enrolled one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from kowairo.audio.levels import level_db
from kowairo.interfaces import RATE, Samples, load_plugin
from kowairo.speakers.prints import VoicePrint, merged, unit
from kowairo.speakers.voiceprints import VoiceAnalyzer

_BACKGROUND = round(0.3 * RATE)  # This much of an utterance lies before its speech.
_AUDIBLE_DB = (6, 30)  # A lead that is less far below the whole holds speech, and more is silence.
_STRANGERS = ("en-us", "en-us+f3")
_SENTENCE = "The kettle is on the shelf."
_SLIGHTEST = 0.02  # A change of a print with this squared length is taken out by half.
_REVERBERATION_S = 0.6  # The imagined room's echo falls by 60 dB in this time.
_ECHO_DB = -3.0  # The level of all the echo, against the direct sound.
_NOISE_DB = -15.0
_STEEPEST_NOISE = 0.7  # The noise's amplitude falls with up to this power of the frequency.
_LOWEST_HZ = 100  # Below this frequency the noise's spectrum is flat.


@dataclass(frozen=True)
class EnrolmentClip:
    """What one recording gives to a profile's print."""

    print: VoicePrint
    surroundings: tuple[Samples, ...]
    """The directions in which its background moves a print."""

    @classmethod
    def of(cls, voices: VoiceAnalyzer, samples: Samples) -> "EnrolmentClip":
        """It is also heard as from across a room, or else a fan or an echo would cost the name."""
        near, far = (voices.measure(version).print for version in (samples, _distant(samples)))
        assert near and far
        return cls(replace(merged([near, far]), weight=near.weight), _surroundings(voices, samples))


def enrolment_print(clips: Sequence[EnrolmentClip]) -> VoicePrint:
    """One print for recordings of one person."""
    whole = merged(clip.print for clip in clips)
    directions = np.array([direction for clip in clips for direction in clip.surroundings])
    if not len(directions):
        return whole
    overlaps = directions @ directions.T + _SLIGHTEST * np.eye(len(directions))
    explained = np.linalg.solve(overlaps, directions @ whole.vector) @ directions
    return replace(whole, vector=unit(whole.vector - explained))


def _surroundings(voices: VoiceAnalyzer, samples: Samples) -> tuple[Samples, ...]:
    background = samples[:_BACKGROUND]
    if not _AUDIBLE_DB[0] <= level_db(samples) - level_db(background) <= _AUDIBLE_DB[1]:
        return ()
    speech = _stranger(_STRANGERS[len(samples) // _BACKGROUND % len(_STRANGERS)])
    speech = speech * np.float32(10 ** ((level_db(samples) - level_db(speech)) / 20))
    behind = np.pad(background, (0, len(speech)), "reflect")[: len(speech)]
    alone, clean, noisy = (voices.measure(s).print for s in (background, speech, speech + behind))
    if not (alone and clean and noisy):
        return ()
    return alone.vector, noisy.vector - (noisy.vector @ clean.vector) * clean.vector


@cache
def _stranger(voice: str) -> Samples:
    speech = load_plugin("synthesizers", "espeak")("en", voice).synthesize(_SENTENCE)
    return np.pad(speech, (_BACKGROUND, 0))


def _distant(samples: Samples) -> Samples:
    """`samples` with a synthetic echo and a noise of random colour, the same every time."""
    random = np.random.default_rng(len(samples))
    time = np.arange(round(_REVERBERATION_S * RATE)) / RATE
    response = random.normal(size=len(time)) * 10 ** (-3 * time / _REVERBERATION_S)
    response *= 10 ** (_ECHO_DB / 20) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(samples) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / RATE), _LOWEST_HZ)
    spectrum = np.fft.rfft(random.normal(size=size)) / hertz ** random.uniform(0, _STEEPEST_NOISE)
    noise = np.fft.irfft(spectrum)[: len(samples)]
    return (heard + noise * heard.std() / noise.std() * 10 ** (_NOISE_DB / 20)).astype(np.float32)
