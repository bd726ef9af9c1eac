"""Commands of one language in an utterance that was heard as another.

A single word gives little to tell its language by. ストップ is often heard as "stop", and the
other way round.
"""

import re
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.commands.grammar import Option, Options, Sentence, sentence, short_sentences
from kowairo.commands.matcher import Matcher
from kowairo.interfaces import Transcript
from kowairo.language.meaning import meaning
from kowairo.language.pronunciation import consonants, pronouncer
from kowairo.language.scripts import written_language
from kowairo.language.wordings import Wordings

_LONGEST = 20
"""In sounds. The language of a longer utterance is not in doubt."""
_MOST_LETTERS, _MOST_EXPANDED = 12, 100
"""So many of the templates' shortest sentences, such as "stop" of "stop [now]", count too."""
_FARTHEST = 0.34
"""The share of consonants that may differ. Whisper also translates, and this rules that out."""
_LEAST_SCORE = -1.5
"""The log probability from which a text is the recogniser's own choice in its language."""


class Borrower:
    """A matcher's short sentences, by their consonants."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher

    def find(self, transcript: Transcript, text: str, heard_as: str) -> Sentence | None:
        """The command in `text`, which is the transcript or a part of it."""
        language = self._matcher.language
        if written_language(text, (heard_as, language)) == language and (
            found := self._matcher.looking_at(text).find(text)
        ):
            return found[1]
        wording = Wordings(heard_as).of(text)[-1]
        sound = pronouncer(heard_as).of(wording.core)
        if "ja" not in (language, heard_as) or not 0 < len(sound) <= _LONGEST:
            return None
        keys = process.extract(
            consonants(sound),
            list(self._by_consonants),
            scorer=Levenshtein.normalized_distance,
            score_cutoff=_FARTHEST,
            limit=3,
        )
        negations = meaning(text, heard_as).negations
        near = [
            option
            for key, _, _ in keys
            for option in self._by_consonants[key][:4]
            if meaning(option.text, language).negations == negations
        ]
        loan = _as_loan(wording.core)
        same = [one for one in near if _as_loan(one.spoken or one.text) == loan]
        if len(same) == 1:
            return sentence(same)
        if near and transcript.decoder:
            scores = transcript.decoder.score([one.spoken or one.text for one in near], language)
            if max(scores) > _LEAST_SCORE:
                return sentence([near[list(scores).index(max(scores))]])
        return None

    @cached_property
    def _by_consonants(self) -> dict[str, list[Option]]:
        short = short_sentences(self._matcher.templates, _MOST_LETTERS, _MOST_EXPANDED)
        expanded = [Option(one.text, one.goal, one.spoken) for one in short]
        first: dict[str, Option] = {}
        for kind in (self._matcher.sentences, Options(expanded, self._matcher.language, True)):
            for sound, options in kind.indices["sound"].options.items():
                first.setdefault(sound, options[0])
        table: dict[str, list[Option]] = {}
        for sound, option in first.items():
            if 0 < len(sound) <= _LONGEST:
                table.setdefault(consonants(sound), []).append(option)
        return table


def _as_loan(text: str) -> str:
    """The sound of `text` in Japanese, without the lengths, which vary in a borrowed word."""
    return re.sub(r"Q|(?<=([aiueo]))\1", "", pronouncer("ja").of(text))
