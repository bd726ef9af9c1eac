"""The cues for each word in which a command differs from the transcript.

Each is weighed by itself, by leaving that one word as it was heard. An unlisted value therefore
shows even if the command mends another part of the sentence.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

from kowairo.commands.alignment import spliced, stretches
from kowairo.commands.keyword_network import BLOCK, phone_scores
from kowairo.commands.phone_scores import HeardPhones
from kowairo.commands.screening import overruled
from kowairo.interfaces import Decoder
from kowairo.language.broad_phones import ACCENTS, PHONES, broad_phones
from kowairo.language.notation import canonical, quantities
from kowairo.language.pronunciation import Pronouncer

Cues = dict[str, float]

_MOST_SOUNDS = 6  # A greater change of length tells no more.
_LEAD_OF_A_NUMBER = 1.0
"""Fifteen is as good a word as fifty, so the decoder must prefer the one that it expects."""


class WordChanges:
    """A command as it would be `spoken`, beside the transcript `heard`."""

    def __init__(self, decoder: Decoder, sounds: Pronouncer, heard: str, spoken: str) -> None:
        self._decoder, self._sounds, self._heard = decoder, sounds, heard
        self.aligned = aligned = stretches(heard, spoken, sounds)
        places = [n for n, stretch in enumerate(aligned) if stretch.edits]
        # A command that sounds just like the transcript makes one change, of nothing.
        rivals = [spliced(aligned, unmended) for unmended in places] or [spliced(aligned)]
        self._texts = [spliced(aligned), *rivals]

    def cues(self, hint: str) -> list[Cues]:
        """One set for each change. There are none if the transcript is too clear to set aside."""
        texts, language = self._texts, self._sounds.language
        own, *plain = self._unhinted
        if overruled(own, plain[0] - own, self._sounds, decoded=True):
            return []
        hinted = [*map(sum, self._decoder.token_scores(texts, language, hint))] if hint else plain
        columns = {"lead": _leads(plain, -15, 5), "hinted_lead": _leads(hinted, -12, 8)}
        if any(
            lead < _LEAD_OF_A_NUMBER for lead in compress(columns["hinted_lead"], self._recounts)
        ):
            return []
        columns |= _lengths("letters", list(map(self._sounds.of, texts))) | self._by_phones
        rows = zip(*columns.values(), strict=True)
        return [dict(zip(columns, row, strict=True), japanese=0.0) for row in rows]

    @property
    def _recounts(self) -> list[bool]:
        """For each change, whether it puts one number in the place of another."""
        language = self._sounds.language
        own, *others = (
            [number for number, _ in quantities(canonical(text, language), language)]
            for text in self._texts
        )
        return [len(heard) == len(own) and heard != own for heard in others]

    @cached_property
    def _unhinted(self) -> Sequence[float]:
        """The scores of the transcript and of each text, which hold whatever the hint."""
        return self._decoder.score([self._heard, *self._texts], self._sounds.language)

    @cached_property
    def _by_phones(self) -> dict[str, list[float]]:
        """Whisper finds "iced coffee" a likely stand-in for "house coffee". The phones do not."""
        if self._sounds.language != "en" or (frames := self._decoder.frames(BLOCK)) is None:
            return {}
        spelled = broad_phones(self._texts, "en", ACCENTS["en"][0])
        fits = HeardPhones(phone_scores(frames), f"_{PHONES}").fits(spelled)
        return {"phones_lead": _leads(fits, -12, 12), **_lengths("phones", spelled)}


def _leads(scores: Sequence[float], least: float, most: float) -> list[float]:
    """How far the first score lies above each of the others, within the range that tells."""
    own, *others = (max(score, -1e4) for score in scores)
    return [min(max(own - other, least), most) for other in others]


def _lengths(unit: str, sounds: Sequence[str]) -> dict[str, list[float]]:
    """What the first sound lacks and adds. In noise, a shorter text always fits better."""
    lengths = [len(sound) for sound in sounds]
    return {
        f"{unit}_added": _leads(lengths, 0, _MOST_SOUNDS),
        f"{unit}_lost": _leads([-length for length in lengths], 0, _MOST_SOUNDS),
    }
