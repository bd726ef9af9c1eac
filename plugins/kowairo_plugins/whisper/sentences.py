"""How Whisper begins and ends a sentence."""

import numpy as np

from kowairo.interfaces import Samples
from kowairo.language.scripts import UNSPACED, USING_HAN
from kowairo_plugins.whisper.vocabulary import Vocabulary


def written(text: str, language: str) -> str:
    """`text` as Whisper would begin it, and without its closing marks."""
    text = text.strip().rstrip("。.!?！？、,… ")
    return text if language in UNSPACED else f" {text[:1].upper()}{text[1:]}"


def full_stop(vocabulary: Vocabulary) -> tuple[int, ...]:
    """The tokens of the full stop, which stands for every closing mark."""
    return tuple(vocabulary.encode("。" if vocabulary.language in USING_HAN else "."))


def ending(vocabulary: Vocabulary, after_words: Samples, after_stop: Samples) -> float:
    """The log probability that a text ends, at once or after a closing mark."""
    marked = np.logaddexp.reduce(after_words[vocabulary.closing]) + after_stop[vocabulary.end]
    return float(np.logaddexp(marked, after_words[vocabulary.end]))
