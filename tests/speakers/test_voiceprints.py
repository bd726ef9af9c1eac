from types import SimpleNamespace

import numpy as np
import pytest

from kowairo.audio.segmenter import LEAD, TAIL
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE
from kowairo.speakers.changes import first_change
from kowairo.speakers.enrolment_prints import EnrolmentClip, enrolment_print
from kowairo.speakers.prints import log_odds, merged
from kowairo.speakers.results import VoiceSample
from kowairo.speakers.voiceprints import VoiceAnalyzer
from kowairo.training.corpora.rooms import with_noise
from support.speech import hush, say

WOMAN = [("駅の近くに小さなパン屋ができました", "ja"), ("午後から雨が降るそうです", "ja")]
MAN = [("The kettle is on the second shelf.", "en"), ("I usually walk to the station.", "en")]


@pytest.fixture(scope="module")
def voices():
    return VoiceAnalyzer(Settings())


def utterance(*sentences):
    """The samples of sentences with pauses of 0.25 s between them, and those pauses."""
    samples, pauses = np.zeros(LEAD * FRAME, np.float32), []
    for sentence in sentences:
        speech = say(*sentence)
        loud = np.flatnonzero(np.abs(speech) > 0.01)
        samples = np.r_[samples, speech[loud[0] : loud[-1]]]
        pauses.append((len(samples), len(samples) + RATE // 4))
        samples = np.pad(samples, (0, RATE // 4))
    samples = samples[: pauses.pop()[0] + TAIL * FRAME]
    return samples + hush(len(samples) / RATE), pauses


def test_a_print_follows_the_voice_and_not_the_words_or_the_level(voices):
    first, second, other = (voices.measure(*utterance(one)) for one in (*WOMAN, MAN[0]))
    quiet = voices.measure(utterance(WOMAN[0])[0] / 30)
    assert log_odds(first.print, second.print, first.calibration) > 2
    assert log_odds(first.print, other.print, first.calibration) < -2
    assert first.print.vector @ quiet.print.vector > 0.99


@pytest.mark.parametrize(
    ("sentences", "change"),
    [
        (WOMAN, None),
        (MAN, None),
        ([*WOMAN, MAN[0]], 1),
        ([MAN[0], *WOMAN], 0),
        ([WOMAN[0], *MAN, WOMAN[1]], 0),
    ],
)
def test_the_first_change_of_speaker_is_found(voices, sentences, change):
    assert voices.measure(*utterance(*sentences)).change == change


def test_noise_is_measured_and_makes_two_people_no_more_alike(voices):
    def in_noise(sentence, seed):
        samples, _ = utterance(sentence)
        hiss = np.random.default_rng(seed).standard_normal(len(samples), np.float32)
        return voices.measure(with_noise(samples, hiss, 8))

    woman, man = in_noise(WOMAN[0], 0), in_noise(MAN[0], 1)
    assert voices.measure(*utterance(WOMAN[0])).print.noise < 0.1 < 0.6 < woman.print.noise
    assert log_odds(woman.print, man.print, man.calibration) < -2
    assert log_odds(woman.print, in_noise(WOMAN[1], 2).print, man.calibration) > 0


def test_enrolling_in_a_hum_makes_no_visitor_in_that_hum_alike(voices):
    def in_hum(sentence):
        samples, _ = utterance(sentence)
        phases = 2 * np.pi * np.outer([190, 310, 570, 1100, 2300], np.arange(len(samples))) / RATE
        return with_noise(samples, np.sin(phases).sum(0, np.float32), 12)

    clips = [EnrolmentClip.of(voices, in_hum(one)) for one in MAN]
    enrolled, plain = enrolment_print(clips), merged(clip.print for clip in clips)
    own, visitor = (voices.measure(in_hum(one)) for one in (("Open the door.", "en"), WOMAN[0]))
    assert enrolled.vector @ visitor.print.vector < plain.vector @ visitor.print.vector - 0.2
    assert log_odds(enrolled, visitor.print, visitor.calibration) < 0
    assert enrolled.vector @ own.print.vector > enrolled.vector @ visitor.print.vector


def test_pauses_are_not_counted_as_speech(voices):
    apart = sum(voices.measure(*utterance(one)).seconds for one in WOMAN)
    assert voices.measure(*utterance(*WOMAN)).seconds == pytest.approx(apart)


@pytest.mark.parametrize("changes", [{"tracking": False, "speaker": "all"}, {"channel": "each"}])
def test_nothing_is_split_unless_voices_are_tracked_on_one_channel(changes):
    sample = VoiceAnalyzer(Settings().replace(**changes)).measure(*utterance(WOMAN[0], MAN[0]))
    assert (sample.change, bool(sample.print)) == (None, True)


def test_without_tracking_or_profiles_no_printer_is_loaded():
    idle = VoiceAnalyzer(Settings(tracking=False, voiceprinter="not installed"))
    assert idle.measure(*utterance(WOMAN[0])) == VoiceSample()


@pytest.mark.parametrize("seconds", [0.001, 0.03, 31])
def test_any_length_gives_a_print(voices, seconds):
    assert np.linalg.norm(voices.measure(hush(seconds)).print.vector) == pytest.approx(1, abs=1e-4)


def test_digital_silence_gives_none(voices):
    assert voices.measure(np.zeros(RATE, np.float32)) == VoiceSample()


@pytest.mark.parametrize(("pause_s", "doubtful"), [(0.3, True), (0.9, False)])
def test_a_change_is_sure_sooner_after_a_long_pause(pause_s, doubtful):
    rows = {True: [1, 0], False: [0.25, 0.97]}  # Their cosine gives log odds of about -7.5.
    printer = SimpleNamespace(
        calibration=(0.7, 0.1, 0.11),
        voice_prints=lambda _, spans: np.float32([rows[start == 0] for start, _ in spans]),
    )
    stretches = [
        (0, round(2.5 * RATE)),
        (round((2.5 + pause_s) * RATE), round((5 + pause_s) * RATE)),
    ]
    assert first_change(printer, np.zeros(6 * RATE), stretches, 0.0).doubtful == doubtful
