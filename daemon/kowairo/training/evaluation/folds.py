"""Dividing a corpus for cross-validation."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kowairo.errors import KowairoError
from kowairo.tables import column_name
from kowairo.text import printable
from kowairo.training.corpora.corpus import Example, speaker_names

log = logging.getLogger(__name__)

_SENTENCE_GROUPS = 3


class Split(NamedTuple):
    train: NDArray[np.bool_]
    test: NDArray[np.bool_]


def grouped(names: NDArray[np.str_], count: int) -> NDArray[np.int64]:
    """Deal the distinct `names` into `count` groups, and give each row's group."""
    return np.unique(names, return_inverse=True)[1] % count


def inner_folds(speakers: NDArray[np.str_], count: int) -> NDArray[np.int64]:
    """Each row's group of speakers or, if there are too few, its turn."""
    return (
        grouped(speakers, count)
        if len(set(speakers)) >= count
        else np.arange(len(speakers)) % count
    )


def fold_names(examples: Sequence[Example], folds: str) -> NDArray[np.str_]:
    """Each example's fold. `folds` is "corpus", "speaker", a number of groups, or a column."""
    column = "speaker" if folds.isdecimal() else column_name(folds)
    names = np.array([example.clip.value(column) for example in examples])
    if column == "corpus" and not any(names):
        names = np.array([example.corpus for example in examples])
    speakers = speaker_names(examples)
    if not all(names):
        raise KowairoError(
            f"{(names == '').sum()} utterances have no {column!r} to make folds by; fill in that "
            "column, or give --folds speaker, a number or another column"
        )
    if column == "speaker":
        names = speakers
    if folds.isdecimal():
        names = (grouped(names, min(max(int(folds), 1), len(examples))) + 1).astype(str)
    if len(set(names)) < 2:
        raise KowairoError(f"--folds {folds} gives one fold; cross-validation needs two or more")
    if len(set(zip(speakers, names, strict=True))) > len(set(speakers)):
        _warn_once(
            f"folds by {column!r} share speakers, so the figures will not hold for strangers"
        )
    elif repeated := _in_several_folds([example.clip.speaker for example in examples], names):
        _warn_once(
            f"speakers of the same name in several corpora, such as {printable(repeated[0])}, "
            "count as different people; if they are not, list them in one manifest"
        )
    return names


def _in_several_folds(speakers: Sequence[str], folds: NDArray[np.str_]) -> list[str]:
    counts = Counter(speaker for speaker, _ in set(zip(speakers, folds, strict=True)))
    return sorted(speaker for speaker, count in counts.items() if speaker and count > 1)


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def splits(names: NDArray[np.str_], texts: NDArray[np.str_] | None = None) -> list[Split]:
    """Each fold against the others. Rows whose fold has no name are always trained on.

    With `texts`, each fold is tested on a third of the sentences at a time, and no speaker's
    reading of those is trained on.
    """
    folds = [Split(names != name, names == name) for name in sorted(set(names) - {""})]
    if texts is None:
        return folds
    named = names != ""
    sentences = np.array([re.sub(r"[\W_]", "", text.lower()) for text in texts[named]])
    if not all(sentences):
        raise KowairoError("holding sentences out needs the text of every utterance; add it")
    groups = np.full(len(names), -1)
    groups[named] = grouped(sentences, _SENTENCE_GROUPS)
    both = [
        Split(train & (groups != group), test & (groups == group))
        for train, test in folds
        for group in range(_SENTENCE_GROUPS)
    ]
    if any(test.any() and not train.any() for train, test in both):
        raise KowairoError("too few different sentences to hold any out; leave that option out")
    return [split for split in both if split.test.any()]
