"""What the pictures share. This needs the 'plot' extra."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from kowairo.errors import KowairoError
from kowairo.files import atomic_write

SPOKEN, REFERENCE, RESULT = "#1f6fb4", "#8a8a8a", "#d95f02"

_FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure that is written to `path` at the end of the block. Japanese renders."""
    if path.suffix.lower() not in _FORMATS:
        raise KowairoError(f"cannot draw {path}; name a file that ends in {', '.join(_FORMATS)}")
    font = str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    font_manager.fontManager.addfont(font)
    style: Any = {
        "font.family": ["DejaVu Sans", "IPAexGothic"],
        "font.size": 9,
        "text.parse_math": False,  # a transcript with dollar signs stays text
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # such a warning would quote the speech
        drawing = Figure((width, height), dpi=110, layout="constrained")
        yield drawing
        try:
            with atomic_write(path) as file:
                drawing.savefig(file, format=path.suffix[1:].lower())
        except OSError as error:
            raise KowairoError(f"cannot write {path}: {error.strerror}; check the path") from error
