"""Checking a letter in a command against the letters that rhyme with it.

Nothing but one consonant tells room B from room D, and no sentence helps, so even a transcript
that has the listed letter is not taken at its word. The decoder and the Japanese phone network
slip on different letters, so their log probabilities are added.
"""

import math
import re

import numpy as np

from kowairo.commands.phone_scores import heard_phones
from kowairo.interfaces import Decoder
from kowairo.language.pronunciation import pronouncer

_RHYMING = ("BDEGPTV", "MN")
_LETTER = re.compile(rf"(?<![A-Za-z'’])[{''.join(_RHYMING)}](?![A-Za-z'’])")
_FAVOURITES = {"B": 2.0}
"""In doubt Whisper writes B, the commonest of them in text. This is its bias in log probability."""
_NEEDED, _TEMPERATURE = 2.0, 3.0
"""With phones, a letter that leads by this much is right half the time. More adds little."""
_MOST_CHECKED = 2


def letter_probability(text: str, language: str, decoder: Decoder) -> float:
    """The probability that the letters of `text` were said, and not their closest competitors."""
    probability = 1.0
    for found in list(_LETTER.finditer(text))[:_MOST_CHECKED]:
        letters = next(group for group in _RHYMING if found[0] in group)
        texts = [text[: found.start()] + letter + text[found.end() :] for letter in letters]
        scores = np.subtract(
            decoder.score(texts, language), [_FAVOURITES.get(x, 0) for x in letters]
        )
        if phones := heard_phones(decoder, language):
            scores += phones.fits(list(map(pronouncer(language).of, texts)))
        place = letters.index(found[0])
        lead = scores[place] - np.delete(scores, place).max()
        odds = (lead - _NEEDED) / _TEMPERATURE if phones else lead
        probability /= 1 + math.exp(min(-odds, 50))
    return probability
