import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.language.meaning import meaning
from kowairo.language.notation import canonical
from kowairo.language.numbers import in_digits, in_words
from kowairo.language.pronunciation import pronouncer


@given(st.integers(0, 99_999_999), st.sampled_from(["en", "ja"]))
def test_a_number_in_words_is_read_back(number, language):
    assert in_digits(in_words(str(number), language), language) == str(number)


@pytest.mark.parametrize(
    ("language", "text", "plain"),
    [
        ("en", "seven thirty", "7 30"),
        ("en", "a hundred and twenty-one point two five", "121.25"),
        ("en", "-1,500 ft", "minus 1500 feet"),
        ("en", "a 12-oz. cup, 5 more", "a 12 ounce. cup, 5 more"),
        ("ja", "１．５ｍ", "1.5メートル"),
        ("ja", "B1Fを−3℃に", "地下1階をマイナス3度に"),
        ("ja", "3-5は七時半", "3-5は7時30分"),
        ("ja", "二三分、五六十センチ、一二三号室", "2、3分、5、60センチ、123号室"),
        ("ja", "07:30から一時間半と1分半", "7時30分から1時間30分と1分30秒"),
        ("ja", "×2、零下5度", "かける2、マイナス5度"),
        ("ja", "3025室に", "302号室に"),
        ("ja", "1万5000円と1万5千円と3千500円", "15000円と15000円と3500円"),
        ("ja", "1.5万と1,000万と1億2万5,000", "15000と10000000と100025000"),
        ("en", "5 thousand, 1.5 million or a million", "5000, 1500000 or 1000000"),
        ("en", "–5, ‑5, -.5 or -$5", "minus 5, minus 5, minus 0.5 or minus 5 dollars"),
        ("en", "rooms 3–5", "rooms 3–5"),
        ("en", "- 5, 3 - 5, ±5, >5, £5", "minus 5, 3 - 5, plus or minus 5, more than 5, 5 pounds"),
        ("ja", "- 5度、±5度、氷点下五度", "マイナス5度、プラスマイナス5度、マイナス5度"),
        ("ja", "ー5度、–5度、.5m、メニュー5", "マイナス5度、マイナス5度、0.5メートル、メニュー5"),
        ("en", "the twenty-first or forty third floor", "the 21st or 43rd floor"),
        ("en", "twenty-second floor, thirty-second nap", "22nd floor, 30 seconds nap"),
        ("en", "room one oh one or room three fifteen", "room 101 or room 315"),
        ("en", "give room two twenty towels", "give room 2 20 towels"),
        ("de", "zwanzig oder 1,5", "20 oder 1.5"),
    ],
)
def test_one_way_to_write_what_was_said(language, text, plain):
    assert canonical(text, language) == plain


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ja", "音量を上げて", "音量を下げて"),
        ("ja", "ロックして", "アンロックして"),
        ("ja", "10センチ進んで", "10ミリ進んで"),
        ("ja", "1番から2番へ", "2番から1番へ"),
        ("ja", "会議室B", "会議室D"),
        ("en", "turn it on", "turn it off"),
        ("en", "connect it", "disconnect it"),
        ("en", "go to gate A", "go to gate K"),
        ("ja", "ドアを開けて", "ドアを開けずに"),
        ("ja", "3時に起こして", "3分に起こして"),
        ("en", "move it upwards", "move it downwards"),
        ("en", "increase the speed", "reduce the speed"),
        ("en", "the first floor", "the third floor"),
        ("en", "the 4th floor", "the fifth floor"),
        ("en", "wake me at 7am", "wake me at 7pm"),
        ("en", "in 5 days", "in 5 hours"),
        ("en", "minus-five", "five"),
        ("en", "drive 5 meters", "drive 5 miles"),
        ("en", "wait 5 minutes", "wait five seconds"),
    ],
)
def test_opposites_contradict(language, one, other):
    assert meaning(one, language).contradicts(meaning(other, language))


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ja", "音量を上げて", "温量を上げて下さい"),
        ("en", "a dark roast", "A dark rose"),
        ("en", "the 2nd floor at 7 a.m.", "the second flour at 7am"),
        ("en", "eight ounce", "a ounce"),
    ],
)
def test_a_misheard_word_does_not(language, one, other):
    assert not meaning(one, language).contradicts(meaning(other, language))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("目と目を見て", "メトメヲミテ"),
        ("髙橋", "タカハシ"),
        ("𠮷田", "ヨシダ"),
        ("何ですか", "ナンデスカ"),
        ("Alexa", "アレクサ"),
        ("あ" * 2000, "ア"),
    ],
    ids=range(6),
)
def test_japanese_readings(text, reading):
    assert pronouncer("ja").reader.reading(text).startswith(reading)
