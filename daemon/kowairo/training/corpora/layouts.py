"""The native layouts of UUDB, JVNV and CREMA-D."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from kowairo.errors import KowairoError
from kowairo.files import read_text
from kowairo.tables import number, read_table
from kowairo.training.corpora.categories import PLACES
from kowairo.training.corpora.manifest import Clip

UUDB_SCALE = (1.0, 7.0)
_DIMENSIONS = ("Pleasantness", "Arousal", "Dominance", "Credibility", "Interest", "Positivity")

_CREMA_EMOTIONS = {"ANG": "angry", "DIS": "disgust", "FEA": "fear"}
_CREMA_EMOTIONS |= {"HAP": "happy", "NEU": "neutral", "SAD": "sad"}
_CREMA_SENTENCES = {
    "IEO": "It's eleven o'clock",
    "TIE": "That is exactly what happened",
    "IOM": "I'm on my way to the meeting",
    "IWW": "I wonder what this is about",
    "TAI": "The airplane is almost full",
    "MTI": "Maybe tomorrow it will be cold",
    "IWL": "I would like a new alarm clock",
    "ITH": "I think I have a doctor's appointment",
    "DFA": "Don't forget a jacket",
    "ITS": "I think I've seen this before",
    "TSI": "The surface is slick",
    "WSI": "We'll stop in a couple of minutes",
}


def uudb(folder: Path, encoding: str) -> Iterator[Clip]:
    """Each utterance of each session, with the mean of its raters on the scale of 1 to 7."""
    for file in sorted(folder.glob("*/*.xml")):
        try:
            session = ElementTree.fromstring(read_text(file, encoding, limit=32 << 20))
        except ElementTree.ParseError as error:
            raise KowairoError(f"{file} is not XML ({error}); copy it again") from error
        for utterance in session.iterfind(".//{*}Utterance"):
            yield _uudb_clip(file, session, utterance)


def _uudb_clip(file: Path, session: ElementTree.Element, utterance: ElementTree.Element) -> Clip:
    name = _field(utterance, "UtteranceID")
    where, side = f"{file}, utterance {name}", _field(utterance, "Channel")
    start, end = (number(_field(utterance, f"Utterance{at}Time"), where) for at in ("Start", "End"))
    if start is None or end is None or side not in ("L", "R"):
        raise KowairoError(f"{where} lacks its times or its channel; is this UUDB?")
    offset = number(_field(session, "SessionStartTime"), where) or 0.0
    means = {}
    for dimension in _DIMENSIONS:
        raters = utterance.iterfind("{*}EmotionalState/{*}Rating")
        ratings = [number(_field(rater, dimension), where) for rater in raters]
        if given := [rating for rating in ratings if rating is not None]:
            means[dimension.lower()] = fmean(given)
    chunks = utterance.iterfind("{*}Chunk")
    speaker = _field(session, f"{side}SpeakerID")
    return Clip(
        file.with_suffix(".wav"),
        speaker,
        "".join(_field(chunk, "OrthographicTranscription") for chunk in chunks),
        "ja",
        speaker[:1].upper(),
        valence=means.get("pleasantness"),
        arousal=means.pop("arousal", None),
        columns={"session": file.stem, "utterance": name} | {k: str(v) for k, v in means.items()},
        channel="LR".index(side),
        span=(start - offset, end - offset),
    )


def _field(element: ElementTree.Element, name: str) -> str:
    return (element.get(name) or element.findtext(f"{{*}}{name}") or "").strip()


def jvnv(folder: Path, encoding: str) -> Iterator[Clip]:
    """Each recording, with the category that was acted."""
    lines = read_text(folder / "transcription.csv", encoding).splitlines()
    texts = {cells[0].strip(): cells[-1].strip() for cells in (line.split("|") for line in lines)}
    for file in sorted(folder.glob("*/*/*/[!.]*.wav")):
        speaker, emotion, session = file.parts[-4:-1]
        text = texts.get(file.stem.partition("_")[2], "")
        yield Clip(file, speaker, text, "ja", speaker[0], emotion, columns={"session": session})


def crema_d(folder: Path, encoding: str) -> Iterator[Clip]:
    """Each recording, placed at the mean of the votes of those who only heard it."""
    points = dict(_crema_votes(folder / "processedResults" / "tabulatedVotes.csv", encoding))
    sexes = {}
    if (actors := folder / "VideoDemographics.csv").is_file():
        rows = read_table(actors, encoding, "actorid")
        sexes = {row["actorid"]: row.get("sex", "")[:1].upper() for _, row in rows}
    for file in sorted(folder.glob("AudioWAV/*.wav")):
        if parts := re.fullmatch(r"(\d+)_(\w+)_(\w+)_(\w+)", file.stem):
            speaker, sentence, acted, level = parts.groups()
            text, emotion = _CREMA_SENTENCES.get(sentence, ""), _CREMA_EMOTIONS.get(acted, "")
            valence, arousal = points.get(file.stem, (None, None))
            sex = sexes.get(speaker, "")
            yield Clip(file, speaker, text, "en", sex, emotion, valence, arousal, {"level": level})


def _crema_votes(file: Path, encoding: str) -> Iterator[tuple[str, list[float]]]:
    for where, row in read_table(file, encoding, "filename"):
        if re.fullmatch(r"1\d{5}", next(iter(row.values()))):  # the other rows had video
            votes = {e: number(row.get(e[0], ""), where) or 0 for e in _CREMA_EMOTIONS.values()}
            if total := sum(votes.values()):
                sums = [sum(n * PLACES[e][axis] for e, n in votes.items()) for axis in (0, 1)]
                yield row["filename"], [value / total for value in sums]
