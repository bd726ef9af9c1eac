"""From a speaker's recordings to their profile."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.errors import KowairoError
from kowairo.hmm.adaptation import UNSORTED, Adapted, adapt
from kowairo.hmm.graph import PAUSE
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.spotter import Evidence, Spotter
from kowairo.speakers import profiles
from kowairo.speakers.enrolled import emotion_fingerprint
from kowairo.speakers.profiles import Neutral, Profile, Summary
from kowairo.speakers.prompts import CALM
from kowairo.speakers.recordings import Recording

LONGEST_S = 1800
"""The most speech that one enrolment takes."""

_CALM = (CALM, "calm", "normal", "neu", "平静", "通常", "普通")
_NEUTRAL_TAKES = 8
_HELD_OUT = 5  # one sentence in this many


class Enrolment:
    """One sitting. It goes on from an unfinished one and, with `extend`, from the profile."""

    def __init__(
        self, name: str, settings: Settings, extend: bool = False, afresh: bool = False
    ) -> None:
        self._path, self._draft_path = (
            profiles.location(name, suffix) for suffix in (profiles.FINISHED, profiles.DRAFT)
        )
        resume = self._draft_path.exists()
        if resume and afresh:  # only what was itself begun afresh
            resume = not profiles.load(self._draft_path).summary.extends
        if self._path.exists() and not (resume or extend or afresh):
            raise KowairoError(f"{name} is enrolled already; add --extend or --replace")
        self._lexicon = Lexicon(settings.language)
        self._model = model = load_model(settings.hmm_model)
        self.unadapted = Spotter(model, self._lexicon)
        self._earlier = Profile(Summary(acoustic_model=model.fingerprint), Adapted(model.means))
        if resume:
            self._earlier = profiles.load(self._draft_path, model)
        elif extend:
            found = profiles.load(self._path, model)
            self._earlier = Profile(replace(found.summary, extends=True), found.adapted)
        self._draft = self._earlier
        self._emotion, self._emotion_model = (
            EmotionAnalyzer(settings),
            emotion_fingerprint(settings),
        )
        self._embedder = EmbeddingExtractor(settings)
        self.recordings: list[Recording] = []
        self.prompts = self._earlier.summary.prompts
        """How many prompts lie behind the speaker."""

    def keep(self, recording: Recording) -> None:
        """Add a prompted take, and save the statistics so far, from which a sitting can resume."""
        self.recordings.append(recording)
        adapted = adapt(self._model, [recording.take], self._draft.adapted, passes=1)
        calm = [recording] if recording.take.category in _CALM else []
        summary = self._counted(self._draft.summary, [recording], self._points(calm))
        self._draft = Profile(summary, adapted)
        profiles.save(self._draft_path, self._draft)

    def finish(self) -> Summary:
        """Save the profile, unless it does worse than no profile on takes that were held out."""
        texts = list(dict.fromkeys(recording.text for recording in self.recordings))
        if len(texts) < (1 if self._earlier.summary.takes else 2):
            raise KowairoError("too few takes could be used; record at least two sentences")
        held = set(texts[::-_HELD_OUT])
        takes = [recording.take for recording in self.recordings]
        calm = [one for one in self.recordings if one.take.category in _CALM]
        unlabelled = not any(take.category for take in takes)
        with ThreadPoolExecutor(1) as pool:
            points = pool.submit(self._points, self.recordings if unlabelled else calm)
            trial = self._earlier.adapted
            if rest := [one.take for one in self.recordings if one.text not in held]:
                trial = adapt(self._model, rest, trial, passes=2)
            before, after = self._errors(trial, [r for r in self.recordings if r.text in held])
            if after > before:
                raise KowairoError(
                    f"adaptation raised the error on held-out takes from {before:.1%} to "
                    f"{after:.1%}, so the profile was not saved; record more sentences"
                )
            adapted = adapt(
                self._model, takes, self._earlier.adapted, start=trial.speaker, passes=1
            )
        # Unlabelled speech counts as calm only if it is all of one kind.
        new = adapted.statistics.keys() - self._earlier.adapted.statistics.keys()
        varied = unlabelled and new - {UNSORTED}
        summary = self._counted(
            self._earlier.summary, self.recordings, [] if varied else points.result()
        )
        summary = replace(
            summary, categories=tuple(adapted.statistics), error_before=before, error_after=after
        )
        profiles.save(self._path, Profile(summary, adapted))
        self._draft_path.unlink(missing_ok=True)
        return summary

    def _errors(self, adapted: Adapted, recordings: Sequence[Recording]) -> tuple[float, float]:
        """The share of phones that a free spelling gets wrong, without and with `adapted`."""
        spotter = Spotter(self._model, self._lexicon, adapted)
        errors, total = np.zeros(2), 0
        for recording in recordings:
            said = [name for name in self._lexicon.phones(recording.text) if name != PAUSE]
            _, spelling = Evidence(spotter, spotter.models.hear(recording.take.features)).spelling
            for index, kana in enumerate((recording.spelling, spelling)):
                heard = [name for mora in kana for name in self._lexicon.morae[mora]]
                errors[index] += Levenshtein.distance(said, heard)
            total += len(said)
        before, after = (errors / total).tolist()
        return before, after

    def _points(self, calm: Sequence[Recording]) -> list[tuple[float, float]]:
        chosen = sorted(calm, key=lambda recording: abs(recording.seconds - 3))[:_NEUTRAL_TAKES]
        estimates = (
            self._emotion.estimate(
                self._emotion.observe(one.samples), self._embedder.embed(one.samples), one.text
            )
            for one in chosen
        )
        return [(estimate.valence, estimate.arousal) for estimate in estimates]

    def _counted(
        self, summary: Summary, added: Sequence[Recording], points: list[tuple[float, float]]
    ) -> Summary:
        neutral = dict(summary.neutral)
        if points:
            old = neutral.get(self._emotion_model)
            points = points + ([(old.valence, old.arousal)] * old.takes if old else [])
            valence, arousal = np.mean(points, axis=0).tolist()
            neutral[self._emotion_model] = Neutral(valence, arousal, len(points))
        return replace(
            summary,
            takes=summary.takes + len(added),
            seconds=summary.seconds + sum(recording.seconds for recording in added),
            neutral=neutral,
            prompts=self.prompts,
        )
