import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.models import store
from kowairo_plugins.silero import Silero
from kowairo_plugins.whisper.recognizer import Whisper
from kowairo_plugins.whisper.repeats import droning, suspicious, without_loop
from kowairo_plugins.whisper.spectrogram import log_mel
from support.speech import say, talk


@pytest.fixture(scope="module")
def japanese():
    return Whisper(Settings())


def span(text, language="ja"):
    return whole_utterance(talk(text, language=language), Silero(), Settings()).samples


@pytest.mark.parametrize("word", ["はい", "止まって", "ありがとう", "こんにちは", "待って"])
def test_one_word_comes_out_once(japanese, word):
    assert japanese.transcribe(span(word)).text.rstrip("。!") == word


def test_one_english_word_comes_out_once():
    heard = Whisper(Settings(language="en")).transcribe(span("stop", "en"))
    assert heard.text.lower().rstrip(".!") == "stop"


def test_words_that_were_said_twice_stay_twice(japanese):
    assert japanese.transcribe(span("止まって、止まって")).text.count("止まって") == 2


def test_speech_past_thirty_seconds_is_not_lost(japanese):
    text = japanese.transcribe(talk("おはようございます", "ありがとうございました", gap=16)).text
    assert "おはよう" in text
    assert "ありがとう" in text


def test_the_spectrogram_is_faster_whisper_s():
    samples = say("こんにちは")
    expected = FeatureExtractor()(np.pad(samples, (0, 64000 - len(samples))), padding=0)
    np.testing.assert_allclose(log_mel(samples, 64000), expected, atol=2e-3)


def test_the_japanese_vocabulary_can_spell_anything():
    tokenizer = Tokenizer.from_file(str(store.locate("whisper-base") / "ja" / "tokenizer.json"))
    text = "鸚鵡と𠮷野家で iPhone 17 を買う。안녕"
    assert tokenizer.decode(tokenizer.encode(text).ids) == text


@pytest.mark.parametrize("word", ["えっ", "あっ", "ええ"])
def test_an_interjection_is_speech(japanese, word):
    assert japanese.transcribe(span(word)).speech


def test_repeats():
    assert droning("はぁぁぁぁぁ。")
    assert not any(map(droning, ("ええ", "ううん", "1111", "ああああ、危ない")))
    assert suspicious("止まって、止まって")
    assert not suspicious("いろいろな人が10000円を払う")
    assert without_loop("それで" + "もう1回" * 9 + "もう") == "それでもう1回"
    assert without_loop("ははははは、おかしいね") == "ははははは、おかしいね"


def test_an_unknown_language_is_named():
    with pytest.raises(KowairoError, match="'xx'"):
        Whisper(Settings(language="xx"))
