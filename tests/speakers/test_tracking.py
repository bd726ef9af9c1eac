import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.config import Settings
from kowairo.emotion.results import Baseline, Embedding, Emotion
from kowairo.speakers.mood import with_calm
from kowairo.speakers.prints import Calibration, VoicePrint, merged, unit
from kowairo.speakers.results import Identity, KnownSpeaker, VoiceSample
from kowairo.speakers.tracking import EXPIRY_S, MOST_VOICES, Tracker

SIZE = 256
CALM, ANGRY = Emotion(0.02, -0.03, "neutral", 0.9, True), Emotion(-0.6, 0.7, "angry", 0.9, True)


def said(person, seed=0, seconds=3.0):
    """A person's direction, plus noise that is larger for a short utterance."""
    direction = np.random.default_rng(person).normal(size=SIZE)
    noise = np.random.default_rng([person, seed, 1]).normal(size=SIZE)
    heard = VoicePrint.of(direction + noise * (1.2 / seconds) ** 0.5, seconds)
    return VoiceSample(heard, seconds, calibration=Calibration(0.65, 0.15, 0.11))


def known(name, person, baseline=None):
    return KnownSpeaker(name, (merged(said(person, 100 + n).print for n in range(8)),), baseline)


def embedding(value):
    return Embedding(np.full(3, value, np.float32), np.empty((0, 3), np.float16))


class Scene:
    def __init__(self, *people, **settings):
        self.tracker, self.now = Tracker(Settings(**settings)), 0
        self.tracker.enrol(people)

    def hear(self, person, seconds=3.0, channel=None):
        self.now += 4
        sample, span = said(person, int(self.now), seconds), (self.now - seconds, self.now)
        identity = self.tracker.identify(sample, *span, channel)
        self.tracker.confirm(identity, sample, *span)
        return identity

    def feel(self, person, emotion, value=0.0):
        return self.tracker.learn(self.hear(person), embedding(value), emotion, self.now)


def test_people_keep_their_voices_and_only_the_enrolled_are_named():
    scene = Scene(known("aiko", 1), known("ben", 2), KnownSpeaker("old"))
    heard = [scene.hear(person) for person in (7, 1, 7, 2, 8, 1)]
    assert [one.voice for one in heard] == ["v1", "v2", "v1", "v3", "v4", "v2"]
    assert [one.speaker for one in heard] == [None, "aiko", None, "ben", None, "aiko"]


def test_a_voice_that_fits_two_profiles_gets_neither_name():
    assert Scene(known("aiko", 1), known("her twin", 1)).hear(1).speaker is None


def test_a_word_too_short_to_tell_stays_with_the_voice_but_not_the_name():
    scene = Scene(known("aiko", 1))
    scene.hear(1)
    assert scene.hear(9, seconds=0.03) == Identity("v1", None)


def test_a_shout_keeps_the_voice_that_spoke_last():
    scene = Scene()
    scene.hear(1)
    changed = merged([said(1).print, said(2).print, said(3).print, said(4).print, said(5).print])
    for agitation, voice in ((0.1, "v2"), (1.0, "v1")):
        sample = replace(said(1), print=replace(changed, weight=1), agitation=agitation)
        assert scene.tracker.identify(sample, 5, 8).voice == voice


def between(scene, person, seed, likeness):
    """An utterance of `person` whose cosine with the first voice's print is `likeness`."""
    first, own = said(1, 4).print.vector, said(person, seed).print.vector
    vector = likeness * first + (1 - likeness**2) ** 0.5 * unit(own - (own @ first) * first)
    sample = replace(said(person), print=VoicePrint.of(vector, 3.0))
    scene.now += 4
    identity = scene.tracker.identify(sample, scene.now - 3, scene.now)
    scene.tracker.confirm(identity, sample, scene.now - 3, scene.now)
    return identity.voice


def test_one_odd_utterance_founds_no_voice():
    scene = Scene()
    scene.hear(1)
    assert [between(scene, 2, 0, 0.425), scene.hear(1).voice] == ["v1", "v1"]


def test_doubtful_utterances_do_not_draw_a_voice_towards_someone_else():
    scene = Scene()
    scene.hear(1)
    assert {between(scene, 2, seed, 0.425) for seed in range(5)} == {"v1"}
    assert [scene.hear(2).voice, scene.hear(1).voice] == ["v2", "v1"]


def test_a_likeness_that_names_in_quiet_does_not_when_both_sides_are_noisy():
    def named(noise):
        [own] = known("aiko", 1).prints
        scene = Scene(KnownSpeaker("aiko", (replace(own, noise=noise),)))
        vector = unit(0.58 * own.vector + 0.81 * said(2).print.vector)
        sample = replace(said(2), print=VoicePrint.of(vector, 3.0, noise))
        return scene.tracker.identify(sample, 0, 3).speaker

    assert (named(0.0), named(1.0)) == ("aiko", None)


def test_identifying_changes_nothing():
    scene = Scene(known("aiko", 1))
    scene.hear(5)
    before = pickle.dumps(scene.tracker)
    answers = {scene.tracker.identify(said(6), 10, 13) for _ in range(3)}
    assert (answers, pickle.dumps(scene.tracker)) == ({Identity("v2")}, before)


def test_voices_expire_and_ids_are_never_used_again():
    scene = Scene()
    scene.hear(1)
    scene.now += EXPIRY_S + 1
    scene.tracker.expire(scene.now)
    assert len(scene.tracker) == 0
    assert scene.hear(1).voice == "v2"
    scene.tracker.forget()
    assert scene.hear(1).voice == "v3"


def test_a_thousand_visitors_take_no_more_room_than_fifty():
    scene, sizes = Scene(), []
    for person in range(1000):
        scene.feel(person, CALM)
        if person in (50, 999):
            sizes.append(len(pickle.dumps(scene.tracker)))
    assert len(scene.tracker) == MOST_VOICES
    assert sizes[1] < 1.05 * sizes[0]


def test_without_tracking_only_the_enrolled_are_known():
    scene = Scene(known("aiko", 1), tracking=False)
    assert [scene.hear(7), scene.hear(1)] == [Identity(), Identity("v1", "aiko")]
    assert scene.feel(7, CALM) is None


def test_a_channel_is_one_voice_whoever_speaks_and_however_late():
    scene = Scene(known("aiko", 1))
    heard = [scene.hear(person, channel=channel) for person, channel in ((1, 0), (1, 1), (2, 0))]
    scene.now += 2 * EXPIRY_S
    heard.append(scene.hear(3, channel=1))
    assert [one.voice for one in heard] == ["v1", "v2", "v1", "v2"]
    assert [one.speaker for one in heard] == ["aiko", "aiko", None, None]


def test_a_profile_that_is_unloaded_names_nobody():
    scene = Scene(known("aiko", 1))
    scene.hear(1)
    scene.tracker.enrol([])
    assert scene.hear(1) == Identity("v1", None)


def test_a_visitor_who_arrives_angry_gets_a_baseline_only_once_calm():
    scene = Scene()
    for _ in range(5):
        mood = scene.feel(7, ANGRY, 9.0)
    assert (mood.arousal, mood.arousal_trend) == (ANGRY.arousal, 0)
    assert scene.tracker.baseline(Identity("v1")) is None
    scene.feel(7, CALM, 1.0), scene.feel(7, CALM, 3.0)
    baseline = scene.tracker.baseline(Identity("v1"))
    assert (baseline.embedding.tolist(), baseline.utterances) == ([2, 2, 2], 2)


def test_a_baseline_from_another_embedder_is_begun_again():
    assert with_calm(Baseline(np.ones(5), 8), embedding(2), CALM).embedding.tolist() == [2, 2, 2]


def test_the_enrolled_baseline_goes_with_the_name():
    scene = Scene(known("aiko", 1, calm := Baseline(np.ones(3), 8)))
    assert scene.tracker.baseline(scene.hear(1)) is calm
    assert scene.tracker.baseline(scene.hear(7)) is None


def test_each_voice_has_its_own_mood_and_trend():
    scene = Scene()
    for _ in range(4):
        scene.feel(1, CALM), scene.feel(2, CALM)
    for _ in range(3):
        rising, steady = scene.feel(1, ANGRY).to_dict(), scene.feel(2, CALM).to_dict()
    assert rising["trend"]["valence"] < -0.1 < 0.1 < rising["trend"]["arousal"]
    assert steady == {"valence": 0.02, "arousal": -0.03, "trend": {"valence": 0, "arousal": 0}}


def test_an_estimate_without_confidence_feeds_no_average():
    scene, unsure = Scene(), Emotion(0.9, 0.9, "uncertain", 0.0, False)
    assert scene.feel(1, unsure) is None
    assert scene.feel(1, CALM) == scene.feel(1, unsure)


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(0, 500)), min_size=1, max_size=20))
def test_a_mood_lies_among_the_estimates(steps):
    scene = Scene()
    for valence, wait in steps:
        scene.now += wait
        mood = scene.feel(1, Emotion(valence, 0, "neutral", 0.5, True))
    values = [valence for valence, _ in steps]
    assert min(values) - 1e-4 <= mood.valence <= max(values) + 1e-4


@pytest.mark.parametrize("show", [repr, str])
def test_a_print_shows_no_numbers_of_the_voice(show):
    assert "array" not in show(said(1))
