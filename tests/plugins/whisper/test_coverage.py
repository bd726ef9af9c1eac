from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.interfaces import RATE
from kowairo_plugins.whisper import transcriber
from kowairo_plugins.whisper.beam import decode
from kowairo_plugins.whisper.coverage import Coverage
from kowairo_plugins.whisper.languages import choose_language
from kowairo_plugins.whisper.loudness import Loudness
from kowairo_plugins.whisper.pieces import pieces
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from support.speech import hush, say, talk


def forced(root, tokens, attempt):
    """`attempt`, as if the decoder had written `tokens`."""
    tree = root.fork()
    tree.extend(tokens)
    alignment = np.vstack([root.alignment[-1:], tree.alignment])
    scores = np.full(len(tokens) + 1, -0.05, np.float32)
    return replace(attempt, tokens=tokens, alignment=alignment, scores=scores)


def test_a_lost_sentence_is_noticed_and_the_cut_falls_before_it(whisper):
    samples = talk("今日は天気がいいですね", "会議は午後から始まります", gap=0.1)
    root, loudness = EncodedSpeech(whisper.model, samples).tree("ja"), Loudness(samples)
    whole = decode(root, 60)
    assert Coverage(whole, root.vocabulary, loudness).missed_s == 0
    half = forced(root, root.vocabulary.encode("今日は天気がいいですね"), whole)
    coverage = Coverage(half, root.vocabulary, loudness)
    assert coverage.missed_s > 0.7
    assert coverage.cut() / 50 == pytest.approx(
        0.5 + len(say("今日は天気がいいですね")) / RATE, abs=0.4
    )


def test_one_short_word_that_is_lost_after_a_long_pause_is_noticed(whisper):
    samples = talk("今日の会議は", "はい", gap=0.9)
    root, loudness = EncodedSpeech(whisper.model, samples).tree("ja"), Loudness(samples)

    def missed_s(text):
        attempt = forced(root, root.vocabulary.encode(text), decode(root, 60))
        return Coverage(attempt, root.vocabulary, loudness).missed_s

    assert missed_s("今日の会議は、はい") == 0 < missed_s("今日の会議は")


@pytest.mark.parametrize("times", [2, 6])
def test_a_confident_loop_loses_to_the_retry(whisper, monkeypatch, times):
    speech = EncodedSpeech(whisper.model, talk("止まって", gap=0.1))

    def looping(root, limit, draft=(), banned=()):
        attempt = decode(root, limit, draft, banned)
        word = root.vocabulary.encode("止まって")
        return attempt if banned else forced(root, word * times, attempt)

    monkeypatch.setattr(transcriber, "decode", looping)
    heard = transcriber.Transcriber(whisper.model, ["ja"]).hear(speech, "ja", {})
    assert [passage.text.count("止まって") for passage in heard] == [1]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.floats(0.3, 9), st.floats(0, 1)), min_size=1, max_size=8), st.floats(0, 1)
)
def test_pieces_are_bounded_and_stay_the_same_as_an_utterance_grows(bursts, share):
    samples = np.concatenate([x for on, off in bursts for x in (300 * hush(on), hush(off))])
    parts = pieces(samples)
    np.testing.assert_array_equal(np.concatenate(parts), samples)
    assert max(map(len, parts)) <= 14 * RATE
    earlier = [len(part) for part in pieces(samples[: int(share * len(samples))])[:-1]]
    assert earlier == [len(part) for part in parts[: len(earlier)]]


def test_a_cut_falls_in_the_pause():
    samples = np.concatenate([300 * hush(5), hush(0.4), 300 * hush(5)])
    assert len(pieces(samples)[0]) / RATE == pytest.approx(5.2, abs=0.15)


@pytest.mark.parametrize(("loudness_of_pauses", "count"), [(1, 3), (60, 2)])
def test_only_a_clear_pause_ends_a_later_piece_early(loudness_of_pauses, count):
    pause = loudness_of_pauses * hush(0.4)
    samples = np.concatenate([300 * hush(5), pause, 300 * hush(3), pause, 300 * hush(3)])
    assert len(pieces(samples)) == count


@pytest.mark.parametrize(
    ("heard", "listed", "seconds", "chosen"),
    [
        ({"ja": -4, "en": 0, "de": -5}, ("ja", "en"), 0.5, "ja"),
        ({"ja": -4, "en": 0, "de": -5}, ("ja", "en"), 2.0, "en"),
        ({"ja": -9, "en": -2, "de": 0}, ("ja", "en"), 2.0, "en"),
        ({"ja": -9, "en": -6, "de": 0}, ("ja", "en"), 2.0, "de"),
        ({"ja": -9, "en": -6, "de": 0}, ("ja",), 2.0, "ja"),
        ({"ja": -3, "en": -1, "de": 0}, (), 2.0, "de"),
    ],
)
def test_the_choice_of_language(heard, listed, seconds, chosen):
    assert choose_language(heard, listed, "ja", seconds, no_speech=0.1) == chosen


def test_with_english_first_a_japanese_word_is_not_held_to_the_odds_against_english():
    heard = {"ja": -0.4, "en": -1.2}
    assert choose_language(heard, ("en", "ja"), "en", 0.5, no_speech=0.1) == "ja"
