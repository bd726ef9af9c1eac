"""Smart Turn v3.2, the peer. Install it with `pip install --no-deps pipecat-ai`."""

import runpy
from importlib.metadata import distribution

import numpy as np
import onnxruntime

from kowairo.interfaces import RATE, Samples

_HEARD = 8 * RATE


class SmartTurn:
    """The model and the features of Pipecat's wheel, without the rest of Pipecat."""

    def __init__(self) -> None:
        folder = distribution("pipecat-ai").locate_file("pipecat/audio/turn/smart_turn")
        features = runpy.run_path(f"{folder}/_whisper_features.py")
        self._features = features["compute_whisper_log_mel_features"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        model = f"{folder}/data/smart-turn-v3.2-cpu.onnx"
        self._session = onnxruntime.InferenceSession(model, options)

    def finished(self, samples: Samples) -> float:
        """The probability that the turn is over, from its last eight seconds."""
        padded = np.pad(samples[-_HEARD:], (max(0, _HEARD - len(samples)), 0))
        features = self._features(padded, do_normalize=True)[None]
        return float(self._session.run(None, {"input_features": features})[0].item())
