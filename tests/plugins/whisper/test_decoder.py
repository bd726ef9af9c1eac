import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo_plugins.whisper import decoder
from kowairo_plugins.whisper.beam import decode
from kowairo_plugins.whisper.decoder import ROOT
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from support.speech import say

TEXT = "今日は天気がいいですね"


@pytest.fixture(scope="module")
def speech(whisper):
    return EncodedSpeech(whisper.model, say(TEXT))


@pytest.fixture(scope="module")
def plain(speech):
    return decode(speech.tree("ja"), 30)


def test_a_token_s_result_is_the_same_alone_and_in_a_tree(speech):
    alone = speech.tree("ja")
    steps = [alone.extend([token])[0] for token in (100, 200, 300)]
    tree = speech.tree("ja").grow([7, 100, 8, 200, 9, 300], [ROOT, ROOT, 0, 1, 1, 3])
    np.testing.assert_array_equal(tree[[1, 3, 5]], steps)


def test_a_cache_that_has_to_grow_keeps_the_earlier_tokens(speech, plain, monkeypatch):
    monkeypatch.setattr(decoder, "_SPARE", 1)
    np.testing.assert_array_equal(decode(speech.tree("ja"), 30).scores, plain.scores)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 4000)), max_size=3))
def test_no_draft_changes_the_result(speech, plain, changes):
    draft = list(plain.tokens)
    for place, token in changes:
        draft[place : place + token % 2] = [token]
    tried = [tuple(draft[:n]) for n in range(len(draft) + 1)]
    drafted = decode(speech.tree("ja"), 30, [*tried, tuple(draft)])
    assert drafted.tokens == plain.tokens
    np.testing.assert_array_equal(drafted.scores, plain.scores)


def test_the_limit_and_a_ban_are_kept(speech, plain):
    short = decode(speech.tree("ja"), 2)
    assert (len(short.tokens), short.ended, plain.ended) == (2, False, True)
    assert decode(speech.tree("ja"), 30, banned={(0, plain.tokens[0])}).tokens[0] != plain.tokens[0]


def test_what_was_said_scores_above_its_beginning_and_other_texts(speech):
    texts = [TEXT, TEXT + "。", "今日は天気が", "明日は雨です", "", "あ" * 2000]
    scores = speech.score(texts, "ja")
    assert scores[0] == scores[1] > max(scores[2:]) + 3
    assert speech.score(texts[2:3], "ja") == [scores[2]]


@given(
    st.text(max_size=30) | st.sampled_from(["鸚鵡と𠮷野家で iPhone を買う。안녕", "<|endoftext|>"])
)
def test_a_pruned_vocabulary_can_spell_anything(whisper, text):
    for vocabulary in map(whisper.model.vocabulary, ("ja", "en")):
        assert vocabulary.decode(vocabulary.encode(text)) == text


def test_hindi_cannot_be_written_in_the_script_of_urdu(whisper):
    hindi = whisper.model.vocabulary("hi")
    assert set(hindi.encode("ہے")) & set(hindi.suppressed)
    assert not set(hindi.encode("नमस्ते दुनिया")) & set(hindi.suppressed)
