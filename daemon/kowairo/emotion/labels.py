"""Plain words for regions of the valence-arousal plane."""

import math

import numpy as np

from kowairo.interfaces import Samples

NEUTRAL_RADIUS = 0.25
"""Estimates nearer to zero than this are "neutral"."""
SECTORS = {
    "happy": (0, 75),
    "excited": (75, 110),
    "angry": (110, 155),
    "displeased": (155, 185),
    "sad": (185, 270),
    "relaxed": (270, 360),
}
"""The rest of the plane, in degrees anticlockwise from positive valence."""
LEAST_CONFIDENCE = 0.35
"""Below this, the label is "uncertain" wherever the estimate lies."""
WORDS = ("neutral", *SECTORS)
"""The labels that have a region of the plane, and a probability."""
LABELS = (*WORDS, "uncertain")
COUNTS_AS = {"displeased": "angry", "relaxed": "neutral"}
"""These labels are kinds of another, and are chosen and scored together with it."""
BASIC = ("happy", "angry", "sad", "neutral")
"""The labels that most corpora have as categories. Recall and calibration are measured on these."""
VARIANTS = {"excited": "happy", **COUNTS_AS}
"""The other labels, each with the one of BASIC whose probability it shares."""

NEUTRAL_REACH = 0.45
"""A classifier may call speech "neutral" as far out as this, since calm voices differ."""

_MARGIN = 0.02  # how far inside its region a moved point lies, so that rounding keeps it there


def label(valence: float, arousal: float, confidence: float = 1.0) -> str:
    """One of LABELS."""
    if confidence < LEAST_CONFIDENCE:
        return "uncertain"
    if math.hypot(valence, arousal) < NEUTRAL_RADIUS:
        return "neutral"
    angle = math.degrees(math.atan2(arousal, valence)) % 360
    return next(word for word, (_, end) in SECTORS.items() if angle <= end)


def strays(points: Samples) -> Samples:
    """How far each point lies from the directions of each of WORDS, or past `neutral`'s reach."""
    radii, angles = np.hypot(*points.T)[:, None], np.arctan2(*points.T[::-1])[:, None]
    starts, ends = np.radians(list(SECTORS.values())).T
    turns = np.abs((angles - (starts + ends) / 2 + np.pi) % math.tau - np.pi) - (ends - starts) / 2
    aside = radii * np.sin(np.clip(turns, 0, np.pi / 2))
    return np.hstack([np.maximum(radii - NEUTRAL_REACH, 0), aside])


def within(word: str, valence: float, arousal: float) -> tuple[float, float]:
    """The point itself if it lies in the region of `word`, or else one near it that does."""
    if word in ("uncertain", label(valence, arousal)):
        return valence, arousal
    radius, angle = math.hypot(valence, arousal), math.atan2(arousal, valence)
    if word == "neutral":
        if radius <= NEUTRAL_REACH:
            return valence, arousal
        radius = NEUTRAL_REACH - _MARGIN / 10
    else:
        start, end = map(math.radians, SECTORS[word])
        middle, reach = (start + end) / 2, (end - start) / 2 - _MARGIN
        turn = math.remainder(angle - middle, math.tau)
        angle = middle + max(-reach, min(reach, turn))
        radius = min(1, max(NEUTRAL_RADIUS + _MARGIN, radius * math.cos(middle + turn - angle)))
    return radius * math.cos(angle), radius * math.sin(angle)
