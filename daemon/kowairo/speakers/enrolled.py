"""An enrolled speaker, as the recognition stage needs them."""

import hashlib
from collections.abc import Sequence

import numpy as np

from kowairo.config import Settings
from kowairo.emotion import storage
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.spotter import Spotter
from kowairo.interfaces import RATE, Entry
from kowairo.speakers import profiles


def emotion_fingerprint(settings: Settings) -> str:
    """A neutral point holds only for the emotion model that gave it."""
    file = storage.locate(settings.model)
    fit = file.is_file() and file.stat().st_size <= storage.LARGEST
    return hashlib.sha256(file.read_bytes()).hexdigest() if fit else ""


class EnrolledSpeaker:
    """The profile `name`, ready to weigh `phrases`."""

    def __init__(self, name: str, settings: Settings, phrases: Sequence[Entry]) -> None:
        lexicon, path = Lexicon(settings.language), profiles.location(name)
        profiles.load(path)  # so that a mistyped name fetches no model
        model = load_model(settings.hmm_model)
        found = profiles.load(path, model)
        self.name = path.stem
        self.spotter = Spotter(model, lexicon, found.adapted, [entry.spoken for entry in phrases])
        self.spotter.examine(np.zeros(RATE, np.float32)).likelihood_ratio(
            "あ"
        )  # loads the kernels now
        point = found.summary.neutral.get(emotion_fingerprint(settings))
        self.neutral = (point.valence, point.arousal) if point else None
        self.notices = []
        if found.summary.neutral and not point:
            self.notices.append(
                f"the neutral point of {self.name} is for another emotion model, and is not used; "
                "kowairo enroll --extend measures it again"
            )
