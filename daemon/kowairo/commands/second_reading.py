"""Listening to a near miss again, with the words of the list in mind.

Japanese does without this, since its phone network does not depend on how words are spelled.
"""

from functools import cache, partial

from kowairo.commands.acceptance import accepted
from kowairo.commands.alignment import stretches
from kowairo.commands.drafts import Candidate, drafts, ranked, search_from_drafts, wordings_of
from kowairo.commands.matcher import Lookup
from kowairo.commands.screening import CLOSE_RIVAL, screened
from kowairo.commands.word_changes import WordChanges
from kowairo.interfaces import Decoder
from kowairo.language.pronunciation import Pronouncer
from kowairo.language.wordings import Wording

_SURE = 0.95
_MOST_PLAIN_CHANGES = 2
"""A command that is this probable without a hint, and changes so few words, is not read again."""


def reread_candidates(
    lookup: Lookup, decoder: Decoder, first: str, said: Wording
) -> list[Candidate]:
    """The best command or two, with the cues of each word that differs from the transcript `first`.

    `said` is that transcript with the robot's name set apart.
    """
    matcher, sounds = lookup.matcher, lookup.matcher.sounds
    if not (wordings := wordings_of(lookup, said.core, said)):
        return []
    found, barest = drafts(lookup, wordings, None, None), wordings[-1]
    if not (found or lookup.resembles_a_template(barest.core)):
        return []
    words = cache(partial(WordChanges, decoder, sounds, first))
    if len(ranked(found)) == 1 and _is_plain(found[0], words(found[0].spoken), sounds, first):
        return found[:1]
    hint = matcher.glossary.hint(first)
    second = decoder.reread(matcher.language, hint, first) or first
    core = second.removeprefix(said.before).removesuffix(said.after)
    if core != said.core and (wordings := wordings_of(lookup, core, said)):
        found = list({x.text: x for x in found + drafts(lookup, wordings, None, None)}.values())
    search_from_drafts(found, lookup, decoder, second, said, barest, hint)

    found, kept, fewest = ranked(found), list[Candidate](), 0
    for one in found:
        if kept and (len(kept) > 1 or one.lead < found[0].lead - CLOSE_RIVAL):
            break
        aligned = {first: words(one.spoken).aligned, second: stretches(second, one.spoken, sounds)}
        edits = sum(stretch.edits for stretch in aligned[second])
        # A command that is both farther from the reading and less likely is no rival.
        if kept and edits > fewest:
            continue
        # The hint must not turn a word that was clear into one of the list, so both have a say.
        if all(screened(one, text, aligned[text], sounds, None, None) for text in aligned):
            one.changes = words(one.spoken).cues(hint)
            fewest = edits
            kept += [one] * bool(one.changes)
    return kept


def _is_plain(one: Candidate, words: WordChanges, sounds: Pronouncer, heard: str) -> bool:
    """Whether the command is sure even without a hint, which saves most of the time."""
    few = sum(stretch.edits > 0 for stretch in words.aligned) <= _MOST_PLAIN_CHANGES
    if few and screened(one, heard, words.aligned, sounds, None, None):
        one.changes = words.cues("")
    choice = accepted([one.claims]) if one.changes else None
    return choice is not None and choice[1] >= _SURE
