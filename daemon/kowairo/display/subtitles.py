"""SubRip and WebVTT subtitles."""

import html
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import pysubs2

from kowairo.display.people import UNKNOWN, usual_name, voice_of
from kowairo.display.saving import output_file
from kowairo.streams import Row
from kowairo.text import printable

# SubRip cannot escape the characters that begin markup, so their full-width forms stand in.
# pysubs2 takes a backslash for markup in both formats.
_STAND_INS = {"srt": str.maketrans("<>{}\\", "＜＞｛｝＼"), "vtt": str.maketrans("\\", "＼")}


def write_subtitles(path: Path, rows: Sequence[Row], kind: str) -> None:
    """Write a cue for each utterance with words, as "srt" or "vtt".

    If more than one person speaks, a cue begins with the name or the voice, where it is known.
    """
    spoken = [row for row in rows if not row["dropped"] and row["text"].strip()]
    speakers: dict[str, Counter[str | None]] = defaultdict(Counter)
    for row in spoken:
        speakers[voice_of(row)][row["speaker"]] += 1
    titles = {voice: usual_name(counts) or voice for voice, counts in speakers.items()}
    names = [row["speaker"] or titles[voice_of(row)] for row in spoken]
    several = len(set(names) - {UNKNOWN}) > 1
    subtitles = pysubs2.SSAFile()
    for row, name in zip(spoken, names, strict=True):
        text = f"{name}: {row['text']}" if several and name != UNKNOWN else row["text"]
        text = printable(" ".join(text.split())).translate(_STAND_INS[kind])
        if kind == "vtt":
            text = html.escape(text, quote=False)
        start, end = round(1000 * row["start"]), round(1000 * row["end"])
        subtitles.append(pysubs2.SSAEvent(start=start, end=end, text=text))
    subtitles.sort()
    with output_file(path) as file:
        file.write(subtitles.to_string(kind, keep_ssa_tags=True).encode())
