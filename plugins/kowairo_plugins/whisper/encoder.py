"""Whisper's encoder, of which one pass serves recognition, emotion and voice prints."""

import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from kowairo.audio.levels import level_db
from kowairo.cancellation import checkpoint
from kowairo.config import Settings
from kowairo.interfaces import RATE, Samples
from kowairo.models import store
from kowairo_plugins.whisper.memo import AudioMemo
from kowairo_plugins.whisper.runtime import load_graph
from kowairo_plugins.whisper.silence import load_silence
from kowairo_plugins.whisper.spectrogram import LONGEST, STEP, log_mel

EARLY = 6
"""How many blocks of Whisper small the model `whisper-blocks` has."""

_LEVEL_DB = -23.0
_TAIL = round(0.3 * RATE)  # This much real silence is encoded after the speech.
_KEPT = (2, 3, 4, 6, 8)  # Voice prints, emotion and commands read these blocks after the pass.


class Encoder:
    """The encoder of an installed model. Use `shared_encoder` to get one."""

    def __init__(self, folder: Path, threads: int, remembered_s: float) -> None:
        """It keeps the passes over the latest `remembered_s` seconds of audio."""
        self.silence = load_silence(folder)
        self.blocks = self.silence.blocks
        self._folder, self._threads = folder, threads
        self._graphs: list[Any] = []
        self._lock = threading.Lock()
        self._passes: AudioMemo[EncoderPass] = AudioMemo(remembered_s)
        self.load(0)
        self.bands: int = self._graphs[0].get_inputs()[0].shape[1]

    def load(self, blocks: int) -> None:
        """Load the first `blocks` blocks now, and not when they are first used."""
        with self._lock:
            for number in range(len(self._graphs), blocks + 1):
                self._graphs.append(load_graph(self._folder / f"{number}.onnx", self._threads))

    def encode(self, samples: Samples) -> "EncoderPass":
        """The pass over up to 30 s of `samples`, at any level. Equal samples share a pass."""
        return self._passes.get(samples, lambda: EncoderPass(self, samples, _KEPT))

    def front(self, spectrogram: Samples) -> tuple[Samples, Samples]:
        """The first block's input, shape (frames, width), and the offset of each frame."""
        return self.silence.extended(self.bare_step(0, spectrogram))

    def step(self, block: int, state: Samples, offsets: Samples) -> Samples:
        """Apply a block to `state`."""
        self.load(block)
        inputs = {"x": state[None], **self.silence.inputs(block, offsets)}
        return self._graphs[block].run(["y"], inputs)[0][0]

    def bare_step(self, block: int, state: Samples) -> Samples:
        """Like `step`, with no stored silence in view. Block 0 takes the spectrogram."""
        if block:  # A window that is full of speech has no room for silence.
            return self.step(block, state, np.zeros(LONGEST // STEP, np.float32))
        return self._graphs[0].run(None, {"x": state[None]})[0][0]


class EncoderPass:
    """Some speech on its way through the encoder, which goes only as far as it is asked to."""

    def __init__(self, encoder: Encoder, samples: Samples, kept: Collection[int] = ()) -> None:
        """The output of each `kept` block stays at hand when the pass goes on."""
        if len(samples) > LONGEST:
            raise ValueError("the encoder takes at most 30 s at a time")
        self._encoder, self._samples, self._kept = encoder, samples.copy(), kept
        self._states: dict[int, Samples] = {}
        self._lock = threading.Lock()
        self.length = max(1, -(-len(samples) // STEP))
        """How many frames the speech has, one every 20 ms."""
        self.offsets: Samples
        """Each frame's offset, which is known once a state is."""

    def state(self, block: int) -> Samples:
        """A block's output as it is, with the silence after the speech. Blocks count from 1."""
        with self._lock:
            done = max((number for number in self._states if number <= block), default=0)
            if done:
                state = self._states[done]
            else:
                state, self.offsets = self._encoder.front(self._spectrogram())
            for number in range(done + 1, block + 1):
                checkpoint()
                state = self._encoder.step(number, state, self.offsets)
                if number in self._kept or number == block:
                    self._states[number] = state
            return state

    def frames(self, block: int) -> Samples:
        """A block's layer-normalised output for the speech alone, shape (length, width)."""
        return standardized(self.state(block)[: self.length])

    def _spectrogram(self) -> Samples:
        length = min(self.length * STEP + _TAIL, LONGEST)
        return log_mel(levelled(self._samples), length, self._encoder.bands)


def levelled(samples: Samples) -> Samples:
    """`samples` without a constant offset, at the one level that the encoder is given."""
    centred = samples - samples.sum() / np.float32(max(len(samples), 1))
    return centred * np.float32(10 ** ((_LEVEL_DB - level_db(centred)) / 20))


def standardized(state: Samples) -> Samples:
    """Each frame with a mean of 0 and a deviation of 1."""
    centred = state - state.mean(1, keepdims=True)
    return centred / centred.std(1, keepdims=True)


_encoders: WeakValueDictionary[Path, Encoder] = WeakValueDictionary()
_encoders_lock = threading.Lock()


def shared_encoder(folder: Path, threads: int = 1, remembered_s: float = 30) -> Encoder:
    """This process's one encoder of the model in `folder`. The first caller sets it up."""
    with _encoders_lock:
        key = folder.resolve()
        encoder = _encoders[key] = _encoders.get(key) or Encoder(folder, threads, remembered_s)
        return encoder


def early_encoder(settings: Settings) -> Encoder:
    """An encoder with Whisper small's first blocks: the recogniser's own, if it uses small."""
    shares = settings.recognizer == "whisper" and settings.whisper_model == "small"
    folder = store.locate("whisper-small" if shares else "whisper-blocks")
    encoder = shared_encoder(folder, settings.threads)
    encoder.load(EARLY)
    return encoder
