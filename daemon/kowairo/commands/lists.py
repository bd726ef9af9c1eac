"""Phrase lists and word lists, as people type them and as spreadsheets save them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kowairo.commands.list_files import ListFile
from kowairo.errors import KowairoError
from kowairo.interfaces import Entry
from kowairo.language.pronunciation import TO_KATAKANA, Pronouncer, letters, pronouncer
from kowairo.language.scripts import written_language
from kowairo.tables import column_name, find_header, split_row

MOST_ENTRIES = 10_000
LONGEST_ENTRY = 200
_LONGEST_LINE = 5000
"""A line may hold a reading and other columns besides its entry."""

_HEADINGS = re.compile(
    r"(phrase|command|(key)?word|term|name|text)s?"
    r"|フレーズ|コマンド|キーワード|単語|語句|用語|表記|名前|氏名|名称"
)
_READINGS = re.compile(
    r"readings?|pronunciation|kana|yomi|furigana"
    r"|読み(方|仮名)?|よみ(がな)?|ヨミ(ガナ)?|ふりがな|フリガナ"
)
_OTHER_HEADINGS = re.compile(
    r"no\.?|id|number|(note|comment|action|description|intent|meaning)s?|memo|category|type"
    r"|番号|備考|メモ|動作|説明|意味|内容|分類"
)
_UNLIKE = 0.6  # A reading that differs from its entry in this share of the sounds is another word.
_TEMPLATE = re.compile(r"\{.*\}|\[(?!\d+\]).*\]|<.*>|\(.*\|.*\)|^intents:")
_KANA = r"[ぁ-ゖァ-ヶー][ぁ-ゖァ-ヶー・、。!? ]*"
_APPENDED = re.compile(rf"(.+?)(?: ?\(({_KANA})\)| ({_KANA}))")


class _Columns(NamedTuple):
    delimiter: str
    columns: list[int]
    """Where the text stands, and then any reading."""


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
    rows, header = _below_header(rows)
    if len(rows) > MOST_ENTRIES:
        raise KowairoError(f"{path} has over {MOST_ENTRIES} lines; list fewer")
    entries = []
    for number, line in rows:
        try:
            sounds = pronouncer(written_language(line, languages))
            entries.append(_entry(line, header, sounds, phrases))
        except ValueError as error:
            raise KowairoError(f"{path}, line {number}: {error}") from error
    if not entries:
        raise KowairoError(f"{path} lists nothing; write one entry a line")
    return list(dict.fromkeys(entries))


def doubtful_readings(entries: Sequence[Entry], languages: Sequence[str]) -> list[str]:
    """A notice if lines such as "yes,no" may have been meant as two entries."""

    def unlike(entry: Entry) -> bool:
        language, other = (written_language(one, languages) for one in (entry.text, entry.spoken))
        if language != other:
            return False
        # Every entry of a long list may come here, so kana are not analysed and the rest quickly.
        sounds = pronouncer(language)
        is_kana = sounds.japanese and re.fullmatch(_KANA, entry.spoken)
        given = entry.spoken if is_kana else sounds.reading(entry.spoken)
        both = map(sounds.of_reading, (sounds.reading(entry.text, quickly=True), given))
        return Levenshtein.normalized_distance(*both) > _UNLIKE

    found = (entry for entry in entries if entry.spoken != entry.text and unlike(entry))
    return [
        f"{entry.text!r} is listened for as {entry.spoken!r}, since a second column is a reading; "
        "if these are two entries, put each on its own line"
        for entry in islice(found, 1)
    ]


def _below_header(rows: list[tuple[int, str]]) -> tuple[list[tuple[int, str]], _Columns | None]:
    """The rows under the header, and the header if there is one."""
    found = find_header(
        [_folded(line) for _, line in rows[:10]], lambda names: bool(_columns(names))
    )
    if not found:
        return rows, None
    index, delimiter = found
    names = [column_name(cell.strip('" ')) for cell in _folded(rows[index][1]).split(delimiter)]
    return rows[index + 1 :], _Columns(delimiter, _columns(names))


def _columns(names: list[str]) -> list[int]:
    """A header names two columns, because a single word such as "text" may well be an entry."""
    texts, readings, others = (
        [column for column, name in enumerate(names) if kind.fullmatch(name)]
        for kind in (_HEADINGS, _READINGS, _OTHER_HEADINGS)
    )
    return [texts[0], *readings[:1]] if texts and (readings or others) else []


def _entry(line: str, header: _Columns | None, sounds: Pronouncer, phrases: bool) -> Entry:
    if "\0" in line:
        raise ValueError("it is not plain text; save the file as UTF-8, or name its --encoding")
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"it is longer than {LONGEST_ENTRY} characters; shorten it")
    if line.count('"') % 2:
        raise ValueError("a quotation mark is not closed; keep each entry on one line")
    if sounds.japanese:
        line = line.replace("，", ",").replace("；", ";")
    # A comma between digits is part of a number. Where words are spaced, a comma with a space
    # after it is part of the sentence.
    separators = r"(?!(?<=\d),\d)[,;]" + ("" if sounds.japanese else "(?! )")
    outside = re.sub('"[^"]*"', "", line).strip(" ")
    found = re.search("\t", outside) or re.search(separators, outside)
    delimiter = found[0] if found else "\t"
    cells = split_row(line, header.delimiter if header and header.delimiter in line else delimiter)
    cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    if header:
        cells = [cells[column] if column < len(cells) else "" for column in header.columns]
    else:
        cells = list(filter(None, cells))
    if phrases and _TEMPLATE.search(_folded(" ".join(cells))):
        raise ValueError("it is a template; put templates in a file for --intents")
    if len(cells) > 2:
        raise ValueError("it has more than an entry and its reading; put each on its own line")
    text, reading = [*cells, "", ""][:2]
    if max(len(text), len(reading)) > LONGEST_ENTRY:
        raise ValueError(f"it is longer than {LONGEST_ENTRY} characters; shorten it")
    if sounds.japanese and not (text + reading).isascii():
        if not reading:
            text, reading = _split_reading(text, sounds, phrases)
        if reading and not re.fullmatch(_KANA, _folded(reading)):
            raise ValueError(
                f"the reading {reading!r} is not kana; write it in kana, or use 、 within an entry"
            )
        reading = _folded(reading).translate(TO_KATAKANA).replace(" ", "")
    if not text or not letters(reading or text):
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
