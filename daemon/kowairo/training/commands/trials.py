"""The utterances that the weights are fitted on.

Each is tried against lists that hold it and against lists that hold only something like it.
No voice, sentence or noise here is used by a benchmark.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.audio.conversion import read_audio
from kowairo.commands.command_set import CommandSet
from kowairo.commands.grammar import Choice, Goal, Node, Option, Options, Series, sentence
from kowairo.commands.list_files import ListFile
from kowairo.interfaces import Samples
from kowairo.language.pronunciation import pronouncer
from kowairo.tables import read_table
from kowairo.training.commands.voices import Voice, in_noise
from kowairo.training.corpora.manifest import Clip

_SETS = Path(__file__).with_name("sets")
_SNRS_DB = (30, 10, 5)
_TRIMMINGS = {
    "ja": ("{}", "{}", "{}ください", "えっと、{}", "{}くれますか"),
    "en": ("{}", "{}", "{} please"),
}


@dataclass(frozen=True)
class Lists:
    phrases: tuple[str, ...] = ()
    intents: ListFile | None = None


@dataclass(frozen=True)
class Trial:
    group: str
    speaker: str
    language: str
    said: str
    samples: Callable[[], Samples]
    answers: dict[Lists, Goal | None]
    """The right result with each of some lists."""


def phrase_trials(corpora: Path, voices: dict[str, list[Voice]]) -> Iterator[Trial]:
    """Commands, near misses, negations and chatter. The near misses are a list in their turn."""
    rows = _phrase_rows()
    lists = [_phrases("command"), _phrases("near")]
    for number, row in enumerate(rows * len(_SNRS_DB)):
        text, turn = row["text"], number // len(rows)
        answers = {one: Goal(text) if text in one.phrases else None for one in lists}
        speaker, speech = _spoken(corpora, voices, text, number, _SNRS_DB[turn])
        yield Trial("ja phrases", speaker, "ja", text, speech, answers)


def cut_off_trials(corpora: Path, voices: dict[str, list[Voice]]) -> Iterator[Trial]:
    """Commands without their last word or two, as before a pause. They are no commands yet."""
    listed = _phrases("command")
    for number, text in enumerate(listed.phrases):
        words = [word for word, _ in pronouncer("ja").words(text)]
        if begun := "".join(words[: -1 - number % 2]):
            speaker, speech = _spoken(corpora, voices, begun, number, _SNRS_DB[number % 3])
            yield Trial("ja phrases", speaker, "ja", begun, speech, {listed: None})


def template_trials(
    corpora: Path, voices: dict[str, list[Voice]], language: str, count: int
) -> Iterator[Trial]:
    """Sentences drawn from the templates, which are tried again without one of their values."""
    file = ListFile(language, (_SETS / f"{language}.yaml").read_text("utf-8"))
    templates, chance = (
        CommandSet([], file, [language]).matchers[language].templates,
        random.Random(0),
    )
    for number in range(count):
        # The first template has the most slots, and is drawn more often.
        drawn = sentence(_drawn(chance.choice([templates, templates, templates.items[0]]), chance))
        assert drawn
        text = chance.choice(_TRIMMINGS[language]).format(drawn.text)
        fewer = _without(file, *chance.choice(drawn.goal.slots))
        answers = {Lists(intents=file): drawn.goal, Lists(intents=fewer): None}
        speaker, speech = _spoken(corpora, voices, text, number, chance.choice(_SNRS_DB))
        yield Trial(f"{language} templates", speaker, language, text, speech, answers)


def real_trials(group: str, clips: Sequence[Clip]) -> Iterator[Trial]:
    """Real sentences as phrases. In the second list, each has a word swapped for a similar one."""
    language, chance = clips[0].language, random.Random(0)
    cut = {clip.text: [w for w, _ in pronouncer(language).words(clip.text)] for clip in clips}
    known = sorted({w.lower() for words in cut.values() for w in words if _is_content(w)})
    listed = Lists(tuple(cut))
    for clip in clips:
        words = list(cut[clip.text])
        places = [n for n, word in enumerate(words) if _is_content(word)]
        if not places:
            continue
        word = words[place := chance.choice(places)].lower()
        near = process.extract(word, set(known) - {word}, scorer=Levenshtein.distance, limit=3)
        words[place] = chance.choice(sorted(near))[0]
        answers = {listed: Goal(clip.text), Lists(("".join(words),)): None}
        yield Trial(
            group, clip.speaker, language, clip.text, partial(read_audio, clip.path), answers
        )


def _phrase_rows() -> list[dict[str, str]]:
    return [row for _, row in read_table(_SETS / "phrases.tsv", "utf-8", "text")]


def _phrases(kind: str) -> Lists:
    return Lists(tuple(row["text"] for row in _phrase_rows() if row["kind"] == kind))


def _is_content(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and (word.isascii() or min(word) > "ゖ")


def _spoken(
    corpora: Path, voices: dict[str, list[Voice]], text: str, number: int, snr_db: float
) -> tuple[str, Callable[[], Samples]]:
    chance = random.Random(f"{number} {text}")
    speaker = chance.choice(sorted(voices))
    voice = chance.choice(voices[speaker])
    return speaker, lambda: in_noise(voice(text), corpora, snr_db, number)


def _drawn(node: Node, chance: random.Random) -> list[Option]:
    if isinstance(node, Options):
        return [chance.choice(node.options)]
    if isinstance(node, Choice):
        return _drawn(chance.choice(node.items), chance)
    assert isinstance(node, Series)
    return [option for item in node.items for option in _drawn(item, chance)]


def _without(file: ListFile, slot: str, value: object) -> ListFile:
    table = yaml.safe_load(file.text)
    listed = table["lists"][slot]
    values = listed.get("values") or range(listed["range"]["from"], listed["range"]["to"] + 1)
    table["lists"][slot] = {"values": [one for one in values if one != value]}
    return ListFile(f"{file.name} without {value}", yaml.safe_dump(table, allow_unicode=True))
