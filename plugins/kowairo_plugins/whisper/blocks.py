"""The speech embedding: early blocks of Whisper small's encoder, on ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.models import store
from kowairo_plugins.whisper.spectrogram import unpadded

MODEL = "whisper-blocks"
TAPS = (3, 4, 6)
"""Block 3 knows most about arousal, 4 carries valence to other languages, and 6 resists noise."""


class SmallEmbedder:
    """768 layer-normalised values a block every 20 ms, from audio that is not padded."""

    def __init__(self, settings: Settings) -> None:
        folder = store.locate(MODEL)
        self._graphs = [_load(folder / f"{number}.onnx") for number in range(max(TAPS) + 1)]

    def embed(self, samples: Samples) -> Samples:
        return np.concatenate([self._encode(piece) for piece in unpadded(samples)])

    def _encode(self, spectrogram: Samples) -> Samples:
        state, kept = spectrogram[None], []
        for number, graph in enumerate(self._graphs):
            [state] = graph.run(None, {"x": state})
            if number in TAPS:
                centred = state[0] - state[0].mean(1, keepdims=True)
                kept.append(centred / centred.std(1, keepdims=True))
        return np.hstack(kept)


def _load(file: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # each would keep its peak
    try:
        return onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's have no other base
        raise KowairoError(
            f"{file} is damaged or missing; "
            f"run: kowairo models remove {MODEL} && kowairo models pull {MODEL}"
        ) from error
