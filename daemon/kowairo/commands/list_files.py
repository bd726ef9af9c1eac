"""The text of the list files, read once so that a restarted worker gets the same lists."""

from dataclasses import dataclass, fields

from kowairo.config import Settings
from kowairo.files import expanded, read_text

LARGEST = 16 << 20
"""The most bytes in a list file: enough for the longest list that is allowed, in UTF-16."""


@dataclass(frozen=True)
class ListFile:
    name: str
    """What messages call it."""
    text: str


@dataclass(frozen=True)
class ListFiles:
    """Each field holds the file that the setting of the same name points to."""

    phrases: ListFile | None = None
    intents: ListFile | None = None
    words: ListFile | None = None
    keywords: ListFile | None = None


def read_list_files(settings: Settings) -> ListFiles:
    """Read every list that `settings` names."""
    names = {kind.name: getattr(settings, kind.name) for kind in fields(ListFiles)}
    return ListFiles(
        **{
            kind: ListFile(name, read_text(expanded(name), settings.encoding, LARGEST))
            for kind, name in names.items()
            if name
        }
    )
