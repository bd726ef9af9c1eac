"""Corpus manifests: a table with a row for each recording."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kowairo.errors import KowairoError
from kowairo.tables import number, read_table

_SEXES = {"f": "F", "female": "F", "woman": "F", "女": "F", "女性": "F"}
_SEXES |= {"m": "M", "male": "M", "man": "M", "男": "M", "男性": "M"}
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "-")
"""What R, spreadsheets and people write for no value. A speaker or a text may be any of these."""


@dataclass(frozen=True)
class Clip:
    """One utterance of a corpus. What the corpus does not say is empty, or None for numbers."""

    path: Path
    speaker: str = ""
    text: str = ""
    language: str = ""
    """A lower-case code without a region."""
    sex: str = ""
    """F, M, or whatever else the corpus says."""
    emotion: str = ""
    """The category, in lower case."""
    valence: float | None = None
    arousal: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The other columns, by their names in lower case."""
    channel: int | None = None
    span: tuple[float, float] | None = None
    """Seconds into the file, if the utterance is only a part of it."""

    def value(self, column: str) -> str:
        """Any column as text; empty if it has none."""
        found = getattr(self, column) if column in NAMED else self.columns.get(column)
        return "" if found is None else str(found)


NAMED = ("path", "speaker", "text", "language", "sex", "emotion", "valence", "arousal")
"""The columns that are fields of Clip."""


def sex_code(typed: str) -> str:
    """F or M for the usual ways to write them."""
    return _SEXES.get(plain(typed).lower(), typed)


def language_code(typed: str) -> str:
    """The code in lower case and without a region."""
    return re.split("[-_]", plain(typed).lower())[0]


def read_manifest(path: Path, encoding: str = "utf-8") -> list[Clip]:
    """The clips that a manifest lists. Their files are not opened."""
    clips = [_clip(path.parent, where, row) for where, row in read_table(path, encoding, "path")]
    if not clips:
        raise KowairoError(f"{path} lists no recordings; add a row for each under the header")
    return clips


def _clip(folder: Path, where: str, row: dict[str, str]) -> Clip:
    if not row["path"] or "\0" in row["path"]:
        raise KowairoError(f"{where} has no path; name the recording or delete the row")
    language, sex, emotion = (
        "" if plain(cell).lower() in _MISSING else cell
        for cell in (row.get(name, "") for name in ("language", "sex", "emotion"))
    )
    return Clip(
        folder / row["path"].replace("\\", "/"),
        plain(row.get("speaker", "")),
        " ".join(unicodedata.normalize("NFC", row.get("text", "")).split()),
        language_code(language),
        sex_code(sex),
        plain(emotion).lower(),
        number(row.get("valence", ""), f"{where}, valence"),
        number(row.get("arousal", ""), f"{where}, arousal"),
        {name: cell for name, cell in row.items() if name not in NAMED},
    )


def plain(typed: str) -> str:
    """With half-width letters and digits, and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", typed).split())


def outside_test_split(corpus: Path) -> list[Clip]:
    """The clips in the folder `corpus` that may be trained on."""
    return [c for c in read_manifest(corpus / "manifest.tsv") if c.value("split") != "test"]
