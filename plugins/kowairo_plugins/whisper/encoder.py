"""Loading a converted model, and running its encoder on windows shorter than 30 s."""

from pathlib import Path
from typing import Any

import ctranslate2

from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo_plugins.whisper.spectrogram import log_mel


def load(folder: Path, threads: int, lanes: int = 1) -> Any:
    """The CTranslate2 model in `folder`. Its `lanes` share one copy of the weights."""
    try:
        return ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads, inter_threads=lanes
        )
    except (RuntimeError, ValueError) as error:
        raise KowairoError(
            f"{folder} is not a whole Whisper model ({error}); "
            "install it again with kowairo models remove and kowairo models pull"
        ) from error


def encode(model: Any, samples: Samples, length: int) -> Any:
    """The encoder's output for `samples` followed by silence, `length` samples in all."""
    return model.encode(view(log_mel(samples, length)))


def view(values: Samples) -> Any:
    """`values` as a batch of one."""
    return ctranslate2.StorageView.from_array(values[None])
