from pathlib import Path

import pytest

from kowairo.config import Settings, load_settings
from kowairo.errors import KowairoError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "kowairo.toml"


def test_flags_beat_variables_which_beat_the_file_and_its_preset(file):
    file.write_text('preset = "vosk"\nmodel = "default"\nsilence_ms = 300\nlanguage = "de"\n')
    variables = {"KOWAIRO_SILENCE_MS": "400", "KOWAIRO_LANGUAGE": "fr", "KOWAIRO_GATE": "false"}
    settings = load_settings(file, {"language": "en-US", "device": None}, variables)
    assert settings == Settings(
        preset="vosk", recognizer="vosk", silence_ms=400, language="en", gate=False, tracking=False
    )


def test_a_file_from_notepad_reads_like_a_clean_one(file):
    text = '\r\nLanguage\u3000=\u3000"EN"\r\ndevice = "USB\u3000マイク"\r\n'
    text += 'phrases = "lists\\my\\new.txt"\r\n'
    file.write_bytes(text.encode("utf-8-sig"))
    phrases = str(file.parent / "lists" / "my" / "new.txt")
    assert load_settings(file) == Settings(language="en", device="USB\u3000マイク", phrases=phrases)


@pytest.mark.parametrize("around", ["{}", "Gate\u3000= false\n{}"], ids=["valid", "from Notepad"])
def test_a_valid_string_means_what_toml_says(file, around):
    file.write_text(around.format(r'device = "\u30deイク \"A\" \\"'))
    assert load_settings(file).device == 'マイク "A" \\'
    file.write_text(around.format(r'phrases = "lists\new.txt"'))
    with pytest.raises(KowairoError, match="control character"):
        load_settings(file)


def test_languages_and_speakers_may_be_lists_or_be_typed_with_commas(file):
    file.write_text('language = ["ja-JP", "EN"]\nspeaker = ["山田", "Ken Sato"]')
    typed = Settings().replace(language="ja_JP、 en", speaker="山田,Ken Sato")
    assert load_settings(file) == typed
    assert (typed.languages, typed.speakers) == (("ja", "en"), ("山田", "Ken Sato"))
    assert Settings().replace(language="auto").languages == ()


def test_another_encoding_names_the_option(file):
    file.write_bytes('device = "マイク"'.encode("cp932"))
    with pytest.raises(KowairoError, match="--encoding"):
        load_settings(file)
    assert load_settings(file, {"encoding": "cp932"}).device == "マイク"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("langauge = 'en'", "did you mean 'language'"),
        ("silence_ms = 5", "silence_ms cannot be 5"),
        ("gate_db = nan", "gate_db cannot be nan"),
        ("language = en", "line 1"),
        ("preset = 'fast'", "choose from vosk"),
        ("language = 'en'\nLanguage = 'de'", "twice"),
    ],
)
def test_a_mistake_is_named(file, text, message):
    file.write_text(text)
    with pytest.raises(KowairoError, match=message):
        load_settings(file)


def test_a_tilde_that_names_no_user_is_part_of_the_path(file):
    file.write_text('phrases = "~lists/phrases.txt"\nwords = "~/words.txt"')
    settings = load_settings(file)
    assert settings.phrases == str(file.parent / "~lists" / "phrases.txt")
    assert settings.words == str(Path.home() / "words.txt")
