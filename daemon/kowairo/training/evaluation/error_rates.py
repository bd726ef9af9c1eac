"""Word correct, word accuracy and character error."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from kowairo.language.pronunciation import Pronouncer, letters


def word_counts(reference: Sequence[Hashable], recognised: Sequence[Hashable]) -> Counter[str]:
    """The reference's `words`, and how many were replaced, deleted or inserted."""
    counts = Counter(edit.tag for edit in Levenshtein.editops(reference, recognised))
    return counts + Counter(words=len(reference))


def word_rates(counts: Counter[str]) -> dict[str, float]:
    """As HTK defines them: accuracy counts insertions as errors, and correct does not."""
    words = max(counts["words"], 1)
    correct = counts["words"] - counts["replace"] - counts["delete"]
    return {"word_correct": correct / words, "word_accuracy": (correct - counts["insert"]) / words}


def error_rates(pairs: Iterable[tuple[str, str]], language: str) -> dict[str, Any]:
    """The rates, as fractions, for (reference, recognised) texts, ignoring case and punctuation.

    A language with a reader is cut into words by it, and they are compared by sound.
    """
    sounds = Pronouncer(language)
    counts: Counter[str] = Counter()
    for pair in pairs:
        words = (
            [sound for _, reading in sounds.words(text) if (sound := sounds.of_reading(reading))]
            for text in pair
        )
        reference, recognised = map(letters, pair)
        counts += word_counts(*words)
        counts.update(
            utterances=1,
            characters=len(reference),
            edits=Levenshtein.distance(reference, recognised),
        )
    return {
        "utterances": counts["utterances"],
        "words": counts["words"],
        **word_rates(counts),
        "character_error": counts["edits"] / max(counts["characters"], 1),
    }
