"""Lining up a transcript with a command, word by word and by sound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from kowairo.language.pronunciation import Pronouncer, letters

_FEWEST_WORDS_TO_INFLECT = 5


@dataclass(frozen=True)
class Stretch:
    """Some words of the transcript, and those that the command has in their place."""

    heard: str
    listed: str
    edits: int
    """In how many sounds they differ."""


def stretches(heard: str, listed: str, sounds: Pronouncer) -> list[Stretch]:
    """Both texts, cut wherever both have the edge of a word and agree in the sound beside it."""
    sides = [_words(text, sounds) for text in (heard, listed)]
    ours, theirs = ("".join(sound for _, sound in words) for words in sides)
    our_edges, their_edges = (
        {end: count for count, end in enumerate(accumulate((len(s) for _, s in words), initial=0))}
        for words in sides
    )
    cuts = {(0, 0), (len(ours), len(theirs))}
    for block in Levenshtein.opcodes(ours, theirs):
        for step in range(block.src_end - block.src_start + 1 if block.tag == "equal" else 0):
            cut = (block.src_start + step, block.dest_start + step)
            if cut[0] in our_edges and cut[1] in their_edges:
                cuts.add(cut)
    aligned = [
        Stretch(
            "".join(word for word, _ in sides[0][our_edges[a] : our_edges[b]]),
            "".join(word for word, _ in sides[1][their_edges[c] : their_edges[d]]),
            Levenshtein.distance(ours[a:b], theirs[c:d]),
        )
        for (a, c), (b, d) in pairwise(sorted(cuts))
    ]
    if sounds.language != "en" or len(aligned) < _FEWEST_WORDS_TO_INFLECT:
        return aligned
    # The first word is the verb, whose ending tells a command from a report.
    return [aligned[0], *(replace(x, edits=0) if _inflected(x) else x for x in aligned[1:])]


def spliced(aligned: Sequence[Stretch], unmended: int | None = None) -> str:
    """The command in the transcript's own spelling, wherever the two sound the same.

    A recogniser rates an unusual spelling low however clearly it was said. The stretch at the
    place `unmended` stays as it was heard.
    """
    parts = (x.listed if x.edits and n != unmended else x.heard for n, x in enumerate(aligned))
    return "".join(parts).strip()


def _inflected(stretch: Stretch) -> bool:
    """Whether two words differ by an ending that is hardly heard: "ice tea" and "iced tea"."""
    stem, longer = sorted(map(letters, (stretch.heard, stretch.listed)), key=len)
    return len(stem) > 2 and longer in (stem + "s", stem + "d", stem + "ed")


def _words(text: str, sounds: Pronouncer) -> list[tuple[str, str]]:
    """Each word with the spaces and punctuation after it, and its sound."""
    words: list[tuple[str, str]] = []
    for word, reading in sounds.words(text + " " * (sounds.language not in ("ja", "zh"))):
        if sound := sounds.of_reading(reading, final=False):
            words.append((word, sound))
        elif words:
            words[-1] = (words[-1][0] + word, words[-1][1])
    return words
