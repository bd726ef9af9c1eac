"""Adding voice prints and the calm baseline to a profile. Any language will do, without text."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.results import Baseline
from kowairo.speakers.enrolled import emotion_fingerprint
from kowairo.speakers.enrolment_prints import EnrolmentClip, enrolment_print
from kowairo.speakers.prints import log_odds, merged
from kowairo.speakers.profile_format import Neutral, Profile
from kowairo.speakers.recordings import Recording
from kowairo.speakers.voiceprints import VoiceAnalyzer, printer_calibration, printer_name

_MOST_STYLES = 16  # Recordings of any further style share one print.
_MOST_PER_STYLE = 12  # More recordings of one style than this no longer improve its print.
_MOST_CALM = 8
_STRANGER_ODDS = -6.0  # A development speaker's own anger, or another room, stayed above -2.
_BEST_S = 3.0  # Recordings of about this length are the most like what the daemon hears.


class VoiceEnrolment:
    """Holds the voice printer and the emotion model of `settings`."""

    def __init__(self, settings: Settings) -> None:
        self._voices = VoiceAnalyzer(settings.replace(tracking=True))
        self._printer, self._calibration = printer_name(settings), printer_calibration(settings)
        self._embedder, self._emotion = EmbeddingExtractor(settings), EmotionAnalyzer(settings)
        self._emotion_model = emotion_fingerprint(settings)

    def is_stranger(self, profile: Profile, recordings: Sequence[Recording]) -> bool:
        """Whether the voice in `recordings` is clearly none that `profile` has a print of."""
        known = profile.prints.get(self._printer)
        if not (known and recordings):
            return False
        heard = merged(
            filter(None, (self._voices.measure(r.samples).print for r in _some(recordings)))
        )
        odds = (log_odds(heard, style, self._calibration) for style in known.values())
        return max(odds) < _STRANGER_ODDS

    def with_prints(self, profile: Profile, recordings: Sequence[Recording]) -> Profile:
        """`profile` with each recording added to the print of its style."""
        styles = dict(profile.prints.get(self._printer, {}))
        for category in dict.fromkeys(recording.category for recording in recordings):
            own = [recording for recording in recordings if recording.category == category]
            style = category if category in styles or len(styles) < _MOST_STYLES else ""
            added = enrolment_print(
                [EnrolmentClip.of(self._voices, one.samples) for one in _some(own)]
            )
            styles[style] = merged(filter(None, [styles.get(style), added]))
        return replace(profile, prints={**profile.prints, self._printer: styles})

    def with_baseline(self, profile: Profile, calm: Sequence[Recording]) -> Profile:
        """`profile` with calm recordings added to its mean embedding and its neutral point."""
        chosen = sorted(calm, key=lambda recording: abs(recording.seconds - _BEST_S))[:_MOST_CALM]
        if not chosen:
            return profile
        embeddings = [self._embedder.embed(recording.samples) for recording in chosen]
        baselines, neutral = dict(profile.baselines), dict(profile.summary.neutral)
        if name := self._embedder.name:
            old = baselines.get(name, Baseline())
            total = np.sum([embedding.mean for embedding in embeddings], axis=0)
            total += 0 if old.embedding is None else old.utterances * old.embedding
            count = old.utterances + len(chosen)
            baselines[name] = Baseline(total / count, count)
        points = []
        for recording, embedding in zip(chosen, embeddings, strict=True):
            observation = self._emotion.observe(recording.samples)
            text = recording.text if recording.reading else ""
            emotion = self._emotion.estimate(observation, embedding, text, "ja")
            points.append((emotion.valence, emotion.arousal))
        if point := neutral.get(self._emotion_model):
            points += [(point.valence, point.arousal)] * point.recordings
        valence, arousal = np.mean(points, axis=0).tolist()
        neutral[self._emotion_model] = Neutral(valence, arousal, len(points))
        summary = msgspec.structs.replace(profile.summary, neutral=neutral)
        return replace(profile, summary=summary, baselines=baselines)


def _some(recordings: Sequence[Recording]) -> Sequence[Recording]:
    """As many as a print needs, evenly spread."""
    return recordings[:: -(-len(recordings) // _MOST_PER_STYLE)]
