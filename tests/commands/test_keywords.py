import pickle

import numpy as np
import pytest

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.commands.keyword_list import keyword_forms
from kowairo.commands.keywords import MOST_KEYWORDS, KeywordSpotter
from kowairo.commands.list_files import ListFile
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE, BufferedStream, Entry, Transcript, load_plugin
from kowairo.training.turns.listening import keywords_in, looks
from support.speech import hush, say, talk

SETTINGS = Settings(language="ja,en", whisper_model="small")


@pytest.fixture(scope="module")
def recognizer():
    return load_plugin("recognizers", "whisper")(SETTINGS)


@pytest.fixture(scope="module")
def spotter(recognizer):
    return KeywordSpotter(ListFile("keywords", "止まって\nストップ\nhelp\n"), SETTINGS, recognizer)


def texts(samples, spotter):
    return [word.text for _, word in keywords_in(samples, spotter)]


def test_a_keyword_is_known_long_before_its_sentence_ends(spotter):
    samples = talk("止まって、そっちには階段があるから")
    ((heard_at, word),) = keywords_in(samples, spotter)
    assert word.text == "止まって" and 0 < word.confidence <= 1
    assert heard_at < 0.5 + len(say("止まって")) / RATE + 0.2
    assert pickle.loads(pickle.dumps(word)) == word


def test_each_saying_counts_once(spotter):
    assert texts(talk("止まって止まって止まって"), spotter) == ["止まって"] * 3


def test_a_keyword_of_the_second_language_inside_a_sentence(spotter):
    assert texts(talk("Please help me now", language="en"), spotter) == ["help"]


def test_words_that_only_begin_alike_give_nothing(spotter):
    assert texts(talk("トマトのストック"), spotter) == []


def test_other_speech_seldom_reaches_the_decoder(recognizer, spotter, monkeypatch):
    decode, passes = recognizer.model.decode, []
    monkeypatch.setattr(recognizer.model, "decode", lambda new: passes.append(1) or decode(new))
    windows = [
        w for _, w in looks(talk("明日の会議は午前中に三階の部屋で行われる予定になりました"))
    ]
    assert not any(map(spotter.spot, windows))
    assert len(passes) < len(windows)


@pytest.mark.parametrize(("typed", "usual"), [("ｈｅｌｐ！", "help"), ("ｽﾄｯﾌﾟ", "ストップ")])
def test_the_width_of_a_keyword_does_not_change_its_spellings(typed, usual):
    odd, plain = (keyword_forms([Entry(text, text)], ["ja", "en"])[0] for text in (typed, usual))
    assert odd.keyword == typed and set(odd.spellings) >= set(plain.spellings)
    assert odd.spellings[0] == plain.spellings[0]


class Dictation:
    """A recogniser that gives nothing but a text."""

    def __init__(self, text):
        self.text = text

    def open(self):
        return BufferedStream(lambda _: Transcript(self.text, 0.8), lambda _: self.text)


@pytest.mark.parametrize(
    ("listed", "heard", "count"),
    [
        ("止まって", "ねえ とまって 泊まって", 2),
        ("止まって", "止まらないで", 0),
        ("小鳥遊,たかなし", "高梨さん", 1),
        ("はい", "私はいません", 0),
        ("Smart Mirror", "hey smart mirror, hello", 1),
        ("help", "that was helpful", 0),
        ("Alexa,アレクサ", "ねえアレクサ", 1),
        ("Alexa,アレクサ", "Alexa, hello", 1),
        ("no", "私の本", 0),
    ],
)
def test_any_recogniser_serves_through_the_sound_of_its_text(listed, heard, count):
    spotter = KeywordSpotter(ListFile("keywords", listed), SETTINGS, Dictation(heard))
    found = spotter.spot(KeywordWindow(hush(1), paused=True))
    assert [word.text for word in found] == [listed.split(",")[0]] * count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stop\nplease bring me to the meeting room on the third floor", "too long for a keyword"),
        ("\n".join(f"word {n}" for n in np.arange(MOST_KEYWORDS + 1)), "over 500 keywords"),
        ("# nothing", "lists nothing"),
        ("stop\n멈춰", "cannot be read in"),
        *((line, "several words") for line in ("止まって、助けて", "stop, help")),
        *((line, "a note") for line in ("止まって # 緊急", "助けて（緊急）", "help (urgent)")),
    ],
)
def test_a_list_that_cannot_work_is_refused(text, message):
    with pytest.raises(KowairoError, match=message):
        KeywordSpotter(ListFile("keywords.txt", text), SETTINGS, Dictation(""))


def test_kana_are_refused_where_japanese_is_not_listened_for():
    with pytest.raises(KowairoError, match="cannot be read in 'en'"):
        KeywordSpotter(ListFile("keywords.txt", "助けて"), Settings(language="en"), Dictation(""))


def test_a_reading_that_may_be_a_second_keyword_is_told_of():
    listed = ListFile("keywords.txt", "stop,help\nAlexa,アレクサ\n止まって,とまって")
    [notice] = KeywordSpotter(listed, SETTINGS, Dictation("")).notices
    assert "'stop' is listened for as 'help'" in notice
