"""The signs that a command was said, as numbers that the rules of `acceptance` weigh by name.

Each is bounded to the range in which it tells anything.
"""

import math
import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from kowairo.commands.alignment import Stretch
from kowairo.commands.grammar import Sentence
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.rivals import one_change, other_endings, other_values
from kowairo.interfaces import Decoder
from kowairo.language.meaning import Meaning, meaning
from kowairo.language.pronunciation import Pronouncer, in_kana, pronouncer

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence


def of_exact(confidence: float, listed: Sentence, sounds: Pronouncer) -> dict[str, float]:
    """For a transcript that is the command."""
    return {"confidence": confidence, "log_length": math.log(len(sounds.of(listed.spoken)) or 1)}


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


def of_scores(own: float, lead: float) -> dict[str, float]:
    """The transcript's score, and the command's lead over it."""
    return {"transcript_doubt": math.log(1 - min(own, 0.0)), "lead": min(lead, 3.0)}


def of_phones(phones: HeardPhones, spoken: str, heard: str) -> tuple[dict[str, float], list[str]]:
    """How much better the text `spoken` fits the phones than each kind of rival does.

    `heard` is the sound of the transcript. The sounds of the best two kinds of rival come too.
    """
    sound = pronouncer("ja").of(spoken)
    kinds = [one_change(sound, phones.likeliest), other_endings(sound), other_values(spoken)]
    own, free, transcript, *rest = phones.fits([sound, phones.likeliest, heard, *chain(*kinds)])
    fits = iter(rest)
    slip, ending, value = (
        max(zip(islice(fits, len(kind)), kind, strict=True), default=(-math.inf, sound))
        for kind in kinds
    )
    found = {
        "phones": max((own - free) / len(sound), -3.0),
        "phones_lead": min(max(own - transcript, -15.0), 15.0),
        "phones_transcript": transcript - free,
        "phones_worst": min(max(own - slip[0], -15.0), 0.0),
        "phones_ending": min(max(own - ending[0], -6.0), 2.0),
        "phones_value": min(max(own - value[0], -6.0), 3.0),
    }
    return found, [slip[1], ending[1]]


def of_hint(
    decoder: Decoder, heard: str, text: str, aligned: Sequence[Stretch], language: str
) -> dict[str, float]:
    """How the command's `text` scores if the words that the transcript lacks are expected.

    A rare word then costs little, so what is left of its score is whether it was said. Only these
    words are hinted at, because Whisper copies a whole sentence whatever it hears.
    """
    words = (one.listed.strip(" .,!?。、") for one in aligned if one.edits)
    hint = " ".join(f"{word}," for word in words if word)
    own, listed = decoder.token_scores([heard, text], language, hint)
    return {
        "hinted_lead": min(max(sum(listed) - max(sum(own), -1e4), -25.0), 12.0),
        "hinted_doubt": math.log(0.1 - max(sum(listed), -30.0)),
        "hinted_worst": math.log(0.05 - max(min(listed), -20.0)),
    }


def of_profile(evidence: "Evidence", spoken: str, heard: str) -> dict[str, float]:
    """The command's log likelihood by the speaker's HMMs, less free kana's or the transcript's."""
    ratio, own = (max(evidence.likelihood_ratio(text), -1e4) for text in (spoken, heard))
    return {"profile": min(max(ratio, -400), 250), "profile_lead": min(max(ratio - own, -120), 120)}


def of_rivals(evidence: "Evidence", sound: str, rivals: Sequence[str]) -> dict[str, float]:
    """The command's lead by the speaker's HMMs over the `rivals` that the phones favour.

    The two seldom make the same slip, so a rival that only one of them hears was hardly said.
    """
    own, *others = (max(evidence.likelihood_ratio(in_kana(x)), -1e4) for x in (sound, *rivals))
    leads = (min(max(own - other, -40.0), 40.0) for other in others)
    return dict(zip(("profile_worst", "profile_ending"), leads, strict=True))
