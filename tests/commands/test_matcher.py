import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kowairo.commands.matcher import PhraseMatcher
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import Entry, Transcript
from kowairo.language.pronunciation import Pronouncer
from kowairo.pipeline.recognition import RecognitionStage
from support.speech import hush, say

COMMANDS = (
    "止まって\nみぎにまがって\n扇風機を回して\n電気を消して\nHALT,そこまで\n小鳥遊さんを呼んで"
)


def listed(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return str(folder / name)


def heard(stage, text, language="ja"):
    return stage.final(np.concatenate([hush(0.3), say(text, language), hush(0.2)]))


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    words = listed(folder, "words.txt", "小鳥遊,たかなし")
    return Settings(phrases=listed(folder, "phrases.txt", COMMANDS), words=words)


@pytest.fixture(scope="module")
def stage(settings):
    return RecognitionStage(settings, lanes=2)


@pytest.mark.parametrize(
    ("said", "phrase"),
    [
        ("止まって", "止まって"),
        ("右に曲がって", "みぎにまがって"),
        ("扇風機を回して", "扇風機を回して"),
        ("そこまで", "HALT"),
        ("タカナシさんを呼んで", "小鳥遊さんを呼んで"),
        ("止まらないで", None),
        ("止まってはいけない", None),
        ("右に曲がった", None),
        ("電気を消して寝たよ", None),
        ("高橋さんを呼んで", None),
    ],
)
def test_commands_are_found_and_nothing_else(stage, said, phrase):
    result = heard(stage, said)
    assert result.phrase == phrase
    assert (result.spoken in stage.references) == bool(phrase)


def test_a_name_in_a_sentence_is_spelled_and_read_as_listed(stage):
    result = heard(stage, "営業部のタカナシさんをお願いします")
    assert "の小鳥遊さん" in result.text
    assert "のタカナシさん" in result.spoken
    assert "ノタカナシサン" in result.reading


def test_lists_change_beside_running_calls_and_a_bad_one_changes_nothing(stage, settings, tmp_path):
    other = settings.replace(phrases=listed(tmp_path, "new.txt", "進んで\nとまって"))
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(heard, stage, "止まって") for _ in range(2)]
        stage.configure(other)
    assert {job.result().phrase for job in running} <= {"止まって", "とまって"}
    with pytest.raises(KowairoError, match="no profile"):
        stage.configure(settings.replace(speaker="nobody"))
    assert (heard(stage, "止まって").phrase, stage.references) == (
        "とまって",
        ["進んで", "とまって"],
    )
    stage.configure(settings)


def test_english_commands_without_numba(tmp_path):
    phrases = listed(tmp_path, "en.txt", "Open the door\nTurn on the light")
    script = f"""
import sys
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.pipeline.recognition import RecognitionStage
stage = RecognitionStage(Settings(language="en", phrases={phrases!r}))
voice = load_plugin("synthesizers", "espeak")("en")
for text in ("open the door", "don't open the door", "turn off the light"):
    print(stage.final(voice.synthesize(text)).phrase)
print("numba" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["Open the door", "None", "None", "False"], result.stderr


@pytest.mark.parametrize(
    ("language", "phrase", "misheard", "negated"),
    [
        ("ja", "第三会議室に案内して", "第三回議室に案内してて", "第三会議室に案内しないで"),
        ("ja", "その荷物を下ろさないで", "その荷物を落とさないで", "その荷物を下ろして"),
        (
            "en",
            "do open the kitchen door",
            "to open the kitchen door",
            "don't open the kitchen door",
        ),
    ],
)
def test_no_score_outweighs_a_negation(language, phrase, misheard, negated):
    phrases = PhraseMatcher([Entry(phrase, phrase)], Pronouncer(language))

    def match(text):
        transcript = Transcript(text, 0.3, score=lambda texts: [-9.0, 0.0])
        return phrases.match(transcript, Entry(text, text), None)

    assert match(misheard)
    assert not match(negated)


def test_clear_cases_are_not_scored():
    phrases = PhraseMatcher([Entry("止まって", "止まって")], Pronouncer("ja"))
    for text, found in (("とまってー!", True), ("お腹すいたなあ", False), ("", False)):
        transcript = Transcript(text, 0.6, score=pytest.fail)
        assert bool(phrases.match(transcript, Entry(text, text), None)) == found
