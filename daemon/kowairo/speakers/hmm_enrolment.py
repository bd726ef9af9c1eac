"""Adapting a profile's HMMs to recordings of known Japanese text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.hmm.adaptation import Adapted, adapt
from kowairo.hmm.graph import PAUSE
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.speakers.profile_format import Profile
from kowairo.speakers.profile_hmms import hmms_of, with_hmms
from kowairo.speakers.recordings import Recording

_HELD_OUT = 5  # One sentence in this many is held out to check the adaptation.


class HmmEnrolment:
    """Goes on from the HMMs of `earlier`, a profile that was read from `path` or is empty."""

    def __init__(self, settings: Settings, earlier: Profile, path: Path) -> None:
        self._lexicon, self._model = Lexicon("ja"), load_model(settings.hmm_model)
        self.unadapted = Spotter(self._model, self._lexicon)
        self._earlier = self._draft = hmms_of(earlier, self._model, path)

    def drafted(self, profile: Profile, recording: Recording) -> Profile:
        """`profile` with a rough adaptation to one more recording, for an unfinished enrolment."""
        assert recording.reading
        self._draft = adapt(self._model, [recording.reading], self._draft, passes=1)
        return with_hmms(profile, self._model, self._draft)

    def finished(self, profile: Profile, recordings: Sequence[Recording]) -> Profile:
        """`profile` with HMMs adapted to `recordings`, unless they do worse on held-out ones.

        With too few sentences to hold one out, it is returned as it is.
        """
        readings = [(one, one.reading) for one in recordings if one.reading]
        texts = list(dict.fromkeys(one.text for one, _ in readings))
        if len(texts) < (1 if self._earlier.statistics else 2):
            return profile
        held, trial = set(texts[::-_HELD_OUT]), self._earlier
        if rest := [reading for one, reading in readings if one.text not in held]:
            trial = adapt(self._model, rest, trial, passes=2)
        before, after = self._errors(trial, [one for one, _ in readings if one.text in held])
        if after > before:
            raise KowairoError(
                f"adaptation raised the error on held-out recordings from {before:.1%} to "
                f"{after:.1%}, so the profile was not saved; record more sentences"
            )
        everything = [reading for _, reading in readings]
        adapted = adapt(self._model, everything, self._earlier, start=trial.speaker, passes=1)
        summary = msgspec.structs.replace(profile.summary, error_before=before, error_after=after)
        return with_hmms(replace(profile, summary=summary), self._model, adapted)

    def _errors(self, adapted: Adapted, recordings: Sequence[Recording]) -> tuple[float, float]:
        """The share of phones that a free spelling gets wrong, without and with `adapted`."""
        spotter = Spotter(self._model, self._lexicon, adapted)
        errors, total = np.zeros(2), 0
        for recording in recordings:
            assert recording.reading
            said = [name for name in self._lexicon.phones(recording.text) if name != PAUSE]
            hearing = spotter.models.hear(recording.reading.features)
            for index, kana in enumerate(
                (recording.spelling, Evidence(spotter, hearing).spelling[1])
            ):
                heard = [name for mora in kana for name in self._lexicon.morae[mora]]
                errors[index] += Levenshtein.distance(said, heard)
            total += len(said)
        before, after = (errors / total).tolist()
        return before, after
