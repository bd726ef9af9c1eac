import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

from kowairo.audio.utterances import whole_utterance
from kowairo.audio.wav import write_wav
from kowairo.cli import enroll
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, Block, Entry, load_plugin
from kowairo.speakers import profiles
from kowairo.speakers.enrolled import EnrolledSpeakers
from kowairo.speakers.enrolment import Enrolment
from kowairo.speakers.naming import Roster
from kowairo.speakers.prompts import SCRIPT
from kowairo.speakers.recordings import Rejected, inspect
from kowairo.speakers.results import VoiceSample
from kowairo.speakers.voiceprints import VoiceAnalyzer
from kowairo.training.corpora.manifest import read_manifest
from kowairo.training.speakers import recordings as manifests
from support.acoustic import recordings, small_model, voiced
from support.speech import hush, kowairo, say, talk

ENGLISH = (
    "The kettle is on the second shelf in the kitchen.",
    "I usually walk to the station before eight.",
    "Please remind me to water the plants tomorrow.",
    "My sister lives in a small town by the sea.",
)


@pytest.fixture(scope="module", autouse=True)
def settings():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOWAIRO_HMM_MODEL", small_model())
        yield Settings(hmm_model=small_model())


@pytest.fixture(scope="module")
def ken(settings):
    [result] = lines(kowairo("enroll", "ken", "--manifest", recordings(), "--json", check=True))
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def cut(samples):
    return whole_utterance(samples, load_plugin("detectors", "silero")(), Settings())


def begun(name, settings, **options):
    """An enrolment that has heard the first eight of ken's recordings."""
    enrolment = Enrolment(name, settings, **options)
    with manifests.utterances(read_manifest(recordings())[:8], settings) as heard:
        enrolment.recordings += manifests.recordings(heard, enrolment.unadapted)
    return enrolment


def test_enrolment_lowers_the_error(ken):
    assert (ken["takes"], ken["categories"]) == (24, ["neutral", "angry"])
    assert ken["error_after"] < 0.8 * ken["error_before"]


def recognized(settings, text, style="neutral", phrases=(), words=()):
    plain = load_plugin("recognizers", "hmm")(settings)
    recognizer, _ = plain.guided(settings.replace(speaker="ken"), phrases, words)
    return recognizer.transcribe(cut(voiced(text, style)).samples)


def test_the_hmm_recogniser_finds_the_phrase_and_the_category(ken, settings):
    phrases = [Entry(text, text) for text in ("止まって", "傘を貸して", "傘を渡して")]
    for style in ("neutral", "angry"):
        result = recognized(settings, "傘を渡して", style, phrases)
        assert (result.text, result.category) == ("傘を渡して", style)
    assert recognized(settings, "今日は寒いですね", phrases=phrases).text not in str(phrases)


def test_a_word_loop_with_readings(ken, settings):
    words = [
        Entry("小鳥遊", "タカナシ"),
        *(Entry(w, w) for w in ("山田", "時計", "の", "を", "机")),
    ]
    assert recognized(settings, "タカナシの時計", words=words).text == "小鳥遊の時計"


def test_the_hmms_are_tried_on_a_voice_that_gets_no_name(ken, settings):
    chosen = settings.replace(speaker="ken")
    enrolled = EnrolledSpeakers(chosen, ["止まって", "窓を閉めて"])
    stranger = VoiceAnalyzer(chosen).measure(say("Nobody here has met me before.", "en"))
    assert Roster(enrolled.known).name(stranger.print, stranger.calibration) is None
    evidence = enrolled.evidence(cut(voiced("窓を閉めて", "angry")).samples, stranger)
    assert (evidence.phrase(), evidence.category, enrolled.notices) == (1, "angry", [])
    assert enrolled.known[0].baseline.utterances == 8


def test_a_profile_without_a_print_helps_recognition_until_one_is_added(ken, settings, tmp_path):
    whole = profiles.load(profiles.location("ken"))
    profiles.save(profiles.location("old"), replace(whole, prints={}, baselines={}))
    enrolled = EnrolledSpeakers(settings.replace(speaker="old"), ["止まって", "窓を閉めて"])
    [notice] = enrolled.notices
    assert notice.endswith("kowairo enroll old --extend --voice-only")
    assert enrolled.known[0].prints == ()
    assert enrolled.evidence(cut(voiced("止まって")).samples, VoiceSample()).phrase() == 0

    write_wav(file := tmp_path / "talk.wav", talk(*(prompt.text for prompt in SCRIPT[:9])))
    steps = lines(kowairo(*notice.split()[-4:], "--input", file, "--json", check=True))
    assert 20 <= steps[-2]["seconds"] < 24
    extended = profiles.load(profiles.location("old"))
    assert all(np.array_equal(extended.hmms[name], array) for name, array in whole.hmms.items())
    assert extended.prints and extended.baselines


def test_a_manifest_of_paths_enrols_a_voice_without_an_acoustic_model(tmp_path, monkeypatch):
    monkeypatch.setenv("KOWAIRO_HMM_MODEL", str(tmp_path / "absent"))
    write_wav(tmp_path / "long.wav", talk(*ENGLISH, language="en"))
    (manifest := tmp_path / "m.csv").write_text("path\nlong.wav\nmissing.wav\n")
    result = kowairo("enroll", "ann", "--manifest", manifest, "--json", check=True)
    [row] = lines(result)
    assert (row["takes"], row["voice_print"], row["hmms"]) == (len(ENGLISH), True, False)
    assert "missing.wav" in result.stderr
    settings = Settings(speaker="ann")
    enrolled, voices = EnrolledSpeakers(settings, []), VoiceAnalyzer(settings)
    heard = [say("Could you bring me a glass of water?", "en"), say("お水を持ってきてください")]
    samples = [voices.measure(cut(np.r_[hush(1), one, hush(1)]).samples) for one in heard]
    names = [Roster(enrolled.known).name(one.print, one.calibration) for one in samples]
    assert (names, enrolled.evidence(heard[1], samples[1])) == (["ann", None], None)


def test_a_profile_is_not_extended_with_another_voice_and_a_double_is_told_of(ken, tmp_path):
    write_wav(tmp_path / "long.wav", talk(*ENGLISH, language="en"))
    (manifest := tmp_path / "m.csv").write_text("path\nlong.wav\n")
    before = profiles.location("ken").read_bytes()
    result = kowairo("enroll", "KEN", "--extend", "--voice-only", "--manifest", manifest)
    assert "does not sound like ken" in result.stderr
    assert profiles.location("ken").read_bytes() == before
    profiles.location("double").write_bytes(before)
    [notice] = EnrolledSpeakers(Settings(speaker="Ken,double", hmm_model=small_model()), []).notices
    assert notice.startswith("ken and double have nearly the same voice")


def test_too_little_speech_enrols_nobody(tmp_path):
    write_wav(file := tmp_path / "short.wav", talk(ENGLISH[0], language="en"))
    result = kowairo("enroll", "bo", "--language", "en", "--input", file)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "record about 20 s" in result.stderr
    assert not profiles.location("bo").exists()


def test_a_microphone_is_heard_on_its_first_channel(settings):
    class Stereo:
        live = True

        def blocks(self):
            own, other = talk(*ENGLISH, language="en"), talk(*(one.text for one in SCRIPT[:6]))
            yield Block(np.stack([own, np.resize(other, len(own))], 1), RATE)

    def heard(source):
        enrolment = Enrolment("cy", settings, adapting=False)
        enroll.from_source(enrolment, source, settings, 2, True)
        return [recording.samples.tolist() for recording in enrolment.recordings]

    first = (Block(block.samples[:, :1], RATE) for block in Stereo().blocks())
    assert heard(Stereo()) == heard(SimpleNamespace(live=False, blocks=lambda: first)) != []


def test_prompting_rejects_bad_recordings_and_resumes(tmp_path):
    def prompt_speaker(*said):
        write_wav(file := tmp_path / "in.wav", np.concatenate([np.r_[hush(1), t] for t in said]))
        return kowairo("enroll", "eri", "--input", file, "--sentences", 5, "--replace", "--json")

    good = [voiced(prompt.text) for prompt in SCRIPT[:5]]
    first = prompt_speaker(good[0], 20 * good[1], good[4], good[1], hush(16), good[2])
    reasons = [step["reason"] for step in lines(first) if step["type"] == "rejected"]
    assert [reason.split(";")[0] for reason in reasons] == [
        "it is clipped",
        "it does not sound like the text",
        "it is silent",
    ]
    assert (first.returncode, first.stderr.count("\n")) == (1, 1)
    assert not profiles.location("eri").exists()
    # What waits on disk has means and a row for each Gaussian, however long the speech was.
    draft = load_file(profiles.location("eri", profiles.DRAFT))
    shapes = {array.shape[1:3] for array in draft.values() if array.ndim > 1}
    assert shapes == {draft["quiet.counts"].shape[1:]}

    second = lines(prompt_speaker(good[3], good[4]))
    assert (second[0]["number"], second[0]["text"]) == (4, SCRIPT[3].text)
    assert (second[-1]["type"], second[-1]["takes"]) == ("enrolled", 5)
    assert [path.name for path in profiles.folder().glob("*eri*")] == ["eri.profile"]


def test_a_silent_recording_is_rejected(settings):
    with pytest.raises(Rejected, match="silent"):
        inspect(Enrolment("nobody", settings).unadapted, cut(hush(2)), "はい", "")


def test_a_profile_that_does_worse_is_not_saved(settings):
    enrolment = begun("mix", settings)
    for index, one in enumerate(enrolment.recordings[:-2]):  # all but the held-out sentence
        wrong = replace(one.reading, features=np.ascontiguousarray(-one.reading.features))
        enrolment.recordings[index] = replace(one, reading=wrong)
    with pytest.raises(KowairoError, match="not saved"):
        enrolment.finish()
    assert not profiles.location("mix").exists()


def test_profiles_are_extended_listed_and_deleted(settings):
    assert begun("山田", settings).finish().summary.recordings == 8
    with pytest.raises(KowairoError, match="--extend or --replace"):
        Enrolment("山田", settings)
    before = profiles.load(profiles.location("山田")).hmms["quiet.counts"].sum()
    assert begun("山田", settings, extend=True).finish().summary.recordings == 16
    after = profiles.load(profiles.location("山田")).hmms["quiet.counts"].sum()
    assert after == pytest.approx(2 * before, rel=0.01)
    assert "山田  16 recordings" in kowairo("profiles").stdout
    kowairo("profiles", "delete", "山田", check=True)
    with pytest.raises(KowairoError, match="no profile called"):
        EnrolledSpeakers(settings.replace(speaker="山田"), [])


def test_the_papers_experiment(tmp_path):
    report = tmp_path / "report.html"
    command = "adaptation", recordings(), "--folds", 1, "--report", report, "--json"
    [results] = lines(kowairo(*command, check=True))
    errors, own = results["word_error"], results["speakers"]["ken"]
    assert errors["full"] < errors["unadapted"]
    assert own["model_by_emotion"].keys() == {"neutral", "angry"}
    assert own["emotion_chosen"] > 0.8
    assert all(part in report.read_text() for part in ("table 1", "random clusters", "<img"))


def test_a_real_speaker_with_the_real_model(test_data):
    manifest = test_data / "corpora/commonvoice-ja/manifest.tsv"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOWAIRO_HMM_MODEL", str(test_data / "models/jnas-mono"))
        [result] = lines(kowairo("enroll", "cv031", "--manifest", manifest, "--json", check=True))
    assert result["takes"] >= 58
    assert result["error_after"] < 0.75 * result["error_before"]
