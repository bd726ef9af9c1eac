"""The ways to part a transcript into a command and the trimmings and repeats around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kowairo.language.notation import canonical, folded
from kowairo.language.numbers import in_digits
from kowairo.language.paraphrases import paraphrases
from kowairo.language.trimmings import ENDINGS, GAP, HESITATIONS, IDIOMS, OPENINGS

_MOST_WORDINGS = 48
COMMON_OPENINGS = {"ja": ("すみません", "ちょっと", "えっと"), "en": ("please", "could you")}
COMMON_ENDINGS = {"ja": ("ください", "くれる", "くれますか", "もらえますか"), "en": ("please",)}
"""What is looked for even where the transcript lacks it, and what an entry may have to spare."""


@dataclass(frozen=True)
class Wording:
    """A transcript in three parts. Its core may be a command."""

    before: str
    core: str
    after: str
    repeats: int = 1

    def around(self, core: str) -> str:
        """The transcript as it would be with another core."""
        return self.before + " ".join([core] * self.repeats) + self.after

    def within(self, outer: "Wording") -> "Wording":
        """This wording of `outer`'s core, as a wording of the whole transcript."""
        return replace(self, before=outer.before + self.before, after=self.after + outer.after)


class Wordings:
    """The ways to take the trimmings off a sentence of one language."""

    def __init__(self, language: str, skipped: Sequence[str] = ()) -> None:
        """`skipped` are more words that may stand anywhere."""
        self._language = language
        edge = "" if language in ("ja", "zh") else r"\b"
        filler = "|".join([HESITATIONS.get(language, "(?!)"), *map(re.escape, skipped)])
        opening, ending = (table.get(language, "(?!)") for table in (OPENINGS, ENDINGS))
        flags = re.IGNORECASE
        self._opening = re.compile(f"(?:{filler}|{opening}){edge}{GAP}*", flags)
        self._ending = re.compile(f"{GAP}*{edge}(?:{ending}|{filler}){GAP}*$", flags)
        self._filler = re.compile(f"{edge}(?:{filler}){edge}{GAP}*|(?<=、)(?:あの|その)、", flags)
        between = f"(?:(?:{filler}|{opening}){edge}{GAP}*){{0,2}}"
        self._false_start = re.compile(
            rf"(.{{1,40}}?)(?:{ending})?[、。,.!…]+ ?{between}(?=\1{edge})", flags
        )
        self._idiom = re.compile(IDIOMS.get(language, "(?!)"))

    def of(self, text: str) -> list[Wording]:
        """The wordings of `text`, beginning with the whole. The longer cores come first."""
        found = [Wording("", text.strip(), "")]
        cores = {folded(text)}
        for wording in found:
            for shorter in self._shortened(wording):
                if (key := folded(shorter.core)) not in cores and len(found) < _MOST_WORDINGS:
                    cores.add(key)
                    found.append(shorter)
        found = [one for one in found if one is found[0] or not self._breaks_an_idiom(one)]
        return sorted(found, key=lambda wording: -len(folded(wording.core)))

    def paraphrases(self, core: str) -> list[str]:
        """A few other ways to say `core`, which count only if they are a command exactly."""
        return paraphrases(core, self._language)

    def _breaks_an_idiom(self, wording: Wording) -> bool:
        before, core, after = map(folded, (wording.before, wording.core, wording.after))
        return bool(self._idiom.search(f"{before}<{core}>{after}"))

    def _shortened(self, wording: Wording) -> Iterator[Wording]:
        before, core, after, repeats = wording.before, wording.core, wording.after, wording.repeats
        if found := self._opening.match(core):
            yield Wording(before + found[0], core[found.end() :], after, repeats)
        # A number is no false start, since "twenty, twenty-five" is an estimate.
        found = self._false_start.match(core)
        if found and not in_digits(found[1], self._language)[-1].isdigit():
            yield Wording(before + found[0], core[found.end() :], after, repeats)
        # An ending's first word may belong to the command, as in "turn right now".
        start = 0
        while start >= 0 and (found := self._ending.search(core, start)):
            yield Wording(before, core[: found.start()], found[0] + after, repeats)
            start = core.find(" ", found.start() + 1)
        yield Wording(before, self._filler.sub("", core).strip(), after, repeats)
        key = folded(core)
        period = (key + key).find(key, 1)
        if 1 < period < len(key) and self._is_repeated(core):
            end = next(n for n in range(len(core) + 1) if len(folded(core[:n])) >= period)
            yield Wording(before, core[:end], after, repeats * (len(key) // period))

    def _is_repeated(self, text: str) -> bool:
        """Whether `text` repeats with its signs too, and is no number such as "twenty twenty"."""
        key = folded(canonical(text, self._language))
        return key in (key + key)[1:-1] and not (key[0].isdigit() and key[-1].isdigit())
