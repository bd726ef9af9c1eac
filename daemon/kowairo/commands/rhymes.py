"""Checking a letter in a command against the letters that rhyme with it.

Nothing but one consonant tells room B from room D, and no sentence helps, so even a transcript
that has the listed letter is not taken at its word.
"""

import math
import re

from kowairo.interfaces import Decoder

_RHYMING = ("BDEGPTV", "MN")
_LETTER = re.compile(rf"(?<![A-Za-z'’])[{''.join(_RHYMING)}](?![A-Za-z'’])")
_FAVOURITES = {"B": 2.0}
"""In doubt Whisper writes B, the commonest of them in text. This is its bias in log probability."""
_MOST_CHECKED = 2


def letter_probability(text: str, language: str, decoder: Decoder) -> float:
    """The probability that the letters of `text` were said, and not their closest competitors."""
    probability = 1.0
    for found in list(_LETTER.finditer(text))[:_MOST_CHECKED]:
        letters = next(group for group in _RHYMING if found[0] in group)
        texts = [text[: found.start()] + letter + text[found.end() :] for letter in letters]
        scores = {
            letter: score - _FAVOURITES.get(letter, 0.0)
            for letter, score in zip(letters, decoder.score(texts, language), strict=True)
        }
        own = scores.pop(found[0])
        probability /= 1 + math.exp(min(max(scores.values()) - own, 50))
    return probability
