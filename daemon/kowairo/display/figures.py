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
from matplotlib.lines import Line2D

from kowairo.display.saving import PICTURES, output_file
from kowairo.errors import KowairoError

SPOKEN, REFERENCE, RESULT = "#1f6fb4", "#8a8a8a", "#d95f02"
AXES = {"valence": SPOKEN, "arousal": RESULT}
"""The colour of each axis of emotion."""


def axis_keys() -> list[Line2D]:
    """The entries of a legend for valence and arousal."""
    return [Line2D([], [], color=color, linewidth=2, label=name) for name, color in AXES.items()]


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure that is written to `path` at the end of the block. Japanese renders."""
    if path.suffix.lower() not in PICTURES:
        raise KowairoError(f"cannot draw {path}; name a file that ends in {', '.join(PICTURES)}")
    font = str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    font_manager.fontManager.addfont(font)
    style: Any = {
        "font.family": ["DejaVu Sans", "IPAexGothic"],
        "font.size": 9,
        "text.parse_math": False,  # A transcript with dollar signs stays text.
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # Such a warning would quote the speech.
        drawing = Figure((width, height), dpi=110, layout="constrained")
        yield drawing
        with output_file(path) as file:
            drawing.savefig(file, format=path.suffix[1:].lower())
