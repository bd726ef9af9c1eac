"""The recordings that the shipped default learns from, and their copies in other channels."""

from dataclasses import replace
from pathlib import Path

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.training.corpora import synthetic
from kowairo.training.corpora.augmentation import copies, sessions
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.corpus import Example, Selection, open_corpora
from kowairo.training.corpora.degradation import cropped, machine, resized, slowed

CALM = ("commonvoice-world", "speechocean", "speech-commands", "commonvoice-ja")
"""Corpora of calm speech, which have no emotion labels."""
VOICES = ("hts-voices/mei", "hts-voices/tohoku-f01")
NOISES = ("boiler.opus", "running_tap.opus", "washing_machine.opus")
"""The long noises for training. The others in their folder are kept for tests."""

_SHOUT_S, _WORD_S, _PHRASE_S = (0.3, 0.7), (0.5, 1.1), (1.2, 3.0)
_LOUD_AROUSAL = 0.55
_STEADY = ("Rain", "Sea waves", "Helicopter", "Fire crackling", "Chainsaw", "Clock tick")
_VOCAL = ("Person sneeze", "Baby cry")
_REPLIES = "はい いいえ うん ううん えっ あっ ええ おい ねえ だめ 待って よし ほら へえ まあ そう"


def listed(folder: Path, name: str, *where: str) -> list[Example]:
    """The examples of the corpus in the subfolder `name` that pass the filters."""
    if not (folder / name).is_dir():
        raise KowairoError(f"{folder} has no folder {name}; docs/training.md lists what it needs")
    return open_corpora([folder / name], Settings(), Selection(where)).examples


def calm(examples: list[Example]) -> list[Example]:
    """The same examples, labelled as neutral."""
    return [
        replace(example, clip=replace(example.clip, emotion="neutral"), target=PLACES["neutral"])
        for example in examples
    ]


def emotion_examples(folder: Path) -> list[Example]:
    """Every training clip once, and copies: more of the small corpora, and fewer of the large."""
    crema, emodb = listed(folder, "crema-d"), listed(folder, "emodb")
    bangla = listed(folder, "banglaser", "split!=test")
    world, learners, words, japanese = (calm(listed(folder, name, "split!=test")) for name in CALM)
    texts = synthetic.sentences(folder / "ita-text")
    styles = [one for voice in VOICES for one in synthetic.readings(folder / voice, texts, 20)]
    rooms, noises = _surroundings(folder)
    return [
        *(crema + emodb + bangla + world + learners + words + japanese + styles),
        *sessions(_of_speakers(crema, 7) + _of_speakers(bangla, 3) + styles, 1, rooms, noises),
        *sessions(_of_speakers(emodb + words, 2) + _of_speakers(learners, 4), 2, rooms, noises),
        *sessions(_of_speakers(world + japanese, 4), 3, rooms, noises, _PHRASE_S),
        *sessions(_of_speakers(crema, 12) + _of_speakers(bangla, 4), 4, rooms, noises, _WORD_S),
        *sessions(_of_speakers(world + japanese, 6), 5, rooms, noises, _WORD_S),
        *copies(world[::8] + [one for one in crema if one.calm][::4], 1, slowed),
    ]


def speech_examples(folder: Path) -> tuple[list[Example], list[Example]]:
    """For the speech head: replies and shouts to add to the speech, and what is not speech."""
    rooms, noises = _surroundings(folder)
    replies = [one for v in VOICES for one in synthetic.readings(folder / v, _REPLIES.split(), 16)]
    short = replies + copies(replies, 2, resized, sizes=(0.65, 1.5))
    short += sessions(replies, 1, rooms, noises) + sessions(replies, 2, rooms, noises)
    acted = listed(folder, "crema-d") + listed(folder, "emodb")
    loud = [one for one in acted if one.target and one.target[1] > _LOUD_AROUSAL]
    words = listed(folder, "speech-commands", "split!=test")
    short += sessions(loud[::2], 6, rooms, noises, _SHOUT_S)
    short += copies(words[::3], 1, resized, sizes=(0.6, 0.85))
    sounds = listed(folder, "esc-10", "split!=test")
    vocal = [sound for sound in sounds if sound.clip.value("label") in _VOCAL]
    other = sounds + copies(sounds, 2, cropped, seconds=(0.5, 2)) + copies(sounds, 1, machine)
    other += copies(vocal, 6, resized, sizes=(0.75, 1.5))
    for number in range(12):
        # Without a speaker of its own, every sound would get the same channel.
        some = [
            replace(sound, clip=replace(sound.clip, speaker=sound.clip.path.name))
            for sound in (sounds if number < 4 else vocal)
        ]
        other += sessions(some, number, rooms, noises, (0.5, 2.5))
    return short, other


def _surroundings(folder: Path) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """The training rooms, and the training noises that can go on behind speech."""
    rooms = tuple(room.clip.path for room in listed(folder, "rooms", "split!=test"))
    sounds = listed(folder, "esc-10", "split!=test")
    steady = [sound.clip.path for sound in sounds if sound.clip.value("label") in _STEADY]
    return rooms, (*steady, *[folder / "noise" / name for name in NOISES] * 8)


def _of_speakers(examples: list[Example], step: int) -> list[Example]:
    """The examples of one speaker in `step`."""
    chosen = set(sorted({example.clip.speaker for example in examples})[step % 3 :: step])
    return [example for example in examples if example.clip.speaker in chosen]
