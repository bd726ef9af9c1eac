"""Opening the files of an installed model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnxruntime

from kowairo.errors import KowairoError
from kowairo.interfaces import plugins


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Turn any failure to read a model's `file` into an error that names the remedy."""
    try:
        yield file
    except Exception as error:  # ONNX Runtime's errors have no other base class.
        name = file.parent.name
        remedy = f"run: kowairo models remove {name} && kowairo models pull {name}"
        if name not in plugins("models"):
            remedy = "copy a folder that this release's `kowairo models pull` has installed"
        raise KowairoError(f"{file} is damaged or missing; {remedy}") from error


def load_graph(file: Path, threads: int) -> Any:
    """An ONNX Runtime session, which several threads may run at the same time."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    # The arena and the memory pattern would each hold on to the memory of the longest utterance.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    # Every graph has its own threads, which must not spin while the next graph runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    with reading(file):
        return onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
