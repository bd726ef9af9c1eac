"""Plain words for regions of the valence-arousal plane."""

import math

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
LABELS = ("neutral", *SECTORS, "uncertain")


def label(valence: float, arousal: float, confidence: float = 1.0) -> str:
    """One of LABELS."""
    if confidence < LEAST_CONFIDENCE:
        return "uncertain"
    if math.hypot(valence, arousal) < NEUTRAL_RADIUS:
        return "neutral"
    angle = math.degrees(math.atan2(arousal, valence)) % 360
    return next(word for word, (_, end) in SECTORS.items() if angle <= end)
