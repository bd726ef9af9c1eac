"""From a speaker's recordings to their profile."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.hmm.adaptation import UNSORTED
from kowairo.speakers import profiles
from kowairo.speakers.hmm_enrolment import HmmEnrolment
from kowairo.speakers.profile_format import Profile
from kowairo.speakers.prompts import CALM
from kowairo.speakers.recordings import Recording
from kowairo.speakers.voice_enrolment import VoiceEnrolment

LONGEST_S = 1800
"""The most speech that one enrolment accepts."""
ENOUGH_S = 20
"""The seconds of speech that are asked for when there is no text."""

_LEAST_S = 6  # A print of less speech than this would name the wrong people.
_CALM = (CALM, "calm", "normal", "neu", "平静", "通常", "普通")


class Enrolment:
    """One enrolment. It goes on from an unfinished one and, with `extend`, from the profile.

    Without `adapting` it needs no acoustic model, and leaves the profile's HMMs as they are.
    """

    def __init__(
        self,
        name: str,
        settings: Settings,
        extend: bool = False,
        afresh: bool = False,
        adapting: bool = True,
    ) -> None:
        self._path, self._draft_path = (
            profiles.location(name, suffix) for suffix in (profiles.FINISHED, profiles.DRAFT)
        )
        if self._path.stem.lower() == profiles.EVERYONE and not extend:
            raise KowairoError(f"{name!r} stands for every profile; choose another name")
        resume = self._draft_path.exists()
        if resume and (afresh or (extend and self._path.exists())):
            # A draft of the other kind would bring the old profile back, or overwrite it.
            resume = profiles.load(self._draft_path).summary.extends != afresh
        if self._path.exists() and not (resume or extend or afresh):
            raise KowairoError(f"{name} is enrolled already; add --extend or --replace")
        self._earlier, origin = Profile(), self._draft_path if resume else self._path
        if resume:
            self._earlier = profiles.load(origin)
        elif extend:
            self._earlier = _summarised(profiles.load(origin), extends=True)
        self._draft = self._earlier
        self._extended = self._earlier if extend and not resume else None
        self._hmms = HmmEnrolment(settings, self._earlier, origin) if adapting else None
        self.unadapted = self._hmms.unadapted if self._hmms else None
        """The speaker-independent HMMs, which check a recording against its text."""
        self._voice = VoiceEnrolment(settings)
        self.recordings: list[Recording] = []
        self.prompts = self._earlier.summary.prompts
        """How many prompts the speaker has been through."""

    def keep(self, recording: Recording) -> None:
        """Add a prompted recording, and save a draft from which the enrolment can resume."""
        assert self._hmms
        self.recordings.append(recording)
        calm = [recording] if recording.category in _CALM else []
        self._draft = self._with_voice(
            self._hmms.drafted(self._draft, recording), [recording], calm
        )
        profiles.save(self._draft_path, self._draft)

    def finish(self) -> Profile:
        """Save the profile, unless there is too little speech or its HMMs do worse than none."""
        profile, recordings = self._earlier, self.recordings
        if self._extended and self._voice.is_stranger(self._extended, recordings):
            self._draft_path.unlink(missing_ok=True)
            raise KowairoError(
                f"this does not sound like {self._path.stem}, so the profile is unchanged; "
                "check the name, or start again with --replace"
            )
        if self._hmms:
            profile = self._hmms.finished(profile, recordings)
        seconds = sum(recording.seconds for recording in recordings)
        if profile is self._earlier and seconds < _LEAST_S:
            raise KowairoError(
                f"only {seconds:.0f} s of speech could be used; record about {ENOUGH_S} s"
            )
        calm = [recording for recording in recordings if recording.category in _CALM]
        # Unlabelled speech counts as calm, unless the adaptation found several kinds in it.
        clusters = {*profile.summary.categories} - {*self._earlier.summary.categories, UNSORTED}
        if not clusters and not any(recording.category for recording in recordings):
            calm = recordings
        profile = self._with_voice(profile, recordings, calm)
        profiles.save(self._path, profile)
        self._draft_path.unlink(missing_ok=True)
        return profile

    def _with_voice(
        self, profile: Profile, added: Sequence[Recording], calm: Sequence[Recording]
    ) -> Profile:
        return _summarised(
            self._voice.with_baseline(self._voice.with_prints(profile, added), calm),
            recordings=profile.summary.recordings + len(added),
            seconds=profile.summary.seconds + sum(recording.seconds for recording in added),
            prompts=self.prompts,
        )


def _summarised(profile: Profile, **changes: Any) -> Profile:
    return replace(profile, summary=msgspec.structs.replace(profile.summary, **changes))
