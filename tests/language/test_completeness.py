import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.language.completeness import Ending, ending_of

JAPANESE = {
    Ending.HESITATION: ["すみません", "あのー、すみません。", "えーっと", "会議室は、あの"],
    Ending.OPEN: [
        "私は",
        "明日の",
        "駅に行きたいので。",
        "そして",
        "とりあえず",
        "雨が降った場合",
        "私はね",
        "実は、困っていまして",
    ],
    Ending.UNKNOWN: ["私は営業部の田中"],
    Ending.ANSWER: ["コーヒー", "三階の会議室", "嬉しい", "明日の午後"],
    Ending.REQUEST: ["ちょっと待って", "行かないで!"],
    Ending.PREDICATE: ["ドアを開けてほしくない", "もう帰りたい", "駅はどこ?"],
    Ending.REPLY: ["はい", "うん。", "ありがとう", "なんで?", "だめー!", "こんにちは"],
    Ending.CLOSED: ["案内してください", "元気ですか", "いいね", "やめろ", "遅れてしまいました"],
}
ENGLISH = {
    Ending.HESITATION: ["Excuse me.", "I'd like a, um...", "Well,"],
    Ending.OPEN: ["Take me to the.", "Could you", "I want to", "Go left and", "I’d like"],
    Ending.UNKNOWN: ["What is it for?", "Go to room A.", "Turn the light on.", "I think so"],
    Ending.REPLY: ["Yes!", "No, thanks.", "Help me"],
    Ending.CLOSED: ["Open the door, please."],
}


@pytest.mark.parametrize(("language", "table"), [("ja", JAPANESE), ("en", ENGLISH)])
def test_the_last_words_decide_and_the_punctuation_does_not(language, table):
    expected = {text: ending for ending, texts in table.items() for text in texts}
    assert {text: ending_of(text, language) for text in expected} == expected


def endings(texts, language):
    return {ending_of(text, language) for text in texts.split("|")}


def test_more_japanese_fillers_and_what_only_resembles_them():
    assert endings(
        "あのですね|えっとさ|会議室の、なんか|なんていうか|まぁ|ねえねえ|あとね", "ja"
    ) == {Ending.HESITATION}
    assert endings("へえー", "ja") == {Ending.REPLY}


def test_ne_and_sa_in_the_middle_of_a_sentence():
    assert endings("それでね|でもさ|実はですね|私はですね、|会議室をですね", "ja") == {Ending.OPEN}
    assert endings("今日ね|昨日さ", "ja") == {Ending.UNKNOWN}
    assert endings("じゃあね|またねー|また後でね", "ja") == {Ending.REPLY}
    assert endings("三時からですね|いい天気ですね|待っててね", "ja") == {Ending.CLOSED}


def test_everyday_japanese_sentences_without_a_full_predicate():
    assert endings("調子はどう?|それはなぜ|もう行かなきゃ|雨かも|それでいい", "ja") == {
        Ending.PREDICATE
    }
    assert endings("もう一度|もっとゆっくり|まっすぐ|まだ", "ja") == {Ending.ANSWER}
    assert endings("右に曲がって、まっすぐ", "ja") == {Ending.OPEN}


def test_a_short_japanese_condition_is_open():
    assert endings("着いたら|雨なら", "ja") == {Ending.OPEN}


def test_english_replies_in_a_row_and_letters():
    assert endings("Stop, stop, stop!|Help, help!|Bye-bye.|Yeah, sure.|Mm-hmm.", "en") == {
        Ending.REPLY
    }
    assert endings("Take me to the ER.|Tell me about A.I.", "en") == {Ending.UNKNOWN}


def test_whole_english_sentences_that_end_in_an_open_word():
    assert endings(
        "Where am I?|Who is she?|So do I.|That's all I need.|I don't want to.", "en"
    ) == {Ending.UNKNOWN}
    assert endings("I need something to write with.|What are you made of?", "en") == {
        Ending.UNKNOWN
    }
    assert endings("How do I|What kind of|Where can we", "en") == {Ending.OPEN}


def test_more_english_beginnings():
    assert endings("Um, excuse me.|Well, so|Alright, so|Let me think.", "en") == {Ending.HESITATION}
    assert endings(
        "How do I get to|Could I have|We'd like|Where's|My name is|Go left and then", "en"
    ) == {Ending.OPEN}
    assert endings("How about|Wait until|Um, please", "en") == {Ending.OPEN}
    assert endings("How long is it for?", "en") == {Ending.UNKNOWN}


def test_a_word_is_no_filler_or_reply_for_resembling_one():
    assert Ending.HESITATION not in endings("ただいまぁ|まあね|まあまあ|そうなんか", "ja")
    assert endings("Help me go|Go help", "en") == {Ending.UNKNOWN}


def test_another_language_gives_no_sign():
    assert ending_of("Ich gehe an", "de") is Ending.UNKNOWN


@given(st.text(max_size=60), st.sampled_from(["ja", "en", "ko"]))
def test_any_text_has_an_ending(text, language):
    assert ending_of(text, language) in Ending
