"""What the last words of a text say about whether it is complete."""

import re
import unicodedata
from enum import Enum

from kowairo.language.pronunciation import letters


class Ending(Enum):
    """The kinds of ending, from the least complete to the most."""

    HESITATION = "hesitation"
    """A filler, or an opener such as "excuse me" that announces more."""
    OPEN = "open"
    """A word that grammar does not let end a sentence, such as a case particle or an article."""
    UNKNOWN = "unknown"
    """The words give no sign. This is the ending of every text in a language without rules."""
    ANSWER = "answer"
    """A Japanese word or short noun phrase, which may be a whole answer, as 三階の会議室 is."""
    REQUEST = "request"
    """A short Japanese clause in て, which is a whole request or the first half of a sentence."""
    PREDICATE = "predicate"
    """A plain Japanese verb or adjective, which ends a sentence unless a noun follows."""
    REPLY = "reply"
    """A whole reply or exclamation, such as "yes" or ありがとう."""
    CLOSED = "closed"
    """A form that only the end of a sentence has, such as ください or a final particle."""


_FILLER = re.compile(r"u+[hm]+|e+r+m*|h+m+|a+h+|e+h+m*")
_OPENERS = r"excuse me|well|let me (see|think)|let's see|so"
_OPENER = re.compile(
    rf"((hi|hello|hey|oh|ok|okay|yes|alright|all right|{_FILLER.pattern}|{_OPENERS}) )*({_OPENERS})"
)
_REPLIES = (
    r"yes|yeah|yep|no|nope|ok|okay|sure|thanks|thank you( very much)?|uh huh|mm ?hmm"
    r"|(good ?)?bye|hello|hi|good (morning|afternoon|evening|night)|wow"
)
_CALLS = r"(stop( it)? )*stop( it)?|(help( me)? )*help( me)?|(go )*go"
_REPLY = re.compile(rf"((oh|{_REPLIES}) )*({_REPLIES}|{_CALLS})")
# Words that often end a question, as "for" does in "what is it for", are left to the voice.
_OPEN_WORDS = re.compile(
    r"an?|the|and|or|but|because|if|than|whether|although|unless|nor|my|your|our|their|its|every"
    r"|very|of|into|onto|i|we|they|he|she|(i|we|you|they|he|she|it|that|there)'(d|ll|m|re|s|ve)"
    r"|(what|where|who|let)'s|until|between|towards?"
)
_OPEN_PHRASES = re.compile(
    r"\b((can|could|would|will) you( please)?|(i|we)('d| would) like( to)?|and then|my name is"
    r"|(can|could|may) (i|we) (have|get)|(i|we) (want|need)( to)?|(where|what) (is|are)"
    r"|(how|what) about)$"
    rf"|^((hey|excuse me|{_FILLER.pattern}) )*please$"
)
_LETTERS = re.compile(r" (A|A I|ER)$")  # These are said as letters, as in "room A".
# These end in a word that is usually open, and may yet be whole.
_WHOLE_PHRASES = re.compile(
    r"\b((where|who|what|how( old)?) (am|is|are|was|were) (i|we|they|he|she)"
    r"|(so|neither) (am|do|did|can) i"
    r"|(what|all|everything) (i|we)( want| need|'d like)|(don't (want|have|need)|love) to"
    r"|(some|any|no)(thing|one|body) to \w+ (to|for|with|about)|what .*(made|think|thinking) of)$"
)
_STRANDED = re.compile(r"to|for|with|from|at|about")
_QUESTION_WORD = re.compile(r"\b(what|where|who|whom|which|how (long|much|many|far))\b")


def ending_of(text: str, language: str) -> Ending:
    """How `text` ends. Its punctuation is ignored, since recognisers close every text."""
    if not letters(text):
        return Ending.UNKNOWN
    # A short English reply may be taken for Japanese, and still be written in Latin letters.
    if language == "ja" and _english_ending(text) is Ending.REPLY:
        return Ending.REPLY
    if language == "ja":
        from kowairo.language.completeness_japanese import japanese_ending

        return japanese_ending(text)
    return _english_ending(text) if language == "en" else Ending.UNKNOWN


def _english_ending(text: str) -> Ending:
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    written = re.findall(r"[\w']+", plain) or [""]
    spoken, last = " ".join(written).lower(), written[-1].lower()
    if _REPLY.fullmatch(spoken):
        return Ending.REPLY
    if _LETTERS.search(" ".join(written)):
        return Ending.UNKNOWN
    if _FILLER.fullmatch(last) or _OPENER.fullmatch(spoken):
        return Ending.HESITATION
    if _WHOLE_PHRASES.search(spoken):
        return Ending.UNKNOWN
    stranded = _STRANDED.fullmatch(last) and not _QUESTION_WORD.search(spoken)
    if stranded or _OPEN_WORDS.fullmatch(last) or _OPEN_PHRASES.search(spoken):
        return Ending.OPEN
    return Ending.CLOSED if last == "please" else Ending.UNKNOWN
