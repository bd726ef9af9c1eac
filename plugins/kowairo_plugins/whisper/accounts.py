"""Putting the passages of an utterance together into one text, language and confidence."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kowairo.language.notation import simplifier
from kowairo.language.scripts import UNSPACED, USING_HAN
from kowairo_plugins.whisper.confidence import confidence
from kowairo_plugins.whisper.passages import Passage

_STRAY_SPACE = re.compile(r"(?<=[^\0-\x7f])\s+(?=[^\0-\x7f])")


class Account:
    """What the passages of one utterance come to."""

    def __init__(self, passages: Sequence[Passage], size: str) -> None:
        shares = [confidence(passage, size) for passage in passages]
        surest = min(passages, key=lambda passage: passage.no_speech)  # It is judged as if alone.
        kept = [one.is_speech(alone=one is surest) for one in passages]
        self.speech = any(kept)
        """False if all of it is taken for noise."""
        spoken = [one for one, keep in zip(passages, kept, strict=True) if keep or not self.speech]
        self.written = [one for one in spoken if one.listed]
        """The passages that make up the text."""
        lengths: Counter[str] = Counter()
        for one in self.written or spoken:
            lengths[one.language] += len(one.samples)
        [(self.language, _)] = lengths.most_common(1)
        # Speech that was left out counts as wrong, so that a loss shows in the confidence.
        weights = [
            (one.loudness.seconds + 0.1) * (1 if keep else 1.01 - one.no_speech)
            for one, keep in zip(passages, kept, strict=True)
        ]
        self.confidence = float(np.average(np.multiply(shares, kept), weights=weights))


def joined(passages: Sequence[Passage]) -> str:
    """The passages as one text, with a space or a comma for each pause between them."""
    text = ""
    for passage in passages:
        words = passage.text
        if passage.language in USING_HAN:
            words = _STRAY_SPACE.sub("", words)
        if passage.language == "zh":  # Whisper mixes in traditional characters despite its prompt.
            words = simplifier().convert(words)
        if text and words:
            spaced = text[-1].isascii() or passage.language not in UNSPACED
            text += " " if spaced else "、" * text[-1].isalnum()
        text += words
    return text
