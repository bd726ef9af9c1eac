"""The print that a profile keeps of a recording: as it was heard, and as from across a room."""

import numpy as np

from kowairo.interfaces import RATE, Samples
from kowairo.speakers.prints import VoicePrint, merged
from kowairo.speakers.voiceprints import VoiceAnalyzer

_REVERBERATION_S = 0.6  # The imagined room's echo falls by 60 dB in this time.
_ECHO_DB = -3.0  # The level of all the echo, against the direct sound.
_NOISE_DB = -15.0
_STEEPEST_NOISE = 0.7  # The noise's amplitude falls with up to this power of the frequency.
_LOWEST_HZ = 100  # Below this frequency the noise's spectrum is flat.


def enrolment_print(voices: VoiceAnalyzer, samples: Samples) -> VoicePrint:
    """A print for naming. Without the distant copy, a fan or an echo would cost the name."""
    near, far = (voices.measure(version).print for version in (samples, _distant(samples)))
    assert near and far
    return VoicePrint(merged([near, far]).vector, near.weight)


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
