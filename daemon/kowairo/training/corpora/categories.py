"""Where named emotions lie on the valence-arousal plane. The points are this project's choice."""

PLACES = {
    "angry": (-0.6, 0.8),
    "bored": (-0.3, -0.7),
    "calm": (0.3, -0.5),
    "disgust": (-0.7, 0.2),
    "fear": (-0.6, 0.6),
    "happy": (0.8, 0.5),
    "neutral": (0.0, 0.0),
    "sad": (-0.7, -0.5),
    "surprise": (0.2, 0.8),
}

_OTHER_NAMES = {
    "angry": ("anger", "怒り"),
    "bored": ("boredom", "退屈"),
    "calm": ("relaxed",),
    "disgust": ("disgusted", "嫌悪"),
    "fear": ("fearful", "afraid", "恐れ", "恐怖"),
    "happy": ("happiness", "joy", "喜び"),
    "neutral": ("normal", "平静", "中立"),
    "sad": ("sadness", "悲しみ"),
    "surprise": ("surprised", "驚き"),
}


def category(name: str) -> str:
    """The key of PLACES that `name` stands for, or else `name`."""
    return next((key for key, names in _OTHER_NAMES.items() if name in names), name)
