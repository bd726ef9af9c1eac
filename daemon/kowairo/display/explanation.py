"""One picture of how an utterance became a point on the plane."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from kowairo.display.figures import REFERENCE, RESULT, SPOKEN
from kowairo.emotion import labels
from kowairo.emotion.analysis import Explanation
from kowairo.interfaces import RATE, Samples
from kowairo.prosody.groups import GROUPS
from kowairo.prosody.spectrum import SHIFT
from kowairo.text import printable

_SHOWN = {"energy": "energy (RMS)", "pitch": "pitch (Hz)", "voicing": "voicing"}
_FRAME_S = SHIFT / RATE


def draw(drawing: Figure, samples: Samples, text: str, steps: Explanation) -> None:
    """Draw the steps that `EmotionAnalyzer.explain` gave for `samples` and `text`."""
    mosaic = [["utterance", "reference", "path"]]
    mosaic += [[name, f"{name} after", "path" if name == "energy" else "plane"] for name in _SHOWN]
    axes = drawing.subplot_mosaic(mosaic, width_ratios=[1, 1, 0.85])  # type: ignore[arg-type]
    drawing.suptitle(textwrap.fill(printable(text) or "(no words)", 60), size=15)
    _waveform(axes["utterance"], samples, SPOKEN, "1. The utterance")
    _waveform(axes["reference"], steps.reference_samples, REFERENCE, "2. A neutral reading")
    _path(axes["path"], steps)
    for group in _SHOWN:
        _contour(axes[group], axes[f"{group} after"], group, steps)
    axes["energy"].set_title("4. Contours, with the reference warped onto them")
    axes["energy"].set_ylim(top=1.25 * axes["energy"].get_ylim()[1])
    axes["energy"].legend(frameon=False, ncols=2, loc="upper right")
    axes["energy after"].set_title("5. After normalisation")
    for name in ("voicing", "voicing after"):
        axes[name].set_xlabel("seconds")
    _plane(axes["plane"], steps)


def _waveform(axes: Any, samples: Samples, color: str, title: str) -> None:
    frames = samples[: len(samples) // 64 * 64].reshape(-1, 64)
    times = np.arange(len(frames)) * 64 / RATE
    axes.fill_between(times, frames.min(axis=1), frames.max(axis=1), color=color, linewidth=0)
    axes.set(title=title if len(samples) else f"{title}: none", yticks=[], xmargin=0)


def _path(axes: Any, steps: Explanation) -> None:
    axes.set(title="3. Their alignment (DTW)", xlabel="utterance (s)", ylabel="reference (s)")
    if steps.alignment:
        spoken, reference = steps.alignment.path.T * _FRAME_S
        axes.plot(spoken[[0, -1]], reference[[0, -1]], ":", color=REFERENCE)
        axes.plot(spoken, reference, color=SPOKEN)


def _contour(before: Any, after: Any, group: str, steps: Explanation) -> None:
    column = GROUPS[group][0]
    times = np.arange(len(steps.contours)) * _FRAME_S
    method = steps.combination.get(group, "none") if steps.alignment else "none"
    if steps.alignment:
        warped = steps.alignment.warped[:, column]
        before.plot(times, warped, color=REFERENCE, linewidth=1, label="reference")
    before.plot(times, steps.contours[:, column], color=SPOKEN, linewidth=1, label="utterance")
    before.set(ylabel=_SHOWN[group], xmargin=0)
    after.plot(times, steps.normalized[:, column], color=RESULT, linewidth=1)
    after.set(ylabel="left as it is" if method == "none" else f"by {method}", xmargin=0)


def _plane(axes: Any, steps: Explanation) -> None:
    emotion = steps.emotion
    axes.add_patch(Circle((0, 0), labels.NEUTRAL_RADIUS, fill=False, color="#cccccc"))
    if emotion.probabilities:  # a classifier's `neutral` reaches further
        axes.add_patch(Circle((0, 0), labels.NEUTRAL_REACH, fill=False, color="#cccccc", ls=":"))
    words = {"neutral": (0.0, 0.0)}
    for word, angles in labels.SECTORS.items():
        edge, middle = np.radians(angles[0]), np.radians(np.mean(angles))
        reach = np.array([labels.NEUTRAL_RADIUS, 1.5])
        axes.plot(reach * np.cos(edge), reach * np.sin(edge), color="#cccccc", linewidth=0.8)
        words[word] = 0.72 * np.cos(middle), 0.8 * np.sin(middle)
    for word, place in words.items():
        axes.text(*place, word, color=REFERENCE, ha="center", va="center")
    axes.plot(emotion.valence, emotion.arousal, "o", color=RESULT, markersize=12)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), aspect=1, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set(xlabel=f"valence {emotion.valence:+.2f}", ylabel=f"arousal {emotion.arousal:+.2f}")
    axes.set_title(f"6. The estimate: {emotion.label} (confidence {emotion.confidence:.2f})")
