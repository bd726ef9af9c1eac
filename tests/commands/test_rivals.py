import pytest

from kowairo.commands.rivals import other_values
from kowairo.language.pronunciation import in_kana, pronouncer


@pytest.mark.parametrize(
    ("text", "rival"),
    [
        ("3階に行って", "13階に行って"),
        ("2階に行って", "1階に行って"),
        ("10階に行って", "9階に行って"),
        ("右に2回振って", "右に4回振って"),
        ("21番の棚", "1番の棚"),
        ("15メートル進んで", "15.5メートル進んで"),
        ("1.5メートル進んで", "15メートル進んで"),
        ("215号室へ", "216号室へ"),
        ("第一倉庫へ", "第二倉庫へ"),
        ("会議室Bへ", "会議室Dへ"),
    ],
)
def test_other_numbers_and_letters_are_rivals(text, rival):
    sound, rivals = pronouncer("ja").of, other_values(text)
    assert sound(rival) in rivals
    assert sound(text) not in rivals


def test_a_text_without_values_has_no_such_rivals():
    assert other_values("右に曲がって") == []


@pytest.mark.parametrize(
    "text", ["扇風機を回して", "ちょっと写真を撮って", "牛乳百本", "東京タワー前"]
)
def test_a_sound_is_written_in_kana_that_have_it(text):
    sounds = pronouncer("ja")
    assert sounds.of_reading(in_kana(sounds.of(text))) == sounds.of(text)
