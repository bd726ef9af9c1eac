"""The adapted HMMs of several speakers, and choosing whose should hear an utterance."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from kowairo.hmm import features
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.likelihoods import Hearing
from kowairo.hmm.model import AcousticModel
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.interfaces import RATE, Samples
from kowairo.speakers.profile_format import Profile
from kowairo.speakers.profile_hmms import hmms_of


class AdaptedSpeakers:
    """Those of the `found` profiles that have HMMs, ready to weigh the spoken `phrases`."""

    def __init__(
        self, model: AcousticModel, found: Mapping[Path, Profile], phrases: Sequence[str]
    ) -> None:
        lexicon = Lexicon("ja")
        self.spotters = {
            path.stem: Spotter(model, lexicon, hmms_of(profile, model, path), phrases)
            for path, profile in found.items()
            if profile.summary.acoustic_model
        }

    def warm_up(self) -> None:
        """Load the compiled kernels now, so that the first utterance does not wait for them."""
        self.evidence(np.zeros(RATE, np.float32), [*self.spotters][:1]).likelihood_ratio("あ")

    def evidence(self, samples: Samples, names: Sequence[str]) -> Evidence:
        """What the HMMs make of an utterance, for whichever of these speakers fits it best."""
        return Evidence(*best_hearing([self.spotters[name] for name in names], samples))


def best_hearing(spotters: Sequence[Spotter], samples: Samples) -> tuple[Spotter, Hearing]:
    """The spotter whose models fit an utterance best, with their likelihoods."""
    frames = features.extract(samples)
    hearings = [(spotter, spotter.models.hear(frames)) for spotter in spotters]
    return hearings[0] if len(hearings) == 1 else max(hearings, key=lambda pair: pair[1].fit())
