"""Choosing the language of some speech from those that are listed."""

from collections.abc import Mapping, Sequence

import numpy as np

# Whisper's guess at one word is poor, and leans to English. So the log odds that another language
# needs over the preferred one fall as the speech gets longer.
_SOUNDING_S = (0.7, 1.4, 2.5)
_ODDS_FOR_LISTED = (6.0, 1.0, 0.0)
_ODDS_FOR_UNLISTED = (5.0, 4.0, 3.3)  # Children and strong accents often get odds of 2 or 3.
# Whisper leans to English in noise too, where its probability of no speech rises.
_NO_SPEECH, _ODDS_IN_NOISE = (0.15, 0.6), (0.0, 6.0)
_UNCLEAR = 0.4  # Speech that Whisper doubts this much is too noisy to be called unlisted.


def choose_language(
    heard: Mapping[str, float],
    listed: Sequence[str],
    preferred: str,
    sounding_s: float,
    no_speech: float,
) -> str:
    """The language of speech, given the log probability that Whisper `heard` for each.

    A single listed language is forced, and an empty list allows any. The result is an unlisted
    language only if that is clear.
    """
    if len(listed) == 1:
        return listed[0]
    likeliest = max(heard, key=heard.__getitem__)
    if listed and likeliest not in listed:
        unlisted = [score for code, score in heard.items() if code not in listed]
        odds = np.logaddexp.reduce(unlisted) - np.logaddexp.reduce([heard[code] for code in listed])
        needed = np.interp(sounding_s, _SOUNDING_S, _ODDS_FOR_UNLISTED)
        if odds > needed and no_speech < _UNCLEAR:
            return likeliest
        likeliest = max(listed, key=heard.__getitem__)
    if listed and (listed[0], preferred, likeliest) == ("en", "en", "ja"):
        return likeliest  # The lean is the other way: no English word of 130 sounded Japanese.
    odds = heard[likeliest] - heard[preferred]
    needed = np.interp(sounding_s, _SOUNDING_S, _ODDS_FOR_LISTED)
    in_noise = np.interp(no_speech, _NO_SPEECH, _ODDS_IN_NOISE)
    return likeliest if odds > max(needed, in_noise) else preferred
