from kowairo.commands.keyword_acceptance import accepted
from kowairo.commands.keyword_candidates import KeywordCandidate
from kowairo.commands.keyword_history import Spotted


def candidate(text, kind, start=0.3, end=0.7, score=-0.05, cry=0.0):
    signs = {"in_context": score, "expected": score / 5, "log_length": 1.4, "log_rarity": 2.0}
    signs |= {} if kind == "alone" else {"phones": 8.0}
    return KeywordCandidate(Spotted(text, 0, start, end), kind, signs, cry)


def test_a_doubtful_word_counts_only_if_it_is_cried_out():
    assert not accepted([candidate("help", "alone", score=-5)])
    (word,) = accepted([candidate("help", "alone", score=-5, cry=1)])
    assert 0.5 <= word.confidence < 1


def test_two_sayings_in_a_short_utterance_count_twice():
    found = [candidate("stop", "alone", end=1.2), candidate("stop", "en")]
    words = accepted([*found, candidate("stop", "en", 0.8, 1.2)])
    assert [word.start_s for word in words] == [0.3, 0.8]


def test_the_likelier_of_two_keywords_takes_a_place_in_any_language():
    words = accepted([candidate("halt", "de", score=-0.3), candidate("hallo", "de")])
    assert [word.text for word in words] == ["hallo"]
