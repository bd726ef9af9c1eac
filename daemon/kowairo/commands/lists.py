"""Phrase lists and word lists, as people type them and as spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from kowairo.commands.list_files import ListFile
from kowairo.errors import KowairoError
from kowairo.interfaces import Entry
from kowairo.language.pronunciation import Pronouncer, pronouncer
from kowairo.language.scripts import written_language

MOST_ENTRIES = 10_000
LONGEST_ENTRY = 200

_HEADINGS = re.compile(r"(phrase|command|word|term|name|text)s?|フレーズ|コマンド|単語|語句|表記")
_READINGS = re.compile(r"readings?|pronunciation|kana|yomi|読み(方|仮名)?|よみ(がな)?|ふりがな")
_KANA = r"[ぁ-ゖァ-ヶー][ぁ-ゖァ-ヶー・、。!? ]*"
_APPENDED = re.compile(rf"(.+?)(?: ?\(({_KANA})\)| ({_KANA}))")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


def read_list(file: ListFile | None, languages: Sequence[str], *, phrases: bool) -> list[Entry]:
    """The entries of `file`: one a line, each with an optional reading."""
    if not file:
        return []
    path, lines = file.name, file.text.splitlines()
    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if re.search(r"[^\s,;\"]", line) and not line.lstrip(' \t\u3000"').startswith("#")
    ]
    if len(rows) > MOST_ENTRIES:
        raise KowairoError(f"{path} has over {MOST_ENTRIES} lines; list fewer")
    rows, columns = _below_header(rows)
    entries = []
    for number, line in rows:
        try:
            sounds = pronouncer(written_language(line, languages))
            entries.append(_entry(line, columns, sounds, phrases))
        except ValueError as error:
            raise KowairoError(f"{path}, line {number}: {error}") from error
    if not entries:
        raise KowairoError(f"{path} lists nothing; write one entry a line")
    return list(dict.fromkeys(entries))


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
    return [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]


def _below_header(rows: list[tuple[int, str]]) -> tuple[list[tuple[int, str]], list[int]]:
    """The rows under the header, if there is one, and the columns of the text and the reading."""
    for index, (_, line) in enumerate(rows[:10]):
        names = [name.strip('" ') for name in re.split("[\t,;]", _folded(line).lower())]
        texts, readings = (
            [column for column, name in enumerate(names) if kind.fullmatch(name)]
            for kind in (_HEADINGS, _READINGS)
        )
        if texts and readings:
            return rows[index + 1 :], [texts[0], readings[0]]
        # A lone heading could be an entry, so only a title may stand above it.
        if texts and index <= 1 and sum(map(bool, names)) == 1:
            return rows[index + 1 :], []
    return rows, []


def _entry(line: str, columns: list[int], sounds: Pronouncer, phrases: bool) -> Entry:
    if "\0" in line:
        raise ValueError("it is not plain text; save the file as UTF-8, or name its --encoding")
    if line.count('"') % 2:
        raise ValueError("a quotation mark is not closed; keep each entry on one line")
    if sounds.japanese:
        line = line.replace("，", ",").replace("；", ";")
    # Where words are spaced, a comma with a space after it is part of the sentence.
    separators = "[,;]" if sounds.japanese or columns else "[,;](?! )"
    outside = re.sub('"[^"]*"', "", line).strip(" ")
    found = re.search("\t", outside) or re.search(separators, outside)
    cells = _cells(line, found[0] if found else "\t")
    if columns:
        cells = [cells[column] if column < len(cells) else "" for column in columns]
    else:
        cells = list(filter(None, cells))
    if len(cells) > 2:
        raise ValueError("it has more than an entry and its reading; put each on its own line")
    text, reading = [*cells, "", ""][:2]
    if max(len(text), len(reading)) > LONGEST_ENTRY:
        raise ValueError(f"it is longer than {LONGEST_ENTRY} characters; shorten it")
    if sounds.japanese:
        if not reading:
            text, reading = _split_reading(text, sounds, phrases)
        if reading and not re.fullmatch(_KANA, _folded(reading)):
            raise ValueError(
                f"the reading {reading!r} is not kana; write it in kana, or use 、 within an entry"
            )
        reading = _folded(reading).translate(_TO_KATAKANA).replace(" ", "")
    if not text or not sounds.of(reading or text):
        raise ValueError("there is nothing to pronounce; mend it, or begin the line with #")
    return Entry(text, reading or text)


def _split_reading(text: str, sounds: Pronouncer, phrases: bool) -> tuple[str, str]:
    """A reading that follows in brackets or after a space, as in "山田 やまだ"."""
    found = _APPENDED.fullmatch(_folded(text))
    if not found:
        return text, ""
    written, reading = found[1], found[2] or found[3]
    # Phrases have spaces of their own: "止まって ください".
    if phrases and Levenshtein.normalized_distance(sounds.of(written), sounds.of(reading)) > 0.4:
        return text, ""
    return text[: len(written)] if len(text) == len(found[0]) else written, reading


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
