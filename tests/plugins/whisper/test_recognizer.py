import math
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from kowairo.audio.utterances import whole_utterance
from kowairo.cancellation import Cancelled, cancelled_by
from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.interfaces import RATE
from kowairo.language.pronunciation import letters
from kowairo_plugins.silero import Silero
from kowairo_plugins.whisper.decoder import TokenTree
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.recognizer import Whisper
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from kowairo_plugins.whisper.transcriber import Transcriber
from support.speech import hush, say, talk, trimmed

SENTENCES = {
    "天気": "今日は天気がいいですね",
    "会議": "会議は午後から始まります",
    "荷物": "その荷物を運んでください",
    "電車": "電車が少し遅れています",
    "料理": "母の料理が一番好きです",
    "写真": "ここで写真を撮りましょう",
}
QUESTION = "What is the weather like in New York today?"


def span(text, language="ja"):
    return whole_utterance(talk(text, language=language), Silero(), Settings()).samples


def in_one_breath(*clips):
    """The clips with pauses too short to end an utterance."""
    samples = np.concatenate([np.pad(trimmed(clip), RATE // 5) for clip in clips])
    return samples + hush(len(samples) / RATE)


@pytest.fixture
def passes(monkeypatch):
    """The number of tokens in each of the decoder's passes."""
    sizes, grow = [], TokenTree.grow
    monkeypatch.setattr(
        TokenTree, "grow", lambda *given: sizes.append(len(given[1])) or grow(*given)
    )
    return sizes


@pytest.mark.parametrize(
    "word", ["はい", "止まって", "ありがとう", "こんにちは", "待って", "ストップ"]
)
def test_one_word_comes_out_once_in_the_first_language(whisper, word):
    heard = whisper.transcribe(span(word))
    assert (letters(heard.text), heard.language) == (letters(word), "ja")


def test_one_english_word_comes_out_once():
    english = Whisper(Settings(language="en"))
    assert letters(english.transcribe(span("stop", "en")).text) == "stop"
    assert letters(english.transcribe(span("seven", "en")).text) in ("7", "seven")


@pytest.mark.parametrize(
    ("text", "times"), [("止まって", 2), ("止まって", 5), ("ようやく面白くなってきた", 2)]
)
def test_what_is_said_again_is_written_again(whisper, text, times):
    assert whisper.transcribe(in_one_breath(*[say(text)] * times)).text.count(text) == times


def test_no_sentence_of_a_long_utterance_is_lost(whisper):
    clips = [say(text) * (0.3 if n % 2 else 1) for n, text in enumerate(SENTENCES.values())]
    text = whisper.transcribe(in_one_breath(*clips)).text
    assert [text.count(word) for word in SENTENCES] == [1] * len(SENTENCES)


def test_speech_past_thirty_seconds_is_not_lost_and_silence_adds_nothing(whisper):
    text = whisper.transcribe(talk("おはようございます", "ありがとうございました", gap=16)).text
    assert letters(text) == "おはようございますありがとうございました"


def test_english_is_written_in_english(whisper):
    heard = whisper.transcribe(span(QUESTION, "en"))
    assert heard.language == "en"
    assert "New York" in heard.text


def test_an_unsure_part_in_a_second_language_is_written_in_the_main_one(whisper):
    japanese, english = (Transcriber(whisper.model, [code]) for code in ("ja", "en"))
    first, second = (EncodedSpeech(whisper.model, say(text)) for text in [*SENTENCES.values()][:2])
    mistaken = english.glance(second, "en", {})
    unsure = replace(mistaken.attempt, scores=mistaken.attempt.scores - 1)
    passages = [japanese.glance(first, "ja", {}), replace(mistaken, attempt=unsure)]
    mended = Transcriber(whisper.model, ["ja", "en"]).reconciled(passages)
    assert mended[0] is passages[0]
    assert mended[1].text == japanese.glance(second, "ja", {}).text


def test_each_half_of_a_mixed_utterance_keeps_its_language(whisper):
    text = whisper.transcribe(in_one_breath(say(SENTENCES["会議"]), say(QUESTION, "en"))).text
    assert "会議" in text
    assert "New York" in text


def test_an_unlisted_language_is_named_and_not_transcribed_unless_one_is_forced():
    samples = span("今日は天気がいいので、公園まで散歩に行きましょう")
    heard = Whisper(Settings(language="en,de")).transcribe(samples)
    assert (heard.language, heard.text, heard.speech) == ("ja", "", True)
    forced = Whisper(Settings(language="en")).transcribe(samples)
    assert forced.language == "en"
    assert forced.text
    assert "公園" in Whisper(Settings(language="auto")).transcribe(samples).text


@pytest.mark.parametrize("word", ["えっ", "あっ", "ええ"])
def test_an_interjection_is_speech(whisper, word):
    assert whisper.transcribe(span(word)).speech


@pytest.mark.parametrize("length", [0, 1, 400, RATE])
def test_digital_silence_is_no_speech(whisper, length):
    assert not whisper.transcribe(np.zeros(length, np.float32)).speech


def test_confidence_falls_in_noise(whisper):
    clean = span(SENTENCES["荷物"])
    noisy = clean + hush(len(clean) / RATE) * (2 * clean.std() / 3e-4)
    assert whisper.transcribe(clean).confidence > 0.8 > whisper.transcribe(noisy).confidence


def test_a_partial_makes_the_final_faster_and_leaves_it_the_same(whisper, passes):
    samples = span("明日の会議の資料を三階の会議室まで運んでください")
    alone, cold = Whisper(Settings()).transcribe(samples), len(passes)
    whisper.glance(samples[: -RATE // 2])
    passes.clear()
    drafted = whisper.transcribe(samples)
    assert (drafted.text, drafted.confidence) == (alone.text, alone.confidence)
    assert len(passes) < cold / 2


def test_finished_pieces_are_decoded_once_even_if_their_partial_is_cancelled(whisper, monkeypatch):
    samples, unwanted = in_one_breath(*map(say, reversed(SENTENCES.values()))), threading.Event()
    unwanted.set()
    with cancelled_by(unwanted), pytest.raises(Cancelled):
        whisper.glance(samples[:-RATE])
    heard, memory = [], whisper.model.memory
    monkeypatch.setattr(
        whisper.model, "memory", lambda one: heard.append(one.length) or memory(one)
    )
    whisper.transcribe(samples)
    *finished, _ = pieces(samples[:-RATE])
    assert finished
    assert heard == [math.ceil(len(piece) / 320) for piece in pieces(samples)[len(finished) :]]
    assert max(heard) * 320 <= 8 * RATE < len(samples)


def test_threads_do_not_disturb_each_other(whisper):
    clips = [span(text) for text in list(SENTENCES.values())[:3]]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(whisper.transcribe, clips))
    for clip, heard, word in zip(clips, together, SENTENCES, strict=False):
        assert word in heard.text
        assert whisper.glance(clip) == heard.text


def test_an_unknown_language_is_named():
    with pytest.raises(KowairoError, match="'xx'"):
        Whisper(Settings(language="ja,xx"))


def test_chinese_comes_in_simplified_characters():
    text = Whisper(Settings(language="zh")).transcribe(span("请打开电视，谢谢", "zh")).text
    assert text
    text.encode("gb2312")  # This character set has no traditional forms.
