"""Measuring how a voice printer's cosines turn into odds, in quiet and in noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from kowairo.audio.conversion import read_audio
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import Samples, load_plugin
from kowairo.speakers.enrolment_prints import EnrolmentClip, enrolment_print
from kowairo.speakers.prints import Calibration, VoicePrint, cosine_odds, expected_cosines
from kowairo.speakers.voiceprints import VoiceAnalyzer
from kowairo.training.corpora.corpus import Example, speaker_names

Scene = Callable[[Samples, int], Samples]
"""Puts the clip with this number into some room and noise."""

_PROFILE = 8  # A profile's print is made of this many clips.
_DRAWS = 12
_TAIL = 0.995  # A name is at stake at about this quantile of strangers' odds.
_SHARES = np.arange(0, 0.6, 0.005)


@dataclass(frozen=True)
class Trials:
    """Comparisons of enrolled prints, in rows, with single utterances, in columns."""

    cosines: Samples
    enrolled: Samples
    """The weights and the noises, of shape (2, rows, 1)."""
    heard: Samples
    """The weights and the noises, of shape (2, columns)."""
    own: NDArray[np.bool_]
    strangers: NDArray[np.bool_]

    @classmethod
    def of(
        cls,
        enrolling: Sequence[EnrolmentClip],
        heard: Sequence[VoicePrint],
        speakers: NDArray[np.str_],
        count: int = _PROFILE,
    ) -> "Trials":
        """Each enrolled print merges `count` clips, with none of which it is compared."""
        random, clips = np.random.default_rng(0), np.arange(len(speakers))
        draws = [
            random.choice(clips[speakers == name], count, replace=False)
            for name, total in zip(*np.unique(speakers, return_counts=True), strict=True)
            for _ in range(_DRAWS)
            if count < total
        ]
        enrolled = [enrolment_print([enrolling[number] for number in draw]) for draw in draws]
        same = np.array([speakers == speakers[draw[0]] for draw in draws])
        return cls(
            np.inner([one.vector for one in enrolled], [one.vector for one in heard]),
            np.array([(one.weight, one.noise) for one in enrolled]).T[..., None],
            np.array([(one.weight, one.noise) for one in heard]).T,
            same & ~np.array([np.isin(clips, draw) for draw in draws]),
            ~same,
        )

    def odds(self, calibration: Calibration) -> Samples:
        return cosine_odds(self.cosines, self.enrolled, self.heard, calibration)

    def errors(self, calibration: Calibration) -> Samples:
        """Each cosine less its expected value, scaled so that their squares sum to a variance."""
        means = expected_cosines(self.enrolled, self.heard, calibration)
        kinds = zip(means, (self.own, self.strangers), strict=True)
        return np.concatenate([(self.cosines - m)[k] / np.sqrt(2 * k.sum()) for m, k in kinds])

    def tail(self, calibration: Calibration) -> float:
        """The odds that only the most similar strangers reach."""
        return float(np.quantile(self.odds(calibration)[self.strangers], _TAIL))


def fitted(
    pairs: Trials, masked: Sequence[Trials], quiet: Trials, noisy: Sequence[Trials]
) -> Calibration:
    """From `pairs` of single clips in quiet, and from such pairs with one side `masked` by noise.

    The other trials are of profiles, which were made where they are tested. `shared` is the least
    at which no noise brings the most similar strangers nearer to a profile than quiet does.
    """

    def errors(values: Samples) -> Samples:
        trying = Calibration(values[0], values[1], 1, values[2], 0)
        return np.concatenate([one.errors(trying) for one in (pairs, *masked)])

    bounds = (0.01, -1, 0), (0.99, 1, 0.9)
    same, different, masking = least_squares(errors, (0.5, 0.1, 0.2), bounds=bounds).x.tolist()
    deviation = float(np.linalg.norm(pairs.errors(Calibration(same, different, 1, masking, 0))))
    for shared in _SHARES.tolist():
        calibration = Calibration(same, different, deviation, masking, shared)
        if all(one.tail(calibration) <= quiet.tail(calibration) for one in noisy):
            break
    return calibration


def measured(
    voices: VoiceAnalyzer, examples: Sequence[Example], scenes: Sequence[Scene]
) -> Calibration:
    """From calm sentences on one microphone, by people whom the printer did not learn from."""
    settings, speakers = Settings(), speaker_names(examples)
    detector = load_plugin("detectors", settings.detector)()
    clips = [whole_utterance(read_audio(e.clip.path), detector, settings).samples for e in examples]

    def heard(samples: Samples) -> VoicePrint:
        found = voices.measure(samples).print
        assert found
        return found

    def both(versions: Sequence[Samples]) -> tuple[list[EnrolmentClip], list[VoicePrint]]:
        pairs = [(EnrolmentClip.of(voices, samples), heard(samples)) for samples in versions]
        return [clip for clip, _ in pairs], [one for _, one in pairs]

    enrolling, quiet = both(clips)
    noisy = [both([scene(clip, number) for number, clip in enumerate(clips)]) for scene in scenes]
    single = [EnrolmentClip(one, ()) for one in quiet]
    return fitted(
        Trials.of(single, quiet, speakers, 1),
        [Trials.of(single, prints, speakers, 1) for _, prints in noisy],
        Trials.of(enrolling, quiet, speakers),
        [Trials.of(*prints, speakers) for prints in noisy],
    )
