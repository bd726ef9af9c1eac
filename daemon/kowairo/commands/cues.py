"""The signs that a command was said, as numbers that the rules of `acceptance` weigh by name.

Each is bounded to the range in which it tells anything.
"""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from kowairo.commands.alignment import Stretch
from kowairo.commands.grammar import Sentence
from kowairo.commands.phone_scores import HeardPhones, one_change, other_endings
from kowairo.language.meaning import Meaning, meaning
from kowairo.language.pronunciation import Pronouncer

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_WORD = 4
"""This many sounds make a word that carries meaning, as "a" and を do not."""


def of_exact(confidence: float, listed: Sentence, sounds: Pronouncer) -> dict[str, float]:
    """For a transcript that is the command."""
    return {"confidence": confidence, "log_length": math.log(len(sounds.of(listed.spoken)) or 1)}


def drops_a_word(aligned: Sequence[Stretch], sounds: Pronouncer) -> bool:
    """Whether the command passes over a word that was heard, such as a value that no list has."""
    return any(one.edits >= _WORD and not sounds.of(one.listed) for one in aligned[1:])


def of_text(
    aligned: Sequence[Stretch], heard: Meaning, listed: Meaning, one: Sentence, sounds: Pronouncer
) -> dict[str, float]:
    """How the transcript differs from the command."""
    differing = [stretch for stretch in aligned if stretch.edits]
    length = len(sounds.of(one.spoken)) or 1
    ours, theirs = (
        "".join(side) for side in zip(*((s.heard, s.listed) for s in aligned), strict=True)
    )
    numbered = (meaning(stretch.listed, sounds.language).quantities for stretch in differing)

    def vowel_edits(stretch: Stretch) -> float:
        both = (re.sub("[^aiueo]", "", sounds.of(text)) for text in (stretch.heard, stretch.listed))
        return float(sounds.japanese and Levenshtein.distance(*both))

    return {
        "japanese": float(sounds.japanese),
        # How many sounds the command has, and how many of them differ.
        "log_length": math.log(length),
        "log_edits": math.log1p(sum(stretch.edits for stretch in differing)),
        # Noise hides consonants sooner than vowels, so other vowels speak for other words.
        "other_vowels": min(sum(map(vowel_edits, differing)), 6),
        # Japanese marks tense, mood and negation at the end.
        "other_ending": float(sounds.japanese and sounds.of(ours)[-2:] != sounds.of(theirs)[-2:]),
        # A number or a direction of the command was not heard as such.
        "number_in_doubt": float(any(numbered)),
        "direction_in_doubt": float(heard.directions != listed.directions),
    }


def of_scores(lead: float, competitors: Sequence[float]) -> dict[str, float]:
    """The command's lead over the transcript, and over others whose leads are `competitors`."""
    margin = lead - max(competitors, default=-math.inf)
    return {"lead": min(lead, 3.0), "margin": min(max(margin, -5.0), 5.0)}


def of_phones(phones: HeardPhones, sound: str, heard: str) -> dict[str, float]:
    """How much better the command's `sound` fits the phones than each kind of competitor does."""
    slips, endings = one_change(sound, phones.likeliest), other_endings(sound)
    own, free, transcript, *others = phones.fits([sound, phones.likeliest, heard, *slips, *endings])
    return {
        "phones": max((own - free) / len(sound), -3.0),
        "phones_lead": min(max(own - transcript, -15.0), 15.0),
        "phones_worst": max(own - max([own, *others[: len(slips)]]), -15.0),
        "phones_ending": min(max(own - max(others[len(slips) :]), -6.0), 2.0),
    }


def of_decoder(own: float, confirmation: Sequence[float], japanese: bool) -> dict[str, float]:
    """`own` is the transcript's score, and `confirmation` comes from `Decoder.confirm`."""
    worst = math.log(0.05 - max(min(confirmation), -20.0))
    return {
        "transcript_doubt": math.log(1 - min(own, 0.0)),
        "doubt": math.log(0.1 - max(sum(confirmation), -30.0)),
        "worst_doubt": worst,
        # Whisper copies its prompt less readily in Japanese, so doubt counts for less there.
        "japanese_doubt": worst * japanese,
    }


def of_profile(evidence: "Evidence", spoken: str, heard: str) -> dict[str, float]:
    """The command's log likelihood by the speaker's HMMs, less free kana's or the transcript's."""
    ratio, own = (max(evidence.likelihood_ratio(text), -1e4) for text in (spoken, heard))
    return {"profile": min(max(ratio, -400), 250), "profile_lead": min(max(ratio - own, -120), 120)}
