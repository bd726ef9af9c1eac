"""Finding the commands of one language in a text, by its spelling and its sound."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.commands.automaton import Automaton
from kowairo.commands.glossary import Glossary
from kowairo.commands.grammar import Choice, Key, Node, Option, Options, Sentence, Series, sentence
from kowairo.language.meaning import meaning
from kowairo.language.notation import canonical, folded, quantities
from kowairo.language.pronunciation import pronouncer
from kowairo.language.wordings import COMMON_ENDINGS, COMMON_OPENINGS, Wording, Wordings

_MARKS = "。、.,!?！？"
_NEAREST = 3
_MOST_PARAPHRASED = 6
"""Of the barest wordings. A trimming such as お願いします may be part of the command."""
_MOST_READ = 80
"""A longer Japanese text is looked up by its spelling alone, since reading it takes long."""
_BEAM_OF_PHONES, _BEAM_OF_LETTERS = 48, 128
"""For the nearest template. A misheard word has more wrong letters than phones."""
_FARTHEST = 0.6
"""The share of its sounds in which a command may differ from a text, and still be considered."""


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


class Matcher:
    """Phrases, which are the simplest templates, and the templates of an intents file."""

    def __init__(
        self,
        language: str,
        sentences: Sequence[Option],
        templates: Sequence[Node] = (),
        skipped: Sequence[str] = (),
    ) -> None:
        self.language, self.sounds = language, pronouncer(language)
        self.wordings = Wordings(language, skipped)
        self.sentences = Options(sentences, language, whole=True)
        self.templates = Choice(tuple(templates))
        self.root = Choice((self.sentences, self.templates))

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.root, self.language)

    def looking_at(self, text: str) -> "Lookup":
        """The means to search for one utterance, whose transcript is `text`."""
        return Lookup(self, text)


class Lookup:
    """A matcher at work on one utterance."""

    def __init__(self, matcher: Matcher, text: str) -> None:
        self.matcher, self._language, self._sounds = matcher, matcher.language, matcher.sounds
        found = quantities(canonical(text, self._language), self._language)
        self._numbers = [number for number, _ in found]
        keys: tuple[Key, ...] = ("written", "sound")
        self._walks = {key: Automaton(matcher.root, key, self._numbers) for key in keys}
        templates = Automaton(matcher.templates, "sound", self._numbers)
        width = _BEAM_OF_PHONES if self._sounds.japanese else _BEAM_OF_LETTERS
        self._nearest_template = cache(partial(templates.nearest, width=width))

    def find(self, text: str) -> tuple[Wording, Sentence] | None:
        """The command that `text` is, in any wording. The less must be taken off, the better."""
        wordings = self.matcher.wordings.of(text)
        for wording in wordings:
            if found := self.exact(wording.core):
                return wording, found
        for wording in wordings:
            if found := self._more_polite(wording.core):
                return wording, found
        core = wordings[-1].core.rstrip(_MARKS)
        # Pieces are read apart, and may sound otherwise together: 1 and 階 make イッカイ.
        if self._sounds.japanese and (passed := self._nearest_template(self._sounds.of(core))):
            found = sentence(passed)
            if found and self.agree(core, found):
                return wordings[-1], found
        # These count by their spelling alone, or 一回来て would be 1階に来て.
        for wording in wordings[-_MOST_PARAPHRASED:]:
            for other in self.matcher.wordings.paraphrases(wording.core):
                if found := self.exact(other, by_sound=False):
                    return wording, found
        return None

    def exact(self, text: str, by_sound: bool = True) -> Sentence | None:
        """The sentence that is spelled like `text`, or has its sound."""
        for kind, key in self._keys(text, by_sound):
            passed, _ = self._walks[kind].follow(key)
            if key and passed and (found := sentence(passed)) and self.agree(text, found):
                return found
        return None

    def agree(self, text: str, listed: Sentence) -> bool:
        """Whether `text` and the whole sentence are the same speech."""
        language, key = self._language, folded(canonical(text, self._language))
        if not (
            key in (folded(canonical(way, language)) for way in (listed.text, listed.spoken))
            or self._sounds.of(text) == self._sounds.of(listed.spoken)
        ):
            return False
        # 2、15 sounds like 25, and "1 5" has the letters of 15.
        heard = meaning(text, language)
        return any(
            not heard.counts_otherwise(meaning(way, language))
            for way in {listed.text, listed.spoken}
        )

    def goes_on(self, text: str) -> bool:
        """Whether `text`, without any opening words, is the beginning of a longer sentence."""
        cores = {wording.core for wording in self.matcher.wordings.of(text) if not wording.after}
        return any(map(self._begins, cores))

    def nearest(self, text: str) -> list[Sentence]:
        """A few plain sentences that sound like `text`, and the nearest of the templates."""
        sound, index = self._sounds.of(text), self.matcher.sentences.indices["sound"]
        near = process.extract(
            sound,
            index.keys,
            scorer=Levenshtein.normalized_distance,
            limit=_NEAREST,
            score_cutoff=_FARTHEST,
        )
        ways = [index.options[key][:1] for key, distance, _ in near if distance < near[0][1] + 0.15]
        found = [sentence(way) for way in (*ways, self._nearest_template(sound)) if way]
        return [one for one in found if one and self.distance(text, one) <= _FARTHEST]

    def resembles_a_template(self, text: str) -> bool:
        """Whether `text` is near a template, if only in a way that fills a slot twice."""
        sound = self._sounds.of(text)
        way = "".join(option.text for option in self._nearest_template(sound) or ())
        return Levenshtein.normalized_distance(sound, self._sounds.of(way)) <= _FARTHEST

    def distance(self, text: str, listed: Sentence) -> float:
        """The share of their sounds in which the two differ."""
        return Levenshtein.normalized_distance(*map(self._sounds.of, (text, listed.spoken)))

    def trimmed(self, wording: Wording, key: Key) -> Automaton:
        """The sentences, with the trimmings of `wording`, the commonest ones, or none.

        The first and the last option of each way through them are its trimmings.
        """
        before, after = (
            Options(list(map(Option, ("", heard, *common.get(self._language, ())))), self._language)
            for heard, common in (
                (wording.before, COMMON_OPENINGS),
                (wording.after, COMMON_ENDINGS),
            )
        )
        return Automaton(Series((before, self.matcher.root, after)), key, self._numbers)

    def with_intent(self, found: Sentence) -> Sentence:
        """A phrase that the intents file has too, with its intent and slots."""
        if found.goal.intent:
            return found
        key = folded(canonical(found.text, self._language))
        passed, _ = Automaton(self.matcher.templates, "written", self._numbers).follow(key)
        for other in [*self._spelled_alike(found), sentence(passed or ())]:
            if other and other.goal.intent and self.agree(found.text, other):
                return replace(found, goal=replace(other.goal, phrase=found.goal.phrase))
        return found

    def as_intoned(self, found: Sentence, text: str) -> Sentence:
        """Of two entries such as はい and はい?, the one that is a question if `text` is."""
        ways = (one for one in (found, *self._spelled_alike(found)) if self.agree(found.text, one))
        return next((one for one in ways if is_question(one.text) == is_question(text)), found)

    def _spelled_alike(self, found: Sentence) -> list[Sentence]:
        """The plain sentences that have the letters of `found`."""
        key = folded(canonical(found.text, self._language))
        options = self.matcher.sentences.indices["written"].options.get(key, ())
        return [one for option in options if (one := sentence([option]))]

    def _begins(self, text: str) -> bool:
        return any(key and self._walks[kind].follow(key)[1] for kind, key in self._keys(text))

    def _more_polite(self, text: str) -> Sentence | None:
        """The sentence that is `text` with a polite word that was not said."""
        core = text.rstrip(_MARKS)
        if not core or (self._sounds.japanese and not self._begins(core)):
            return None
        for polite in COMMON_ENDINGS.get(self._language, ()):
            spaced = [f"{core} {polite}", f"{polite} {core}"]
            ways = [core + polite] if self._sounds.japanese else spaced
            if found := next(filter(None, map(self.exact, ways)), None):
                return found
        return None

    def _keys(self, text: str, by_sound: bool = True) -> list[tuple[Key, str]]:
        written: tuple[Key, str] = ("written", folded(canonical(text, self._language)))
        if not by_sound or (self._sounds.japanese and len(text) > _MOST_READ):
            return [written]
        reading = self._sounds.reading(text)
        sounds = dict.fromkeys(self._sounds.of_reading(reading, final) for final in (True, False))
        return [written, *(("sound", sound) for sound in sounds)]
