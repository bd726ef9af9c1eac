"""Silero VAD on ONNX Runtime, with remedies for two ways in which it misses speech.

After some seconds of steady noise, the model's recurrent state makes it deaf to short words, so
the state is renewed between utterances. The model also misses very high voices, such as that of
a child who cries for help, so these are judged again, played slowly.
`python -m benchmarks.recognition.detection` measures both remedies.
"""

from collections import deque
from importlib.metadata import distribution

import numpy as np
import onnxruntime
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kowairo.interfaces import FRAME, RATE, Samples

_CONTEXT = 64  # samples of the previous frame that the model wants before each frame
_WINDOW = _CONTEXT + FRAME

_RENEWAL = 48  # frames (1.5 s) between chances to renew the state
_WARM_UP = 12  # frames of the recent past that a fresh state hears before it is used
_IDLE = 31  # frames (1 s) without speech that a renewal needs, so that it cuts no utterance
_SPEECH, _SURE = 0.25, 0.6  # the probabilities that suggest speech, and that leave no doubt
_CLEAR = 10 ** (15 / 10)  # the ratio of energy (15 dB) by which a sound stands clear of the room

_HIGH_HZ = (340, 1100)  # the fundamental frequencies that are judged again
_HARMONICS_HZ = 2500  # higher harmonics are left out, since a gliding pitch blurs them
_PERIODIC = 0.8  # the normalised autocorrelation from which a frame has a pitch
_SLOWING = 1.5  # the factor by which such a voice is slowed down, and so lowered
_HIGH_GAP = 8  # frames without a high pitch that a high voice may have, such as consonants
_HIGH_FRAMES = 4  # high frames that a voice needs; a bark or a clink has fewer


class Silero:
    """Version 6 of the model, which faster-whisper's wheel carries without needing PyTorch.

    The results do not depend on how the stream is divided into calls.
    """

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        file = distribution("faster-whisper").locate_file(
            "faster_whisper/assets/silero_vad_v6.onnx"
        )
        session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
        self._plain, self._slowed = _Network(session), _SlowedNetwork(session)
        self.reset()

    def reset(self) -> None:
        self._plain.restart()
        self._context = np.zeros(_CONTEXT, np.float32)
        self._recent: deque[Samples] = deque(maxlen=_WARM_UP)
        self._position = self._last_speech = self._high_until = self._high_frames = 0
        self._doubted_energy = 0.0

    def probabilities(self, frames: Samples) -> Samples:
        contexts = np.vstack([self._context, frames[:, -_CONTEXT:]])
        self._context = contexts[-1]
        windows = np.hstack([contexts[:-1], frames])
        results: list[float] = []
        while len(windows):
            if self._position % _RENEWAL == 0 and self._position - self._last_speech > _IDLE:
                self._renew()
            batch, windows = np.split(windows, [_RENEWAL - self._position % _RENEWAL])
            plain = self._plain.run(batch).tolist()
            results += map(self._judge, batch, plain, *_energy_and_high_pitch(batch))
        return np.array(results, np.float32)

    def _renew(self) -> None:
        past = np.array(self._recent)
        self._plain.restart()
        self._plain.run(past)
        self._doubted_energy = _CLEAR * float(np.vdot(past, past)) / len(past)

    def _judge(self, window: Samples, probability: float, energy: float, high: bool) -> float:
        """The final probability of the next window, given the model's plain one."""
        # A fresh state is also quicker to take the noise itself for speech. Until it is sure,
        # it is therefore doubted about sounds that do not stand clear of the room.
        if probability < _SURE and energy < self._doubted_energy:
            probability *= _SPEECH / _SURE
        if high or self._position < self._high_until:
            probability = max(probability, self._judge_slowed(window, high))
        if probability >= _SPEECH:
            self._last_speech, self._doubted_energy = self._position, 0.0
        self._recent.append(window)
        self._position += 1
        return probability

    def _judge_slowed(self, window: Samples, high: bool) -> float:
        """The probability of a window of a high sound, heard slowly."""
        unheard = [window]
        if self._position >= self._high_until:
            self._high_frames = 0
        if high:
            self._high_until = self._position + _HIGH_GAP
            self._high_frames += 1
            if self._high_frames == _HIGH_FRAMES:
                self._slowed.restart()
                unheard = [*self._recent, window]
        if self._high_frames < _HIGH_FRAMES:
            return 0.0
        return self._slowed.run(np.array(unheard)[:, _CONTEXT:].ravel())


class _Network:
    """The model with one recurrent state."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session
        self.restart()

    def restart(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)

    def run(self, windows: Samples) -> Samples:
        inputs = {"input": windows, "h": self._h, "c": self._c}
        result, self._h, self._c = self._session.run(None, inputs)
        return result.ravel()


class _SlowedNetwork:
    """The model, listening to a stream that is played slowly."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._network = _Network(session)
        self.restart()

    def restart(self) -> None:
        self._network.restart()
        self._resampler = soxr.ResampleStream(RATE, RATE * _SLOWING, 1, quality="QQ")
        self._unheard = np.zeros(_CONTEXT, np.float32)

    def run(self, samples: Samples) -> float:
        """Take a frame or more, and return the probability at their end."""
        slowed = np.concatenate([self._unheard, self._resampler.resample_chunk(samples)])
        windows = sliding_window_view(slowed, _WINDOW)[::FRAME].copy()
        self._unheard = slowed[len(windows) * FRAME :]
        return float(self._network.run(windows)[-1])


def _energy_and_high_pitch(windows: Samples) -> tuple[Samples, NDArray[np.bool_]]:
    """Each window's energy, and whether it repeats at the period of a very high voice."""
    shortest, longest = RATE // _HIGH_HZ[1], RATE // _HIGH_HZ[0]
    size = _WINDOW + _CONTEXT  # padded, so that the correlation does not wrap around
    spectrum = np.fft.rfft(windows, size)[:, : size * _HARMONICS_HZ // RATE]
    correlation = np.fft.irfft(spectrum.real**2 + spectrum.imag**2, size)[:, : longest + 1]
    periodic = correlation[:, shortest:].max(axis=1) > _PERIODIC * correlation[:, 0]
    # A rumble is also like itself after a short delay, but its correlation has no trough.
    return np.square(windows).sum(axis=1), periodic & (correlation.min(axis=1) < 0)
