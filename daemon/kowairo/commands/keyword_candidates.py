"""The second stage of spotting: what the decoder makes of the few places that may hold a keyword.

It is asked twice. Its free transcript weighs a keyword against other words in their context. Told
to expect the keyword, it says how well the sound alone fits, which finds names and shouts.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kowairo.audio.keyword_windows import HOP, KeywordWindow
from kowairo.audio.segmenter import LEAD
from kowairo.commands.keyword_cry import cry_probability
from kowairo.commands.keyword_hearing import UNHEARD, KeywordEar, WindowHearing
from kowairo.commands.keyword_history import Spotted
from kowairo.commands.keyword_list import KeywordForm, sounding
from kowairo.commands.keyword_network import phone_scores
from kowairo.commands.keyword_scan import PhoneScan, Resemblance
from kowairo.interfaces import FRAME, RATE

_HOP_S, _LEAD_S = HOP * FRAME / RATE, LEAD * FRAME / RATE
_SETTLED_S = 0.15
"""While speech goes on, a word's last phone must be this old, since "sto" may become "stock"."""
_FRESH_S, _FRESH_AT_PAUSE_S = _SETTLED_S + 2 * _HOP_S, 0.9
"""An older word has had its two looks. Before a pause, a last phone may be drawn out."""
_SHORTEST_HEARD_S = 1.1  # The decoder needs this much to know a word's context.
_SHOUT_S = 0.4  # This much more is heard at a pause.
_LENIENCE_AT_PAUSE, _LENIENCE_ALONE = 3.0, 8.0
"""How much lower the bar for phones is at a pause, and in a short utterance."""
_LEAST_LANGUAGE = math.log(0.02)
_MOST_WEIGHED = 2  # So many keywords in each language of a window are weighed a second time.
_BEFORE_S, _AFTER_S = 0.08, 0.16  # A word reaches this far beyond its first and last phones.
_LAST_PHONE_S = 0.08


@dataclass(frozen=True)
class KeywordCandidate:
    """A whole keyword that may have been said."""

    word: Spotted
    kind: str
    """The language that it was heard in, or "alone" if it would be the whole utterance."""
    signs: dict[str, float]
    cry: float = 0.0
    """For a word alone, the probability that it was cried out."""


class CandidateFinder:
    """It raises KowairoError if eSpeak NG cannot read one of the languages of `forms`."""

    def __init__(self, forms: Sequence[KeywordForm], ear: KeywordEar) -> None:
        self._forms, self._ear = forms, ear
        self.scan = PhoneScan(forms)
        longest_s = max(form.longest_s for form in forms)
        self._heard_s = max(_SHORTEST_HEARD_S, longest_s + _HOP_S)
        self._rarity = {
            form: min(ear.rarity(spelling, form.language) for spelling in form.spellings)
            for form in forms
        }

    def candidates(self, window: KeywordWindow) -> list[KeywordCandidate]:
        """The candidates, however unlikely. Their times count from the start of the window."""
        needed = round((self._heard_s + _SHOUT_S * window.paused) * RATE)
        samples = window.samples if window.alone else window.samples[-needed:]
        hearing, length_s = self._ear.listen(samples), len(samples) / RATE
        places = self._places(hearing, window, length_s)
        # The phones of a shout are too unlike those of reading, so a lone word always goes on.
        forms = self._forms if window.alone else [*dict.fromkeys(place.form for place in places)]
        skipped_s, found = len(window.samples) / RATE - length_s, []
        for form, signs in self._likeliest(hearing, forms):
            for place in (place for place in places if place.form == form):
                span = place.start_s - _BEFORE_S, place.end_s + _AFTER_S
                more = {"expected": _expected(hearing, form, span), "phones": place.margin}
                word = Spotted(form.keyword, 0, place.start_s, place.end_s + _LAST_PHONE_S)
                found.append(KeywordCandidate(word.later(skipped_s), form.language, signs | more))
            if window.alone:
                word = Spotted(form.keyword, 0, _LEAD_S, _LEAD_S + form.longest_s)
                more = {"expected": _expected(hearing, form, None)}
                cry = cry_probability(hearing.frames)
                found.append(KeywordCandidate(word, "alone", signs | more, cry))
        return found

    def _places(
        self, hearing: WindowHearing, window: KeywordWindow, length_s: float
    ) -> list[Resemblance]:
        """The resemblances that have only just ended."""
        lenience = _LENIENCE_ALONE if window.alone else _LENIENCE_AT_PAUSE * window.paused
        newest, oldest = (0, _FRESH_AT_PAUSE_S) if window.paused else (_SETTLED_S, _FRESH_S)
        found = self.scan.resemblances(phone_scores(hearing.frames), self.scan.least - lenience)
        return [place for place in found if newest <= length_s - place.end_s <= oldest]

    def _likeliest(
        self, hearing: WindowHearing, forms: Sequence[KeywordForm]
    ) -> Iterator[tuple[KeywordForm, dict[str, float]]]:
        """The forms that the free transcripts favour, each with its first signs."""
        for language in dict.fromkeys(form.language for form in forms):
            if (language_score := hearing.language_score(language)) < _LEAST_LANGUAGE:
                continue
            own = [form for form in forms if form.language == language]
            spellings = {s: form.keyword for form in own if form.distinct for s in form.spellings}
            heard = hearing.search(language, spellings)
            scores = {form: heard.keywords.get(form.keyword, UNHEARD) for form in own}
            for form, characters in sounding(heard.text, language, own):
                # Homophones share their probability, so only the least likely character counts.
                scores[form] = max(scores[form], min(heard.scores[characters]))
            for form in sorted(own, key=lambda form: -scores[form])[:_MOST_WEIGHED]:
                if scores[form] + language_score > UNHEARD:
                    signs = {
                        "in_context": scores[form] + language_score,
                        "log_length": math.log(len(form.sound)),
                        "log_rarity": math.log(max(self._rarity[form], 1)),
                    }
                    yield form, signs


def _expected(hearing: WindowHearing, form: KeywordForm, span: tuple[float, float] | None) -> float:
    return max(hearing.expect(form.language, form.spellings, span), UNHEARD)
