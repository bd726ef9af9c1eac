"""Listening to a near miss again, with the words of the list in mind.

Japanese does without this, since its phone network does not depend on how words are spelled.
"""

from kowairo.commands.alignment import stretches
from kowairo.commands.drafts import Candidate, drafts, ranked, search_from_drafts, wordings_of
from kowairo.commands.matcher import Lookup
from kowairo.commands.screening import CLOSE_RIVAL, screened
from kowairo.commands.word_changes import WordChanges
from kowairo.interfaces import Decoder
from kowairo.language.wordings import Wording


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
        aligned = {text: stretches(text, one.spoken, sounds) for text in (first, second)}
        edits = sum(stretch.edits for stretch in aligned[second])
        # A command that is both farther from the reading and less likely is no rival.
        if kept and edits > fewest:
            continue
        # The hint must not turn a word that was clear into one of the list, so both have a say.
        if all(screened(one, text, aligned[text], sounds, None, None) for text in aligned):
            one.cues, fewest = {"japanese": 0.0}, edits
            one.changes = WordChanges(decoder, sounds, first, aligned[first]).cues(hint)
            kept += [one] * bool(one.changes)
    return kept
