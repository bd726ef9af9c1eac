import pytest

from kowairo.config import Settings
from kowairo.speakers import enrolment, profiles
from kowairo.speakers.profile_format import Profile, Summary


@pytest.mark.parametrize(
    ("draft_extends", "option", "prompts"),
    [(False, "extend", 40), (True, "extend", 2), (False, "afresh", 2), (True, "afresh", 0)],
)
def test_a_draft_is_resumed_only_by_its_own_kind_of_enrolment(
    draft_extends, option, prompts, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(enrolment, "VoiceEnrolment", lambda settings: None)
    profiles.save(profiles.location("eri"), Profile(Summary(prompts=40)))
    draft = Profile(Summary(prompts=2, extends=draft_extends))
    profiles.save(profiles.location("eri", profiles.DRAFT), draft)
    begun = enrolment.Enrolment("eri", Settings(), adapting=False, **{option: True})
    assert begun.prompts == prompts
