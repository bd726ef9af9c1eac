import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.commands.names import NameSpeller
from kowairo.interfaces import Entry
from kowairo.language.pronunciation import Pronouncer

JAPANESE = Pronouncer("ja")
LISTED = {
    "小鳥遊": "タカナシ",
    "山田": "ヤマダ",
    "伊井": "イイ",
    "林": "リン",
    "Kowairo": "コワイロ",
}
LISTED |= {"斉藤": "サイトウ", "齋藤": "サイトウ", "量子情報課": "リョウシジョウホウカ"}
LISTED |= {"近藤": "コンドウ", "内藤": "ナイトウ", "東海林": "ショウジ"}
TERMS = NameSpeller([Entry(*pair) for pair in LISTED.items()], JAPANESE)


@pytest.mark.parametrize(
    ("heard", "text", "spoken"),
    [
        (
            "3階の高梨さんをお願いします。",
            "3階の小鳥遊さんをお願いします。",
            "3階のタカナシさんをお願いします。",
        ),
        ("営業部のやまださんを", "営業部の山田さんを", "営業部のヤマダさんを"),
        ("小鳥遊です", "小鳥遊です", "タカナシです"),
        ("コワイロを呼んで", "Kowairoを呼んで", "コワイロを呼んで"),
        ("漁師情報かの齋藤さん", "量子情報課の齋藤さん", "リョウシジョウホウカのサイトウさん"),
        ("今度さんです", "近藤さんです", "コンドウさんです"),
        ("いいさんはいますか", "伊井さんはいますか", "イイさんはいますか"),
    ],
)
def test_a_term_is_spelled_and_read_as_listed(heard, text, spoken):
    assert TERMS.respell(heard) == Entry(text, spoken)


@pytest.mark.parametrize(
    "heard",
    [
        "浜田さんと高橋さん",
        "いい天気ですね",
        "林業の話",
        "",
        "今度",
        "今度部長に会う",
        "行かないと",
        "障子を開けて",
    ],
)
def test_other_words_stay(heard):
    assert TERMS.respell(heard) == Entry(heard, heard)


def test_a_language_with_no_reader():
    terms = NameSpeller(
        [Entry("Siobhán", "Shivawn"), Entry("RoboCup", "RoboCup"), Entry("Will", "Will")],
        Pronouncer("en"),
    )
    assert terms.respell("I will go.").text == "I will go."
    assert NameSpeller([Entry("IT", "IT")], Pronouncer("en")).respell("It is.").text == "It is."
    assert terms.respell("Is shivawn at robo cup?") == Entry(
        "Is Siobhán at RoboCup?", "Is Shivawn at RoboCup?"
    )


@given(st.text("山田さんはﾃｽﾄ 123４ABc、。㌔😀", max_size=30))
def test_words_add_up_to_the_text(text):
    assert "".join(word for word, _ in JAPANESE.words(text)) == text


@pytest.mark.parametrize(
    "spellings",
    [
        ("止まって", "とまって", "トマッテー!"),
        ("東京へ行こう", "とうきょうへいこう"),
        ("3階", "三階"),
    ],
)
def test_spellings_of_one_sound_agree(spellings):
    assert len(set(map(JAPANESE.of, spellings))) == 1


@pytest.mark.parametrize(
    ("said", "written"), [("タカナシ", "小鳥遊さん"), ("タカハシ", "高橋さん")]
)
def test_the_scores_decide_whether_a_name_was_misheard(said, written):
    def score(texts):
        return [0.0 if said in text else -6.0 for text in texts]

    assert TERMS.respell("高橋さん", score).text == written
