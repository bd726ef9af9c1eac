import numpy as np
import pytest

from kowairo.errors import KowairoError
from kowairo.prosody.contours import contours
from kowairo_plugins.espeak import ESpeak
from kowairo_plugins.openjtalk.frontend import JapaneseReader
from kowairo_plugins.openjtalk.synthesizer import OpenJTalk, OpenJTalk16k


def test_kanji_and_kana_read_alike():
    reader = JapaneseReader()
    assert reader.reading("止まって！") == reader.reading("とまって") == "トマッテ"
    assert reader.phones("止まって") == ["t", "o", "m", "a", "cl", "t", "e"]


@pytest.mark.parametrize("text", ["あ" * 400, "ア" * 2000, "ー" * 50 + "はい", "9" * 300])
def test_text_that_overruns_open_jtalk_is_read(text):
    assert JapaneseReader().reading(text)
    assert OpenJTalk16k().synthesize(text[:400], speed=2).any()


@pytest.mark.parametrize("text", ["", "。", "♪\0", " "])
def test_nothing_to_say_gives_no_samples(text):
    assert not len(OpenJTalk16k().synthesize(text))


def test_the_16k_voice_has_the_contours_of_the_full_one():
    text = "会議室まで案内してもらえますか"
    full, narrow = (contours(voice().synthesize(text)) for voice in (OpenJTalk, OpenJTalk16k))
    assert np.mean([np.corrcoef(full[:, n], narrow[:, n])[0, 1] for n in range(16)]) > 0.85


@pytest.mark.parametrize(("voice", "text"), [(ESpeak("en"), "Stop"), (OpenJTalk16k(), "はい")])
def test_a_reference_does_not_depend_on_what_was_read_before(voice, text):
    first = voice.synthesize(text)
    assert len(voice.synthesize(text, speed=2)) < len(first)
    assert np.array_equal(voice.synthesize(text), first)


def test_a_language_without_a_voice_is_named():
    with pytest.raises(KowairoError, match="no voice 'xx'"):
        ESpeak("xx")
