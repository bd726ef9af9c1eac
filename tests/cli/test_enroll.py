import json
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file

from kowairo.audio.utterances import whole_utterance
from kowairo.audio.wav import write_wav
from kowairo.commands.near_misses import leads
from kowairo.commands.phone_scores import audible
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import load_plugin
from kowairo.pipeline.recognition import RecognitionStage
from kowairo.speakers import profiles
from kowairo.speakers.enrolled import EnrolledSpeaker
from kowairo.speakers.enrolment import Enrolment
from kowairo.speakers.prompts import SCRIPT
from kowairo.speakers.recordings import Rejected, inspect
from kowairo.training.corpora.manifest import read_manifest
from kowairo.training.speakers import recordings as manifests
from support.acoustic import recordings, small_model, spikes, voiced
from support.speech import hush, kowairo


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


def sitting(name, settings, **options):
    """An enrolment that has heard the first eight of ken's recordings."""
    enrolment = Enrolment(name, settings, **options)
    with manifests.utterances(read_manifest(recordings())[:8], settings) as heard:
        enrolment.recordings += manifests.recordings(heard, enrolment.unadapted)
    return enrolment


def test_enrolment_lowers_the_error(ken):
    assert (ken["takes"], ken["categories"]) == (24, ["neutral", "angry"])
    assert ken["error_after"] < 0.8 * ken["error_before"]


@pytest.mark.parametrize("recognizer", ["hmm", "whisper"])
def test_results_name_the_speaker_and_the_category(ken, settings, recognizer, tmp_path):
    (phrases := tmp_path / "phrases.txt").write_text("止まって\n窓を開けて\n窓を閉めて", "utf-8")
    stage = RecognitionStage(
        settings.replace(recognizer=recognizer, speaker="ken", phrases=str(phrases))
    )
    for style in ("neutral", "angry"):
        result = stage.final(cut(voiced("窓を閉めて", style)).samples)
        assert (result.phrase, result.speaker, result.category) == ("窓を閉めて", "ken", style)
        assert result.neutral is not None
    for text in ("止まらないで", "窓を開けないで", "今日は寒いですね"):
        assert stage.final(cut(voiced(text)).samples).phrase is None


def test_a_profile_sides_with_the_phones_only_where_they_are_right(ken, settings):
    spotter, reader = EnrolledSpeaker("ken", settings, []).spotter, load_plugin("readers", "ja")()
    phrase, rival = (audible(reader.phones(text)) for text in ("窓を開けて", "窓を閉めて"))
    found = [
        leads(phrase, rival, spikes(rival), spotter.examine(cut(voiced(said)).samples))
        for said in ("窓を開けて", "窓を閉めて")
    ]
    assert found[0]["joint_worst"] > found[0]["phones_worst"] > found[1]["joint_worst"]


def test_a_word_loop_with_readings(ken, settings, tmp_path):
    (words := tmp_path / "words.txt").write_text("小鳥遊,たかなし\n山田\n時計\nの\nを\n机", "utf-8")
    chosen = settings.replace(recognizer="hmm", speaker="ken", words=str(words), model="paper")
    stage = RecognitionStage(chosen)
    result = stage.final(cut(voiced("タカナシの時計")).samples)
    assert (result.text, result.reading) == ("小鳥遊の時計", "タカナシノトケー")
    assert result.neutral is None
    assert "another emotion model" in stage.notices[0]


def test_a_sitting_rejects_bad_takes_and_resumes(tmp_path):
    def prompt_speaker(*takes):
        write_wav(file := tmp_path / "in.wav", np.concatenate([np.r_[hush(1), t] for t in takes]))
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
    # What waits on disk has a row for each Gaussian, however long the speech was.
    draft = load_file(profiles.location("eri", profiles.DRAFT))
    assert {array.shape[1:3] for array in draft.values()} == {draft["quiet.counts"].shape[1:]}

    second = lines(prompt_speaker(good[3], good[4]))
    assert (second[0]["number"], second[0]["text"]) == (4, SCRIPT[3].text)
    assert (second[-1]["type"], second[-1]["takes"]) == ("enrolled", 5)
    assert [path.name for path in profiles.folder().glob("*eri*")] == ["eri.profile"]


def test_a_silent_recording_is_rejected(settings):
    with pytest.raises(Rejected, match="silent"):
        inspect(Enrolment("nobody", settings).unadapted, cut(hush(2)), "はい", "")


def test_a_profile_that_does_worse_is_not_saved(settings):
    enrolment = sitting("mix", settings)
    for index, one in enumerate(enrolment.recordings[:-2]):  # all but the held-out sentence
        wrong = replace(one.take, features=np.ascontiguousarray(-one.take.features))
        enrolment.recordings[index] = replace(one, take=wrong)
    with pytest.raises(KowairoError, match="not saved"):
        enrolment.finish()
    assert not profiles.location("mix").exists()


def test_profiles_are_extended_listed_and_deleted(settings):
    assert sitting("山田", settings).finish().takes == 8
    with pytest.raises(KowairoError, match="--extend or --replace"):
        Enrolment("山田", settings)
    before = profiles.load(profiles.location("山田")).adapted.statistics["angry"].counts.sum()
    assert sitting("山田", settings, extend=True).finish().takes == 16
    after = profiles.load(profiles.location("山田")).adapted.statistics["angry"].counts.sum()
    assert after == pytest.approx(2 * before, rel=0.01)
    assert "山田  16 takes" in kowairo("profiles").stdout
    kowairo("profiles", "delete", "山田", check=True)
    with pytest.raises(KowairoError, match="no profile called"):
        RecognitionStage(settings.replace(recognizer="hmm", speaker="山田"))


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
