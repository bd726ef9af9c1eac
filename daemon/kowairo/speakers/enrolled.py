"""The enrolled speakers, as the recogniser's process needs them."""

import hashlib
import shlex
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from kowairo.config import Settings
from kowairo.emotion import storage
from kowairo.emotion.results import Baseline
from kowairo.interfaces import Samples
from kowairo.speakers import profiles
from kowairo.speakers.naming import Roster
from kowairo.speakers.prints import log_odds, merged
from kowairo.speakers.profile_format import Profile
from kowairo.speakers.results import KnownSpeaker, VoiceSample
from kowairo.speakers.voiceprints import printer_calibration, printer_name

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence
    from kowairo.speakers.adapted_speakers import AdaptedSpeakers


_ALIKE_ODDS = 10.0  # Two development speakers stayed under 7, and one person in quiet over 15.


def emotion_fingerprint(settings: Settings) -> str:
    """A hash of the emotion model. A neutral point holds only for the model that gave it."""
    file = storage.locate(settings.model)
    fit = file.is_file() and file.stat().st_size <= storage.LARGEST
    return hashlib.sha256(file.read_bytes()).hexdigest() if fit else ""


class EnrolledSpeakers:
    """The profiles that `settings.speakers` names. Several threads may use them at once."""

    known: list[KnownSpeaker]
    """What the tracker needs to know of each."""
    notices: list[str]
    """What the user should be told about them."""

    def __init__(self, settings: Settings, spoken_phrases: Sequence[str]) -> None:
        found = profiles.load_named(settings.speakers)
        self.known, self.notices = [], []
        if found:
            embedder = storage.load_front_end(settings.model)[0].embedder or ""
            keys = printer_name(settings), embedder, emotion_fingerprint(settings)
            for path, profile in found.items():
                self._add(path.stem, profile, *keys)
            self._tell_of_doubles(settings)
        elif settings.speakers:
            self.notices.append("there are no profiles yet; make one with: kowairo enroll NAME")
        self._roster = Roster(self.known)
        self._adapted: AdaptedSpeakers | None = None
        if any(profile.summary.acoustic_model for profile in found.values()):
            from kowairo.hmm.htk import load_model
            from kowairo.speakers import adapted_speakers

            model = load_model(settings.hmm_model)
            self._adapted = adapted_speakers.AdaptedSpeakers(model, found, spoken_phrases)
            self._adapted.warm_up()

    def evidence(self, samples: Samples, voice: VoiceSample) -> "Evidence | None":
        """What the nearest speaker's HMMs make of Japanese speech, or None if nobody has any.

        They are tried however far the voice is, because a shout is far from its owner's print.
        A profile without a print competes by how well its HMMs fit.
        """
        if self._adapted is None:
            return None
        names, odds, named = list(self._adapted.spotters), {}, None
        if voice.print and voice.calibration:
            odds = self._roster.odds(voice.print, voice.calibration)
            named = self._roster.name(voice.print, voice.calibration)
        nearest = sorted(odds.keys() & names, key=odds.__getitem__)[-1:]
        printless = [] if named in names else [name for name in names if name not in odds]
        return self._adapted.evidence(samples, nearest + printless)

    def _tell_of_doubles(self, settings: Settings) -> None:
        voices = {one.name: merged(one.prints) for one in self.known if one.prints}
        calibration = printer_calibration(settings)
        self.notices += [
            f"{first} and {second} have nearly the same voice, so neither will often be named; "
            "if they are one person, delete one profile"
            for first, second in combinations(voices, 2)
            if log_odds(voices[first], voices[second], calibration) > _ALIKE_ODDS
        ]

    def _add(self, name: str, profile: Profile, printer: str, embedder: str, model: str) -> None:
        prints = tuple(profile.prints.get(printer, {}).values())
        calm, point = profile.baselines.get(embedder), profile.summary.neutral.get(model)
        baseline = calm
        if point:
            calm = calm or Baseline()
            baseline = Baseline(calm.embedding, calm.utterances, (point.valence, point.arousal))
        self.known.append(
            KnownSpeaker(name, prints, baseline, bool(profile.summary.acoustic_model))
        )
        remedy = f"kowairo enroll {shlex.quote(name)} --extend --voice-only"
        if not prints:
            lack = "a voice print from another model" if profile.prints else "no voice print"
            self.notices.append(
                f"the profile of {name} has {lack}, so it names nobody; "
                f"twenty seconds of speech add the print and the calm baseline: {remedy}"
            )
        elif not baseline and (profile.summary.neutral or profile.baselines):
            self.notices.append(
                f"the calm baseline of {name} is for another emotion model, and is not used; "
                f"measure it again with: {remedy}"
            )
