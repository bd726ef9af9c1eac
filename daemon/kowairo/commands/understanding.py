"""Deciding which command an utterance is, if any, and whether the robot was called."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from kowairo.commands.acceptance import accepted, rule
from kowairo.commands.borrowing import Borrower
from kowairo.commands.candidates import candidates
from kowairo.commands.command_set import CommandSet
from kowairo.commands.cues import of_exact
from kowairo.commands.grammar import Sentence
from kowairo.commands.matcher import Lookup, is_question
from kowairo.commands.phone_scores import HeardPhones, heard_phones
from kowairo.commands.results import Command, Interpretation
from kowairo.commands.rhymes import letter_probability
from kowairo.commands.wake import WakeName
from kowairo.interfaces import Transcript
from kowairo.language.completeness import Ending, ending_of
from kowairo.language.corrections import correction
from kowairo.language.pronunciation import letters
from kowairo.language.wordings import Wording, Wordings

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_REQUESTING = re.compile(r"\b(?:you|please|let)\b", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?:i|we|you|he|she|they|it|that)(?:['’](?:m|re|s)| am| are| is)\b", re.IGNORECASE
)


class Understander:
    """Tries the surest ways first: the words as they stand, then by sound, then by the scores."""

    def __init__(self, commands: CommandSet, wake: str | None) -> None:
        self._commands = commands
        self._wake = WakeName(wake) if wake else None
        self._borrowers = {code: Borrower(one) for code, one in commands.matchers.items()}

    def understand(
        self, heard: Interpretation, transcript: Transcript, evidence: "Evidence | None"
    ) -> Interpretation:
        """`heard` with its command, and with what tells whether the turn is over."""
        language, matcher = heard.language, self._commands.matchers.get(heard.language)
        lookup = matcher.looking_at(heard.text) if matcher else None
        called = self._called(transcript, language, lookup)
        said = called or Wording("", transcript.text, "")
        heard = replace(heard, named=bool(called))
        # A listed entry wins before the name is taken off it.
        texts = dict.fromkeys([transcript.text, heard.text, heard.spoken, said.core])
        found = self._in_text(lookup, list(texts)) if lookup else None
        for code, borrower in self._borrowers.items():
            if (
                not found
                and code != language
                and (other := borrower.find(transcript, said.core, language))
            ):
                return self._with(heard, transcript, other, code)
        phones = heard_phones(transcript.decoder, language) if lookup else None
        if lookup and found:
            wording, sentence = found[0], lookup.as_intoned(found[1], transcript.text)
            if _asks_back(transcript.text, wording, sentence, language):
                return heard
            bare = not wording.after.strip("。!?！？")
            if bare and phones and phones.in_the_past(lookup.matcher.sounds.of(transcript.text)):
                return heard
            heard = replace(heard, extensible=not wording.after and lookup.goes_on(wording.core))
            # A paraphrase has other words than the listed sentence, so it keeps its own.
            if letters(wording.core) == letters(heard.text) and lookup.agree(heard.text, sentence):
                heard = replace(heard, spoken=sentence.spoken)
            return self._with(heard, transcript, sentence, language)
        if called and not letters(Wordings(language).of(said.core)[-1].core):
            return replace(heard, unfinished=True)
        if not lookup:
            return heard
        # Whisper may lose the end of a command in noise, and only the phones can tell that it did.
        unfinished = lookup.goes_on(said.core)
        if phones or not unfinished:
            heard = self._weighed(heard, transcript, said, lookup, phones, evidence)
        return replace(heard, unfinished=unfinished and not heard.command)

    def _called(
        self, transcript: Transcript, language: str, lookup: Lookup | None
    ) -> Wording | None:
        if not self._wake:
            return None
        return self._wake.strip(
            transcript.text,
            language,
            lambda text: bool(lookup and lookup.find(text)),
            transcript.decoder,
        )

    def _in_text(self, lookup: Lookup, texts: list[str]) -> tuple[Wording, Sentence] | None:
        for text in texts:
            if found := lookup.find(text):
                return found
        if not (made := correction(texts[-1], lookup.matcher.language)):
            return None
        found = lookup.find(made.replacement)

        def begins_a_command(text: str) -> bool:
            return lookup.goes_on(text) or bool(lookup.find(text))

        return found if found and made.takes_back(begins_a_command) else None

    def _weighed(
        self,
        heard: Interpretation,
        transcript: Transcript,
        said: Wording,
        lookup: Lookup,
        phones: HeardPhones | None,
        evidence: "Evidence | None",
    ) -> Interpretation:
        """The scores cannot tell which half of a self-correction they are for, so it gets none."""
        if (made := correction(said.core, heard.language)) and made.retracted:
            return heard
        evidence = evidence if heard.language == "ja" else None
        favoured = self._commands.favoured(evidence)
        found = candidates(lookup, transcript, said, phones, evidence, favoured)
        if not (choice := accepted([one.claims for one in found])):
            return heard
        best, probability = found[choice[0]], choice[1]
        heard = replace(
            heard,
            spoken=best.spoken.rstrip("。.!?！？"),
            extensible=not best.wording.after and lookup.goes_on(best.sentence.text),
        )
        return self._with(heard, transcript, best.sentence, heard.language, probability)

    def _with(
        self,
        heard: Interpretation,
        transcript: Transcript,
        found: Sentence,
        language: str,
        probability: float | None = None,
    ) -> Interpretation:
        matcher = self._commands.matchers[language]
        if probability is None:
            cues = of_exact(transcript.confidence, found, matcher.sounds)
            probability = rule("exact").probability(cues)
        if transcript.decoder and language == heard.language:
            letter = letter_probability(found.text, language, transcript.decoder)
            if letter < 0.5:
                return heard
            probability *= letter
        goal = matcher.looking_at(found.text).with_intent(found).goal
        return replace(
            heard, command=Command(goal.phrase, goal.intent, dict(goal.slots), probability)
        )


def _asks_back(text: str, wording: Wording, listed: Sentence, language: str) -> bool:
    """Whether a reply, a lone word or a statement was said as a question, which only echoes it."""
    if is_question(listed.text) or not is_question(text):
        return False
    bare = not re.search(r"\w", wording.after) and not _REQUESTING.search(text)
    core = wording.core if bare else text
    if language == "en":
        words = len(core.split())
        # "Clean room?" is too little to tell that it means "clean the room".
        if words == 1 or words == 2 < len(listed.text.split()) or _STATEMENT.match(core):
            return True
    return ending_of(core, language) in (Ending.REPLY, Ending.ANSWER)
