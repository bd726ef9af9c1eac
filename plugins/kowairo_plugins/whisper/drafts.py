"""Guessing how a text goes on, so that one pass of the decoder can check many steps."""

from collections.abc import Sequence

Text = tuple[int, ...]
"""A text, or its beginning, as tokens."""

_LONGEST_GUESS = 48  # A pass over this many tokens costs about as much as five single steps.


def guesses(text: Text, draft: Sequence[Text]) -> list[Text]:
    """`text`, and then longer texts that may be needed next, each after its own beginnings.

    `draft` is what an earlier search over much the same speech tried, with its result last.
    """
    if known := [one for one in draft[:-1] if len(one) > len(text) and one[: len(text)] == text]:
        return [text, *known[:_LONGEST_GUESS]]
    rest = _continuation(text, draft[-1] if draft else ()) or _repetition(text)
    return [text + rest[:n] for n in range(len(rest) + 1)]


def _continuation(text: Text, earlier: Text) -> Text:
    """What follows in `earlier` where it best matches the end of `text`; more for a long match."""

    def match(place: int) -> int:
        pairs = zip(reversed(text), reversed(earlier[:place]), strict=False)
        return next((n for n, (a, b) in enumerate(pairs) if a != b), min(place, len(text)))

    place = max(range(len(earlier) + 1), key=match)
    return earlier[place : place + min(3 * match(place) ** 2, _LONGEST_GUESS)]


def _repetition(text: Text) -> Text:
    """More of the same, if the text ends in a loop. That brings it to the limit in a few passes."""
    for size in range(1, len(text) // 3 + 1):
        if text[-3 * size : -size] == text[-2 * size :] and len(text) > 8:
            return (text[-size:] * _LONGEST_GUESS)[: min(len(text), _LONGEST_GUESS)]
    return ()
