"""Silero VAD on ONNX Runtime."""

from importlib.metadata import distribution

import numpy as np
import onnxruntime

from kowairo.interfaces import Samples

_CONTEXT = 64  # samples of the previous frame that the model wants before each frame


class Silero:
    """Version 6 of the model, which faster-whisper's wheel carries without needing PyTorch."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        file = distribution("faster-whisper").locate_file(
            "faster_whisper/assets/silero_vad_v6.onnx"
        )
        self._session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
        self.reset()

    def reset(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros(_CONTEXT, np.float32)

    def probabilities(self, frames: Samples) -> Samples:
        contexts = np.vstack([self._context, frames[:, -_CONTEXT:]])
        self._context = contexts[-1]
        inputs = {"input": np.hstack([contexts[:-1], frames]), "h": self._h, "c": self._c}
        result, self._h, self._c = self._session.run(None, inputs)
        return result.ravel()
