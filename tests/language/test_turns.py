import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.language.turns import Turn, judge_turn
from kowairo.training.turns.pauses import silences
from support.speech import talk

VOICES = st.none() | st.floats(0, 1)
WAITS = [Turn.FINISHED, Turn.DOUBTFUL, Turn.UNFINISHED]


@given(VOICES, st.sampled_from([("すみません", "ja"), ("私は", "ja"), ("Go to the", "en")]))
def test_an_opener_or_a_particle_waits_however_it_sounds(voice, said):
    assert judge_turn(*said, voice=voice) is Turn.UNFINISHED


@given(VOICES)
def test_the_robots_name_or_half_a_template_waits(voice):
    assert judge_turn("コワイロ", "ja", voice=voice, unfinished=True) is Turn.UNFINISHED


@given(VOICES, st.sampled_from(["はい", "助けて", "no", "そんなの許せない!", "分かりました"]))
def test_a_reply_or_an_exclamation_never_waits_longer(voice, text):
    assert judge_turn(text, "ja", voice=voice) is not Turn.UNFINISHED


def test_a_noun_is_an_answer_unless_the_voice_lingers():
    turns = [judge_turn("コーヒー", "ja", voice=voice) for voice in (None, 0.5, 0.02)]
    assert turns == [Turn.DOUBTFUL, Turn.DOUBTFUL, Turn.UNFINISHED]


@given(VOICES, st.sampled_from([("ドアを開けて", "ja"), ("Open the door.", "en"), ("Stop!", "en")]))
def test_a_command_that_could_go_on_keeps_the_usual_wait(voice, said):
    assert judge_turn(*said, voice=voice, command=True) is Turn.DOUBTFUL


@pytest.mark.parametrize(
    ("voice", "extensible", "turn"),
    [
        (0.99, False, Turn.FINISHED),
        (0.99, True, Turn.DOUBTFUL),
        (0.2, False, Turn.DOUBTFUL),
        (None, False, Turn.DOUBTFUL),
    ],
)
def test_a_command_closes_early_only_if_words_and_voice_both_end(voice, extensible, turn):
    text = "ドアを開けてください"
    assert judge_turn(text, "ja", voice=voice, command=True, extensible=extensible) is turn


@pytest.mark.parametrize(
    "said", [("昨日本を買った", "ja"), ("I saw it", "en"), ("Ich sah es", "de")]
)
def test_the_voice_decides_where_the_words_do_not(said):
    turns = [judge_turn(*said, voice=percent / 100) for percent in range(100, -1, -1)]
    assert turns == sorted(turns, key=WAITS.index) and set(turns) == set(WAITS)


def test_whisper_hears_the_difference_between_a_pause_and_an_end():
    recognizer = load_plugin("recognizers", "whisper")(Settings(whisper_model="small"))
    found = silences(talk("明日の会議の、", "資料を忘れた。", gap=0.1), "")
    pause, end = (recognizer.transcribe(silence.samples).finished for silence in found)
    assert pause + 0.15 < end
